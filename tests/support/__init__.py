"""What the Python tests and benchmarks share."""
import io
import json
import os
import subprocess
import tarfile
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KG_BUILD", TOP / "build")).resolve()
SAMPLES = TOP / "tests" / "samples"
# Other people's files and the scripts that kernelgate replaces; not part of the repository.
SHARED = TOP.parent / "shared"
SANITIZED = bool(os.environ.get("KG_SANITIZED"))

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is not there")


def kernelgate(*arguments, **options):
    """Runs the command. Whatever the input, it must end with one of its three statuses."""
    done = subprocess.run([BUILD / "kernelgate", *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode in (0, 1, 2) and "Sanitizer" not in done.stderr, done.stderr
    return done


def check(checker, target, *flags, **options):
    """The JSON report of `kernelgate check`."""
    return json.loads(kernelgate("check", checker, target, "--format=json", *flags, **options).stdout)


def diff(*arguments, **options):
    """The JSON report of `kernelgate diff`."""
    return json.loads(kernelgate("diff", *arguments, "--format=json", **options).stdout)


def write_files(top, files):
    """Writes {path: text or bytes} below top, and returns top."""
    for name, content in files.items():
        path = Path(top, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return top


def tar_of(source, mode="w:gz"):
    """The bytes of a tar that holds a folder's content, or {path: text or bytes}."""
    body = io.BytesIO()
    with tarfile.open(fileobj=body, mode=mode) as archive:
        if not isinstance(source, dict):
            archive.add(source, ".")
        for name, content in source.items() if isinstance(source, dict) else ():
            data = content.encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return body.getvalue()


def zstd(data, *flags):
    return subprocess.check_output(["zstd", "-c", *flags], input=data)


def unpack_shared(archive):
    """Unpacks a .tar.zst of ../shared/data into the build folder, once, and returns where."""
    folder = BUILD / "shared" / archive.replace("/", "-")
    folder.mkdir(parents=True, exist_ok=True)
    script = 'test -e "$1.done" || { tar --zstd -xf "$2" -C "$1" && touch "$1.done"; }'
    subprocess.run(["flock", folder, "sh", "-c", script, "sh", folder, SHARED / "data" / archive], check=True)
    return folder
