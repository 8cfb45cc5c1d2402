"""A small hipBLASLt whose catalogs have real predicates, and the lines of a log for it."""
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from support.library_trees import ALWAYS, KERNELS, Files, below, elf, hardware_row, pack, solution

TYPES = {"f16": ["Half"] * 5, "f32": ["Float"] * 5, "i8": ["Int8", "Int8", "Int32", "Int32", "Int8"]}
OPERATIONS = {"NN": "Contraction_l_Ailk_Bljk_Cijk_Dijk", "TN": "Contraction_l_Alik_Bljk_Cijk_Dijk"}
PROPERTIES = [{"type": name, "index": 0} for name in ("FreeSizeA", "FreeSizeB", "BatchSize", "BoundSize")]
# Small problems get the first kernel, and large ones the second.
GRID = {"type": "Matching", "distance": "GridBased", "properties": PROPERTIES,
        "table": [{"key": [size, size, 1, size], "index": index} for index, size in enumerate((64, 4096))]}
CELLS = [(types, transposes) for types in TYPES for transposes in OPERATIONS]


def predicate(name: str, value: Any = None, **more: Any) -> dict[str, Any]:
    return {"type": name} | ({} if value is None else {"value": value}) | more


def rows(*pairs: tuple[Any, Any]) -> dict[str, Any]:
    return {"type": "Problem", "rows": [{"predicate": condition, "library": node} for condition, node in pairs]}


def library(gpus: Sequence[str] = ("gfx1100",), cells: Iterable[tuple[str, str]] = CELLS, node: Any = GRID,
            conditions: Mapping[tuple[str, str], Sequence[Any]] = {}, kernels: Sequence[str] = KERNELS) -> Files:
    """Each cell has a shard of two solutions, which take no bias. Those of i8 NN need m of 4 or more."""
    conditions = {("i8", "NN"): [predicate("LeadingFree0SizesGreaterOrEqual", 4)], **conditions}
    files: Files = {}
    for gpu in gpus:
        by_operation: dict[str, list[Any]] = {}
        for number, (types, transposes) in enumerate(cells):
            stem = f"TensileLibrary_{types}_{transposes}_{gpu}"
            own = predicate("And", [predicate("UseBias", 0), *conditions.get((types, transposes), [])])
            solutions = [solution(2 * number + i, kernelName=kernels[i], problemPredicate=own) for i in range(2)]
            files |= {f"{stem}.dat": pack({"solutions": solutions, "library": shifted(node, 2 * number)}),
                      f"{stem}.co": elf(gpu, sorted(kernels), wavefront=64)}
            by_operation.setdefault(OPERATIONS[transposes], []).append(
                (predicate("And", [predicate("TypesEqual", TYPES[types]), predicate("F32XdlMathOp", "Float")]),
                 predicate("Placeholder", stem)))
        tree = {"type": "ProblemMap", "property": {"type": "OperationIdentifier"},
                "map": {operation: rows((ALWAYS, rows(*pairs))) for operation, pairs in by_operation.items()}}
        master = {"solutions": [], "library": {"type": "Hardware", "rows": [hardware_row(gpu, tree)]}}
        files |= {f"TensileLibrary_lazy_{gpu}.dat": pack(master), f"Kernels.so-000-{gpu}.hsaco": elf(gpu)}
    return below("lib/hipblaslt/library", files)


def shifted(node: Any, first: int) -> Any:
    """The node with its indices counted from `first`."""
    return node | {"table": [row | {"index": row["index"] + first} if isinstance(row, dict) else row + first
                             for row in node["table"]]}


def call(types: str = "f16", transposes: str = "NN", m: int = 4096, n: int = 4096, k: int = 4096, more: str = "") -> str:
    """A line as HIPBLASLT_LOG_MASK=32 writes it."""
    out, compute = ("i32", "i32") if types == "i8" else (types, "f32")
    return (f"hipblaslt-bench --api_method c -m {m} -n {n} -k {k} --lda {m if transposes[0] == 'N' else k} --alpha 1.000000 "
            f"--beta 0.000000 --transA {transposes[0]} --transB {transposes[1]} --batch_count 1 --scaleA 0 --scaleB 0 {more} "
            f"--a_type {types}_r --b_type {types}_r --c_type {out}_r --d_type {out}_r --bias_type f32_r "
            f"--compute_type {compute}_r --algo_method index --solution_index 7 --activation_type none \n")
