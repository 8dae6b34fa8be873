"""Learn lemmas from a run: forms that translate one English word and share a stem are one word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import exp, log

from semproj.projection.guessing import Guesser, LearntLemmas, Reading, WordList, weights
from semproj.projection.usage import Usage
from semproj.text.affixes import NO_CHANGE, AffixModel, Change, Changes, Example, changes_between
from semproj.text.languages import Language
from semproj.text.normal import has_letters, lower, without_points
from semproj.text.word_files import form_key
from semproj.wordnets.princeton import WordNet
from semproj.wordnets.target import TargetWordnet

Form = tuple[str, str]
"""A word in lower case, and the part of speech of the English word that it is linked to."""
SUPPORT = "support"
_FEW_EXAMPLES = 100
_MOST_EXAMPLES = 8000
_USUAL = 0.25
"""A change that this share of the fitting forms allow is preferred to no change."""
_DERIVATION = 0.3
_INFLECTED = 0.2


class LemmaLearner:
    def __init__(
        self,
        forms: Iterable[Form],
        known: Mapping[Form, str],
        usage: Usage,
        wordnet: TargetWordnet,
        english: WordNet,
        language: Language,
    ) -> None:
        """`forms` are to be guessed. `known` holds the lemmas of others, as examples."""
        self.meanings: dict[Form, set[str]] = {key: set() for key in forms}
        for form, pos, lemma in usage.linked:
            if (form, pos) in self.meanings:
                self.meanings[form, pos].add(lemma)
        translations = {
            lemma: _translations(lemma, wordnet, english, language)
            for lemma in set().union(*self.meanings.values())
        }
        self.attested = {
            key: sorted(set().union(*(translations[lemma] for lemma in own)))
            for key, own in self.meanings.items()
        }
        lemmas = {key: lemma for key, lemma in known.items() if has_letters(lemma)}
        is_taught = len(lemmas) >= _FEW_EXAMPLES
        if is_taught:  # the examples show every change, so `pseudo-émotion` is not `émotion`
            for (form, _), own in self.attested.items():
                own[:] = [lemma for lemma in own if _shares_front(form, lemma)]
        else:
            lemmas |= _by_wordnet(self.attested)
        changed = sum(form != lemma for (form, _), lemma in lemmas.items())
        self.is_uninflected = len(lemmas) >= _FEW_EXAMPLES / 2 and changed < _INFLECTED * len(
            lemmas
        )
        if len(lemmas) < _FEW_EXAMPLES:
            for key, lemma in _by_shared_stems(self.meanings, usage).items():
                if lemmas.setdefault(key, lemma) == lemma:
                    self.attested[key].append(lemma)
        self.words = WordList(wordnet, ((lemma, pos) for (_, pos), lemma in lemmas.items()))
        self.examples = _thinned(
            [Example(form, self.words.pos_of(own, pos), own) for (form, pos), own in lemmas.items()]
        )
        if not is_taught:
            self.examples = _without_derivations(self.examples, self.words)
            self._learn_from_the_list()

    def _learn_from_the_list(self) -> None:
        """Take as examples all the forms whose likeliest lemma is listed, attested or not."""
        guesser = Guesser(self.examples, self.words)
        examples = []
        for key in list(self.meanings)[:: len(self.meanings) // (2 * _MOST_EXAMPLES) + 1]:
            readings = guesser.readings(*key, self.attested[key])
            lemma, pos = max(readings, key=readings.__getitem__)
            if lemma in self.words.lemmas[pos]:
                examples.append(Example(key[0], pos, lemma))
        self.examples = _without_derivations(_thinned(examples), self.words)

    def readings(self) -> dict[Form, dict[Reading, float]]:
        guesser = Guesser(self.examples, self.words)
        return {key: guesser.readings(*key, self.attested[key]) for key in self.meanings}

    def learnt(self) -> LearntLemmas:
        if self.is_uninflected:  # the few changes are compounds, as in Chinese
            return LearntLemmas(is_uninflected=True)
        lemmas = {form_key(*key): lemma for key, lemma in self.lemmas().items()}
        return LearntLemmas(lemmas, self.examples)

    def lemmas(self) -> dict[Form, str]:
        """Return each form's likeliest lemma, given what the run's other forms make likely."""
        readings = self.readings()
        support, weight = Support(readings), weights()[SUPPORT]
        found = {}
        for key, own in readings.items():
            totals: dict[str, float] = defaultdict(float)
            for reading, probability in own.items():
                totals[reading[0]] += probability * exp(weight * support.of(key[0], reading))
            found[key] = max(totals, key=totals.__getitem__)
        return found


class Support:
    """How many of a run's forms lead to each reading."""

    def __init__(self, readings: Mapping[Form, Mapping[Reading, float]]) -> None:
        self._forms: dict[Reading, dict[str, float]] = defaultdict(dict)
        for (form, _), own in readings.items():
            for reading, probability in own.items():
                self._forms[reading][form] = probability
        self._totals = {reading: sum(own.values()) for reading, own in self._forms.items()}

    def of(self, form: str, reading: Reading) -> float:
        """Return the logarithm of what the other forms give to the reading."""
        others = self._totals.get(reading, 0) - self._forms.get(reading, {}).get(form, 0)
        return log(1 + 5 * max(others, 0))


def _translations(
    lemma: str, wordnet: TargetWordnet, english: WordNet, language: Language
) -> set[str]:
    words = (word for synset in english.synsets(lemma) for word in wordnet.words(synset))
    return {without_points(lower(word, language)) for word in words if "_" not in word}


def _thinned(examples: list[Example]) -> list[Example]:
    return examples[:: len(examples) // _MOST_EXAMPLES + 1]


def _by_wordnet(attested: Mapping[Form, Iterable[str]]) -> dict[Form, str]:
    """Pair each form with the wordnet's translation that the most usual changes lead to."""
    options = {
        key: found
        for key, lemmas in attested.items()
        if (found := {own: changes for own in lemmas if (changes := changes_between(key[0], own))})
    }
    used: Counter[tuple[int, Change]] = Counter()
    fitting: Counter[tuple[int, str]] = Counter()
    for (form, _), found in options.items():
        used.update({(side, own[side]) for own in found.values() for side in (0, 1)})
        for size in range(min(len(form), 8)):
            fitting.update([(0, form[:size]), (1, form[len(form) - size :])])

    def merit(changes: Changes) -> float:
        total = 1.0
        for side, (old, new) in enumerate(changes):
            share = (used[side, (old, new)] - 0.9) / (fitting[side, old] + 2)
            is_shortening = len(old) > len(new)
            total *= _USUAL if old == new else share if is_shortening else min(share, 0.9 * _USUAL)
        return total

    return {key: max(own, key=lambda lemma: merit(own[lemma])) for key, own in options.items()}


def _by_shared_stems(meanings: Mapping[Form, set[str]], usage: Usage) -> dict[Form, str]:
    """With no wordnet, the lemma is the short form that translates uninflected English."""
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (form, pos), own in meanings.items():
        for english in own:
            groups[pos, english].append(form)

    def plainness(form: str) -> float:
        return (usage.uninflected[form] + 0.5) / (usage.uses[form] + 1) - 0.15 * len(form)

    lemmas: dict[Form, str] = {}
    for (pos, _), forms in sorted(groups.items()):
        heads: list[str] = []
        for form in sorted(forms, key=plainness, reverse=True)[:50]:
            if head := next((own for own in heads if _is_close(form, own)), None):
                lemmas.setdefault((head, pos), head)
                lemmas.setdefault((form, pos), head)
            else:
                heads.append(form)
    return lemmas


def _shares_front(form: str, lemma: str) -> bool:
    changes = changes_between(form, lemma)
    return changes is not None and changes.front == NO_CHANGE and len(changes.end[0]) <= 3


def _is_close(form: str, other: str) -> bool:
    changes = changes_between(form, other)
    return changes is not None and changes.letters < len(form) + len(other) - 5


def _without_derivations(examples: list[Example], words: WordList) -> list[Example]:
    """Drop the changes that often pass over a nearer lemma, as from `-ations` to a verb."""
    model = AffixModel(examples)
    used: Counter[tuple[str, Change]] = Counter()
    passing: Counter[tuple[str, Change]] = Counter()
    nearer: dict[Example, Example] = {}
    ends = {}
    for example in examples:
        changes = changes_between(example.form, example.lemma)
        if changes and changes.front == NO_CHANGE and changes.end[0]:
            ends[example] = example.pos, changes.end
            used[ends[example]] += 1
            for lemma, pos, own in model.readings(example.form):
                is_nearer = own.front == NO_CHANGE and len(own.end[0]) < len(changes.end[0])
                if is_nearer and len(lemma) > len(example.lemma) and lemma in words.lemmas[pos]:
                    nearer[example] = Example(example.form, pos, lemma)
                    passing[ends[example]] += 1
                    break
    derivations = {end for end in used if passing[end] > _DERIVATION * used[end]}
    kept = (nearer.get(own) if ends.get(own) in derivations else own for own in examples)
    return list(filter(None, kept))
