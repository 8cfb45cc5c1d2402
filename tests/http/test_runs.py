"""Submitting and reading runs."""
import json
import os
import signal
import subprocess

import pytest
from support import SAMPLES, SHARED, check, needs_shared, tar_of, write_files
from support.corpus import assert_matches_expected, corpus_folder
from support.daemon import API
from support.library_trees import hipblaslt_tree
from support.operating import LONG_RUN, eventually, hold_worker, metrics, spooled
from support.solutions import SLOW, UNPARSABLE, logic

BROKEN = SAMPLES / "logic/broken"


def curl(daemon, query, *arguments, stdin=None):
    command = ["curl", "-sS", "--noproxy", "*", "--fail-with-body", "-H", f"Authorization: Bearer {daemon.token}"]
    done = subprocess.run([*command, *map(str, arguments), f"{daemon.url}{API}/runs?{query}"], input=stdin, capture_output=True)
    return done.returncode, json.loads(done.stdout)


def plain(report):
    return [{key: value for key, value in finding.items() if key not in ("new", "waived")} for finding in report["findings"]]


def test_an_upload_gives_the_commands_report_and_survives_a_restart(daemon):
    reply = daemon.request("POST", f"{API}/runs", tar_of(BROKEN), project="p", commit="c", build_url="https://ci.example/1")
    run, local = reply.json, check("auto", BROKEN)
    assert (reply.status, reply.headers["Location"], run["url"]) == (201, f"{API}/runs/1", "/runs/1")
    assert (run["checker"], run["status"], run["summary"]) == ("tensile-logic", "failed", local["summary"])
    assert plain(run) == local["findings"]
    assert spooled(daemon) == []
    daemon.kill()
    daemon.start()
    assert daemon.get("/runs/1") == run


def test_curl_can_send_a_file_a_stream_or_a_form(daemon, tmp_path):
    expected = check("auto", BROKEN)["findings"]
    (tmp_path / "t.tgz").write_bytes(tar_of(BROKEN))
    parts = [f"-Ff=@{file};filename={file.relative_to(BROKEN)}" for file in BROKEN.rglob("*.yaml")]
    for arguments in ["-T", tmp_path / "t.tgz"], ["-T-"], ["--data-binary", "@-"], parts, [f"-Ff=@{tmp_path}/t.tgz"]:
        status, run = curl(daemon, "gate=error", *arguments, stdin=tar_of(BROKEN))
        assert status == 22 and plain(run) == expected, arguments


def test_a_form_can_bring_an_option_file_beside_an_archive(daemon, tmp_path):
    write_files(tmp_path, {"t.tgz": tar_of({"d/a.yaml": logic("x")}), "empty": "",
                           "kb.yaml": "skips: [{path: a.yaml, solution_name: x}]"})
    parts = [f"-Ff=@{tmp_path}/{name}" for name in ("t.tgz", "empty", "kb.yaml")]
    status, run = curl(daemon, "target=d&known-bugs=kb.yaml", *parts)
    assert (status, run["status"], run["summary"]["known_bug_skips"]) == (0, "passed", 1)


@pytest.mark.parametrize("parts, words", [(["-Fchecker=auto"], "no file"), (["-Ff=@{0};filename=../a"], ".."),
                                          (["-Ff=@{0}", "-Fg=@{0}"], "two files")])
def test_a_form_that_would_lose_a_file_is_refused(daemon, parts, words):
    _, problem = curl(daemon, "", *(part.format(BROKEN / "gfx950/hgemm.yaml") for part in parts))
    assert problem["status"] == 400 and words in problem["detail"]


def test_a_form_that_is_cut_short_is_refused(daemon):
    body = b'--X\r\nContent-Disposition: form-data; name="f"; filename="a.yaml"\r\n\r\n' + logic().encode()
    daemon.api("POST", "/runs", body, headers={"Content-Type": "multipart/form-data; boundary=X"}, expect=400)


def test_the_target_is_found_inside_a_package(daemon):
    run = daemon.submit({f"opt/rocm-7.0/{name}": content for name, content in hipblaslt_tree().items()})
    assert (run["checker"], run["target"], run["suite"], run["status"]) == ("hipblaslt-layout", "opt/rocm-7.0", "", "passed")


def test_a_path_may_be_a_folder_a_file_or_an_archive(start_daemon, tmp_path):
    top = write_files(tmp_path / "srv", {"d/a.yaml": logic("x"), "d.tgz": tar_of({"a.yaml": logic("x")}),
                                         "kb.yaml": "skips: [{path: a.yaml, solution_name: x}]"})
    daemon = start_daemon("--allow-path", top)
    for name in "d", "d/a.yaml", "d.tgz":
        assert plain(daemon.submit(path=top / name)) == check("auto", top / "d")["findings"]
    assert daemon.submit(path=top / "d", known_bugs=top / "kb.yaml")["status"] == "passed"
    assert daemon.submit(path=top / "absent")["status"] == "error"
    daemon.submit(b"body", path=top / "d", expect=400)


@pytest.mark.parametrize("query, words", [
    ({"colour": "red"}, "colour"), ({"checker": "tensile"}, "tensile-logic"), ({"extra_checks": "maybe"}, "extra-checks"),
    ({"checker": "tensile-logic", "recursive": True}, "recursive"),
    ({"time": "tomorrow"}, "time"), ({"time": "2999-01-01"}, "ahead"),
    ({"wait": -1}, "wait"), ({"gate": ""}, "gate"), ({"format": "pdf"}, "sarif"), ({"target": "../x"}, "target"),
    ({"known_bugs": "/etc/hostname"}, "known-bugs"), ({"filename": "/a"}, "filename"), ({"branch": b"\xff"}, "UTF-8"),
    ({"branch": "a\0b"}, "branch"), ({"project": "p" * 2000}, "project")])
def test_a_bad_parameter_is_named_and_nothing_is_stored(daemon, query, words):
    assert words in daemon.submit(BROKEN, expect=400, **query)["detail"]
    assert daemon.items("/runs") == [] and spooled(daemon) == []


def test_mistakes_in_the_address_are_problems(daemon):
    assert "twice" in daemon.get("/runs?limit=1&limit=2", expect=400)["detail"]
    assert "body" in daemon.submit(expect=400)["detail"]
    for path in "/runs/7", "/runs/0", "/runs/x", "/runs/7/findings", "/violations/7", "/waivers/7", "/nothing":
        daemon.get(path, expect=404)
    reply = daemon.request("DELETE", f"{API}/runs")
    assert reply.status == 405 and set(reply.headers["Allow"].split(", ")) == {"GET", "POST", "PUT"}


def test_bad_input_gets_a_clear_message_and_the_daemon_goes_on(daemon):
    first = daemon.submit(BROKEN)
    [finding] = daemon.submit({"a.yaml": UNPARSABLE}, suite="alone")["findings"]
    assert finding["rule"] == "input.invalid-yaml" and finding["line"]
    damaged = bytearray(tar_of(BROKEN))
    damaged[-6] ^= 1
    assert "damaged" in daemon.submit(bytes(damaged))["error"]
    assert "filename" in daemon.submit(logic().encode())["error"]
    assert "no checker recognises" in daemon.submit({"README": "hello"})["error"]
    assert daemon.get(f"/runs/{first['id']}") == first


def test_a_killed_worker_ends_its_run_as_an_error_and_fixes_nothing(daemon):
    first = daemon.submit({"a.yaml": logic("x")})
    queued = daemon.submit(SLOW, checker="tensile-logic", wait=0, expect=202)
    os.kill(daemon.worker_pid(), signal.SIGKILL)
    run = daemon.get(f"/runs/{queued['id']}", wait=60)
    assert (run["status"], run["gate"]) == ("error", "failed") and "SIGKILL" in run["error"]
    assert [item["state"] for item in daemon.items("/violations")] == ["open"]
    assert daemon.get(f"/runs/{first['id']}") == first and daemon.submit(SAMPLES / "logic/good")["status"] == "passed"


@pytest.mark.parametrize("asking", ["read", "resend"])
def test_a_wait_that_begins_just_after_the_verdict_ends_with_the_run_cleared_away(daemon, asking):
    key = {"Idempotency-Key": "k"}
    daemon.submit(LONG_RUN, headers=key, wait=0, expect=202)
    worker = hold_worker(daemon)
    # So many files that removing them outlasts the next requests.
    write_files(daemon.data_dir / "spool" / spooled(daemon)[0], {f"{number}/a": "" for number in range(5000)})
    daemon.validate = False
    os.kill(worker, signal.SIGKILL)
    eventually(lambda: daemon.get("/runs/1")["status"] == "error")
    run = daemon.get("/runs/1", wait=60) if asking == "read" else daemon.submit(LONG_RUN, headers=key)
    assert (run["id"], spooled(daemon), metrics(daemon)["kernelgate_spool_bytes"]) == (1, [], 0)
    assert "run 1: auto error" in daemon.log


def test_an_unfinished_run_never_reads_as_clean_and_can_be_cancelled(start_daemon):
    daemon = start_daemon("--workers", 1)
    running = daemon.submit(SLOW, wait=0, expect=202)
    hold_worker(daemon)
    queued = daemon.submit(BROKEN, wait=0, gate="error", headers={"Prefer": "respond-async"}, format="junit", expect=202)
    assert (queued["status"], queued["gate"]) == ("queued", None)
    for part in "findings", "diff":
        daemon.get(f"/runs/{queued['id']}/{part}", expect=409)
    for run in queued, running:
        daemon.api("DELETE", f"/runs/{run['id']}", expect=204)
    assert daemon.submit(BROKEN)["id"] == 3
    assert len(daemon.items("/runs")) == 1 and spooled(daemon) == []


def test_a_repeated_key_gives_the_first_run_or_a_conflict(daemon):
    body, key = tar_of(BROKEN), {"Idempotency-Key": "k"}
    first = daemon.submit(body, headers=key, commit="c", branch="b")
    assert daemon.submit(body, headers=key, branch="b", commit="c", wait=5) == first
    daemon.submit(body, headers=key, commit="other", branch="b", expect=409)
    daemon.submit(SAMPLES / "logic/good", headers=key, commit="c", branch="b", expect=409)
    assert daemon.submit(body, headers=key, project="another")["id"] != first["id"]
    assert len(daemon.items("/runs")) == 2 and spooled(daemon) == []


def test_runs_are_listed_newest_first_and_filtered(daemon):
    for branch, when in ("a", "2026-01-03"), ("b", "2026-01-01T23:00:00+01:00"), ("a", "1767398400"), ("", "2026-01-02"):
        daemon.submit({"a.yaml": logic(*branch.strip("a"))}, branch=branch, time=when)

    def ids(**query):
        return [run["id"] for run in daemon.items("/runs", limit=1, **query)]

    assert ids() == [3, 1, 4, 2]
    assert (ids(branch="a"), ids(branch="main"), ids(status="failed"), ids(project="other")) == ([3, 1, 4], [], [2], [])
    assert (ids(to="2026-01-01"), ids(from_="2026-01-02", to="2026-01-02")) == ([2], [4])
    assert daemon.get("/runs/2")["time"] == "2026-01-01T22:00:00Z"
    assert daemon.items("/projects") == [{"name": "default", "runs": 4, "last_run": 4, "open_violations": 1, "state": "passing",
                                          "reason": None, "default_branch": "a", "open_errors": 0, "open_alerts": 0}]


def test_findings_and_violations_are_paged_and_filtered(daemon):
    daemon.submit({"d/a.yaml": logic("x")})
    run = daemon.submit({"d/a.yaml": logic("x", "y", mistyped=1), "dd/b.yaml": logic("z")})
    assert daemon.items("/runs/2/findings", limit=1) == run["findings"]
    assert [item["subject"] for item in daemon.items("/runs/2/findings", new=False)] == ["x"]
    for path in "/runs/2/findings", "/violations":
        for query, subjects in [({"path": "d/"}, "xy"), ({"path": "dd/b.yaml"}, "z"), ({"severity": "warning"}, ""),
                                ({"rule": "logic.marked-invalid"}, "xyz")]:
            found = daemon.items(path, limit=2, **query)
            assert found and "".join(sorted(item["subject"] for item in found)) == subjects


@pytest.mark.parametrize("name", ["text", "sarif", "junit", "codequality", "github", "markdown", "html"])
def test_each_format_is_served(daemon, name):
    posted = daemon.request("POST", f"{API}/runs", tar_of(BROKEN), format=name, path_prefix="lib", gate="error")
    assert posted.status == 422 and "lib/gfx950/hgemm.yaml" in posted.text
    assert daemon.request("GET", f"{API}/runs/1", format=name, path_prefix="lib").body == posted.body


def test_the_badge_shows_the_worst_scope_and_never_hides_an_error(daemon):
    def badge(**query):
        return daemon.request("GET", "/badge/amd/blas.svg", **query).text.split("kernelgate: ")[1].split("<")[0]

    assert badge() == "no runs"
    for files, query, expected in [({"a.yaml": logic()}, {}, "passing"), ({"a.yaml": logic("x")}, {"branch": "pr/1"}, "passing"),
                                   ({"a.txt": ""}, {}, "error"), ({"a.yaml": logic()}, {}, "passing"),
                                   ({"a.yaml": logic("x")}, {"suite": "s"}, "failing"), ({"a.yaml": logic()}, {}, "failing")]:
        daemon.submit(files, project="amd/blas", **query)
        assert badge() == expected
    assert (badge(branch="pr/1"), badge(checker="nki-dataset")) == ("failing", "no runs")


@needs_shared
@pytest.mark.slow
def test_the_corpus_gives_upstreams_verdict_by_upload_and_by_path(start_daemon):
    daemon = start_daemon("--allow-path", corpus_folder(), validate=False)
    assert_matches_expected(daemon.submit((SHARED / "data/logic/corpus.tar.zst").read_bytes(), target="corpus"))
    assert_matches_expected(daemon.submit(path=corpus_folder()))
