"""Each rule of `correct`, on a wordnet of a few lines."""

import pytest
from chat_server import chat_server, completion
from corpora import sentences_of, snapshot, tags_of, write

from semproj.correction import bp, mending, moves
from semproj.correction.evidence import count_shard
from semproj.correction.judge import VETOED_CONFIDENCE, build_judge
from semproj.correction.reasons import main_reason
from semproj.correction.survey import Opinion, Survey, survey_of
from semproj.inference.machine import Machine
from semproj.inference.weights import load_weights
from semproj.lexicon.lexicon import Lexicon
from semproj.records import Document, Evidence, Sentence, Tag, Token
from semproj.text.english import set_english
from semproj.text.languages import find_language
from semproj.text.tokenise import tokenise
from semproj.wordnets.princeton import FULL, load_wordnet
from semproj.wordnets.target import Entry, TargetWordnet

FRENCH = find_language("fr")
GUN, CANNON, DOG, SPRING, SEASON = (
    "03467984-n",
    "02950826-n",
    "02084071-n",
    "09443453-n",
    "15237044-n",
)
YOUTH = "15147097-n"
PRAY, PRAYER = "00759944-v", "01041968-n"
WORDNET = {
    GUN: "fusil",
    CANNON: "canon",
    DOG: "chien",
    SEASON: "printemps",
    PRAYER: "prière",
    PRAY: "prier",
}


@pytest.fixture(scope="module")
def english(shared):
    return load_wordnet()


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon(FRENCH, TargetWordnet([Entry(*entry) for entry in WORDNET.items()], [], FRENCH))


@pytest.fixture(scope="module")
def tagged(english):
    def sentence(word, synset, translation, document="d", similarity=0.7, lemma=None, hinted=False):
        """`the WORD`, whose sense stands on the last word of `translation`."""
        sense = english.sense_in(synset, word)
        tokens = [Token("the"), Token(word, "NOUN", word, tagged=True, senses=[sense])]
        found = Sentence(f"{document}.s1", Document(document, document), tokens)
        set_english(found)
        found.translation, found.words = translation, tokenise(translation, FRENCH)
        evidence, last = Evidence(similarity, 0.9, hinted=hinted), len(found.words) - 1
        lemma = lemma or found.words[last].text
        found.tags = [
            Tag(f"{found.id}.t1", "projected", 1, [sense], last, last + 1, lemma, evidence)
        ]
        return found

    return sentence


@pytest.fixture(scope="module")
def judged(english, lexicon, tagged):
    def judge(sentence, opinion="", others=(), fit=0.3, **options):
        """Judge the sentence in a run where the wordnet attests nearly all else."""
        run = [sentence, *others, *(tagged("dog", DOG, "le chien", f"d{n}") for n in range(40))]
        run += [tagged("pray", PRAY, "va prier", f"v{n}") for n in range(20)]
        survey = Survey(count_shard(run, lexicon), {}, {})
        own = build_judge(lexicon, english, [survey], **{"by_model": True} | options)
        classes = dict.fromkeys("nvar", 0.03) | {"n": 0.9}
        opinions = {sentence.tags[0].id: Opinion(fit, classes, opinion, 0.9, 0.7, 0, fit)}
        context = own.contexts(run)[0]
        own.judge(sentence, opinions, context)
        return sentence.tags[0], context

    return judge


def test_an_attested_word_is_kept_and_another_senses_word_is_not(judged, tagged):
    right, _ = judged(tagged("gun", GUN, "le fusil"))
    wrong, _ = judged(tagged("gun", GUN, "le canon", similarity=0.5), CANNON)
    assert right.outcome == "kept" and right.confidence > 0.85
    assert GUN not in [sense.synset for sense in wrong.current]


def test_a_repeated_mistake_does_not_sway_the_second_opinion(english, tagged):
    entries = [Entry(SEASON, "printemps"), Entry(YOUTH, "printemps")]
    lexicon = Lexicon(FRENCH, TargetWordnet(entries, [], FRENCH))
    run = [tagged("spring", SPRING, "les fleurs du printemps", f"d{n}") for n in range(10)]
    alone, repeated = (survey_of(part, lexicon, FULL, Machine()) for part in (run[:1], run))
    tag = run[0].tags[0]
    assert alone.opinions[tag.id].synset == SEASON
    assert repeated.opinions[tag.id] == alone.opinions[tag.id]
    judge = build_judge(lexicon, english, [repeated], method="mwn", by_model=True)
    judge.judge(run[0], repeated.opinions, judge.contexts(run)[0])
    assert (tag.verdict.rule, tag.current[0].synset) == ("mwn", SEASON)


def test_bp_proposes_the_mapped_synset_only_if_the_word_has_it(judged, tagged):
    sentence = tagged("gun", GUN, "le canon")
    tag, context = judged(sentence)
    opinion = Opinion(0, {})
    for mapped, found in ((CANNON, [moves.Move("bp", CANNON, "canon")]), (DOG, [])):
        mapping = {GUN: bp.Edge(mapped, 9, 9, 9)}
        assert moves.proposals(sentence, tag, opinion, mapping, context) == found


def test_a_noun_trades_a_verbs_sense_for_the_derived_one(judged, tagged):
    tag, _ = judged(tagged("pray", PRAY, "la prière"), PRAYER)
    assert (tag.outcome, tag.verdict.rule) == ("moved", "part of speech")
    assert [sense.synset for sense in tag.current] == [PRAYER]


def test_a_noun_with_no_derived_sense_loses_a_verbs_sense(judged, tagged):
    """All the other evidence is for the tag: the link, the fit and the rest of the run."""
    first, *others = (tagged("pray", PRAY, "le canon", f"o{n}", 0.9) for n in range(10))
    tag, _ = judged(first, CANNON, others, fit=0.7)
    assert (tag.outcome, tag.verdict.rule) == ("rejected", "other part of speech")
    assert tag.confidence == VETOED_CONFIDENCE


def test_a_hinted_word_is_no_evidence(lexicon, tagged, judged):
    hinted = tagged("gun", GUN, "le fusil", hinted=True)
    assert not count_shard([hinted], lexicon).senses
    assert judged(hinted)[0].confidence < judged(tagged("gun", GUN, "le fusil"))[0].confidence


def test_a_rejected_word_has_the_wordnets_as_a_better_one(judged, tagged):
    sentence = tagged("gun", GUN, "le gond", similarity=0.3)
    _, context = judged(sentence, fit=0)
    ((_, (doubt,)),) = mending.choose([sentence], [context], 0.2)
    assert doubt.better == "fusil"


@pytest.mark.parametrize(
    ("links", "opinion", "rule"), [(1, CANNON, "poor fit"), (9, "", "poor fit"), (9, CANNON, "bp")]
)
def test_by_default_bp_needs_several_links_and_the_taggers_agreement(
    judged, tagged, monkeypatch, links, opinion, rule
):
    monkeypatch.setattr(bp, "synset_mapping", lambda *_: {SPRING: bp.Edge(CANNON, *[links] * 3)})
    sentence = tagged("spring", SPRING, "le canon")
    assert judged(sentence, opinion, fit=-0.1)[0].verdict.rule == rule
    assert judged(sentence, opinion, method="bp")[0].verdict.rule == "bp"


@pytest.mark.parametrize(
    ("worse", "reason"),
    [
        ({"fit": 0}, "poor fit"),
        ({"rival's lead": 0.5}, "another sense"),
        ({"partial": 1}, "part of the translation"),
        ({"share of the lemma": -8}, "rare pair"),
    ],
)
def test_the_reason_is_the_evidence_that_lowers_the_odds(worse, reason):
    usual = {
        name: n for name, n in load_weights("confidence")["usual"].items() if "attested" not in name
    }
    assert main_reason(usual | worse, None) == reason


@pytest.mark.parametrize(
    ("text", "similarity", "is_taken"),
    [("les fusils", 0.7, True), ("les fusils", 0.2, False), ("les fusil", 0.7, False)],
)
def test_an_offered_word_must_fit_and_be_inflected(judged, tagged, text, similarity, is_taken):
    old = tagged("gun", GUN, "les gonds", similarity=0.3, lemma="gond")
    new = tagged("gun", GUN, text, similarity=similarity, lemma="fusil", hinted=True)
    judged(old), judged(new)
    assert (mending.take_if_better(old, new) is new) == is_taken
    assert (new.unmended, new.tags[0].verdict.replaced) == (
        ("les gonds", "gonds") if is_taken else ("", "")
    )


def test_a_local_models_sentences_stay_as_it_wrote_them(run):
    before, after = (sentences_of(run, stage) for stage in ("translated", "corrected"))
    assert [s.translation for s in after.values()] == [s.translation for s in before.values()]
    assert SPRING not in tags_of(after["river.s7"]).get("printemps", ("", []))[1]


def test_a_users_own_translations_are_never_changed(semproj, sample_run):
    lines = [s.translation for s in sentences_of(sample_run, "translated").values()]
    own = write("fr.txt", "\n".join(lines))
    semproj("run", "--lang", "fr", "--corpus", "sample", "--translations", own, "--out", "r")
    assert [sentence.translation for sentence in sentences_of("r").values()] == lines


def test_a_chat_model_is_told_what_was_wrong_and_paid_once(semproj, sample_run):
    french = {s.english: s.translation for s in sentences_of(sample_run, "translated").values()}

    def answer(request):
        text = french[request.english].replace("du printemps", "de la fourchette")
        is_told = '"fourchette" does not seem to mean "spring"' in request.prompt
        return completion(text.replace("fourchette", "source") if is_told else text)

    with chat_server(answer) as server:
        options = ("--lang", "fr", "--corpus", "sample", "--model", "m", "--out", "r")
        semproj("run", *options, "--endpoint", server.url)
        asked, before = len(server.requests), snapshot("r/semcor")
        semproj("correct", "r", "--alpha", 0.9)
    assert tags_of(sentences_of("r")["river.s7"])["source"][1] == [SPRING]
    assert len(server.requests) == asked and snapshot("r/semcor") == before
