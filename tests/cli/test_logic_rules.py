"""The rules of tensile-logic that follow the build, and go beyond upstream's script."""
import pytest
from support import check, kernelgate, write_files
from support.logic_samples import LIST, MAPPING, RANGE, ROW, check_files, edited, found, line_of, with_key

E, W = "error", "warning"
TABLE = MAPPING[MAPPING.index("ExactLogic:"):MAPPING.index("RangeLogic")]
NO_TABLE = [(TABLE, "ExactLogic: null\n"), ("[2, 3, 0, 1]", "null")]
MATCHING = edited(MAPPING, (TABLE, "Library:\n  indexOrder: [2, 3, 0, 1]\n  distance: Equality\n"
                                   "  table: [[[1, 1, 1, 1], [0, 1.0]], [[2, 2, 2, 2], [1, 1.0]]]\n"),
                  ("Type: Equality", "Type: Matching"))
ROCBLAS = edited(LIST, ("- Equality\n", ""), ("  DataType: 4\n", "  DataType: 4\n  NumIndicesC: 3\n"),
                 ("Valid: true", "Valid: false"))
GFX1250 = MAPPING.replace("gfx950", "gfx1250").replace("[9, 5, 0]", "[12, 5, 0]").replace("WavefrontSize: 64", "NoReject: true")
OVERLAY = edited(LIST, ("aquavanjaram", "gfx1250v0"), ("gfx942", "gfx1250"))


def rules_of(report):
    return [(rule.removeprefix("logic."), severity) for rule, severity in found(report, "rule", "severity")]


CASES = {
    "a position past the end": (edited(MAPPING, ("- [1, 388.25]", "- [1, 388.25]\n- [[1, 1, 1, 1], [2, 0]]")),
                                "dangling-solution-index", E),
    "a negative position": (edited(MAPPING, ("- [1, 388.25]", "- [1, 388.25]\n- [[1, 1, 1, 1], [-1, 0]]")),
                            "dangling-solution-index", E),
    "three sizes": (edited(LIST, (ROW, "[4096, 4096, 1]")), "size-table", E),
    "a size that is text": (edited(LIST, (ROW, "[4096, M, 1, 1]")), "size-table", E),
    "a row that is no list": (edited(MAPPING, ("RangeLogic", "- 7\nRangeLogic")), "size-table", E),
    "no speed": (edited(LIST, ("[1, 388.25]", "[1]")), "size-table", E),
    "no speed in GridBased": (edited(LIST, ("[1, 388.25]", "[1]"), ("Equality", "GridBased")), None, None),
    "a null table": (edited(MAPPING, NO_TABLE[0]), "size-table", E),
    "a null order": (edited(MAPPING, NO_TABLE[1]), "size-table", E),
    "FreeSize": (edited(MAPPING, *NO_TABLE, ("Equality", "FreeSize")), None, None),
    "Prediction": (edited(MAPPING, *NO_TABLE, ("Equality", "Prediction")), None, None),
    "no type": (edited(LIST, ("- Equality\n", "")), "structure", E),
    "a mistyped type": (edited(LIST, ("Equality", "Equalty")), "structure", E),
    "Range": (RANGE, None, None),
    "Range, minimum above maximum": (edited(RANGE, ("257, 512", "513, 512")), "range-bounds", E),
    "Range, another order": (edited(RANGE, ("[0, 1, 2,", "[1, 0, 2,")), "range-bounds", E),
    "Range, plain sizes": (edited(RANGE, ("[1, 128, -1, 128, 1, -1, 1, 256]", ROW)), "size-table", E),
    "Matching": (MATCHING, None, None),
    "Matching, a position past the end": (edited(MATCHING, ("]]]", "]], [[3, 3, 3, 3], [2, 1.0]]]")), "dangling-solution-index",
                                          E),
    "one size with other strides": (edited(LIST, (ROW, "[128, 128, 1, 256, 9, 9, 9, 9]")), "repeated-size", W),
    "another batch": (edited(LIST, (ROW, "[128, 128, 2, 256]")), None, None),
    "another batch in Euclidean": (edited(LIST, (ROW, "[128, 128, 2, 256]"), ("Equality", "Euclidean")), "repeated-size", W),
    "a solution in no row": (edited(LIST, ("[1, 388.25]", "[0, 388.25]")), "unused-solution", W),
    "an index that is not the position": (edited(LIST, ("SolutionIndex: 1", "SolutionIndex: 7")), "misnumbered-solution", W),
    "a key twice": (with_key(LIST, "MatrixInstK: 16"), "repeated-key", W),
    "a key twice in the problem type": (edited(LIST, ("  DataType: 4\n", "  DataType: 4\n" * 2)), "repeated-key", W),
    "a key twice beside a merge": (with_key(LIST, "<<: {Other: 1}\n    MatrixInstK: 16"), "repeated-key", W),
    "a key that overrides a merge": (with_key(LIST, "<<: {MatrixInstK: 1, Valid: false}"), None, None),
    "a key twice among many": (with_key(LIST, "\n    ".join(f"k{number % 999}: 1" for number in range(1000))), "repeated-key", W),
    "keys that differ in the middle": (with_key(LIST, "HeadOneTail: 1\n    HeadTwoTail: 1"), None, None),
    "an unknown assertion by default": (edited(MAPPING, ("  Valid:", "  AssertOdd: 0\n  Valid:")), "assert-key", W),
    "a known assertion": (with_key(LIST, "AssertFree0ElementMultiple: 1"), None, None),
    "XCC 3 with no CU count": (edited(MAPPING, ("XCC: 1", "XCC: 3")), "xcc-power", W),
    "XCC against the header": (edited(LIST, ("XCC: 2", "XCC: 4")), "xcc-header", E),
    "another GPU's schedule": (edited(LIST, ("aquavanjaram", "navi31")), "schedule", W),
    "a wrong type in version 4": (edited(LIST, ("BufferStore: true", "BufferStore: 1")), "value-type", W),
    "a wrong type in version 5": (edited(MAPPING, ("BufferStore: true", "BufferStore: 1")), "value-type", E),
    "null in version 4": (edited(LIST, ("BufferStore: true", "BufferStore: null")), "value-type", E),
    "a UID": (with_key(LIST, "SolutionUID: 0uLygHa16AHYF"), None, None),
    **{f"the UID {uid}": (with_key(LIST, f"SolutionUID: {uid}"), "solution-uid", E)
       for uid in ("0uLygHa16AHYG", "0u0", "0u01", "0u", "12", "0u-1")},
    "a UID by default": (edited(MAPPING, ("  Valid:", "  SolutionUID: 0u1\n  Valid:")), "solution-uid", E),
    "a UID with no index": (edited(LIST, ("SolutionIndex: 0", "SolutionUID: 0U1")), "solution-uid", E),
    "rocBLAS": (ROCBLAS, None, None),
    "rocBLAS with its type": (edited(ROCBLAS, (ROW, "[128, 128, 2, 256]")) + "- Fp16AltImpl\n- Equality\n", None, None),
    "rocBLAS with a stray type": (edited(LIST, ("Valid: true", "Valid: false\n    GlobalLoadVectorWidthA: 1")), None, None),
    "rocBLAS drops the batch": (edited(ROCBLAS, (ROW, "[128, 128, 2, 256]")) + "- null\n- GridBased\n", "repeated-size", W),
    "rocBLAS with eight items": (ROCBLAS[:ROCBLAS.index("- null")], "structure", E),
    "rocBLAS, a position past the end": (edited(ROCBLAS, ("- null", "  - [[1, 1, 1, 1], [2, 0]]\n- null")),
                                         "dangling-solution-index", E),
    "rocBLAS decision trees": (edited(MAPPING, (TABLE, "Library: [{trees: []}]\n"), ("Equality", "DecisionTree"),
                                      ("Valid: true", "Valid: 0")), None, None),
}


@pytest.mark.parametrize("text, rule, severity", CASES.values(), ids=CASES)
def test_one_file(tmp_path, text, rule, severity):
    files = {"logic/a.yaml": text}
    assert rules_of(check_files(tmp_path, files)) == ([(rule, severity)] if rule else [])
    assert rules_of(check_files(tmp_path, files, "--extra-checks=warn")) == ([(rule, W)] if rule else [])


def test_a_wrong_type_names_every_key(tmp_path):
    text = edited(LIST, ("  DataType: 4\n", "  DataType: 4\n  TransposeA: 1\n"), ("BufferStore: true", "BufferStore: 1"),
                  ("PerMfma: 1.0", "PerMfma: 1"))
    (finding,) = check_files(tmp_path, {"logic/a.yaml": text})["findings"]
    assert finding["message"].endswith("3 mistyped values in this file, of BufferStore, GlobalReadPerMfma, TransposeA)")
    assert "kernelgate fix PATH" in kernelgate("rules", "logic.value-type").stdout


def test_a_lists_defaults_count_as_they_do_in_the_build(tmp_path):
    files = {"logic/a.yaml": LIST.replace("    Valid: true\n", "") + "- {Valid: true}\n"}
    assert rules_of(check_files(tmp_path, files)) == []
    assert rules_of(check_files(tmp_path, files, "--extra-checks=warn")) == [("marked-invalid", E)] * 2


@pytest.mark.parametrize("folder, library_type, suits", [
    ("Equality", "Equality", True), ("GridBased/Equality", "Equality", False), ("Origami/Origami_nta4", "Prediction", True),
    ("Prediction", "Prediction", False), ("Origami", "FreeSize", False), ("Range", "Matching", True),
    ("FreeSize", "Matching", False),
    ("StreamK", "FreeSize", True),
])
def test_the_library_type_and_its_folder(tmp_path, folder, library_type, suits):
    report = check_files(tmp_path, {f"logic/{folder}/a.yaml": edited(MAPPING, ("Equality", library_type))})
    assert rules_of(report) == ([] if suits else [("library-type-folder", W)])


@pytest.mark.parametrize("folder, suits",
                         [("gfx950/gfx942_38cu", True), ("gfx942/gfx940", False), ("gfx94X", True), ("gfx90a", False)])
def test_the_innermost_architecture_folder_decides(tmp_path, folder, suits):
    assert rules_of(check_files(tmp_path, {f"logic/{folder}/a.yaml": LIST})) == ([] if suits else [("architecture-folder", E)])


def test_a_range_file_agrees_with_its_equality_file(tmp_path):
    files = {"logic/Equality/a.yaml": edited(MAPPING, ("PerfMetric: DeviceEfficiency\n", "")),
             "logic/Range/a.yaml": edited(RANGE, ("  DataType", "  UseBias: 1\n  DataType")), "logic/Range/b.yaml": RANGE}
    assert rules_of(check_files(tmp_path, files)) == []
    (finding,) = check_files(tmp_path, {"logic/Range/a.yaml": edited(RANGE, ("CUCount: null", "CUCount: 64"),
                                                                     ("GEMM", "Other"))})["findings"]
    assert (finding["rule"], finding["path"], finding["line"], finding["count"]) == ("logic.range-sibling", "Range/a.yaml", 5, 2)
    assert "the CU count is 64 here and null there" in finding["message"]
    assert "OperationType is 'Other' here and 'GEMM' there" in finding["message"]


def test_a_uid_is_unique_in_the_tree(tmp_path):
    first, second = with_key(LIST, "SolutionUID: 0uA1"), with_key(MAPPING, "SolutionUID: 0UA1")
    report = check_files(tmp_path, {"logic/a.yaml": first, "logic/b.yaml": second,
                                    "logic/c.yaml": with_key(LIST, "SolutionUID: 0ua1")})
    assert found(report, "rule", "path", "line") == [("logic.solution-uid", "b.yaml", line_of(second, "0UA1"))]
    assert f"line {line_of(first, '0uA1')} of a.yaml" in report["findings"][0]["message"]


@pytest.mark.parametrize("files, flags, paths", [
    ({"asm_full/gfx1250v0/a.yaml": OVERLAY}, ["--require-gfx1250v0-overlay"], []),
    ({"asm_full/gfx1250v0/a.yaml": edited(OVERLAY, ("gfx1250v0", "gfx1250"))}, [], ["asm_full/gfx1250v0/a.yaml"]),
    ({"asm_full/gfx1250/a.yaml": OVERLAY}, [], ["asm_full/gfx1250/a.yaml"]),
    ({"asm_full/gfx1250v0/notes.txt": "", "asm_full/a.yaml": LIST}, [], ["asm_full/gfx1250v0"]),
    ({"asm_full/a.yaml": LIST}, ["--require-gfx1250v0-overlay", "--extra-checks=warn"], ["."]),
], ids=["sound", "wrong schedule", "outside", "empty", "required"])
def test_the_overlay(tmp_path, files, flags, paths):
    report = check("tensile-logic", write_files(tmp_path, files), *flags)
    assert [path for rule, path, severity in found(report, "rule", "path", "severity")
            if (rule, severity) == ("logic.overlay", E)] == paths


@pytest.mark.parametrize("problem, shape, suits", [
    ("DataType: Half", "16, 16, 32", True), ("DataType: Half", "16, 16, 64", False), ("DataType: Float", "16, 16, 4", True),
    ("DataType: Float8\n  MacDataTypeB: Float4", "16, 16, 64", False), ("DataType: Float8\n  MXBlockA: 32", "16, 16, 64", False),
    ("DataType: Float4", "32, 16, 128", True), ("DataType: Float6", "32, 16, 128", False),
    ("DataType: Double", "16, 16, 8", True),
    ("DataType: Half\n  Sparse: 1", "16, 16, 64", True),
])
def test_gfx1250_has_each_shape_only_for_some_types(tmp_path, problem, shape, suits):
    text = edited(GFX1250, ("DataType: Half", problem), ("16, 16, 16", shape), ("32, 32, 8", shape))
    assert (("mi-mnemonic", W) not in rules_of(check_files(tmp_path, {"logic/a.yaml": text}))) == suits


@pytest.mark.parametrize("config, rule", [
    ("InternalSupportParams: {KernArgsVersion: 3, PersistentLoopArgsVersion: 2}", None),
    ("InternalSupportParams: {KernArgsVersion: 4}", "custom-config"),
    ("InternalSupportParams: {KernArgsVersion: true}", "custom-config"),
    ("InternalSupportParams: {KernArgsVersion: 0, PersistentLoopArgsVersion: 3}", "custom-config"),
    ("InternalSupportParams: {KernArgsVersion: 0}, DirectToLds: false", "custom-config"),
    ("InternalSupportParams: {KernArgsVersion: 0}, ProblemType: {UseBias: 1}", None),
    ("InternalSupportParams: {KernArgsVersion: 0}, ProblemType: {UseBias: 0}", "custom-problem-type"),
    ("InternalSupportParams: {KernArgsVersion: 0}, ProblemType: {DataType: h}", "custom-problem-type"),
])
def test_a_custom_kernels_configuration(tmp_path, config, rule):
    text = edited(LIST, ("CustomKernelName: ''", "CustomKernelName: k"), ("  DataType: 4\n", "  DataType: 4\n  UseBias: 1\n"))
    report = check_files(tmp_path, {"logic/a.yaml": text, "k/k.s": f"---\ncustom.config: {{{config}}}\n...\n"},
                         "--custom-kernels=k")
    assert rules_of(report) == ([(rule, E)] if rule else [])


@pytest.mark.parametrize("start", [edited(MAPPING, ("75a0", "1234")), "---\n" + MAPPING], ids=["chip ID", "header"])
@pytest.mark.parametrize("change", [("Solutions:", "<<<<<<< ours\nSolutions:"), ("[64, 4, 1]", "[64, 32, 1]"),
                                    ("LibraryType: Equality\n", "")],
                         ids=["conflict", "work group", "cut"])
def test_a_file_with_a_broken_header_is_read_to_the_end(tmp_path, start, change):
    write_files(tmp_path, {"logic/a.yaml": start})
    kernelgate("check", "tensile-logic", "logic", "--format=json", "-o", "base.json", cwd=tmp_path)
    report = check_files(tmp_path, {"logic/a.yaml": edited(start, change)}, "--baseline=base.json")
    assert (report["counts"]["errors"], report["counts"]["new"]) == (2, 1)
    assert (report["summary"]["total"], report["summary"]["chip_id_failures"]) == (0, 1)
    assert check_files(tmp_path, {}, "--extra-checks=warn")["counts"]["errors"] == 1
    assert ("logic.header", True) in found(check_files(tmp_path, {"logic/a.yaml": ""}, "--baseline=base.json"), "rule", "new")
