"""Tell whether sentences translate each other, and how well the encoder knows their language.

Both rest on the *likeness* of two sentences: the mean cosine between each subword and its best
match on the other side, much as in BERTScore.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semproj.alignment.similarity import MOST_SUBWORDS, centred
from semproj.formats.bitext import Pair
from semproj.inference.encoder import ENGLISH, TRANSLATIONS, Encoded, Encoder, Matrix
from semproj.text.languages import Language, find_language
from semproj.text.normal import is_punctuation

UNRELATED = 0.2
"""The likeness of two unrelated sentences. It varies little between languages."""
KNOWN = 0.4
"""The likeness that translations reach where the encoder knows their language."""

"""The name under which a run's `aligned` stage stores its median likeness."""
_UNKNOWN = 0.25  # at this median likeness or below, the encoder is not trusted at all
_SURELY_RELATED = 0.3
_CHANCE_MARGIN = 0.05
_SLIP_MARGIN = 0.08
_NEVER_SLIPPED = 0.55
_FAMILIAR, _FAMILIAR_AT_ALL = 0.31, 0.27
_POOR = 0.38
_POOL = 50
_TRAINED_ON = """
af am ar as az be bg bn bo bs ca ceb co cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha haw
he hi hmn hr ht hu hy id ig is it ja jv ka kk km kn ko ku ky la lb lo lt lv mg mi mk ml mn mr ms mt
my ne nl no ny or pa pl pt ro ru rw si sk sl sm sn so sq sr st su sv sw ta te tg th tk tl tr tt ug
uk ur uz vi wo xh yi yo zh zu
"""
"""LaBSE's languages, by its model card."""
_WELL_KNOWN = "ar bg ca cs da de el es et fi fr hi hr hu id it nl no pl pt ro ru sk sl sv tr uk zh"
"""Languages that LaBSE knows so well that a low median likeness can only mean wrong pairs."""


class Likeness(NamedTuple):
    """How one translation compares with its own English sentence and with others."""

    own: float
    """The likeness to its own English sentence."""
    decoy: float
    """The likeness to an unrelated English sentence of similar length."""
    neighbour: float
    """How much the likeness would rise if it were paired with a neighbouring English sentence."""
    familiarity: float
    """How well its words find counterparts among the words of many English sentences."""
    size: int
    """The number of subwords on the shorter side."""


class PairCheck(NamedTuple):
    fits: list[bool]
    """Whether each pair is a translation. If the encoder cannot tell, all are taken to be."""
    can_tell: bool
    slipped: list[int]
    """The pairs that do not fit because the translation belongs to a neighbouring sentence."""

    @property
    def most_fit(self) -> bool:
        return 2 * sum(self.fits) >= len(self.fits)


def check_pairs(pairs: Sequence[Pair], language: Language, encoder: Encoder) -> PairCheck:
    """Return which pairs of English words and target words translate each other."""
    sources = encoder.encode([source for source, _ in pairs], cache=ENGLISH)
    targets = encoder.encode([target for _, target in pairs], cache=TRANSLATIONS)
    return judge(measure(pairs, sources, targets), language)


def measure(
    pairs: Sequence[Pair], sources: Sequence[Encoded], targets: Sequence[Encoded]
) -> list[Likeness]:
    """Compare each translation with its own sentence and with others. The pairs are in order."""
    english = [_word_parts(pair[0], found) for pair, found in zip(pairs, sources, strict=True)]
    given = [_word_parts(pair[1], found) for pair, found in zip(pairs, targets, strict=True)]
    own = list(map(_likeness, english, given))
    by_length = sorted(range(len(pairs)), key=lambda index: len(english[index]))
    decoys = dict(zip(by_length, by_length[1:] + by_length[-2:-1], strict=False))
    step = len(pairs) // _POOL + 1
    pool = np.concatenate([part[:100] for part in english[::step]]) if pairs else np.empty(0)

    def neighbour_gain(j: int) -> float:
        if own[j] > _NEVER_SLIPPED:
            return 0.0
        others = (i for i in range(max(j - 2, 0), min(j + 3, len(pairs))) if i != j)
        gains = (
            max(_likeness(english[i], given[j]), _likeness(english[j], given[i]))
            - max(own[i], own[j])
            for i in others
        )
        return max(gains, default=0.0)

    def familiarity(j: int) -> float:
        if j % step or not len(given[j]) or not len(pool):
            return 0.0
        return float((given[j] @ pool.T).max(axis=1).mean())

    return [
        Likeness(
            own[j],
            _likeness(english[decoys[j]], given[j]) if j in decoys else 0.0,
            neighbour_gain(j),
            familiarity(j),
            min(len(english[j]), len(given[j])),
        )
        for j in range(len(pairs))
    ]


def judge(measured: Sequence[Likeness], language: Language) -> PairCheck:
    """Decide which pairs are translations, with a threshold that is set from all of them."""
    threshold = _threshold([pair for pair in measured if pair.size], language)
    if threshold is None:
        return PairCheck([True] * len(measured), False, [])
    slipped = [
        index
        for index, pair in enumerate(measured)
        if pair.size and pair.neighbour > _SLIP_MARGIN and pair.own < threshold + _SLIP_MARGIN
    ]
    fits = [not pair.size or pair.own >= threshold - _allowance(pair.size) for pair in measured]
    for index in slipped:
        fits[index] = False
    return PairCheck(fits, True, slipped)


def typical_likeness(measured: Sequence[Likeness]) -> float:
    """Return the median likeness of the pairs: the measure of how well the language is known."""
    return round(float(np.median([pair.own for pair in measured if pair.size] or [0.0])), 2)


def describe(likeness: float, language: Language) -> str:
    """Say how well the encoder knows the language, and what the links therefore rest on."""
    figure = f"(likeness {likeness:.2f}, where {KNOWN:.2f} is enough)"
    if trust(likeness) == 1:
        return f"The encoder knows {language.name} well {figure}."
    return (
        f"The encoder {'partly knows' if trust(likeness) else 'does not know'} {language.name} "
        f"{figure}. The links rest on co-occurrences, which take thousands of sentences."
    )


def trust(likeness: float) -> float:
    """Return how far the encoder can be trusted, from 0 to 1, given the typical likeness."""
    return float(np.clip((likeness - _UNKNOWN) / (KNOWN - _UNKNOWN), 0, 1))


def _threshold(measured: Sequence[Likeness], language: Language) -> float | None:
    """Return the likeness under which a pair is unrelated, or None if the encoder cannot tell."""
    if not measured:
        return None
    own = np.array([pair.own for pair in measured])
    chance = np.median([pair.decoy for pair in measured])
    unrelated = float(np.clip(chance, UNRELATED, _SURELY_RELATED))  # short sentences are more alike
    # If few pairs are alike, most are wrong or the encoder does not know the language.
    # Its familiarity with the words shows which.
    familiarity = np.median([pair.familiarity for pair in measured if pair.familiarity] or [0])
    is_usual_script = find_language(language.code).script == language.script
    is_well_known = is_usual_script and language.among(_WELL_KNOWN.split())
    if is_well_known and familiarity >= _FAMILIAR_AT_ALL and np.median(own) < _POOR:
        return _POOR
    if np.median(own) - chance < _CHANCE_MARGIN:
        is_known = (
            is_usual_script and familiarity >= _FAMILIAR and language.among(_TRAINED_ON.split())
        )
        return unrelated + 2 * _CHANCE_MARGIN if is_known else None
    if np.quantile(own, 0.75) < KNOWN:
        return None
    middle, high = np.quantile(own[own > _SURELY_RELATED], [0.5, 0.84])
    deviation = min(high - middle, 0.08)
    return float(min(unrelated + 0.3 * (middle - unrelated), middle - 2.5 * deviation))


def _allowance(size: int) -> float:
    """Return how far below the threshold a short pair may fall. A greeting may share no word."""
    return 0.03 * max(6 - size, 0)


def _word_parts(words: list[str], encoded: Encoded) -> Matrix:
    """Return the subwords' vectors without those of punctuation, which any two sentences share."""
    is_word = np.array([not is_punctuation(word) for word in words], bool)
    return centred(encoded.vectors[:MOST_SUBWORDS])[is_word[encoded.words[:MOST_SUBWORDS]]]


def _likeness(source: Matrix, target: Matrix) -> float:
    """Return how well the subwords of two sentences find counterparts in each other."""
    if not len(source) or not len(target):
        return 0.0
    cosine = source @ target.T
    return float(cosine.max(axis=0).mean() + cosine.max(axis=1).mean()) / 2
