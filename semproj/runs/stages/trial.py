"""Try a source of translations on a few sentences, so that a bad one is refused early."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from copy import copy

from semproj.alignment.fit import check_pairs
from semproj.errors import InputError
from semproj.inference.encoder import load_encoder, loading_encoder
from semproj.inference.machine import Machine
from semproj.records import UNUSABLE, Sentence
from semproj.system.progress import progress_bar
from semproj.text.english import english_words
from semproj.text.language_check import TextPair, script_name, seeming_language
from semproj.text.languages import Language
from semproj.text.tokenise import tokenise
from semproj.translation.backends.endpoint import EndpointBackend
from semproj.translation.backends.file import FileBackend
from semproj.translation.backends.protocol import Backend
from semproj.translation.translator import Translator

FIRST = 300
"""A model is tried on some of this many first sentences, before the rest of the corpus is read."""
_SENTENCES, _SENTENCES_OF_FILE = 20, 200
_USUAL_TOKENS = range(6, 40)
_FAULTS = {
    "empty": "are empty",
    "loop": "repeat themselves",
    "copied": "are still the English",
    "cut": "never end",
    "truncated": "were cut off",
    "refusal": "are refusals",
}


def check_backend(
    backend: Backend,
    name: str,
    candidates: Iterable[Sentence],
    language: Language,
    machine: Machine,
) -> None:
    """Translate some of the candidates, and raise an error if the translations are nonsense."""
    is_file = isinstance(backend, FileBackend)
    sentences = _spread(candidates, _SENTENCES_OF_FILE if is_file else _SENTENCES)
    # The encoder loads while a model translates. A file's sentences may all be in its cache.
    loading = nullcontext() if is_file else loading_encoder(machine)
    with progress_bar("Checking the translations", None), loading:
        fault = _fault_of(Translator(backend, language), sentences, machine)
    if not fault:
        return
    message = (
        f"{name}: {fault}. Check --lang and {'the file' if is_file else '--model'}, or add "
        "--trust-translations if they are right."
    )
    if isinstance(backend, EndpointBackend):
        message += (
            f" The replies are kept in {backend.journal.path}: to ask again, as when another "
            "model is behind the name, move that file away."
        )
    raise InputError(message)


def _spread(sentences: Iterable[Sentence], count: int) -> list[Sentence]:
    """Return copies of `count` sentences at even steps, of usual length if there are enough."""
    every = [sentence for sentence in sentences if any(map(str.isalpha, sentence.english))]
    usual = [sentence for sentence in every if len(sentence.tokens) in _USUAL_TOKENS]
    pool = usual if len(usual) >= count else every
    return [copy(pool[i]) for i in sorted({n * len(pool) // count for n in range(count)}) if pool]


def _fault_of(
    translator: Translator, sentences: Sequence[Sentence], machine: Machine
) -> str | None:
    """Translate the sentences, and return why the translations are of no use, if they are not."""
    translator.translate(sentences)
    language = translator.language
    faulty = [s for s in sentences if _FAULTS.keys() & set(s.flags)]
    if 2 * len(faulty) > len(sentences):
        flags = Counter(flag for s in faulty for flag in s.flags if flag in _FAULTS)
        faults = " or ".join(_FAULTS[flag] for flag, _ in flags.most_common(2))
        return f"{len(faulty)} of {len(sentences)} translations {faults}{_example(faulty[0])}"
    sound = [s for s in sentences if not _FAULTS.keys() & set(s.flags)]
    if seeming := seeming_language([TextPair(s.english, s.translation) for s in sound], language):
        asked = (
            f"{language.name} in {script_name(language)} script"
            if "script" in seeming
            else language.name
        )
        return f"the text seems to be {seeming}, not {asked}{_example(sound[0])}"
    sound = [sentence for sentence in sound if UNUSABLE.isdisjoint(sentence.flags)]
    pairs = [(english_words(s), [w.text for w in tokenise(s.translation, language)]) for s in sound]
    check = check_pairs(pairs, language, load_encoder(machine)) if pairs else None
    if check and not check.most_fit:
        wrong = [s for s, fits in zip(sound, check.fits, strict=True) if not fits]
        return f"{len(wrong)} of {len(sound)} sentences do not say what their English says" + (
            _example(wrong[0])
        )
    return None


def _example(sentence: Sentence) -> str:
    return f" ({sentence.id}: {sentence.english[:50]!r} became {sentence.translation[:50]!r})"
