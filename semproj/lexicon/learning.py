"""Learn function words and lemmas from a run's word links, where resources lack them.

Examples of inflection come from the lemmatiser if there is one. Otherwise they come from the
wordnet's translations of the linked English words, or failing that from forms that translate the
same English word and share a stem. `guessing.Guesser` then applies them to every form.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import exp, log

from semproj.inference.weights import load_weights
from semproj.lexicon.affixes import NO_CHANGE, AffixModel, Change, Changes, Example, changes_between
from semproj.lexicon.guessing import Guesser, LearntLemmas, Reading, WordList
from semproj.lexicon.lemmas import Lemmatiser
from semproj.lexicon.lexicon import Learnt, Lexicon
from semproj.lexicon.usage import Usage, count_usage, learn_function_words, learn_phrases
from semproj.lexicon.word_files import form_key
from semproj.records import Sentence
from semproj.text.languages import Language
from semproj.text.normal import has_letters, lookup_key, lower, without_points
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
"""A change is taken for derivation if it skips a closer lemma in this share of its examples."""
_INFLECTED = 0.2
"""A language is taken to inflect if at least this share of its forms differ from their lemmas."""


def learn_from_sentences(
    sentences: Iterable[Sentence], lexicon: Lexicon, english: WordNet
) -> Lexicon:
    """Return the lexicon with what a run would learn from these aligned sentences."""
    data = lexicon.to_data()
    learnt = learn(count_usage(sentences, lexicon.language), lexicon, english)
    return Lexicon(lexicon.language, lexicon.wordnet, data.lemmas, data.function_words, learnt)


def learn(usage: Usage, lexicon: Lexicon, english: WordNet, *, replace: bool = False) -> Learnt:
    """Return the run's function words and lemmas. With `replace`, every lemma is learnt."""
    function_words = learn_function_words(usage)
    language = lexicon.language
    lemmatiser = Lemmatiser(language, built_in=False) if replace else lexicon.lemmatiser
    excluded = lexicon.function_words.union(function_words)
    forms = dict.fromkeys((form, pos) for form, pos, _ in sorted(usage.linked))
    wanted = [key for key in forms if lookup_key(key[0]) not in excluded]
    known = {
        key: lower(lemmatiser.lemma(*key), language) for key in wanted if lemmatiser.knows(*key)
    }
    unknown = [key for key in wanted if key not in known]
    lemmas = LearntLemmas()
    if unknown and not lexicon.grammar.uninflected:
        lemmas = LemmaLearner(unknown, known, usage, lexicon.wordnet, english, language).learnt()
    written = sorted({lexicon.key(form) for form in usage.uses if not lexicon.is_listed(form)})
    return Learnt(lemmas, function_words, replace, written, learn_phrases(usage))


class LemmaLearner:
    """Collects examples of inflection from a run, and picks a lemma for each unknown form."""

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
        self.english_lemmas: dict[Form, set[str]] = {key: set() for key in forms}
        for form, pos, lemma in usage.linked:
            if (form, pos) in self.english_lemmas:
                self.english_lemmas[form, pos].add(lemma)
        translations = {
            lemma: _translations(lemma, wordnet, english, language)
            for lemma in set().union(*self.english_lemmas.values())
        }
        self.attested = {
            key: sorted(set().union(*(translations[lemma] for lemma in linked)))
            for key, linked in self.english_lemmas.items()
        }
        lemmas = {key: lemma for key, lemma in known.items() if has_letters(lemma)}
        has_lemmatiser = len(lemmas) >= _FEW_EXAMPLES
        if has_lemmatiser:  # allow only short suffixes, so that `pseudo-émotion` is not `émotion`
            for (form, _), candidates in self.attested.items():
                candidates[:] = [lemma for lemma in candidates if _shares_front(form, lemma)]
        else:
            lemmas |= _by_wordnet(self.attested)
        changed = sum(form != lemma for (form, _), lemma in lemmas.items())
        is_enough = len(lemmas) >= _FEW_EXAMPLES / 2
        self.is_uninflected = is_enough and changed < _INFLECTED * len(lemmas)
        if len(lemmas) < _FEW_EXAMPLES:
            for key, lemma in _by_shared_stems(self.english_lemmas, usage).items():
                if lemmas.setdefault(key, lemma) == lemma:
                    self.attested[key].append(lemma)
        self.words = WordList(wordnet, ((lemma, pos) for (_, pos), lemma in lemmas.items()))
        self.examples = _thinned(
            [
                Example(form, self.words.pos_of(lemma, pos), lemma)
                for (form, pos), lemma in lemmas.items()
            ]
        )
        if not has_lemmatiser:
            self.examples = _without_derivations(self.examples, self.words)
            self._self_train()

    def _self_train(self) -> None:
        """Replace the examples with all forms whose likeliest lemma is a known lemma."""
        guesser = Guesser(self.examples, self.words)
        examples = []
        for key in list(self.english_lemmas)[
            :: len(self.english_lemmas) // (2 * _MOST_EXAMPLES) + 1
        ]:
            readings = guesser.readings(*key, self.attested[key])
            lemma, pos = max(readings, key=readings.__getitem__)
            if lemma in self.words.lemmas[pos]:
                examples.append(Example(key[0], pos, lemma))
        self.examples = _without_derivations(_thinned(examples), self.words)

    def readings(self) -> dict[Form, dict[Reading, float]]:
        guesser = Guesser(self.examples, self.words)
        return {key: guesser.readings(*key, self.attested[key]) for key in self.english_lemmas}

    def learnt(self) -> LearntLemmas:
        if self.is_uninflected:  # the few changes are compounds, as in Chinese
            return LearntLemmas(is_uninflected=True)
        lemmas = {form_key(*key): lemma for key, lemma in self.lemmas().items()}
        return LearntLemmas(lemmas, self.examples)

    def lemmas(self) -> dict[Form, str]:
        """Return each form's likeliest lemma, favouring lemmas that other forms also lead to."""
        readings = self.readings()
        support, weight = Support(readings), load_weights("lemmas")[SUPPORT]
        lemmas = {}
        for key, probabilities in readings.items():
            totals: dict[str, float] = defaultdict(float)
            for reading, probability in probabilities.items():
                totals[reading[0]] += probability * exp(weight * support.of(key[0], reading))
            lemmas[key] = max(totals, key=totals.__getitem__)
        return lemmas


class Support:
    """The expected number of a run's forms that have each reading."""

    def __init__(self, readings: Mapping[Form, Mapping[Reading, float]]) -> None:
        self._forms: dict[Reading, dict[str, float]] = defaultdict(dict)
        for (form, _), probabilities in readings.items():
            for reading, probability in probabilities.items():
                self._forms[reading][form] = probability
        self._totals = {reading: sum(forms.values()) for reading, forms in self._forms.items()}

    def of(self, form: str, reading: Reading) -> float:
        """Return a logarithmic count of the other forms that have the reading."""
        others = self._totals.get(reading, 0) - self._forms.get(reading, {}).get(form, 0)
        return log(1 + 5 * max(others, 0))


def _translations(
    lemma: str, wordnet: TargetWordnet, english: WordNet, language: Language
) -> set[str]:
    """Return the wordnet's single-word translations of an English lemma."""
    words = (word for synset in english.synsets(lemma) for word in wordnet.words(synset))
    return {without_points(lower(word, language)) for word in words if "_" not in word}


def _thinned(examples: list[Example]) -> list[Example]:
    return examples[:: len(examples) // _MOST_EXAMPLES + 1]


def _by_wordnet(attested: Mapping[Form, Iterable[str]]) -> dict[Form, str]:
    """Pair each form with the wordnet's translation that the most usual changes lead to."""
    options: dict[Form, dict[str, Changes]] = defaultdict(dict)
    for key, lemmas in attested.items():
        for lemma in lemmas:
            if changes := changes_between(key[0], lemma):
                options[key][lemma] = changes
    used: Counter[tuple[int, Change]] = Counter()
    fitting: Counter[tuple[int, str]] = Counter()
    for (form, _), paths in options.items():
        used.update({(side, changes[side]) for changes in paths.values() for side in (0, 1)})
        for size in range(min(len(form), 8)):
            fitting.update([(0, form[:size]), (1, form[len(form) - size :])])

    def frequency(changes: Changes) -> float:
        """Return how often forms that allow these changes, at front (0) and end (1), use them."""
        total = 1.0
        for side, (old, new) in enumerate(changes):
            share = (used[side, (old, new)] - 0.9) / (fitting[side, old] + 2)
            is_shortening = len(old) > len(new)
            total *= _USUAL if old == new else share if is_shortening else min(share, 0.9 * _USUAL)
        return total

    return {
        key: max(paths, key=lambda lemma: frequency(paths[lemma])) for key, paths in options.items()
    }


def _by_shared_stems(english_lemmas: Mapping[Form, set[str]], usage: Usage) -> dict[Form, str]:
    """Group similar forms that translate one English word, and pick a lemma for each group.

    The lemma is the form that is short and most often translates an uninflected English word.
    """
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (form, pos), linked in english_lemmas.items():
        for english in linked:
            groups[pos, english].append(form)

    def lemma_score(form: str) -> float:
        return (usage.uninflected[form] + 0.5) / (usage.uses[form] + 1) - 0.15 * len(form)

    lemmas: dict[Form, str] = {}
    for (pos, _), forms in sorted(groups.items()):
        heads: list[str] = []
        for form in sorted(forms, key=lemma_score, reverse=True)[:50]:
            if head := next((other for other in heads if _is_close(form, other)), None):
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
    """Remove examples of derivation, such as `-ations` to a verb, which skip a closer lemma."""
    model = AffixModel(examples)
    used: Counter[tuple[str, Change]] = Counter()
    skipping: Counter[tuple[str, Change]] = Counter()
    nearer: dict[Example, Example] = {}
    ends = {}
    for example in examples:
        changes = changes_between(example.form, example.lemma)
        if changes and changes.front == NO_CHANGE and changes.end[0]:
            ends[example] = example.pos, changes.end
            used[ends[example]] += 1
            for lemma, pos, other in model.readings(example.form):
                is_nearer = other.front == NO_CHANGE and len(other.end[0]) < len(changes.end[0])
                if is_nearer and len(lemma) > len(example.lemma) and lemma in words.lemmas[pos]:
                    nearer[example] = Example(example.form, pos, lemma)
                    skipping[ends[example]] += 1
                    break
    derivations = {end for end in used if skipping[end] > _DERIVATION * used[end]}
    kept = (nearer.get(each) if ends.get(each) in derivations else each for each in examples)
    return list(filter(None, kept))
