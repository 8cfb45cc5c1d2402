"""Logic trees through the daemon to a stored verdict, beside the local command."""
import tempfile
from pathlib import Path
from typing import Any

from measure import BUILD, SHARED, report, require_shared, serving, side_by_side
from support.corpus import assert_matches_expected, corpus_folder


def compare(name: str, tree: Path, archive: Path, rounds: int, goals: list[float | None]) -> list[dict[str, Any]]:
    """Every way gives the JSON report. Returns the last round's runs."""
    with tempfile.TemporaryDirectory() as top, serving(Path(top, "data"), "--no-auth", "--allow-path", str(tree)) as daemon:
        curl, runs = ["curl", "-sS", "--fail", "--noproxy", "*"], f"{daemon.url}/api/v1/runs?checker=tensile-logic&wait=600"
        local, *others = side_by_side(
            [BUILD / "kernelgate", "check", "tensile-logic", tree, "--format=json"],
            [BUILD / "kernelgate", "submit", "tensile-logic", tree, "--format=json", "--server", daemon.url],
            [*curl, "-T", archive, f"{runs}&target={tree.name}"],
            [*curl, "-X", "POST", f"{runs}&path={tree}"],
            rounds=rounds,
        )
        last = [daemon.get(f"/runs/{run['id']}") for run in daemon.items("/runs")[:len(others)]]
    report(f"{name}: the local check, on every core", local.seconds * 1e3, "ms")
    for way, cost, goal in zip(("submit", "an upload as tar.zst", "by path"), others, goals):
        report(f"{name}: {way}, over the local check", cost.seconds / local.seconds, "times", at_most=goal)
    return last


def main() -> None:
    require_shared()
    for run in compare("corpus", corpus_folder(), SHARED / "data/logic/corpus.tar.zst", 15, [2.2, 1.7, 1.3]):
        assert_matches_expected(run)


if __name__ == "__main__":
    main()
