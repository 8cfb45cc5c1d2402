"""A project's state, which the overview, the badge, /projects and /metrics all show."""
import itertools
import time

import pytest
from support.daemon import API
from support.history import day
from support.operating import eventually, metrics, sql
from support.pages import page
from support.parts import two_libraries
from support.results import primbench
from support.solutions import logic, overflowing
from support.state import badge, state

GOOD, BAD, NOTHING = {"a.yaml": logic()}, {"a.yaml": logic("x")}, {"README": "nothing to check"}
MAIN = {"branch": "main"}
DAMAGED = b"\x1f\x8b\x08 cut short"


def results(noise, name="copy.json", **general):
    return {name: primbench({"a": noise}, **general)}


def pull(number, base):
    return {"branch": f"pr/{number}", "base": base}


# Each case is its runs, and the branch and state that they give in any order.
CASES = {
    "one GPU fails": ([(results(5, gpu="MI300X"), {}), (results(0.1, gpu="MI210"), {})], "main", "failing"),
    "one shard fails": ([({"a.json": primbench({"a": 5})}, {}), ({"b.json": primbench({"b": 0.1})}, {})], "main", "failing"),
    "a busier branch": ([(BAD, MAIN), (GOOD, {"branch": "feature"}), (GOOD, {"branch": "feature"})], "main", "failing"),
    "only develop": ([(BAD, {"branch": "develop"})], "develop", "failing"),
    "a named default": ([(BAD, {"branch": "develop"}), (GOOD, MAIN | {"default_branch": "develop"})], "develop", "failing"),
    "a mistyped base": ([(BAD, {}), (GOOD, pull(1, "mian"))], "main", "failing"),
    "a trial": ([(BAD, MAIN), (GOOD, {"branch": "next"}), (GOOD, pull("trial", "next"))], "main", "failing"),
    "a red pull request": ([(GOOD, {}), (BAD, pull(1, "main"))], "main", "passing"),
    "only a pull request": ([(BAD, pull(1, "develop"))], "main", "no runs"),
    "master and a tag": ([(BAD, {"branch": "master"}), (GOOD, {"branch": "tag/v1"}), (GOOD, {"branch": "a"})],
                         "master", "failing"),
    "only warnings": ([({"a.yaml": logic(mistyped=1)}, {"gate": None})], "main", "passing"),
    "another architecture": ([(DAMAGED, {"checker": "tensile-logic", "architecture": "gfx90a"}),
                              (GOOD, {"checker": "tensile-logic", "architecture": "gfx942"})], "main", "error"),
    "another checker": ([(DAMAGED, {"checker": "benchmark-noise"}), (GOOD, {})], "main", "error"),
    "a named checker": ([(DAMAGED, {}), (GOOD, {"checker": "tensile-logic"})], "main", "error"),
    "another suite": ([(DAMAGED, {}), (GOOD, {"suite": "logic"})], "main", "error"),
    "another testbed": ([(DAMAGED, {"testbed": "a"}), (results(0.1), {"testbed": "b"})], "main", "error"),
    "another file": ([(DAMAGED, {"filename": "a.json"}), (primbench({"a": 0.1}).encode(), {"filename": "b.json"})],
                     "main", "error"),
    "failing outranks error": ([(DAMAGED, {"suite": "a"}), (BAD, {"suite": "b"})], "main", "failing"),
    "a later error": ([(GOOD, {"time": day(1)}), (DAMAGED, {"time": day(2)})], "main", "error"),
    "a later pass": ([(DAMAGED, {"time": day(1)}), (GOOD, {"time": day(2)})], "main", "passing"),
}


@pytest.mark.slow
def test_every_view_agrees_in_any_order_of_arrival_and_after_a_restart(start_daemon):
    daemon, expected = start_daemon(validate=False), {}
    for name, (runs, branch, result) in CASES.items():
        for number, order in enumerate(itertools.permutations(runs)):
            expected[f"{name} {number}"] = branch, result
            for files, query in order:
                daemon.submit(files, project=f"{name} {number}", **query)
    for _ in "before", "after":
        listed = daemon.items("/projects")
        assert {item["name"]: (item["default_branch"], item["state"] or "no runs") for item in listed} == expected
        assert all(state(daemon, name) == result for name, (_, result) in expected.items())
        daemon.stop()
        daemon.start()


OLD_RESULTS = primbench({"a": 0.1}, date=day(0), branch_name="develop").encode()


@pytest.mark.parametrize("first, retry", [
    ((DAMAGED, {}), (GOOD, {})),
    ((DAMAGED, {}), (two_libraries(), {})),
    ((DAMAGED, {"checker": "benchmark-noise"}), (results(0.1, date=day(0)), {"checker": "benchmark-noise"})),
    ((DAMAGED, {"filename": "copy.json", "default_branch": "develop"}), (OLD_RESULTS, {"filename": "copy.json"})),
    ((DAMAGED, {"filename": "logic-1.tar.gz"}), (GOOD, {"filename": "logic-2.tar.gz"})),
    ((NOTHING, {"suite": "s"}), (GOOD, {"suite": "s", "checker": "tensile-logic"})),
    ((DAMAGED, {"checker": "tensile-logic", "architecture": "gfx942,gfx90a"}), (GOOD, {"architecture": "gfx90a;gfx942"})),
])
def test_a_retry_clears_an_error_for_as_long_as_it_counts(daemon, first, retry):
    assert daemon.submit(first[0], **first[1])["status"] == "error" == state(daemon)
    run = daemon.submit(retry[0], **retry[1])
    assert state(daemon) == "passing"
    daemon.api("PATCH", f"/runs/{run['id']}", {"excluded": True})
    assert state(daemon) == "error"


def test_an_older_commits_job_clears_no_error_and_an_excluded_error_goes(daemon):
    daemon.submit(GOOD, commit="c1")
    broken = daemon.submit(DAMAGED, commit="c2")
    daemon.submit(GOOD, commit="c1")
    assert state(daemon) == "error"
    daemon.api("PATCH", f"/runs/{broken['id']}", {"excluded": True})
    assert state(daemon) == "passing"


def test_a_part_that_could_not_check_is_not_cleared_by_its_neighbour(daemon):
    whole = daemon.submit(two_libraries())
    # No upload is known to break one library's check alone, so the outcome is put in its place.
    sql(daemon.data_dir / "kernelgate.db", f"UPDATE run SET status = 'error', scope = NULL WHERE id = {whole['parts'][0]['id']}")
    assert state(daemon) == "error"
    daemon.submit(two_libraries())
    assert state(daemon) == "passing"


def test_the_failing_gpu_is_named_and_only_its_own_pass_clears_it(daemon):
    failed = daemon.submit(results(5, gpu="MI300X"))
    daemon.submit(results(0.1, gpu="MI210"))
    overview = page(daemon, "/")
    assert "1 open error on MI300X" in overview.text and failed["url"] in overview.links
    daemon.submit(results(0.1, gpu="MI300X"))
    assert state(daemon) == "passing"


def test_a_waiver_counts_until_it_expires_is_withdrawn_or_is_outgrown(daemon):
    run = daemon.submit(BAD)
    daemon.api("POST", "/waivers", {"run": run["id"], "reason": "r", "expires": str(int(time.time()) + 2)})
    assert badge(daemon) == "passing"
    eventually(lambda: badge(daemon) == "failing")
    waiver = daemon.api("POST", "/waivers", {"fingerprint": run["findings"][0]["fingerprint"], "reason": "r"})
    assert state(daemon) == "passing" and "1 waived" in page(daemon, "/").text
    daemon.submit({"a.yaml": logic("x", "y")})
    assert (state(daemon), daemon.get("/projects/default")["open_errors"]) == ("failing", 1)
    daemon.api("DELETE", f"/waivers/{waiver['id']}")
    assert daemon.get("/projects/default")["open_errors"] == 2


def test_a_branch_with_a_base_fails_for_what_it_inherits(daemon):
    daemon.submit(BAD)
    run = daemon.submit(BAD, branch="release", base="main", gate="new")
    assert badge(daemon, branch="release") == "failing"
    daemon.api("POST", "/waivers", {"run": run["id"], "reason": "r"})
    assert badge(daemon, branch="release") == "passing"


@pytest.mark.slow
def test_errors_that_were_cut_from_the_list_are_not_waived_with_it(start_daemon):
    daemon = start_daemon(validate=False)
    run = daemon.submit({"a.yaml": overflowing()})
    assert daemon.request("POST", f"{API}/waivers", {"run": run["id"], "reason": "r"}).status == 201
    assert daemon.get("/projects/default")["open_errors"] == run["counts"]["errors"] - len(run["findings"]) > 0


def test_the_default_branch_can_be_set_and_unset(daemon):
    daemon.submit(BAD, project="amd/blas")
    daemon.submit(GOOD, project="amd/blas", branch="next")
    for branch, shown, expected in [("next", "next", "passing"), ("none", "none", "no runs"), (None, "main", "failing")]:
        assert daemon.api("PATCH", "/projects/amd/blas", {"default_branch": branch})["default_branch"] == shown
        assert state(daemon, "amd/blas") == expected
    for body in {}, {"default_branch": "a", "b": 1}, *({"default_branch": value} for value in (" ", 1, "x" * 1025)):
        daemon.api("PATCH", "/projects/amd/blas", body, expect=400)
    daemon.api("PATCH", "/projects/amd", {"default_branch": "a"}, expect=404)
    daemon.api("PATCH", "/projects/amd/blas", {"default_branch": "a"}, expect=403, token=daemon.create_token("write"))
    daemon.api("PATCH", "/projects/amd/blas", {"default_branch": "a"}, expect=404, token=daemon.create_token("admin", "other"))


def test_red_projects_come_first_and_are_counted_with_their_reasons(start_daemon):
    daemon = start_daemon(validate=False)
    for number in range(50):
        daemon.submit({48: NOTHING, 49: BAD, 31: BAD}.get(number, GOOD), project=f"p{number:02}")
    first = page(daemon, "/")
    top, cards = first.text.split(" p31 main Failing ")
    assert "50 projects: 2 failing, 1 with an error, 47 passing." in top
    assert "p49 Failing tensile-logic: 1 open error, logic.marked-invalid p48 Error auto: could not check: no checker" in top
    assert cards.index("p49") < cards.index("p48") < cards.index("p00")
    second = page(daemon, first.next)
    assert "2 failing" in second.text and "Failing" not in second.text


def test_rows_name_their_architecture_and_a_control_chooses_the_branch(daemon):
    daemon.submit(BAD, architecture="gfx942")
    daemon.submit({"a.yaml": logic(arch="gfx90a")}, architecture="gfx90a")
    daemon.submit(DAMAGED, checker="tensile-logic", architecture="gfx950")
    daemon.submit(GOOD, branch="next")
    daemon.submit(GOOD, **pull(1, "main"))
    overview = page(daemon, "/")
    assert [row[:6] for row in overview.text.split("tensile-logic, architecture=")[1:]] == ["gfx942", "gfx950", "gfx90a"]
    assert [option["value"] for option in overview.find("option")][:3] == ["", "main", "next"]
    assert "default next Passing" in page(daemon, "/", branch="next").text


def test_the_gauges_follow_the_default_branch_and_escape_a_name(daemon):
    daemon.submit({"a.yaml": logic("x", "y", mistyped=1)}, project='a"b\\c\nd')
    daemon.submit({"a.yaml": logic("z")}, project='a"b\\c\nd', **pull(1, "main"))
    now = metrics(daemon)
    label = r'{project="a\"b\\c\nd"}'
    assert [now[f"kernelgate_project_open_{what}{label}"] for what in ("violations", "errors", "alerts")] == [3, 2, 0]
