"""Usage: PYTHONPATH=tests python3 tests/samples/databases/make.py

Writes format-N.sql, a database of the built daemon's format with a row in every table, and format-N.json, what the API
says of it. Run it after adding a migration, and remove the files of any format that was never released. Leave the files
of released formats as they are: every later daemon must open them and give the same answers."""
import hashlib
import json
import os
import signal
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from support import rocm_bench
from support.daemon import Daemon
from support.operating import LONG_RUN, answers, fill, hold_worker, run_daemon
from support.results import primbench
from support.state import Receiver

PROJECT, TOKEN = "sample", "no-secret"


def dump(file: Path) -> tuple[int, str]:
    with closing(sqlite3.connect(file)) as database:
        database.execute("UPDATE token SET digest = ?", [hashlib.sha256(TOKEN.encode()).hexdigest()])
        # This is what a crash between a deletion and its sweep leaves.
        database.execute("INSERT INTO dropped_list SELECT findings, ? FROM report WHERE run = 1", [PROJECT])
        settings = {name: database.execute(f"PRAGMA {name}").fetchone()[0]
                    for name in ("auto_vacuum", "application_id", "user_version")}
        lines = [f"PRAGMA {name} = {value};" for name, value in settings.items()] + list(database.iterdump())
    return settings["user_version"], "\n".join(lines) + "\n"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Receiver() as receiver:
        daemon = Daemon(Path(folder, "data"), "--webhook", receiver.url)
        try:
            fill(daemon, PROJECT)
            daemon.sign_in()
            expected = {"project": PROJECT, "token": TOKEN, "answers": answers(daemon, PROJECT)}
            for shards in "a", "b", "ab", "ab":
                daemon.submit({"copy.json": primbench(dict.fromkeys(shards, 0.1))}, project="sharded")
            for seconds, labels in (0.001, {}), (0.003, {"branch": "pr/1", "base": "main"}):
                daemon.submit({"copy.json": primbench({"a": (0.1, seconds)})}, project="slower", **labels)
            daemon.submit({"bench.log": rocm_bench.call(rocm_bench.row(64, 5, index=1))}, project="timed")
            daemon.submit(LONG_RUN, project="unfinished", wait=0)
            worker = hold_worker(daemon)
            run_daemon("backup", "--data-dir", daemon.data_dir, Path(folder, "backup.db")).check_returncode()
            os.kill(worker, signal.SIGKILL)
        finally:
            daemon.stop()
        version, text = dump(Path(folder, "backup.db"))
    Path(__file__).with_name(f"format-{version}.sql").write_text(text)
    Path(__file__).with_name(f"format-{version}.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
