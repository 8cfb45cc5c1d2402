"""The JSON reader against Python's, on seeded documents and their mutations."""
import json
import random
import re
import subprocess

from support import BUILD

SCALARS = (
    r'0 -0 7 -12 1.5 -0.0 1e3 2E-7 1e999 123456789012345678901234567890 true false null NaN Infinity -Infinity "" "a" "é€😀" '
    r'"\u0000" "\ud83d\ude00" "\ud800" "\udc00\ud800\u0041" "\"\\\/\b\f\n\r\t" "longer-than-two-words-of-bytes"'
).split()
KEYS = ['"a"', r'"\u0061"', '"b"', '""', '"é"', r'"\u00e9"', '"abxcd"', '"ayxzd"']
SPACES = ["", "", " ", "\t", "\n", "\r\n", "\r", "\n" + " " * 11]
SPLINTERS = [bytes([byte]) for byte in b'{}[],:"\\u-+.eE019 \n\t\x0c\x00\x1f\x7f\x80\xc3\xff/'] + [
    b"\xed\xa0\x80", b"\xc0\x80", b"\xf4\x90\x80\x80", b"\xef\xbb\xbf", b"nan", b"\\ud800", "٣".encode()]
SCALAR_TYPES = {"null": type(None), "a boolean": bool, "an integer": int, "a float": float}


def generate(rng, depth=0):
    kind = rng.random() + depth / 8
    size = rng.choice([0, 1, 2, 3, 5, 40 if depth == 0 and kind < 0.02 else 4])
    if kind < 0.4:
        keys = KEYS + [f'"k{n}"' for n in range(size)]
        body = "{" + ",".join(rng.choice(keys) + rng.choice(SPACES) + ":" + generate(rng, depth + 1) for _ in range(size)) + "}"
    elif kind < 0.7:
        body = "[" + ",".join(generate(rng, depth + 1) for _ in range(size)) + "]"
    else:
        body = rng.choice(SCALARS)
    return rng.choice(SPACES) + body + rng.choice(SPACES)


def mutate(rng, data):
    for _ in range(rng.choice([0, 1, 1, 2])):
        at = rng.randrange(len(data) + 1)
        data = data[:at] + rng.choice([b"", rng.choice(SPLINTERS)]) + data[at + rng.choice([0, 1, 1, 3]):]
    return data


def value_of(node, lines):
    """The Python value of a printed node, whose position must be where its text starts."""
    line, column, kind, content = node
    source = lines[line - 1][column - 1:]
    if kind in ("a list", "a mapping"):
        assert source[0] == "[{"[kind == "a mapping"]
        inner = [value_of(child, lines) for child in content]
        assert kind == "a list" or len(set(inner[::2])) == len(inner) // 2
        return inner if kind == "a list" else dict(zip(inner[::2], inner[1::2]))
    text = bytes.fromhex(content).decode(errors="surrogatepass")
    value = text if kind == "a string" else json.loads(text)
    assert type(value) is SCALAR_TYPES.get(kind, str)
    assert repr(json.JSONDecoder().raw_decode(source)[0]) == repr(value)
    return value


def test_verdicts_values_and_positions_agree_with_python():
    rng = random.Random(1)
    documents = [mutate(rng, generate(rng).encode()) for _ in range(8000)]
    framed = b"".join(b"%d\n%s" % (len(data), data) for data in documents)
    printed = subprocess.run([BUILD / "tests/unit/json_tool"], input=framed, capture_output=True, check=True).stdout.splitlines()
    for data, ours in zip(documents, printed, strict=True):
        try:
            expected = json.loads(data.decode())
        except ValueError:
            assert ours == b"error", data
        else:
            assert ours != b"error", data
            assert repr(value_of(json.loads(ours), re.split("\r\n|\r|\n", data.decode()))) == repr(expected), data
    assert 2000 < printed.count(b"error") < 6000
