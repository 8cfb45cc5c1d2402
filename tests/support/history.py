"""Nightly results to fill a daemon with, and reading its benchmark history."""
import json
import math
import os
import random
import subprocess
import time
from collections.abc import Mapping, Sequence
from typing import Any

from support import kernelgate
from support.daemon import Daemon
from support.results import Json, primbench

FIRST_DAY = 1735689600  # Wednesday 1 January 2025
SIGMA = 0.05


def day(number: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(FIRST_DAY + number * 86400))


def nights(series: Mapping[str, Sequence[Any]], first: int = 0, lean: bool = False, **general: Any) -> dict[str, str]:
    """A dated folder for each night, with the next value of each series that has one. `lean` entries have only noise."""
    files = {}
    for night in range(max(map(len, series.values()))):
        entries = {name: values[night] for name, values in series.items() if night < len(values)}
        labels = {"date": day(first + night), "commit_hash": f"c{first + night}", "specialization_count": len(entries)}
        text = primbench({} if lean else entries, **labels, **general)
        if lean:
            bare = [{"name": name, "noise_percent": noise} for name, noise in entries.items()]
            text = json.dumps({**json.loads(text), "specializations": bare})
        files[f"{day(first + night)[:10]}/copy.json"] = text
    return files


def level(count: int, centre: float, seed: int | str = 0) -> list[float]:
    chance = random.Random(seed)
    return [round(centre * math.exp(chance.gauss(0, SIGMA)), 6) for _ in range(count)]


def add_night(daemon: Daemon, number: int, entries: Mapping[str, Any], **general: Any) -> Json:
    return daemon.submit({"copy.json": primbench(entries, **general)}, time=day(number), commit=f"c{number}")


def trends(daemon: Daemon, *flags: str) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "KERNELGATE_TOKEN": daemon.token}
    return kernelgate("trends", "--server", daemon.url, "--project", "default", *flags, env=environment)


def points(daemon: Daemon, series: Json, **query: Any) -> list[Json]:
    return daemon.items(f"/series/{series['id']}/points", **query)


def alerts(daemon: Daemon, **query: Any) -> list[Json]:
    """Once every upload has been analysed."""
    assert daemon.get("/alerts", wait=60, limit=1)["pending"] == 0
    return daemon.items("/alerts", **query)
