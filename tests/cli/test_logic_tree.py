"""The rules of tensile-logic about what lies beside a file: copies, other transposes, sidecars and links."""
import lzma

import pytest
from support import SAMPLES, check, kernelgate, tar_of, write_files
from support.logic_samples import LIST, MAPPING, ROW, edited, found

TABLE = MAPPING[MAPPING.index("ExactLogic:"):MAPPING.index("RangeLogic")]
GRID = MAPPING.replace("Equality", "GridBased")
SPLIT = edited(GRID, (TABLE, "ExactLogic: null\n"))
ROWS = "M,N,batch,K,solutionIdx\n128,128,1,256,0\n4096,4096,1,1024,1\n"


def findings_of(top, files, *keys):
    """The same from a folder and from an archive, whose files are streamed."""
    write_files(top / "logic", files)
    write_files(top, {"logic.tar.gz": tar_of(files)})
    from_folder, from_archive = (found(check("auto", top / name), *keys) for name in ("logic", "logic.tar.gz"))
    assert from_folder == from_archive
    return from_folder


def test_a_copy_beside_its_original_is_a_warning(tmp_path):
    long = LIST.replace("- Equality", "# " + "x" * 3000 + "\n# a\n- Equality")
    files = {"a.yaml": long, "a copy.yaml": long, "alike.yaml": long.replace("# a", "# b"), "other/a.yaml": long}
    assert findings_of(tmp_path, files, "rule", "severity", "path") == [("logic.copied-file", "warning", "a copy.yaml")]


def with_bias(types, transposed):
    keys = f"  DestDataType: 4\n  UseBias: 1\n  BiasDataTypeList: {types}\n  TransposeA: {transposed}\n"
    return edited(GRID, ("  DataType: Half\n", f"  DataType: Half\n{keys}"))


@pytest.mark.parametrize("files, messages", [
    ([([0, 4], "true"), ([4, 0], "false")], []),
    ([([0, 4], "true"), ([4], "false")], ["NN takes no Float bias, though other transposes in this folder do"]),
    ([([0, 4], "true"), ([4], "false"), ([0], "false")], []),
    ([([0], "true")], ["TN takes no Half bias, though that is the type of its output"]),
    ([([0, 4], "true"), ([], "false")], []),
])
def test_every_transpose_takes_the_same_bias_types(tmp_path, files, messages):
    texts = {f"{number}.yaml": with_bias(*file) for number, file in enumerate(files)}
    assert findings_of(tmp_path, texts, "message") == [(message,) for message in messages]


@pytest.mark.parametrize("folder, gpu, warns", [
    ("gfx942_38cu", "gfx942", True), ("gfx942_80cu", "{Architecture: gfx942, CUCount: 38}", True), ("110CU", "gfx942", False),
])
def test_a_cu_folder_wants_its_count_in_the_header(tmp_path, folder, gpu, warns):
    text = edited(LIST, ("{Architecture: gfx942, CUCount: 38}", gpu))
    assert findings_of(tmp_path, {f"{folder}/a.yaml": text}, "rule") == [("logic.cu-folder",)] * warns


@pytest.mark.parametrize("gpu, is_offered", [("gfx950", True), ("'{Architecture: gfx950, CUCount: 80}'", False)])
def test_only_a_file_that_names_a_gpu_is_said_to_be_offered_to_any_cu_count(tmp_path, gpu, is_offered):
    files = {"gfx950_80cu/a.yaml": edited(MAPPING, ("ArchitectureName: gfx950", f"ArchitectureName: {gpu}"))}
    assert ["offered" in message for rule, message in findings_of(tmp_path, files, "rule", "message")
            if rule == "logic.cu-folder"] == [is_offered]


@pytest.mark.parametrize("text, sidecar, fault", [
    (SPLIT, lzma.compress(ROWS.encode()), None),
    (SPLIT, lzma.compress(f"{ROWS}1,1,1,1,2\n".encode()), "the row names the solution at position 2"),
    (SPLIT, lzma.compress(ROWS.encode())[:-9], "the build cannot take the table in b.yaml.exactlogic.csv.xz"),
    (SPLIT, lzma.compress(ROWS[:-1].encode()), "its line 3 is not five integers"),
    (SPLIT, lzma.compress(ROWS.replace("\n", "\r\n").encode()), "its first line is not"),
    (GRID, lzma.compress(ROWS.encode()), "the file has a table of its own too"),
], ids=["sound", "dangling", "cut", "no line feed", "CRLF", "two tables"])
def test_a_table_in_a_sidecar_is_checked_as_the_build_reads_it(tmp_path, text, sidecar, fault):
    findings = findings_of(tmp_path, {"a.yaml": LIST, "b.yaml": text, "b.yaml.exactlogic.csv.xz": sidecar}, "severity", "message")
    assert [(severity, fault in message) for severity, message in findings] == [("error", True)] * bool(fault)


def test_a_generated_kernel_skips_the_rules_that_do_not_describe_it_and_says_so(tmp_path):
    text = edited(MAPPING, ("  MatrixInstM: 16\n", "  CustomKernel: {generator: SkinnyGEMM, generatorParams: {}}\n"))
    assert findings_of(tmp_path, {"a.yaml": text}, "rule") == [("logic.custom-kernel-unresolved",)]


def test_a_rocblas_architecture_must_be_a_name(tmp_path):
    text = edited(MAPPING, ("Name: gfx950\nCUCount: null", "Name: {Architecture: gfx950, CUCount: 256}"),
                  ("  MatrixInstM: 16\n", "  GlobalLoadVectorWidthA: 4\n"))
    assert findings_of(tmp_path, {"a.yaml": text}, "rule", "subject") == [("logic.structure", "architecture")]


def test_a_repeated_size_says_that_the_batch_is_ignored(tmp_path):
    text = edited(LIST, (ROW, "[128, 128, 2, 256]"), ("Equality", "Euclidean"))
    ((message,),) = findings_of(tmp_path, {"a.yaml": text}, "message")
    assert "ignores the batch" in message


def test_a_dropped_gpu_takes_a_few_lines_and_asks_for_no_tables(tmp_path):
    text = LIST.replace("gfx942", "gfx940").replace("[9, 4, 2]", "[9, 4, 0]")
    shown = kernelgate("check", "auto", write_files(tmp_path, {f"{n}/a.yaml": text for n in range(30)})).stdout
    assert len(shown.splitlines()) < 15 and "dropped gfx940" in shown and "tables" not in shown


@pytest.mark.parametrize("path, flags, status", [
    ("gfx942/Equality/x_Cijk_Ailk.yaml", [], "failed"), ("logic/x_Cijk_Ailk.yaml", [], "failed"),
    ("gfx942/x_Cijk_Ailk.yaml", ["--architecture=gfx950"], "failed"),
    ("configs/x_Cijk_Ailk.yaml", [], "passed"), ("gfx942/notes.yaml", [], "passed"),
])
def test_other_yaml_is_logic_if_it_lies_and_is_named_as_logic(tmp_path, path, flags, status):
    assert check("auto", write_files(tmp_path, {"logic/a.yaml": MAPPING, path: "404: Not Found"}), *flags)["status"] == status


def test_a_linked_folder_is_checked_once_whatever_circles_the_links_make(tmp_path):
    write_files(tmp_path, {"tree/sub/a.yaml": MAPPING, "beside/a.yaml": (SAMPLES / "logic/broken/gfx950/hgemm.yaml").read_text()})
    links = {"tree/a": "../beside", "tree/b": "../beside", "tree/c": "sub", "tree/d": "..", "beside/e": "../tree"}
    for link, target in links.items():
        (tmp_path / link).symlink_to(target)
    report = check("auto", tmp_path / "tree")
    assert (report["summary"]["files"], set(found(report, "path"))) == (2, {("a/a.yaml",)})
    assert check("tensile-logic", tmp_path / "tree", "--extra-checks=warn")["summary"]["files"] == 1
