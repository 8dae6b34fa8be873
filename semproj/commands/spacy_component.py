"""The tagger as a spaCy component: `nlp.add_pipe("semproj", config={"tagger": DIR})`."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from semproj.commands.load_tagger import load_tagger
from semproj.tagging.tagger import MIN_CONFIDENCE, TagOptions

_EXTENSIONS = {"sense": "synset", "sense_key": "key", "sense_confidence": "confidence"}
"""Each token attribute, and the field of the tag that it holds."""


class SenseComponent:
    """Sets `token._.sense` to a synset, or None. Each word of a multiword has its sense."""

    def __init__(self, path: str | None, lang: str | None, settings: TagOptions) -> None:
        self._tagger, self._settings = load_tagger(path, lang), settings
        self._source = (path and str(Path(path).resolve()), lang)
        for name in _EXTENSIONS:
            Token.set_extension(name, default=None, force=True)

    def __reduce__(self) -> tuple[Any, ...]:
        """Have another process load the tagger itself, since a model cannot be pickled."""
        return SenseComponent, (*self._source, self._settings)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """Tag each document by itself. The tagger chooses its own batches."""
        docs, copies = tee(docs)
        texts = self._tagger.stream((doc.text for doc in copies), self._settings)
        for doc, tagged in zip(docs, texts, strict=True):
            for tag in tagged.tags:
                for token in doc.char_span(tag.start, tag.end, alignment_mode="expand") or ():
                    for name, field in _EXTENSIONS.items():
                        token._.set(name, getattr(tag, field))
            yield doc


@Language.factory(
    "semproj",
    default_config={"tagger": None, "lang": None, "min_confidence": MIN_CONFIDENCE, "names": False},
    assigns=[f"token._.{name}" for name in _EXTENSIONS],
)
def make_component(
    nlp: Language,
    name: str,
    tagger: str | None,
    lang: str | None,
    min_confidence: float,
    names: bool,
) -> SenseComponent:
    """With no tagger and no language, the pipeline's own language is tagged with no run."""
    lang = lang or (None if tagger else nlp.lang)
    return SenseComponent(tagger, lang, TagOptions("line", min_confidence, names))
