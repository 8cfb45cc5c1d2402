"""Checking a device library's contents: speed against python3-msgpack, and memory on a 2 GB tree."""
import os
import sys
import tempfile
import zlib
from pathlib import Path

from measure import BUILD, SHARED, cost_of, report, side_by_side, unpack_shared
from support import check, write_files
from support.library_trees import below, bundle, compressed, hipblaslt_tree, master, matching, pack, solution

UNPACK = """
import msgpack, pathlib, sys
for path in pathlib.Path(sys.argv[1]).glob("*.dat"):
    msgpack.unpackb(path.read_bytes(), strict_map_key=False)
"""
COPIES = 8
SHARD_BYTES = 45 << 20
TREE_BYTES = 2e9


def compare_with_msgpack(folder: Path) -> None:
    """On the catalogs of a real release, repeated so that neither program's start-up counts for much."""
    release = unpack_shared("library/trees.tar.zst") / "hipblaslt-flat/library"
    for copy in range(COPIES):
        for path in release.glob("*.dat"):
            (folder / f"{path.stem}_{copy}.dat").symlink_to(path)
    flags = ["--require-index=false", "--jobs=1"]
    assert check("tensile-index", folder, *flags)["summary"]["solutions"] == COPIES * 6332
    ours, theirs = side_by_side([BUILD / "kernelgate", "check", "tensile-index", folder, *flags],
                                [sys.executable, "-c", UNPACK, folder])
    megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    report("checking real catalogs, against python3-msgpack unpacking them (CPU)", theirs.cpu_seconds / ours.cpu_seconds, "x",
           at_least=5)
    report("checking real catalogs, one core", megabytes / ours.cpu_seconds, "MB/s")


def large_shard(number: int) -> bytes:
    """Its solutions differ only in their indices, which start at number << 16."""
    marker = 0x7EADBEEF
    padding = {f"parameter{n}": n for n in range(250)}
    before, after = pack(solution(0, index=marker, ideals=padding)).split(marker.to_bytes(4, "big"))
    count = SHARD_BYTES // len(before + after)
    solutions = b"".join(before + ((number << 16) + n).to_bytes(4, "big") + after for n in range(count))
    return b"\x82" + pack("library") + pack(matching([])) + pack("solutions") + b"\xdd" + count.to_bytes(4, "big") + solutions


def measure_memory(root: Path) -> None:
    """Shards as large as any reported, a quarter of them compressed, with a large compressed bundle each."""
    folder = "lib/hipblaslt/library/gfx942"
    kept = {name: content for name, content in hipblaslt_tree().items() if "_HH_" not in name and "_SS_" not in name}
    write_files(root, kept | {"code": compressed(bundle("gfx942") + bytes(SHARD_BYTES // 4), method="zstd")})
    names: list[str] = []
    written = 0
    while written < TREE_BYTES:
        name, content = f"TensileLibrary_{len(names)}_gfx942", large_shard(len(names))
        files = {f"{name}.dat": content} if len(names) % 4 else {f"{name}.dat.zlib": zlib.compress(content, 1)}
        write_files(root / folder, files)
        os.link(root / "code", root / folder / f"{name}.co")
        written += sum(map(len, files.values()))
        names.append(name)
    mapping = {number << 16: name for number, name in enumerate(names)}
    write_files(root, below(folder, {"TensileLibrary_lazy_gfx942.dat": master("gfx942", names),
                                     "TensileLiteLibrary_lazy_gfx942_Mapping.dat": pack(mapping)}))
    cost = cost_of([BUILD / "kernelgate", "check", "hipblaslt-layout", root], statuses=[0])
    report(f"peak memory on a generated tree of {written / 1e9:.1f} GB", cost.megabytes, "MB", at_most=200)
    report("CPU time for that tree", cost.cpu_seconds, "s")


if __name__ == "__main__":
    if SHARED.is_dir():
        with tempfile.TemporaryDirectory() as scratch:
            compare_with_msgpack(Path(scratch))
    with tempfile.TemporaryDirectory() as scratch:
        measure_memory(Path(scratch))
