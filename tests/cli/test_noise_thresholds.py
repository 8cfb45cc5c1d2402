"""The noise-thresholds file."""
import pytest
from support import check, write_files
from support.results import primbench

ENTRIES = {"sort<int>[8]": 50, "sort<float>": 50, "scan": 50}


def run(tmp_path, text, *flags):
    write_files(tmp_path, {"results/a.json": primbench(ENTRIES), "limits.yaml": text})
    return check("benchmark-noise", tmp_path / "results", "--noise-thresholds", tmp_path / "limits.yaml", *flags)


@pytest.mark.parametrize("text, flags, expected", [
    ("# Nothing yet\n", [], ["1", "1", "1"]),
    ('"sort*": 5', [], ["5", "5", "1"]),
    ('"sort*": 5', ["--noise-threshold=2", "--extra-checks=warn"], ["5", "5", "2"]),
    ('"sort<int>[8]": .5', [], ["0.5", "1", "1"]),
    ('"*float*": 3\n"s*": 4\n"*": 5', [], ["4", "3", "4"]),
    ('"*": 5\nscan: 2e-1', [], ["5", "5", "0.2"]),
    ("copy: 7\nscan: 0", [], ["7", "7", "0"]),
    ('"MI300X / * / scan": 6\n"H100 / *": 9', [], ["1", "1", "6"]),
    ('sort: 5\n"SCAN": 5\n"scan*scan": 5\n"*t*t*t*": 5', [], ["1", "1", "1"]),
    ('\ufeff"sort*": 5\r\n\r\nscan: 6 # known\r\n', [], ["5", "5", "6"]),
    ('{"sort*": 5}', [], ["5", "5", "1"]),
])
def test_an_entry_is_held_to_its_exact_name_else_the_first_pattern_else_the_rest(tmp_path, text, flags, expected):
    report = run(tmp_path, text, *flags)
    applied = {finding["subject"].split(" / ")[-1]: finding["message"].split("threshold of ")[1].split("%")[0]
               for finding in report["findings"] if finding["severity"] == "error"}
    assert applied == dict(zip(ENTRIES, expected))


def test_a_higher_threshold_passes_its_entries(tmp_path):
    assert run(tmp_path, '"*": 50')["status"] == "passed"


@pytest.mark.parametrize("text, line, words", [
    ("a: 1\nb: 5%", 2, "no sign or unit"), ("a: -1", 1, "no sign or unit"), ("a:", 1, "no sign or unit"),
    ("a: [1]", 1, "no sign or unit"), ("a: 1\n*copy: 5", 2, "with the quotes"), ("copy 5", 1, "expected lines such as"),
    ("a: 1\nb: 2\na: 3", 3, "twice"), ("".join(f'"{n}*": 1\n' for n in range(1001)), 1001, "more than 1000"),
], ids=["unit", "sign", "empty", "list", "unquoted", "no-colon", "repeat", "too-many"])
def test_a_bad_file_stops_the_run_and_is_located(tmp_path, text, line, words):
    report = run(tmp_path, text)
    assert report["status"] == "error"
    assert report["error"].startswith(f"line {line} of the noise-thresholds file") and words in report["error"]


def test_a_missing_file_stops_the_run(tmp_path):
    report = check("benchmark-noise", write_files(tmp_path, {"a.json": primbench({"a": 0.1})}), "--noise-thresholds=absent")
    assert report["status"] == "error" and "noise-thresholds file cannot be read" in report["error"]
