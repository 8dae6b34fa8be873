"""What every source of translations provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from semproj.records import Doubtful, Sentence
from semproj.system.progress import Advance


class Request(NamedTuple):
    sentence: Sentence
    english: str
    """The sentence's text, or one of the pieces that the back end cut it into."""


class Reply(NamedTuple):
    text: str
    """The text as it came, with any chatter or markup."""
    flag: str = ""
    """A fault that only the back end can see, such as `cut` or `missing`."""
    hints: dict[int, list[str]] | None = None
    """The words that the translator was offered, by English token."""
    is_batch: bool = False
    """It comes from a file, but a chat model wrote it."""
    label: tuple[str, str] = ("", "")
    """The name and the text of what stood before it on its line, such as a number or an id."""
    words: tuple[tuple[str, str, str], ...] = ()
    """The form, lemma and part of speech of each word, if the user has analysed them."""


MISSING = Reply("", "missing")


class Backend(ABC):
    retries = 0
    """How many more times a faulty translation is worth asking for."""
    is_local_model = False
    """Whether it is a local model, whose replies are free and never another sentence's."""

    @abstractmethod
    def translate(self, requests: Sequence[Request], attempt: int, advance: Advance) -> list[Reply]:
        """Return a reply to each request. `attempt` counts from 0."""

    def pieces(self, english: str) -> list[str]:
        """Cut a sentence into the parts that are translated separately."""
        return [english]

    def mend(self, doubtful: Sequence[Doubtful]) -> list[Reply]:
        """Translate each sentence again without its doubtful words, or reply `MISSING`."""
        return [MISSING] * len(doubtful)

    def can_write(self, letter: str) -> bool:
        """Return whether the translator's vocabulary has the letter."""
        return True
