"""Which folder the runtime takes a GPU's files from, and the options that name GPUs."""
import pytest
from support import check, write_files
from support.library_trees import (INDEX, LOADER, below, bundle, bundle_of, elf, hardware_row, hipblaslt_shard, hipblaslt_tree,
                                   host_library, lone_master_tree, pack, placeholders, rocblas_install, shard, tensile_tree)

ROCBLAS = "lib/rocblas/library"
TUNED, HELPERS = "TensileLibrary_Type_HH_gfx90a", "Kernels.so-000-gfx90a"


def flat(*archs):
    return {name: data for name, data in tensile_tree(archs).items() if name != INDEX}


def in_mode(mode):
    """The source kernels of gfx90a, for that xnack mode only."""
    return {name.replace(".hsaco", f"-xnack{mode}.hsaco"): elf("gfx90a", xnack=mode) if name.endswith(".hsaco") else data
            for name, data in flat("gfx90a").items()}


@pytest.fixture
def findings(tmp_path):
    def judge(files, *flags, checker="auto", folders=()):
        top = tmp_path / str(len(list(tmp_path.iterdir())))
        for folder in folders:
            (top / folder).mkdir(parents=True)
        report = check(checker, write_files(top, {name: data for name, data in files.items() if data is not None}), *flags)
        assert report["status"] != "error", report["error"]
        return sorted((f["rule"].split(".")[1], f["path"]) for f in report["findings"])
    return judge


@pytest.mark.parametrize("files, expected", [
    (below("gfx942", flat("gfx942", "gfx90a")), [("misplaced-master", "gfx942/TensileLibrary_lazy_gfx90a.dat")]),
    (below("gfx942", flat("gfx942", "gfx90a")) | flat("gfx90a"), []),
    (below("gfx90a:xnack+", in_mode("+")), [("misplaced-master", "gfx90a:xnack+/TensileLibrary_lazy_gfx90a.dat")]),
    (below("gfx90a-xnack+", in_mode("+")) | below("gfx90a", in_mode("-")), []),
    (below("gfx90a-xnack+", in_mode("-")), [("xnack", f"gfx90a-xnack+/{HELPERS}-xnack+.hsaco")]),
    (below("rocblas/library", flat("gfx90a")), [("no-master", ROCBLAS)]),
])
def test_a_master_must_lie_where_the_runtime_looks(findings, files, expected):
    assert findings(below(ROCBLAS, files)) == expected


def test_an_empty_folder_hides_flat_files_only_from_rocblas(findings):
    assert findings(flat("gfx90a"), folders=["gfx90a"]) == [("no-master", "gfx90a/TensileLibrary_lazy_gfx90a.dat")]
    assert findings(flat("gfx90a"), folders=["gfx90a-xnack+"]) == []
    hipblaslt = flat("gfx90a") | {f"{TUNED}.dat": hipblaslt_shard([10, 11]),
                                  "TensileLibrary_Type_SS_fallback.dat": hipblaslt_shard([0]),
                                  "TensileLibrary_Type_SS_fallback.co": elf("gfx90a")}
    assert findings(hipblaslt, folders=["gfx90a"]) == []


def test_only_auto_takes_a_stepping_unasked(findings):
    library = "lib/hipblaslt/library"
    base = {name.replace("gfx942", "gfx1250"): data for name, data in hipblaslt_tree().items()}
    files = base | {name.replace("/gfx1250/", "/gfx1250v0/"): data for name, data in base.items()}
    wrong_names = ("filename-arch-mismatch", f"{library}/gfx1250v0/extop_gfx1250.co")
    assert wrong_names not in findings(files)
    assert wrong_names in findings(files, "--allow-steppings=false")
    assert wrong_names in findings(files, checker="hipblaslt-layout")


@pytest.mark.parametrize("option", ["expect-archs", "architecture"])
def test_an_xnack_mode_is_demanded(findings, option):
    assert findings(flat("gfx90a"), f"--{option}=gfx90a:sramecc+:xnack+") == []
    assert findings(in_mode("-"), f"--{option}=gfx90a:xnack-") == findings(in_mode("-"), f"--{option}=gfx90a") == []
    assert any(path.startswith(HELPERS) for _, path in findings(in_mode("-"), f"--{option}=gfx90a:xnack+"))
    assert findings(below("gfx90a-xnack-", in_mode("-")), f"--{option}=gfx90a:xnack+") == [
        ("missing-arch", "TensileLibrary_lazy_gfx90a.dat")]
    helpers = {f"lib/hipblaslt/library/gfx90a/{HELPERS}.hsaco": elf("gfx90a", xnack="-")}
    assert [rule for rule, _ in findings(hipblaslt_tree(["gfx90a"]) | helpers, f"--{option}=gfx90a:xnack+")] == ["xnack"]


def spoilt(files, arch):
    return {name: b"spoilt" if arch in name.split("/")[-1] else data for name, data in files.items()}


@pytest.mark.parametrize("files, checker, missing", [
    (flat("gfx90a", "gfx942"), "auto", "TensileLibrary_lazy_gfx950.dat"),
    (tensile_tree(["gfx90a", "gfx942"]), "tensile-index", "TensileLibrary_lazy_gfx950.dat"),
    (below("gfx90a", flat("gfx90a")) | below("gfx942", flat("gfx942")), "auto", "TensileLibrary_lazy_gfx950.dat"),
    (lone_master_tree(), "auto", "TensileLibrary_lazy_gfx950.dat"),
    (hipblaslt_tree(["gfx90a", "gfx942"]), "hipblaslt-layout", "lib/hipblaslt/library/gfx950"),
], ids=["flat", "indexed", "foldered", "lone", "layout"])
def test_architecture_judges_only_its_gpus_and_demands_each(findings, files, checker, missing):
    files = spoilt(files, "gfx90a")
    assert findings(files, "--architecture=gfx942", checker=checker) == []
    assert findings(files, "--architecture=GFX942", "--expect-archs=gfx90a,gfx942", checker=checker) == []
    assert findings(files, "--architecture=gfx942;gfx950", checker=checker) == [("missing-arch", missing)]
    assert findings(files, "--architecture=gfx950", checker=checker) == [("missing-arch", missing)]
    assert findings(files, "--architecture=gfx90a", checker=checker) == findings(files, checker=checker) != []


def test_architecture_leaves_out_what_only_other_gpus_need(findings):
    others = {"TensileLibrary_Type_DD_fallback.dat": b"spoilt", f"{HELPERS}-xnack+.hsaco": b"spoilt",
              "hipblasltTransform.hsaco": bundle_of({"gfx90a": elf("gfx90a"), "gfx942": elf("gfx942", stripped=True)})}
    files = below(ROCBLAS, in_mode("-") | others) | {"lib/librocblas.so.5": host_library(LOADER, bundle("gfx90a", "gfx950"))}
    assert len(findings(files)) == 4
    assert findings(files, "--architecture=gfx90a:xnack-") == []
    shared = {f"{ROCBLAS}/TensileLibrary_Type_SS_fallback.dat": b""}
    assert [rule for rule, _ in findings(rocblas_install() | shared, "--architecture=gfx942")] == ["empty-file"]


def test_a_cu_count_passes_over_the_rows_for_other_counts(findings):
    def library(*rows):
        master = pack({"solutions": [], "library": {"type": "Hardware", "rows": list(rows)}})
        return flat("gfx90a") | {"TensileLibrary_lazy_gfx90a.dat": master, f"{special}.dat": shard([20]), f"{special}.co": b""}

    special = "TensileLibrary_Type_HH_CU104_gfx90a"
    for_104, for_any = hardware_row("gfx90a", placeholders([special]), 104), hardware_row("gfx90a", placeholders([TUNED]))
    for gpu in "gfx90a", "gfx90a_104cu", "gfx90a[cu=104,id=740f]":
        assert findings(library(for_104, for_any), f"--architecture={gpu}") == [("empty-file", f"{special}.co")]
    assert findings(library(for_104, for_any), "--architecture=gfx90a_110cu") == []
    assert ("missing-arch", "TensileLibrary_lazy_gfx90a.dat") in findings(library(for_104), "--architecture=gfx90a_110cu")


@pytest.mark.parametrize("value", ["mi300", "gfx942_cu", "gfx942_0cu", "gfx942_304", "gfx942-x"])
def test_a_bad_architecture_is_named(tmp_path, value):
    report = check("auto", write_files(tmp_path, flat("gfx942")), f"--architecture={value}")
    assert report["status"] == "error" and "architecture" in report["error"]
