"""Small, sound device libraries as {path: bytes}, and the files that they are made of."""
import hashlib
import struct
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgpack
from support import zstd

Files = dict[str, bytes]
INDEX = "TensileMasterSolutionIndex.csv"
HEADER = "architectureName,libraryName,libraryIndex,solutionIndex,solutionName"
KERNELS = ("Cijk_0", "Cijk_1")
ALWAYS = {"type": "TruePred"}
XNACK = {"any": 0x100, "-": 0x200, "+": 0x300}
MACHINES = {"gfx90a": 0x3F, "gfx942": 0x4C, "gfx950": 0x4F, "gfx1100": 0x41, "gfx1201": 0x4E}


def pack(value: Any) -> bytes:
    return bytes(msgpack.packb(value))


def note(kernel: str, lds: int, wavefront: int) -> bytes:
    data = pack({"amdhsa.kernels": [{".name": kernel, ".symbol": f"{kernel}.kd", ".group_segment_fixed_size": lds,
                                     ".wavefront_size": wavefront, ".max_flat_workgroup_size": 256}]})
    return struct.pack("<III8s", 7, len(data), 32, b"AMDGPU") + data + bytes(-len(data) % 4)


def elf(arch: str | int, kernels: Sequence[str] = KERNELS, xnack: str = "any", lds: int = 0, wavefront: int = 64,
        stripped: bool = False, code: bytes = b"") -> bytes:
    """The tables of a code object, with a note for each kernel. `code` lies ahead of them."""
    names, symbols = b"\0", bytes(24)
    for kernel in kernels:
        for name, kind, size in ((kernel, 0x12, 0), (f"{kernel}.kd", 0x11, 64)):
            symbols += struct.pack("<IBBHQQ", len(names), kind, 0, 1, 256, size)
            names += name.encode() + b"\0"
    notes = b"".join(note(kernel, lds, wavefront) for kernel in kernels)
    body, table = code, bytes(64)
    for kind, link, data in [(7, 0, notes), (11, 3, symbols), (3, 0, names)] + [(2, 3, bytes(24))] * (not stripped):
        table += struct.pack("<IIQQQQIIQQ", 0, kind, 0, 0, 64 + len(body), len(data), link, 0, 1, 0)
        body += data
    flags = (arch if isinstance(arch, int) else MACHINES[arch]) | XNACK[xnack]
    fields = struct.pack("<HHIQQQIHHHHHH", 3, 224, 1, 0, 0, 64 + len(body), flags, 64, 56, 0, 64, len(table) // 64, 0)
    return b"\x7fELF\x02\x01\x01\x40\x02".ljust(16, b"\0") + fields + body + table


def bundle_of(targets: Mapping[str, bytes]) -> bytes:
    entries = {b"host-x86_64-unknown-linux-gnu-": b""}
    entries |= {f"hipv4-amdgcn-amd-amdhsa--{target}".encode(): code for target, code in targets.items()}
    head, body = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", len(entries)), b""
    start = len(head) + sum(24 + len(name) for name in entries)
    for name, code in entries.items():
        head += struct.pack("<QQQ", start + len(body), len(code), len(name)) + name
        body += code
    return head + body


def bundle(*archs: str) -> bytes:
    return bundle_of({arch: elf(arch) for arch in archs})


def compressed(plain: bytes, version: int = 3, method: str = "zlib", declared: int | None = None) -> bytes:
    """A compressed bundle; `declared` replaces the true size in its header."""
    if method == "zlib":
        data = zlib.compress(plain)
    else:
        data = zstd(plain, f"--stream-size={len(plain)}")
    size = len(plain) if declared is None else declared
    if version == 1:
        sizes = struct.pack("<I", size)
    else:
        sizes = struct.pack("<II", 24 + len(data), size) if version == 2 else struct.pack("<QQ", 32 + len(data), size)
    return b"CCOB" + struct.pack("<HH", version, method == "zstd") + sizes + hashlib.md5(plain).digest()[:8] + data


def host_library(strings: Iterable[str] = (), fatbin: bytes = b"", code: bytes = b"") -> bytes:
    """An x86-64 shared library with one segment. `code` follows the sections that are read."""
    sections = {".shstrtab": b"\0.shstrtab\0.rodata\0.hip_fatbin\0.text\0",
                ".rodata": b"".join(text.encode() + b"\0" for text in strings), ".hip_fatbin": fatbin, ".text": code}
    body, table = b"", bytes(64)
    for name, data in sections.items():
        table += struct.pack("<IIQQQQIIQQ", sections[".shstrtab"].index(name.encode()), 1, 0, 0, 120 + len(body), len(data),
                             0, 0, 1, 0)
        body += data
    fields = struct.pack("<HHIQQQIHHHHHH", 3, 62, 1, 0, 64, 120 + len(body), 0, 64, 56, 1, 64, len(table) // 64, 1)
    segment = struct.pack("<IIQQQQQQ", 1, 4, 0, 0, 0, 120 + len(body), 120 + len(body), 4096)
    return b"\x7fELF\x02\x01\x01".ljust(16, b"\0") + fields + segment + body + table


def solution(index: int, /, source: bool = False, **fields: Any) -> dict[str, Any]:
    """It has the fields that every release requires, and one of KERNELS. A `kernelName` makes it hipBLASLt's."""
    problem = {"operationIdentifier": "Contraction", "useBeta": True, "highPrecisionAccumulate": False}
    sizes = {"sourceKernel": source, "workGroup": [16, 16, 1], "macroTile": [64, 64, 1], "threadTile": [4, 4], "depthU": 8,
             "staggerU": 0, "staggerStrideShift": 0, "globalSplitU": 1, "workGroupMapping": 1, "globalAccumulation": 0,
             "workspaceSizePerElemC": 0}
    return {"name": KERNELS[index % 2], "index": index, "debugKernel": False, "hardwarePredicate": ALWAYS,
            "problemPredicate": ALWAYS, "problemType": problem | {f"{tensor}Type": "Half" for tensor in "abcd"},
            "sizeMapping": sizes} | fields


def matching(indices: Iterable[int]) -> dict[str, Any]:
    table = [{"key": [64], "index": index, "speed": 1.5} for index in indices]
    return {"type": "Matching", "properties": [{"type": "FreeSizeA", "index": 0}], "table": table, "distance": "Euclidean"}


def shard(indices: Sequence[int], source: bool = False) -> bytes:
    return pack({"solutions": [solution(index, source) for index in indices], "library": matching(indices)})


def hipblaslt_shard(indices: Sequence[int]) -> bytes:
    return pack({"solutions": [solution(index, kernelName=KERNELS[index % 2]) for index in indices],
                 "library": matching(indices)})


def hardware_row(arch: str | None, library: Any, cu_count: int = 0) -> dict[str, Any]:
    gpu: dict[str, Any] = {"type": "Processor", "value": arch}
    if cu_count:
        gpu = {"type": "And", "value": [gpu, {"type": "CUCount", "value": cu_count}]}
    return {"predicate": {"type": "AMDGPU", "value": gpu} if arch else ALWAYS, "library": library}


def placeholders(shards: Iterable[str]) -> dict[str, Any]:
    return {"type": "Problem", "rows": [{"predicate": ALWAYS, "library": {"type": "Placeholder", "value": name}}
                                        for name in shards]}


def master(arch: str, shards: Iterable[str]) -> bytes:
    return pack({"solutions": [], "library": {"type": "Hardware", "rows": [hardware_row(arch, placeholders(shards))]}})


def below(folder: str, files: Mapping[str, bytes]) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def hipblaslt_tree(archs: Sequence[str] = ("gfx942",), library: str = "lib/hipblaslt/library") -> Files:
    """An install root that passes hipblaslt-layout with no warning."""
    files: Files = {}
    for arch in archs:
        half, single = f"TensileLibrary_HH_{arch}", f"TensileLibrary_SS_{arch}"
        files |= below(f"{library}/{arch}", {
            f"TensileLibrary_lazy_{arch}.dat": master(arch, [half, single]),
            f"TensileLiteLibrary_lazy_{arch}_Mapping.dat": pack({0: half, 2: single}),
            f"{half}.dat": hipblaslt_shard([0, 1]),
            f"{half}.co": elf(arch),
            f"{single}.dat.zlib": zlib.compress(hipblaslt_shard([2, 3])),
            f"{single}.co": compressed(bundle(arch)),
            f"Kernels.so-000-{arch}.hsaco": elf(arch),
            f"hipblasltTransform_{arch}.hsaco": bundle(arch),
            f"hipblasltExtOpLibrary_{arch}.dat": pack({arch: {"AMax": {"S": [{"func_name": KERNELS[0],
                                                                              "co_path": f"extop_{arch}.co"}]}}}),
            f"extop_{arch}.co": elf(arch),
        } | ({"rr_custom_kernels_gfx950.co": elf(arch)} if arch == "gfx950" else {}))
    return files


def tensile_tree(archs: Sequence[str] = ("gfx942",)) -> Files:
    """A library folder, with its index, that passes tensile-index with no warning."""
    fallback = "TensileLibrary_Type_SS_fallback"
    files, lines = {f"{fallback}.dat": shard([0], source=True)}, [HEADER]
    for arch in archs:
        tuned = f"TensileLibrary_Type_HH_{arch}"
        files |= {
            f"TensileLibrary_lazy_{arch}.dat": master(arch, [tuned, fallback]),
            f"{tuned}.dat": shard([10, 11]),
            f"{tuned}.co": elf(arch),
            f"{fallback}_{arch}.hsaco": elf(arch),
            f"Kernels.so-000-{arch}.hsaco": elf(arch),
        }
        lines += [f"{arch},{name},{index},{index},Cijk_{index}" for name, index in ((fallback, 0), (tuned, 10), (tuned, 11))]
    return files | {INDEX: "".join(line + "\n" for line in lines).encode()}


# These are the longer names that the trees here use, as a host library that loads them has them.
LOADER = ("problemPredicate", "Placeholder", "TargetProcessor", "FreeSizeA", "Euclidean")


def rocblas_install(archs: Sequence[str] = ("gfx942",), folder: str = "lib/rocblas/library") -> Files:
    """A release's kernel files, and the host library in lib/ that they belong to."""
    kernels = {name: data for name, data in tensile_tree(archs).items() if name != INDEX}
    return below(folder, kernels) | {"lib/librocblas.so.5": host_library(LOADER, bundle(*archs))}


def lone_master_tree() -> Files:
    """A library that is not lazy. Each of two architectures has a solution, and a third serves both from source."""
    rows = [hardware_row(arch, matching([index])) for index, arch in enumerate(("gfx90a", "gfx942", None))]
    catalog = {"solutions": [solution(0), solution(1), solution(2, source=True)], "library": {"type": "Hardware", "rows": rows}}
    files = {"TensileLibrary.dat": pack(catalog)}
    for arch, kernel in zip(("gfx90a", "gfx942"), KERNELS):
        files |= {f"TensileLibrary_{arch}.co": elf(arch, [kernel]), f"Kernels.so-000-{arch}.hsaco": elf(arch)}
    return files
