"""Which change is blamed when jobs are repeated, testbeds differ, or a base is mistyped."""
import pytest
from support.daemon import API
from support.results import primbench
from support.solutions import logic


@pytest.fixture
def build(daemon):
    return lambda commit, *broken, **query: daemon.submit({"a.yaml": logic(*broken)}, commit=commit, **query)


@pytest.fixture
def measure(daemon):
    def measure(gpu, entries, **query):
        return daemon.submit({"copy.json": primbench(entries, gpu=gpu)}, **query)
    return measure


def states(daemon, **query):
    return [item["state"] for item in daemon.items("/violations", **query)]


def test_repeating_an_old_job_fixes_nothing_and_blames_no_later_push(daemon, build):
    before, _, red = build("0"), build("A"), build("B", "x")
    again = build("A")
    assert (again["baseline"], again["counts"]["fixed"], states(daemon)) == (before["id"], 0, ["open"])
    innocent = build("C", "x", base="main", gate="new")
    assert (innocent["baseline"], innocent["gate"]) == (red["id"], "passed")


@pytest.mark.parametrize("base_commit", ["A", "B", "never-built", None])
def test_a_bad_commit_does_not_pass_against_itself(build, base_commit):
    good = build("A")
    for _ in range(2):
        run = build("B", "x", base="main", base_commit=base_commit, gate="new", expect=422)
        assert run["baseline"] == good["id"]


def test_the_gate_new_warning_fails_on_any_new_finding_and_on_no_old_one(daemon):
    files = {"a.yaml": logic("x"), "a copy.yaml": logic("x")}
    daemon.submit(files | {"b.yml": logic()}, commit="A")
    assert daemon.submit(files | {"b.yml": logic()}, branch="pr/1", gate="new-warning")["gate_on"] == "new-warning"
    assert daemon.submit(files | {"c.yml": logic(), "d.yml": logic()}, branch="pr/1", gate="new")["gate"] == "passed"
    daemon.submit(files | {"c.yml": logic(), "d.yml": logic()}, branch="pr/1", gate="new-warning", expect=422)
    daemon.submit(files, branch="main", gate="new-warning", expect=400)


def test_a_repeat_of_the_newest_commit_moves_history(daemon, build):
    build("A", "flaky")
    build("A")
    assert states(daemon) == ["fixed"]


def test_lateness_and_baselines_go_by_testbed(daemon, measure):
    measure("MI300X", {"a": 0.1}, time="2026-03-01T02:05:00Z")
    noisy = measure("MI250", {"a": 5}, time="2026-03-01T02:00:00Z")
    assert (noisy["baseline"], states(daemon)) == (None, ["open"])
    request = measure("MI250", {"a": 5}, branch="pr/1", base="main", gate="new")
    assert (request["baseline"], request["gate"]) == (noisy["id"], "passed")
    measure("MI250", {"a": 0.1}, time="2026-03-01T01:00:00Z")
    assert states(daemon, branch="main") == ["open"]


def test_a_run_of_all_shards_is_compared_with_each_shards_own_run(daemon, measure):
    measure("MI250", {"a": 5})
    measure("MI250", {"b": 5})
    request = measure("MI250", {"a": 0.1, "b": 5}, branch="pr/1", base="main", gate="new")
    assert [request["counts"][name] for name in ("new", "fixed")] == [0, 1]
    assert len(daemon.get(f"/runs/{request['id']}/diff")["fixed"]) == 1


def test_a_mistyped_base_names_the_branches_that_exist(daemon, build):
    for branch in "main", "develop", "pr/7":
        build("A", "x", branch=branch)
    run = build("B", "x", branch="pr/8", base="mian", gate="new", expect=422)
    for name in "text", "markdown":
        text = daemon.request("GET", f"{API}/runs/{run['id']}", format=name).text
        assert "has no run on 'mian'. Its branches are: develop, main." in text
    assert "Its branches are: develop, main." in daemon.request("GET", run["url"]).text
    assert "baseline_note" not in build("B", "x", branch="pr/8", base="main")
