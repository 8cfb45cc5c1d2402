"""What the matrix and a workload add to the check of hipBLASLt 7.2.4.

KG_RUNTIME names the folder that tests/runtime/workload has set the real runtimes up in.
"""
import json
import os
import random
import re
import subprocess
import tempfile
from pathlib import Path

from measure import BUILD, SHARED, children_cpu_seconds, cost_of, report, require_shared, skip
from support import zstd

RUNTIME = Path(os.environ.get("KG_RUNTIME", BUILD / "real-runtime"))
FOLDER = RUNTIME / "root/usr/lib/x86_64-linux-gnu/hipblaslt"
GPUS = ["gfx1151_20cu", "gfx1201_32cu", "gfx1100_48cu", "gfx90a_104cu"]


def shares(log: Path) -> tuple[float, float, float]:
    """The CPU seconds of the check alone, of the matrix and of the workload, for the four GPUs."""
    return steps("workload", log, "architecture", ",".join(GPUS))


def steps(*options: str | Path) -> tuple[float, float, float]:
    """Each is the best of three rounds."""
    rounds = [map(float, subprocess.check_output([BUILD / "tests/bench/selection", FOLDER, *options]).split()) for _ in range(3)]
    check, matrix, workload = zip(*((whole - matrix - workload, matrix, workload) for whole, matrix, workload in rounds))
    return min(check), min(matrix), min(workload)


def resized(line: str, rng: random.Random) -> str:
    return re.sub(r"(?<= -[mn] )\d+", lambda size: str(int(size[0]) + rng.randint(0, 4096)), line)


def real_seconds(problems: list[str]) -> float:
    before = children_cpu_seconds()
    for gpu in GPUS:
        name, cus = gpu.removesuffix("cu").split("_")
        subprocess.run([RUNTIME / "oracle"], input="\n".join(problems), text=True, stdout=subprocess.DEVNULL, check=True,
                       env=os.environ | {"MOCK_GPU": name + (":sramecc+:xnack-" if name == "gfx90a" else ""), "MOCK_CUS": cus})
    return children_cpu_seconds() - before


def measure(work: Path) -> None:
    rng = random.Random(1)
    recorded = map(json.loads, zstd((SHARED / "data/runtime/workload.jsonl.zst").read_bytes(), "-d").splitlines())
    cases = rng.sample([case for case in recorded if case["library"] == "hipblaslt"], 1000)
    lines = [case["line"] + "\n" for case in cases]
    small, large, repeated = work / "1000.log", work / "10000.log", work / "repeated.log"
    small.write_text("".join(lines))
    large.write_text("".join(resized(line, rng) for line in lines * 10))
    with repeated.open("w") as out:
        out.writelines(lines * 1000)

    check, matrix, _ = steps()
    report("the matrix, against the rest of the check (CPU)", 100 * matrix / check, "%", at_most=5)
    narrowed, _, thousand = shares(small)
    report("1,000 problems on four GPUs, against the whole check (CPU)", 100 * thousand / check, "%", at_most=20)
    report("the same, against the check of those four (CPU)", 100 * thousand / narrowed, "%", at_most=20)
    report("CPU time of those problems", thousand, "s")
    report("the real runtime's, with its loading of code objects", real_seconds([case["problem"] for case in cases]), "s")
    command = [BUILD / "kernelgate", "check", FOLDER, "--jobs=2", "--workload", small, "--architecture", ",".join(GPUS)]
    report("peak memory with them on two threads", cost_of([*command, "--format=json"]).megabytes, "MB", at_most=500)
    report("10,000 problems, against 1,000 (CPU)", shares(large)[2] / thousand, "x", at_most=10)
    report("the 1,000 in a million lines, against once each (CPU)", shares(repeated)[2] / thousand, "x")


if __name__ == "__main__":
    require_shared()
    if not (RUNTIME / "oracle").exists():
        skip("KG_RUNTIME names no folder with the real runtimes")
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch))
