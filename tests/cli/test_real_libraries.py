"""Libraries that a compiler made: they pass as they are, and fail when one place in them is damaged.

KG_RELEASES may name a folder of Debian's ROCm packages, as .deb files or each unpacked into a folder of its own.
"""
import os
import random
import re
import struct
import zlib
from pathlib import Path

import msgpack
import pytest
from support import SAMPLES, check, needs_shared, unpack_shared, zstd
from support.library_trees import compressed, pack

RELEASES = os.environ.get("KG_RELEASES")
# The solutions in each release, by its host library or its package.
KNOWN_RELEASES = {("libhipblaslt.so.1.2", "libhipblaslt1_7.2.4"): 113459,
                  ("libhipsparselt.so.0.2", "libhipsparselt0_7.2.4"): 26108,
                  ("librocblas.so.5.2", "librocblas5_7.2.4"): 98269, ("librocblas.so.0.1", "librocblas0_5.5.1"): 56980}
SOLUTIONS = {"sample": 10, "hipblaslt-gfx1151": 1004, "rocblas-gfx803": 927}
each_library = pytest.mark.parametrize("name", [
    name if name == "sample" else pytest.param(name, marks=needs_shared) for name in SOLUTIONS])


def folder_of(name):
    if name == "sample":
        return SAMPLES / "library/rocblas/library"
    return unpack_shared("library/real-library.tar.zst") / "real-library" / name


@each_library
def test_a_sound_library_passes_with_no_flags(name):
    report = check("auto", folder_of(name))
    assert (report["status"], report["findings"], report["summary"]["solutions"]) == ("passed", [], SOLUTIONS[name])


@pytest.mark.slow
@pytest.mark.skipif(not RELEASES, reason="KG_RELEASES does not name a folder of ROCm packages")
@pytest.mark.parametrize("host_library, package", KNOWN_RELEASES)
def test_a_whole_release_passes_with_no_flags(host_library, package):
    top = Path(RELEASES)
    targets = [*top.glob(f"{package}*.deb"), *(path.parents[3] for path in top.glob(f"*/usr/lib/*/{host_library}"))]
    if not targets:
        pytest.skip(f"{package} is not in KG_RELEASES")
    for target in targets:
        report = check("auto", target)
        assert (report["status"], report["findings"]) == ("passed", [])
        assert report["summary"]["solutions"] == KNOWN_RELEASES[host_library, package]


def unpacked_release(host_library):
    hosts = sorted(Path(RELEASES).glob(f"*/usr/lib/*/{host_library}"))
    if not hosts:
        pytest.skip(f"no folder in KG_RELEASES has {host_library}")
    return hosts[0]


@pytest.mark.slow
@pytest.mark.skipif(not RELEASES, reason="KG_RELEASES does not name a folder of ROCm packages")
@pytest.mark.parametrize("catalogs_of, host_library, says", [
    ("libhipblaslt.so.1.1", "libhipblaslt.so.1.2", "requires the key useSFC"),
    ("librocblas.so.0.1", "librocblas.so.5.2", "requires the key taskPredicate"),
    ("librocblas.so.4.4", "librocblas.so.5.2", None),
    ("librocblas.so.5.2", "librocblas.so.0.1", "does not know the name"),
])
def test_kernel_files_under_the_host_library_of_another_release(tmp_path, catalogs_of, host_library, says):
    product = host_library.split(".")[0].removeprefix("lib")
    (tmp_path / product).symlink_to(unpacked_release(catalogs_of).parent / product)
    (tmp_path / host_library).symlink_to(unpacked_release(host_library))
    report = check("auto", tmp_path, "--architecture=gfx908")
    assert [(f["rule"], f["path"]) for f in report["findings"]] == [("library.host-release", host_library)] * bool(says)
    assert all(says in f["message"] and "different releases" in f["message"] for f in report["findings"])


class Victim:
    """A library of links, and one shard of it with one of its solutions and the code object that holds its kernel."""

    def __init__(self, source, folder, rng):
        self.rng, self.folder = rng, folder
        for path in source.iterdir():
            (folder / path.name).symlink_to(path)
        self.shard = rng.choice(sorted(path for path in folder.glob("TensileLibrary_*.dat") if "lazy" not in path.name))
        self.catalog = msgpack.unpackb(self.shard.read_bytes(), strict_map_key=False)
        self.solution = rng.choice(self.catalog["solutions"])
        self.code = rng.choice(sorted(folder.glob(f"{self.shard.stem}*co")))

    def any_file(self):
        return self.rng.choice(sorted(self.folder.iterdir()))

    def write(self, path, content):
        path.unlink()
        path.write_bytes(content)
        return path

    def save_catalog(self):
        return self.write(self.shard, pack(self.catalog))

    def edit_code(self, edit):
        """`edit` changes the plain bytes in place, and is told where the ELF file starts."""
        data = self.code.read_bytes()
        is_compressed = data.startswith(b"CCOB")
        if is_compressed:
            body = data[{1: 20, 2: 24, 3: 32}[data[4]]:]
            data = zstd(body, "-d") if data[6] else zlib.decompress(body)
        plain = bytearray(data)
        edit(plain, plain.index(b"\x7fELF"))
        return self.write(self.code, compressed(bytes(plain), method="zstd") if is_compressed else plain)


def swap_code(victim):
    ending = re.search(r"_gfx.*", victim.code.name)[0]
    others = [path for path in victim.folder.glob("TensileLibrary_*co") if path != victim.code
              and ending.split(".")[0] + "." in path.name]
    other = victim.rng.choice(sorted(others) or [victim.folder / f"Kernels.so-000-{ending[1:]}"])
    return victim.write(victim.code, other.read_bytes())


def strip_code(victim):
    def edit(plain, elf):
        (table,), (count,) = struct.unpack_from("<Q", plain, elf + 40), struct.unpack_from("<H", plain, elf + 60)
        [at] = [at for at in range(elf + table, elf + table + 64 * count, 64) if plain[at + 4:at + 8] == b"\2\0\0\0"]
        plain[at:at + 64] = bytes(64)
    return victim.edit_code(edit)


def rename_kernel(victim):
    def edit(plain, _):
        name = victim.solution.get("kernelName", victim.solution["name"]).encode()
        plain[:] = plain.replace(name, b"X" + name[1:])
    return victim.edit_code(edit)


def set_wrong_xnack(victim):
    def edit(plain, elf):
        plain[elf + 49] = plain[elf + 49] & ~3 | (2 if "xnack+" in victim.code.name else 3)
    return victim.edit_code(edit)


def dangle_index(victim):
    def rows_of(node):
        return node.get("table", []) + [row for branch in node.get("rows", []) for row in rows_of(branch["library"])]

    if rows := rows_of(victim.catalog["library"]):
        victim.rng.choice(rows)["index"] = 1 << 30
    else:
        victim.catalog["library"] = {"type": "Single", "index": 1 << 30}
    return victim.save_catalog()


def write_one_for_true(victim):
    fields = victim.solution[victim.rng.choice(["problemType", "sizeMapping"])]
    key = "useBeta" if "useBeta" in fields else "sourceKernel"
    fields[key] = int(fields[key])
    return victim.save_catalog()


def enlarge_work_group(victim):
    victim.solution["sizeMapping"]["workGroup"] = [64, 32, 1]
    return victim.save_catalog()


def lose_file(victim):
    path = victim.any_file()
    path.unlink()
    return path


def cut_file(victim):
    path = victim.any_file()
    whole = path.read_bytes()
    return victim.write(path, whole[:victim.rng.randrange(1, len(whole))])


DAMAGES = {swap_code: "missing-kernel", strip_code: "stripped", rename_kernel: "missing-kernel", set_wrong_xnack: "xnack",
           dangle_index: "dangling-index", write_one_for_true: "field-type", enlarge_work_group: "work-group-size",
           lose_file: "missing-|no-master|xnack", cut_file: "bad-"}


@each_library
@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 8), marks=pytest.mark.slow)], ids=["one", "more"])
def test_damage_in_one_place_is_one_error_on_that_file(tmp_path, name, damage, seeds):
    for seed in seeds:
        (tmp_path / str(seed)).mkdir()
        victim = Victim(folder_of(name), tmp_path / str(seed), random.Random(f"{damage.__name__}{seed}"))
        damaged = damage(victim)
        report = check("auto", victim.folder)
        assert [(f["severity"], f["path"]) for f in report["findings"]] == [("error", damaged.name)], seed
        assert re.search(DAMAGES[damage], report["findings"][0]["rule"]), seed
