"""The loader's tables. Each verdict here is what hipBLASLt or rocBLAS 7.2.4 does with that change; see tests/runtime."""
import copy
import random
import zlib

import pytest
from support import check, write_files
from support.library_trees import ALWAYS, KERNELS, elf, master, matching, pack, placeholders, solution

SHARD, OTHER, MASTER = (f"TensileLibrary_{name}_gfx942.dat" for name in ("HH", "SS", "lazy"))
EXTOP = "hipblasltExtOpLibrary.dat"
GONE = object()


def catalog(runtime, indices):
    extra = {"taskPredicate": ALWAYS} | ({"kernelName": KERNELS[0], "internalArgsSupport": {}} if runtime == "hipblaslt" else {})
    return {"solutions": [copy.deepcopy(solution(index, **extra)) for index in indices], "library": matching(indices)}


def changed(tree, place, value):
    *parents, last = [int(step) if step.isdigit() else step for step in place.split(".")]
    node = tree
    for step in parents:
        node = node[step]
    if value is GONE:
        del node[last]
    else:
        node[last] = value
    return tree


@pytest.fixture
def findings(tmp_path):
    def judge(runtime, shard=None, more=None):
        files = {MASTER: master("gfx942", [SHARD[:-4], OTHER[:-4]]), SHARD: pack(shard or catalog(runtime, [0, 1])),
                 OTHER: pack(catalog(runtime, [2, 3]))}
        files |= dict.fromkeys([SHARD[:-4] + ".co", OTHER[:-4] + ".co", "Kernels.so-000-gfx942.hsaco"], elf("gfx942"))
        report = check("auto", write_files(tmp_path, files | (more or {})))
        return [(f["rule"].removeprefix("library."), f["path"], f["message"]) for f in report["findings"]]
    return judge


def assert_finds(found, rule, says, path=SHARD):
    assert [finding[:2] for finding in found] == [(rule, path)] * bool(rule)
    assert not rule or (says in found[0][2] and "gfx942" in found[0][2])


def asking(name, value, **index):
    return {"type": "And", "value": [ALWAYS, {"type": name, "value": value} | index]}


PREDICATE, SIZES = "solutions.1.problemPredicate", "solutions.1.sizeMapping"


@pytest.mark.parametrize("runtime, place, value, rule, says", [
    ("rocblas", PREDICATE, asking("StridedBatched", 1), "field-type",
     "solutions[1].problemPredicate(And).value[1](StridedBatched).value is the integer 1, not a boolean"),
    ("rocblas", PREDICATE, {"type": "StridedBatched"}, "field-type", "has no value; on gfx942 the process will crash"),
    ("rocblas", PREDICATE, {}, "field-type", "has no type"),
    ("rocblas", PREDICATE, {"type": 1}, "field-type", "std::bad_cast"),
    ("rocblas", PREDICATE, {"type": "truepred"}, "field-type", "spelt 'TruePred'"),
    ("rocblas", PREDICATE, asking("TypesEqual", ["half"]), "field-type", "spelt 'Half'"),
    ("rocblas", PREDICATE, asking("TypesEqual", ["Half"] * 3), None, ""),
    ("rocblas", PREDICATE, asking("TypesEqual", ["Half"] * 5), "field-type", "length of 5, and the most is 4"),
    ("hipblaslt", PREDICATE, asking("TypesEqual", ["Half"] * 5), None, ""),
    ("hipblaslt", PREDICATE, asking("TypesEqual", ["Half"] * 6), "field-type", "the most is 5"),
    ("rocblas", PREDICATE, asking("GlobalSplitUCheckMinK", [1, 2]), "field-type", "is an array"),
    ("hipblaslt", PREDICATE, asking("GlobalSplitUCheckMinK", [1, 2]), None, ""),
    ("rocblas", PREDICATE, asking("BoundSizeMultiple", 8, index=-1), None, ""),
    ("rocblas", PREDICATE, asking("BoundSizeMultiple", 0, index=-1), "field-type", "division by zero"),
    ("rocblas", PREDICATE, asking("SizeEqual", 1, index=4), "field-type", "is 4, and the most is 3"),
    ("rocblas", PREDICATE, asking("UseBias", 1), "unknown-name", "problem predicate UseBias went unchecked"),
    ("rocblas", PREDICATE, asking("SomethingNewer", {"any": [None]}), "unknown-name", "SomethingNewer went unchecked"),
    ("rocblas", "solutions.1.problemType.aType", "Float2", "unknown-name", "data type Float2"),
    ("rocblas", "solutions.1.problemType.f32XdlMathOp", "anything", None, ""),
    ("rocblas", "solutions.1.hardwarePredicate", {"type": "AMDGPU", "value": {"type": "Processor", "value": "gfx942X"}},
     "unknown-name", "processor gfx942X"),
    ("rocblas", "solutions.1.ideals", {"1": "fast"}, "field-type", "ideals.1 is a string, not a number"),
    ("rocblas", f"{SIZES}.depthU", 0, "field-type", "division by zero"),
    ("hipblaslt", f"{SIZES}.depthU", 0, None, ""),
    ("rocblas", f"{SIZES}.globalSplitU", -1, "field-type", "not an integer from 0 up"),
    ("hipblaslt", f"{SIZES}.globalSplitU", -1, None, ""),
    ("hipblaslt", f"{SIZES}.macroTile", [64], "field-type", "division by zero"),
    ("hipblaslt", f"{SIZES}.workGroup", [16, 0, 1], "field-type", "launch will fail"),
    ("hipblaslt", f"{SIZES}.workGroup", [16, 16, 1, 1], None, ""),
    ("hipblaslt", "solutions.0.kernelName", GONE, "field-type", "has no kernelName"),
    ("rocblas", "solutions.1.taskPredicate", GONE, "field-type", "has no taskPredicate, which others in this file have"),
    ("rocblas", "library.distance", GONE, "field-type", "library(Matching) has no distance"),
    ("rocblas", "library.table", GONE, "field-type", "has no table"),
    ("rocblas", "library.table.1.index", GONE, "field-type", "table[1] has neither"),
    ("rocblas", "library.table.1.speed", 2, None, ""),
    ("rocblas", "library.properties", [], "field-type", "the least is 1"),
    ("rocblas", "library.properties.0.index", 1, "field-type", "can fail or crash"),
    ("rocblas", "library", matching([]) | {"distance": "Equality"}, "field-type", "empty Equality table"),
    ("hipblaslt", "library", placeholders([]), "field-type", "will find no solution"),
    ("rocblas", "solutions.1.libraryLogicIndex", 1 << 32, "field-type", "not a 32-bit integer"),
    ("rocblas", "version", 4, "field-type", "version is the integer 4"),
], ids=lambda value: value if isinstance(value, str) and " " not in value else "")
def test_one_changed_place(findings, runtime, place, value, rule, says):
    assert_finds(findings(runtime, changed(catalog(runtime, [0, 1]), place, value)), rule, says)


def test_a_key_of_some_releases_is_required_only_if_other_solutions_have_it(findings):
    def older(indices):
        return changed(changed(catalog("rocblas", indices), "solutions.0.taskPredicate", GONE), "solutions.1.taskPredicate", GONE)

    assert_finds(findings("rocblas", older([0, 1])), "field-type", "different releases")
    assert findings("rocblas", older([0, 1]), {OTHER: pack(older([2, 3]))}) == []


def test_a_newer_hipblaslt_has_its_own_keys_and_longer_lists(findings):
    def newer(indices):
        made = catalog("hipblaslt", indices)
        for each in made["solutions"]:
            each["problemType"] |= {"computeInputTypeA": "Float4", "computeInputTypeB": "Half"}
            each["problemPredicate"] = asking("TypesEqual", ["Half"] * 6)
        return made

    assert findings("hipblaslt", newer([0, 1]), {OTHER: pack(newer([2, 3]))}) == []


@pytest.mark.parametrize("change, rule, says", [
    ({}, None, ""), ({"num_rows": "4"}, "field-type", "gfx942.Softmax.S[1].num_rows is a string"),
    ({"io_type": "s"}, "field-type", "softmax, layer norm and amax will fail"), ({"io_type": GONE}, "field-type", "no io_type")])
def test_the_keys_of_an_extop_kernel(findings, change, rule, says):
    kernel = {"func_name": KERNELS[0], "co_path": "extop_gfx942.co", "io_type": "S", "num_rows": 4}
    second = {key: value for key, value in (kernel | change).items() if value is not GONE}
    more = {EXTOP: pack({"gfx942": {"Softmax": {"S": [kernel, second]}}}), "extop_gfx942.co": elf("gfx942")}
    assert_finds(findings("hipblaslt", more=more), rule, says, EXTOP)


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_keys_changes_nothing(findings, seed):
    def shuffled(node):
        if isinstance(node, dict):
            return {key: shuffled(node[key]) for key in rng.sample(list(node), len(node))}
        return [shuffled(item) for item in node] if isinstance(node, list) else node

    rng = random.Random(seed)
    # The table is longer than the reader's window.
    shard = catalog("hipblaslt", [0, 1]) | {"library": {"type": "Problem", "rows": [
        {"predicate": asking("UseBias", 1), "library": matching([0, 1] * 4000)}]}}
    assert findings("hipblaslt", shuffled(shard)) == []
    changed(shard, "library.rows.0.library.table.7999.key.0", 1.0)
    expected = findings("hipblaslt", shard)
    assert_finds(expected, "field-type", "table[7999].key[0] is a float")
    assert findings("hipblaslt", shuffled(shard)) == expected
    [(_, _, message)] = findings("hipblaslt", more={SHARD + ".zlib": zlib.compress(pack(shuffled(shard)))})
    assert message == expected[0][2]
