"""benchmark-noise through the command."""
import json
import random
import re
import subprocess
import sys

import pytest
from support import SAMPLES, SHARED, check, kernelgate, needs_shared, write_files
from support.results import primbench


def noise(target, *flags):
    return check("benchmark-noise", target, *flags)


def rules_of(report):
    return [finding["rule"] for finding in report["findings"]]


def random_results(chance):
    def entries():
        values = [0, 1, 0.5, 0.25, 0.05, 2.5, 1e-7, 1234.5] + [round(chance.lognormvariate(-1, 1), 4) for _ in range(8)]
        return {f"type: {index}": chance.choice(values) for index in range(chance.randint(1, 12))}

    sizes = [0, 1, 1023, 1024, 1075.9, "4096", 2**27 - 1, 2**27, 5 * 2**30, 2**52, 2**70]
    files = {
        f"{'n' * chance.randint(1, 30)}é{index}.json":
        primbench(entries(), settings={"size": chance.choice(sizes)}, indent=chance.choice([None, 4]))
        for index in range(chance.randint(1, 5))
    }
    if chance.random() < 0.2:
        files["killed.json"] = primbench(entries())[:-chance.randint(1, 200)]
    return files


def table_of(text):
    lines = [line.rstrip() for line in re.sub(r"\x1b\[\d+m", "", text[text.index("The noise threshold"):]).splitlines()]
    return lines[:3] + sorted(lines[3:])


@needs_shared
@pytest.mark.parametrize("seed", range(40))
@pytest.mark.slow
def test_table_and_exit_code_are_the_references(tmp_path, seed):
    chance = random.Random(seed)
    write_files(tmp_path, random_results(chance))
    flags = ["--json-dir", str(tmp_path), "--noise-threshold-percentage", chance.choice(["0", ".5", "1", "2.5", "2e3", "1234.5"])]
    flags += chance.choice([[], [], ["--accept-high-noise"], ["--no-accept-high-noise"]])
    theirs = subprocess.run([sys.executable, SHARED / "reference/benchmark_noise.py", *flags], capture_output=True, text=True)
    ours = kernelgate("check", "benchmark-noise", *flags)
    assert (ours.returncode, table_of(ours.stdout)) == (theirs.returncode, table_of(theirs.stdout))


def test_one_folder_may_mix_the_four_formats():
    report = check("auto", SAMPLES / "benchmarks", "--noise-threshold=1")
    assert rules_of(report) == ["noise.too-noisy"]
    assert {item["format"]: item["max"] for item in report["summary"]["per_file"].values()} == pytest.approx(
        {"primbench": 2.5, "google-benchmark": 0.5, "nvbench": 0.25, "hyperfine": 0.75})


def test_a_file_cut_short_is_located_and_the_others_are_judged(tmp_path):
    whole = primbench({"a": 2}, indent=4)
    report = noise(write_files(tmp_path, {"cut.json": whole[:whole.index('"noise_percent"')], "whole.json": whole}))
    cut, noisy = report["findings"]
    assert (cut["rule"], cut["line"]) == ("input.invalid-json", whole[:whole.index('"noise_percent"')].count("\n") + 1)
    assert noisy["message"] == "noise of 2% is over the threshold of 1% at /specializations/0: copy 'a'"
    assert noisy["subject"] == "MI300X / copy / size=134217728 / a"
    assert list(report["summary"]["per_file"]) == ["whole.json"]


def test_a_malformed_entry_says_what_was_found(tmp_path):
    report = noise(write_files(tmp_path, {"a.json": primbench({"a": "0.5", "b": 0.5}, indent=1)}))
    (finding,) = report["findings"]
    assert finding["message"] == "/specializations/0/noise_percent is '0.5'; expected a number"
    assert (tmp_path / "a.json").read_text().splitlines()[finding["line"] - 1].strip() == '"noise_percent": "0.5",'
    assert report["summary"]["total"] == 1


def test_a_fingerprint_follows_the_entry_and_not_its_place_or_figure(tmp_path):
    def fingerprint(entries, *flags, **general):
        (finding,) = noise(write_files(tmp_path, {"a.json": primbench(entries, **general)}), *flags)["findings"]
        return finding["fingerprint"]

    first = fingerprint({"a": 2})
    assert fingerprint({"b": 0.1, "a": 3}, indent=2) == first
    assert fingerprint({"a": 2}, "--testbed=MI300X", gpu="other") == first
    assert fingerprint({"a": 2}, gpu="other") != first
    assert fingerprint({"a": 2}, settings={"hot": True}) != first


HYPERFINE = '{"results": [{"command": "%s", "mean": 1, "stddev": %s}]}'


@pytest.mark.parametrize("before, after, flags, fixed", [
    (primbench({"a": 2}), primbench({"a": 0.1}), [], 1),
    (primbench({"a": 2}), primbench({"b": 0.1}), [], 0),
    (primbench({"a": 2}), primbench({"a": 0.1}, gpu="other"), [], 0),
    (primbench({"a": 2}), primbench({"a": float("nan")}), [], 0),
    (primbench({"a": 2}), primbench({"a": 0}, settings={"dry": True}), [], 0),
    (primbench({"a": 2}), "{", [], 0),
    (primbench({"a": 0.1, "b": 0.1}).replace('"b"', '"a"'), primbench({"a": 0.1}), [], 1),
    (HYPERFINE % ("a", 0.5), HYPERFINE % ("a", 0), [], 1),
    (HYPERFINE % ("a", 0.5), HYPERFINE % ("a", 0), ["--noise-threshold=1"], 1),
], ids=["quiet", "other-shard", "other-gpu", "unmeasured", "dry", "unreadable", "repeat-gone", "default-threshold", "threshold"])
def test_only_a_run_that_judged_the_entry_fixes_it(tmp_path, before, after, flags, fixed):
    results = write_files(tmp_path / "results", {"a.json": before})
    write_files(tmp_path, {"baseline": json.dumps(noise(results, "--noise-threshold=1")), "results/a.json": after})
    assert noise(results, "--baseline", tmp_path / "baseline", *flags)["counts"]["fixed"] == fixed


def test_recursive_finds_dated_folders_and_auto_recognises_them(tmp_path):
    write_files(tmp_path, {f"2025/01-0{day}/a.json": primbench({"a": day}) for day in (1, 2)})
    assert "recursive" in noise(tmp_path)["error"]
    report = check("auto", tmp_path, "--recursive")
    assert list(report["summary"]["per_file"]) == ["2025/01-01/a.json", "2025/01-02/a.json"]
    assert [finding["path"] for finding in report["findings"]] == ["2025/01-02/a.json"]


@pytest.mark.parametrize("value", ["1%", "-1", "+1", "nan", "inf", "1e999", "0x1", " 1", "1,5", ".", "1e"])
def test_a_threshold_is_a_plain_decimal(tmp_path, value):
    report = noise(write_files(tmp_path, {"a.json": primbench({"a": 0.1})}), f"--noise-threshold={value}")
    assert report["status"] == "error" and "noise-threshold" in report["error"]


def test_noise_barely_over_the_threshold_is_not_rounded_to_it(tmp_path):
    (finding,) = noise(write_files(tmp_path, {"a.json": primbench({"a": 1.00000001})}))["findings"]
    assert "noise of 1.0000000" in finding["message"]


@pytest.mark.parametrize("unit", ["ns", "us", "ms", "s"])
@pytest.mark.parametrize("percent", [1, 2, 5])
def test_google_noise_equal_to_the_threshold_passes_in_any_unit(tmp_path, unit, percent):
    rows = [{"name": "a", "real_time": time} for time in (100 - percent, 100, 100 + percent)]
    rows += [{"name": "b", "run_type": "aggregate", "aggregate_name": name, "real_time": time}
             for name, time in (("mean", 100), ("stddev", percent))]
    text = json.dumps({"context": {}, "benchmarks": [{**row, "time_unit": unit} for row in rows]})
    report = noise(write_files(tmp_path, {"a.json": text}), f"--noise-threshold={percent}")
    assert (report["status"], report["summary"]["per_file"]["a.json"]["mean"]) == ("passed", percent)


def test_overlong_names_stay_apart(tmp_path):
    report = noise(write_files(tmp_path, {"a.json": primbench({"é" * 5000 + end: 2 for end in "ab"})}))
    assert rules_of(report) == ["noise.too-noisy"] * 2
    assert len({finding["subject"] for finding in report["findings"]}) == 2


def test_names_stay_text_in_the_table(tmp_path):
    write_files(tmp_path, {"::error::\x1b[2J.json": primbench({"a": 0.1})})
    text = kernelgate("check", "benchmark-noise", tmp_path).stdout
    assert "\x1b" not in text and text.splitlines()[-1].startswith("./::error::")


def test_the_report_is_the_same_at_any_thread_count(tmp_path):
    write_files(tmp_path, {f"{index}.json": primbench({f"n{n}": n * index / 99 for n in range(30)}) for index in range(40)})
    assert noise(tmp_path, "--jobs=1") == noise(tmp_path, "--jobs=4")


def test_any_value_in_any_place_gives_a_verdict(tmp_path):
    """Every value of a file of each format is replaced in turn by values of other types."""
    def mutations(node):
        yield from (None, True, "", "x\ud800\0", -1, 1e308, 10**400, float("nan"), [], [None], {}, {"a": [{}]})
        for key, value in (node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()):
            for changed in mutations(value):
                copy = node.copy()
                copy[key] = changed
                yield copy

    row = {"name": "a", "family_index": 0, "real_time": 1, "time_unit": "ns", "bytes_per_second": 1}
    tag = {"tag": "nv/cpu_only/time/cpu/stdev/relative", "data": [{"name": "value", "value": "0.1"}]}
    seeds = [
        json.loads(primbench({"a": 2}, date="2025-01-01T00:00:00Z")),
        {"context": {"executable": "a/b", "num_cpus": 2, "caches": [{"level": 2, "size": 1024}]},
         "benchmarks": [row, row, {**row, "run_type": "aggregate", "aggregate_name": "cv"}]},
        {"meta": {"version": {"json": {"major": 1}}}, "devices": [{"id": 0, "name": "g"}],
         "benchmarks": [{"name": "b", "states": [{"name": "s", "device": 0, "summaries": [tag]}]}]},
        {"results": [{"command": "c", "mean": 1, "stddev": 1, "times": [1], "exit_codes": [0], "parameters": {"n": "1"}}]},
        {"machine_info": {"cpu": {"brand": "c"}},
         "benchmarks": [{"fullname": "a::b", "stats": {"mean": 1, "stddev": 1, "rounds": 2}}]},
        {"unit": "s", "timings": [{"name": "a", "times": [1, 2], "error": ""}]},
    ]
    files = {f"{index}.json": json.dumps(mutant) for index, mutant in enumerate(m for seed in seeds for m in mutations(seed))}
    report = noise(write_files(tmp_path, files), "--noise-threshold=1")
    stopped = {finding["path"] for finding in report["findings"] if finding["severity"] == "error"}
    assert set(report["summary"]["per_file"]) | stopped == set(files)
