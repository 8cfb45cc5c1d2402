"""The comparison in time: its score on real histories, and its cost with 5,000 series and 2,000 runs of history."""
import statistics
import tempfile
from pathlib import Path

from measure import report, require_shared, seconds, serving
from support import real_histories
from support.history import alerts, day
from trends import BENCHMARKS, LARGE, SPECIALIZATIONS, UPLOADS, fill, night


def cost(folder: Path) -> None:
    """Each upload is timed from its first byte to its verdict, so a pull request's time includes storing it."""
    fill(folder, LARGE)
    rounds = []
    with serving(folder) as daemon:
        for number in range(UPLOADS):
            when, request = day(number - UPLOADS), {"branch": f"pr/{number}", "base": "main", "commit": "a"}
            stored = seconds(daemon.submit, night(2 + number), time=when)
            alerts(daemon)
            compared = seconds(daemon.submit, night(100 + number), time=when, **request)
            alerts(daemon)
            rounds.append((stored, compared, seconds(daemon.submit, night(200 + number), time=when, **request)))
            alerts(daemon)
        comparison = daemon.get("/runs", limit=1)["items"][0]["comparison"]
    assert (comparison["counts"]["same"], comparison["runs"]) == (BENCHMARKS * SPECIALIZATIONS, 2)
    stored, compared, repeated = map(statistics.median, zip(*rounds))
    report(f"storing and comparing a run: {compared * 1e3:.0f} ms, over storing one", compared / stored, "times", at_most=2)
    report(f"the same for a commit's second run: {repeated * 1e3:.0f} ms", repeated / stored, "times", at_most=2)


def main() -> None:
    with tempfile.TemporaryDirectory() as top:
        cost(Path(top, "cost"))
        require_shared()
        with serving(Path(top, "score")) as daemon:
            ours = real_histories.score(daemon, [1.5, 2])[real_histories.OURS]
    report("false failures on real histories", ours[1], "%", at_most=6.5)
    report("caught at 1.5 times", ours[1.5], "%", at_least=52)


if __name__ == "__main__":
    main()
