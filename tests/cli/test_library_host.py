"""The host library beside the kernel files."""
import json
import zlib

import pytest
from support import check, write_files, zstd
from support.library_trees import (ALWAYS, LOADER, below, bundle, bundle_of, compressed, elf, hipblaslt_tree, host_library,
                                   matching, pack, rocblas_install, solution)

HOST, KERNELS = "lib/librocblas.so.5", "lib/rocblas/library"
SHARD, FALLBACK = "TensileLibrary_Type_HH_gfx942.dat", "TensileLibrary_Type_SS_fallback.dat"
SOUND = rocblas_install()


def listed(report):
    return [(f["rule"].removeprefix("library."), f["path"]) for f in report["findings"]]


@pytest.fixture
def report_of(tmp_path):
    def run(changes, *flags, base=SOUND, top="top"):
        files = {name: data for name, data in (base | changes).items() if data is not None}
        return check("auto", write_files(tmp_path / top, files), *flags)
    return run


def host(*strings, gpus=("gfx942",)):
    return {HOST: host_library(LOADER + strings, bundle(*gpus))}


def shard_with(**fields):
    return {f"{KERNELS}/{SHARD}": pack({"solutions": [solution(index, **fields) for index in (10, 11)],
                                        "library": matching([10, 11])})}


def packed(suffix, compress):
    return {f"{KERNELS}/{SHARD}": None} | {f"{KERNELS}/{SHARD}{suffix}": compress(SOUND[f"{KERNELS}/{SHARD}"])}


@pytest.mark.parametrize("changes, rule, path, says", [
    ({}, None, None, ""),
    ({HOST: b""}, "bad-host", HOST, "0 bytes"),
    ({HOST: b"librocblas.so.5.2".ljust(99)}, "bad-host", HOST, "not a 64-bit"),
    ({HOST: SOUND[HOST][:-1]}, "bad-host", HOST, "cut short"),
    ({HOST: host_library(LOADER, compressed(bundle("gfx942"))[:40])}, "bad-host", HOST, "GPU code is damaged"),
    ({"lib/librocblas.so": b"INPUT(librocblas.so.5)", f"{HOST}.2": SOUND[HOST]}, None, None, ""),
    ({HOST: None, "lib/librocblas.so": b""}, "bad-host", "lib/librocblas.so", ""),
    ({HOST: host_library(LOADER, compressed(bundle("gfx942"), method="zstd"))}, None, None, ""),
    ({HOST: host_library(LOADER, bundle_of({"gfx9-4-generic": b""}))}, None, None, ""),
    ({HOST: host_library(LOADER, bundle_of({"amdgcnspirv": b""}))}, None, None, ""),
    ({HOST: host_library(LOADER, bytes(100))}, None, None, ""),
    (host(gpus=["gfx942", "gfx90a"]), "host-extra-gpu", HOST, "on gfx90a the first matrix product"),
    (rocblas_install(["gfx942", "gfx90a"]) | host(), "host-lacks-gpu", HOST, "kernel files for gfx90a"),
    ({"lib/libhipblaslt.so.1": host_library()}, "host-without-kernels", "lib/libhipblaslt.so.1", "no hipblaslt/library"),
    (host("taskPredicate"), "host-release", HOST, "first of 2: its loader requires the key taskPredicate"),
    ({HOST: host_library(["taskPredicate"])}, None, None, ""),
    (shard_with(taskPredicate=ALWAYS), None, None, ""),
    (shard_with(taskPredicate=ALWAYS) | host("taskPredicate"), "field-type", FALLBACK, "different releases"),
    (shard_with(problemPredicate={"type": "CUEfficiency"}), "host-release", HOST, "different releases"),
    (shard_with(problemPredicate={"type": "CUEfficiency"}) | host("CUEfficiency"), None, None, ""),
    (shard_with(problemPredicate={"type": "NineBytes"}), "field-type", SHARD, "librocblas.so.5 does not know"),
    (shard_with(problemPredicate={"type": "NineBytes"}) | host("NineBytes"), "unknown-name", SHARD, "went unchecked"),
    (shard_with(problemPredicate={"type": "Only8Byt"}), "unknown-name", SHARD, "went unchecked"),
    (packed("", zstd), "compressed-catalog", SHARD, "zstd"),
    (packed("", zstd) | host("ZSTD_decompress"), None, None, ""),
    (packed("", zstd) | {HOST: None}, None, None, ""),
    (packed(".zlib", zlib.compress), "compressed-catalog", SHARD + ".zlib", "on gfx942 the process will crash"),
    (packed(".zlib", zlib.compress) | host(".zlib"), None, None, ""),
    ({f"{KERNELS}/{SHARD}.zlib": zlib.compress(SOUND[f"{KERNELS}/{SHARD}"])}, None, None, ""),
], ids=lambda value: value if isinstance(value, str) and " " not in value else "")
def test_one_change_to_a_bundle(report_of, changes, rule, path, says):
    report = report_of(changes)
    assert listed(report) == [(rule, path)] * bool(rule)
    assert report["status"] == ("passed" if rule in (None, "host-extra-gpu", "unknown-name") else "failed")
    assert not rule or says in report["findings"][0]["message"]


def test_a_host_library_is_one_violation_wherever_the_check_starts(report_of, tmp_path):
    alone = report_of({HOST: b""})
    inside = check("auto", tmp_path / "top" / KERNELS)
    whole = report_of({HOST: b""} | hipblaslt_tree(), top="whole")
    assert [listed(report) for report in (alone, inside, whole)] == [[("bad-host", path)]
                                                                     for path in (HOST, "../../librocblas.so.5", HOST)]
    assert alone["findings"][0]["fingerprint"] == inside["findings"][0]["fingerprint"]
    for before, more in (alone, {}), (whole, hipblaslt_tree()):
        baseline = write_files(tmp_path, {"before.json": json.dumps(before)}) / "before.json"
        counts = [report_of(changes | more, "--baseline", baseline, top=f"{len(more)}-{place}")["counts"]
                  for place, changes in enumerate([{HOST: b""}, {HOST: None}, {}])]
        assert [(each["new"], each["fixed"]) for each in counts] == [(0, 0), (0, 0), (0, 1)]


def test_a_host_without_kernels_is_reported_once_and_only_inside_the_target(report_of, tmp_path):
    report = report_of(hipblaslt_tree() | {"lib/libhipsparselt.so.0": host_library()})
    assert listed(report) == [("host-without-kernels", "lib/libhipsparselt.so.0")]
    assert listed(check("auto", tmp_path / "top" / KERNELS)) == []


def test_a_misnamed_kernel_folder_is_none(report_of):
    report = report_of(host(), base=rocblas_install(["gfx942"], "lib/rocblas/libary"))
    assert listed(report) == [("host-without-kernels", HOST)]


def test_a_master_of_all_architectures_is_not_judged_for_a_gpu_that_has_its_own(report_of):
    leftover = {f"{KERNELS}/TensileLibrary.dat": pack({"solutions": [{"index": 1}], "library": matching([1])})}
    assert report_of(leftover)["status"] == "failed"
    assert listed(report_of(leftover, "--architecture=gfx942")) == []


def test_releases_side_by_side_each_have_their_own_host(report_of):
    files = rocblas_install(["gfx90a"], "lib/rocblas/2.47.0/library") | rocblas_install(["gfx942"], "lib/rocblas/5/library")
    files |= host("/rocblas/5/library")
    files["lib/librocblas.so.0"] = host_library(LOADER + ("/rocblas/2.47.0/library",), bundle("gfx90a"))
    assert listed(report_of({}, base=files)) == []
    assert listed(report_of({"lib/librocblas.so.0": b""}, base=files)) == [("bad-host", "lib/librocblas.so.0")]


def test_hipblaslt_in_folders_has_a_host_too(report_of):
    assert listed(report_of({"lib/libhipblaslt.so.1": b""}, base=hipblaslt_tree())) == [("bad-host", "lib/libhipblaslt.so.1")]
    assert listed(report_of({"lib/libhipblaslt.so.1": b""}, "--extra-checks=off", base=hipblaslt_tree())) == []


def test_a_spirv_entry_is_no_elf_file(report_of):
    code = bundle_of({"gfx942": elf("gfx942"), "amdgcnspirv": b"\x03\x02\x23\x07"})
    assert listed(report_of(below(KERNELS, {"Kernels.so-000-gfx942.hsaco": code}))) == []
