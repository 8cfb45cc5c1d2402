"""What a project's state costs, with 76,000 open errors, 1,000 pull requests and 50 projects."""
import statistics
import tempfile
from pathlib import Path

from history import FILES, FINDINGS_EACH, PULL_REQUESTS, SMALL, longest_wait, store, tree
from measure import build_released, report, seconds, serving
from support.daemon import API, Daemon

PROJECTS = 50
VIEWS = {"the badge": "/badge/default.svg", "/projects": f"{API}/projects", "/metrics": "/metrics", "the overview": "/"}


def read_all(daemon: Daemon, when: str, one_run: float) -> None:
    for name, path in VIEWS.items():
        taken = statistics.median(seconds(daemon.request, "GET", path) for _ in range(9))
        report(f"{name}, {when}", taken * 1000, "ms", at_most=round(one_run * 1000 / 5))


def beside_the_release() -> None:
    """The two daemons take turns, so that both meet the same machine."""
    with (tempfile.TemporaryDirectory() as top, serving(Path(top, "old"), build=build_released().parent) as old,
          serving(Path(top, "new")) as new):
        changed = [[seconds(store, daemon, body) for daemon in (old, new)] for body in map(tree, range(15))]
        unchanged = [[seconds(store, daemon, body) for daemon in (old, new)] for body in [tree(14)] * 15]
        overviews = [[seconds(daemon.request, "GET", "/") for daemon in (old, new)] for _ in range(41)]
    for name, rounds, goal in (("checking and storing a changed run", changed, None), ("the same, unchanged", unchanged, None),
                               ("the overview", overviews, 2)):
        report(f"{name}, against 0.2.0", statistics.median(now / before for before, now in rounds), "times", at_most=goal)


def main() -> None:
    beside_the_release()
    with tempfile.TemporaryDirectory() as top, serving(Path(top, "data")) as daemon:
        one_run = statistics.median([seconds(store, daemon, body) for body in map(tree, range(5))])
        report("checking and storing one large run", one_run, "s")
        for number in range(PULL_REQUESTS):
            daemon.submit(SMALL, branch=f"pr/{number}", base="main", suite="small")
        for number in range(PROJECTS - 1):
            daemon.submit(SMALL, project=f"p{number}")
        assert daemon.get("/projects/default")["open_errors"] == FILES * FINDINGS_EACH
        read_all(daemon, "with all errors open", one_run)
        daemon.request("POST", f"{API}/waivers", {"run": 5, "reason": "Known"})
        assert daemon.get("/projects/default")["state"] == "passing"
        read_all(daemon, "with all waived", one_run)
        one_waiver = seconds(daemon.api, "DELETE", "/waivers/1")
        report("withdrawing one of those waivers, which counts them again", one_waiver / one_run, "runs", at_most=1)
        wait = longest_wait(daemon, lambda: daemon.api("DELETE", "/projects/default"))
        report("a small run's wait while the project is removed", wait / one_run, "runs", at_most=1)


if __name__ == "__main__":
    main()
