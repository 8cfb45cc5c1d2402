"""For tests that stop, kill, fill up and copy a daemon."""
import os
import signal
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from support import BUILD, tar_of
from support.daemon import Daemon
from support.history import alerts, day, nights
from support.results import primbench
from support.solutions import SLOW, logic

# Slow enough to be caught at work, and it must end as `failed`.
LONG_RUN = tar_of(dict(list(SLOW.items())[:12]) | {"a.yaml": logic("x")})

# The API's lists, and what can be read of each item.
DETAILS = {"runs": ["", "/diff"], "violations": [""], "waivers": [], "series": ["/points", "/changes"], "trends": [],
           "alerts": ["/changes"]}


def eventually(condition: Callable[[], Any], seconds: float = 60) -> Any:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def hold_worker(daemon: Daemon) -> int:
    """Stops the next worker until it is sent SIGCONT, and gives its process id."""
    pid = daemon.worker_pid()
    # Stopped before it has confined itself, it has not yet asked to die with the daemon, and cannot notice its death.
    eventually(lambda: "NoNewPrivs:\t1" in Path(f"/proc/{pid}/status").read_text())
    os.kill(pid, signal.SIGSTOP)
    return pid


def run_daemon(*arguments: Any, launcher: Sequence[str] = ()) -> subprocess.CompletedProcess[str]:
    """kernelgated with arguments that make it end by itself."""
    command = [*launcher, BUILD / "kernelgated", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode in (0, 1, 2) and "Sanitizer" not in done.stderr, done.stderr
    return done


def spooled(daemon: Daemon) -> list[str]:
    return sorted(entry.name for entry in (daemon.data_dir / "spool").iterdir())


def sql(database: Path, statement: str) -> list[tuple]:
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def assert_sound(database: Path) -> None:
    assert sql(database, "PRAGMA integrity_check") == [("ok",)] and sql(database, "PRAGMA foreign_key_check") == []


def metrics(daemon: Daemon) -> dict[str, float]:
    lines = daemon.request("GET", "/metrics").text.splitlines()
    return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))}


def fill(daemon: Daemon, project: str) -> None:
    """A history with a little of everything."""
    for number, broken in enumerate([["x", "y"], ["y"], ["x", "y"], ["z"]]):
        run = daemon.submit({"a.yaml": logic(*broken)}, project=project, commit=f"c{number}", time=day(number))
    daemon.api("PATCH", f"/runs/{run['id']}", {"excluded": True})
    waiver = {"project": project, "fingerprint": run["findings"][0]["fingerprint"], "reason": "naïve 'z'"}
    daemon.api("POST", "/waivers", waiver)
    daemon.submit({"a.yaml": logic("y", "z", mistyped=2)}, project=project, branch="pr/1", base="main", time=day(5))
    daemon.submit({"README": "nothing to check"}, project=project, time=day(6))
    noise = [level + night % 3 / 100 for night, level in enumerate([0.2] * 12 + [0.8] * 8)]
    daemon.submit(nights({"a": noise}), project=project, recursive=True)
    daemon.submit({"copy.json": primbench({"a": 0.81, "b": 3.0})}, project=project, time=day(20))
    assert alerts(daemon, project=project)


def answers(daemon: Daemon, project: str, lists: Iterable[str] = DETAILS) -> dict[str, Any]:
    """All that the API says of a project, by address."""
    found = {}
    for name in lists:
        path = f"/{name}?project={project}&limit=1000"
        found[path] = daemon.get(path)
        for detail in [f"/{name}/{item['id']}{ending}" for item in found[path]["items"] for ending in DETAILS[name]]:
            found[detail] = daemon.get(detail)
    return found
