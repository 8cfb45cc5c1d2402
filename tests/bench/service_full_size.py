"""What `service` measures, for a tree of upstream's size. It needs 10 GB of temporary space."""
import subprocess
import tempfile
from pathlib import Path

from logic_full_size import generate
from measure import require_shared
from service import compare


def main() -> None:
    require_shared()
    with tempfile.TemporaryDirectory() as scratch:
        tree, archive = Path(scratch, "tree"), Path(scratch, "tree.tar.zst")
        solutions = generate(tree)
        subprocess.run(["tar", "--zstd", "-cf", archive, "-C", scratch, tree.name], check=True)
        for run in compare("full size", tree, archive, 3, [None] * 3):
            assert run["summary"]["total"] == solutions, run["summary"]


if __name__ == "__main__":
    main()
