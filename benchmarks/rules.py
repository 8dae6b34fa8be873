"""Time the loads and the Python rules on the first shards of a finished run, with no model.

    python benchmarks/rules.py RUN [SHARDS]

It prints processor seconds: once for each load, and the mean per shard for each rule. The tagger is
not asked: every tag gets one neutral second opinion. Run it twice to have a warm cache.
"""

import gc
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import data  # noqa: F401  (sets NLTK_DATA)
from semproj.correction import mending
from semproj.correction.evidence import count_shard
from semproj.correction.judge import build_judge
from semproj.correction.opinion import Opinion
from semproj.correction.survey import Survey
from semproj.formats.corpus import open_corpus
from semproj.formats.semcor import write_semcor
from semproj.formats.units import as_semcor
from semproj.lexicon.usage import count_usage
from semproj.projection.projector import project_sentence
from semproj.runs.lexicon import lexicon_of
from semproj.runs.run import Run
from semproj.text.tokenise import tokenise
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import load_wordnet

SECONDS = Counter()
NEUTRAL = Opinion(0.5, dict.fromkeys("nvar", 0.25))


@contextmanager
def timed(name, times=1):
    start = time.process_time()
    yield
    SECONDS[name] += (time.process_time() - start) / times


def time_loads(run):
    with timed("load English WordNet"):
        english = load_wordnet()
        english.frequency(english.sense_in(english.synsets("dog")[0]).synset)
    with timed("load the language's OMW files"):
        load_target_wordnet(run.language)
    with timed("load the run's lexicon"):
        lexicon = lexicon_of(run, "projected")
    with timed("load simplemma's dictionary"):
        lexicon.is_listed("no such word")
    with timed("read SemCor"), open_corpus("semcor") as corpus:
        sum(1 for _ in corpus.sentences())
    tokenise("Dr. Moses loads his abbreviations.", run.language)
    return english, lexicon


def time_shard(sentences, english, lexicon, shards):
    with timed("tokenise", shards):
        for sentence in sentences:
            tokenise(sentence.translation, lexicon.language)
    with timed("count usage", shards):
        count_usage(sentences, lexicon.language)
    with timed("project", shards):
        for sentence in sentences:
            project_sentence(sentence, lexicon)
    with timed("count for the judge", shards):
        survey = Survey(count_shard(sentences, lexicon), {}, {})
    judge = build_judge(lexicon, english, [survey], by_model=True)
    opinions = {tag.id: NEUTRAL for sentence in sentences for tag in sentence.tags}
    with timed("judge", shards):
        contexts = judge.contexts(sentences)
        for sentence, context in zip(sentences, contexts, strict=True):
            judge.judge(sentence, opinions, context)
    with timed("choose what to mend", shards):
        mending.choose(sentences, contexts, mending.SHARES["fast"], needs_word=True)
    with tempfile.TemporaryDirectory() as folder, timed("write SemCor files", shards):
        write_semcor((as_semcor(s, english) for s in sentences if s.is_translated), Path(folder))


def main(path, shards=3):
    gc.set_threshold(200_000, 30, 100)  # as the command line does
    run, shards = Run.open(Path(path)), int(shards)
    english, lexicon = time_loads(run)
    for shard in range(shards):
        time_shard(run.read("aligned", shard), english, lexicon, shards)
    for name, seconds in SECONDS.items():
        print(f"{name:32}{seconds:6.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
