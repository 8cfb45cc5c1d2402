"""Variations on the sample NKI dataset."""
import functools
import json
import shutil
from pathlib import Path

from support import SAMPLES, TOP, kernelgate, write_files

FAMILY = "dataset/rmsnorm"
VERSION = f"{FAMILY}/v1_baseline"
MANIFEST = f"{VERSION}/manifest.yaml"

# Each is a rule, a made-up credential, and its secret part. They are joined here so that no scanner takes them for real.
CREDENTIALS = [
    ("nki.aws-key", "AKIA" + "QRSTUVWX23456ABC", "QRSTUVWX23456ABC"),
    ("nki.aws-key", "aws_secret_access_key = " + "aB3/" * 9 + "zz9Q", "aB3/aB3/"),
    ("nki.private-key", "-----BEGIN OPENSSH " + "PRIVATE KEY-----\nb3BlbnNzaC1rZXk\n-----END", "b3BlbnNzaC1rZXk"),
    ("nki.hugging-face-token", "hf_" + "xY" * 17, "xYxYxY"),
    ("nki.github-token", "ghp_" + "w7Z" * 12, "w7Zw7Z"),
    ("nki.github-token", "github_pat_" + "1K" * 11 + "_" + "m4" * 29 + "m", "m4m4m4"),
]


def sample_text(name):
    return (SAMPLES / "nki" / name).read_text()


def dataset(top, files=None):
    """A copy of the sample with these files added or replaced."""
    shutil.copytree(SAMPLES / "nki", top, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    return write_files(top, files or {})


def writing_inputs(marker: Path):
    """An inputs.py that tries to leave a file at `marker`, and one beside itself."""
    return (
        "import os\n"
        f"for path in ({str(marker)!r}, os.path.join(os.path.dirname(__file__), {marker.name!r})):\n"
        "    try:\n        open(path, 'w').close()\n    except OSError:\n        pass\n"
        "def make_inputs(shape): pass\n"
    )


def found(report):
    """The findings as sorted (rule, path) pairs."""
    assert report["error"] is None, report["error"]
    return sorted((finding["rule"], finding["path"]) for finding in report["findings"])


@functools.cache
def report_formats():
    """Asked of the command, so that no later format escapes the search for secrets."""
    names = kernelgate("check", "auto", ".", "--format=none").stderr.split("expected one of ")[1].strip().split(", ")
    assert {"text", "json", "sarif"} < set(names)
    return names


def cases_with_secrets():
    lines = (TOP / "tests/conformance/nki-dataset.jsonl").read_bytes().splitlines()
    return [{"options": {}} | case for case in map(json.loads, lines) if case["expect"].get("absent")]
