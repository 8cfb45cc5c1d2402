"""`auto` finds every device library once, in any layout, and gives it to the right checker."""
import zlib

import pytest
from support import check, write_files, zstd
from support.library_trees import INDEX, below, hipblaslt_tree, lone_master_tree, tensile_tree

ROCBLAS = "lib/rocblas/library"


def flat(*archs):
    return {name: data for name, data in tensile_tree(archs).items() if name != INDEX}


def foldered(*archs):
    return {name: data for arch in archs for name, data in below(arch, flat(arch)).items()}


def parts_of(top, *flags):
    """Each part's checker, target below the top, and status."""
    report = check("auto", top, *flags)
    alone = report | {"target": report["target"].removeprefix(str(top)).lstrip("/") or "."}
    return [(part["checker"], part["target"], part["status"]) for part in report.get("parts", [alone])]


def catalogs_as(files, suffix, compress):
    return {name + suffix * name.endswith(".dat"): compress(data) if name.endswith(".dat") else data
            for name, data in files.items()}


@pytest.mark.parametrize("folder", [ROCBLAS, "usr/lib/x86_64-linux-gnu/rocblas/5/library", "library", "any name", "."])
@pytest.mark.parametrize("files, solutions", [
    (flat("gfx90a", "gfx942"), 5),
    (foldered("gfx90a", "gfx942"), 6),
    (flat("gfx90a") | foldered("gfx942"), 6),
    (lone_master_tree(), 3),
    (catalogs_as(flat("gfx90a", "gfx942"), ".zlib", zlib.compress), 5),
    (catalogs_as(flat("gfx90a", "gfx942"), "", zstd), 5),
], ids=["flat", "foldered", "mixed", "lone", "zlib", "zstd"])
def test_any_folder_of_catalogs_is_one_library_that_needs_no_index(tmp_path, folder, files, solutions):
    if any(name.endswith(".zlib") for name in files):
        folder = folder.replace("rocblas", "hipsparselt")  # rocBLAS opens no .dat.zlib
    write_files(tmp_path, below(folder, files))
    assert parts_of(tmp_path, "--expect-archs=gfx90a,gfx942") == [("tensile-index", folder, "passed")]
    report = check("auto", tmp_path)
    assert (report["findings"], report["summary"]["archs"], report["summary"]["solutions"]) == ([], ["gfx90a", "gfx942"],
                                                                                                solutions)


def test_a_named_checker_still_demands_the_index(tmp_path):
    report = check("tensile-index", write_files(tmp_path, foldered("gfx942")))
    assert [f["rule"] for f in report["findings"]] == ["index.missing-index"]


@pytest.mark.parametrize("library, target", [
    ("opt/rocm/lib/hipblaslt/library", "opt/rocm"), ("lib/hipblaslt/library", "."), ("build/library", "build"),
    ("lib64/hipblaslt/library", "lib64/hipblaslt"), ("kernels", "kernels"), (".", ".")])
def test_hipblaslt_in_folders_is_checked_from_its_install_root_if_it_has_one(tmp_path, library, target):
    write_files(tmp_path, hipblaslt_tree(library=library))
    assert parts_of(tmp_path) == [("hipblaslt-layout", target, "passed")]
    assert parts_of(tmp_path / library) == [("hipblaslt-layout", ".", "passed")]
    assert check("auto", tmp_path / library)["summary"]["solutions"] == 4


def test_a_build_folder_beside_an_install_is_checked_too(tmp_path):
    write_files(tmp_path, hipblaslt_tree() | hipblaslt_tree(library="library"))
    assert parts_of(tmp_path) == [("hipblaslt-layout", ".", "passed"), ("hipblaslt-layout", "library", "passed")]


def test_hipsparselt_is_not_held_to_the_layout_of_hipblaslt(tmp_path):
    write_files(tmp_path, hipblaslt_tree(library="lib/hipsparselt/library"))
    assert parts_of(tmp_path) == [("tensile-index", "lib/hipsparselt/library", "passed")]


@pytest.mark.parametrize("files, lost, paths", [
    (flat("gfx942"), ("TensileLibrary_lazy", "co"), ["TensileLibrary_lazy_gfx942.dat"]),
    (flat("gfx90a", "gfx942"), ("lazy_gfx90a",), ["TensileLibrary_lazy_gfx90a.dat"]),
    (flat("gfx942"), ("gfx942",), ["."]),
    (foldered("gfx90a", "gfx942"), ("lazy_gfx90a",), ["gfx90a/TensileLibrary_lazy_gfx90a.dat"]),
    (lone_master_tree(), (".dat",), ["TensileLibrary.dat"]),
])
def test_a_library_that_lost_its_master_is_found_and_fails_once(tmp_path, files, lost, paths):
    kept = {name: data for name, data in files.items() if not any(piece in name for piece in lost)}
    report = check("auto", write_files(tmp_path, below("x", kept)))
    assert [(f["rule"], f["path"], f["severity"]) for f in report["findings"]] == [("library.no-master", p, "error")
                                                                                   for p in paths]


def test_an_install_that_lost_every_file_fails(tmp_path):
    (tmp_path / ROCBLAS).mkdir(parents=True)
    assert parts_of(tmp_path) == [("tensile-index", ROCBLAS, "failed")]


def test_a_source_tree_is_no_library(tmp_path):
    write_files(tmp_path, {"projects/hipblaslt/library/src/a.cpp": "", "projects/rocblas/library/CMakeLists.txt": "",
                           "library/gfx942/kernel.s": "", "build_tmp/TensileLibrary_gfx942.co": ""})
    assert "no checker recognises" in check("auto", tmp_path)["error"]


def test_a_library_behind_a_link_is_checked(tmp_path):
    top = write_files(tmp_path / "top", below("sound", flat("gfx942")))
    write_files(tmp_path / "store", below(ROCBLAS, flat("gfx942") | {"Kernels.so-000-gfx942.hsaco": b""}))
    for name, target in ("rocm", "store"), ("rocm-again", "store"), ("up", "."):
        (top / name).symlink_to(tmp_path / target)
    (tmp_path / "store/loop").symlink_to(".")
    assert parts_of(top) == [("tensile-index", f"rocm/{ROCBLAS}", "failed"), ("tensile-index", "sound", "passed")]


@pytest.mark.parametrize("files, link, target, part", [
    (below("rocm-7.2", hipblaslt_tree()), "rocm", "rocm-7.2", ("hipblaslt-layout", "rocm-7.2")),
    (hipblaslt_tree(library="store"), "lib/hipblaslt/library", "store", ("hipblaslt-layout", ".")),
    (below("store", foldered("gfx942")), f"{ROCBLAS}/gfx942", "store/gfx942", ("tensile-index", ROCBLAS)),
    (below(ROCBLAS, flat("gfx942")), "lib64", "lib", ("tensile-index", ROCBLAS)),
])
def test_a_library_with_two_names_is_checked_once(tmp_path, files, link, target, part):
    (write_files(tmp_path, files) / link).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / link).symlink_to(tmp_path / target)
    assert parts_of(tmp_path) == [(*part, "passed")]
