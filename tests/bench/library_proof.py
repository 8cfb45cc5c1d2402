"""The whole proof of hipBLASLt 7.2.4: as a folder, for one GPU, and as a package.

KG_RELEASES names a folder that has Debian's libhipblaslt1 as a .deb file.
"""
import os
import subprocess
import tempfile
from pathlib import Path

from measure import BUILD, build_released, report, side_by_side, skip
from support import check

ROUNDS = int(os.environ.get("KG_ROUNDS", 3))


def find_package() -> Path:
    top = os.environ.get("KG_RELEASES")
    packages = sorted(Path(top).glob("libhipblaslt1_7.2.4*.deb")) if top else []
    if not packages:
        skip("KG_RELEASES names no folder that holds libhipblaslt1 7.2.4")
    return packages[0]


def measure_folder(folder: Path) -> None:
    verdict = check("auto", folder)
    assert (verdict["status"], verdict["summary"]["solutions"]) == ("passed", 113459)
    arguments = ["check", "auto", folder, "--jobs=2"]
    proof, released, one_gpu, decoding = side_by_side(
        [BUILD / "kernelgate", *arguments], [build_released(), *arguments],
        [BUILD / "kernelgate", *arguments, "--architecture=gfx1151"],
        [BUILD / "tests/bench/unbundle", *sorted(folder.rglob("*.co"))], rounds=ROUNDS)
    report("the folder, against 0.2.0 (CPU)", proof.cpu_seconds / released.cpu_seconds, "x", at_most=1.1)
    report("the folder, against only decompressing and hashing (CPU)", proof.cpu_seconds / decoding.cpu_seconds, "x")
    report("CPU time of the folder", proof.cpu_seconds, "s")
    report("peak memory of the folder on two threads", proof.megabytes, "MB", at_most=400)
    report("only gfx1151, against the whole (CPU)", one_gpu.cpu_seconds / proof.cpu_seconds, "x", at_most=0.1)


def measure_package(package: Path, work: Path) -> None:
    """Each round unpacks into a new folder. Removing it is not timed, though kernelgate's own removal is."""
    by_hand = 'folder=$(mktemp -d -p "$1") && dpkg-deb -x "$2" "$folder" && "$3" check auto "$folder"'
    direct, unpacked = side_by_side([BUILD / "kernelgate", "check", "auto", package],
                                    ["sh", "-c", by_hand, "sh", work, package, BUILD / "kernelgate"], rounds=ROUNDS)
    report("the .deb, against dpkg-deb -x and a check of the folder", direct.seconds / unpacked.seconds, "x", at_most=1)
    report("the same (CPU)", direct.cpu_seconds / unpacked.cpu_seconds, "x")
    report("time of the .deb", direct.seconds, "s")


if __name__ == "__main__":
    deb = find_package()
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["dpkg-deb", "-x", deb, f"{scratch}/folder"], check=True)
        measure_folder(Path(scratch, "folder"))
        measure_package(deb, Path(scratch))
