"""The first pass of `correct`, which collects from each shard what the judge needs."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from semproj.correction.evidence import RunCounts, count_shard
from semproj.correction.opinion import Opinions, ask_tagger
from semproj.inference.machine import Machine
from semproj.lexicon.lexicon import Lexicon
from semproj.records import Sentence
from semproj.tagging.corpus import CorpusSenses
from semproj.tagging.english import load_english
from semproj.tagging.tagger import Tagger


class Survey(Struct):
    """One shard's counts and second opinions."""

    counts: RunCounts
    opinions: Opinions
    weights: dict[tuple[str, str], int]
    """For BP, how often each pair of projected synset and target-side synset occurs."""


def survey_of(
    sentences: Sequence[Sentence],
    lexicon: Lexicon,
    edition: str,
    machine: Machine,
    method: str = "both",
) -> Survey:
    """Survey a shard. `edition` names the English WordNet.

    For BP, the target side's synset is the tagger's choice, or the projected one if the tagger was
    not asked.
    """
    opinions = second_opinions(sentences, lexicon, edition, machine, on_all=method == "bp")
    weights: Counter[tuple[str, str]] = Counter()
    for tag in (tag for sentence in sentences for tag in sentence.word_tags()):
        projected = tag.senses[0].synset
        target = opinions[tag.id].synset if tag.id in opinions else projected
        if target and len(tag.senses) == 1:
            weights[projected, target] += 1
    return Survey(count_shard(sentences, lexicon), opinions, dict(weights))


def second_opinions(
    sentences: Sequence[Sentence],
    lexicon: Lexicon,
    edition: str,
    machine: Machine,
    *,
    on_all: bool = False,
) -> Opinions:
    """Ask the tagger about the tags that the wordnet does not attest, or about all."""
    attests = lexicon.wordnet.attests
    return ask_tagger(
        sentences,
        lambda tag: on_all or not attests(tag.lemma, (sense.synset for sense in tag.senses)),
        lambda: _tagger(lexicon, edition, machine),
    )


@lru_cache(1)
def _tagger(lexicon: Lexicon, edition: str, machine: Machine) -> Tagger:
    return Tagger(lexicon, load_english(edition, machine), CorpusSenses(), machine)
