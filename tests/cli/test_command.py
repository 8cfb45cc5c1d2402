"""`kernelgate check` and `rules`, as a person or a build step uses them."""
import json
import os
import shutil

import pytest
from support import SAMPLES, check, kernelgate, tar_of, write_files
from support.terminal import on_terminal

GOOD, BROKEN = SAMPLES / "logic/good", SAMPLES / "logic/broken"
LOGIC = ["check", "tensile-logic"]


@pytest.mark.parametrize("arguments, message", [
    ([], "expected a command"),
    (["chek"], "unknown command 'chek'"),
    (["check"], "expected a path"),
    (LOGIC, "expected a path"),
    (["check", "logic", GOOD], "unknown checker 'logic': expected one of"),
    ([*LOGIC, ""], "the path is empty"),
    ([*LOGIC, GOOD, GOOD], "takes one path"),
    ([*LOGIC, GOOD, "--colour"], "unknown option '--colour'"),
    ([*LOGIC, GOOD, "--arch=gfx942"], "unknown option '--arch'"),
    ([*LOGIC, GOOD, "--noise-threshold=1"], "unknown option 'noise-threshold' for tensile-logic"),
    ([*LOGIC, GOOD, "--output"], "a value is missing after '--output'"),
    ([*LOGIC, GOOD, "--format=xml"], "unknown format 'xml': expected one of text, json, sarif"),
    ([*LOGIC, GOOD, "--also=sarif"], "expected FORMAT=FILE"),
    ([*LOGIC, GOOD, "--also=xml=a"], "unknown format 'xml'"),
    ([*LOGIC, GOOD, "--gate=never"], "bad value for gate"),
    ([*LOGIC, GOOD, "--gate=new"], "--gate new needs --baseline"),
    ([*LOGIC, GOOD, "--jobs=many"], "bad value for jobs"),
    ([*LOGIC, GOOD, "--target=x"], "only for an archive"),
    (["check", "auto", GOOD / "absent"], "does not exist"),
    (["rules", "logic.absent"], "no rule or checker is called"),
])
def test_a_mistake_is_named_on_standard_error_with_status_2(arguments, message):
    done = kernelgate(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize("arguments", [[GOOD / "absent"], [GOOD, "--extra-checks=loud"], ["--colour", GOOD], []])
def test_json_is_the_report_alone_when_nothing_could_be_checked(arguments):
    done = kernelgate(*LOGIC, *arguments, "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["status"], report["findings"]) == (2, "error", [])
    assert report["error"] in done.stderr


def test_text_gives_place_remedy_verdict_and_upstream_s_closing_lines():
    done = kernelgate(*LOGIC, BROKEN)
    assert done.returncode == 1 and done.stderr == ""
    assert "\n  gfx942_38cu/hgemm.yaml:30: " in done.stdout and "\n  Remedy: " in done.stdout
    assert "tensile-logic failed: 3 errors, 1 warning\nTotal " in done.stdout


def test_the_warning_gate_fails_a_report_that_passed_and_says_why(tmp_path):
    flags = [GOOD, "--known-bugs", tmp_path / "absent.yaml"]
    assert kernelgate(*LOGIC, *flags).returncode == 0
    done = kernelgate(*LOGIC, *flags, "--gate=warning", "--quiet")
    assert done.returncode == 1 and "failed the gate on warnings" in done.stdout


def test_quiet_prints_only_when_the_gate_fails():
    assert kernelgate(*LOGIC, GOOD, "-q").stdout == ""
    assert "logic.xcc" in kernelgate(*LOGIC, BROKEN, "-q").stdout


def test_files_get_what_standard_output_would_and_the_log_gets_the_verdict(tmp_path):
    done = kernelgate(*LOGIC, BROKEN, "--format=sarif", "-o", "a", "--also", "junit=b=c", "--also=text=d", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (1, "", "kernelgate: tensile-logic failed: 3 errors, 1 warning\n")
    for form, name in ("sarif", "a"), ("junit", "b=c"), ("text", "d"):
        assert (tmp_path / name).read_text() == kernelgate(*LOGIC, BROKEN, "--format", form, "--output", "-").stdout


def test_a_mistake_replaces_the_reports_of_an_earlier_run(tmp_path):
    write_files(tmp_path, {"a": "passed", "b": "passed"})
    assert kernelgate(*LOGIC, GOOD, "--also=x", "--output=a", "--also=junit=b", cwd=tmp_path).returncode == 2
    assert all("could not check" in (tmp_path / name).read_text() for name in "ab")


@pytest.mark.parametrize("flag", ["--output=/dev/full", "--also=json=absent/report.json"])
def test_a_report_that_cannot_be_written_is_status_2(flag, tmp_path):
    done = kernelgate(*LOGIC, GOOD, flag, cwd=tmp_path)
    assert done.returncode == 2 and "writing " in done.stderr


def test_colour_is_only_for_a_terminal_that_wants_it(tmp_path):
    assert "\x1b[1;31m" in on_terminal(*LOGIC, BROKEN, "--also", f"text={tmp_path}/copy")
    plain = [on_terminal(*LOGIC, BROKEN, NO_COLOR="1"), on_terminal(*LOGIC, BROKEN, TERM="dumb"),
             kernelgate(*LOGIC, BROKEN).stdout, (tmp_path / "copy").read_text()]
    assert all("logic.xcc" in text and "\x1b[1;" not in text for text in plain)


@pytest.fixture
def tree(tmp_path):
    """A tree with old errors, and their report beside it."""
    shutil.copytree(BROKEN, tmp_path / "tree")
    kernelgate(*LOGIC, tmp_path / "tree", "--format=json", "--output", tmp_path / "base.json")
    return tmp_path / "tree"


def gate_new(tree, *flags):
    return kernelgate(*LOGIC, tree, "--gate=new", "--baseline", tree.parent / "base.json", *flags)


def test_old_errors_on_other_lines_pass_the_new_gate(tree):
    for path in tree.rglob("*.yaml"):
        path.write_text(path.read_text().replace("OperationType: GEMM\n", "OperationType: GEMM\n\n\n"))
    done = gate_new(tree)
    assert done.returncode == 0 and "hgemm.yaml:32: " in done.stdout
    assert "passed the gate with known or waived errors: 3 errors, 1 warning (0 new, 0 fixed, 0 waived)" in done.stdout
    assert gate_new(tree, "--gate=error").returncode == 1


def test_a_new_error_fails_the_new_gate_and_comes_last(tree):
    shutil.copy(GOOD / "gfx950/hgemm.yaml", tree / "gfx950")
    write_files(tree, {"z.yaml": "["})
    done = gate_new(tree)
    assert done.returncode == 1 and done.stdout.split("\n\n")[-2].startswith("new error logic.header")
    report = json.loads(gate_new(tree, "--format=json").stdout)
    assert (report["counts"]["new"], report["counts"]["fixed"]) == (1, 2)
    assert [finding["path"] for finding in report["findings"] if finding["new"]] == ["z.yaml"]


def test_what_a_narrower_check_left_out_is_not_fixed(tree):
    counts = json.loads(gate_new(tree, "--format=json", "--architecture=gfx950").stdout)["counts"]
    assert (counts["errors"], counts["new"], counts["fixed"]) == (1, 0, 0)


@pytest.mark.parametrize("change, message", [
    ({"checker": "tensile-index"}, "a report of tensile-index, not of tensile-logic"),
    ({"status": "error"}, "not of a complete check"),
    ({"truncated": True}, "not of a complete check"),
    ({"findings": [{"rule": 1}]}, "a finding is malformed"),
    ("[]", "not a kernelgate report"),
    ("tensile-logic passed", "base.json: expected a report made with --format json, but at line 1"),
])
def test_a_baseline_that_cannot_serve_is_status_2(tree, change, message):
    path = tree.parent / "base.json"
    path.write_text(change if isinstance(change, str) else json.dumps(json.loads(path.read_text()) | change))
    done = gate_new(tree)
    assert done.returncode == 2 and message in done.stderr


def test_a_baseline_saved_with_a_byte_order_mark_serves(tree):
    path = tree.parent / "base.json"
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert gate_new(tree).returncode == 0


@pytest.mark.parametrize("flags", [["--check-all", "-j", "2", "-v", "2", "--cxx-compiler", "amdclang++"], ["-j-1", "-v"]])
def test_upstream_s_logic_flags_change_nothing(flags):
    assert kernelgate(*LOGIC, *flags, BROKEN).stdout == kernelgate(*LOGIC, BROKEN).stdout != ""


def test_upstream_s_noise_flags_set_our_options(tmp_path):
    write_files(tmp_path, {"a.json": "{}"})
    done = kernelgate("check", "benchmark-noise", "--json-dir", tmp_path, "--noise-threshold-percentage", "2",
                      "--no-accept-high-noise", "--format=json")
    report = json.loads(done.stdout)
    assert (report["target"], report["options"]) == (str(tmp_path), {"noise-threshold": "2", "accept-high-noise": "false"})


def test_an_archive_gives_its_folder_s_findings_and_leaves_nothing_behind(tmp_path):
    write_files(tmp_path, {"logic.tar.gz": tar_of(BROKEN)})
    archive = tmp_path / "logic.tar.gz"
    assert check("auto", archive, env=os.environ | {"TMPDIR": str(tmp_path)})["findings"] == check("auto", BROKEN)["findings"]
    assert list(tmp_path.iterdir()) == [archive]
    assert check("auto", archive, "--target=gfx950")["counts"]["errors"] == 1
    assert "inside the archive" in check("auto", archive, "--target=..")["error"]


def test_rules_lists_and_explains():
    assert "logic.xcc " in kernelgate("rules").stdout and "logic.xcc" not in kernelgate("rules", "benchmark-noise").stdout
    assert "Remedy: " in kernelgate("rules", "logic.xcc").stdout


@pytest.mark.parametrize("command", ["check", "submit"])
def test_help_lists_the_formats_and_one_checker_s_options(command):
    done = kernelgate(command, "tensile-logic", "--help")
    assert done.returncode == 0 and "sarif, junit" in done.stdout
    assert "--known-bugs" in done.stdout and "--noise-threshold" not in done.stdout
