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
MACHINES = {"gfx90a": 0x3F, "gfx942": 0x4C, "gfx950": 0x4F, "gfx1100": 0x41, "gfx1201": 0x4E}


def pack(value: Any) -> bytes:
    return bytes(msgpack.packb(value))


def elf(arch: str) -> bytes:
    """A header and a section table of one entry, with no code."""
    fields = struct.pack("<HHIQQQIHHHHHH", 3, 224, 1, 0, 0, 64, MACHINES[arch], 64, 56, 0, 64, 1, 0)
    return b"\x7fELF\x02\x01\x01".ljust(16, b"\0") + fields + bytes(64)


def bundle(*archs: str) -> bytes:
    entries = {b"host-x86_64-unknown-linux-gnu-": b""} | {f"hipv4-amdgcn-amd-amdhsa--{a}".encode(): elf(a) for a in archs}
    head, body = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", len(entries)), b""
    start = len(head) + sum(24 + len(name) for name in entries)
    for name, code in entries.items():
        head += struct.pack("<QQQ", start + len(body), len(code), len(name)) + name
        body += code
    return head + body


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


def shard(indices: Iterable[int]) -> bytes:
    solutions = [{"name": f"Cijk_{index}", "index": index} for index in indices]
    return pack({"solutions": solutions, "library": {"type": "Matching", "table": [{"key": [64, 64], "speed": 1.5}]}})


def master(arch: str, shards: Iterable[str]) -> bytes:
    rows = [{"library": {"type": "Placeholder", "value": name}} for name in shards]
    hardware = {"predicate": {"type": "Processor", "value": arch}, "library": {"type": "Problem", "rows": rows}}
    return pack({"solutions": [], "library": {"type": "Hardware", "rows": [hardware]}})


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
            f"{half}.dat": shard([0, 1]),
            f"{half}.co": elf(arch),
            f"{single}.dat.zlib": zlib.compress(shard([2, 3])),
            f"{single}.co": compressed(bundle(arch)),
            f"Kernels.so-000-{arch}.hsaco": elf(arch),
            f"hipblasltTransform_{arch}.hsaco": bundle(arch),
            f"hipblasltExtOpLibrary_{arch}.dat": pack({arch: {}}),
            f"extop_{arch}.co": elf(arch),
        } | ({"rr_custom_kernels_gfx950.co": elf(arch)} if arch == "gfx950" else {}))
    return files


def tensile_tree(archs: Sequence[str] = ("gfx942",)) -> Files:
    """A library folder, with its index, that passes tensile-index with no warning."""
    fallback = "TensileLibrary_Type_SS_fallback"
    files, lines = {f"{fallback}.dat": shard([0])}, [HEADER]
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
