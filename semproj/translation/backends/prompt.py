"""The prompt that tells a chat model what to translate, and which sense each word has."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from semproj.errors import InputError
from semproj.records import Doubt, Sentence, Token
from semproj.system.reading import read_lines
from semproj.text.languages import Language
from semproj.wordnets.princeton import WordNet

TEMPLATE = """\
Translate the English sentence below into {language}. Be faithful and natural: add nothing, leave \
nothing out, and where {language} allows it, keep each noun, verb, adjective and adverb as a word \
of its own. Reply with the translation alone, on one line.
{senses}
English sentence:
{sentence}"""
_PLACEHOLDER = re.compile(r"\{(language|senses|sentence)\}")
_GRAMMATICAL = {"be", "not", "n't"}
"""Many languages have no word for these, and a model must not be pressed to write one."""
_MOST_HINTS = 3


def read_template(path: Path) -> str:
    template = "\n".join(line for _, line in read_lines(path)).strip()
    if "{sentence}" not in template:
        raise InputError(
            f"{path}: the prompt has no {{sentence}}. Put that where the English goes. "
            "{language} and {senses} are filled in too."
        )
    return template


@dataclass(frozen=True)
class Prompter:
    template: str
    language: Language
    wordnet: WordNet
    words_of: Callable[[str], list[str]] | None = None
    """The target wordnet's words for a synset, if they are to be offered as hints."""

    def prompt(self, sentence: Sentence) -> str:
        hints = self.hints(sentence)
        lines = [
            self._sense_line(sentence, token, hints.get(index, []))
            for index, token in self._ambiguous(sentence)
        ]
        senses = "\n".join(["", "In it, these words mean:", *dict.fromkeys(lines), ""])
        values = {
            "language": self.language.name,
            "senses": senses if lines else "",
            "sentence": sentence.english,
        }
        # One pass, so that braces in the sentence or in a gloss stay text.
        return _PLACEHOLDER.sub(lambda match: values[match[1]], self.template)

    def mending_prompt(self, sentence: Sentence, doubts: Sequence[Doubt]) -> str:
        """Return the prompt, after a note on what was wrong with the first translation."""
        lines = [f"An earlier translation was: {sentence.translation}"]
        for doubt in doubts:
            token = sentence.tokens[doubt.token]
            lines.append(
                f'There, "{sentence.translation[slice(*doubt.span)]}" does not seem to mean '
                f'"{sentence.english[slice(*token.span)]}" '
                f"({self.wordnet[token.senses[0].synset].gloss})."
            )
        lines.append("Use a better word if there is one, and change nothing that is right.")
        return "\n".join([*lines, "", self.prompt(sentence)])

    def hints(self, sentence: Sentence) -> dict[int, list[str]]:
        """Return the words that the prompt offers, by English token."""
        if self.words_of is None or "{senses}" not in self.template:
            return {}
        offered = (
            (index, self.words_of(token.meanings[0].synset)[:_MOST_HINTS])
            for index, token in self._ambiguous(sentence)
        )
        return {index: words for index, words in offered if words}

    def _ambiguous(self, sentence: Sentence) -> list[tuple[int, Token]]:
        return [
            (index, token)
            for index, token in enumerate(sentence.tokens)
            if token.meanings
            and (sense := token.meanings[0]).lemma not in _GRAMMATICAL
            and (
                len(self.wordnet.synsets(sense.lemma)) > 1
                or self.wordnet.sense_number(sense.key) > 1
            )
        ]

    def _sense_line(self, sentence: Sentence, token: Token, hints: list[str]) -> str:
        glosses = " / ".join(self.wordnet[sense.synset].gloss for sense in token.meanings)
        offer = f" (perhaps {', '.join(hints).replace('_', ' ')})" if hints else ""
        return f"- {sentence.english[slice(*token.span)]}: {glosses}{offer}"
