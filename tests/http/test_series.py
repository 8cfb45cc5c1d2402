"""Measurements become series: what is stored, and how it is read back."""
import csv
import io
import json
import random

import pytest
from support import SHARED, needs_shared
from support.history import day, level, nights, points
from support.results import primbench

HYPERFINE = '{"results": [{"command": "ls", "mean": 2, "stddev": %s}]}'


def noise_of(listed):
    return [point["noise_percent"] for point in listed]


@needs_shared
def test_real_files_give_the_expected_measurements(daemon):
    folder = SHARED / "data/benchmarks"
    cases = [json.loads(line) for line in (folder / "expected.jsonl").read_text().splitlines()]
    assert len(cases) == 12
    for number, case in enumerate(cases):
        tool, name = case["file"].split("/")
        # The expected values are those of 0.1.0, which the two upgrade steps bring back.
        options = case["options"] | {"extra-checks": "warn"} | ({"testbed": "vm"} if tool == "google-benchmark" else {})
        run = daemon.submit({name: (folder / case["file"]).read_bytes()}, branch=number, **options)
        assert run["status"] == case["expect"]["status"]
        stored = sorted(daemon.items("/series", branch=number), key=lambda series: series["id"])
        assert len(stored) == len(case["measurements"])
        for series, expected in zip(stored, case["measurements"]):
            (point,) = points(daemon, series)
            assert {key: {**series, **point}[key] for key in expected} == pytest.approx(expected, rel=1e-9)


def test_a_point_has_what_its_file_said(daemon):
    result = primbench({"a": (2.5, 0.004)}, date="2025-03-01T02:00:00+02:00", commit_hash="abc", branch_name="dev")
    run = daemon.submit({"a.json": result})
    (series,) = daemon.items("/series")
    assert series["latest"] == {
        "run": run["id"], "time": "2025-03-01T00:00:00Z", "commit": "abc", "noise_percent": 2.5, "noisy": True, "threshold": 1,
        "time_seconds": 0.004, "bytes_per_second": 67108900000, "items_per_second": 33554400000, "samples": 40,
        "noise_timeout": False, "start_celsius": 49, "end_celsius": 51, "format": "primbench",
        "attributes": {"host": "rack1", "architecture": "gfx942", "pci_id": "0000:83:00.0", "runtime": "6.4", "driver": "6.4",
                       "compiler": "clang 19.0.0"},
    }
    assert (series["branch"], series["testbed"], series["variant"]) == ("dev", "MI300X", "size=134217728")
    assert daemon.get(f"/series/{series['id']}") == series


def test_the_requests_labels_override_the_files(daemon):
    text = primbench({"a": 2}, date=day(0), commit_hash="abc", branch_name="dev")
    run = daemon.submit({"a.json": text}, time=day(5), commit="def", branch="main", testbed="lab")
    (series,) = daemon.items("/series")
    assert (series["branch"], series["testbed"]) == ("main", "lab")
    assert (series["latest"]["time"], series["latest"]["commit"]) == (day(5), "def")
    assert run["findings"][0]["subject"].startswith("lab / ")


def test_a_date_in_the_future_is_not_believed(daemon):
    run = daemon.submit({"a.json": primbench({"a": 0.1}, date="2999-01-01T00:00:00Z")})
    assert daemon.items("/series")[0]["latest"]["time"] == run["time"] < "2999"


def test_backfill_in_any_order_equals_one_recursive_upload(daemon):
    files = nights({"a": [n / 10 for n in range(8)], "b": [0.5] * 8})
    for name in random.Random(1).sample(list(files), len(files)):
        daemon.submit({"copy.json": files[name]}, branch="shuffled")
    assert daemon.submit(files, branch="whole", recursive=True)["time"] == day(7)

    def seen(branch):
        lists = [points(daemon, series) for series in daemon.items("/series", branch=branch)]
        rows = daemon.items("/trends", branch=branch)
        return [[{**item, "run": 0, "branch": 0} for item in items] for items in (*lists, rows)]

    assert seen("shuffled") == seen("whole")
    a, _, rows = seen("whole")
    assert [(point["time"], point["commit"], point["noise_percent"]) for point in a] == [
        (day(n), f"c{n}", n / 10) for n in range(8)]
    assert [row["max"] for row in rows] == [0.5] * 6 + [0.6, 0.7]


def test_a_file_without_a_commit_does_not_get_that_of_another(daemon):
    daemon.submit({"old.json": primbench({"a": 0.1}, date=day(0)), **nights({"a": [0.2]}, first=100)}, recursive=True)
    assert [point["commit"] for point in points(daemon, daemon.items("/series")[0])] == [None, "c100"]


def test_a_dated_folder_dates_files_that_have_no_date(daemon):
    daemon.submit({f"2025/{day(n)[:10]}/ls.json": HYPERFINE % n for n in range(3)}, recursive=True)
    assert [(point["time"], point["noise_percent"]) for point in points(daemon, daemon.items("/series")[0])] == [
        (day(n), 50 * n) for n in range(3)]


def test_a_file_sent_again_adds_nothing_unless_it_is_for_another_time_or_series(daemon):
    files = {"ls.json": HYPERFINE % 1}
    for labels, counts in [({"time": day(1)}, [1]), ({"time": day(1)}, [1]), ({}, [1]),
                           ({"time": day(2)}, [2]), ({"testbed": "z"}, [2, 1])]:
        daemon.submit(files, **labels)
        assert [series["points"] for series in daemon.items("/series")] == counts
    assert len(daemon.items("/trends")) == 3


def test_shards_gpus_and_variants_are_kept_apart(daemon):
    daemon.submit({"a.json": primbench({"a": 0.1}), "hot.json": primbench({"a": 3}, settings={"hot": True})}, time=day(0))
    daemon.submit({"a.json": primbench({"b": 0.2})}, time=day(0))
    daemon.submit({"a.json": primbench({"a": 0.3}, gpu="MI210")}, time=day(0))
    assert [(s["testbed"], s["variant"], s["specialization"], s["median_noise"], s["stale"])
            for s in daemon.items("/series", sort="noise")] == [
        ("MI300X", "size=134217728, hot", "a", 3, False), ("MI210", "size=134217728", "a", 0.3, False),
        ("MI300X", "size=134217728", "b", 0.2, False), ("MI300X", "size=134217728", "a", 0.1, False),
    ]
    assert [(r["testbed"], r["noisy"], r["total"], r["mean"], r["max"]) for r in daemon.items("/trends")] == [
        ("MI300X", 1, 2, 1.55, 3), ("MI300X", 0, 1, 0.2, 0.2), ("MI210", 0, 1, 0.3, 0.3)]
    queries = {"testbed": "MI210"}, {"q": "HOT"}, {"q": "%"}, {"benchmark": "cop"}
    assert [len(daemon.items("/series", **query)) for query in queries] == [1, 1, 0, 0]


def test_a_search_takes_a_name_as_any_page_or_command_shows_it(daemon):
    daemon.submit({"a.json": primbench({"Key: É<int>": 0.1, "other": 0.1, "another": 0.1})})
    for text in ("copy key: é<INT>", "copy: Key: É<int> (MI300X, size=134217728)",
                 "MI300X / copy / size=134217728 / Key: É<int>", "copy K…<int>"):
        assert [series["specialization"] for series in daemon.items("/series", q=text)] == ["Key: É<int>"], text
    assert [len(daemon.items("/series", q=text, limit=1)) for text in ("mi300x", "300", "other")] == [3, 0, 2]


def test_the_end_of_a_range_moves_no_change(daemon):
    daemon.submit(nights({"a": level(30, 0.2) + level(10, 0.8)}), recursive=True)
    whole = daemon.items("/series/1/changes")
    assert [daemon.items("/series/1/changes", to=day(last)) for last in (29, 30, 31, 32)] == [[], whole, whole, whole]


def test_a_run_gives_a_series_one_measurement_for_a_time(daemon):
    daemon.submit({"a.json": primbench({"a": 0.1}), "b.json": primbench({"a": 0.2})}, time=day(0))
    assert [(series["points"], series["recent_noise"]) for series in daemon.items("/series")] == [(1, [0.1])]
    assert [row["total"] for row in daemon.items("/trends")] == [1]


def test_broken_and_dry_files_leave_the_others_measurements(daemon):
    run = daemon.submit({"cut.json": primbench({"x": 0.1}, indent=1)[:-40],
                         "dry.json": primbench({"y": 0}, settings={"dry": True}),
                         "good.json": primbench({"a": 0.1, "b": "fast", "c": float("nan")})})
    assert [(f["rule"], f["path"]) for f in run["findings"] if f["severity"] == "error" and f["line"]] == [
        ("input.invalid-json", "cut.json"), ("noise.dry-run", "dry.json"), ("noise.malformed", "good.json")]
    assert [(series["specialization"], series["recent_noise"]) for series in daemon.items("/series", sort="noise")] == [
        ("a", [0.1]), ("c", [None])]


def test_excluding_is_reversible_and_deleting_is_not(daemon):
    daemon.submit({"a.json": primbench({"a": 0.2})}, time=day(0))
    bad = {"a.json": primbench({"a": 0.8, "b": 0.9})}
    route = f"/runs/{daemon.submit(bad, time=day(30))['id']}"

    def seen():
        listed = [(s["points"], s["median_noise"], s["stale"], noise_of(points(daemon, s))) for s in daemon.items("/series")]
        return listed, len(daemon.items("/trends"))

    whole, without = ([(2, 0.5, False, [0.2, 0.8]), (1, 0.9, False, [0.9])], 2), ([(1, 0.2, False, [0.2])], 1)
    for excluded in (True, True, False, True, False):
        daemon.api("PATCH", route, {"excluded": excluded})
        assert seen() == (without if excluded else whole)
    daemon.api("PATCH", route, {"excluded": True})
    daemon.submit(bad, time=day(30))
    assert seen() == without
    daemon.api("DELETE", route)
    assert seen() == without
    daemon.submit(bad, time=day(30))
    assert seen() == whole


def test_a_series_that_stopped_reporting_is_stale_until_it_returns(daemon):
    daemon.submit(nights({"daily": [0.1] * 12, "late": [0.1] * 10, "stopped": [0.1] * 8}), recursive=True)
    daemon.submit({"a.json": primbench({"daily": 0.1})}, time=day(300), branch="other")
    assert [series["stale"] for series in daemon.items("/series", branch="main")] == [False, False, True]
    daemon.submit({"a.json": primbench({"stopped": 0.1})}, time=day(11))
    assert not any(series["stale"] for series in daemon.items("/series"))


def test_ranges_pages_and_buckets(daemon):
    daemon.submit(nights({"a": list(range(60)), "b": [0] * 60, "c": [0] * 60}), recursive=True)
    daemon.submit({"a.json": primbench({"a": 100})}, time=day(3))
    series = daemon.items("/series")[0]
    everything = [0, 1, 2, 3, 100, *range(4, 60)]
    assert noise_of(points(daemon, series, limit=4)) == everything
    assert noise_of(points(daemon, series, limit=1, from_=day(2), to=day(3))) == [2, 3, 100]
    assert noise_of(points(daemon, series, last=3, to=day(10))) == [8, 9, 10]
    assert [row["max"] for row in daemon.items("/trends", limit=4)] == everything
    assert [row["max"] for row in daemon.items("/trends", last=2)] == [58, 59]
    assert daemon.items("/series", limit=1) == daemon.items("/series")
    assert series["median_noise"] == 49.5

    months = points(daemon, series, bucket="month", limit=1)
    assert months[0] == {"time": day(0), "count": 32, "min": 0, "median": 15.5, "p95": 30, "max": 100}
    assert [(month["time"], month["count"]) for month in months[1:]] == [(day(31), 28), (day(59), 1)]
    assert [(week["time"], week["count"]) for week in points(daemon, series, bucket="week")[:2]] == [(day(-2), 6), (day(5), 7)]
    assert [d["max"] for d in points(daemon, series, bucket="day", metric="time_seconds", limit=7)] == [0.001] * 60


@pytest.mark.parametrize("name", ["=HYPERLINK(\"x\",1)", "+1", "-1", "@A1", " =1", "\t=1"])
def test_a_name_stays_text_in_the_csv(daemon, name):
    daemon.submit({"a.json": primbench({name: 0.1}, algorithm="a,\nb", driver=name)}, commit="=1")
    for query in ({}, {"bucket": "day"}):
        reply = daemon.request("GET", f"/api/v1/series/{daemon.items('/series')[0]['id']}/points", format="csv", **query)
        (row,) = csv.DictReader(io.StringIO(reply.text, newline=""))
        assert reply.headers["Content-Type"].startswith("text/csv")
        assert (row["specialization"], row["benchmark"]) == ("'" + name, "a,\nb")
        expected = {"median": "0.1"} if query else {"noise_percent": "0.1", "commit": "'=1", "driver": "'" + name}
        assert {column: row[column] for column in expected} == expected


def test_the_csv_has_a_points_figures_as_its_file_wrote_them(daemon):
    text = primbench({"a": 0.1}).replace('"start": 49', '"start": 49.3').replace('timeout": false', 'timeout": true')
    daemon.submit({"a.json": text}, time="2025-01-01T15:00:00Z")
    route = f"/api/v1/series/{daemon.items('/series')[0]['id']}/points"
    (row,) = csv.DictReader(io.StringIO(daemon.request("GET", route, format="csv", to="2025-01-01").text))
    assert [row[key] for key in ("samples", "noise_timeout", "start_celsius", "end_celsius", "host")] == [
        "40", "true", "49.3", "51", "rack1"]


def test_a_long_series_comes_whole_as_csv_and_its_changes_count_from_its_start(daemon):
    chance = random.Random(2)
    values = [round((0.2 if n < 1100 else 0.6) * chance.lognormvariate(0, 0.1), 4) for n in range(1200)]
    daemon.submit(nights({"a": values}, first=-1200), recursive=True)
    (series,) = daemon.items("/series")
    route = f"/series/{series['id']}"
    assert len(daemon.request("GET", "/api/v1" + route + "/points", format="csv").text.splitlines()) == 1201
    assert sum(bucket["count"] for bucket in points(daemon, series, bucket="week", limit=1000)) == 1200
    assert [change["index"] for change in daemon.items(route + "/changes")] == [1100]
    assert daemon.items(route + "/changes", to=day(-150)) == []


@pytest.mark.parametrize("route, query", [
    ("/series", {"sort": "size"}), ("/series", {"cursor": "x"}), ("/trends", {"from": "yesterday"}), ("/trends", {"last": 0}),
    ("/trends", {"last": 5, "limit": 5}), ("/series/{}/points", {"bucket": "year"}), ("/series/{}/points", {"format": "xml"}),
    ("/series/{}/points", {"last": 5, "bucket": "day"}), ("/series/{}/changes", {"metric": "speed"}),
    ("/alerts", {"state": "closed"}),
])
def test_a_bad_parameter_is_named(daemon, route, query):
    daemon.submit({"a.json": primbench({"a": 0.1})})
    reply = daemon.request("GET", "/api/v1" + route.format(daemon.items("/series")[0]["id"]), **query)
    assert reply.status == 400 and next(iter(query)) in reply.json["detail"]
