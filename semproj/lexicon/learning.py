"""Learn function words and lemmas from a run's word links, where resources lack them."""

from collections.abc import Iterable

from semproj.lexicon.guessing import LearntLemmas
from semproj.lexicon.lemma_learning import LemmaLearner
from semproj.lexicon.lemmas import Lemmatiser
from semproj.lexicon.lexicon import Learnt, Lexicon
from semproj.lexicon.usage import Usage, count_usage, learn_function_words
from semproj.records import Sentence
from semproj.text.normal import lookup_key, lower
from semproj.wordnets.princeton import WordNet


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
    if unknown:
        lemmas = LemmaLearner(unknown, known, usage, lexicon.wordnet, english, language).learnt()
    return Learnt(lemmas, function_words, replace)
