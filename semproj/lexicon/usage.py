"""Count what each target word is linked to, and learn function words and phrases from that."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter

from msgspec import Struct, field

from semproj.records import LETTER_OF_POS, SURE_LINK, Sentence
from semproj.text.english import is_english_function_word
from semproj.text.grammar import Words, grammar_of
from semproj.text.languages import Language
from semproj.text.normal import has_letters, lookup_key, lower

_MIN_USES = 3
_USUAL_PHRASE = 0.6
_MOST_JOINERS = 2
_MIN_SHARE = 1e-4
_COMMON_SHARE = 2e-3


class Usage(Struct):
    """Counts for each lower-cased target word. Only its most certain link is counted."""

    uses: Counter[str] = field(default_factory=Counter)
    linked: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    """The links to English content words, by target word, English part of speech and lemma."""
    uninflected: Counter[str] = field(default_factory=Counter)
    """The links to an English content word that is its own lemma."""
    grammatical: Counter[str] = field(default_factory=Counter)
    """The links to an English function word."""
    lexical: Counter[str] = field(default_factory=Counter)
    """The sure links to any other English word."""
    phrases: Counter[tuple[str, str, str, str]] = field(default_factory=Counter)
    """The keys of `linked`, each with a phrase of that word and a neighbour that is still free."""

    def add(self, other: "Usage") -> None:
        for name in self.__struct_fields__:
            getattr(self, name).update(getattr(other, name))


def count_usage(sentences: Iterable[Sentence], language: Language) -> Usage:
    usage, joiners = Usage(), grammar_of(language).joiners
    form_of = cache(lambda text: lower(text.replace("’", "'"), language))
    for sentence in sentences:
        if not sentence.links:
            continue
        forms = [form_of(word.text) for word in sentence.words]
        usage.uses.update(forms)
        links = sorted(sentence.links, key=attrgetter("certainty"))
        best = {link.target: link for link in links}
        for position, link in best.items():
            token, form = sentence.tokens[link.source], forms[position]
            english = token.text.lower()
            if is_english_function_word(english) and not (token.senses and token.pos == "VERB"):
                usage.grammatical[form] += 1
            elif link.certainty >= SURE_LINK:
                usage.lexical[form] += 1
            if token.pos in LETTER_OF_POS and not token.name:
                lemma = token.senses[0].lemma if token.senses else english
                usage.linked[form, token.pos, lemma] += 1
                usage.uninflected[form] += lemma == english
                for other in neighbours(forms, position, position + 1, joiners):
                    if other not in best or best[other].source == link.source:
                        phrase = " ".join(forms[min(position, other) : max(position, other) + 1])
                        usage.phrases[form, token.pos, lemma, phrase] += 1
    return usage


def neighbours(forms: Sequence[str], start: int, end: int, joiners: Words) -> Iterator[int]:
    """Yield the next word on each side of some words, past any such as `de la`."""
    for side in (range(start - 1, -1, -1), range(end, len(forms))):
        for position in side[: _MOST_JOINERS + 1]:
            if forms[position] not in joiners:
                yield from [position] * has_letters(forms[position])
                break


def learn_phrases(usage: Usage) -> list[tuple[str, str]]:
    """Return each English lemma with the phrases that mostly stand around its linked word."""
    usual = (
        (key[2:])
        for key, count in usage.phrases.items()
        if count >= max(_MIN_USES, _USUAL_PHRASE * usage.linked[key[:3]])
    )
    return sorted(set(usual))


def learn_function_words(usage: Usage) -> list[str]:
    """Return the words that mostly translate function words, or are common but seldom linked."""
    total = usage.uses.total()

    def is_function_word(form: str, uses: int) -> bool:
        grammatical, lexical = usage.grammatical[form], usage.lexical[form]
        if uses < max(_MIN_USES, _MIN_SHARE * total) or not has_letters(form):
            return False
        is_seldom_linked = uses >= max(_COMMON_SHARE * total, 20) and lexical < 0.2 * uses
        return is_seldom_linked or (grammatical >= _MIN_USES - 1 and grammatical > 1.5 * lexical)

    return sorted({lookup_key(form) for form, n in usage.uses.items() if is_function_word(form, n)})
