"""Violations, baselines, waivers and gates, a statement of docs/history.md at a time."""
import sqlite3

import pytest
from support import tar_of
from support.results import primbench
from support.operating import eventually
from support.solutions import UNPARSABLE, logic, overflowing


@pytest.fixture
def push(daemon):
    def push(*broken, files=None, **query):
        return daemon.submit(files or {"a.yaml": logic(*broken)}, **{"checker": "tensile-logic"} | query)

    return push


@pytest.fixture
def states(daemon):
    return lambda **query: {item["subject"]: item["state"] for item in daemon.items("/violations", **query)}


def new_in(run):
    return [finding["subject"] for finding in run["findings"] if finding["new"]]


def waive(daemon, run, expect=201, **members):
    body = {"project": run["project"], "fingerprint": run["findings"][0]["fingerprint"], "reason": "known"}
    return daemon.api("POST", "/waivers", body | members, expect=expect)


def rows_in(daemon, table):
    with sqlite3.connect(daemon.data_dir / "kernelgate.db") as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_a_violation_is_opened_fixed_and_reopened(daemon, push):
    runs = [push("x", commit="c1"), push("x"), push(commit="c3"), push("x", commit="c4"), push("x")]
    assert [(run["counts"]["new"], run["counts"]["fixed"]) for run in runs] == [(1, 0), (0, 0), (0, 1), (1, 0), (0, 0)]
    [listed] = daemon.items("/violations")
    violation = daemon.get(f"/violations/{listed['id']}")
    assert [violation[key] for key in ("state", "first_run", "last_run", "reopened")] == ["open", 1, 5, 1]
    assert [(event["kind"], event["run"], event["commit"]) for event in violation["events"]] == [
        ("opened", 1, "c1"), ("fixed", 3, "c3"), ("reopened", 4, "c4")]


@pytest.mark.parametrize("elsewhere", [{"project": "p"}, {"branch": "b"}, {"suite": "s"}, {"architecture": "gfx942"},
                                       {"check_only_custom_kernels": True}, {"target": "a.yaml"}])
def test_a_run_of_another_scope_fixes_nothing(push, states, elsewhere):
    push("x")
    assert push(**elsewhere)["counts"]["fixed"] == 0
    assert states() == {"x": "open"}


def test_a_scope_drops_defaults_and_sorts_lists(push, states):
    push("x")
    push(architecture="gfx942;all", check_only_custom_kernels=False, strict_known_bugs=True)
    push("y", architecture="gfx942;gfx90a")
    push(architecture="gfx90a;gfx942")
    assert states() == {"x": "fixed", "y": "fixed", "gfx90a": "open"}  # no file is for gfx90a


def test_the_suite_defaults_to_what_the_request_named(start_daemon, tmp_path):
    (tmp_path / "tree").mkdir()
    (tmp_path / "tree/a.yaml").write_text(logic())
    daemon = start_daemon("--allow-path", tmp_path / "tree")
    archive = tar_of({"d/a.yaml": logic()})
    assert daemon.submit(path=f"{tmp_path}/tree/")["suite"] == f"{tmp_path}/tree"
    assert daemon.submit(archive, target="./d/")["suite"] == "d"
    assert daemon.submit(logic().encode(), filename="a.yaml")["suite"] == "a.yaml"
    assert daemon.submit(archive, filename="nightly-7.tar.gz")["suite"] == ""
    assert daemon.submit(archive, target="d", suite="mine")["suite"] == "mine"


def test_shifted_lines_and_renumbered_solutions_are_not_new(daemon, push):
    before = push("x", "y")
    after = push(files={"a.yaml": logic("y", "x", first_index=7, padding=3)})
    assert after["findings"][0]["line"] != before["findings"][0]["line"]
    assert (new_in(after), after["counts"]["fixed"]) == ([], 0)
    assert {item["line"] for item in daemon.items("/violations")} == {finding["line"] for finding in after["findings"]}


def test_a_late_run_keeps_its_verdict_and_moves_nothing(push, states):
    first = push("old", time="2026-01-01")
    push("x", time="2026-03-01")
    late = push("y", time="2026-02-01")
    assert (late["status"], late["baseline"], new_in(late)) == ("failed", first["id"], ["y"])
    assert states() == {"old": "fixed", "x": "open"}
    push("z", time="2026-03-01")
    assert states() == {"old": "fixed", "x": "fixed", "z": "open"}


def test_excluding_or_deleting_a_run_replays_its_scope(daemon, push, states):
    push("x")
    bad = push("y")
    whole = daemon.items("/violations", state="fixed")
    assert daemon.api("PATCH", f"/runs/{bad['id']}", {"excluded": True})["excluded"]
    assert states() == {"x": "open"}
    daemon.api("PATCH", f"/runs/{bad['id']}", {"excluded": False})
    assert states() == {"x": "fixed", "y": "open"} and daemon.items("/violations", state="fixed") == whole
    daemon.api("DELETE", f"/runs/{bad['id']}", expect=204)
    assert states() == {"x": "open"} and rows_in(daemon, "finding") == 1
    daemon.api("DELETE", "/runs/1", expect=204)
    assert [rows_in(daemon, table) for table in ("finding", "content", "violation", "scope")] == [0, 0, 0, 0]


@pytest.mark.parametrize("body", [b"not an archive", tar_of({}), tar_of({"b.txt": ""}), tar_of({"a.yaml": logic()})[:-9],
                                  tar_of({"a.yaml": UNPARSABLE}), tar_of({"a.yaml": "# no header"})],
                         ids=["garbage", "empty", "nothing-to-check", "cut-short", "unparsable", "bad-header"])
def test_a_run_that_could_not_see_a_violation_does_not_fix_it(daemon, push, states, body):
    push("x")
    run = daemon.submit(body, checker="tensile-logic")
    assert run["status"] != "passed" and run["counts"]["fixed"] == 0
    assert states()["x"] == "open"
    push()
    assert set(states().values()) == {"fixed"}


@pytest.mark.slow
def test_a_solutions_earlier_fault_does_not_fix_the_later_one_that_it_hides(daemon):
    later = logic().replace("MatrixInstruction: []", "MatrixInstM: 8\n    MatrixInstruction: [16, 16, 16, 1]")
    both = later.replace("ISA: [9, 4, 2]", "ISA: [9, 4, 0]")

    def push(text):
        fixed = daemon.submit({"a.yaml": text})["counts"]["fixed"]
        return fixed, {item["rule"] for item in daemon.items("/violations", state="open", severity="error")}

    assert push(later) == (0, {"logic.mi-mismatch"})
    assert push(both) == (0, {"logic.mi-mismatch", "logic.unsupported-isa"})
    assert push(later)[1] == {"logic.mi-mismatch"}
    assert push(logic()) == (1, set())


@pytest.mark.slow
def test_a_truncated_run_fixes_nothing_is_no_baseline_and_fails_the_new_gate(daemon, push, states):
    daemon.validate = False
    first = push("x")
    cut = push(files={"a.yaml": overflowing("y")}, wait=0)
    cut = daemon.get(f"/runs/{cut['id']}", wait=100)
    assert cut["truncated"] and cut["counts"]["fixed"] == 0 and cut["counts"]["errors"] > len(cut["findings"])
    assert states(fingerprint=first["findings"][0]["fingerprint"]) == {"x": "open"}
    assert push("x", branch="pr", base="main")["baseline"] == first["id"]


def test_a_rule_that_was_switched_off_fixes_nothing(push, states):
    push(files={"a.yaml": logic("x", mistyped=1)})
    assert push(extra_checks="off")["counts"]["fixed"] == 1
    assert states() == {"x": "fixed", "": "open"}


def test_another_shard_or_gpu_fixes_no_noise(daemon):
    def state_after(entries, **general):
        daemon.submit({"copy.json": primbench(entries, **general)}, checker="benchmark-noise")
        return [item["state"] for item in daemon.items("/violations")]

    assert state_after({"a": 5}) == ["open"]
    assert state_after({"b": 0.1}) == ["open"]
    assert state_after({"a": 0.1}, gpu="MI250") == ["open"]
    assert state_after({"a": 0.1}) == ["fixed"]


def test_the_baseline_is_at_the_base_commit_or_else_the_newest(push):
    old, newest = push("x", commit="c1"), push("y", commit="c2")
    exact = push("x", branch="pr/1", base="main", base_commit="c1")
    assert (exact["baseline"], exact["baseline_exact"], new_in(exact)) == (old["id"], True, [])
    inexact = push("x", branch="pr/1", base="main", base_commit="unknown")
    assert (inexact["baseline"], inexact["baseline_exact"], new_in(inexact)) == (newest["id"], False, ["x"])


def test_a_narrowed_run_falls_back_on_the_whole_baseline_and_fixes_nothing(push):
    whole = push(files={"a.yaml": logic("x"), "b.yaml": logic("y", arch="gfx90a")})
    run = push("x", "z", branch="pr/1", base="main", architecture="gfx942")
    assert (run["baseline"], new_in(run), run["counts"]["fixed"]) == (whole["id"], ["z"], 0)


def test_an_excluded_or_broken_run_is_no_baseline(daemon, push):
    good, excluded = push("x"), push("y")
    daemon.api("PATCH", f"/runs/{excluded['id']}", {"excluded": True})
    assert push(files={"b.txt": ""})["status"] == "error"
    assert push("x", branch="pr/1", base="main")["baseline"] == good["id"]


def test_with_no_baseline_everything_is_new(push):
    run = push("x", base="never-built", gate="new", expect=422)
    assert (run["baseline"], new_in(run), run["gate"]) == (None, ["x"], "failed")


def test_a_second_push_with_the_same_new_error_still_fails_and_main_is_untouched(push, states):
    push("old")
    for _ in range(2):
        assert new_in(push("old", "mine", branch="pr/1", base="main", gate="new", expect=422)) == ["mine"]
    run = push("old", branch="pr/1", base="main", gate="new", expect=201)
    assert (run["status"], run["gate"]) == ("failed", "passed")
    push(branch="pr/1", base="main")
    assert states(branch="main") == {"old": "open"}


def test_a_higher_count_or_severity_is_new(push):
    def new_after(mistyped, **query):
        return push(files={"a.yaml": logic(mistyped=mistyped)}, **query)["counts"]["new"]

    assert [new_after(2), new_after(2), new_after(3), new_after(1)] == [1, 0, 1, 0]
    assert [new_after(1, extra_checks="error"), new_after(1)] == [1, 0]


def test_repeats_and_small_changes_store_only_the_change(daemon, push):
    names = [f"s{number}" for number in range(200)]
    for _ in range(3):
        push(*names)
    push(*names, "one-more")
    push(*names, branch="pr/1", base="main")
    assert rows_in(daemon, "finding") == 201


def test_a_diff_names_what_is_new_and_fixed(daemon, push):
    first, _, last = push("x", "y"), push("y"), push("y", "z")
    diff = daemon.get(f"/runs/{last['id']}/diff", against=first["id"])
    assert [[finding["subject"] for finding in diff[part]] for part in ("new", "fixed")] == [["z"], ["x"]]
    assert daemon.get(f"/runs/{last['id']}/diff")["fixed"] == []
    for blind in push(files={"a.yaml": UNPARSABLE}), push(files={"b.txt": ""}), push(architecture="gfx942"):
        assert daemon.get(f"/runs/{blind['id']}/diff", against=first["id"])["fixed"] == []


@pytest.mark.parametrize("gate, files, status", [
    ("error", logic(mistyped=1), 201), ("warning", logic(mistyped=1), 422),
    ("error", logic("x"), 422), ("warning", logic(), 201)])
def test_a_gate_waits_for_the_verdict_whatever_wait_says(push, gate, files, status):
    assert push(files={"a.yaml": files}, gate=gate, wait=0, expect=status)["gate"] == ("passed" if status == 201 else "failed")


def test_a_run_that_could_not_check_fails_every_gate(push):
    for gate in "error", "warning", "new":
        assert push(files={"b.txt": ""}, gate=gate, commit="c1", expect=422)["status"] == "error"


def test_a_waived_finding_stays_listed_and_fails_no_gate_on_any_branch(daemon, push):
    before = push("x")
    waiver = waive(daemon, before)
    run = push("x", branch="other", gate="error", expect=201)
    assert (run["status"], run["counts"]["errors"], run["counts"]["waived"]) == ("failed", 1, 1)
    assert run["findings"][0]["waived"]
    assert all(item["waived"] for item in daemon.items("/violations"))
    assert daemon.get(f"/runs/{before['id']}") == before
    push("x", "y", gate="error", expect=422)
    push("x", project="another", gate="error", expect=422)
    daemon.api("DELETE", f"/waivers/{waiver['id']}", expect=204)
    push("x", gate="error", expect=422)


@pytest.mark.parametrize("members", [
    {"reason": " "}, {"fingerprint": "abc"}, {"expires": "soon"}, {"ticket": 1}, {"project": ""}])
def test_a_malformed_waiver_is_refused(daemon, push, members):
    assert next(iter(members)) in waive(daemon, push("x"), expect=400, **members)["detail"]
    assert daemon.items("/waivers") == []


def test_a_hygiene_finding_cannot_be_waived_even_in_advance(daemon):
    files = {"f/family.yaml": "family: f\n", "f/notes.md": "arn:aws:s3:::bucket\n"}
    [leak] = [finding for finding in daemon.submit(files)["findings"] if finding["rule"] == "nki.arn"]
    waive(daemon, {"project": "default", "findings": [leak]}, expect=400)
    waive(daemon, {"project": "fresh", "findings": [leak]})
    assert daemon.submit(files, project="fresh")["counts"]["waived"] == 0


def test_retention_spares_baselines_and_the_story_of_each_violation(start_daemon):
    daemon = start_daemon()

    def push(*broken, **query):
        return daemon.submit({"a.yaml": logic(*broken)}, **query)["id"]

    for day, broken in enumerate([["x"], ["x"], ["x"], [], ["y"], ["y"]], 1):
        last_old = push(*broken, time=f"2020-01-0{day}", commit=f"c{day}")
    recent = [push("y", branch="pr/1", base="main", base_commit="c5"), push("y", "z", branch="pr/1")]
    story = [daemon.get(f"/violations/{item['id']}") for item in daemon.items("/violations", branch="main")]
    daemon.stop()
    daemon.flags += ["--keep-days", "30"]
    daemon.start()
    eventually(lambda: "removed 4 old runs" in daemon.log, seconds=30)
    assert sorted(run["id"] for run in daemon.items("/runs")) == [last_old - 1, last_old, *recent]
    daemon.get("/runs/1", expect=404)
    assert rows_in(daemon, "report") == 7
    for excluded in True, False:
        daemon.api("PATCH", f"/runs/{last_old}", {"excluded": excluded})
    assert [daemon.get(f"/violations/{item['id']}") for item in story] == story


def test_find_suite_takes_the_suite_of_that_name_or_the_only_one(daemon):
    def trial(folder, **query):
        return daemon.submit({f"{folder}/a.yaml": logic("x")}, target=folder, find_suite=True,
                             branch="pr/1", base="main", **query)

    first = daemon.submit({"a.yaml": logic("x")}, suite="blas/Logic")
    assert (trial("copy")["baseline"], trial("copy", suite="mine")["baseline"]) == (first["id"], None)
    second = daemon.submit({"a.yaml": logic("x")}, suite="sparse/Tuned")
    assert [trial(folder)["baseline"] for folder in ("Logic", "Tuned", "copy")] == [first["id"], second["id"], None]
    assert "'sparse/Tuned', 'blas/Logic'" in trial("copy")["baseline_note"]
