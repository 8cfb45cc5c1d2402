"""The readers of catalogs and code objects. Each test puts all its variants of a file in one folder."""
import os
import random
import resource
import struct
import zlib

import msgpack
import pytest
from support import SANITIZED, check, write_files, zstd
from support.library_trees import below, bundle, bundle_of, compressed, elf, hipblaslt_tree, master, pack, shard

ARCH = "lib/hipblaslt/library/gfx942"
MEMORY_LIMIT = 32 << 20
HUGE = 0xFFFFFFFF


def limit_memory():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))


@pytest.fixture
def faults(tmp_path):
    """The content rule that each variant breaks, or None. A large allocation ends the command."""
    def judge(variants, extension, *flags, stem="TensileLibrary"):
        names = [f"{ARCH}/{stem}_{number}_gfx942{extension}" for number in range(len(variants))]
        write_files(tmp_path, hipblaslt_tree() | dict(zip(names, variants)))
        options = f"{os.environ.get('ASAN_OPTIONS', '')}:max_allocation_size_mb={MEMORY_LIMIT >> 20}"
        report = check("hipblaslt-layout", tmp_path, "--jobs=1", *flags, preexec_fn=limit_memory,
                       env=os.environ | {"ASAN_OPTIONS": options})
        found = {f["path"]: f["rule"] for f in report["findings"]
                 if f["rule"].startswith("layout.") and f["rule"] != "layout.orphan-file"}
        return [found[name].removeprefix("layout.") if name in found else None for name in names]
    return judge


def any_value(rng, depth=0):
    kinds = [
        lambda: rng.choice([None, True, False, 1.5, msgpack.ExtType(1, bytes(rng.choice([1, 2, 3, 4, 8, 16, 300])))]),
        lambda: rng.choice([1, -1]) * rng.getrandbits(rng.choice([4, 7, 8, 16, 32, 63])),
        lambda: "x" * rng.choice([0, 5, 31, 32, 300, 1500]),
        lambda: bytes(rng.choice([0, 5, 300])),
        lambda: [any_value(rng, depth + 1) for _ in range(rng.choice([0, 2, 17]))],
        lambda: {f"k{i}": any_value(rng, depth + 1) for i in range(rng.choice([0, 2, 17]))},
    ]
    return rng.choice(kinds[:4] if depth > 1 else kinds)()


INDEXED = {"format_version": 2, "library": {}, "solutions_blob": bytes(40), "solutions_index": [7, 0, 30, 300, 30, 10]}
WHOLE = {
    "shard": (".dat", "bad-msgpack", lambda: shard([300, 1 << 40])),
    "master": (".dat", "bad-msgpack", lambda: master("gfx942", ["TensileLibrary_" + "long" * 9])),
    "zstd": (".dat", "bad-msgpack", lambda: zstd(shard([1, 2]))),
    "indexed": (".dat", "bad-msgpack", lambda: pack(INDEXED)),
    "zlib": (".dat.zlib", "bad-zlib", lambda: zlib.compress(shard([1, 2]))),
    "elf": (".co", "bad-code-object", lambda: elf("gfx942", ["k"])),
    "bundle": (".co", "bad-code-object", lambda: bundle_of({arch: elf(arch, []) for arch in ("gfx90a", "gfx942")})),
} | {
    f"ccob{version}-{method}": (".co", "bad-code-object", lambda v=version, m=method: compressed(bundle("gfx942"), v, m))
    for version in (1, 2, 3) for method in ("zlib", "zstd")
}


@pytest.mark.parametrize("form", WHOLE)
def test_a_file_cut_at_any_length_is_a_finding(faults, form):
    extension, rule, make = WHOLE[form]
    whole = make()
    found = faults([whole[:end] for end in range(len(whole) + 1)], extension)
    found[1] = rule if form == "zstd" and found[1] == "bad-catalog" else found[1]  # zstd's first byte alone is a number
    assert found == ["empty-file"] + [rule] * (len(whole) - 1) + [None]


def test_a_file_cut_before_it_was_compressed_is_a_finding(faults):
    catalog, code = shard([1]), bundle_of({"gfx942": elf("gfx942", [])})
    assert set(faults([zlib.compress(catalog[:end]) for end in range(len(catalog))], ".dat.zlib")) == {"bad-msgpack"}
    assert set(faults([compressed(code[:end]) for end in range(len(code))], ".co")) == {"bad-code-object"}


def test_a_huge_length_anywhere_in_a_catalog_is_a_finding(faults):
    places = [b"", b"\x81\xa7library", b"\x81\xa7library\x81\xa5value", b"\x81\xa9solutions", b"\x81\xa9solutions\x91",
              b"\x81\xafsolutions_index", b"\x81\xaesolutions_blob", b"\x81"]
    variants = [place + bytes([code]) + struct.pack(">I", HUGE) + bytes(50)
                for place in places for code in (0xC6, 0xC9, 0xDB, 0xDD, 0xDF)]
    assert set(faults(variants, ".dat")) == {"bad-msgpack"}
    assert set(faults([zlib.compress(variant) for variant in variants], ".dat.zlib")) == {"bad-msgpack"}


def test_a_huge_size_anywhere_in_a_code_object_is_a_finding(faults):
    def patched(whole, at):
        return [whole[:at] + struct.pack("<Q", size) + whole[at + 8:] for size in (HUGE, 1 << 63, (1 << 64) - 1)]

    plain = bundle("gfx942")
    device = plain.index(b"hipv4") - 24
    bundles = [variant for at in (24, 32, 40, 48, device, device + 8, device + 16) for variant in patched(plain, at)]
    variants = patched(elf("gfx942"), 32) + patched(elf("gfx942"), 40) + patched(compressed(plain), 8)
    variants += bundles + [compressed(variant) for variant in bundles]
    variants += [compressed(plain, method=method, declared=1 << 30) for method in ("zlib", "zstd")]
    assert set(faults(variants, ".co")) == {"bad-code-object"}
    assert set(faults(patched(compressed(plain), 16), ".hsaco")) == {"too-large"}


def test_a_huge_mapping_is_a_finding(tmp_path):
    files = below(ARCH, {"TensileLiteLibrary_lazy_gfx942_Mapping.dat": b"\xdf\xff\xff\xff\xff\x00\xa1x"})
    report = check("hipblaslt-layout", write_files(tmp_path, hipblaslt_tree() | files), "--jobs=1", preexec_fn=limit_memory)
    assert [f["rule"] for f in report["findings"]] == ["layout.bad-msgpack"]


def test_a_file_larger_than_memory_is_streamed(faults):
    blob = bytes(MEMORY_LIMIT + 1)
    assert faults([zlib.compress(pack(INDEXED | {"solutions_blob": blob}), 1)], ".dat.zlib") == [None]
    assert faults([compressed(bundle("gfx942") + blob, method="zstd")], ".co") == [None]


def test_the_decode_limit_is_exact_and_outranks_damage(faults):
    def of_size(size):
        return zlib.compress(pack(bytes(size - 5)))

    variants = [of_size(100000), of_size(100001), of_size(100001)[:-1]]
    assert faults(variants, ".dat.zlib", "--max-decoded-bytes=100000", stem="other") == [None, "too-large", "too-large"]


def test_nesting_stops_at_128_wherever_it_is(faults):
    def nested(depth):
        return b"\x91" * (depth - 1) + b"\x90"

    def variants(depth):
        return [b"\x83\xa9solutions\x90\xa7library\x80\xa1x" + nested(depth - 1),
                b"\x82\xa9solutions\x90\xa7library\x81\xa1x" + nested(depth - 2),
                b"\x82\xa7library\x80\xa9solutions\x91\x82\xa5index\x00\xa1x" + nested(depth - 3)]

    assert faults(variants(128) + variants(129) + variants(100000), ".dat") == [None] * 3 + ["bad-msgpack"] * 6


def test_well_formedness_agrees_with_python_msgpack(faults):
    def is_one_value(data):
        reader = msgpack.Unpacker()
        reader.feed(data)
        try:
            reader.skip()
        except (ValueError, msgpack.OutOfData):
            return False
        return reader.tell() == len(data)

    rng = random.Random(3)
    variants = [bytearray(pack(any_value(rng))) for _ in range(600)]
    for variant in variants[100:]:
        variant[min(rng.randrange(len(variant)), rng.randrange(40))] = rng.randrange(256)
    expected = [None if is_one_value(variant) else "bad-msgpack" for variant in variants]
    assert 200 < expected.count(None) < 500
    assert faults(variants, ".dat", stem="other") == expected


def test_a_token_may_straddle_the_read_window(faults):
    def catalog(padding, name):
        library = {"value": name, "long": "y" * 1100, "type": "Placeholder"}
        return pack({"pad": bytes(padding), "solutions": [{"index": 1 << 40}], "library": library})

    paddings = [*range(65536 - 100, 65536), *range(65536 - 1200, 65536 - 1140)]
    variants = [zlib.compress(catalog(padding, name), 1) for padding in paddings for name in ("plain", "a/path")]
    assert faults(variants, ".dat.zlib") == [None, "bad-catalog"] * len(paddings)


def test_a_bundle_entry_may_lie_before_the_last_description(faults):
    def described(offset, size, name):
        return struct.pack("<QQQ", offset, size, len(name)) + name

    def bundle_with(arch):
        start = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", 2)
        return start + described(0, 0, elf(arch)) + described(56, len(elf(arch)), b"amdgcn--gfx942")

    variants = [bundle_with("gfx942"), compressed(bundle_with("gfx942")), compressed(bundle_with("gfx90a"))]
    assert faults(variants, ".co") == [None, None, "code-object-arch-mismatch"]


@pytest.mark.parametrize("method", ["zlib", "zstd"])
def test_a_changed_byte_in_a_compressed_bundle_is_a_finding(faults, method):
    whole = compressed(bundle("gfx942"), method=method)
    found = faults([whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1:] for at in range(len(whole))], ".co")
    assert set(found) == {"bad-code-object", "too-large"}
