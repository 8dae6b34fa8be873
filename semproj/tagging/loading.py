"""Get a tagger: a saved one, or one that needs no training."""

from collections.abc import Sequence
from pathlib import Path

from semproj import __version__
from semproj.errors import InputError
from semproj.files import made_once
from semproj.inference.encoder import loading_encoder
from semproj.inference.machine import Machine
from semproj.inference.vector_store import vectors_folder
from semproj.projection.lexicon import Lexicon, LexiconData
from semproj.tagging.corpus import CorpusSenses
from semproj.tagging.english import load_english
from semproj.tagging.folder import SavedTagger
from semproj.tagging.tagger import Tagger
from semproj.tagging.vectors import size_of
from semproj.text.languages import Language, find_language
from semproj.text.tokenise import require_tokeniser
from semproj.wordnets import princeton, resources
from semproj.wordnets.omw import PACKAGES, load_target_wordnet
from semproj.wordnets.target import TargetWordnet


def load_tagger(
    path: Path | str | None = None,
    lang: str | None = None,
    *,
    wordnet: Sequence[str] = (),
    machine: Machine | None = None,
) -> Tagger:
    """Return the tagger saved at `path`, which may be a run that has one.

    With only `lang`, return one that uses English evidence and the language's wordnet: the Open
    Multilingual Wordnet's, or the files named in `wordnet`.
    """
    machine, language = machine or Machine(), find_language(lang) if lang else None
    if path is not None:
        saved = SavedTagger(Path(path))
        if language and language.code != saved.language.code:
            raise InputError(
                f"{path}: this tagger is for {saved.language.name}, not {language.name}. "
                "Give a tagger or a language, not both."
            )
        if wordnet:
            raise InputError(f"{path}: a tagger keeps its wordnet. Give --wordnet to `train`.")
        require_tokeniser(saved.language)
        with loading_encoder(machine):
            return saved.load(machine).warmed_up()
    if language is None:
        raise InputError("Say what to tag with: --tagger DIR, or a language such as --lang it.")
    require_tokeniser(language)
    with loading_encoder(machine):
        return _untrained(language, wordnet, machine).warmed_up()


def _untrained(language: Language, wordnet: Sequence[str], machine: Machine) -> Tagger:
    lexicon = open_lexicon(language, wordnet)
    if language.code != "en" and not lexicon.wordnet:
        raise InputError(
            f"There is no wordnet of {language.name} to take candidates from. Give --wordnet FILE, "
            f"or make a tagger with `semproj run --lang {language.tag}` and `semproj train`."
        )
    english = load_english(princeton.FULL, machine)
    return Tagger(lexicon, english, CorpusSenses(), machine)


def open_lexicon(language: Language, wordnet: Sequence[str] = ()) -> Lexicon:
    """Return what is known of a language without a run. English words are WordNet's own."""
    if language.code == "en":
        return Lexicon(language, TargetWordnet(language=language))
    if [name.lower() for name in wordnet] not in ([], ["default"]):
        return Lexicon(language, load_target_wordnet(language, wordnet))
    # Reading the OMW's files takes longer than tagging a page.
    resources.require(PACKAGES)
    sizes = "-".join(str(size_of(resources.path_of(name))) for name in PACKAGES)
    file = vectors_folder() / f"wordnet-{language.tag}-{__version__}-{sizes}"
    data = made_once(
        file, LexiconData, lambda: Lexicon(language, load_target_wordnet(language)).to_data()
    )
    return Lexicon.from_data(language, data)
