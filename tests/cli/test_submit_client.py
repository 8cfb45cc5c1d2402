"""What `kernelgate submit` sends, and how it takes each answer, against a scripted server."""
import http.server
import json
import os
import random
import resource
import signal
import socket
import ssl
import subprocess
import threading
import time
import urllib.parse

import pytest
from support import SAMPLES, kernelgate, write_files
from support.terminal import on_terminal

GOOD = SAMPLES / "logic/good"
PASSED = {"id": 7, "url": "/runs/7", "checker": "tensile-logic", "target": "good", "status": "passed", "gate": "passed",
          "options": {}, "summary": {}, "counts": {"errors": 0, "warnings": 0}, "truncated": False, "findings": []}
QUEUED = PASSED | {"status": "queued", "gate": None}
HANG_UP = (None, None, {})


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.time = time.monotonic()
        self.query = dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(self.path).query))
        self.close_connection = True
        self.server.requests.append(self)
        status, body, headers = self.server.script.pop(0) if self.server.script else (201, PASSED, {})
        if status:
            data = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(data), "Connection": "close"}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    do_POST = do_GET


@pytest.fixture
def server():
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as made:
        made.script, made.requests, made.url = [], [], f"http://127.0.0.1:{made.server_port}"
        thread = threading.Thread(target=made.serve_forever, args=[0.01])
        thread.start()
        yield made
        made.shutdown()
        thread.join()


def submit(server, *flags, path=GOOD, checker="tensile-logic", cwd=SAMPLES, **variables):
    return kernelgate("submit", checker, path, *flags, cwd=cwd, env={"KERNELGATE_SERVER": server.url + "/"} | variables)


def names_in(request):
    return subprocess.run(["tar", "--zstd", "-t"], input=request.body, capture_output=True, check=True).stdout.decode().split()


def test_it_posts_then_polls_and_prints_the_link(server):
    server.script = [(202, QUEUED, {}), (502, "<html>", {}), (200, PASSED, {})]
    done = submit(server, "--architecture=gfx90a:xnack+", KERNELGATE_TOKEN="secret\n", http_proxy=server.url)
    assert done.returncode == 0 and f"Report: {server.url}/runs/7\n" in done.stdout
    post, _, poll = server.requests
    assert post.path.startswith("/api/v1/runs?") and poll.path == "/api/v1/runs/7?wait=30"
    assert post.query.items() >= {"target": "good", "gate": "error", "architecture": "gfx90a:xnack+"}.items()
    assert post.headers["Prefer"] == "respond-async"
    assert post.headers["Authorization"] == poll.headers["Authorization"] == "Bearer secret"


def test_a_retry_waits_as_told_and_sends_the_same_request(server):
    server.script = [HANG_UP, (503, {"detail": "the queue is full"}, {"Retry-After": 1})]
    done = submit(server)
    assert done.returncode == 0 and "the queue is full; trying again" in done.stderr
    assert len(server.requests) == 3 and server.requests[2].time - server.requests[1].time >= 1
    assert len({(r.path, r.headers["Idempotency-Key"], r.body) for r in server.requests}) == 1
    submit(server)
    assert server.requests[3].headers["Idempotency-Key"] != server.requests[0].headers["Idempotency-Key"]


@pytest.mark.parametrize("answer, message", [
    ((400, {"title": "Bad", "detail": "time is\x1b ahead"}, {}), "answered 400: time is\\x1b ahead"),
    ((401, {"title": "Unauthorized"}, {}), "answered 401: Unauthorized (set KERNELGATE_TOKEN)"),
    ((503, {"detail": "full"}, {"Retry-After": 3600}), "answered 503: full"),
    ((307, "", {"Location": "/login?next=x"}), "/login; give --server"),
    ((200, "<html>Sign in</html>", {}), "not as a kernelgate daemon does"),
    ((200, {"status": "passed"}, {}), "not a kernelgate report"),
    ((422, PASSED | {"status": "error", "error": "out of memory"}, {}), "out of memory"),
])
def test_an_answer_that_is_no_verdict_is_status_2_at_once(server, answer, message):
    server.script = [answer]
    done = submit(server, "--format=json")
    assert (done.returncode, json.loads(done.stdout)["status"], len(server.requests)) == (2, "error", 1)
    assert message in done.stderr


def test_a_server_that_is_not_there_is_given_up(server):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        done = submit(server, f"--server=http://127.0.0.1:{unanswered.getsockname()[1]}", "--retry-seconds=1")
    assert done.returncode == 2 and done.stderr.count("cannot reach") == done.stderr.count("trying again") + 1 > 1


@pytest.mark.parametrize("flags, variables, message", [
    ([], {"KERNELGATE_SERVER": ""}, "no server: give --server"),
    (["--server=ftp://127.0.0.1:{port}"], {}, "expected http://HOST"),
    (["--server=127.0.0.1:{port}"], {}, "expected http://HOST"),
    (["--server=http://me:hunter2@127.0.0.1:{port}"], {}, "it holds a user name"),
    ([], {"KERNELGATE_TOKEN": "hunter2\r\nHost: x"}, "expected the token alone"),
    (["--gate=new"], {}, "give --base BRANCH"),
    (["--extra-checks=loud"], {}, "bad value for extra-checks"),
    (["logic/broken"], {}, "submit takes one path"),
])
def test_a_mistake_sends_nothing(server, flags, variables, message):
    done = submit(server, *(flag.format(port=server.server_port) for flag in flags), **variables)
    assert (done.returncode, server.requests) == (2, [])
    assert message in done.stderr and "hunter2" not in done.stderr


def test_a_private_certificate_is_trusted_only_when_named(server, tmp_path):
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=gate "
                   "-addext subjectAltName=IP:127.0.0.1".split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.url = server.url.replace("http", "https")
    refused = submit(server)
    assert (refused.returncode, server.requests) == (2, []) and "give --ca-file" in refused.stderr
    assert submit(server, "--ca-file", tmp_path / "cert").returncode == 0


def test_progress_shows_only_on_a_terminal(server):
    server.script = [(202, QUEUED, {}), (200, PASSED, {})] * 2
    assert "waiting for the daemon" in on_terminal("submit", "auto", GOOD, "--server", server.url)
    assert submit(server).stderr == ""


def test_the_upload_holds_what_is_needed_and_no_more(server, tmp_path):
    write_files(tmp_path, {"repo/lib/a.yaml": "", "repo/lib/.git/config": "", "repo/ci/bugs.yaml": "", "repo/ci/key": "",
                           "home/key": "", "home/secrets.yaml": "a: b", "home/x/Cijk_a.yaml": ""})
    os.symlink(tmp_path / "home", tmp_path / "repo/lib/home")
    submit(server, "--known-bugs=../ci/bugs.yaml", path=".", cwd=tmp_path / "repo/lib")
    (request,) = server.requests
    assert names_in(request) == ["ci/bugs.yaml", "lib/", "lib/a.yaml", "lib/home", ".elsewhere-1/", ".elsewhere-1/x/Cijk_a.yaml"]
    assert (request.query["target"], request.query["known-bugs"]) == ("lib", "ci/bugs.yaml")


def test_files_arrive_whole_across_the_archives_frames(server, tmp_path):
    sizes = [(1 << 20) - 1024, 0, 511, 3 << 20, (1 << 20) + 1]
    files = {f"lib/{number}.yaml": random.Random(number).randbytes(size) for number, size in enumerate(sizes)}
    submit(server, path="lib", cwd=write_files(tmp_path, files))
    unpacked = subprocess.check_output(["tar", "--zstd", "-xO"], input=server.requests[0].body)
    assert unpacked == b"".join(files.values())


def test_nothing_is_sent_if_a_file_is_shorter_than_it_claims(server, tmp_path):
    os.symlink("/sys/devices/system/cpu/online", write_files(tmp_path, {"lib/a.yaml": ""}) / "lib/b.yaml")
    done = submit(server, path="lib", cwd=tmp_path)
    assert done.returncode == 2 and "cannot read lib/b.yaml: it shrank" in done.stdout + done.stderr and not server.requests


def test_nothing_is_sent_if_the_archive_cannot_be_written(server, tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20, 2 << 20))

    top = write_files(tmp_path, {"a.yaml": random.Random(0).randbytes(8 << 20)})
    done = kernelgate("submit", "tensile-logic", top, "--server", server.url, preexec_fn=limit_files, restore_signals=False)
    assert done.returncode == 2 and "writing the archive: File too large" in done.stdout + done.stderr and not server.requests


GITHUB = {"GITHUB_ACTIONS": "true", "GITHUB_REPOSITORY": "o/r", "GITHUB_SHA": "c1", "GITHUB_REF": "refs/heads/main",
          "GITHUB_REF_NAME": "main", "GITHUB_BASE_REF": "", "GITHUB_HEAD_REF": "", "GITHUB_EVENT_PATH": "push.json"}
GITHUB_PULL = GITHUB | {"GITHUB_BASE_REF": "main", "GITHUB_HEAD_REF": "main", "GITHUB_EVENT_PATH": "pull.json"}
GITLAB = {"GITLAB_CI": "true", "CI_PROJECT_PATH": "o/r", "CI_COMMIT_SHA": "c1", "CI_COMMIT_REF_NAME": "main",
          "CI_COMMIT_BEFORE_SHA": "0" * 40}
JENKINS = {"JENKINS_URL": "j", "GIT_URL": "https://me:p@ss@example.com:8443/o/r.git", "GIT_COMMIT": "c1"}
AZURE = {"TF_BUILD": "True", "BUILD_REPOSITORY_NAME": "o/r", "BUILD_SOURCEVERSION": "c1", "BUILD_SOURCEBRANCH": "refs/heads/a/b"}
PULL = {"branch": "pr/3", "base": "main"}


@pytest.mark.parametrize("variables, flags, expected", [
    (GITHUB | {"GITHUB_SERVER_URL": "https://example.com", "GITHUB_RUN_ID": "9"}, [],
     {"branch": "main", "base-commit": "c0", "build-url": "https://example.com/o/r/actions/runs/9"}),
    (GITHUB, ["--base=main"], {"branch": "main", "base": "main", "base-commit": "c0"}),
    (GITHUB, ["--base=stable", "--project=p", "--suite=s"], {"branch": "main", "base": "stable", "project": "p", "suite": "s"}),
    (GITHUB_PULL | {"GITHUB_REF": "refs/pull/3/merge", "GITHUB_EVENT_PATH": "absent"}, [], PULL),
    (GITHUB_PULL, [], PULL | {"base-commit": "b1"}),
    (GITHUB_PULL, ["--base=stable", "--base-commit=s1"], PULL | {"base-commit": "b1"}),
    (GITHUB, ["--commit=old"], {"branch": "main", "commit": "old"}),
    (GITHUB | {"GITHUB_EVENT_PATH": "trunk.json"}, ["--gate=new"],
     {"branch": "main", "base": "trunk", "default-branch": "trunk"}),
    (GITHUB, ["--gate=new", "--default-branch=main"],
     {"branch": "main", "base": "main", "base-commit": "c0", "default-branch": "main"}),
    (GITLAB | {"CI_DEFAULT_BRANCH": "trunk"}, [], {"branch": "main", "default-branch": "trunk"}),
    (GITLAB | {"CI_DEFAULT_BRANCH": "mine", "CI_PROJECT_PATH": "fork/r", "CI_MERGE_REQUEST_PROJECT_PATH": "o/r",
               "CI_MERGE_REQUEST_IID": "3", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}, [], PULL),
    (JENKINS | {"BRANCH_NAME": "a", "BRANCH_IS_PRIMARY": "true"}, ["--gate=new"],
     {"branch": "a", "base": "a", "default-branch": "a"}),
    (JENKINS | {"gitlabBranch": "a", "gitlabTargetBranch": "a", "gitlabMergeRequestIid": "", "gitlabBefore": "c0"},
     ["--gate=new"], {"branch": "a", "base-commit": "c0"}),
    (JENKINS | {"GIT_BRANCH": "origin/b", "GERRIT_REFNAME": "refs/heads/a", "GERRIT_OLDREV": "c0"}, [], {"branch": "b"}),
    (JENKINS | {"GERRIT_EVENT_TYPE": "change-merged", "GERRIT_CHANGE_NUMBER": "3", "GERRIT_BRANCH": "a"}, [], {"branch": "a"}),
    (AZURE, ["--gate=new"], {"branch": "a/b"}),
    (GITHUB_PULL | {"GITHUB_EVENT_PATH": ""}, [], PULL | {"branch": "pr/main"}),
    (GITLAB, ["--base=main"], {"branch": "main", "base": "main"}),
    (GITLAB | {"CI_MERGE_REQUEST_IID": "3", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
               "CI_MERGE_REQUEST_DIFF_BASE_SHA": "b1"}, [], PULL | {"base-commit": "b1"}),
    (JENKINS | {"GIT_BRANCH": "origin/a/b"}, [], {"branch": "a/b"}),
    (JENKINS | {"GIT_URL": "git@example.com:o/r.git", "BRANCH_NAME": "PR-3", "CHANGE_ID": "3", "CHANGE_TARGET": "main"},
     [], PULL),
    (AZURE | {"SYSTEM_COLLECTIONURI": "https://example.com/", "SYSTEM_TEAMPROJECT": "A B", "BUILD_BUILDID": "9"}, [],
     {"branch": "a/b", "build-url": "https://example.com/A%20B/_build/results?buildId=9"}),
    (AZURE | {"SYSTEM_PULLREQUEST_PULLREQUESTID": "3", "SYSTEM_PULLREQUEST_TARGETBRANCH": "refs/heads/main"}, [], PULL),
])
def test_labels_come_from_the_ci_unless_given(server, tmp_path, variables, flags, expected):
    write_files(tmp_path, {"lib/a.yaml": "", ".git": "", "push.json": '{"before": "c0"}',
                           "trunk.json": '{"before": "c0", "repository": {"default_branch": "trunk"}}',
                           "pull.json": '{"pull_request": {"number": 3, "base": {"ref": "main", "sha": "b1"}}}'})
    submit(server, *flags, path="./lib/", cwd=tmp_path, **variables)
    labels = {name: value for name, value in server.requests[0].query.items()
              if name not in ("checker", "target", "wait", "gate")}
    assert labels == {"project": "o/r", "commit": "c1", "suite": "lib"} | expected


def test_the_suite_is_the_same_from_any_folder_of_any_checkout(server, tmp_path):
    write_files(tmp_path, {"one/.git/HEAD": "", "one/src/lib/a.yaml": "", "two/src/lib/a.yaml": ""})
    os.symlink("two", tmp_path / "link")
    submit(server, path="lib", cwd=tmp_path / "one/src")
    submit(server, path=tmp_path / "one/src/lib", cwd=tmp_path / "one")
    submit(server, path=".", cwd=tmp_path / "link/src/lib", GITLAB_CI="true", CI_PROJECT_DIR=str(tmp_path / "link"))
    assert [request.query["suite"] for request in server.requests] == ["src/lib"] * 3
