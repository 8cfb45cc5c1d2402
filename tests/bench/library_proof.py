"""The whole proof of hipBLASLt 7.2.4, against the content check of 0.1.0 and against only decoding its bundles.

KG_RELEASES names a folder in which Debian's libhipblaslt1 is unpacked into a folder of its own.
"""
import os
from pathlib import Path

from measure import BUILD, build_released, report, side_by_side, skip
from support import check


def find_library() -> Path:
    top = os.environ.get("KG_RELEASES")
    hosts = sorted(Path(top).glob("*/usr/lib/*/libhipblaslt.so.1.2")) if top else []
    if not hosts:
        skip("KG_RELEASES names no folder that holds libhipblaslt1 7.2.4, unpacked with dpkg-deb -x")
    return hosts[0].parent / "hipblaslt/library"


if __name__ == "__main__":
    library, released = find_library(), build_released()
    verdict = check("auto", library)
    assert (verdict["status"], verdict["summary"]["solutions"]) == ("passed", 113459)
    proof, content_check, decoding = side_by_side(
        [BUILD / "kernelgate", "check", "auto", library, "--jobs=2"],
        [released, "check", "tensile-index", library, "--require-index=false", "--jobs=2"],
        [BUILD / "tests/bench/unbundle", *sorted(library.glob("*.co"))], rounds=int(os.environ.get("KG_ROUNDS", 3)))
    report("the whole proof, against the content check of 0.1.0 (CPU)", proof.cpu_seconds / content_check.cpu_seconds, "x",
           at_most=1.25)
    report("the whole proof, against only decompressing and hashing (CPU)", proof.cpu_seconds / decoding.cpu_seconds, "x")
    report("CPU time of the proof", proof.cpu_seconds, "s")
    report("peak memory of the proof on two threads", proof.megabytes, "MB", at_most=400)
