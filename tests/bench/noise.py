"""benchmark-noise beside rocPRIM's script, on 200 files of 500 specializations."""
import random
import sys
import tempfile
from pathlib import Path

from measure import BUILD, SHARED, report, require_shared, side_by_side
from support.results import primbench

FILES, SPECIALIZATIONS = 200, 500


def write_results(folder: Path) -> None:
    """About one entry in a hundred is over a threshold of 1%."""
    chance = random.Random(1)
    for number in range(FILES):
        entries = {
            f"key_type: int{index % 64}, value_type: float, items_per_thread: {index}":
            (round(chance.lognormvariate(-1.4, 0.6), 6), chance.uniform(1e-4, 1e-2))
            for index in range(SPECIALIZATIONS)
        }
        (folder / f"algorithm{number}.json").write_text(primbench(entries, algorithm=f"algorithm{number}", indent=4))


def main() -> None:
    require_shared()
    with tempfile.TemporaryDirectory() as folder:
        write_results(Path(folder))
        flags = ["--json-dir", folder, "--noise-threshold-percentage", "1"]
        ours = [str(BUILD / "kernelgate"), "check", "benchmark-noise", *flags]
        reference, one, every = side_by_side(
            [sys.executable, SHARED / "reference/benchmark_noise.py", *flags], [*ours, "--jobs=1"], ours, rounds=5)
    report("benchmark-noise against its reference, one thread, CPU time", reference.cpu_seconds / one.cpu_seconds, "times",
           at_least=4)
    report("benchmark-noise against its reference, all cores, wall time", reference.seconds / every.seconds, "times", at_least=4)
    report("benchmark-noise, peak memory", every.megabytes, "MB")
    report("its reference, peak memory", reference.megabytes, "MB")


if __name__ == "__main__":
    main()
