"""Series that have times and no noise, as hipblaslt-bench gives them."""
import csv
import random
import re

import pytest
from support.daemon import API
from support.history import alerts, day, trends
from support.pages import page
from support.results import timings
from support.rocm_bench import call, kernel, name, row

SIZES = range(64, 576, 64)


def log(night, retuned=(), sizes=SIZES):
    chance = random.Random(night)
    return {"bench.log": call(*(row(m, m * (2 if m in retuned else 1) * chance.gauss(1, 0.004), index=night + m,
                                    tile="64x64x64" if m in retuned else "256x256x64") for m in sizes), version=f"v{night}")}


def send(daemon, nights, **figures):
    return [daemon.submit(log(night, **figures), time=day(night), commit=f"c{night}") for night in nights]


def test_nights_pass_with_one_violation_and_a_request_that_doubles_one_time_fails(daemon):
    runs = send(daemon, range(10))
    assert {(run["gate"], run["counts"]["warnings"]) for run in runs} == {("passed", 1)} and len(daemon.items("/violations")) == 1
    run = daemon.submit(log(10, [128]), branch="pr/1", base="main")
    (error,) = [finding for finding in run["findings"] if finding["severity"] == "error"]
    assert run["gate"] == "failed" and error["subject"].endswith(name(128)) and "to …MT64x64x64…" in error["message"]
    first, second, *_ = daemon.items(f"/runs/{run['id']}/comparison")
    assert first["attributes"] == {"kernel": {"before": kernel("256x256x64"), "after": kernel("64x64x64")}}
    assert "attributes" not in second and "(other kernel)" in page(daemon, run["url"]).text


def test_the_views_show_flops_worst_first_and_an_alert_names_the_kernel(daemon):
    send(daemon, range(20))
    send(daemon, range(20, 24), retuned=[256])
    (alert,) = alerts(daemon, distinct=True)
    assert (alert["commit"], alert["count"], set(alert["attributes"])) == ("c20", 1, {"kernel", "library"})
    worst = daemon.items("/series", sort="time")[0]
    assert (worst["specialization"], worst["flops"], worst["time_change"]) == (name(256), True, pytest.approx(2, rel=0.02))
    assert worst["latest"]["attributes"] == {"architecture": "gfx942:sramecc+:xnack-", "library": "100200 v23",
                                             "kernel": kernel("64x64x64")}
    _, first, *rest = trends(daemon).stdout.splitlines()
    assert name(256) in first and "GFLOPS" in first and "  changed kernel: …MT256x256x64… -> …MT64x64x64…" in rest
    for address in "/noise", "/series":
        text = page(daemon, address).text
        assert text.index(name(256)) < text.index(name(64)) and "GFLOPS" in text and "–" not in text
    for address in f"/series/{worst['id']}", f"/series/{worst['id']}?from={day(20)[:10]}":
        shown = page(daemon, address)
        assert ">FLOPS<" in shown.source and "class='event' x1" in shown.source
        assert "kernel …MT256x256x64… → …MT64x64x64…" in shown.text
    assert "kernel …MT256x256x64… → …MT64x64x64…" in page(daemon, "/alerts").text


def test_repeated_calls_give_noise_and_still_show_flops(daemon):
    daemon.submit({"bench.log": call(row(64, 5)) + call(row(64, 5.1))})
    for text in trends(daemon).stdout, page(daemon, "/noise").text:
        assert "1.40%" in text and "13.29 TFLOPS" in text


def test_a_charts_dates_stand_at_their_points(daemon):
    send(daemon, range(7), sizes=[64])
    labels = re.findall(r"x='([\d.]+)%'[^>]*>(\d) Jan<", page(daemon, "/series/1").source)
    assert [(round(float(x) * 6 / 100, 2), int(date) - 1) for x, date in labels] == [(night, night) for night in (0, 2, 3, 5, 6)]


def test_lost_benchmarks_are_counted_against_the_run_that_last_measured_the_others(daemon):
    def lost(sizes, **labels):
        run = daemon.submit(log(99, sizes=sizes), **labels)
        return [(finding["severity"], finding["message"].split()[0]) for finding in run["findings"] if "lost" in finding["rule"]]

    send(daemon, [0])
    send(daemon, [1], sizes=SIZES[:5])
    request = {"branch": "pr/1", "base": "main"}
    assert lost(SIZES[:5], **request) == lost(SIZES[5:], **request) == []
    assert lost(SIZES[:2], **request) == [("warning", "3")] and lost(SIZES[1:7], **request) == [("warning", "2")]
    assert lost(SIZES[:2]) == []


def test_an_alert_of_a_series_that_is_no_longer_measured_is_marked_and_counts_on_its_own_branch(daemon):
    send(daemon, range(20))
    send(daemon, range(20, 24), retuned=[64])
    assert [alert["stale"] for alert in alerts(daemon)] == [False] and "1 open alert" in page(daemon, "/").text
    send(daemon, range(24, 27), sizes=SIZES[1:])
    assert [(alert["state"], alert["stale"]) for alert in alerts(daemon)] == [("open", True)]
    assert "No longer measured" in page(daemon, "/alerts").text and "no longer measured" in trends(daemon).stdout
    daemon.submit(log(0), branch="develop", default_branch="develop")
    assert "open alert" not in page(daemon, "/").text


def test_the_csv_of_an_overlay_has_all_its_series(daemon):
    for testbed in "one", "two":
        daemon.submit({"a.json": timings({"a": [1, 1]})}, testbed=testbed)
    link = daemon.request("GET", "/series/1?across=testbeds&format=csv").headers["Location"]
    assert [each["testbed"] for each in csv.DictReader(daemon.request("GET", link).text.splitlines())] == ["one", "two"]
    assert daemon.request("GET", f"{API}/series/1/points?across=testbeds").status == 400
