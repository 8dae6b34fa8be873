"""Choose the sentences for a chat model to translate again, and judge its new translations."""

from collections.abc import Sequence

from semproj.correction.features import Context, pair_features
from semproj.correction.judgements import span_of
from semproj.correction.moves import BP, MWN, derived_senses
from semproj.correction.reasons import OF_A_WRONG_WORD
from semproj.inference.weights import tag_probability
from semproj.lexicon.lexicon import CONTENT
from semproj.records import Doubt, Doubtful, Sentence, Tag
from semproj.text.normal import lookup_key

RULE = "mended"
SHARES = {"fast": 0.2, "high": 1.0}
"""For each `--quality`, the largest share of the English text that is translated again."""
_MIN_CHARACTERS = 2000
_MIN_WORD_CONFIDENCE = 0.65
_MAX_DOUBTS = 2
_MIN_GAIN = 0.3


def doubts_in(sentence: Sentence, context: Context) -> list[Doubt]:
    """Return the moved or rejected words that a better translation could put right."""
    if sentence.flags:
        return []
    wrong = [tag for tag in sentence.word_tags() if _is_mistranslated(sentence, tag, context)]
    doubts = [
        Doubt(
            tag.source, span_of(sentence, tag), trusted_word(tag, context), _english_confidence(tag)
        )
        for tag in wrong
        if tag.source is not None
    ]
    return sorted(doubts, key=lambda doubt: (not doubt.better, doubt.confidence))[:_MAX_DOUBTS]


def _english_confidence(tag: Tag) -> float:
    """Return the probability of the English sense. A moved tag's confidence is in its new one."""
    return 1 - tag.confidence if tag.outcome == "moved" else tag.confidence


def _is_mistranslated(sentence: Sentence, tag: Tag, context: Context) -> bool:
    """Return whether a tag was lost to a wrong word, and not to a wrong link or a paraphrase."""
    return (
        tag.verdict is not None
        and tag.verdict.rule in (*OF_A_WRONG_WORD, MWN, BP)
        and tag.english_lemma not in ("be", "have", "do")
        and not tag.evidence.partial
        and not derived_senses(sentence.surface(tag), tag.senses[0].synset, context)
    )


def trusted_word(tag: Tag, context: Context) -> str:
    """Return the likeliest other word for the tag's sense, or "" if none is likely enough."""
    lexicon, synset = context.lexicon, tag.senses[0].synset
    listed = lexicon.wordnet.words(synset)
    words = {lookup_key(word): word for word in (*context.others.lemmas(synset), *listed)}
    words.pop(lookup_key(tag.lemma), None)
    words.pop(tag.english_lemma, None)
    is_proper = context.english[synset].lemmas[0][:1].isupper() or lexicon.grammar.capital_nouns
    rated = [
        (
            tag_probability(
                "word", pair_features(word, synset, tag.english_lemma, word in listed, context)
            ),
            word,
        )
        for word in words.values()
        if (is_proper or word == word.lower()) and lexicon.word_class(word) == CONTENT
    ]
    confidence, word = max(rated, default=(0.0, ""))
    return word if confidence >= _MIN_WORD_CONFIDENCE else ""


def choose(
    sentences: Sequence[Sentence], contexts: Sequence[Context], share: float
) -> list[Doubtful]:
    """Return the judged sentences with the most doubt per character, up to a share of the text."""

    def doubt_per_character(item: Doubtful) -> float:
        return sum(1 - doubt.confidence for doubt in item[1]) / len(item[0].english)

    doubtful = zip(sentences, map(doubts_in, sentences, contexts), strict=True)
    left = max(share * sum(len(sentence.english) for sentence in sentences), _MIN_CHARACTERS)
    chosen = []
    for item in sorted(
        (item for item in doubtful if item[1]), key=doubt_per_character, reverse=True
    ):
        if (left := left - len(item[0].english)) < 0:
            break
        chosen.append(item)
    return chosen


def take_if_better(old: Sentence, new: Sentence) -> Sentence:
    """Return the new sentence if it mends a tag and keeps more tags, or else the old one.

    Both must have been judged.
    """
    before = {tag.source: tag for tag in old.word_tags()}
    changed = [
        tag
        for tag in new.word_tags()
        if tag.source in before and lookup_key(before[tag.source].lemma) != lookup_key(tag.lemma)
    ]
    mended = [
        tag for tag in changed if before[tag.source].outcome != "kept" and tag.outcome == "kept"
    ]
    offered = [tag for tag in changed if tag.evidence.hinted]
    if not all(_is_acceptable(old, before[tag.source], new, tag) for tag in offered):
        return old
    (old_count, old_expected), (new_count, new_expected) = _kept_tags(old), _kept_tags(new)
    if not mended or new_count <= old_count or new_expected < old_expected + _MIN_GAIN:
        return old
    for tag in mended:
        assert tag.verdict
        tag.verdict.rule, tag.verdict.replaced = RULE, old.surface(before[tag.source])
    new.unmended, new.repairs = old.translation, [*new.repairs, RULE]
    return new


def _is_acceptable(old: Sentence, earlier: Tag, new: Sentence, offered: Tag) -> bool:
    """Return whether a word that was suggested to the translator may replace the earlier one.

    Its tag must be kept, and it must be inflected if the earlier word was. It must also be more
    similar to the English word, since the wordnet suggested it and is no independent check. That
    is waived if the earlier word translated another sense of the English word: the encoder finds
    "spring" similar to `printemps` in any sentence.
    """

    def is_inflected(sentence: Sentence, tag: Tag) -> bool:
        return lookup_key(sentence.surface(tag)) != lookup_key(tag.lemma)

    assert earlier.source is not None
    token = old.tokens[earlier.source]
    is_tensed = token.pos == "VERB" and token.text.lower() != earlier.english_lemma
    is_closer = offered.evidence.similarity > earlier.evidence.similarity
    needs_ending = is_tensed or is_inflected(old, earlier)
    return (
        offered.outcome == "kept"
        and (is_closer or earlier.outcome == "moved")
        and (is_inflected(new, offered) or not needs_ending)
    )


def _kept_tags(sentence: Sentence) -> tuple[int, float]:
    """Return the number of kept tags and names, and the expected number of right tags."""
    kept = [tag for tag in sentence.tags if tag.outcome == "kept"]
    return len(kept), sum(tag.confidence for tag in kept if not tag.name)
