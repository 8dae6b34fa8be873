"""Make the tagger that needs no training: English evidence and the language's wordnet."""

from collections.abc import Sequence

from semproj.errors import InputError
from semproj.inference.machine import Machine
from semproj.lexicon.lexicon import Lexicon
from semproj.tagging.corpus import CorpusSenses
from semproj.tagging.english import load_english
from semproj.tagging.tagger import Tagger
from semproj.text.languages import Language
from semproj.wordnets import princeton
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.target import TargetWordnet


def untrained_tagger(language: Language, wordnet: Sequence[str], machine: Machine) -> Tagger:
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
    is_default = [name.lower() for name in wordnet] == ["default"]
    return Lexicon(language, load_target_wordnet(language, () if is_default else wordnet))
