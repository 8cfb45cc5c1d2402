"""Writes rocblas/library beside this file: a small, sound library, laid out as rocBLAS installs its own.

It needs Debian's clang, lld and python3-msgpack. The kernels are real GPU code, but they multiply no matrices.
"""
import shutil
import subprocess
from pathlib import Path
from typing import Any

import msgpack

LIBRARY = Path(__file__).resolve().parent / "rocblas" / "library"
# Each architecture has these xnack variants of its source kernels.
VARIANTS = {"gfx90a": ["xnack-", "xnack+"], "gfx1030": [""]}
OPERATION = "Contraction_l_Ailk_Bljk_Cijk_Dijk"
ALWAYS = {"type": "TruePred"}
Json = dict[str, Any]


def compile_kernels(name: str, target: str, kernels: list[str]) -> None:
    source = "".join(f"kernel void {kernel}(global float *d, float beta) {{ d[__builtin_amdgcn_workitem_id_x()] *= beta; }}\n"
                     for kernel in kernels)
    subprocess.run(["clang", "-x", "cl", "-O2", "-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", "-nogpulib",
                    "-o", LIBRARY / name, "-"], input=source, text=True, check=True)
    (LIBRARY / name).chmod(0o644)


def compile_variants(stem: str, arch: str, kernels: list[str]) -> None:
    for variant in VARIANTS[arch]:
        compile_kernels(f"{stem}{'-' if variant else ''}{variant}.hsaco", f"{arch}:{variant}".rstrip(":"), kernels)


def write_catalog(stem: str, solutions: list[Json], library: Json) -> None:
    (LIBRARY / f"{stem}.dat").write_bytes(msgpack.packb({"solutions": solutions, "library": library}))


def write_shard(stem: str, data_type: str, first_index: int, source: bool) -> list[str]:
    """Returns the names of the kernels that it needs."""
    problem = {"operationIdentifier": OPERATION, "useBeta": True, "highPrecisionAccumulate": False}
    problem |= {f"{tensor}Type": data_type for tensor in "abcd"}
    sizes = {"sourceKernel": source, "workGroup": [16, 16, 1], "depthU": 8, "staggerU": 0, "staggerStrideShift": 0,
             "globalSplitU": 1, "workGroupMapping": 1, "globalAccumulation": 0, "workspaceSizePerElemC": 0,
             "persistentKernel": 0, "persistentKernelAlongBatch": False}
    tiles = dict(enumerate((32, 64), first_index))
    kernels = [f"Cijk_Ailk_Bljk_{data_type[0]}B_MT{tile}x{tile}x8" for tile in tiles.values()]
    solutions = [{"name": kernel, "index": index, "debugKernel": False, "problemType": problem,
                  "hardwarePredicate": ALWAYS, "problemPredicate": ALWAYS, "taskPredicate": ALWAYS,
                  "sizeMapping": sizes | {"macroTile": [tile, tile, 1], "threadTile": [tile // 16, tile // 16]}}
                 for kernel, (index, tile) in zip(kernels, tiles.items())]
    table = [{"key": [tile * 16, tile * 16], "index": index, "speed": 1.0} for index, tile in tiles.items()]
    properties = [{"type": "FreeSizeA", "index": 0}, {"type": "FreeSizeB", "index": 0}]
    write_catalog(stem, solutions, {"type": "Matching", "distance": "Euclidean", "properties": properties, "table": table})
    return kernels


def write_master(arch: str, shards: dict[str, str]) -> None:
    rows = [{"predicate": {"type": "TypesEqual", "value": [data_type] * 4}, "library": {"type": "Placeholder", "value": shard}}
            for data_type, shard in shards.items()]
    problems = {"type": "ProblemMap", "property": {"type": "OperationIdentifier"},
                "map": {OPERATION: {"type": "Problem", "rows": rows}}}
    row = {"predicate": {"type": "AMDGPU", "value": {"type": "Processor", "value": arch}}, "library": problems}
    write_catalog(f"TensileLibrary_lazy_{arch}", [], {"type": "Hardware", "rows": [row]})


def main() -> None:
    shutil.rmtree(LIBRARY, ignore_errors=True)
    LIBRARY.mkdir(parents=True)
    fallback = "TensileLibrary_Type_DD_fallback"
    source_kernels = write_shard(fallback, "Double", 0, source=True)
    for number, arch in enumerate(VARIANTS, 1):
        shards = {"Half": f"TensileLibrary_Type_HH_{arch}", "Float": f"TensileLibrary_Type_SS_{arch}"}
        for place, (data_type, shard) in enumerate(shards.items()):
            compile_kernels(f"{shard}.co", arch, write_shard(shard, data_type, 100 * number + 10 * place, source=False))
        compile_variants(f"{fallback}_{arch}", arch, source_kernels)
        compile_variants(f"Kernels.so-000-{arch}", arch, ["Cijk_S"])
        write_master(arch, shards | {"Double": fallback})


if __name__ == "__main__":
    main()
