"""Change points, the alerts that they raise, and `kernelgate trends`."""
import hashlib
import json
import math
import sqlite3
from contextlib import closing

import pytest
from support import SHARED, needs_shared
from support.history import SIGMA, add_night, alerts, day, level, nights, trends
from support.results import primbench


def regress(daemon, names=("a",)):
    """Thirty quiet nights, then ten noisy ones with a new driver."""
    daemon.submit(nights({name: level(30, 0.2, name) for name in names}), recursive=True)
    return daemon.submit(nights({name: level(10, 0.8, name) for name in names}, first=30, driver="7.0"), recursive=True)


def changes_by_name(daemon, cases):
    daemon.validate = False  # hundreds of like replies
    daemon.submit(nights({case["name"]: case["values"] for case in cases}, first=-1000, lean=True), recursive=True)
    return {series["specialization"]: [change["index"] for change in daemon.items(f"/series/{series['id']}/changes")]
            for series in daemon.items("/series")}


def read_cases(name):
    return [json.loads(line) for line in (SHARED / "data/changepoints" / name).read_text().splitlines()]


def hits(labels, found):
    unused = list(found)
    for label in sorted(labels):
        near = [index for index in unused if abs(index - label) <= 5]
        if near:
            unused.remove(min(near, key=lambda index: abs(index - label)))
    return len(found) - len(unused)


@needs_shared
@pytest.mark.slow
def test_synthetic_steps_are_found_and_flat_series_stay_quiet(daemon):
    cases = read_cases("synthetic.jsonl")
    found = changes_by_name(daemon, cases)
    for family in sorted({case["family"] for case in cases}):
        members = [case for case in cases if case["family"] == family]
        reported = sum(len(found[case["name"]]) for case in members)
        if family.startswith("step"):
            labels = sum(len(case["annotations"][0]) for case in members)
            score = 2 * sum(hits(case["annotations"][0], found[case["name"]]) for case in members) / (labels + reported)
            assert score >= 0.9
        else:
            score = 1000 * reported / sum(len(case["values"]) for case in members)
            assert score <= 0.5
        print(f"{family}: {score:.3f}")
    assert found == {case["name"]: case["expected"] for case in cases}


@needs_shared
def test_real_series_give_the_methods_change_points(daemon):
    """Noise cannot be negative, so a series that is gets lifted to start at 0, where no logarithms are taken either."""
    cases = [{**case, "values": [value - min(0, *case["values"]) for value in case["values"]]}
             for case in read_cases("tcpd.jsonl")]
    assert changes_by_name(daemon, cases) == {case["name"]: case["expected"] for case in cases}


def test_a_change_names_its_commit_and_what_else_changed(daemon):
    run = regress(daemon)
    (change,) = daemon.items(f"/series/{daemon.items('/series')[0]['id']}/changes", metric="noise_percent")
    assert change == {
        "index": 30, "run": run["id"], "time": day(30), "commit": "c30", "metric": "noise_percent", "alert": True, "worse": True,
        "before": pytest.approx(0.2, rel=0.05), "after": pytest.approx(0.8, rel=0.05),
        "attributes": {"driver": {"before": "6.4", "after": "7.0"}},
        "last_good": {"run": run["id"] - 1, "time": day(29), "commit": "c29"},
    }


def test_slower_is_worse_for_time_and_throughput_and_faster_raises_nothing(daemon):
    daemon.submit(nights({name: [(0.1, seconds) for seconds in level(30, 0.01) + level(10, after)]
                          for name, after in (("faster", 0.005), ("slower", 0.02))}), recursive=True)
    for series in daemon.items("/series"):
        for metric in ("time_seconds", "bytes_per_second", "items_per_second"):
            (change,) = daemon.items(f"/series/{series['id']}/changes", metric=metric)
            assert (change["index"], change["alert"], change["worse"]) == (30, True, series["specialization"] == "slower")
    (alert,) = alerts(daemon)
    assert (alert["count"], alert["series_count"], {c["specialization"] for c in alert["changes"]}) == (3, 1, {"slower"})


def test_one_spike_raises_no_alert(daemon):
    daemon.submit(nights({f"s{seed}": level(60, 0.2, seed) for seed in range(20)}), recursive=True)
    for night, centre in enumerate([2, 0.2, 0.2, 0.2], 60):
        add_night(daemon, night, {f"s{seed}": level(1, centre, night * 100 + seed)[0] for seed in range(20)})
        assert alerts(daemon) == []


def test_a_five_sigma_step_raises_an_alert_within_four_points(daemon):
    """One of the fifty overstates its own scatter by a third, and so needs longer."""
    values = {f"s{seed}": level(60, 0.2, seed) + level(6, 0.2 * math.exp(5 * SIGMA), 100 + seed) for seed in range(50)}
    daemon.submit(nights({name: series[:60] for name, series in values.items()}), recursive=True)
    runs = [add_night(daemon, night, {name: series[night] for name, series in values.items()}) for night in range(60, 64)]
    raised = alerts(daemon)
    assert sum(alert["series_count"] for alert in raised) == 49
    assert max(raised, key=lambda alert: alert["count"])["run"] == runs[0]["id"]
    for night in (64, 65):
        add_night(daemon, night, {name: series[night] for name, series in values.items()})
    assert sum(alert["series_count"] for alert in alerts(daemon)) == 50


def test_one_cause_is_one_alert_and_stays_acknowledged(daemon):
    names = [f"s{number}" for number in range(300)]
    # Sent by themselves, the quiet nights would raise a chance alert in one of so many series, and it would stay on record.
    run = daemon.submit(nights({name: level(30, 0.2, name) for name in names})
                        | nights({name: level(10, 0.8, name) for name in names}, first=30, driver="7.0"), recursive=True)
    (alert,) = alerts(daemon, state="open")
    assert (alert["run"], alert["time"], alert["commit"], alert["count"]) == (run["id"], day(30), "c30", 300)
    assert alert["attributes"] == {"driver": {"before": "6.4", "after": "7.0"}}
    changes = daemon.items(f"/alerts/{alert['id']}/changes")
    ratios = [change["before"] / change["after"] for change in changes]
    assert len({change["series"] for change in changes}) == 300 and ratios == sorted(ratios) and alert["changes"] == changes[:10]

    assert daemon.api("PATCH", f"/alerts/{alert['id']}", {"state": "acknowledged"})["state"] == "acknowledged"
    add_night(daemon, 40, dict.fromkeys(names, 0.8))
    assert alerts(daemon, state="open") == []
    assert [each["id"] for each in alerts(daemon, state="acknowledged")] == [alert["id"]]
    assert daemon.api("PATCH", f"/alerts/{alert['id']}", {"acknowledged": False})["state"] == "open"
    for body in ({}, {"state": "gone"}, {"state": "resolved"}, {"acknowledged": 1}, {"state": "open", "why": "x"}):
        daemon.api("PATCH", f"/alerts/{alert['id']}", body, expect=400)


def test_a_backfill_has_an_alert_for_each_night_that_got_worse(daemon):
    daemon.submit(nights({"a": level(20, 0.1) + level(20, 0.3) + level(20, 0.9)}), recursive=True)
    assert [alert["commit"] for alert in alerts(daemon, limit=1)] == ["c40", "c20"]
    assert alerts(daemon, testbed="other") == alerts(daemon, branch="other") == []


def test_an_alert_follows_its_change_and_goes_with_the_runs_behind_it(daemon):
    daemon.submit(nights({"a": level(30, 0.2)}), recursive=True)
    runs = [add_night(daemon, night, {"a": 0.8 + night / 1000}) for night in range(30, 34)]
    (alert,) = alerts(daemon)
    daemon.api("DELETE", f"/runs/{runs[0]['id']}")
    assert [(each["id"], each["run"], each["commit"]) for each in alerts(daemon)] == [(alert["id"], runs[1]["id"], "c31")]
    daemon.api("PATCH", f"/alerts/{alert['id']}", {"state": "acknowledged"})
    for run in runs[1:]:
        daemon.api("PATCH", f"/runs/{run['id']}", {"excluded": True})
    assert alerts(daemon) == []
    for run in runs[1:]:
        daemon.api("PATCH", f"/runs/{run['id']}", {"excluded": False})
    assert [(each["id"], each["state"]) for each in alerts(daemon)] == [(alert["id"], "acknowledged")]


def test_an_alert_outlasts_the_searched_points(daemon):
    daemon.submit(nights({"a": level(30, 0.2) + level(30, 0.8)}, first=-1100, lean=True), recursive=True)
    (alert,) = alerts(daemon)
    daemon.submit(nights({"a": level(1040, 0.8, 1)}, first=-1040, lean=True), recursive=True)
    assert alerts(daemon) == [alert]
    daemon.submit(nights({"a": level(6, 0.2)}, lean=True), recursive=True)
    assert [(each["id"], each["state"]) for each in alerts(daemon)] == [(alert["id"], "resolved")]


def token_for(daemon, role, project):
    with closing(sqlite3.connect(daemon.data_dir / "kernelgate.db")) as db, db:
        db.execute("INSERT INTO token (digest, name, role, project, initial, created) VALUES (?, ?, ?, ?, 0, 0)",
                   (hashlib.sha256(project.encode()).hexdigest(), project, role, project))
    return project


def test_a_projects_token_sees_no_other_projects_history(daemon):
    regress(daemon)
    series, alert = daemon.items("/series")[0]["id"], alerts(daemon)[0]["id"]
    stranger, writer = token_for(daemon, "admin", "stranger"), token_for(daemon, "write", "default")
    for route in ("/series", "/trends", "/alerts"):
        assert daemon.items(route, token=writer) and not daemon.items(route, token=stranger)
        daemon.get(route, project="default", token=stranger, expect=403)
    for route in (f"/series/{series}", f"/series/{series}/points", f"/series/{series}/changes",
                  f"/alerts/{alert}", f"/alerts/{alert}/changes"):
        daemon.get(route, token=writer, expect=200)
        daemon.get(route, token=stranger, expect=404)
    daemon.api("PATCH", f"/alerts/{alert}", {"state": "acknowledged"}, token=stranger, expect=404)
    daemon.api("PATCH", f"/alerts/{alert}", {"state": "acknowledged"}, token=writer, expect=403)
    assert len(alerts(daemon, state="open")) == 1


def test_the_command_shows_the_noisiest_series_and_fails_on_an_open_alert(daemon):
    assert trends(daemon, "--fail-on-alert").returncode == 2
    daemon.submit({"a.json": primbench({"quiet": 0.01}, algorithm="scan")})
    regress(daemon, ["a\x1b[2J"])
    gated, shown = trends(daemon, "--fail-on-alert"), trends(daemon)
    assert (gated.returncode, shown.returncode, gated.stdout) == (1, 0, shown.stdout)
    _, noisiest, quiet, *rest = shown.stdout.splitlines()
    assert "▃▃" in noisiest and "█" in noisiest and noisiest.endswith("stale")
    assert "scan: quiet" in quiet and "\x1b" not in shown.stdout
    assert "  changed driver: 6.4 -> 7.0" in rest and rest[-1] == "1 open alert"
    assert trends(daemon, "--fail-on-alert", "--benchmark=scan").returncode == 0

    answer = json.loads(trends(daemon, "--format=json", "--limit=1").stdout)
    assert (answer["series"], answer["alerts"]) == (daemon.items("/series", sort="noise")[:1], alerts(daemon))
    daemon.api("PATCH", f"/alerts/{answer['alerts'][0]['id']}", {"state": "acknowledged"})
    assert trends(daemon, "--fail-on-alert").returncode == 0


def test_the_command_leaves_out_pull_requests_unless_one_is_named(daemon):
    daemon.submit(nights({"a": [0.1]}), recursive=True, branch="release")
    for labels in {"branch": "pr/1"}, {"branch": "pr/2", "base": "release"}:
        daemon.submit(nights({"a": level(20, 0.2) + level(9, 0.8)}), recursive=True, **labels)
    done = trends(daemon, "--fail-on-alert")
    assert len(alerts(daemon)) == 2 and done.returncode == 0
    assert done.stdout.count(" on ") == done.stdout.count(" on release") == 1
    assert trends(daemon, "--fail-on-alert", "--branch=pr/1").returncode == 1
    daemon.submit(nights({"a": level(20, 0.2) + level(9, 0.8)}), recursive=True, branch="feature", base="release")
    assert len(alerts(daemon)) == 3 and trends(daemon, "--fail-on-alert").returncode == 1


@pytest.mark.parametrize("flag, named", [("--format=xml", "xml"), ("--limit=0", "limit"), ("--colour", "--colour")])
def test_the_command_names_a_bad_flag(daemon, flag, named):
    done = trends(daemon, flag)
    assert done.returncode == 2 and named in done.stderr
