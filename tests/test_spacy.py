"""The spaCy component in several processes."""

import json
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
import tiny_models
from corpora import write

SCRIPT = """
import json, multiprocessing, sys
import spacy
import semproj.commands.spacy_component

def tags(docs):
    return [[(t._.sense, t._.sense_key, t._.sense_confidence) for t in doc] for doc in docs]

if __name__ == "__main__":
    method, tagger, *texts = sys.argv[1:]
    multiprocessing.set_start_method(method)
    nlp = spacy.blank("fr")
    nlp.add_pipe("semproj", config={"tagger": tagger})
    alone = tags(nlp.pipe(texts))  # this starts the model's threads, which a fork loses
    print(json.dumps([alone, tags(nlp.pipe(texts, n_process=2, batch_size=2))]))
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_give_the_tags_of_one(semproj, run, method):
    if method == "fork" and sys.platform != "linux":
        pytest.skip("only Linux forks safely")
    semproj("train", run)
    command = [sys.executable, write("script.py", SCRIPT), method, run, *tiny_models.FRENCH[:7]]
    process = psutil.Popen(command, stdout=subprocess.PIPE)
    try:
        printed, _ = process.communicate(timeout=240)
    finally:
        with suppress(psutil.NoSuchProcess):
            for stuck in [*process.children(recursive=True), process]:
                stuck.kill()
    alone, in_two = json.loads(printed)
    assert all(any(sense for sense, _, _ in doc) for doc in alone)
    assert in_two == alone
