"""Which files tensile-logic takes, and that a file's verdict does not depend on how it was named."""
import json

import pytest
from support import check, kernelgate, tar_of, write_files
from support.logic_samples import LIST, MAPPING, SECOND, check_files, edited, found

BAD_GROUP = edited(LIST, ("[64, 4, 1]", "[64, 32, 1]"))
PLACED = {
    "logic.xcc": ("asm_full/aquavanjaram/gfx942_38cu/Equality", edited(LIST, ("XCC: 2", "XCC: 4"))),
    "logic.chip-id-placement": ("asm_full/gfx950/gfx950_id75a3/Equality", MAPPING),
    "logic.architecture-folder": ("asm_full/aquavanjaram/gfx940/Equality", LIST),
}


def errors(report):
    return [rule for rule, severity in found(report, "rule", "severity") if severity == "error"]


@pytest.mark.parametrize("rule", PLACED)
def test_a_file_gets_one_verdict_however_it_is_named(daemon, tmp_path, rule):
    folder, text = PLACED[rule]
    top = write_files(tmp_path / "tree", {f"{folder}/a.yaml": text})
    inner = top / folder
    for cwd, target in [(top, "."), (top, inner.parent), (inner.parent, "Equality"), (inner, "."), (top, f"{folder}/a.yaml"),
                        (inner, "a.yaml")]:
        assert errors(check("auto", target, cwd=cwd)) == [rule], target
        assert errors(json.loads(submit(daemon, "auto", target, cwd=cwd).stdout)) == [rule], target
    for target in (folder, f"{folder}/a.yaml"):
        assert errors(daemon.submit(tar_of(top), target=target)) == [rule]


def submit(daemon, *arguments, cwd):
    environment = {"KERNELGATE_SERVER": daemon.url, "KERNELGATE_TOKEN": daemon.token or ""}
    return kernelgate("submit", *arguments, "--format=json", cwd=cwd, env=environment)


def test_folders_outside_the_logic_tree_mean_nothing(tmp_path):
    top = write_files(tmp_path / "gfx90a_7cu/checkout", {"a.yaml": LIST, "asm_full/navi/b.yaml": LIST})
    assert [check("auto", target)["findings"] for target in (top, top / "a.yaml", top / "asm_full")] == [[]] * 3


def test_an_unknown_architecture_is_refused_and_an_absent_one_is_a_warning(tmp_path):
    files = {"logic/a.yaml": LIST, "logic/b.yaml": LIST.replace("gfx942", "gfx999")}
    assert "'gfx924' is no known architecture" in check_files(tmp_path, files, "--architecture=gfx942,gfx924")["error"]
    report = check_files(tmp_path, {}, "--architecture=GFX942:xnack+,gfx942:xnack-,gfx999,gfx950,gfx941")
    assert (report["status"], report["summary"]["files"]) == ("passed", 2)
    assert found(report, "rule", "subject") == [("logic.architecture-absent", "gfx941"), ("logic.architecture-absent", "gfx950")]
    assert check_files(tmp_path, {}, "--architecture=gfx950")["status"] == "error"


def test_an_emptied_file_is_not_passed_over_as_another_architectures(tmp_path):
    files = {"logic/a.yaml": LIST, "logic/b.yaml": "", "logic/ci.yaml": "on: push\n"}
    assert errors(check_files(tmp_path, files, "--architecture=gfx942")) == ["logic.header"]


@pytest.mark.parametrize("pattern, paths", [
    ("gfx942/Equality/*", ["x/gfx942/Equality/a.yaml"]), ("gfx942/*", ["x/gfx942/b.yaml"]), ("b.yaml", ["x/gfx942/b.yaml"]),
    ("x/**", ["x/gfx942/Equality/a.yaml", "x/gfx942/b.yaml"]), ("942/*", None),
])
def test_the_logic_filter_matches_the_end_of_a_path(tmp_path, pattern, paths):
    files = {f"logic/{path}": BAD_GROUP for path in ("x/gfx942/Equality/a.yaml", "x/gfx942/b.yaml", "c.yaml")}
    report = check_files(tmp_path, files, "--logic-filter", pattern)
    assert (report["status"], [path for (path,) in found(report, "path")]) == (("failed", paths) if paths else ("error", []))


@pytest.mark.parametrize("target", ["library", "library/asm_full/gfx942", "library/asm_full/gfx942/a.yaml"])
def test_the_bundled_known_bugs_are_those_of_the_checkout(daemon, tmp_path, target):
    top = write_files(tmp_path / "hipblaslt", {"library/asm_full/gfx942/a.yaml": BAD_GROUP})
    arguments = ["tensile-logic", target, "--use-bundled-known-bugs"]
    assert [rule for (rule,) in found(check(*arguments, cwd=top), "rule")] == ["logic.known-bugs-missing", "logic.work-group"]
    write_files(top, {"tensilelite/Tensile/TensileLogic/known_bugs.yaml":
                      f"skips: [{{path: asm_full/gfx942/a.yaml, solution_name: {SECOND}}}]"})
    for report in check(*arguments, cwd=top), json.loads(submit(daemon, *arguments, cwd=top).stdout):
        assert (report["findings"], report["summary"]["known_bug_skips"]) == ([], 1)
    assert check("tensile-logic", target, cwd=top)["status"] == "failed"


OTHER_YAML = {
    ".github/workflows/ci.yaml": "on: push\njobs: {}\n", ".github/empty.yaml": "", ".git/a.yaml": LIST[:99],
    "docs/empty.yaml": "",
    "chart/a.yaml": "{{- if .Values.a }}\nkind: Pod\n{{- end }}\n", "library/Logic/list.yaml": "---\n- a\n---\n- !Ref b\n",
    "tests/tuning.yaml": "GlobalParameters:\n  MinimumRequiredVersion: 4.33.0\nLibraryLogic:\n  ScheduleName: x\n",
}
REPOSITORY = OTHER_YAML | {"library/Logic/one/a.yaml": LIST, "library/Logic/two/b.yaml": MAPPING}


def test_auto_passes_over_other_yaml_and_a_named_checker_does_not(tmp_path):
    report = check("auto", write_files(tmp_path, REPOSITORY))
    assert (report["findings"], report["summary"]["files"], report["summary"]["other_yaml"]) == ([], 2, len(OTHER_YAML) - 1)
    assert {path for (path,) in found(check("tensile-logic", tmp_path), "path")} == OTHER_YAML.keys()


def test_a_tuning_configuration_is_not_logic(tmp_path):
    assert "no checker recognises" in check("auto", write_files(tmp_path, OTHER_YAML))["error"]


@pytest.mark.parametrize("path, text", [
    ("library/Logic/three/c.yaml", ""), ("library/Logic/three/c.yaml", "# licence\n"), ("library/Logic/one/c.yaml", LIST[:9]),
    ("library/Logic/one/c.yaml", LIST[LIST.index("- - Sol"):]), ("library/Logic/one/c.yaml", LIST.encode("utf-16")),
    ("gfx942/c.yaml", ""), ("x_Cijk_Ailk.yaml", ""), ("library/c.yaml", "<<<<<<< ours\n" + LIST),
    ("library/c.yaml", MAPPING[:200]),
], ids=["emptied", "only its licence", "cut in line 1", "headless", "UTF-16", "by its folder", "by its name", "conflict", "cut"])
def test_auto_still_fails_a_damaged_logic_file(tmp_path, path, text):
    report = check("auto", write_files(tmp_path, REPOSITORY | {path: text}))
    assert report["status"] == "failed" and set(found(report, "path")) == {(path,)}
