#!/usr/bin/python3
"""nki-dataset on 1 GiB of random tensors, with short confidential names. Any finding is a false alarm."""
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import BUILD, cost_of, report
from support import check
from support.nki import dataset
from support.tensors import SHORT_NAMES, TENSORS

FILE_BYTES = 4 << 20


def main(seed: int = 1) -> None:
    rng = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as scratch:
        top, costs = dataset(Path(scratch), {".nkb_hygiene": SHORT_NAMES}), []
        for copies in (range(4), range(4, 16)):
            for copy in copies:
                for name, make in TENSORS.items():
                    np.save(top / f"{name}-{copy}.npy", make(rng, FILE_BYTES))
            costs.append(cost_of([BUILD / "kernelgate", "check", "nki-dataset", top, "--jobs=1"]))
        alarms = check("nki-dataset", top)["findings"]
    for alarm in alarms:
        print(alarm["path"], alarm["message"])
    report("nki-dataset, 1 GiB of random tensors: false alarms", len(alarms), "findings", at_most=0)
    report("  CPU time on one thread", costs[1].cpu_seconds, "s")
    report("  CPU time per byte, against that of a quarter", costs[1].cpu_seconds / costs[0].cpu_seconds / 4, "times")
    report("  peak memory", costs[1].megabytes, "MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
