"""A workload reaches the daemon in every way that a target does, and lost support stays open."""
import json
import os

from support import kernelgate, tar_of, write_files
from support.workloads import CELLS, call, library

LOG = call() + call("i8", m=1)
LOST = [("change.lost-support", "gfx1100 i8/i8/i32/i32 TN")]


def outcome(run):
    findings = [(each["rule"], each["path"], each["line"], each["fingerprint"]) for each in run["findings"]]
    return findings, run["summary"]["workload"]


def errors(run):
    return [(finding["rule"], finding["subject"]) for finding in run["findings"] if finding["severity"] == "error"]


def test_a_workload_gives_the_commands_answer_by_submit_upload_and_path(start_daemon, tmp_path):
    top = write_files(tmp_path / "work", {"logs/model.log": LOG})
    rocm, log = write_files(top / "build/rocm", library()), top / "logs/model.log"
    (top / "rocm.tar.gz").write_bytes(tar_of(rocm))
    daemon = start_daemon("--allow-path", top)
    environment = {"PATH": os.environ["PATH"], "KERNELGATE_TOKEN": daemon.token, "KERNELGATE_SERVER": daemon.url}
    expected = outcome(json.loads(kernelgate("check", rocm, "--workload", log, "--format=json").stdout))
    assert [each[:3] for each in expected[0]] == [("workload.unserved", "model.log", 2)]
    for target in rocm, top / "rocm.tar.gz":
        done = kernelgate("submit", target, "--workload", log, "--format=json", env=environment)
        assert (done.returncode, outcome(json.loads(done.stdout))) == (1, expected)
    assert outcome(daemon.submit(library() | {"model.log": LOG}, workload="model.log")) == expected
    assert outcome(daemon.submit(None, path=rocm, workload=log)) == expected
    assert [("support" in run["summary"], "workload" in run["summary"]) for run in daemon.items("/runs")] == [(True, False)] * 4


def test_lost_support_keeps_the_branch_failing_until_it_is_back(daemon):
    assert errors(daemon.submit(library(), commit="a")) == []
    lost = daemon.submit(library(cells=CELLS[:-1]), commit="b")
    assert errors(lost) == LOST
    assert "<td class=bad>NN TN → NN</td>" in daemon.request("GET", f"/runs/{lost['id']}").text
    assert errors(daemon.submit(library(cells=CELLS[:-1]), commit="c")) == LOST
    assert daemon.get("/projects/default")["state"] == "failing"
    assert errors(daemon.submit(library(), commit="d")) == []
    assert daemon.get("/projects/default")["state"] == "passing"


def test_a_gpu_that_a_run_did_not_look_at_has_lost_nothing(daemon):
    daemon.submit(library(["gfx90a", "gfx1100"]), commit="a")
    files = library(["gfx90a"]) | library(["gfx1100"], CELLS[:1])
    assert errors(daemon.submit(files, branch="pr/1", base="main", architecture="gfx90a")) == []
    assert len(errors(daemon.submit(files, branch="pr/2", base="main"))) == 7
