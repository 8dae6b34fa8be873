"""The tagger as a spaCy component: `nlp.add_pipe("semproj", config={"tagger": DIR})`."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Any

import msgspec
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from semproj.commands.load_tagger import load_tagger
from semproj.inference.machine import Machine
from semproj.records import Word
from semproj.tagging.texts import MIN_CONFIDENCE, TaggedText, TagOptions, of_words
from semproj.text.tokenise import given_word

_EXTENSIONS = {
    "sense": "synset",
    "sense_key": "key",
    "sense_confidence": "confidence",
    "supersense": "supersense",
}
"""Each token attribute, and the field of the tag that it holds."""
_SPANS = "senses"


class SenseComponent:
    """Sets `token._.sense` to a synset, or None. Each word of a multiword has its sense."""

    def __init__(self, source: dict[str, Any], settings: TagOptions) -> None:
        settings.check()
        self._source, self._settings, self._tagger = source, settings, load_tagger(**source)
        for name in _EXTENSIONS:
            Token.set_extension(name, default=None, force=True)
        Span.set_extension("sense_tag", default=None, force=True)

    def __reduce__(self) -> tuple[Any, ...]:
        """Have another process load the tagger itself, since a model cannot be pickled."""
        return SenseComponent, (self._source, self._settings)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """Tag each document by itself. The tagger chooses its own batches."""
        docs, copies = tee(docs)
        texts = self._tagger.stream(map(self._text_of, copies), self._settings)
        for doc, tagged in zip(docs, texts, strict=True):
            spans = []
            for tag in tagged.tags:
                for index in tag.tokens:
                    attributes = doc[index]._
                    for name, field in _EXTENSIONS.items():
                        attributes.set(name, getattr(tag, field))
                own = tagged.tokens_in([(tag.start, tag.end)])
                spans.append(Span(doc, own[0], own[-1] + 1, label=tag.synset))
                spans[-1]._.sense_tag = msgspec.to_builtins(tag)
            doc.spans[_SPANS] = spans
            yield doc

    def _text_of(self, doc: Doc) -> TaggedText:
        words: list[Word] = []
        for token in doc:
            words.append(word := given_word(token.text, token.lemma_, token.pos_))
            word.start, word.end = token.idx, token.idx + len(token)
        has_sentences = len(doc) > 1 and doc.has_annotation("SENT_START")
        starts = [sentence.start_char for sentence in doc.sents] if has_sentences else None
        return of_words(doc.text, words, self._tagger.language, starts)


@Language.factory(
    "semproj",
    default_config=dict.fromkeys(("tagger", "lang", "lemmas", "function_words", "grammar"))
    | {"wordnet": [], "device": "auto", "threads": None, "min_confidence": MIN_CONFIDENCE}
    | {"names": False, "guess": True, "top": 0, "details": False},
    assigns=["doc.spans", *(f"token._.{name}" for name in _EXTENSIONS)],
)
def make_component(
    nlp: Language,
    name: str,
    tagger: str | None,
    lang: str | None,
    wordnet: list[str] | str,
    lemmas: str | None,
    function_words: str | None,
    grammar: str | None,
    device: str,
    threads: int | None,
    min_confidence: float,
    names: bool,
    guess: bool,
    top: int,
    details: bool,
) -> SenseComponent:
    """With no tagger and no language, the pipeline's own language is tagged with no run."""
    source = {
        "path": tagger and Path(tagger).resolve(),
        "lang": lang or (None if tagger else nlp.lang),
        "wordnet": wordnet,
        "lemmas": lemmas,
        "function_words": function_words,
        "grammar": grammar,
        "machine": Machine(device, threads),
    }
    return SenseComponent(source, TagOptions("line", min_confidence, names, guess, top, details))
