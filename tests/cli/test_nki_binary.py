"""Identifiers that stand as text in binary files are found, and numbers that spell one by chance are not."""
import io
import json
import marshal
import pickle
import random
import struct
import zipfile

import msgpack
import numpy as np
import pytest
from support import check
from support.nki import dataset, found
from support.tensors import SHORT_NAMES, TENSORS

ELSEWHERE = "nki.identifier-elsewhere"
# A pickle gives this ARN's length as the digit 2, just before it.
ARN = "arn:aws:iam::111122223333:role/kernel-bench-runner"
LEAKS = [ARN, "build7.corp.amazon.com", "10.1.2.3", "54.210.33.7", "i-0123456789abcdef0", "V1234567890", "Acme", "Bluefin"]
WEIGHTS = np.random.default_rng(1).standard_normal(40_000).astype(np.float16)


def npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


def zipped(name, content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(name, content)
    return packed.getvalue()


def safetensors(text):
    layers = {f"layers.{i}.weight": {"dtype": "F16", "shape": [200], "data_offsets": [i * 400, i * 400 + 400]}
              for i in range(200)}
    header = json.dumps({"__metadata__": {"source": text}} | layers, separators=(",", ":")).encode()
    return struct.pack("<Q", len(header)) + header + WEIGHTS.tobytes()


def files_holding(text):
    noise = random.Random(1).randbytes(140_000)
    state = {"weights": WEIGHTS, "source": text, "step": 7}
    files = {f"{protocol}.pkl": pickle.dumps(state, protocol) for protocol in range(6)}
    files |= {f"small-{protocol}.pkl": pickle.dumps({"a": text}, protocol) for protocol in range(6)}
    # The last two places lie where one piece of the file ends and the next begins.
    files |= {f"{at}.bin": noise[:at] + b"\0" + text.encode() + b"\0" + noise[at:] for at in (100, 65_020, 65_532)}
    return files | {
        "model.pt": zipped("archive/data.pkl", pickle.dumps(state, 2)),
        "unicode.npy": npy(np.array(["x" * len(text), text, "y" * len(text)])),
        "bytes.npy": npy(np.array([b"x" * len(text), text.encode(), b"y"])),
        "objects.npy": npy(np.array([text, None])),
        "records.npy": npy(np.array([(1.5, text)], [("time", "f4"), ("source", "U64")])),
        "strings.npz": zipped("a.npy", npy(np.array([text]))),
        "model.safetensors": safetensors(text),
        "module.pyc": b"\xa7\r\r\n" + bytes(12) + marshal.dumps(compile(f"source = {text!r}", "module.py", "exec")),
        "state.msgpack": msgpack.packb({"weights": noise[:9000], "note": f"measured for {text} last week"}),
        "model.onnx": noise[:9000] + b"\n\x06source\x12" + bytes([len(text)]) + text.encode() + b"r\x09" + noise[9000:],
        "wide.bin": noise[:9000] + f"\0\0{text}\0".encode("utf-16-le") + noise[9000:],
    }


@pytest.mark.parametrize("leak", LEAKS)
def test_an_identifier_is_found_in_each_format_and_never_quoted(tmp_path, leak):
    files = files_holding(leak)
    report = check("nki-dataset", dataset(tmp_path, files | {".nkb_hygiene": SHORT_NAMES}))
    assert found(report) == sorted((ELSEWHERE, name) for name in files)
    assert report["status"] == "failed" and leak not in json.dumps(report)


@pytest.mark.parametrize("text", ["2.21.1.0", "curand==10.3.5.147", "127.0.0.1", "arn:aws:iam::aws:policy/ReadOnly", "Acmes"])
def test_a_lookalike_passes_in_each_format(tmp_path, text):
    assert found(check("nki-dataset", dataset(tmp_path, files_holding(text) | {".nkb_hygiene": SHORT_NAMES}))) == []


def test_a_name_in_another_script_is_found_and_masked_in_a_members_name(tmp_path):
    name = "S\u00f8n\u5c71"
    files = {"a.pt": zipped(f"{name}/data.pkl", pickle.dumps([name], 2)), "b.npy": npy(np.array([name])), ".nkb_hygiene": name}
    report = check("nki-dataset", dataset(tmp_path, files))
    assert found(report) == [(ELSEWHERE, "a.pt"), (ELSEWHERE, "b.npy"), ("nki.identifier-in-name", "a.pt")]
    assert name not in json.dumps(report, ensure_ascii=False)


def test_random_tensors_raise_nothing(tmp_path):
    rng = np.random.default_rng(1)
    tensors = {name: make(rng, 1 << 20) for name, make in TENSORS.items()}
    files = {f"{name}.npy": npy(tensor) for name, tensor in tensors.items()}
    files |= {f"{name}.bin": tensor.tobytes() for name, tensor in tensors.items()}
    # Three letters turn up by chance many times in this much data.
    assert sum(content.lower().count(b"zor") for content in files.values()) > 10
    assert found(check("nki-dataset", dataset(tmp_path, files | {".nkb_hygiene": SHORT_NAMES + "(?i)zor"}))) == []


def test_numbers_that_often_spell_an_address_raise_nothing(tmp_path):
    digits_and_dots = np.random.default_rng(1).integers(44, 58, 1 << 20, np.uint8)
    assert found(check("nki-dataset", dataset(tmp_path, {"a.npy": npy(digits_and_dots)}))) == []
