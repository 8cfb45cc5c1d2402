"""Ordinary sequences that once ended in a false green or in lost history, by the law that rules them out.
Those about a CI service's variables are in test_ci_services.py."""
import hashlib
import json
import time

import pytest
from support import SAMPLES, check, kernelgate, write_files
from support.comparing import WAYS, compare, new_findings
from support.history import day
from support.library_trees import below, tensile_tree
from support.operating import eventually, sql
from support.pages import page, post
from support.parts import folders, two_libraries
from support.results import primbench
from support.solutions import UNPARSABLE, logic, overflowing, with_rows
from support.state import badge, state

GOOD, BAD = {"a.yaml": logic()}, {"a.yaml": logic("x")}
TWO_GPUS = GOOD | {"b.yaml": logic(arch="gfx90a")}
INVALID, DANGLING, LOST = "logic.marked-invalid", "logic.dangling-solution-index", "change.lost-architecture"
PULL = {"branch": "pr/1", "base": "main"}
TRIAL = {"branch": "pr/trial", "gate": "new", "find_suite": True}


@pytest.fixture
def change(daemon, tmp_path):
    return lambda way, base, changed: compare(way, daemon, write_files(tmp_path / "base", base),
                                              write_files(tmp_path / "change", changed))


def open_errors(daemon, **query):
    return [item for item in daemon.items("/violations", state="open", severity="error", **query) if not item["waived"]]


def default_branch(daemon):
    return daemon.get("/projects/default")["default_branch"]


def waive(daemon, run, **terms):
    return daemon.api("POST", "/waivers", {"run": run["id"], "reason": "known"} | terms)


def keep_days(daemon):
    daemon.stop()
    daemon.flags += ["--keep-days", "30"]
    daemon.start()


# A pull request is a branch named pr/…

@pytest.mark.parametrize("branch", ["develop", "release"])
def test_retention_keeps_an_idle_branch_whose_last_run_had_a_base(daemon, branch):
    for labels in {"branch": "develop"}, {"branch": branch, "base": "next"}, {"branch": "pr/1"}:
        daemon.submit(BAD | {"bench/copy.json": primbench({"a": 0.1})}, time=day(0), **labels)
    keep_days(daemon)
    eventually(lambda: "pull-request scope" in daemon.log)
    assert {item["branch"] for item in open_errors(daemon)} == {item["branch"] for item in daemon.items("/series")}
    assert {item["branch"] for item in open_errors(daemon)} == {"develop", branch} and state(daemon) == "failing"


def test_a_pull_request_cannot_be_the_default_branch(daemon):
    daemon.submit(BAD, branch="pr/1")
    assert (default_branch(daemon), state(daemon)) == ("main", "no runs")
    daemon.api("PATCH", "/projects/default", {"default_branch": "pr/1"}, expect=400)
    daemon.submit(BAD, default_branch="pr/1", expect=400)


# The default branch is a stored fact

def test_a_backport_moves_no_default_branch(daemon):
    daemon.submit(BAD, branch="main")
    daemon.submit(GOOD, branch="release")
    token = daemon.create_token("write", more_flags=["--pull-requests-only"])
    daemon.submit(GOOD, branch="pr/1", base="release", default_branch="release", token=token)
    assert (default_branch(daemon), state(daemon)) == ("main", "failing")


def test_each_source_of_the_default_branch_outranks_the_next(daemon):
    steps = [({"branch": "tag/v1"}, "main"), ({"branch": "trunk"}, "trunk"), ({"branch": "other"}, "trunk"),
             ({"branch": "master"}, "master"), ({"branch": "main"}, "master"),
             ({"branch": "pr/1", "default_branch": "other"}, "other"), ({"branch": "main"}, "other")]
    for labels, expected in steps:
        daemon.submit(GOOD, **labels)
        assert default_branch(daemon) == expected
    assert page(daemon, "/").find("form", action="/default-branch")
    assert post(daemon, "/default-branch", {"project": "default", "choice": "trunk"}).status == 303
    assert daemon.submit(GOOD, default_branch="main")["branch"] == "trunk"
    post(daemon, "/default-branch", {"project": "default", "choice": ""})
    assert default_branch(daemon) == "main"
    assert post(daemon, "/default-branch", {"project": "default", "choice": "trunk"},
                token=daemon.create_token("admin", "another")).status in (403, 404)


def test_a_project_whose_only_run_is_deleted_starts_afresh(daemon):
    daemon.api("DELETE", f"/runs/{daemon.submit(GOOD, branch='mistake')['id']}")
    daemon.submit(GOOD, branch="trunk")
    assert default_branch(daemon) == "trunk"


# A run lands where it belongs

def test_a_run_with_no_branch_lands_on_the_default_one(daemon):
    daemon.submit(BAD, branch="develop")
    assert daemon.submit(GOOD, suite="example")["branch"] == "develop" and state(daemon) == "failing"


def test_a_detached_checkout_is_no_branch(daemon):
    daemon.submit(GOOD, branch="develop")
    assert daemon.submit({"copy.json": primbench({"a": 0.1}, branch_name="DETACHED")})["branch"] == "develop"
    assert [item["branch"] for item in daemon.items("/series")] == ["develop"]


def test_the_new_gate_compares_with_the_default_branch(daemon):
    first = daemon.submit(BAD, branch="develop")
    run = daemon.submit(BAD, branch="feature", gate="new")
    assert (run["base"], run["baseline"]) == ("develop", first["id"])


# Green means every check's newest run is clean

def test_a_pass_on_one_testbed_clears_no_failure_on_another(daemon):
    failed = daemon.submit(two_libraries(0), testbed="A")
    passed = daemon.submit(two_libraries(), testbed="B")
    assert (passed["baseline"], passed["counts"]["fixed"], state(daemon)) == (failed["id"], 0, "failing")
    assert {item["testbed"] for item in open_errors(daemon)} == {"A"}
    assert daemon.submit(two_libraries(0), testbed="C", **PULL, base_commit="x")["baseline"] == passed["id"]
    daemon.submit(two_libraries(), testbed="A")
    assert state(daemon) == "passing"


def test_a_lost_architecture_fails_the_branch_until_it_is_back_or_waived(daemon):
    daemon.submit(TWO_GPUS, commit="c1")
    losing = daemon.submit(GOOD, commit="c2")
    later = daemon.submit(GOOD, commit="c3", gate="new")
    assert [(f["rule"], f["new"]) for f in later["findings"]] == [(LOST, False)]
    daemon.api("DELETE", f"/runs/{losing['id']}")
    assert state(daemon) == "failing" and [item["rule"] for item in open_errors(daemon)] == [LOST]
    assert daemon.submit(GOOD, **PULL)["findings"] == []
    group = waive(daemon, later)["group"]
    assert state(daemon) == "passing"
    daemon.api("DELETE", "/waivers", group=group)
    assert state(daemon) == "failing"
    daemon.submit(TWO_GPUS, commit="c4")
    assert state(daemon) == "passing"


def test_a_lost_library_fails_the_branch_until_it_is_back(daemon):
    both = below("a", tensile_tree()) | below("b", tensile_tree(["gfx90a"]))
    for files, expected in (both, "passing"), *[(below("a", tensile_tree()), "failing")] * 2, (both, "passing"):
        daemon.submit(files)
        assert state(daemon) == expected


def test_a_run_with_the_rule_off_ends_no_loss(daemon):
    for files, extra_checks in (TWO_GPUS, None), (GOOD, None), (GOOD, "off"), (GOOD, None):
        daemon.submit(files, extra_checks=extra_checks)
    assert state(daemon) == "failing"


def test_the_default_branch_answers_for_its_own_losses_whatever_its_base(daemon):
    daemon.submit(GOOD, branch="main")
    for files in TWO_GPUS, GOOD:
        daemon.submit(files, branch="develop", base="main", default_branch="develop")
    assert state(daemon) == "failing"


def test_a_second_build_of_a_commit_can_lose_a_library(daemon):
    for files in below("a", tensile_tree()) | below("b", tensile_tree(["gfx90a"])), below("a", tensile_tree()):
        daemon.submit(files, commit="c1")
    assert [item["subject"] for item in open_errors(daemon)] == ["gfx90a in b"]


def test_a_late_run_does_not_lose_what_a_later_one_gained(daemon):
    daemon.submit(TWO_GPUS, time=day(2))
    assert daemon.submit(GOOD, time=day(1))["findings"] == []


def in_lib64(files):
    return {name.replace("/lib/", "/lib64/"): content for name, content in files.items()}


def test_a_library_that_moves_keeps_its_history(daemon):
    daemon.submit(two_libraries(1))
    assert [daemon.submit(in_lib64(two_libraries(1)))["counts"]["new"] for _ in range(2)] == [0, 0]
    daemon.submit(in_lib64(two_libraries()))
    assert state(daemon) == "passing"


@pytest.mark.parametrize("way", WAYS)
def test_libraries_that_move_can_lose_an_architecture(change, way):
    base = two_libraries() | below(folders()[1], tensile_tree(["gfx90a", "gfx942"]))
    assert [finding[::2] for finding in new_findings(change(way, base, in_lib64(two_libraries()))[1])] == [(LOST, "gfx90a")]


def test_a_second_build_of_a_commit_can_lose_an_architecture(daemon):
    for files in TWO_GPUS, GOOD:
        daemon.submit(files, commit="c1")
    assert state(daemon) == "failing"


def test_retention_does_not_clear_a_run_that_could_not_check(daemon):
    for files in GOOD, GOOD, {"README": ""}:
        daemon.submit(files, time=day(0))
    keep_days(daemon)
    eventually(lambda: "removed 1 old run" in daemon.log)
    assert state(daemon) == "error"


# Nothing is old without evidence

@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("broken", [logic("y"), logic("x", padding=5)], ids=["same line", "same solution"])
def test_deleting_a_faulty_file_hides_no_error_in_another(change, way, broken):
    status, report = change(way, BAD | {"b.yaml": logic()}, {"b.yaml": broken})
    assert (status, [finding[:2] for finding in new_findings(report)]) == (1, [(INVALID, "b.yaml")])


def test_a_deleted_files_waiver_does_not_move_to_another(daemon):
    waive(daemon, daemon.submit(BAD | {"b.yaml": logic()}))
    assert daemon.submit({"b.yaml": logic("x")}, **PULL, gate="error", expect=422)["counts"]["waived"] == 0


@pytest.mark.parametrize("way", WAYS)
def test_deleting_a_faulty_solution_hides_no_error_in_its_like(change, way):
    base = logic("Cijk_MT64x64").replace("Min: sound", "Min: Cijk_MT64x32")
    assert change(way, {"a.yaml": base}, {"a.yaml": logic("Cijk_MT64x32")})[0] == 1


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("before, after, new_row", [([1], [2], 2), ([1, 2], [1, 3], 3), ([1, 2], [2], None)])
def test_a_counted_error_is_new_where_it_has_a_new_place(change, way, before, after, new_row):
    changed = with_rows(*after).replace("- DataType: 4\n", "- DataType: 4\n# shifted\n")
    status, report = change(way, {"a.yaml": with_rows(*before)}, {"a.yaml": changed})
    [finding] = report["findings"]
    assert (status, finding["new"]) == ((1, True) if new_row else (0, False))
    assert changed.splitlines()[finding["line"] - 1].startswith(f"  - [[{(new_row or after[0]) + 1},")


def test_a_waiver_covers_only_the_places_that_it_saw_even_under_other_names(daemon):
    def gate(text):
        return daemon.submit({"a.yaml": text, "b.yaml": with_rows(*rows)}, rule_severity="logic.value-type:error")["gate"]

    rows = [1, 2]
    waive(daemon, daemon.submit({"a.yaml": logic(mistyped=2), "b.yaml": with_rows(*rows)},
                                rule_severity="logic.value-type:error"))
    assert [gate(logic(mistyped=2).replace("mistyped", name)) for name in ("renamed", "again")] == ["passed"] * 2
    rows = [1, 3]
    assert gate(logic()) == "failed" and state(daemon) == "failing"


def test_a_pull_request_gives_no_places_to_a_waiver_that_has_none(daemon):
    waive(daemon, daemon.submit({"a.yaml": with_rows(1)}))
    sql(daemon.data_dir / "kernelgate.db", "UPDATE waiver SET places = NULL")
    daemon.submit({"a.yaml": with_rows(2)}, **PULL)
    assert [daemon.submit({"a.yaml": with_rows(row)})["gate"] for row in (1, 2)] == ["passed", "failed"]


@pytest.mark.parametrize("changed, status", [
    (BAD | {"b.yaml": with_rows(1, 2)}, 0), (BAD | {"b.yaml": with_rows(2, 3)}, 1), (BAD | {"b.yaml": with_rows(3)}, 1),
    ({"moved.yaml": logic("x"), "b.yaml": with_rows(1, 2)}, 1)], ids=["same", "alike", "other", "renamed"])
def test_a_baseline_without_evidence_works_and_errs_towards_new(tmp_path, changed, status):
    report = check("auto", write_files(tmp_path / "base", BAD | {"b.yaml": with_rows(1, 2)}))
    del report["presence"], report["findings"][1]["places"]
    (tmp_path / "old.json").write_text(json.dumps(report))
    folder = write_files(tmp_path / "change", changed)
    assert kernelgate("check", "auto", folder, "--gate=new", "--baseline", tmp_path / "old.json").returncode == status


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("gained", [{"bench/copy.json": primbench({"a": 0.1})}, below("c", tensile_tree())],
                         ids=["results", "another library"])
def test_a_dropped_library_is_lost_whatever_else_came(change, way, gained):
    kept = below("a", tensile_tree())
    status, report = change(way, kept | below("b", tensile_tree(["gfx90a"])), kept | gained)
    assert (status, new_findings(report)) == (1, [(LOST, "a", "gfx90a in b")])


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("path, text", [
    ("b.yaml", logic(arch="gfx90a").replace("- gfx90a", "- 90 a")), ("b.yaml", logic(arch="gfx90a").split("\n", 1)[1]),
    ("b.yaml", UNPARSABLE.replace("gfx942", "gfx90a")), ("gfx90a/b.yaml", "- {MinimumRequiredVersion: 4.33.0}\n")],
    ids=["no name", "no version", "unparsable", "cut short"])
def test_deleting_an_architectures_only_file_loses_it_even_if_that_was_faulty(change, way, path, text):
    status, report = change(way, GOOD | {path: text}, GOOD)
    assert (status, new_findings(report)) == (1, [(LOST, ".", "gfx90a")])
    assert report["changes"]["architectures"]["removed"] == ["gfx90a"]


@pytest.mark.parametrize("way", WAYS)
def test_an_unreadable_file_hides_no_lost_architecture(change, way):
    assert (LOST, ".", "gfx90a") in new_findings(change(way, TWO_GPUS, {"a.yaml": UNPARSABLE})[1])


# Order follows the branch

def test_a_pull_request_is_compared_with_a_base_run_of_its_own_commit(daemon):
    daemon.submit(BAD, commit="c1")
    good = daemon.submit(GOOD, commit="c2")
    assert daemon.submit(BAD, commit="c2", **PULL, gate="new", expect=422)["baseline"] == good["id"]


def test_a_second_try_of_a_bad_push_does_not_pass(daemon):
    assert "`commit`" in daemon.submit(BAD, base="main", gate="new", expect=400)["detail"]
    for _ in range(2):
        daemon.submit(BAD, base="main", commit="c1", gate="new", expect=422)


@pytest.mark.parametrize("base_commit, expected", [("c2", "failing"), ("c0", "passing"), (None, "passing")])
def test_a_known_commit_is_the_newest_again_only_if_the_branch_was_moved_back(daemon, base_commit, expected):
    for number, files in enumerate([GOOD, BAD, GOOD]):
        daemon.submit(files, commit=f"c{number}", time=day(number))
    daemon.submit(BAD, commit="c1", base_commit=base_commit, time=day(1))
    assert state(daemon) == expected


def test_a_commit_that_arrives_after_its_successor_clears_nothing(daemon):
    daemon.submit(BAD, commit="c2", base_commit="c1")
    daemon.submit(GOOD, commit="c1", base_commit="c0")
    assert state(daemon) == "failing"


def test_retrying_an_old_commit_that_could_not_check_clears_nothing(daemon):
    for files, commit in ({"README": ""}, "c1"), (BAD, "c2"), (GOOD, "c1"):
        daemon.submit(files, commit=commit)
    assert state(daemon) == "failing"
    daemon.api("DELETE", "/runs/1")
    assert state(daemon) == "passing"


# Excluding equals deleting

@pytest.mark.parametrize("method, body", [("PATCH", {"excluded": True}), ("DELETE", None)])
def test_a_run_with_a_mistyped_time_can_be_sent_again(daemon, method, body):
    daemon.submit(GOOD, commit="c1", time=day(5))
    mistyped = daemon.submit(BAD, commit="c2", time=day(0))
    daemon.api(method, f"/runs/{mistyped['id']}", body)
    daemon.submit(BAD, commit="c2", time=day(6))
    assert state(daemon) == "failing"


def test_excluding_the_last_run_that_retention_kept_shows_the_one_before(daemon):
    first, _ = (daemon.submit(files, time=day(0)) for files in (BAD, GOOD))
    keep_days(daemon)
    eventually(lambda: "removed 1 old run" in daemon.log)
    daemon.api("PATCH", "/runs/2", {"excluded": True})
    assert state(daemon) == "failing" and first["url"] in page(daemon, "/").links and daemon.get("/runs/1") == first


# A trial changes nothing

def test_a_trial_of_one_folder_fixes_and_loses_nothing_else(daemon):
    daemon.submit(SAMPLES / "logic/broken", suite="logic")
    folder = {"gfx950/hgemm.yaml": (SAMPLES / "logic/broken/gfx950/hgemm.yaml").read_text()}
    run = daemon.submit(folder, target="gfx950", **TRIAL)
    assert (run["baseline"], run["counts"]["new"], run["counts"]["fixed"], "changes" in run) == (1, 0, 0, False)


def test_a_trial_fixes_what_it_sent(daemon):
    daemon.submit(BAD | {"b.yaml": logic("y")})
    run = daemon.submit(GOOD, **TRIAL)
    assert [finding["subject"] for finding in daemon.get(f"/runs/{run['id']}/diff")["fixed"]] == ["x"]
    assert run["counts"]["fixed"] == 1 and len(open_errors(daemon)) == 2


def test_trials_leave_no_state_violations_or_series(daemon):
    first = daemon.submit(BAD, branch="pr/trial")
    second = daemon.submit({"b.yaml": logic(), "bench/copy.json": primbench({"a": 5})}, branch="pr/trial")
    assert (state(daemon), badge(daemon, branch="pr/trial"), second["baseline"]) == ("no runs", "no runs", None)
    assert daemon.items("/violations") == daemon.items("/series") == []
    daemon.api("DELETE", f"/runs/{second['id']}")
    assert daemon.get(f"/runs/{first['id']}") == first


# All views agree

def rows_of(daemon):
    """What the overview says of each run that it links to."""
    rows = page(daemon, "/").source.split("<tr><td class='name'><a href='/runs/")[1:]
    return {int(row.split("'")[0]): row.split("<p>")[1].split("<")[0] for row in rows if "<p>" in row}


def test_each_testbed_and_each_unseen_file_links_to_the_run_with_its_errors(daemon):
    for testbed in "MI250", "MI300X":
        daemon.submit({"a.yaml": logic("x", "y")}, testbed=testbed)
    daemon.submit({"a.yaml": UNPARSABLE}, testbed="MI300X")
    assert rows_of(daemon) == {1: f"2 open errors on MI250, such as {INVALID}", 2: f"2 open errors on MI300X, such as {INVALID}",
                               3: "1 open error on MI300X, input.invalid-yaml"}
    assert daemon.get("/projects/default")["open_errors"] == len(open_errors(daemon)) == 5


@pytest.mark.slow
def test_a_truncated_run_with_more_errors_changes_the_count(start_daemon):
    daemon = start_daemon(validate=False)
    for more in 0, 5:
        run = daemon.submit({"a.yaml": overflowing(), "z.yaml": logic(*"abcde"[:more])})
        assert daemon.get("/projects/default")["open_errors"] == run["counts"]["errors"]


def test_a_branch_with_a_base_lists_the_errors_that_it_fails_for(daemon):
    daemon.submit({"a.yaml": logic("x", "y", "z")})
    daemon.submit({"a.yaml": logic("x", "y", "z")}, branch="develop", base="main", default_branch="develop")
    assert "3 open errors" in page(daemon, "/").text and "Open violations 3" in page(daemon, "/").text
    assert len(open_errors(daemon, branch="develop")) == 3


def test_a_runs_page_adds_what_was_waived_or_has_expired_since(daemon):
    before = daemon.submit(BAD)
    waive(daemon, before, expires=int(time.time()) + 2)
    waived = daemon.submit(BAD)
    assert "this run has 0 open errors. 1 finding has been waived since it ended." in page(daemon, before["url"]).text
    eventually(lambda: badge(daemon) == "failing")
    assert "this run has 1 open error. 1 waiver has expired or been withdrawn." in page(daemon, waived["url"]).text
    assert [daemon.get(f"/runs/{run['id']}") for run in (before, waived)] == [before, waived]


def test_a_waiver_made_in_advance_takes_its_bounds_from_the_first_run_that_is_no_trial(daemon):
    fingerprint = hashlib.sha256(f"kernelgate-1\0{DANGLING}\0a.yaml\0\0001".encode()).hexdigest()
    waiver = daemon.api("POST", "/waivers", {"fingerprint": fingerprint, "reason": "expected"})
    daemon.submit({"a.yaml": with_rows(1, 2, 3)}, branch="pr/trial")
    daemon.submit({"a.yaml": with_rows(1)}, gate="error", expect=201)
    assert [daemon.get(f"/waivers/{waiver['id']}")[bound] for bound in ("count", "severity")] == [1, "error"]
    daemon.submit({"a.yaml": with_rows(1, 2)}, gate="error", expect=422)
