"""The library.* rules. Each case changes one file of a sound library, and must give one finding."""
import json
import struct
import zlib

import pytest
from support import check, write_files
from support.library_trees import (ALWAYS, INDEX, KERNELS, bundle, bundle_of, compressed, elf, hipblaslt_shard, hipblaslt_tree,
                                   lone_master_tree, master, matching, pack, shard, solution, tensile_tree)

ROCBLAS = {name: data for name, data in tensile_tree(["gfx90a", "gfx942"]).items() if name != INDEX}
TUNED, CODE = "TensileLibrary_Type_HH_gfx942.dat", "TensileLibrary_Type_HH_gfx942.co"
FALLBACK, HELPERS = "TensileLibrary_Type_SS_fallback", "Kernels.so-000-gfx942"
MAPPING, EXTOP, TRANSFORM = "TensileLiteLibrary_lazy_Mapping.dat", "hipblasltExtOpLibrary.dat", "hipblasltTransform.hsaco"
LITE = {"kernelName": KERNELS[0], "name": "not a kernel", "internalArgsSupport": {"useSFC": False}}
HIPBLASLT = {
    "TensileLibrary_lazy_gfx942.dat": master("gfx942", [TUNED[:-4]]),
    TUNED: pack({"solutions": [solution(10, **LITE), solution(11, **LITE)], "library": matching([10, 11])}),
    MAPPING: pack({10: TUNED[:-4], 20: "TensileLibrary_of_another_package_gfx90a"}),
    EXTOP: pack({arch: {"AMax": {"S": [{"func_name": KERNELS[1], "co_path": f"extop_{arch}.co"}]}}
                 for arch in ("gfx942", "gfx90a")}),
    TRANSFORM: bundle("gfx90a", "gfx942"),
} | dict.fromkeys([CODE, "extop_gfx942.co", f"{HELPERS}.hsaco"], elf("gfx942"))


@pytest.fixture
def report_of(tmp_path):
    def run(changes, *flags, base=ROCBLAS, folder="library"):
        files = {name: data for name, data in (base | changes).items() if data is not None}
        return check("auto", write_files(tmp_path / folder, files), *flags)
    return run


def findings(report):
    return [(f["rule"].removeprefix("library."), f["path"], f["count"]) for f in report["findings"]]


def assert_one(report, rule, path, count=1, says=""):
    assert findings(report) == ([(rule, path, count)] if rule else [])
    assert report["status"] == ("failed" if rule else "passed")
    assert not rule or says in report["findings"][0]["message"]


def tuned(library=None, **fields):
    return {TUNED: pack({"solutions": [solution(10), solution(11, **fields)], "library": library or matching([10, 11])})}


def sized(**fields):
    return tuned(sizeMapping=solution(0)["sizeMapping"] | fields)


def lite(library=None, sizes=None, **fields):
    """As `tuned`, for HIPBLASLT."""
    fields = LITE | {"sizeMapping": solution(0)["sizeMapping"] | {"waveNum": 4} | (sizes or {})} | fields
    sound = solution(10, **LITE, sizeMapping=solution(0)["sizeMapping"] | {"waveNum": 4})
    return {TUNED: pack({"solutions": [sound, solution(11, **fields)], "library": library or matching([10, 11])})}


def single(index):
    return {"type": "Single", "index": index}


def decision_tree(chosen, default):
    tree = [{"featureIdx": 0, "threshold": 1.5, "nextIdxLTE": -1, "nextIdxGT": -2}]
    return {"type": "DecisionTree", "features": [{"type": "FreeSizeA", "index": 0}],
            "trees": [{"tree": tree, "value": single(chosen)}], "nullValue": single(default)}


def no_table():
    return {key: value for key, value in matching([]).items() if key != "table"}


NODES = {
    "Single": single,
    "Matching": lambda index: matching([10, index]),
    "row with a node": lambda index: {"table": [{"key": [1], "index": -1, "value": single(index)}]} | no_table(),
    "GranularitySelection": lambda index: {"type": "GranularitySelection", "indices": [index], "exact": []},
    "tree": lambda index: decision_tree(index, 10),
    "nullValue": lambda index: decision_tree(10, index),
    "ProblemMap": lambda index: {"type": "ProblemMap", "property": {"type": "OperationIdentifier"},
                                 "map": {"a": {"type": "Problem", "rows": [{"predicate": ALWAYS, "library": single(index)}]}}},
}
HIPBLASLT_NODES = {
    "table_bin": lambda index: no_table() | {"table_count": 1, "table_bin": struct.pack("<5i", 1, 2, 3, 4, index)},
    "FreeSize": lambda index: {"type": "FreeSize", "table": [{"index": index}]},
    "Prediction": lambda index: {"type": "Prediction", "table": [10, index]},
    "MLPClassification": lambda index: {"type": "MLPClassification", "table": [index]},
}


@pytest.mark.parametrize("node", NODES | HIPBLASLT_NODES)
def test_every_kind_of_node_must_resolve(report_of, node):
    make, catalog, base = (NODES[node], tuned, ROCBLAS) if node in NODES else (HIPBLASLT_NODES[node], lite, HIPBLASLT)
    assert_one(report_of(catalog(make(11)), base=base), None, None)
    assert_one(report_of(catalog(make(0)), base=base), "dangling-index", TUNED, says="index 0")


@pytest.mark.parametrize("changes, rule, count, says", [
    (tuned(matching([10, 7, 8])), "dangling-index", 2, "first of 2: row 1 of a table selects index 7"),
    (tuned({"type": "Prediction", "table": []}), "dangling-index", 1, "names no solution"),
    (tuned(matching([])), None, 0, ""),
    (tuned(matching([10]), index=10), "duplicate-index", 1, "index 10"),
    (tuned(matching([10, 11]) | {"properties": matching([])["properties"] * 2}), "key-arity", 2, "a key of 1 for 2 properties"),
    (sized(sourceKernel=0), "field-type", 1, "solutions[1].sizeMapping.sourceKernel is the integer 0, not a boolean"),
    (sized(depthU=-1, globalSplitU=True, streamK=1 << 31, workGroup=[16, 16], threadTile=[1.0]), "field-type", 5, "workGroup"),
    (sized(workGroupMapping=-1, somethingNew=[None]), None, 0, ""),
    (tuned(problemType={}), "field-type", 7, "has no operationIdentifier"),
    (tuned(no_table() | {"table": [{"key": [1], "index": 10, "speed": "1"}]}), "field-type", 1, "speed"),
    (tuned({"type": "Problem"}), "field-type", 1, "has no rows"),
    (sized(workGroup=[16, 16, 2]), "work-group-size", 1, "512 threads, and its kernel allows 256"),
])
def test_a_fault_in_a_catalog(report_of, changes, rule, count, says):
    assert_one(report_of(changes), rule, TUNED, count, says)


@pytest.mark.parametrize("before, same, other, says", [
    (tuned(matching([7, 8])), tuned(matching([10, 8])), tuned(matching([7, 9])), "row 1 of a table selects index 9"),
    (sized(depthU=-1, streamK=""), sized(streamK=""), sized(depthU=-1, sourceKernel=0), "sourceKernel"),
    (tuned(name="lost"), tuned(name="lost"),
     {TUNED: pack({"solutions": [solution(10, name="lost"), solution(11)], "library": matching([10, 11])})}, "solution 10"),
], ids=["row", "field", "kernel"])
def test_a_fault_that_takes_the_place_of_another_in_one_file_is_new(report_of, tmp_path, before, same, other, says):
    baseline = write_files(tmp_path, {"baseline.json": json.dumps(report_of(before))}) / "baseline.json"
    assert report_of(same, "--baseline", baseline)["counts"]["new"] == 0
    [finding] = report_of(other, "--baseline", baseline)["findings"]
    assert finding["new"] and says in finding["message"]


@pytest.mark.parametrize("sizes, rule, says", [
    ({"waveNum": 2}, "work-group-size", "2 wavefronts of 64"),
    ({"waveNum": 2, "workGroup": [128, 1, 1]}, None, ""),
    ({"waveNum": 2, "customKernel": {"name": "k"}}, None, ""),
    ({"waveNum": 2, "customKernel": {"name": "k", "generated": True}}, "work-group-size", KERNELS[0]),
])
def test_a_work_group_of_hipblaslt_is_whole_wavefronts(report_of, sizes, rule, says):
    assert_one(report_of(lite(sizes=sizes), base=HIPBLASLT), rule, TUNED, says=says)


def replaced(old, new):
    assert old in elf("gfx942")
    return elf("gfx942").replace(old, new)


@pytest.mark.parametrize("wrap", [bytes, lambda code: compressed(bundle_of({"gfx942": code}))], ids=["bare", "bundled"])
@pytest.mark.parametrize("code, rule, count, says", [
    (elf("gfx942", ["other"]), "missing-kernel", 2, f"solution 10 of {TUNED} is not in this file"),
    (replaced(b"Cijk_1\0", b"Cijk_9\0"), "missing-kernel", 1, "has no symbol"),
    (replaced(b"Cijk_1.kd\0", b"Cijk_9.kd\0"), "missing-kernel", 1, "has no .kd descriptor"),
    (replaced(b"\xa6Cijk_1", b"\xa6Cijk_9"), "missing-kernel", 1, "has no metadata note"),
    (elf("gfx942", [], stripped=True), "stripped", 1, ".symtab"),
    (elf("gfx942", lds=65536), None, 0, ""),
    (elf("gfx942", lds=65537), "lds-size", 2, "65537 bytes"),
    (elf("gfx942", wavefront=32), "wavefront-size", 2, KERNELS[0]),
    (elf("gfx942", xnack="-"), "xnack", 1, "mode xnack+"),
    (elf(0x5F), None, 0, ""),
    (elf(0x51), "generic", 1, "gfx9-generic"),
    (elf("gfx942", code=bytes(200000)), None, 0, ""),
    (replaced(b"\x91\x85", b"\x91\xc1"), "index.bad-code-object", 1, "note is not MessagePack"),
    (elf("gfx942")[:-1], "index.bad-code-object", 1, "on gfx942 its kernels will fail to launch"),
], ids=lambda value: "" if isinstance(value, bytes) else None)
def test_a_fault_in_a_code_object(report_of, wrap, code, rule, count, says):
    assert_one(report_of({CODE: wrap(code)}), rule, CODE, count, says)


def variants(stem, extension, minus=KERNELS, plus=KERNELS):
    made = {f"{stem}-xnack{mode}{extension}": kernels and elf("gfx942", kernels, mode)
            for mode, kernels in (("-", minus), ("+", plus))}
    return made | {stem + extension: None}


SOURCE = f"{FALLBACK}_gfx942"
RENAMED = pack({"solutions": [solution(0, True, name="gone"), solution(1, True)], "library": matching([0])})


@pytest.mark.parametrize("changes, rule, path", [
    (variants(SOURCE, ".hsaco") | variants(HELPERS, ".hsaco"), None, None),
    (variants(SOURCE, ".hsaco", plus=["other"]), "missing-kernel", f"{SOURCE}-xnack+.hsaco"),
    (variants(SOURCE, ".hsaco", plus=None), "xnack", f"{SOURCE}-xnack+.hsaco"),
    (variants(SOURCE, ".hsaco") | variants(HELPERS, ".hsaco", minus=None), "xnack", f"{HELPERS}-xnack-.hsaco"),
    (variants(SOURCE, ".hsaco", plus=None) | variants(HELPERS, ".hsaco", plus=None), None, None),
    (variants(SOURCE, ".hsaco") | {f"{SOURCE}-xnack+.hsaco": elf("gfx942", xnack="-")}, "xnack", f"{SOURCE}-xnack+.hsaco"),
    ({CODE: bundle_of({"gfx942:xnack-": elf("gfx942", xnack="-"), "gfx942:xnack+": elf("gfx942", KERNELS[:1], "+")})},
     "missing-kernel", CODE),
    ({CODE: bundle_of({"gfx942": elf("gfx942"), "gfx90a": elf("gfx90a", [])})}, None, None),
    ({f"{HELPERS}.hsaco": elf("gfx942", [])}, "missing-kernel", f"{HELPERS}.hsaco"),
    ({f"{FALLBACK}.dat": RENAMED}, "missing-kernel", f"{FALLBACK}.dat"),
    (sized(sourceKernel=True), "index.missing-shard-code-object", TUNED.replace(".dat", ".hsaco")),
    ({TUNED: shard([0, 11])}, "duplicate-index", f"{FALLBACK}.dat"),
    ({"TensileLibrary_Type_DD_gfx942.dat": shard([20])}, "unreached-shard", "TensileLibrary_Type_DD_gfx942.dat"),
    ({"TensileLibrary_Type_DD_gfx942.dat": shard([]), "TensileLibrary_Type_DD_fallback.dat": shard([20])}, None, None),
    ({"TensileLibrary_lazy_gfx942.dat": master("gfx942", [TUNED[:-4], "TensileLibrary_DD"]), "TensileLibrary_DD.dat": shard([20]),
      "TensileLibrary_DD.co": elf("gfx90a")}, "missing-kernel", "TensileLibrary_DD.co"),
    ({"TensileLibrary_lazy_gfx942.dat": b"\x82"}, "index.bad-msgpack", "TensileLibrary_lazy_gfx942.dat"),
    ({"TensileLibrary_lazy_gfx942.dat": None, "TensileLibrary_lazy_gfx942.yaml": b"{}"}, "yaml-catalog",
     "TensileLibrary_lazy_gfx942.yaml"),
])
def test_a_fault_across_files(report_of, changes, rule, path):
    assert_one(report_of(changes), rule, path)


@pytest.mark.parametrize("changes, rule, path", [
    ({}, None, None),
    ({MAPPING: pack({10: TUNED[:-4], 11: "other"})}, "mapping-route", MAPPING),
    ({"extop_gfx942.co": elf("gfx942", KERNELS[:1])}, "missing-extop-kernel", "extop_gfx942.co"),
    ({"extop_gfx942.co": None}, "missing-extop-kernel", "extop_gfx942.co"),
    ({EXTOP: pack({"gfx942": {"AMax": {"S": [{"func_name": 1}]}}})}, "missing-extop-kernel", EXTOP),
    ({TRANSFORM: bundle("gfx90a")}, "transform-arch", TRANSFORM),
    *[({name: None}, "missing-file", name) for name in (MAPPING, EXTOP, TRANSFORM)],
    ({MAPPING: None, TRANSFORM: None, TUNED: hipblaslt_shard([10, 11])}, None, None),
])
def test_a_fault_in_a_flat_hipblaslt(report_of, changes, rule, path):
    assert_one(report_of(changes, base=HIPBLASLT), rule, path)


@pytest.mark.parametrize("name, content, rule", [
    ("TensileLibrary_gfx942.co", elf("gfx942", KERNELS[:1]), "missing-kernel"),
    ("Kernels.so-000-gfx90a.hsaco", elf("gfx90a", KERNELS[1:]), "missing-kernel"),
    ("TensileLibrary_gfx90a.co", None, "missing-file"),
    ("Kernels.so-000-gfx942.hsaco", None, "missing-file"),
], ids=lambda value: "" if isinstance(value, bytes) else None)
def test_a_lone_master_sends_each_architecture_to_its_own_files(report_of, name, content, rule):
    assert_one(report_of({name: content}, base=lone_master_tree()), rule, name)


def test_hipblaslt_layout_has_the_same_rules(report_of):
    code = "lib/hipblaslt/library/gfx950/TensileLibrary_HH_gfx950.co"
    assert_one(report_of({code: elf("gfx950", lds=163840)}, base=hipblaslt_tree(["gfx950"])), None, None)
    assert_one(report_of({code: elf("gfx950", lds=163841)}, base=hipblaslt_tree(["gfx950"])), "lds-size", code, 2)


@pytest.mark.parametrize("second, rule, path", [
    (pack(solution(11)), None, None),
    (pack(solution(11, name="gone")), "missing-kernel", CODE),
    (pack(solution(11, debugKernel=0)), "field-type", TUNED + ".zlib"),
    (pack(solution(11)) + b"\0", "field-type", TUNED + ".zlib"),
], ids=range(4))
def test_the_solutions_of_format_2_are_read_too(report_of, second, rule, path):
    first = pack(solution(10))
    catalog = {"solutions_blob": first + second, "solutions_index": [11, len(first), len(second), 10, 0, len(first)],
               "library": matching([10, 11]), "format_version": 2}
    assert_one(report_of({TUNED: None, TUNED + ".zlib": zlib.compress(pack(catalog))}), rule, path)


def test_an_unknown_node_is_a_warning_that_hides_no_other_fault(report_of):
    novel = {"table": [{"index": 99, "key": 1}], "type": "Oracle"}
    report = report_of(tuned(novel))
    assert (report["status"], findings(report)) == ("passed", [("unknown-node", TUNED, 1)])
    assert "type Oracle went unchecked" in report["findings"][0]["message"]
    assert_one(report_of(tuned(novel, debugKernel=1)), "field-type", TUNED)


def test_a_lowered_rule_hides_no_error_in_the_same_file(report_of):
    changes = {CODE: elf("gfx942", ["other"], stripped=True)}
    assert_one(report_of(changes, "--rule-severity=library.stripped:off"), "missing-kernel", CODE, 2)
    assert report_of(changes, "--rule-severity=library.stripped:warning")["counts"] == {"errors": 1, "warnings": 1}
    assert report_of(changes, "--extra-checks=warn")["counts"] == {"errors": 0, "warnings": 1}


@pytest.mark.parametrize("fault, blindfold", [
    ({CODE: elf("gfx942", ["other"])}, {TUNED: b"\x82"}),
    ({CODE: elf("gfx942", ["other"])}, {CODE: elf("gfx942", ["other"], stripped=True)}),
    ({CODE: elf("gfx942", ["other"])}, {"TensileLibrary_lazy_gfx942.dat": None}),
    (sized(workGroup=[16, 16, 2]), {CODE: None}),
    ({CODE: elf("gfx942", xnack="-")}, {f"{HELPERS}.hsaco": None}),
    (tuned(single(7)), tuned(single(7) | {"type": "Oracle"})),
])
def test_a_fault_that_another_hides_is_not_fixed(report_of, tmp_path, fault, blindfold):
    baseline = write_files(tmp_path, {"before.json": json.dumps(report_of(fault))}) / "before.json"
    assert report_of(fault | blindfold, "--baseline", baseline, folder="blind")["counts"]["fixed"] == 0
    assert report_of({}, "--baseline", baseline, folder="mended")["counts"]["fixed"] == 1
