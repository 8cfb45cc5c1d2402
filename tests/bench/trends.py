"""Benchmark history at 10 million measurements beside 1 million: 5,000 series by 2,000 runs and by 200.

The first night is uploaded. SQL then copies its run night after night, with fresh figures, so that the tables fill in
the order in which they would. What is timed goes through the API, on two daemons in turn."""
import random
import sqlite3
import statistics
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from measure import report, seconds, serving
from support import tar_of
from support.daemon import API, Daemon
from support.history import alerts, day
from support.results import primbench

BENCHMARKS, SPECIALIZATIONS = 50, 100
SMALL, LARGE = 200, 2000
UPLOADS, READS = 7, 31

# Six digits, as primbench writes them.
COPY_NIGHT = """
INSERT INTO run (id, project, branch, suite, gate_on, checker, target, time, created, status, retired)
    SELECT 1 + {n}, project, branch, suite, gate_on, checker, target, time + {n} * 86400, created, status, 1
    FROM run WHERE id = 1;
INSERT INTO result SELECT id + {n} * {files}, 1 + {n}, benchmark, randomblob(32), time + {n} * 86400, lower(hex(randomblob(20))),
    format, threshold, environment FROM result WHERE run = 1;
INSERT INTO trend SELECT NULL, benchmark, time + {n} * 86400, 1 + {n}, result + {n} * {files}, 0, noisy, total, mean, median, max
    FROM trend WHERE run = 1;
INSERT INTO measurement SELECT series, time + {n} * 86400, 1 + {n}, result + {n} * {files}, 0,
    noise_percent * (1 + random() % 1000 / 1e4), time_seconds * (1 + random() % 1000 / 1e5),
    bytes_per_second + random() % 1000 * 1e6, items_per_second + random() % 1000 * 1e6,
    samples, noisy, timed_out, start_celsius, end_celsius, kernel FROM first_night
"""


def night(seed: int) -> bytes:
    levels, chance = random.Random(0), random.Random(seed)
    return tar_of({
        f"algorithm{number}.json": primbench({
            f"key_type: int, value_type: float, items_per_thread: {index}":
            (round(levels.uniform(0.1, 0.8) * chance.uniform(0.9, 1.1), 6),
             levels.uniform(1e-4, 1e-2) * chance.uniform(0.99, 1.01))
            for index in range(SPECIALIZATIONS)
        }, algorithm=f"algorithm{number}") for number in range(BENCHMARKS)
    })


def fill(folder: Path, nights: int) -> float:
    """Returns the bytes a measurement, of the whole database."""
    with serving(folder) as daemon:
        daemon.submit(night(1), time=day(-LARGE - UPLOADS))
    with closing(sqlite3.connect(folder / "kernelgate.db")) as db:
        db.executescript("PRAGMA cache_size = -100000; PRAGMA synchronous = OFF")
        db.execute("CREATE TEMP TABLE first_night AS SELECT * FROM measurement")
        for n in range(1, nights):
            for statement in COPY_NIGHT.format(n=n, files=BENCHMARKS).split(";"):
                db.execute(statement)
        db.execute("UPDATE series SET points = ?", [nights])
        db.commit()
        (count,) = db.execute("SELECT count(*) FROM measurement").fetchone()
        assert count == nights * BENCHMARKS * SPECIALIZATIONS
    return (folder / "kernelgate.db").stat().st_size / count


def compare(what: str, rounds: list[list[float]], at_most: float | None = 2) -> None:
    small, large = (statistics.median(times) for times in zip(*rounds))
    report(f"{what}: {large * 1e3:.1f} ms at 10 M, over 1 M", large / small, "times", at_most=at_most)


def store_and_analyse(daemon: Daemon, nights: int, number: int) -> tuple[float, float]:
    body = night(2 + number)
    return seconds(daemon.submit, body, time=day(-LARGE - UPLOADS + nights + number)), seconds(alerts, daemon)


def main() -> None:
    with tempfile.TemporaryDirectory() as top, ExitStack() as stack:
        sizes = {nights: Path(top, str(nights)) for nights in (SMALL, LARGE)}
        for nights, folder in sizes.items():
            count = nights * BENCHMARKS * SPECIALIZATIONS
            report(f"database size a measurement, at {count:,}", fill(folder, nights), "bytes", at_most=80)
        daemons = {nights: stack.enter_context(serving(folder)) for nights, folder in sizes.items()}
        uploads = [[store_and_analyse(daemon, nights, number) for nights, daemon in daemons.items()] for number in range(UPLOADS)]
        compare("storing one more run", [[stored for stored, _ in pair] for pair in uploads])
        compare("its alerts, after the reply", [[analysed for _, analysed in pair] for pair in uploads], at_most=None)
        for what, route, query in [
            ("a series' last 200 points", "/series/2500/points", {"last": 200}),
            ("the noisiest-series list", "/series", {"sort": "noise"}),
            ("a benchmark's last 200 trend rows", "/trends", {"benchmark": "algorithm25", "last": 200}),
        ]:
            compare(what, [[seconds(daemon.request, "GET", API + route, **query) for daemon in daemons.values()]
                           for _ in range(READS)])


if __name__ == "__main__":
    main()
