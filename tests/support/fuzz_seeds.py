"""Where each fuzz target starts. As a program, writes the seeds and dictionaries to a folder and names the targets."""
import base64
import hashlib
import json
import pickle
import stat
import sys
import tempfile
import urllib.parse
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from support import SAMPLES, TOP, library_trees, packages, rocm_bench, workloads, write_files, zstd

MAX_BYTES = 8192

YAML = """\
base: &base {a: 1, b: [0x1F, 0b1_0, 010, 1:30, -.inf, 1.5e+3, 2026-01-15, 2001-2-3 4:05:06.7 +1]}
merged: {<<: [*base], c: !!set {x}, d: !!binary aGk=, e: !!omap [k: v], f: !!float '1', g: "\\u00e9"}
text: |
  block
"""
SCHEMAS = [
    {"type": ["object", "null"], "required": ["a", "z"], "dependentRequired": {"a": ["y"]}},
    {"minProperties": 1, "maxProperties": 2},
    {"properties": {"a": {"multipleOf": 0.5, "minimum": 0, "maximum": 1e20, "exclusiveMinimum": 1, "exclusiveMaximum": 9}}},
    {"patternProperties": {"^b": {"prefixItems": [{"const": 1}], "items": {"enum": [2, [3]]}}}, "additionalProperties": False},
    {"additionalProperties": {"contains": {"type": "integer"}, "minContains": 2, "maxContains": 3, "unevaluatedItems": False}},
    {"additionalProperties": {"uniqueItems": True, "minItems": 1, "maxItems": 3, "minLength": 1, "maxLength": 2}},
    {"anyOf": [{"properties": {"a": True}}, False], "oneOf": [{}, {"not": {}}], "unevaluatedProperties": {"type": "array"}},
    {"if": {"required": ["a"]}, "then": {"allOf": [{"propertyNames": {"pattern": "^[a-c]$"}}]}, "else": False},
    {"dependentSchemas": {"a": {"$ref": "#/$defs/a~1%62"}}, "$defs": {"a/b": {"$ref": "common.json#item"}}},
    {"$schema": "https://json-schema.org/draft/2020-12/schema", "$id": "https://example.com/a/../b?c", "$dynamicAnchor": "node",
     "additionalProperties": {"$dynamicRef": "#node"}, "$defs": {"x": {"$id": "./x", "items": {"$ref": "b?c"}}}},
    {"$ref": "https://json-schema.org/draft/2020-12/schema"},
]
COMMON_SCHEMA = {"$defs": {"item": {"$anchor": "item", "type": "object"}}}
INSTANCE = "{a: 1.5, b: [1, 2, 2.0, [3], {x: null}], c: {d: 2026-01-15}, e: text, 1: true}"
PATTERNS = [
    r"\b(?:\d{1,3}\.){3}\d{1,3}\b(?<!0\.0\.0\.0)", r"(?i)(?P<word>\w+?)\s(?P=word)\Z",
    r"(?ax) [^]\v\u00e9-\U000000ff]{,2} # note", r"(a)?(?(1)b|c)(?#[)(?=\141)\1*+",
    r"(?m)^(?>x|)$|(?s:.)", "(unclosed",
]
QUERIES = [
    ("POST", "/api/v1/runs", "checker=auto&project=p&time=2026-03-01T12:00:00.5+01:00&wait=5&gate=new&base=main&format=sarif"),
    ("GET", "/api/v1/runs", "limit=10&cursor=1772366400.7&project=caf%C3%A9"),
    ("GET", "/api/v1/runs/7/findings", "severity=error&new&path=a/./b/"),
    ("GET", "/api/v1/runs/7/diff", "against=6"),
    ("GET", "/api/v1/series/1/points", "from=1772366400&to=2026-03-01&bucket=week&format=csv"),
    ("GET", "/badge/p.svg", ""),
    ("HEAD", "/", "&project="),
    ("DELETE", "/api/v1/rules", ""),
]
# What a parser looks for but coverage gives no hint of.
WORDS = {
    "embedded": "(dp0 (lp0 NUMPY {'descr': '<U4' '|S8' arn:aws:",
    "archive": "../ /. __MACOSX/ ._ data.tar control.tar.gz TRAILER!!!",
    "catalog": "solutions library index type value rows Placeholder Processor predicate gfx942 Matching table key Equality"
               " And Not TypesEqual SizeInRange DecisionTree kernelName computeInputTypeA taskPredicate Softmax"
               " GridBased WorkgroupNumberCheck GlobalSplitUCheckMinK BufferLoadOffsetLimitCheck DUorMT0 SizeMultiple",
    "code_object": "amdgcn gfx942 :xnack+ CCOB __CLANG_OFFLOAD_BUNDLE__",
    "csv": 'sep=; "" \r\n \ufeff',
    "json": "NaN -Infinity 1e999 \\ud83d \\ude00 \\u0000 \ufeff",
    "json_schema": " ".join(sorted({f'"{keyword}":' for schema in SCHEMAS for keyword in schema})) + ' {"$ref":"#"} .nan',
    "parameters": "%00 %ff %2B T23:59:60Z 9999-12-31",
    "python_scan": "@nki.jit @jit async lambda match case import from TYPE_CHECKING __name__ coding: exec( := ''' \\\n"
                   " type with as try: except* finally: else class yield await del not ** -> f'{ t'{ rb' !r \\N{ 0x 1e sjis",
    "regex": r"(?P< (?P= (?<= (?<! (?( (?# (?a) (?x) (?-i: \N{ \Q \E \K \g [[:alpha:]] {,9} (* (?R) (?|",
    "rocm_bench": "Winner: [0]: rocblas-GB/s hipblaslt-us us failed (1:0) \x1b[0m ; soulution_index stride_b [==========]",
    "shared_library": ".rodata .dynstr .hip_fatbin amdgcnspirv gfx942 CCOB __CLANG_OFFLOAD_BUNDLE__",
    "workload": "rocblas-bench rocblas_function: zgemm_batched_ex --flags --math_mode --gradient --use_e --bias_vector --scaleA"
                " --grouped_gemm --alphai c_f32_fast_bf16_r f64_c .nan \\\n \r\n \ufeff",
    "yaml": "--- ... <<: &a *a !!str !!int !!pairs !!timestamp .nan null \r\n \ufeff \u0085",
}


def conformance_cases() -> Iterator[dict]:
    for path in sorted((TOP / "tests/conformance").glob("*.jsonl")):
        yield from map(json.loads, path.read_bytes().splitlines())


def files(*suffixes: str) -> Iterator[tuple[str, bytes]]:
    """From the samples, the generated libraries and the conformance cases."""
    found = [(path.name, path.read_bytes()) for path in SAMPLES.rglob("*") if path.is_file()]
    found += (library_trees.hipblaslt_tree() | library_trees.tensile_tree()).items()
    for case in conformance_cases():
        for name, content in case["files"].items():
            if isinstance(content, str):
                found.append((name, content.encode()))
            elif content and "base64" in content:
                found.append((name, base64.b64decode(content["base64"])))
    return (file for file in found if file[0].endswith(suffixes))


def contents(*suffixes: str) -> list[bytes]:
    return [content for _, content in files(*suffixes)]


def parts(*texts: str) -> bytes:
    return "\0".join(texts).encode()


def cpio(entries: list[tuple[str, int, bytes]]) -> bytes:
    archive = b""
    for number, (name, mode, data) in enumerate([*entries, ("TRAILER!!!", 0, b"")]):
        fields = (number, mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(name) + 1, 0)
        for piece in (("070701" + "%08x" * len(fields) % fields + name + "\0").encode(), data):
            archive += piece + bytes(-len(piece) % 4)
    return archive


def archives() -> Iterator[bytes]:
    yield cpio([("a", stat.S_IFDIR, b""), ("a/b/c", stat.S_IFREG, b"text"), ("a/link", stat.S_IFLNK, b"b")])
    yield cpio([("a/../b", stat.S_IFREG, b"")])
    with tempfile.TemporaryDirectory() as scratch:
        top = write_files(Path(scratch), {"lib/a.yaml": "a: 1\n", "lib/._a.yaml": b"\0\5\26\7"})
        (top / "lib/soft").symlink_to("a.yaml")
        (top / "lib/hard").hardlink_to(top / "lib/a.yaml")
        # A tar is padded to more than a seed may hold.
        yield from (packages.package_of(top, kind)[:MAX_BYTES] for kind in packages.KINDS)


def catalogs() -> Iterator[bytes]:
    for name, content in files(".dat", ".dat.zlib"):
        kind = 1 if "Mapping" in name else 2 if "ExtOp" in name else 0
        yield bytes([kind + 4 * name.endswith(".zlib")]) + content
    solution = library_trees.pack(library_trees.solution(1, kernelName="k", customKernel={"name": "k"}))
    nodes = [{"type": "Matching", "table_count": 1, "table_bin": bytes(20)}, {"type": "Prediction", "table": [1]},
             {"type": "DecisionTree", "trees": [{"value": {"type": "Single", "index": 1}}], "nullValue": {"type": "New"}}]
    for node in nodes:
        yield b"\0" + library_trees.pack({"format_version": 2, "library": node, "solutions_blob": solution,
                                          "solutions_index": [1, 0, len(solution)]})
    yield b"\0" + zstd(library_trees.lone_master_tree()["TensileLibrary.dat"])
    yield from (b"\0" + data for name, data in workloads.library(["gfx942"], [("i8", "NN")]).items() if name.endswith(".dat"))
    # Longer than the reader's window.
    yield b"\4" + zlib.compress(library_trees.master("gfx942", ["a" * 900] * 80))


def shared_libraries() -> list[bytes]:
    code = library_trees.bundle("gfx90a", "gfx942")
    hosts = [library_trees.host_library(["problemPredicate"], fatbin) for fatbin in (b"", code, library_trees.compressed(code))]
    return [*hosts, hosts[1][:-1]]


def code_objects() -> Iterator[bytes]:
    yield from contents(".co", ".hsaco")
    bundle = library_trees.bundle("gfx942", "gfx950")
    yield from (library_trees.compressed(bundle, version, method) for version in (1, 2, 3) for method in ("zlib", "zstd"))


def binary_files() -> Iterator[bytes]:
    yield from (pickle.dumps({"host": "10.1.2.3", "name": "S\u00f8n"}, protocol) for protocol in range(6))
    yield b"\x93NUMPY\1\0\x14\0{'descr': '<U4', }\n" + "Acmeab\0\0".encode("utf-32-le")
    yield "ssh 10.1.2.3".encode("utf-16")


def schemas() -> Iterator[bytes]:
    yield from (parts(json.dumps(schema), INSTANCE, json.dumps(COMMON_SCHEMA)) for schema in SCHEMAS)
    manifest = next(SAMPLES.rglob("manifest.yaml")).read_bytes()
    yield from (schema + b"\0" + manifest for schema in contents(".schema.json"))


def requests() -> Iterator[bytes]:
    yield from (parts(*query) for query in QUERIES)
    yield from (parts("PUT", "/api/v1/runs", urllib.parse.urlencode(case.get("options", {}))) for case in conformance_cases())


SEEDS: dict[str, Callable[[], Iterator[bytes] | list[bytes]]] = {
    "archive": archives,
    "catalog": catalogs,
    "code_object": code_objects,
    "csv": lambda: contents(".csv"),
    "embedded": binary_files,
    "json": lambda: contents(".json"),
    "json_schema": schemas,
    "parameters": requests,
    "python_scan": lambda: contents(".py"),
    "regex": lambda: [parts(pattern, "at 10.1.2.3 the The abac é\nx\n") for pattern in PATTERNS],
    "rocm_bench": lambda: [text.encode() for text in (
        rocm_bench.call(rocm_bench.row(8, 5, index=1), "Winner:\n", rocm_bench.row(8, 5, flush=1)),
        rocm_bench.call("error: NO solution found!\n"), "N,alpha,incx,rocblas-Gflops,us\n8,(1: 0),1, 2, 3\n")],
    "shared_library": shared_libraries,
    "workload": lambda: [text.encode() for text in (
        workloads.call(more="--bias_vector --bias_source a"), "./rocblas-bench -f gemm_ex -r h -m 1 -n 2 -k 3 --flags 4\n",
        "- { rocblas_function: \"rocblas_sgemm\", transA: 'N', M: 1, N: 2, K: 3 }\n- { function: matmul, M: 1, N: 2, K: 3 }",
        "epoch 1\n")],
    "yaml": lambda: [YAML.encode(), *contents(".yaml")],
}


def write_seeds(target: str, folder: Path) -> Path:
    """Names them as libFuzzer does, so that they join what an earlier run has found."""
    return write_files(folder, {hashlib.sha1(seed).hexdigest(): seed for seed in SEEDS[target]() if len(seed) <= MAX_BYTES})


def dictionary(target: str) -> str:
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in WORDS[target].split(" "))


if __name__ == "__main__":
    for name in SEEDS:
        write_seeds(name, Path(sys.argv[1], name))
        Path(sys.argv[1], f"{name}.dict").write_text(dictionary(name))
        print(name)
