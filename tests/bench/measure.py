"""What the benchmarks share. Each figure is a ratio or a size taken in one run."""
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import BUILD, SHARED, TOP, unpack_shared  # noqa: E402
from support.daemon import Daemon  # noqa: E402
from support.released import released_source  # noqa: E402

__all__ = ["BUILD", "SHARED", "TOP", "unpack_shared"]

Command = Sequence[str | Path]


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost_of(command: Command, statuses: Sequence[int] = (0, 1)) -> Cost:
    """Runs it once. GNU time stands between, since a child's peak memory starts at its parent's."""
    with tempfile.NamedTemporaryFile("r") as usage:
        before, start = children_cpu_seconds(), time.perf_counter()
        done = subprocess.run(["time", "--quiet", "-f", "%M", "-o", usage.name, *command],
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        elapsed = time.perf_counter() - start
        if done.returncode not in statuses:
            sys.exit(f"{command[0]} ended with status {done.returncode}: {done.stderr}")
        return Cost(elapsed, children_cpu_seconds() - before, int(usage.read()) * 1024 / 1e6)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def in_turn(*commands: Command, rounds: int) -> list[Sequence[Cost]]:
    """Gives each command's cost in every round."""
    return list(zip(*([cost_of(command) for command in commands] for _ in range(rounds))))


def best(costs: Sequence[Cost]) -> Cost:
    """The best times and the largest memory."""
    return Cost(min(c.seconds for c in costs), min(c.cpu_seconds for c in costs), max(c.megabytes for c in costs))


def side_by_side(*commands: Command, rounds: int = 3) -> list[Cost]:
    return [best(costs) for costs in in_turn(*commands, rounds=rounds)]


def seconds(action: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


@contextmanager
def serving(folder: Path, *flags: str, build: Path = BUILD) -> Iterator[Daemon]:
    daemon = Daemon(folder, *flags, validate=False, build=build)
    try:
        yield daemon
    finally:
        daemon.stop()


def report(what: str, value: float, unit: str, at_least: float | None = None, at_most: float | None = None) -> None:
    """Prints one figure beside its goal."""
    goal = ""
    if at_least is not None:
        goal = f"goal >= {at_least:g}" + ("" if value >= at_least else "  SHORT")
    elif at_most is not None:
        goal = f"goal <= {at_most:g}" + ("" if value <= at_most else "  SHORT")
    print(f"{what:<72}{value:>10.2f} {unit:<7}{goal}", flush=True)


def skip(reason: str) -> NoReturn:
    print(f"skipped: {reason}")
    sys.exit(0)


def build_released() -> Path:
    source = released_source()
    if not source:
        skip("the commit of 0.2.0 is not in this checkout")
    subprocess.run([source / "deploy/build", source / "build", "all"], stdout=subprocess.DEVNULL, check=True)
    return source / "build/kernelgate"


def require_shared() -> None:
    if not SHARED.is_dir():
        skip("../shared is not there")
