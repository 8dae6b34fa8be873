"""Translating with a chat model, against a mock server."""

import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import pytest
from chat_server import Answer, chat_server, completion, error
from corpora import sentences_of, snapshot, write

KEY = "sk-test-0123456789abcdef"
SOON = (("retry-after-ms", "5"),)


@pytest.fixture(scope="module")
def french(sample_run):
    return {s.english: s.translation for s in sentences_of(sample_run, "translated").values()}


@pytest.fixture(autouse=True)
def _key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


@pytest.fixture
def server(french):
    with chat_server(lambda request: completion(french[request.english])) as running:
        yield running


def job(url, *options, command="translate", out="r"):
    return [
        command, "--lang", "fr", "--corpus", "sample", "--endpoint", url, "--model", "m",
        "--out", out, *options,
    ]  # fmt: skip


def test_a_chatty_model_gives_the_same_corpus(semproj, sample_run, french):
    def answer(request):
        text = french[request.english]
        return completion(f'<think>Hm.</think>\nSure! Here is the French:\n\n**"{text}"**')

    with chat_server(answer) as server:
        semproj(*job(server.url))
        semproj("project", "r")
    ours, theirs = (sentences_of(run, "translated") for run in ("r", sample_run))
    assert [s.translation for s in ours.values()] == [s.translation for s in theirs.values()]
    assert Counter(request.english for request in server.requests) == Counter(list(french))
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_the_prompt_gives_the_senses_of_ambiguous_words(semproj, server):
    semproj(*job(server.url, "--limit", 7))
    (prompt,) = (r.prompt for r in server.requests if "water from the spring" in r.english)
    assert "- spring: a place where water comes out of the ground" in prompt
    assert "into French" in prompt and "perhaps" not in prompt


def test_a_hinted_word_is_marked(semproj, server):
    semproj(*job(server.url, "--hints", "--limit", 2))
    semproj("project", "r")
    assert any("(perhaps banque" in request.prompt for request in server.requests)
    hinted = [t.lemma for t in sentences_of("r")["river.s2"].tags if t.evidence.hinted]
    assert "banque" in hinted


def test_a_prompt_of_ones_own_is_among_the_settings(semproj, server):
    own = write("prompt.txt", 'Reply {"translation": …} in {language}.\r\n{sentence}\r\n')
    semproj(*job(server.url, "--limit", 2, "--prompt", own))
    assert server.requests[0].prompt.startswith('Reply {"translation": …} in French.\nThe')
    own.unlink()
    semproj(*job(server.url))  # the run remembers it
    assert "(prompt)" in semproj.refuses(*job(server.url, "--prompt", "default"))
    assert "no {sentence}" in semproj.refuses(*job(server.url, "--prompt", write("p", "Translate")))


def test_a_dry_run_sends_and_writes_nothing(semproj, server):
    found = semproj(*job(server.url, "--dry-run", "--json", command="run")).json["fr"]
    assert found["requests"] == 60 and found["input_tokens"] > found["output_tokens"] > 0
    assert "English sentence:" in found["sample_prompt"]
    assert not server.requests and not list(Path().iterdir())


BAD_REPLIES = {
    "refusal": completion("I'm sorry, but I cannot translate this."),
    "empty": completion(None),
    "truncated": completion("Le fermier", "length"),
    "copied": None,
}


@pytest.mark.parametrize("flag", BAD_REPLIES)
def test_a_bad_reply_is_tried_again_and_then_flagged(semproj, french, flag):
    first, second = list(french)[:2]
    asked = Counter()

    def answer(request):
        asked[request.english] += 1
        if request.english == first or (request.english == second and asked[second] == 1):
            return BAD_REPLIES[flag] or completion(request.english)
        return completion(french[request.english])

    with chat_server(answer) as server:
        semproj(*job(server.url, "--limit", 6))
    semproj("project", "r")
    failed, mended, *_ = sentences_of("r").values()
    assert (failed.flags, failed.tags, asked[first]) == ([flag], [], 3)
    assert (mended.flags, mended.repairs, asked[second]) == ([], ["retried"], 2)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), "refuses the key"),
        (error(404, "The model `m` does not exist", "model_not_found"), "it has no model m"),
        (error(429, "You exceeded your current quota", "insufficient_quota"), "quota is used up"),
        (Answer(200, {"status": "ok"}), "no chat completion"),
        (completion("Hola, ¿cómo estás? Hoy hace muy buen tiempo en la ciudad."), "be Spanish"),
    ],
)
def test_what_waiting_cannot_mend_stops_the_run(semproj, answer, cause):
    with chat_server(lambda _: answer) as server:
        message = semproj.refuses(*job(server.url, "--concurrency", 2))
    assert cause in message and KEY not in message and message.count("\n") == 1
    assert len(server.requests) <= (60 if "Spanish" in cause else 2) and not Path("r").exists()


def test_one_sentence_that_the_server_rejects_does_not_block_the_run(semproj, french):
    def answer(request):
        is_barred = request.english == list(french)[4]
        return (
            error(400, "Unsafe", "moderated") if is_barred else completion(french[request.english])
        )

    with chat_server(answer) as server:
        counts = semproj(*job(server.url, "--limit", 6, "--concurrency", 1, "--json")).json
    assert counts["translated"]["flag: refusal"] == 1


def test_an_address_where_nothing_listens(semproj, server):
    with chat_server(None) as gone:
        pass
    assert "no answer" in semproj.refuses(*job(gone.url))


def test_retry_after_is_honoured(semproj, french):
    times = []

    def answer(request):
        times.append(time.monotonic())
        if len(times) == 1:
            return error(429, "Slow down", "rate_limit_exceeded", [("Retry-After", "1")])
        return completion(french[request.english])

    with chat_server(answer) as server:
        semproj(*job(server.url, "--limit", 1))
    assert times[1] - times[0] >= 1


def test_a_parameter_that_the_model_refuses_is_left_out(semproj, french):
    def answer(request):
        if name := next((n for n in ("max_tokens", "temperature") if n in request.body), None):
            return error(400, f"Unsupported parameter: '{name}'", "unsupported_parameter")
        return completion(french[request.english])

    with chat_server(answer) as server:
        semproj(*job(server.url, "--limit", 5, "--concurrency", 1))
    assert len(server.requests) == 7


def test_secrets_stay_with_the_server(semproj, server):
    result = semproj(*job(server.url.replace("//", "//me:hunter2@"), "--limit", 2, command="run"))
    semproj("export", "r", "--format", "jsonl", "--to", "out/fr.jsonl")
    assert server.requests[0].headers["authorization"] == "Basic bWU6aHVudGVyMg=="
    written = b"".join(snapshot(".").values()) + (result.out + result.err).encode()
    assert KEY.encode() not in written and b"hunter2" not in written
    moved = Answer(307, {}, [("Location", f"{server.url}/chat/completions")])
    server.requests.clear()
    with chat_server(lambda _: moved) as redirecting:
        assert "it redirects" in semproj.refuses(*job(redirecting.url, out="other"))
    assert not server.requests


def test_the_key_goes_only_to_an_address_that_the_user_typed(semproj, server):
    semproj(*job(server.url, "--limit", 1))
    for name in ("translated/00000.done", ".replies"):
        Path("r", name).unlink()
    semproj("translate", "--lang", "fr", "--out", "r")
    assert [KEY in request.headers["authorization"] for request in server.requests] == [True, False]


def test_kills_and_errors_cost_only_the_requests_in_flight(semproj, server, french):
    semproj(*job(server.url, out="straight"))
    chance, answered, victims, lock = random.Random(0), [], [], threading.Lock()

    def answer(request):
        with lock:
            if chance.random() < 0.25:
                return error(chance.choice([429, 500]), "Try again", headers=SOON)
            answered.append(request.english)
            if len(answered) in (9, 45):
                victims[-1].kill()
        return completion(french[request.english])

    with chat_server(answer) as flaky:
        arguments = job(flaky.url, "--concurrency", "3")
        for _ in range(2):
            victims.append(subprocess.Popen([sys.executable, "-m", "semproj", *arguments]))
            assert victims[-1].wait() == (1 if os.name == "nt" else -signal.SIGKILL)
        semproj(*arguments)
    assert sentences_of("r", "translated") == sentences_of("straight", "translated")
    assert len(answered) <= len(french) + 2 * 3


def test_a_batch_goes_out_and_its_results_come_back(semproj, server, french):
    semproj(*job(server.url))
    export = ("export", "--corpus", "sample", "--format", "prompts", "--to", "batch.jsonl")
    semproj(*export, "--lang", "fr", "--model", "m")
    lines = [json.loads(line) for line in Path("batch.jsonl").read_text("utf-8").splitlines()]
    prompts = [line["body"]["messages"][-1]["content"] for line in lines]
    assert sorted(prompts) == sorted(request.prompt for request in server.requests)
    answers = [completion(french[prompt.splitlines()[-1]]) for prompt in prompts]
    answers[:2] = [error(500, "Server error"), completion("Il", "length")]
    results = (
        {"id": "batch_req_1", "custom_id": line["custom_id"], "error": None}
        | {"response": {"status_code": answer.status, "request_id": "1", "body": answer.body}}
        for line, answer in zip(lines, answers, strict=True)
    )
    own = ("translate", "--lang", "fr", "--corpus", "sample", "--out", "b", "--translations")
    assert "batch's requests" in semproj.refuses(*own, "batch.jsonl")
    semproj(*own, write("results.jsonl", "\n".join(map(json.dumps, reversed(list(results))))))
    failed, cut, *others = sentences_of("b", "translated").values()
    assert (failed.flags, cut.flags) == (["missing"], ["truncated"])
    assert [s.translation for s in others] == list(french.values())[2:]
