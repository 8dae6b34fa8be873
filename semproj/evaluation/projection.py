"""Project gold senses onto a human translation, correct them, and score against its own gold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from semproj.alignment.aligner import link_sentences
from semproj.correction.evidence import by_document
from semproj.correction.judge import build_judge
from semproj.correction.survey import survey_of
from semproj.errors import InputError
from semproj.evaluation.scoring import F1Score, check_gold, select_documents
from semproj.formats import raganato
from semproj.formats.shards import cut_into_shards
from semproj.inference.encoder import load_encoder
from semproj.inference.machine import Machine
from semproj.lexicon.learning import learn_from_sentences
from semproj.lexicon.lexicon import Lexicon
from semproj.projection.projector import project_sentence
from semproj.records import Sentence, Tag, Word
from semproj.system.progress import progress_bar, warn
from semproj.text.english import set_english
from semproj.text.languages import Language
from semproj.text.normal import normalise
from semproj.text.tokenise import tokenise
from semproj.wordnets.labels import Labels
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import FULL, load_wordnet


@dataclass
class Instance:
    sentence: Sentence
    words: range
    synsets: list[str]


@dataclass
class GoldBitext:
    """Sentence pairs, and the target's gold instances, which only the scoring reads."""

    language: Language
    sentences: list[Sentence]
    instances: dict[str, Instance]
    left_out: list[str]

    def tag_of(self, instance: Instance) -> Tag | None:
        """Return the tag that covers most of the instance's words."""

        def overlap(tag: Tag) -> int:
            return min(tag.end, instance.words.stop) - max(tag.start, instance.words.start)

        tags = [tag for tag in instance.sentence.word_tags() if overlap(tag) > 0]
        return max(tags, key=lambda tag: (bool(tag.current), overlap(tag)), default=None)

    def answers(self, origin: str | None = None) -> dict[str, list[str]]:
        tags = {key: self.tag_of(instance) for key, instance in self.instances.items()}
        return {
            key: [sense.synset for sense in tag.current]
            for key, tag in tags.items()
            if tag and tag.current and origin in (None, tag.origin)
        }

    def gold(self, documents: str | None = None) -> dict[str, list[str]]:
        names = select_documents([sentence.document.name for sentence in self.sentences], documents)
        return {
            key: instance.synsets
            for key, instance in self.instances.items()
            if instance.sentence.document.name in names
        }


@dataclass
class ProjectionScores:
    before: F1Score
    after: F1Score
    after_projected: F1Score
    after_filled: F1Score
    documents_left_out: list[str]
    signature: str


def project(bitext: GoldBitext, wordnet: Sequence[str], machine: Machine) -> Lexicon:
    """Align and project the sentences as a run would, and return the lexicon that it learnt."""
    lexicon = Lexicon(bitext.language, load_target_wordnet(bitext.language, wordnet))
    align(bitext.sentences, machine)
    lexicon = learn_from_sentences(bitext.sentences, lexicon, load_wordnet())
    for sentence in bitext.sentences:
        project_sentence(sentence, lexicon)
    return lexicon


def align(sentences: list[Sentence], machine: Machine) -> None:
    encoder = load_encoder(machine)
    with progress_bar("Aligning", len(sentences)) as advance:
        for shard in cut_into_shards(sentences):
            link_sentences(shard, encoder, advance)


def correct(sentences: list[Sentence], lexicon: Lexicon, machine: Machine) -> None:
    """Judge the tags on a person's translation, as `correct` would in a run."""
    survey = survey_of(sentences, lexicon, FULL, machine)
    judge = build_judge(lexicon, load_wordnet(), [survey])
    for sentence, context in zip(sentences, judge.contexts(sentences), strict=True):
        judge.judge(sentence, survey.opinions, context)
        judge.fill(sentence, context)


def read_gold_bitext(
    source: Path,
    target: Path,
    *,
    raw: bool = False,
    lang: str | None = None,
    babelnet_map: Path | None = None,
) -> GoldBitext:
    language = raganato.find_file_language(target, lang)
    labels = Labels(load_wordnet(), babelnet_map)
    sources, targets = (
        _documents(raganato.read_raganato(path, labels)) for path in (source, target)
    )
    bitext = GoldBitext(language, [], {}, [])
    for name in sources | targets:
        english, translated = sources.get(name, []), targets.get(name, [])
        if [sentence.id for sentence in english] != [sentence.id for sentence in translated]:
            warn(
                f"{name} is left out: its sentences do not pair up "
                f"({len(english)} in {source.name}, {len(translated)} in {target.name})."
            )
            bitext.left_out.append(name)
            continue
        for sentence, translation in zip(english, translated, strict=True):
            set_english(sentence)
            spans = _set_words(sentence, translation, language, raw)
            for token, words in zip(translation.tokens, spans, strict=True):
                if token.tagged:
                    synsets = [sense.synset for sense in token.senses]
                    bitext.instances[token.attrs["id"]] = Instance(sentence, words, synsets)
            bitext.sentences.append(sentence)
    if not bitext.instances:
        raise InputError(
            f"{target}: no document with gold pairs up with {source}. "
            "Both need the same sentence ids."
        )
    check_gold([instance.synsets for instance in bitext.instances.values()], target)
    return bitext


def _documents(sentences: Iterable[Sentence]) -> dict[str, list[Sentence]]:
    return {members[0].document.name: members for members in by_document(sentences)}


def _set_words(
    sentence: Sentence, translation: Sentence, language: Language, raw: bool
) -> list[range]:
    """Set the sentence's translation and words, and return each gold token's words."""
    texts = [normalise(token.text.replace("_", " "), language) for token in translation.tokens]
    sentence.translation, starts = raganato.running_text(texts, language)
    if raw:
        sentence.words = tokenise(sentence.translation, language)
    else:
        sentence.words = [
            Word(text, start, start + len(text), normalise(token.lemma, language))
            for token, text, start in zip(translation.tokens, texts, starts, strict=True)
            if text
        ]
    spans = []
    for text, start in zip(texts, starts, strict=True):
        inside = [
            i
            for i, word in enumerate(sentence.words)
            if word.start < start + len(text) and word.end > start
        ]
        spans.append(range(inside[0], inside[-1] + 1) if inside else range(0))
    return spans
