"""A pull request's times against the history of its base branch."""
import json
import os
import random
import re

import pytest
from support import kernelgate, needs_shared, real_histories, write_files
from support.daemon import API
from support.history import alerts, day, trends
from support.operating import assert_sound, sql
from support.pages import page
from support.parts import two_libraries
from support.results import timings

NAMES = [f"k{number}" for number in range(8)]


class Bench:
    """A suite whose entry k<N> takes N + 1 ms, with 0.3% of scatter."""

    def __init__(self, daemon):
        self.daemon, self.chance, self.nights, self.requests = daemon, random.Random(1), 0, 0

    def file(self, suite=1.0, names=NAMES, scatter=0.003, noise=0.002, labels=None, **ratios):
        means = {name: (index + 1) * suite * ratios.get(name, 1) * self.chance.gauss(1, scatter)
                 for index, name in enumerate(names)}
        return timings({name: [mean * (1 - noise), mean, mean * (1 + noise)] for name, mean in means.items()},
                       **{"benchmark": "gemm", "testbed": "MI300X", **(labels or {})})

    def main(self, nights, machine=0.0, labels=None, **figures):
        """Backfills the next nights in one upload."""
        files = {}
        for self.nights in range(self.nights + 1, self.nights + nights + 1):
            dated = {"date": day(self.nights), "commit": f"c{self.nights}", **(labels or {})}
            suite = figures.get("suite", 1) * self.chance.lognormvariate(0, machine)
            files[f"{self.nights}.json"] = self.file(**figures | {"suite": suite}, labels=dated)
        return self.daemon.submit(files, accept_high_noise=True)

    def request(self, files=None, query=None, **figures):
        self.requests += 1
        labels = {"branch": f"pr/{self.requests}", "base": "main", "commit": f"p{self.requests}", **(query or {})}
        return self.daemon.submit(files or {"gemm.json": self.file(**figures)}, **labels)

    def series(self, run, **query):
        return {item["specialization"]: item for item in self.daemon.items(f"/runs/{run['id']}/comparison", **query)}


@pytest.fixture
def bench(daemon):
    return Bench(daemon)


def slower(run):
    subjects = [finding["subject"] for finding in run["findings"] if finding["rule"] == "change.slower"]
    return sorted(subject.split(" / ")[-1] for subject in subjects)


def test_an_unchanged_request_passes_and_one_entry_5_percent_slower_fails(daemon, bench):
    bench.main(30)
    unchanged = bench.request()
    assert (unchanged["gate"], unchanged["findings"], unchanged["comparison"]["note"]) == ("passed", [], None)
    run = bench.request(k2=1.05, k5=0.5, names=[*NAMES, "added"])
    assert (run["status"], run["gate"], run["counts"]["new"], slower(run)) == ("passed", "failed", 1, ["k2"])
    assert run["comparison"]["counts"] == {"slower": 1, "faster": 1, "same": 6, "new": 1}
    series = bench.series(run, limit=2)
    first, *_, faster, added = series.values()
    assert (first["specialization"], first["verdict"], first["history"], first["fallback"]) == ("k2", "slower", 30, False)
    assert [first[key] for key in ("before", "after", "ratio", "limit")] == pytest.approx([3e-3, 3.15e-3, 1.05, 1.03], rel=0.01)
    assert daemon.get(f"/series/{first['base_series']}")["branch"] == "main"
    assert (faster["specialization"], faster["verdict"]) == ("k5", "faster")
    assert [added[key] for key in ("specialization", "verdict", "before", "ratio")] == ["added", "new", None, None]
    assert list(bench.series(run, verdict="faster")) == ["k5"] and daemon.items("/violations") == []
    assert bench.request(k2=2, query={"rule_severity": "change.slower:warning"})["gate"] == "passed"


def test_a_slower_suite_is_one_finding_and_half_a_suite_is_several(bench):
    bench.main(30)
    run = bench.request(suite=1.3)
    assert (run["gate"], slower(run), run["comparison"]["counts"]["slower"]) == ("failed", ["MI300X"], 8)
    (machine,) = run["comparison"]["machines"]
    assert (machine["verdict"], machine["factor"]) == ("slower", pytest.approx(1.3, rel=0.01))
    assert slower(bench.request(suite=1.3, k1=2)) == ["MI300X", "k1"]
    assert slower(bench.request(**dict.fromkeys(NAMES[:4], 1.06))) == NAMES[:4]
    assert slower(bench.request(**dict.fromkeys(NAMES[:5], 0.5))) == []
    assert slower(bench.request(suite=1.3, names=NAMES[:2])) == NAMES[:2]


def test_a_slow_machine_is_not_blamed_on_the_request(bench):
    bench.main(40, machine=0.12)
    run = bench.request(suite=1.25)
    (machine,) = run["comparison"]["machines"]
    assert (run["gate"], machine["verdict"], machine["factor"]) == ("passed", "same", pytest.approx(1.25, rel=0.1))
    assert slower(bench.request(k3=1.15)) == ["k3"] and slower(bench.request(suite=3)) == ["MI300X"]


def test_little_history_falls_back_on_the_runs_own_noise_and_says_so(bench):
    assert "has no history" in bench.request()["comparison"]["note"]
    bench.main(1)
    run = bench.request(k0=3, k1=1.1)
    assert slower(run) == ["k0"] and "little history" in run["findings"][0]["message"]
    assert "little history" in run["comparison"]["note"] and bench.series(run)["k0"]["fallback"]
    assert slower(bench.request(suite=3)) == ["MI300X"] and slower(bench.request(k0=3, names=["k0"])) == ["k0"]
    assert slower(bench.request(k0=1.7)) == ["k0"] and slower(bench.request(k0=1.7, noise=0.3)) == []


def test_running_a_commit_again_settles_a_doubt(daemon, bench):
    bench.main(40, scatter=0.02)
    again = {"branch": "pr/again", "commit": "same"}
    spike = {"gemm.json": bench.file(k0=1.5)}
    assert slower(bench.request(spike, again)) == ["k0"]
    assert bench.request(spike, again)["comparison"]["runs"] == 1
    lucky = bench.request(query=again)
    assert (slower(lucky), bench.series(lucky)["k0"]["runs"]) == ([], 2)
    daemon.api("PATCH", f"/runs/{lucky['id']}", {"excluded": True})
    assert slower(bench.request(query=again, k0=1.5)) == ["k0"]
    assert slower(bench.request(query=again)) == ["k0"]
    assert slower(bench.request(query=again | {"commit": "fixed"})) == []
    slight = [slower(bench.request(query=again | {"commit": "slight"}, k0=1.11, scatter=0.001)) for _ in range(4)]
    assert (slight[0], slight[-1]) == ([], ["k0"])


def test_testbeds_are_judged_apart(bench):
    bench.main(12)
    bench.main(12, suite=4, labels={"testbed": "MI210"})
    files = {f"{testbed}.json": bench.file(suite, labels={"testbed": testbed})
             for testbed, suite in [("MI300X", 1.3), ("MI210", 4), ("MI100", 9)]}
    run = bench.request(files)
    assert slower(run) == ["MI300X"] and run["comparison"]["counts"] == {"slower": 8, "faster": 0, "same": 8, "new": 8}


def test_shards_on_different_machines_each_have_their_own_factor(daemon, bench):
    for night in range(12):
        for shard in "ab":
            suite = bench.chance.lognormvariate(0, 0.15)
            daemon.submit({"r.json": bench.file(suite, labels={"benchmark": shard})}, time=day(night), commit=f"c{night}")
    run = bench.request(labels={"benchmark": "a"}, k1=1.4)
    assert slower(run) == ["k1"] and bench.series(run)["k1"]["limit"] < 1.3


def test_an_excluded_run_is_no_history(daemon, bench):
    bench.main(20)
    bad = bench.main(6, k0=2)
    assert slower(bench.request(k0=2)) == []
    daemon.api("PATCH", f"/runs/{bad['id']}", {"excluded": True})
    assert slower(bench.request(k0=2)) == ["k0"]


@pytest.mark.parametrize("nights", [1, 2, 3, 9])
def test_a_request_is_held_to_the_level_that_its_base_has_stepped_to(bench, nights):
    bench.main(30)
    bench.main(nights, suite=1.2, k0=2, k1=0.5)
    assert bench.request(suite=1.2, k0=2, k1=0.5)["comparison"]["counts"]["same"] == 8
    assert slower(bench.request(suite=1.2, k0=2.12, k1=0.5)) == ["k0"]
    assert slower(bench.request(suite=1.2, k0=2)) == (["k1"] if nights >= 3 else [])


def test_a_spike_in_history_hides_nothing(bench):
    bench.main(15)
    bench.main(1, k0=3)
    bench.main(15)
    assert slower(bench.request(k0=1.05)) == ["k0"]


def test_history_ends_at_the_base_commit_and_a_repeated_old_job_moves_nothing(daemon, bench):
    bench.main(20)
    bench.main(10, k0=0.5)
    assert slower(bench.request(query={"base_commit": "c20"})) == []
    assert slower(bench.request(query={"time": day(20)})) == []
    for _ in range(3):
        bench.main(1, labels={"commit": "c19"})
    assert slower(bench.request(query={"base_commit": "never-measured"})) == ["k0"]


def test_a_waiver_covers_the_slowdown_that_it_was_made_for(daemon, bench):
    bench.main(20)
    run = bench.request(k0=1.5)
    bench.request(k0=3)
    daemon.api("POST", "/waivers", {"run": run["id"], "reason": "It now checks its input"})
    again = bench.request(k0=1.51)
    assert (again["gate"], again["counts"]["waived"]) == ("passed", 1)
    bench.main(5, k0=1.5)
    worse = bench.request(k0=1.8)
    assert worse["gate"] == "failed"
    daemon.api("POST", "/waivers", {"project": run["project"], "fingerprint": worse["findings"][0]["fingerprint"], "reason": "x"})
    assert [bench.request(k0=ratio)["gate"] for ratio in (1.8, 2)] == ["passed", "failed"]


def test_a_run_of_several_parts_has_one_comparison(daemon, bench):
    bench.main(10)
    run = bench.request(two_libraries(0) | {"results/gemm.json": bench.file(k4=2)})
    assert len(run["parts"]) == 3 and slower(run) == ["k4"]
    (part,) = (part for part in run["parts"] if "comparison" in part)
    assert run["comparison"] == part["comparison"] and bench.series(run) == bench.series(part)
    assert next(iter(bench.series(run))) == "k4" and "gemm / k4" in page(daemon, run["url"]).text
    daemon.api("DELETE", f"/runs/{run['id']}")
    database = daemon.data_dir / "kernelgate.db"
    assert sql(database, "SELECT count(*) FROM slowdown") == [(0,)]
    assert_sound(database)


def test_a_run_with_no_base_has_only_its_machine_factor(daemon, bench):
    bench.main(10)
    run = bench.main(1, suite=1.2, k0=3)
    bench.main(3)
    reply = daemon.get(f"/runs/{run['id']}/comparison")
    assert (run["gate"], reply["base"], reply["items"]) == ("passed", None, []) and "comparison" not in run
    assert reply["machines"] == [{"testbed": "MI300X", "factor": pytest.approx(1.2, rel=0.01)}]
    assert "The machine factor on MI300X is 1.20" in page(daemon, run["url"]).text
    assert slower(bench.request(k0=3, query={"branch": "main"})) == []
    daemon.api("GET", "/runs/99/comparison", expect=404)


@pytest.mark.parametrize("names, step, text, factor", [
    (NAMES, {"suite": 1.2}, "the whole machine moved", 1.2), (NAMES, {"suite": 1.2, "k0": 3}, "the whole machine moved", 1.2),
    (NAMES, {"k0": 1.2, "k1": 1.2}, "only these", 1), (NAMES[:3], {"k0": 1.2}, "only these", None),
    (NAMES[:3], {"suite": 1.2}, None, None),
])
def test_an_alert_says_whether_the_whole_machine_moved(daemon, bench, names, step, text, factor):
    bench.main(24, names=names)
    bench.main(8, names=names, **step)
    (alert,) = alerts(daemon)
    assert alert["machine"] == (text and {"moved": text != "only these", "text": text, "testbed": "MI300X",
                                          "metric": "time_seconds", "factor": pytest.approx(factor, rel=0.01)})
    for shown in page(daemon, "/alerts").text, trends(daemon).stdout:
        assert re.findall("the whole machine moved|only these", shown) == ([text] if text else [])


def test_throwaway_runners_give_one_series_each_and_an_alert(daemon, bench):
    files = {}
    for night in range(48):
        rows = [{"name": name, "run_name": name, "run_type": "iteration", "time_unit": "ns",
                 "real_time": (130 if night >= 40 and name == "k0" else 100) * bench.chance.gauss(1, 0.005)}
                for name in NAMES[:5] for _ in range(9)]
        context = {"host_name": f"runner-{night}", "date": day(night), "executable": "./bench", "num_cpus": 4}
        files[f"{night}.json"] = json.dumps({"context": context, "benchmarks": rows})
    daemon.submit(files)
    assert [series["points"] for series in daemon.items("/series")] == [48] * 5
    assert [(alert["time"], alert["machine"]["text"]) for alert in alerts(daemon)] == [(day(40), "only these")]


def test_reports_and_pages_show_the_slowest_first(daemon, bench, tmp_path):
    names = [*NAMES, "<b>|x", *(f"more{number}" for number in range(50))]
    bench.main(10, names=names)
    folder = write_files(tmp_path / "results", {"gemm.json": bench.file(names=names, k1=1.5, k6=3.2, **{"<b>|x": 0.5})})
    done = kernelgate("submit", "benchmark-noise", folder, "--server", daemon.url, "--branch=pr/1", "--base=main",
                      "--project=default", env={"KERNELGATE_TOKEN": daemon.token, "PATH": os.environ["PATH"]})
    assert done.returncode == 1 and "failed the gate on changes" in done.stdout
    assert "Times against main: 2 slower, 1 faster, 56 same." in done.stdout and "... and 53 more" in done.stdout
    rows = [line.split() for line in done.stdout.splitlines() if line.startswith(("  slower", "  faster"))]
    assert [(row[0], round(float(row[1]), 1), row[-1]) for row in rows] == [
        ("slower", 3.2, "k6"), ("slower", 1.5, "k1"), ("faster", 0.5, "<b>|x")]
    run = daemon.get("/runs", limit=1)["items"][0]
    markdown = daemon.request("GET", f"{API}/runs/{run['id']}", format="markdown").text
    assert "| MI300X / gemm / k6 | **slower** | 3." in markdown and "| MI300X / gemm / &lt;b&gt;\\|x | faster |" in markdown
    for shown in (page(daemon, run["url"]), page(daemon, f"{run['url']}/comparison"),
                  page(daemon, f"{API}/runs/{run['id']}", format="html")):
        assert shown.text.index("gemm / k6") < shown.text.index("gemm / k1") and not shown.find("b")
    assert f"{run['url']}/comparison" in page(daemon, run["url"]).links
    assert "<b>|x" in page(daemon, f"{run['url']}/comparison?verdict=faster").text


@needs_shared
@pytest.mark.slow
def test_real_histories(start_daemon):
    ours = real_histories.score(start_daemon(validate=False), [1.5])[real_histories.OURS]
    assert ours[1] <= 6.5 and ours[1.5] >= 52
