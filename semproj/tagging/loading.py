"""Make the tagger that needs no training: the sense model and the language's wordnet."""

from collections.abc import Sequence

from semproj.errors import InputError
from semproj.inference.catalogue import encoder_knows
from semproj.inference.machine import Machine
from semproj.lexicon.lexicon import Lexicon
from semproj.tagging.corpus import SenseCounts
from semproj.tagging.tagger import Tagger
from semproj.text.languages import Language
from semproj.wordnets import princeton
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.target import TargetWordnet


def untrained_tagger(language: Language, wordnet: Sequence[str], machine: Machine) -> Tagger:
    lexicon = open_lexicon(language, wordnet)
    if not lexicon.wordnet and not encoder_knows(language):
        raise InputError(
            f"The encoder does not know {language.name}, and there is no wordnet of it. Give "
            f"--wordnet FILE, or make a tagger with `semproj run --lang {language.tag}` and "
            "`semproj train`."
        )
    return Tagger(lexicon, princeton.FULL, SenseCounts(), machine)


def open_lexicon(language: Language, wordnet: Sequence[str] = ()) -> Lexicon:
    """Return what is known of a language without a run. English words are WordNet's own."""
    if language.code == "en":
        return Lexicon(language, TargetWordnet(language=language))
    is_default = [name.lower() for name in wordnet] == ["default"]
    return Lexicon(language, load_target_wordnet(language, () if is_default else wordnet))
