"""What is known of a language without a run."""

from collections.abc import Sequence

from semproj.lexicon.lexicon import Lexicon
from semproj.text.languages import Language
from semproj.wordnets.omw import NONE, load_target_wordnet


def open_lexicon(language: Language, wordnet: Sequence[str] = ()) -> Lexicon:
    """English words are WordNet's own, so English has no other wordnet."""
    choice = [NONE] if language.code == "en" else wordnet
    return Lexicon(language, load_target_wordnet(language, choice))
