"""Build the dictionary form of a multiword that no wordnet lists."""

from collections.abc import Sequence

from semproj.lexicon.dictionary import in_dictionary
from semproj.lexicon.lexicon import Lexicon, join_words
from semproj.records import Word
from semproj.text.lang import hooks_of
from semproj.text.normal import is_among, lower


def phrase_lemma(words: Sequence[Word], pos: str, lexicon: Lexicon) -> str:
    """Return the multiword's lemma, in which only the head and its agreeing words are changed.

    Lemmatising every word would give ungrammatical phrases such as `classe_social`.
    """
    grammar = lexicon.grammar
    lemmas = [lexicon.lemma(word, pos) for word in words]
    forms = [
        word.text if lemma[:1].isupper() else lower(word.text, lexicon.language)
        for word, lemma in zip(words, lemmas, strict=True)
    ]
    if pos == "ADV":
        parts = forms
    elif pos == "NOUN" and (head := hooks_of(lexicon.language).compound_head):
        parts = [*forms[:-1], head(forms[-1], lemmas[-1])]
    elif pos == "ADJ" or grammar.head_last:
        parts = [*forms[:-1], lemmas[-1]]
    elif pos == "VERB":
        parts = [lemmas[0], *forms[1:]]
    elif pos == "NOUN" and grammar.concord:
        parts = _in_concord(forms, lemmas, lexicon)
    elif pos == "NOUN" and grammar.plural and lemmas[0] != forms[0]:
        joiners = (i for i, form in enumerate(forms) if is_among(form, grammar.joiners))
        agreeing = max(next(joiners, len(forms)), 1)
        parts = [*(_singular(form, lexicon) for form in forms[:agreeing]), *forms[agreeing:]]
    elif pos == "NOUN" and forms[1:] == lemmas[1:]:
        parts = lemmas
    elif pos == "NOUN" and is_among(forms[1], grammar.joiners):
        parts = [lemmas[0], *forms[1:]]
    else:
        parts = forms
    return join_words(words, parts)


def _singular(form: str, lexicon: Lexicon) -> str:
    """Return the singular in the same gender: `sociale` for `sociales`, but `français` as is."""
    if form[-1] not in lexicon.grammar.plural or not form.islower():
        return form
    lemma = lexicon.lemmatiser.lemma(form, "ADJ")
    return form[:-1] if lemma != form and in_dictionary(form[:-1], lexicon.language) else lemma


def _in_concord(forms: list[str], lemmas: list[str], lexicon: Lexicon) -> list[str]:
    """Return the first noun's lemma with its adjectives in its gender: `средняя школа`."""
    rules = [
        (tuple(nouns.split(",")), [change.split(">") for change in changes.split(",")])
        for nouns, _, changes in sorted(rule.partition(":") for rule in lexicon.grammar.concord)
    ]
    endings = tuple(old for _, changes in rules for old, _ in changes)
    bases = [lexicon.lemmatiser.lemma(form, "ADJ") for form in forms]
    is_adjective = [
        base.endswith(endings)
        and (lexicon.wordnet.has_word(base, "a") or not lexicon.wordnet.has_word(base, "n"))
        for base in bases
    ]
    if all(is_adjective):
        return forms
    head = is_adjective.index(False)
    end = next((i for i in range(head + 1, len(forms)) if not is_adjective[i]), len(forms))
    changes = next((changes for nouns, changes in rules if lemmas[head].endswith(nouns)), [])

    def agreeing(base: str) -> str:
        guesses = (base.removesuffix(old) + new for old, new in changes if base.endswith(old))
        return next((guess for guess in guesses if in_dictionary(guess, lexicon.language)), base)

    return [lemmas[i] if i == head else agreeing(bases[i]) for i in range(end)] + forms[end:]
