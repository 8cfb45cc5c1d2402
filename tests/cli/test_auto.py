"""`auto` checks all that it recognises, as one report with parts."""
import json
import shutil

import pytest
from support import SAMPLES, check, kernelgate, needs_shared, tar_of, unpack_shared, write_files
from support.library_trees import below, hipblaslt_tree, tensile_tree
from support.parts import LOST, folders, two_libraries

FORMATS = ["text", "json", "sarif", "junit", "codequality", "github", "markdown", "html"]


def files_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


LOGIC, BENCHMARKS, DATASET = (files_of(SAMPLES / name) for name in ("logic/good", "benchmarks", "nki"))


@pytest.fixture(params=["folder", "archive"])
def target_of(request, tmp_path):
    def make(files, name="package"):
        if request.param == "folder":
            return write_files(tmp_path / name, files)
        return write_files(tmp_path, {name: tar_of(files)}) / name
    return make


def parts_of(report):
    return [(part["checker"], part["target"]) for part in report["parts"]]


def test_everything_that_is_recognised_is_a_part(target_of):
    files = hipblaslt_tree() | below("lib/rocblas/library", tensile_tree()) | below("share/logic", LOGIC)
    report = check("auto", target_of(below("opt/rocm", files) | below("results", BENCHMARKS)))
    assert parts_of(report) == [("hipblaslt-layout", "opt/rocm"), ("tensile-index", "opt/rocm/lib/rocblas/library"),
                                ("benchmark-noise", "results"), ("tensile-logic", ".")]
    assert (report["checker"], report["summary"]) == ("auto", {})
    assert report["counts"] == {name: sum(part["counts"][name] for part in report["parts"]) for name in ("errors", "warnings")}


def test_one_part_gives_the_report_of_that_part(target_of):
    target = target_of(below("lib/rocblas/library", tensile_tree()))
    report = check("auto", target)
    assert (report["checker"], report["target"]) == ("tensile-index", f"{target}/lib/rocblas/library") and "parts" not in report


@pytest.mark.parametrize("broken", [0, 1])
def test_findings_have_paths_from_the_top_and_the_fingerprints_that_they_have_alone(target_of, tmp_path, broken):
    whole, folder = check("auto", target_of(two_libraries(broken))), folders()[broken]
    alone = check("auto", write_files(tmp_path / "alone", two_libraries(broken)) / folder)
    assert alone["findings"] and whole["status"] == "failed"
    assert whole["findings"] == [f | {"path": f"{folder}/{f['path']}", "part": broken} for f in alone["findings"]]
    assert [part["status"] == "failed" for part in whole["parts"]] == [broken == 0, broken == 1]
    assert whole["parts"][broken]["summary"] == alone["summary"]


@needs_shared
@pytest.mark.parametrize("library, kind", [("hipblaslt-gfx1151", "*_DD_*.co"), ("rocblas-gfx803", "*_fallback_gfx803.hsaco")])
@pytest.mark.slow
def test_a_fault_in_either_real_library_shows_in_every_format(tmp_path, library, kind):
    top = shutil.copytree(unpack_shared("library/real-library.tar.zst") / "real-library", tmp_path / "both")
    quiet = kernelgate("check", "auto", top, "-q", "--extra-checks=error")
    assert (quiet.returncode, quiet.stdout, quiet.stderr) == (0, "", "")
    damaged = sorted((top / library).glob(kind))[0]
    damaged.chmod(0o600)
    damaged.write_bytes(damaged.read_bytes()[:100])
    for name in FORMATS:
        done = kernelgate("check", "auto", top, "-q", "--extra-checks=error", f"--format={name}")
        assert done.returncode == 1 and f"{library}/{damaged.name}" in done.stdout, name


def test_code_quality_tells_the_same_fault_in_two_parts_apart(target_of):
    entries = json.loads(kernelgate("check", "auto", target_of(two_libraries(0, 1)), "--format=codequality").stdout)
    assert len({entry["fingerprint"] for entry in entries}) == len(entries) >= 2


def test_a_part_that_cannot_be_checked_is_the_worst_and_hides_no_other(target_of):
    target = target_of(two_libraries(1) | below("logic", LOGIC) | {"tables.json": "[]"})
    tables = write_files(target.parent, {"tables.json": "[]"}) / "tables.json"
    report = check("auto", target, f"--tables={tables}")
    assert [part["status"] for part in report["parts"]] == ["passed", "failed", "error"]
    assert report["status"] == "error" and report["error"].startswith("tensile-logic in .: ")
    text, junit = (kernelgate("check", "auto", target, f"--tables={tables}", f"--format={name}") for name in ("text", "junit"))
    assert text.returncode == 2 and LOST in text.stdout and "tensile-logic could not check" in text.stdout
    assert "<failure" in junit.stdout and "<error" in junit.stdout


def test_an_option_goes_to_the_parts_that_have_it(target_of):
    target = target_of(two_libraries() | below("logic", LOGIC))
    report = check("auto", target, "--expect-archs=gfx90a")
    assert [(part["status"], part["options"]) for part in report["parts"]] == [
        *[("failed", {"expect-archs": "gfx90a"})] * 2, ("passed", {})]
    assert "unknown option 'noise-threshold'" in check("auto", target, "--noise-threshold=1")["error"]


def test_a_baseline_is_compared_part_by_part_across_versions(target_of, tmp_path):
    baseline = tmp_path / "base.json"
    baseline.write_text(json.dumps(check("auto", target_of(two_libraries(0), "old"))))
    same = kernelgate("check", "auto", target_of(two_libraries(0, version="7.2"), "same"), "--gate=new", "--baseline", baseline)
    assert same.returncode == 0
    moved = check("auto", target_of(two_libraries(1), "moved"), "--baseline", baseline)
    errors = moved["counts"]["errors"]
    assert errors and [(part["counts"]["new"], part["counts"]["fixed"]) for part in moved["parts"]] == [(0, errors), (errors, 0)]


def test_a_baseline_of_one_library_still_serves_when_a_second_joins_it(target_of, tmp_path):
    alone = {name: data for name, data in two_libraries(1).items() if name.startswith(folders()[1])}
    baseline = tmp_path / "base.json"
    baseline.write_text(json.dumps(check("auto", target_of(alone, "old"))))
    report = check("auto", target_of(two_libraries(0, 1)), "--baseline", baseline)
    assert {(f["part"], f["new"]) for f in report["findings"]} == {(0, True), (1, False)}


def test_a_named_checker_is_not_guessed_between_two_installs(tmp_path):
    package = write_files(tmp_path, {"p": tar_of(below("a", hipblaslt_tree()) | below("b", hipblaslt_tree()))}) / "p"
    assert parts_of(check("auto", package)) == [("hipblaslt-layout", "a"), ("hipblaslt-layout", "b")]
    assert check("hipblaslt-layout", package)["status"] == "failed"
    assert check("auto", package, "--target=b")["checker"] == "hipblaslt-layout"


def test_a_datasets_secrets_are_masked_in_the_other_parts_too(target_of):
    secret = "i-0123456789abcdef0"
    report = check("auto", target_of(DATASET | {f"on-{secret}/{secret}.json": BENCHMARKS["hyperfine.json"]}))
    assert [part["checker"] for part in report["parts"]] == ["nki-dataset", "benchmark-noise"]
    assert secret not in json.dumps(report)
