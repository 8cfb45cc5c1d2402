#!/usr/bin/python3
"""nki-dataset against upstream's validate.py, on 100 generated families of 5 versions."""
import shutil
import sys
import tempfile
from pathlib import Path

import make_nki_dataset
from measure import BUILD, SHARED, cost_of, report, require_shared, side_by_side

# The same script without the interpreter that it starts for each family.
WITHOUT_IMPORTS = (
    "import sys; sys.path.insert(0, sys.argv[1]); import validate; validate.numpy_only = lambda _: None; "
    "sys.exit(validate.main([]))"
)


def main() -> None:
    require_shared()
    with tempfile.TemporaryDirectory() as scratch:
        make_nki_dataset.main([scratch, "100", "5"])
        script = Path(scratch, "tools", "validate.py")
        script.parent.mkdir()
        shutil.copy(SHARED / "reference" / "nki_dataset.py", script)
        command = [BUILD / "kernelgate", "check", "nki-dataset", scratch]
        cost_of(command, statuses=[0])
        upstream = cost_of([sys.executable, script], statuses=[0])
        reading = cost_of([sys.executable, "-c", WITHOUT_IMPORTS, script.parent], statuses=[0])
        ours, one_thread = side_by_side(command, [*command, "--jobs=1"], rounds=7)
    importing = 100 * (1 - reading.cpu_seconds / upstream.cpu_seconds)
    report("nki-dataset, 500 versions: speed against upstream", upstream.seconds / ours.seconds, "times", at_least=100)
    report("  the same in CPU time, on one thread", upstream.cpu_seconds / one_thread.cpu_seconds, "times")
    report("  upstream's CPU time that is importing, which the scan does not do", importing, "%")
    report("  in CPU time, against upstream without its importing", reading.cpu_seconds / one_thread.cpu_seconds, "times")
    report("  CPU time on one thread", one_thread.cpu_seconds * 1000, "ms")
    report("  peak memory", ours.megabytes, "MB", at_most=100)


if __name__ == "__main__":
    main()
