"""Translating with a chat model, against a mock server."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from chat_server import Answer, chat_server, completion, error, router_error
from corpora import sentences_of, snapshot, write

from semproj.errors import InputError
from semproj.system.progress import ignore
from semproj.text.languages import find_language
from semproj.translation.backends.chat_client import Address, typed_address
from semproj.translation.backends.prompt import TEMPLATE
from semproj.translation.backends.protocol import Request
from semproj.translation.opening import open_endpoint
from semproj.translation.settings import EndpointSettings

KEY = "sk-test-0123456789abcdef"
SOON = (("retry-after-ms", "5"),)
BLOCKED = {"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}
FILTERED = [
    Answer(200, {"choices": [BLOCKED], "model": "m", "object": "chat.completion"}),
    completion("Le fermier", "content_filter: RECITATION"),
    router_error(403, 403, "Moderation is required", reasons=["violence"], flagged_input="…"),
    router_error(200, 403, 'Your input was flagged for "violence"'),
    error(400, "The prompt was filtered", "content_filter"),
    error(400, "Content Exists Risk"),
]
UPSTREAM_FAILURES = [
    router_error(200, 502, "Provider returned error", SOON, raw="Overloaded", provider_name="P"),
    completion("Le fermier", "error")._replace(headers=SOON),
]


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
        (router_error(200, 402, "Insufficient credits"), "quota is used up"),
        (error(403, "This region is not served"), "failed (HTTP 403: This region is not served)"),
        (error(400, "Too long for this model", "context_length_exceeded"), "failed (HTTP 400: Too"),
        (error(400, "The model's context is 64 tokens"), "failed (HTTP 400: The model's context"),
        (Answer(400, [{"error": {"code": 400, "message": "Bad key"}}]), "(HTTP 400: Bad key)"),
        (Answer(422, {"detail": "Odd request"}), "Odd request"),
    ],
)
def test_what_waiting_cannot_mend_stops_the_run(semproj, answer, cause):
    with chat_server(lambda _: answer) as server:
        message = semproj.refuses(*job(server.url, "--concurrency", 2))
    assert cause in message and KEY not in message and message.count("\n") == 1
    assert len(server.requests) <= 2 and not Path("r").exists()


def test_the_replies_of_a_failed_trial_are_kept_until_they_are_moved(semproj, french):
    spanish = [completion("Hola, ¿cómo estás? Hoy hace muy buen tiempo en la ciudad.")]

    def answer(request):
        return spanish[0] if spanish else completion(french[request.english])

    with chat_server(answer) as server:
        message = semproj.refuses(*job(server.url))
        assert "be Spanish" in message and f"kept in {Path('r/.replies')}" in message
        spanish.clear()
        server.requests.clear()
        assert semproj.refuses(*job(server.url)) == message and not server.requests
        Path("r/.replies").rename("old-replies")
        semproj(*job(server.url))


@pytest.mark.parametrize("filtered", FILTERED)
def test_a_sentence_that_is_filtered_is_flagged_and_paid_for_once(semproj, french, filtered):
    def answer(request):
        is_barred = request.english == list(french)[4]
        return filtered if is_barred else completion(french[request.english])

    with chat_server(answer) as server:
        semproj(*job(server.url, "--limit", 6))
        shutil.rmtree("r/translated")
        semproj(*job(server.url))
    flags = [sentence.flags for sentence in sentences_of("r", "translated").values()]
    assert flags == [[], [], [], [], ["refusal"], []] and len(server.requests) == 6 + 2


@pytest.mark.parametrize("failure", UPSTREAM_FAILURES)
def test_an_error_that_comes_as_a_success_is_tried_again(semproj, french, failure):
    failures = [failure] * 4

    def answer(request):
        return failures.pop() if failures else completion(french[request.english])

    with chat_server(answer) as server:
        semproj(*job(server.url, "--limit", 1))
    (sentence,) = sentences_of("r", "translated").values()
    assert (sentence.translation, sentence.flags) == (french[sentence.english], [])


def test_an_upstream_failure_that_lasts_stops_the_run(semproj):
    with chat_server(lambda _: UPSTREAM_FAILURES[0]) as server:
        assert "Provider returned error: Overloaded" in semproj.refuses(*job(server.url))


def test_sentences_that_met_an_empty_account_are_asked_for_again(semproj, french):
    credit = [59]

    def answer(request):
        credit[0] -= 1
        is_empty = credit[0] < 0
        return (
            error(400, "Your credit balance is too low")
            if is_empty
            else completion(french[request.english])
        )

    with chat_server(answer) as server:
        assert "credit balance is too low" in semproj.refuses(*job(server.url, "--concurrency", 1))
        credit[0] = 1
        semproj(*job(server.url))
    translated = sentences_of("r", "translated").values()
    assert [sentence.translation for sentence in translated] == list(french.values())


def test_a_reply_that_is_on_its_way_when_another_fails_is_kept(semproj, french):
    first, second = list(french)[:2]
    has_failed = threading.Event()

    def answer(request):
        if request.english == first and not has_failed.is_set():
            both_arrived.wait(60)
            has_failed.set()
            return error(400, "Odd request")
        if request.english == second:
            both_arrived.wait(60)
            time.sleep(0.5)
        return completion(french[request.english])

    both_arrived = threading.Barrier(2)
    with chat_server(answer) as server:
        semproj.refuses(*job(server.url, "--limit", 2))
        assert b"\n[" in Path("r/.replies").read_bytes()
        semproj(*job(server.url, "--limit", 2))
    assert Counter(request.english for request in server.requests) == {first: 2, second: 1}


def test_errors_that_an_older_journal_holds_as_replies_are_asked_for_again(semproj, server, french):
    semproj(*job(server.url, "--limit", 5))
    lines = [json.loads(line)[:3] for line in Path("r/.replies").read_bytes().split(b"\n")[1:]]
    lines[0][1:], lines[1][1:] = ["", "refusal"], ["", "truncated"]
    write("r/.replies", "".join(f"\n{json.dumps(line)}" for line in lines))
    shutil.rmtree("r/translated")
    server.requests.clear()
    semproj(*job(server.url))
    assert [request.body["temperature"] for request in server.requests] == [0, 0]
    translated = sentences_of("r", "translated").values()
    assert [sentence.translation for sentence in translated] == list(french.values())[:5]


@pytest.mark.skipif(os.name == "nt", reason="one process cannot be sent Ctrl-C")
@pytest.mark.parametrize("answered", [3, 30], ids=["in the trial", "in a shard"])
@pytest.mark.parametrize("trouble", ["hangs", "backs off"])
def test_ctrl_c_waits_for_no_request(french, answered, trouble):
    numbers, is_stuck, is_over = count(), threading.Event(), threading.Event()

    def answer(request):
        if next(numbers) < answered:
            return completion(french[request.english])
        is_stuck.set()
        if trouble == "hangs":
            is_over.wait()
        return error(429, "Slow down", "rate_limit_exceeded", [("Retry-After", "59")])

    with chat_server(answer) as server:
        command = [sys.executable, "-m", "semproj", *job(server.url, "--concurrency", "1")]
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        try:
            assert is_stuck.wait(300)
            process.send_signal(signal.SIGINT)
            _, printed = process.communicate(timeout=45)
        finally:
            process.kill()
            is_over.set()
    assert process.returncode == 130 and "Stopped" in printed and "Traceback" not in printed
    assert Path("r/.replies").read_bytes().count(b"\n") == answered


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


@pytest.mark.parametrize(
    ("unsupported", "sent"),
    [
        ([], {"temperature", "max_tokens"}),
        (["max_completion_tokens"], {"temperature", "max_tokens"}),
        (["max_tokens", "temperature"], {"max_completion_tokens"}),
        (["max_tokens", "max_completion_tokens"], {"temperature"}),
    ],
)
def test_a_model_gets_the_parameters_that_it_knows(semproj, french, unsupported, sent):
    def answer(request):
        if name := next((name for name in unsupported if name in request.body), None):
            advice = " Use 'max_completion_tokens' instead." * (name == "max_tokens")
            return error(400, f"Unsupported parameter: '{name}'.{advice}", "unsupported_parameter")
        return completion(french[request.english])

    with chat_server(answer) as server:
        semproj(*job(server.url, "--limit", 5, "--concurrency", 1))
    assert all(r.body.keys() - {"model", "messages"} == sent for r in server.requests[-5:])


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


def test_a_token_in_the_path_is_in_no_message(semproj):
    def answer(_):
        return Answer(307, {}, [("Location", "/t0ken/v2/chat/completions")])

    with chat_server(answer) as server:
        host = f"127.0.0.1:{server.server_port}"
        messages = [semproj.refuses(*job(f"http://{host}/t0ken{end}")) for end in ("", "/v1")]
    messages.append(semproj.refuses(*job(f"http://{host}/t0ken/v1")))
    assert all(f"{host}: " in message and "t0ken" not in message for message in messages)


def test_another_machine_is_contacted_only_if_the_user_typed_it(server, sample_run, monkeypatch):
    monkeypatch.setattr(Address, "is_on_this_machine", False)
    sentence = next(iter(sentences_of(sample_run, "translated").values()))
    settings = EndpointSettings(server.url.replace("/v1", "/t0ken/v1"), "m", TEMPLATE, False)
    opening = partial(open_endpoint, settings, find_language("fr"), "sample", Path("replies"))
    requests = [Request(sentence, sentence.english)]
    wanted = rf"sent to 127.0.0.1:{server.server_port}, .* add --endpoint"
    with opening() as chat:
        with pytest.raises(InputError, match=wanted):
            chat.translate(requests, 0, ignore)
        with pytest.raises(InputError, match=f"{wanted}.* or --no-mend"):
            chat.mend([(sentence, [])])
    assert not server.requests and not server.visits
    with opening(typed_address(settings.endpoint)) as chat:
        replies = chat.translate(requests, 0, ignore)
    with opening() as chat:
        assert chat.translate(requests, 0, ignore) == replies


def test_a_remembered_local_server_is_named_and_gets_no_key(semproj, server):
    semproj(*job(server.url, "--limit", 2))
    server.requests.clear()
    said = semproj("translate", "--lang", "fr", "--out", "r", "--limit", 3, "--overwrite").err
    assert f"Sending the text to 127.0.0.1:{server.server_port}" in said
    assert [KEY in request.headers["authorization"] for request in server.requests] == [False]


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
    failures = [error(400, "Your credit balance is too low"), *UPSTREAM_FAILURES]
    faulty = [completion("Il", "length"), *failures, *FILTERED]
    answers[: len(faulty)] = faulty
    results = (
        {"id": "batch_req_1", "custom_id": line["custom_id"], "error": None}
        | {"response": {"status_code": answer.status, "request_id": "1", "body": answer.body}}
        for line, answer in zip(lines, answers, strict=True)
    )
    own = ("translate", "--lang", "fr", "--corpus", "sample", "--out", "b", "--translations")
    assert "batch's requests" in semproj.refuses(*own, "batch.jsonl")
    semproj(*own, write("results.jsonl", "\n".join(map(json.dumps, reversed(list(results))))))
    sentences = list(sentences_of("b", "translated").values())
    flags = [["truncated"]] + [["missing"]] * len(failures) + [["refusal"]] * len(FILTERED)
    assert [s.flags for s in sentences[: len(faulty)]] == flags
    assert [s.translation for s in sentences[len(faulty) :]] == list(french.values())[len(faulty) :]
