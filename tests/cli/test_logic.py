"""tensile-logic through the command: what the conformance cases do not pin."""
import json
import os
import random
import re

import pytest
from support import SAMPLES, SANITIZED, TOP, check, kernelgate, write_files
from support.logic_samples import FIRST, LIST, MAPPING, SECOND, check_files, found, line_of

TABLES = (TOP / "validators/checkers/tensile_logic/assets/tables.json").read_text()
KERNEL = "s_endpgm\n---\ncustom.config:\n  InternalSupportParams: {KernArgsVersion: 2}\n  WorkGroup: %s\n...\n"


def test_the_good_samples_are_recognised_and_pass_with_no_warning():
    done = kernelgate("check", "auto", SAMPLES / "logic/good", "--gate=warning")
    assert done.returncode == 0
    assert done.stdout.endswith("Checked 4 solutions in 2 files.\n")


def test_other_yaml_is_not_recognised(tmp_path):
    assert check("auto", write_files(tmp_path, {"a.yaml": "a: 1\n", "b.yml": LIST}))["status"] == "error"


def test_a_finding_names_its_solution_and_says_what_was_found_where():
    report = check("tensile-logic", SAMPLES / "logic/broken")
    assert found(report, "rule", "line", "subject") == [
        ("logic.mi-mismatch", 9, FIRST), ("logic.xcc", 30, SECOND), ("logic.work-group", 33, SECOND),
        ("logic.repeated-size", 45, ""),
    ]
    assert report["findings"][0]["message"] == (
        "solution 0: MatrixInstK is 32 (line 17); expected 16, as MatrixInstruction is [16, 16, 16, 1] (line 14)"
    )


def test_a_solution_without_a_name_goes_by_its_index(tmp_path):
    text = re.sub(r" *SolutionNameMin.*\n", "", LIST).replace("SolutionIndex: 1", "SolutionIndex: 7").replace("[64, 4, 1]", "[]")
    assert found(check_files(tmp_path, {"logic/a.yaml": text}, "--extra-checks=off"), "subject") == [("7",)]


def test_a_once_per_file_rule_gives_the_first_place_and_the_count(tmp_path):
    report = check_files(tmp_path, {"logic/a.yaml": LIST.replace("BufferStore: true", "BufferStore: 1")})
    assert found(report, "rule", "line", "subject", "count") == [("logic.value-type", 27, "", 2)]
    assert "BufferStore is 1; expected a boolean, not an integer" in report["findings"][0]["message"]


def test_a_message_tells_a_default_from_a_written_value(tmp_path):
    report = check_files(tmp_path, {"logic/a.yaml": MAPPING.replace("  WavefrontSize: 64\n", "")})
    assert "WavefrontSize is -1 (by default)" in report["findings"][0]["message"]


def test_upstreams_flags_and_closing_lines(tmp_path):
    bugs = f"skips:\n- {{path: a.yaml, solution_index: 0}}\n- {{path: a.yaml, solution_name: {SECOND}}}\n"
    write_files(tmp_path, {"logic/a.yaml": LIST, "logic/b.yaml": "---\n" + LIST, "bugs.yaml": bugs})
    flags = ["--check-all", "-j", "2", "-v", "--cxx-compiler", "amdclang++", "--known-bugs", "bugs.yaml"]
    assert kernelgate("check", "tensile-logic", "logic", *flags, cwd=tmp_path).stdout.splitlines()[-6:] == [
        "Total  2 solutions", "Keep   2 solutions", "Reject 0 solutions",
        "Known-bugs skip  1 solutions", "Chip-ID failures  1 files", "Stale known-bugs  1 entries",
    ]


def test_a_dangling_link_is_unreadable_under_any_filter(tmp_path):
    write_files(tmp_path, {"logic/a.yaml": LIST})
    (tmp_path / "logic/b.yaml").symlink_to("gone.yaml")
    for architecture in ("all", "gfx942"):
        report = check_files(tmp_path, {}, "--architecture", architecture)
        assert found(report, "rule", "path") == [("input.unreadable", "b.yaml")]


def test_what_is_not_a_regular_file_is_passed_over(tmp_path):
    os.mkfifo(write_files(tmp_path, {"logic/folder.yaml/a.yaml": LIST}) / "logic/pipe.yaml")
    report = check_files(tmp_path, {})
    assert (report["status"], report["summary"]["files"]) == ("passed", 1)


def test_a_link_as_the_target_keeps_its_name(tmp_path):
    write_files(tmp_path, {"store/blob": LIST.replace("Valid: true", "Valid: false", 1)})
    (tmp_path / "a.yaml").symlink_to("store/blob")
    assert found(check("tensile-logic", "../a.yaml", cwd=tmp_path / "store"), "path") == [("a.yaml",)]


def test_a_folder_that_cannot_be_listed_is_unreadable(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {"logic/a.yaml": LIST}) / "logic")
    # Permissions would not stop root; a path that is too long stops everyone.
    for _ in range(21):
        os.mkdir("d" * 200)
        monkeypatch.chdir("d" * 200)
    assert found(check_files(tmp_path, {}), "rule") == [("input.unreadable",)]


@pytest.mark.parametrize("content, rule, cause", [
    (b"\xef\xbb\xbf" + LIST.encode(), "logic.header", "byte order mark"),
    (b"\xef\xbb\xbf" + MAPPING.replace("ArchitectureName", "Arch").encode(), "logic.header", "ArchitectureName"),
    ("---\n" + MAPPING, "logic.header", "no document marker"),
    (MAPPING.replace("  OperationType", "\tOperationType"), "input.invalid-yaml", "found a tab"),
    (LIST.encode("utf-16"), "input.invalid-yaml", "UTF-8"),
    (b"# \xa9\n" + MAPPING.encode(), "input.invalid-yaml", "UTF-8"),
    (b"", "logic.header", "empty"),
    ("# licence\n" + LIST, "logic.header", "nothing above it"),
    (LIST[:LIST.index("]\n    MIWaveGroup")], "input.invalid-yaml", "flow sequence that starts at line 20"),
], ids=["byte order mark", "harmless mark", "document marker", "tab", "UTF-16", "Latin-1", "empty", "comment first", "cut short"])
def test_a_file_saved_wrongly_gets_a_message_with_the_cause(tmp_path, content, rule, cause):
    (finding,) = check_files(tmp_path, {"logic/a.yaml": content})["findings"]
    assert finding["rule"] == rule and cause in finding["message"]


def test_line_endings_change_nothing(tmp_path):
    broken = {path.relative_to(SAMPLES / "logic/broken"): path.read_text() for path in SAMPLES.glob("logic/broken/*/*")}
    reports = [
        check_files(tmp_path, {f"logic/{path}": text.replace("\n", ending) for path, text in broken.items()})
        for ending in ("\n", "\r\n", "\r")
    ]
    assert reports[0]["counts"]["errors"] == 3 and reports[0] == reports[1] == reports[2]


def test_the_architecture_list_has_one_spelling(tmp_path):
    for given, spelt in (("gfx950; gfx942;gfx950", "gfx942;gfx950"), ("gfx942;all", "all"),
                         ("GFX950[cu=64,id=75a0],gfx942:XNACK+", "gfx942:xnack+;gfx950[cu=64,id=75a0]")):
        assert check_files(tmp_path, {"logic/a.yaml": LIST}, "--architecture", given)["options"] == {"architecture": spelt}
    assert check_files(tmp_path, {}, "--architecture", ";")["status"] == "error"


def test_the_filter_reads_no_further_than_the_architecture(tmp_path):
    long_comment = "# licence\n" * 5000
    report = check_files(tmp_path, {
        "logic/broken-after.yaml": LIST + "- [\n",
        "logic/bad-byte-after.yaml": LIST.encode() + b"- \xff\n",
        "logic/far-down.yaml": long_comment + MAPPING.replace("gfx950", "gfx942"),
        "logic/kept-broken-before.yaml": LIST.replace("- aquavanjaram", "- ]"),
        "logic/kept-far-down.yaml": long_comment + MAPPING,
    }, "--architecture=gfx950")
    assert found(report, "path") == [("kept-broken-before.yaml",)]
    assert (report["summary"]["files"], report["summary"]["total"]) == (2, 2)


def test_other_tables_replace_the_built_in_ones(tmp_path):
    tables = json.loads(TABLES)
    tables["isas"]["gfx999"] = tables["isas"].pop("gfx942") | {"isa": [9, 9, 9]}
    tables["value_types"]["float"].append("WavefrontSize")
    files = {"logic/new.yaml": LIST.replace("[9, 4, 2]", "[9, 9, 9]"), "logic/old.yaml": LIST, "t.json": json.dumps(tables)}
    assert sorted(set(found(check_files(tmp_path, files, "--tables=t.json"), "path", "rule"))) == [
        ("new.yaml", "logic.value-type"), ("old.yaml", "logic.unsupported-isa"), ("old.yaml", "logic.value-type"),
    ]


@pytest.mark.parametrize("tables, cause", [
    ("{\n", "line 2 is not JSON"),
    ("[]", '"isas" is absent'),
    (TABLES.replace("[8, 0, 3]", "[8, 0]"), '"isas" is malformed'),
    (TABLES.replace('"threads_step": 32', '"threads_step": 0'), '"work_group" is malformed'),
    (TABLES.replace('"float"', '"real"'), '"value_types" is malformed'),
    (TABLES.replace('"GlobalReadPerMfma"', ", ".join(f'"k{n}"' for n in range(1000))), '"value_types" is malformed'),
    *((json.dumps(json.loads(TABLES) | {section: 1}), f'"{section}" is malformed') for section in json.loads(TABLES)),
], ids=lambda value: value[:24])
def test_malformed_tables_stop_the_check(tmp_path, tables, cause):
    report = check_files(tmp_path, {"logic/a.yaml": LIST, "t.json": tables}, "--tables=t.json")
    assert report["status"] == "error" and cause in report["error"]


def test_tables_without_the_newer_sections_get_the_built_in_ones(tmp_path):
    tables = dict(list(json.loads(TABLES).items())[:12])
    assert "assert_keys" not in tables
    files = {"logic/a.yaml": LIST.replace("Valid: true", "Valid: true\n    AssertOdd: 1", 1), "t.json": json.dumps(tables)}
    assert found(check_files(tmp_path, files, "--tables=t.json"), "rule") == [("logic.assert-key",)]


def test_missing_tables_stop_the_check(tmp_path):
    assert "the tables file: No such file" in check_files(tmp_path, {"logic/a.yaml": LIST}, "--tables=t.json")["error"]


def test_a_malformed_known_bug_is_located(tmp_path):
    bugs = "skips:\n- path: a.yaml\n  solution_index: '3'\n"
    report = check_files(tmp_path, {"logic/a.yaml": LIST, "bugs.yaml": bugs}, "--known-bugs=bugs.yaml")
    assert "line 3: solution_index is a string" in report["error"]


def test_a_custom_kernels_value_is_located_in_the_first_source_of_its_name(tmp_path):
    files = {"logic/a.yaml": LIST.replace("CustomKernelName: ''", "CustomKernelName: k", 1)}
    for added in ("a-b/k.s", "a/k.s", "k.s"):
        files[f"kernels/{added}"] = (KERNEL % "[1, 1, 1]").replace("\n", "\r\n")
        (finding,) = check_files(tmp_path, files, "--custom-kernels=kernels")["findings"]
        assert f"WorkGroup is [1, 1, 1] (line 5 of {added})" in finding["message"]


def test_an_unresolved_kernel_says_why_and_its_errors_name_the_option(tmp_path):
    text = LIST.replace("CustomKernelName: ''", "CustomKernelName: k", 1).replace("    MatrixInstM: 16\n", "")
    warning, error = check_files(tmp_path, {"logic/a.yaml": text, "k/k.s": KERNEL % "]"}, "--custom-kernels=k")["findings"]
    assert "k.s in the --custom-kernels folder: line 5" in warning["message"]
    assert error["rule"] == "logic.mi-malformed" and "--custom-kernels" in error["message"]


@pytest.mark.parametrize("value", ["0", "-1", "9223372036854775807", "-9223372036854775807", "1" * 30, ".nan", "1.0e+300"])
def test_extreme_numbers_are_rejected_without_a_crash(tmp_path, value):
    edits = [("MatrixInstBM: 1", f"MatrixInstBM: {value}"), ("[2, 2]", f"[{value}, {value}]"),
             ("WavefrontSize: 64", f"WavefrontSize: {value}"), ("[32, 8, 1]", f"[{value}, {value}, 1]")]
    files = {f"logic/{number}.yaml": LIST.replace(old, new, 1) for number, (old, new) in enumerate(edits)}
    report = check_files(tmp_path, files)
    assert {"0.yaml", "2.yaml", "3.yaml"} <= {finding["path"] for finding in report["findings"]}


def test_a_list_that_a_later_key_replaces_is_not_checked(tmp_path):
    text = MAPPING.replace("Solutions:", "Solutions:\n- Valid: false\nExactLogic:\n- [[1], [9]]\nSolutions:")
    report = check_files(tmp_path, {"logic/a.yaml": text})
    assert (report["findings"], report["summary"]["total"]) == ([], 2)


@pytest.mark.slow
def test_a_file_of_over_a_million_nodes_is_read_by_either_reader(tmp_path):
    text = MAPPING.replace("RangeLogic", "- - [1, 2, 3, 4]\n  - [0, 1.0]\n" * 120_000 + "- [[1, 2, 3, 5], [5, 1.0]]\nRangeLogic")
    report = check_files(tmp_path, {"logic/a.yaml": text, "logic/b.yaml": text + "...\n"})
    assert found(report, "rule", "line") == [("logic.dangling-solution-index", line_of(text, "[5, 1.0]]"))] * 2


def test_aliases_cannot_multiply_a_small_file(tmp_path):
    bomb = "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    (finding,) = check_files(tmp_path, {"logic/a.yaml": MAPPING + bomb})["findings"]
    assert "with aliases expanded" in finding["message"]


LONG = "1." + "0" * 50_000


@pytest.mark.parametrize("shared, solution, cause", [
    (f"  Valid: {LONG}\n", "{}", "DefaultSolution gives each of 2002 solutions"),
    (f"  CustomKernel: {{{'k: v, ' * 20_000}name: k}}\n", "{}", "DefaultSolution gives each of 2002 solutions"),
    (f"x: &a {LONG}\n", "{Valid: *a}", "with aliases expanded"),
    (f"x: &a {{Valid: {LONG}}}\n", "*a", "with aliases expanded"),
], ids=["default scalar", "default mapping", "alias of a scalar", "alias of a mapping"])
def test_a_large_value_cannot_be_repeated_without_limit(tmp_path, shared, solution, cause):
    few, many = (MAPPING.replace("Solutions:\n", f"{shared}Solutions:\n" + f"- {solution}\n" * count) for count in (10, 2000))
    report = check_files(tmp_path, {"logic/few.yaml": few, "logic/many.yaml": many})
    assert report["summary"]["total"] == 12
    assert [cause in finding["message"] for finding in report["findings"] if finding["path"] == "many.yaml"] == [True]


def test_a_custom_kernel_with_huge_values_is_unresolved(tmp_path):
    files = {"logic/a.yaml": LIST.replace("CustomKernelName: ''", "CustomKernelName: k"), "k/k.s": KERNEL % f"[{LONG}, {LONG}]"}
    (finding,) = check_files(tmp_path, files, "--custom-kernels=k")["findings"]
    assert finding["rule"] == "logic.custom-kernel-unresolved" and "more than 65536 bytes" in finding["message"]


def test_the_sibling_that_differs_is_named_however_many_agree(tmp_path):
    files = {f"logic/{'d' * 100}{number}/a.yaml": LIST for number in range(30)}
    (finding,) = check_files(tmp_path, files | {"logic/z/a.yaml": LIST.replace("74a1", "74a2")})["findings"]
    assert "0/a.yaml has [74a0, 74a1]; z/a.yaml has [74a0, 74a2]; d" in finding["message"]


def mutant(text, seeded):
    values = ["0", "2", "16", "-1", "1.0", "true", "null", "", "''", "x", "[]", "[1, 2]", "[[1], {a: [2]}]", "{name: k}"]
    lines = text.splitlines(keepends=True)
    for _ in range(seeded.randint(1, 3)):
        at = seeded.randrange(4, len(lines))
        changed = re.sub(r"(?<=[:-] )[^:-]*$", seeded.choice(values) + "\n", lines[at], count=1)
        lines[at] = seeded.choice([changed, changed, changed, "", lines[at] + changed, lines[at] * 2])
    return "".join(lines)


def test_the_report_is_the_same_from_either_reader(tmp_path):
    seeded = random.Random(1)
    files = {f"logic/x_38cu/{n}.yaml": mutant(seeded.choice([LIST, MAPPING]), seeded) for n in range(200 if SANITIZED else 2000)}
    fast = check_files(tmp_path, files)
    # A document's end marker sends the file to libyaml.
    slow = check_files(tmp_path, {path: text + "...\n" for path, text in files.items()})
    assert len({finding["rule"] for finding in fast["findings"]}) > 10
    assert fast["summary"] == slow["summary"]
    assert fast["findings"] == slow["findings"]
