"""Draw whole sentences, and write the page on which a speaker corrects them."""

import re
from collections.abc import Sequence
from typing import IO

from semproj.inference.machine import Machine
from semproj.records import Sentence, Word
from semproj.review.audit.items import SENTENCES, Item, Key, answer_key, draw
from semproj.review.audit.sentences import Marked
from semproj.review.pages import compressed, write_page
from semproj.review.report.view import view_of
from semproj.runs.lexicon import lexicon_of
from semproj.runs.run import Run
from semproj.runs.scores import basis_of
from semproj.system.progress import track
from semproj.tagging.corpus import SenseCounts
from semproj.tagging.tagger import Tagger
from semproj.tagging.texts import of_words
from semproj.text.normal import has_letters

OFFERED = 8
_SYNONYMS = 6


def draw_sentences(run: Run, size: int, seed: int) -> tuple[Key, list[Sentence]]:
    """Draw from the translations that may take tags, and that no speaker has verified yet."""
    stage = run.stage_to_read("corrected")
    every = track(run.translated_sentences(stage), "Drawing", sum(run.translated_sizes()))
    usable = (s for s in every if s.is_translated and has_letters(s.translation) and not s.verified)
    sentences = draw(usable, size, seed)
    items = [_item(sentence, run.language.tag) for sentence in sentences]
    key = answer_key(SENTENCES, seed, run.stage(stage).digest, items, run.name)
    key.basis = basis_of(run, stage)
    return key, sentences


def _pieces(sentence: Sentence) -> list[tuple[int, tuple[int, int]]]:
    """Return what can be tagged, with its word's position. A word with spaces has several."""
    return [
        (position, (word.start + piece.start(), word.start + piece.end()))
        for position, word in enumerate(sentence.words)
        for piece in re.finditer(r"\S+", word.text)
    ]


def _item(sentence: Sentence, language: str) -> Item:
    pieces, tags = _pieces(sentence), [tag for tag in sentence.word_tags() if tag.current]
    marked = (
        Marked(
            frozenset(at for at, (position, _) in enumerate(pieces) if position in tag.positions),
            tuple(sense.synset for sense in tag.current),
            tag.lemma,
        )
        for tag in tags
    )
    return Item(
        sentence.id, sentence.translation, (0, 0), {}, list(map(str, marked)), [], "", "", None,
        language, words=[span for _, span in pieces], confidences=[tag.confidence for tag in tags],
    )  # fmt: skip


def offers(tagger: Tagger, text: str, words: Sequence[Word]) -> list[dict[str, str]]:
    """Return for each word its likeliest synsets in order, each with the word's lemma in it."""
    plain = [Word(word.text, word.start, word.end) for word in words]
    given = of_words(text, plain, tagger.language)
    (tagged,) = tagger.tag([given], min_confidence=0, top=OFFERED)
    found = []
    for at, word in enumerate(words):
        ranked = tagger.senses(given, (at, at + 1), top=OFFERED) if has_letters(word.text) else []
        own = {sense.synset: sense.lemma for sense in ranked}
        # The senses of a multiword that the word is in come first.
        wholes = (tag for tag in tagged.tags if at in tag.tokens and len(tag.tokens) > 1)
        found.append({a.synset: tag.lemma for tag in wholes for a in tag.alternatives[:3]} | own)
    return found


def write_sentence_page(
    run: Run, key: Key, sentences: list[Sentence], name: str, file: IO[str]
) -> None:
    tagger = Tagger(lexicon_of(run, "corrected"), run.manifest.wordnet, SenseCounts(), Machine())
    english, wordnet, shown = tagger.english, tagger.lexicon.wordnet, []
    pairs = zip(key.items.items(), sentences, strict=True)
    for (item_name, item), sentence in track(pairs, "Ranking the senses", len(sentences)):
        view, positions = view_of(sentence), [position for position, _ in _pieces(sentence)]
        ranked = offers(tagger, sentence.translation, sentence.words)
        for tag in sentence.word_tags():  # and then what the English word can mean
            others = [s.synset for s in tag.senses] + english.synsets(tag.english_lemma)[:OFFERED]
            ranked[tag.start] |= {s: tag.lemma for s in others if s not in ranked[tag.start]}
        view.words = [item.text[a : b + item.text.startswith(" ", b)] for a, b in item.words]
        view.lemmas = [sentence.words[position].lemma for position in positions]
        view.links = [(source, positions.index(target)) for source, target in view.links]
        fields = {
            name: getattr(view, name) for name in ("id", "english", "words", "links", "lemmas")
        }
        offered = [list(ranked[position].items()) for position in positions]
        shown.append(fields | {"item": item_name, "drawn": item.ours, "offers": offered})
    synsets = sorted(english, key=lambda synset: -english.frequency(synset))
    rows = {
        synset: (", ".join(entry.lemmas), entry.gloss, ", ".join(wordnet.words(synset)[:_SYNONYMS]))
        for synset, entry in zip(synsets, map(english.__getitem__, synsets), strict=True)
    }
    write_page(
        "sentences.html", file, name=name, language=run.language,
        data=compressed({"items": shown, "synsets": rows}),
    )  # fmt: skip
