"""Webhooks, with receivers on loopback."""
import contextlib
import email.utils
import os
import re
import signal
import time
from pathlib import Path

import jsonschema
import pytest
from support.history import alerts, level, nights
from support.operating import LONG_RUN, eventually, hold_worker, metrics, run_daemon
from support.solutions import logic
from support.state import Receiver

GOOD, BAD, NOTHING = {"a.yaml": logic()}, {"a.yaml": logic("x")}, {"README": "nothing to check"}
QUICK = "--webhook-rate=1000"


@pytest.fixture
def listen():
    with contextlib.ExitStack() as stack:
        yield lambda *answer: stack.enter_context(Receiver(*answer))


def states(events):
    return [(event["project"], event["state"]) for event in events]


def test_a_change_of_state_is_told_once_and_a_pull_request_never(start_daemon, listen):
    receiver = listen()
    daemon = start_daemon(QUICK, "--webhook", receiver.url, "--public-url", "https://gate.example/")
    daemon.submit(BAD, project="unmerged", branch="pr/1")
    for files, query in [(GOOD, {}), (BAD, {"branch": "pr/1", "base": "main"}), (BAD, {"branch": "feature"}), (BAD, {}),
                         (BAD, {}), ({"a.yaml": logic("x", "y")}, {}), (GOOD, {}), (GOOD, {}), (NOTHING, {})]:
        daemon.submit(files, project="amd/blas", **query)
    red, green, error = receiver.take(3)
    for event in receiver.events:
        jsonschema.validate(event, daemon.describe()["components"]["schemas"]["WebhookEvent"])
    assert red.pop("time") >= daemon.get("/runs/5")["created"]
    assert red == {"id": 1, "event": "state", "project": "amd/blas", "branch": "main", "state": "failing", "alert": None,
                   "run": 5, "url": "https://gate.example/runs/5",
                   "text": "kernelgate: amd/blas (main) is failing. tensile-logic: 1 open error, logic\u2024marked-invalid "
                           "https://gate.example/runs/5"}
    assert green["text"] == "kernelgate: amd/blas (main) is passing. https://gate.example/?project=amd%2Fblas"
    assert error["state"] == "error" and "could not check" in error["text"]


def test_every_cause_of_a_change_is_told(start_daemon, listen):
    receiver = listen()
    daemon = start_daemon(QUICK, "--webhook", receiver.url)

    def told(*expected):
        assert [event["state"] for event in receiver.take(len(expected))] == list(expected)

    daemon.submit(GOOD)
    daemon.submit(GOOD, branch="next")
    run = daemon.submit(BAD)
    told("failing")
    waiver = daemon.api("POST", "/waivers", {"fingerprint": run["findings"][0]["fingerprint"], "reason": "r"})
    daemon.api("DELETE", f"/waivers/{waiver['id']}")
    told("passing", "failing")
    daemon.api("POST", "/waivers", {"run": run["id"], "reason": "r", "expires": str(int(time.time()) + 2)})
    told("passing", "failing")
    for excluded in True, False:
        daemon.api("PATCH", f"/runs/{run['id']}", {"excluded": excluded})
    told("passing", "failing")
    for branch in "next", "none", None:
        daemon.api("PATCH", "/projects/default", {"default_branch": branch})
    told("passing", None, "failing")
    daemon.api("DELETE", f"/runs/{run['id']}")
    told("passing")
    assert daemon.request("GET", receiver.events[-1]["url"].removeprefix(daemon.url)).status == 200


def test_an_alert_is_told_when_it_opens_and_resolves_but_not_for_a_pull_request(start_daemon, listen):
    receiver = listen()
    daemon = start_daemon(QUICK, "--webhook", receiver.url)

    def send(first, count, noise, **query):
        run = daemon.submit(nights({name: level(count, noise, name) for name in "ab"}, first=first), recursive=True, **query)
        alerts(daemon)
        return run

    for query in {}, {"branch": "pr/1"}, {"branch": "pr/2", "base": "main"}:
        for stretch in (0, 30, 0.2), (30, 10, 0.8), (40, 2, 0.8):
            send(*stretch, **query)
    assert len(alerts(daemon, state="open")) == 3 == metrics(daemon)['kernelgate_project_open_alerts{project="default"}']
    recovery = send(42, 10, 0.2)
    assert daemon.get("/projects/default")["open_alerts"] == 2
    opened, resolved = receiver.take(2)
    assert [(event["event"], event["state"], event["url"]) for event in (opened, resolved)] == [
        ("alert", state, f"{daemon.url}/alerts/1") for state in ("open", "resolved")]
    assert "2 series got worse at c30, most of all in copy on MI300X (noise_percent from 0." in opened["text"]
    assert "has resolved alert 1. 2 series recovered at c42" in resolved["text"]
    daemon.api("DELETE", f"/runs/{recovery['id']}")
    assert states(receiver.take(1)) == [("default", "open")]


def test_an_alert_whose_series_are_deleted_resolves_and_one_that_was_past_is_never_told(start_daemon, listen):
    receiver = listen()
    daemon = start_daemon(QUICK, "--webhook", receiver.url)
    daemon.submit(nights({"past": level(30, 0.2, "a") + level(10, 0.8, "a") + level(10, 0.2, "a")}), recursive=True)
    run = daemon.submit(nights({"now": level(30, 0.2, "a") + level(10, 0.8, "a")}, first=50), recursive=True)
    assert len(alerts(daemon)) == 2
    daemon.api("DELETE", f"/runs/{run['id']}")
    opened, resolved = receiver.take(2)
    assert (opened["state"], resolved["state"], resolved["url"]) == ("open", "resolved", f"{daemon.url}/alerts?project=default")


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_a_receiver_that_hangs_or_fails_holds_up_nothing_and_is_served_after_a_restart(start_daemon, listen, end):
    hanging, failing, moved, prompt = receivers = listen(None), listen(503), listen(307), listen()
    daemon = start_daemon(QUICK, *[f"--webhook={receiver.url}" for receiver in receivers])
    daemon.submit(BAD)
    eventually(lambda: hanging.tries and failing.tries and moved.tries)
    daemon.submit(GOOD)
    expected = [("default", "failing"), ("default", "passing")]
    assert states(prompt.take(2)) == expected and len(hanging.tries) == 1
    waiting = [f'kernelgate_webhook_events_waiting{{webhook="{number}"}}' for number in (1, 2, 3, 4)]
    eventually(lambda: list(map(metrics(daemon).get, waiting)) == [2, 2, 2, 0])
    daemon.submit(GOOD)
    getattr(daemon, end)()
    hanging.status = failing.status = moved.status = 200
    daemon.start()
    daemon.submit(BAD)
    for receiver in hanging, failing, moved:
        assert states(receiver.take(3)) == [*expected, ("default", "failing")]
    assert states(prompt.take(1)) == [("default", "failing")]
    assert "webhook 2: event 1 failed (status 503)" in daemon.log
    assert not any(part in daemon.log for receiver in receivers for part in (Receiver.SECRET, f":{receiver.server_port}"))


def test_each_receiver_sets_its_own_pace_and_one_that_is_gone_is_given_up(start_daemon, listen):
    prompt, failing, counted, dated, past, gone = receivers = (
        listen(), listen(500), listen(429, "2"), listen(503), listen(429, email.utils.formatdate(0, usegmt=True)), listen(410))
    daemon = start_daemon(*[f"--webhook={receiver.url}" for receiver in receivers])
    date = int(time.time()) + 3
    dated.retry_after = email.utils.formatdate(date, usegmt=True)
    daemon.submit(BAD)
    eventually(lambda: all(receiver.tries for receiver in receivers))
    for receiver in receivers:
        receiver.status = 200
    daemon.submit(GOOD)
    eventually(lambda: prompt.events[1:] and all(receiver.events for receiver in (failing, counted, dated, past)))
    for receiver, seconds in (prompt, 1), (failing, 1), (past, 1), (counted, 2):
        assert receiver.tries[1] - receiver.tries[0] >= seconds and receiver.events[0]["id"] == 1
    assert dated.tries[1] >= date and len(gone.tries) == 1 and "webhook 6 is gone (status 410)" in daemon.log
    daemon.stop()
    daemon.flags.append(QUICK)
    daemon.start()
    assert states(gone.take(2)) == [("default", "failing"), ("default", "passing")]


def test_a_file_names_receivers_by_project_and_a_new_one_gets_no_old_news(start_daemon, listen, tmp_path):
    some, every, file = listen(), listen(), tmp_path / "webhooks"
    file.write_bytes(f"\ufeff# Chat\r\n\r\na = {some.url}\r\nx=y={some.url}\r\n{every.url}\r\na={every.url}".encode())
    daemon = start_daemon()
    daemon.submit(BAD, project="a")
    daemon.stop()
    daemon.flags = [QUICK, "--webhook-file", str(file)]
    daemon.start()
    for project, files in ("a", GOOD), ("b", BAD), ("x=y", BAD):
        daemon.submit(files, project=project)
    assert states(every.take(3)) == [("a", "passing"), ("b", "failing"), ("x=y", "failing")]
    assert states(some.take(2)) == [("a", "passing"), ("x=y", "failing")]


def test_a_url_reaches_no_worker_no_database_and_no_upload(start_daemon, listen, tmp_path):
    url, file = listen().url, tmp_path / "webhooks"
    file.write_text(url)
    daemon = start_daemon("--webhook", url, "--webhook-file", file, "--allow-path", tmp_path)
    daemon.submit(path=file, expect=403)
    daemon.submit(LONG_RUN, wait=0)
    worker = hold_worker(daemon)
    arguments = Path(f"/proc/{worker}/cmdline").read_bytes()
    os.kill(worker, signal.SIGKILL)
    daemon.stop()
    assert Receiver.SECRET.encode() not in arguments + (daemon.data_dir / "kernelgate.db").read_bytes()


@pytest.mark.parametrize("flags, message", [
    (["--webhook", "ftp://127.0.0.1/SECRET"], "expected [PROJECT=]URL"),
    (["--webhook", "=http://127.0.0.1/SECRET"], "expected"),
    (["--webhook", "p=http://[/SECRET"], "expected"), (["--webhook", "p", "http://127.0.0.1/SECRET"], "without a flag"),
    (["--webhok=http://127.0.0.1/SECRET"], "unknown option"), (["--webhook-file", "http://127.0.0.1/SECRET"], "--webhook-file: "),
    (["--webhook-file", "FILE"], "--webhook-file, line 2: expected"), (["--public-url", "gate.example"], "expected https://"),
])
def test_a_mistake_is_refused_without_quoting_the_url(tmp_path, flags, message):
    (tmp_path / "file").write_text("\n127.0.0.1/SECRET\n")
    done = run_daemon("--data-dir", tmp_path / "data", *[tmp_path / "file" if flag == "FILE" else flag for flag in flags])
    assert done.returncode and message in done.stderr and "SECRET" not in done.stderr


def test_users_text_cannot_mention_link_or_format_in_chat(start_daemon, listen):
    receiver = listen()
    daemon = start_daemon(QUICK, "--webhook", receiver.url)
    hostile = ["<!channel> <@U1> @here ~town #1", "[a](http://a.example) <http://a.example|b>",
               "www.a.example a@b.example www.1.de",
               "*a* _b_ `c` :x: &lt; \\\n# d | e", "mailto:a tel:1"]
    for text in hostile:
        daemon.submit(BAD, project=text, branch=text, suite=text, testbed=text)
    daemon.submit(BAD, project="my_lib-2", branch="release/7.1")
    *events, plain = receiver.take(len(hostile) + 1)
    for text, event in zip(hostile, events):
        words = event["text"].removesuffix(event["url"])
        assert event["project"] == text and not re.search(r"[][<>@~#*`&|\\\n]|\b_|_\b|:\S|[a-z]\.\S|\.[a-z]", words), words
    assert plain["text"].startswith("kernelgate: my_lib-2 (release/7.1) is failing.")
