"""nki-dataset as a command: discovery, links, limits and reports."""
import json
import os
import shutil
import subprocess
import sys

import pytest
from support import SAMPLES, check, kernelgate, tar_of, write_files
from support.nki import FAMILY, MANIFEST, VERSION, dataset, found, sample_text

BAD_TIMING = {f"{VERSION}/results/timing.json": '{"shape": "small",\n "median_us": -1}'}


def nki(target, *flags, **options):
    return check("nki-dataset", target, *flags, **options)


def fixed_since(tmp_path, before, after):
    """How many of the findings with the files `before` count as fixed with the files `after`."""
    baseline = nki(dataset(tmp_path / "before", before))
    assert baseline["findings"]
    (tmp_path / "baseline.json").write_text(json.dumps(baseline))
    return nki(dataset(tmp_path / "after", after), "--baseline", tmp_path / "baseline.json")["counts"]["fixed"]


def test_the_sample_is_recognised_and_sound():
    report = check("auto", SAMPLES / "nki")
    assert (report["checker"], found(report)) == ("nki-dataset", [])
    assert report["summary"] == {
        "families": 1, "versions": 1, "results": 1, "scanned": 6, "schemas": "tree", "imports": "static", "confidential": False
    }


def test_no_folder_means_the_working_one_and_upstreams_line_comes_last():
    lines = kernelgate("check", "nki-dataset", cwd=SAMPLES / "nki").stdout.splitlines()
    assert "but not run" in lines[0] and lines[0] in kernelgate("check", SAMPLES / "nki").stdout
    assert lines[-1] == "validated 1 families, 1 versions: 0 errors, 0 warnings"


def test_several_folders_add_up(tmp_path):
    dataset(tmp_path / "a", BAD_TIMING)
    shutil.copytree(SAMPLES / "nki/dataset", tmp_path / "b")
    report = nki(f"a/{FAMILY}/", "b", cwd=tmp_path)
    assert found(report) == [("nki.builtin-schema", "b"), ("nki.result-schema", f"a/{VERSION}/results/timing.json")]
    assert [report["summary"][key] for key in ("families", "scanned", "schemas")] == [2, 12, "mixed"]
    assert nki("a", "typo", cwd=tmp_path)["error"] == "typo is not a folder"


def test_a_schema_item_has_its_place_and_subject(tmp_path):
    (finding,) = nki(dataset(tmp_path, BAD_TIMING))["findings"]
    assert (finding["line"], finding["column"], finding["subject"]) == (2, 15, "$.median_us exclusiveMinimum")


def test_an_archive_with_a_wrapping_folder_keeps_its_schemas_and_config(tmp_path):
    dataset(tmp_path / "top/bench-main", BAD_TIMING | {".nkb_hygiene": "Made-up"} | {f"{FAMILY}/a.md": "Made-up"})
    (tmp_path / "a.tgz").write_bytes(tar_of(tmp_path / "top"))
    assert [rule for rule, _ in found(nki(tmp_path / "a.tgz"))] == ["nki.confidential-name", "nki.result-schema"]


def test_a_bad_schema_outside_the_target_is_named(tmp_path):
    report = nki(dataset(tmp_path, {"schema/timing.schema.json": "{\n,"}) / FAMILY)
    assert found(report) == [("nki.bad-schema", "."), ("nki.builtin-schema", ".")]
    assert report["findings"][0]["message"].startswith("timing.schema.json:2:")


def test_a_schema_may_refer_to_its_neighbours(tmp_path):
    files = {"schema/timing.schema.json": '{"$ref": "common.json"}', "schema/common.json": '{"required": ["host"]}'}
    assert found(nki(dataset(tmp_path, files))) == [("nki.result-schema", f"{VERSION}/results/timing.json")]


@pytest.mark.parametrize("option", ["schema-dir", "hygiene-file", "registry-dir"])
def test_an_option_that_names_nothing_is_status_error(option):
    report = nki(SAMPLES / "nki", f"--{option}=absent")
    assert report["status"] == "error" and report["error"].startswith(option)


def test_links_to_folders_are_not_entered_and_fail(tmp_path):
    dataset(tmp_path)
    (tmp_path / FAMILY / "latest").symlink_to("v1_baseline")
    (tmp_path / "dataset/again").symlink_to(".")
    report = nki(tmp_path)
    assert found(report) == [("nki.linked-folder", "dataset/again"), ("nki.linked-folder", f"{FAMILY}/latest")]
    assert (report["counts"]["errors"], report["summary"]["families"], report["summary"]["versions"]) == (2, 1, 1)


def test_a_link_out_of_an_archive_is_unreadable(tmp_path):
    kernel = dataset(tmp_path / "top") / VERSION / "kernel.py"
    kernel.symlink_to(kernel.rename(tmp_path / "outside.py"))
    assert found(nki(tmp_path / "top")) == []
    (tmp_path / "a.tgz").write_bytes(tar_of(tmp_path / "top"))
    assert found(nki(tmp_path / "a.tgz")) == [("input.unreadable", f"{VERSION}/kernel.py")]


@pytest.mark.slow
def test_pipes_and_huge_texts_are_unreadable_but_a_huge_binary_is_left_alone(tmp_path):
    dataset(tmp_path, {f"{VERSION}/big.txt": "", f"{VERSION}/big.npy": ""})
    os.mkfifo(tmp_path / VERSION / "pipe.md")
    for name in ("big.txt", "big.npy"):
        os.truncate(tmp_path / VERSION / name, 257 << 20)
    assert found(nki(tmp_path)) == [("input.unreadable", f"{VERSION}/big.txt"), ("input.unreadable", f"{VERSION}/pipe.md")]


@pytest.mark.parametrize("files, rules", [
    ({"pkg/__init__.py": "from . import a", "pkg/a.py": "from .b import c", "pkg/b.py": "import jax.numpy"},
     ["nki.forbidden-import"]),
    ({"pkg/__init__.py": "from .. import reference"}, ["nki.import-failed"]),
    ({"pkg.py": "import inputs, pkg, \uff54orch"}, ["nki.forbidden-import"]),
    ({"pkg.py": "x = (", "other.py": "import torch"}, ["nki.python-syntax"]),
])
def test_imports_are_followed_through_the_familys_modules(tmp_path, files, rules):
    files = files | {"inputs.py": "import pkg\ndef make_inputs(): pass"}
    report = nki(dataset(tmp_path, {f"{FAMILY}/{name}": text for name, text in files.items()}))
    assert [rule for rule, _ in found(report) if rule != "nki.missing-file"] == rules


def test_star_imports_in_a_circle_bind_nothing(tmp_path):
    files = {f"{FAMILY}/inputs.py": "from other import *", f"{FAMILY}/other.py": "from inputs import *"}
    assert found(nki(dataset(tmp_path, files))) == [("nki.missing-function", f"{FAMILY}/inputs.py")]


def test_parentheses_of_any_depth_change_no_meaning(tmp_path):
    def wrapped(text):
        return "(" * 150 + text + ")" * 150

    inputs = f"{wrapped('make_inputs')} = 1\nif {wrapped('False')}: import torch"
    report = nki(dataset(tmp_path, {f"{FAMILY}/inputs.py": inputs}))
    assert found(report) == []


ALIAS_BOMB = "a0: &a0 [x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
RUNAWAY = {f"{VERSION}/results/timing.json": json.dumps({"shape": "a" * 60 + "!", "median_us": 1})}
TIMING_SCHEMA = "schema/timing.schema.json"


@pytest.mark.parametrize("files, rule, path", [
    (RUNAWAY | {TIMING_SCHEMA: '{"properties": {"shape": {"not": {"pattern": "^(a+)+$"}}}}'}, "nki.bad-schema", TIMING_SCHEMA),
    (RUNAWAY | {".nkb_hygiene": "(a+)+[#%]"}, "nki.bad-hygiene-config", ".nkb_hygiene"),
    ({TIMING_SCHEMA: '{"$ref": "#/$defs/a", "$defs": {"a": {"allOf": [{"$ref": "#"}]}}}'}, "nki.bad-schema", TIMING_SCHEMA),
    ({MANIFEST: sample_text(MANIFEST) + ALIAS_BOMB}, "input.invalid-yaml", MANIFEST),
], ids=["schema pattern", "hygiene pattern", "$ref cycle", "alias bomb"])
def test_input_that_would_never_end_is_an_error(tmp_path, files, rule, path):
    report = nki(dataset(tmp_path, files), "--extra-checks=warn")
    assert [(f["rule"], f["path"]) for f in report["findings"] if f["severity"] == "error"] == [(rule, path)]


@pytest.mark.parametrize("name, piece, end, rules", [
    ("a.md", "111122223333 ", "\naccount", set()),
    ("a.md", "111122223333 ", "account", {"nki.account-id"}),
    ("a.md", "1.", "x", {"nki.ip-address"}),
    ("inputs.py", "a = ", "make_inputs = 1; import torch", {"nki.forbidden-import"}),
    ("inputs.py", "(", "", {"nki.python-syntax"}),
])
def test_a_line_of_10_mb_gets_the_right_verdict(tmp_path, name, piece, end, rules):
    report = nki(dataset(tmp_path, {f"{FAMILY}/{name}": piece * (10_000_000 // len(piece)) + end}))
    assert {rule for rule, _ in found(report)} == rules


@pytest.mark.parametrize("before, after", [
    (BAD_TIMING, {TIMING_SCHEMA: "{"}),
    ({f"{VERSION}/deps/a.py": ""}, {MANIFEST: "[]"}),
    ({f"{FAMILY}/inputs.py": "import torch\nmake_inputs = 1"}, {f"{FAMILY}/inputs.py": "("}),
    ({MANIFEST: sample_text(MANIFEST).replace("[small]", "[big]")}, {f"{FAMILY}/family.yaml": "{"}),
    ({MANIFEST: sample_text(MANIFEST).replace("rmsnorm_kernel", "f")}, {f"{VERSION}/kernel.py": "("}),
    ({".nkb_hygiene": "Made-up"}, {}),
])
def test_what_could_not_be_looked_at_is_not_fixed(tmp_path, before, after):
    assert fixed_since(tmp_path, before, after) == 0


def test_a_run_without_the_schemas_fixes_nothing(tmp_path):
    (tmp_path / "baseline.json").write_text(json.dumps(nki(dataset(tmp_path / "set", BAD_TIMING))))
    shutil.rmtree(tmp_path / "set/schema")
    assert nki(tmp_path / "set", "--baseline", tmp_path / "baseline.json")["counts"]["fixed"] == 0


def test_what_was_put_right_is_fixed(tmp_path):
    assert fixed_since(tmp_path, BAD_TIMING | {f"{FAMILY}/a.md": "V1234567890"}, {}) == 2


def test_the_report_is_the_same_at_any_thread_count(tmp_path):
    subprocess.run([sys.executable, SAMPLES.parent / "bench/make_nki_dataset.py", tmp_path, "8", "1"], check=True)
    assert found(nki(tmp_path)) == []
    write_files(tmp_path, {".nkb_hygiene": "Prefetch\n", TIMING_SCHEMA: '{"maxProperties": 1}'})
    one, many = (nki(tmp_path, f"--jobs={jobs}") for jobs in (1, 8))
    assert one == many and one["counts"]["errors"] > 8
