"""What benchmark-noise fails with no options, and which JSON files `auto` gives to it."""
import json
import shutil

import pytest
from support import SAMPLES, check, kernelgate, write_files
from support.results import primbench, timings

# Google Benchmark 1.7.1, hyperfine 1.15.0 and pytest-benchmark 3.2.2 wrote these.
RECORDED = {path.stem: path.read_text() for path in (SAMPLES / "benchmark-tools").iterdir()}
QUIET = timings({"a": [1, 1.001]})
RESULTS = {path.stem: path.read_text() for path in (SAMPLES / "benchmarks").iterdir()} | {
    "pytest": RECORDED["pytest"], "timings": QUIET}


def errors_of(report):
    return [(finding["rule"], finding["path"]) for finding in report["findings"] if finding["severity"] == "error"]


def google(*rows, **context):
    return json.dumps({"context": context, "benchmarks": [{"name": "a", **row} for row in rows]})


def nvbench(*states):
    return json.dumps({"meta": {"version": {"json": {"major": 1}}}, "devices": [],
                       "benchmarks": [{"name": "b", "states": states}]})


def state(mean, noise):
    figures = {"nv/cold/time/gpu/mean": mean, "nv/cold/time/gpu/stdev/relative": noise}
    return {"summaries": [{"tag": tag, "data": [{"name": "value", "value": value}]} for tag, value in figures.items()]}


def skipped(reason):
    return {"is_skipped": True, "skip_reason": reason}


FAULTS = {
    "noisy": (google({"real_time": 5}, {"real_time": 10}, {"real_time": 17}), "too-noisy", "over the default threshold of 10%"),
    "google-failed": (RECORDED["google-failed"], "benchmark-failed", "wrong result"),
    "hyperfine-failed": (RECORDED["hyperfine-failed"], "benchmark-failed", "exit code 1"),
    "nvbench-crashed": (nvbench(skipped("Unexpected error: out of memory")), "benchmark-failed", "out of memory"),
    "timings-failed": ('{"unit": "s", "timings": [{"name": "a", "error": "wrong sum"}]}', "benchmark-failed", "wrong sum"),
    "entries-lost": (primbench({"a": 0.1}, specialization_count=2), "count-mismatch", "the file lists 1"),
    "google-once": (RECORDED["google-once"], "nothing-judged", "--benchmark_repetitions"),
    "hyperfine-once": (RECORDED["hyperfine-once"], "nothing-judged", "--runs"),
    "pytest-once": (RECORDED["pytest-once"], "nothing-judged", "--benchmark-min-rounds"),
    "timings-once": (timings({"a": [1]}), "nothing-judged", "two or more"),
    "nvbench-few": (nvbench(state("1", "inf")), "nothing-judged", "--min-samples"),
    "all-skipped": (nvbench(skipped("no device")), "nothing-judged", "skipped"),
    "nvbench-zero": (nvbench(state("0", "0")), "nothing-judged", "every mean time is 0"),
    "google-zero": (google({"real_time": 0}, {"real_time": 0}), "nothing-judged", "every mean time is 0"),
    "primbench-zero": (primbench({"a": 0}).replace('"gpu": 1.0', '"gpu": 0'), "nothing-judged", "every mean time is 0"),
    "infinite": ('{"results": [{"command": "a", "mean": Infinity, "stddev": 1}]}', "nothing-judged", "not finite"),
    "dry": (primbench({"a": 0}, settings={"dry": True}), "dry-run", "without --dry"),
}


@pytest.mark.parametrize("text, rule, words", FAULTS.values(), ids=FAULTS)
def test_a_fault_fails_by_default_and_passes_with_upstreams_exit_status(tmp_path, text, rule, words):
    write_files(tmp_path, {"a.json": text})
    report = check("benchmark-noise", tmp_path)
    assert errors_of(report) == [(f"noise.{rule}", "a.json")]
    (message,) = (finding["message"] for finding in report["findings"] if finding["severity"] == "error")
    assert words in message
    assert ("accept-high-noise" in message) == (rule in ("nothing-judged", "dry-run"))
    assert check("benchmark-noise", tmp_path, "--extra-checks=warn")["status"] == "passed"
    only_recorded = check("benchmark-noise", tmp_path, "--accept-high-noise")
    assert only_recorded["status"] == ("failed" if rule in ("benchmark-failed", "count-mismatch") else "passed")
    assert f"noise.{rule}" in {finding["rule"] for finding in only_recorded["findings"]}
    assert not any("accept-high-noise" in finding["message"] for finding in only_recorded["findings"])


@pytest.mark.parametrize("text, flags", [(timings({"a": [1, 2]}), ["--noise-threshold=10"]), (primbench({"a": 2}), [])])
def test_a_threshold_that_was_given_holds_under_extra_checks_warn(tmp_path, text, flags):
    report = check("benchmark-noise", write_files(tmp_path, {"a.json": text}), "--extra-checks=warn", *flags)
    assert errors_of(report) == [("noise.too-noisy", "a.json")]


def test_a_skip_on_purpose_is_no_fault(tmp_path):
    report = check("benchmark-noise", write_files(tmp_path, {"a.json": nvbench(state("1", "0.01"), skipped("too large"))}))
    assert (report["findings"], report["summary"]["skipped"]) == ([], 1)


@pytest.mark.parametrize("enabled", [True, False])
def test_cpu_scaling_is_a_warning(tmp_path, enabled):
    text = google({"real_time": 1}, {"real_time": 1}, cpu_scaling_enabled=enabled)
    report = check("benchmark-noise", write_files(tmp_path, {"a.json": text}))
    found = [(finding["rule"], finding["severity"]) for finding in report["findings"]]
    assert found == [("noise.cpu-scaling", "warning")] * enabled


@pytest.mark.parametrize("given, shown", [("0.001", "0.001%"), ("0.25", "0.25%"), ("1", "1.0%")])
def test_a_threshold_is_shown_as_it_was_given(tmp_path, given, shown):
    write_files(tmp_path, {"a.json": timings({"a": [1, 1]})})
    command = ["check", "benchmark-noise", tmp_path, f"--noise-threshold={given}"]
    assert f"The noise threshold is {shown}\n" in kernelgate(*command).stdout
    assert f">{shown.rstrip('%')}" in kernelgate(*command, "--format=html").stdout


@pytest.mark.parametrize("checker, path", [("benchmark-noise", "gone.json"), ("auto", "gone.json"), ("auto", "alone/gone.json")])
def test_a_dangling_link_is_an_error(tmp_path, checker, path):
    write_files(tmp_path, {"a.json": QUIET, "alone/log.txt": ""})
    (tmp_path / path).symlink_to("nowhere.json")
    assert errors_of(check(checker, tmp_path)) == [("input.unreadable", path)]


@pytest.mark.parametrize("text", RESULTS.values(), ids=RESULTS)
def test_auto_reports_a_result_file_that_is_alone_in_its_folder_wherever_it_is_cut(tmp_path, text):
    text = text.rstrip()
    cuts = {0, 1, 5, *range(12, len(text), len(text) // 40), len(text) - 1}
    broken = {f"{cut}/r.json": text[:cut] for cut in cuts}
    broken |= {"utf-16/r.json": text.encode("utf-16"), "zeroed/r.json": bytes(500), "logged/r.json": "Running...\n" + text}
    report = check("auto", write_files(tmp_path, {"good/a.json": QUIET, **broken}))
    assert sorted(errors_of(report)) == sorted(("input.invalid-json", path) for path in broken)


def test_auto_reads_a_large_result_file_whole_or_cut(tmp_path):
    text = primbench({f"n{index}": 0.1 for index in range(1000)} | {"last": 5})
    report = check("auto", write_files(tmp_path, {"cut/r.json": text[:-9], "whole/r.json": text}))
    assert errors_of(report) == [("input.invalid-json", "cut/r.json"), ("noise.too-noisy", "whole/r.json")]


def test_auto_takes_any_broken_file_among_results_for_one_of_them(tmp_path):
    report = check("auto", write_files(tmp_path, {"a.json": QUIET, "b.json": "Killed", "notes/b.json": "Killed"}))
    assert errors_of(report) == [("input.invalid-json", "b.json")]


UNRELATED = {
    "package.json": '{"name": "x"}',
    "CMakePresets.json": '{"version": 3}',
    "tsconfig.json": "// A comment\n{}",
    "list.json": "[]",
    "lint.json": '{"results": [], "errors": []}',
    "steps.json": '{"results": [{"command": "make", "status": 0}]}',
    "staff.json": '{"specializations": ["compilers"]}',
    "profile.json": '{"unit": "ms", "timings": {"load": 3}}',
    "large.json": json.dumps({"results": [{"command": "make", "log": "x" * 100000}]}),
    ".cmake/api/v1/query/query.json": "",
    "node_modules/parser/broken.json": "{",
}


@pytest.mark.parametrize("folder", ["results", "src"])
@pytest.mark.parametrize("flags", [[], ["--recursive"]])
def test_auto_passes_over_unrelated_json(tmp_path, folder, flags):
    write_files(tmp_path, {"results/a.json": QUIET} | {f"{folder}/{name}": text for name, text in UNRELATED.items()})
    (tmp_path / folder / "compile_commands.json").symlink_to("build/compile_commands.json")
    report = check("auto", tmp_path, *flags)
    assert (report["checker"], report["findings"], report["summary"]["files"]) == ("benchmark-noise", [], 1)


@pytest.mark.parametrize("folder", ["results", "src"])
def test_auto_reads_only_the_start_of_a_large_unrelated_file(tmp_path, folder):
    """Read whole, this file would be over the limit; parsed, it would be invalid."""
    shutil.copytree(SAMPLES / "logic/good", tmp_path / "logic")
    write_files(tmp_path, {"results/a.json": QUIET, f"{folder}/trace.json": '{"traceEvents": ['})
    with open(tmp_path / folder / "trace.json", "r+b") as trace:
        trace.truncate(1 << 30)
    report = check("auto", tmp_path)
    assert (errors_of(report), len(report["parts"])) == ([], 2)


def test_auto_finds_a_formats_keys_after_long_metadata(tmp_path):
    text = json.dumps({"env": "v" * 70000} | json.loads(timings({"a": [1, 2]})))
    assert errors_of(check("auto", write_files(tmp_path, {"a.json": text}))) == [("noise.too-noisy", "a.json")]


def test_an_empty_json_file_is_no_result_in_a_tree_that_has_none(tmp_path):
    shutil.copytree(SAMPLES / "library", tmp_path / "lib")
    report = check("auto", write_files(tmp_path, {"examples/test.json": "\n"}))
    assert (report["status"], report["checker"]) == ("passed", "tensile-index")
