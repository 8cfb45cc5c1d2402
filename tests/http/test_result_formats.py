"""What each format of benchmark results gives to history."""
import json
import statistics

import pytest
from support import SAMPLES, kernelgate, write_files
from support.history import day, points
from support.results import timings

TOOLS = SAMPLES / "benchmark-tools"


def submit(daemon, *arguments, **options):
    done = kernelgate("submit", *arguments, "--format=json", **options,
                      env={"KERNELGATE_SERVER": daemon.url, "KERNELGATE_TOKEN": daemon.token})
    return json.loads(done.stdout)


def test_pytest_benchmark_gives_a_series_for_each_test_whatever_its_file_is_called(daemon):
    results = json.loads((TOOLS / "pytest.json").read_text())
    daemon.submit({"0001_saved.json": json.dumps(results | {"datetime": "2025-01-01T00:00:00.351946"})})
    # Later versions name the CPU by another key, and give the time an offset.
    results["machine_info"] |= {"node": "runner-2", "cpu": {"brand_raw": results["machine_info"]["cpu"]["brand"]}}
    results["commit_info"]["id"] = "abc"
    daemon.submit({"0002_saved.json": json.dumps(results | {"datetime": "2025-01-02T01:00:00.5+01:00"})})
    stored = {series["specialization"]: series for series in daemon.items("/series")}
    assert len(daemon.items("/series")) == len(results["benchmarks"]) == 3
    for test in results["benchmarks"]:
        series, times = stored[test["name"]], test["stats"]["data"]
        first, second = points(daemon, series)
        assert (series["branch"], series["testbed"], series["benchmark"]) == ("main", "AMD EPYC", "test_sort.py")
        assert [(point["time"], point["commit"]) for point in (first, second)] == [(day(0), None), (day(1), "abc")]
        noise = 100 * statistics.stdev(times) / statistics.mean(times) if times[1:] else None
        assert [second[key] for key in ("time_seconds", "noise_percent", "samples")] == pytest.approx(
            [statistics.mean(times), noise, len(times)])
        assert second["attributes"]["host"] == "runner-2"


def test_the_timings_format_gives_its_figures_and_labels(daemon):
    text = timings({"4096": [99, 100, 101]}, "us", benchmark="gemm", testbed="trn2", date=day(3), branch="dev", commit="abc",
                   host="rack1", driver="2.21")
    assert daemon.submit({"a.json": text})["findings"] == []
    (series,) = daemon.items("/series")
    point = series["latest"]
    assert [series[key] for key in ("branch", "testbed", "benchmark", "specialization")] == ["dev", "trn2", "gemm", "4096"]
    assert [point[key] for key in ("time_seconds", "noise_percent", "samples", "threshold")] == pytest.approx([1e-4, 1, 3, 10])
    assert (point["time"], point["commit"], point["format"]) == (day(3), "abc", "timings")
    assert (point["attributes"]["host"], point["attributes"]["driver"]) == ("rack1", "2.21")


@pytest.mark.parametrize("text, message", [
    ('{"timings": [{"name": "a", "times": [1, 2]}]}', "expected ns, us, ms or s"),
    (timings({"a": [1, "2"]}), "/timings/0/times"), (timings({"a": [3, -1]}), "/timings/0/times"),
    (timings({"a": []}), "/timings/0/times"),
])
def test_timings_with_no_unit_or_bad_times_are_malformed(daemon, text, message):
    (finding,) = daemon.submit({"a.json": text})["findings"]
    assert finding["rule"] == "noise.malformed" and message in finding["message"]


@pytest.mark.parametrize("context, testbed", [
    ({}, "2 CPUs, L2 1 MiB, L3 32 MiB"), ({"cpu_model": "EPYC 9654"}, "EPYC 9654"), ({"gpu_name": "H100"}, "H100"),
    ({"num_cpus": None}, "unknown"),
])
def test_throwaway_runners_share_their_series_and_findings(daemon, context, testbed):
    recorded = json.loads((TOOLS / "google-once.json").read_text())
    rows = [recorded["benchmarks"][0] | {"real_time": time} for time in (1, 2)]
    fingerprints = set()
    for night in range(3):
        machine = {"host_name": f"runner-{night}", "mhz_per_cpu": 2500 + night, "date": day(night)}
        run = daemon.submit({"a.json": json.dumps({"context": recorded["context"] | context | machine, "benchmarks": rows})})
        fingerprints |= {finding["fingerprint"] for finding in run["findings"]}
    (series,) = daemon.items("/series")
    assert (series["testbed"], len(fingerprints)) == (testbed, 1)
    assert [point["attributes"]["host"] for point in points(daemon, series)] == ["runner-0", "runner-1", "runner-2"]


def test_submit_sends_the_thresholds_and_each_point_keeps_its_own(daemon, tmp_path):
    write_files(tmp_path, {"results/r.json": timings({name: [97, 100, 103] for name in "abc"}), "ci/limits.yaml": "a: 2\nb: 4\n"})
    for _ in range(2):
        run = submit(daemon, "auto", "results", "--noise-thresholds=ci/limits.yaml", cwd=tmp_path)
        assert [finding["subject"] for finding in run["findings"]] == ["unknown / r / a"]
    assert {series["specialization"]: [(point["threshold"], point["noisy"]) for point in points(daemon, series)]
            for series in daemon.items("/series")} == {"a": [(2, True)], "b": [(4, False)], "c": [(10, False)]}
    assert [(trend["noisy"], trend["total"]) for trend in daemon.items("/trends")] == [(1, 3)]


@pytest.mark.parametrize("checker, path", [("benchmark-noise", "gone.json"), ("auto", "alone/gone.json")])
def test_a_dangling_link_fails_through_submit_too(daemon, tmp_path, checker, path):
    write_files(tmp_path, {"a.json": timings({"a": [1, 1]}), "alone/log.txt": ""})
    (tmp_path / path).symlink_to("/nowhere/r.json")
    (finding,) = submit(daemon, checker, tmp_path)["findings"]
    assert (finding["rule"], finding["path"]) == ("input.unreadable", path)
