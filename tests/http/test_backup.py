"""`kernelgated backup`, and restoring as docs/operations.md says."""
import os
import shutil
import signal
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

from support.operating import LONG_RUN, answers, assert_sound, eventually, fill, hold_worker, run_daemon, sql
from support.solutions import logic


def back_up(daemon, file):
    done = run_daemon("backup", "--data-dir", daemon.data_dir, file)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    return file


def restore(daemon, file):
    """It keeps admin.token, so the backup must know that token."""
    daemon.stop()
    old = daemon.data_dir / "old"
    old.mkdir(exist_ok=True)
    for path in list(daemon.data_dir.glob("kernelgate.db*")):
        path.rename(old / path.name)
    shutil.copy(file, daemon.data_dir / "kernelgate.db")
    daemon.start()


def test_a_backup_taken_under_load_restores_to_the_same_answers(daemon, tmp_path):
    fill(daemon, "quiet")
    expected, ended, stop = answers(daemon, "quiet"), [], threading.Event()

    def upload():
        while not stop.is_set():
            ended.append(daemon.submit({"a.yaml": logic(f"n{len(ended) % 5}")}, project="busy"))

    with ThreadPoolExecutor() as threads:
        clients = [threads.submit(upload) for _ in range(3)]
        try:
            eventually(lambda: len(ended) >= 6)
            earlier = list(ended)
            file = back_up(daemon, tmp_path / "backup.db")
        finally:
            stop.set()
    assert [client.result() for client in clients] == [None] * 3
    later = daemon.submit({"a.yaml": logic()}, project="quiet")
    assert_sound(file)

    restore(daemon, file)
    assert answers(daemon, "quiet") == expected
    daemon.get(f"/runs/{later['id']}", expect=404)
    restored = [daemon.get(f"/runs/{item['id']}", wait=60) for item in daemon.items("/runs", project="busy")]
    assert all(run in restored for run in earlier) and all(run in ended or run["status"] == "error" for run in restored)
    assert daemon.submit({"a.yaml": logic()}, project="quiet")["counts"] == later["counts"]
    database = daemon.data_dir / "kernelgate.db"
    assert (sql(database, "PRAGMA journal_mode"), sql(database, "PRAGMA auto_vacuum")) == ([("wal",)], [(2,)])


def test_a_run_that_had_not_ended_is_restored_as_an_error(daemon, tmp_path):
    daemon.submit(LONG_RUN, wait=0)
    worker = hold_worker(daemon)
    file = back_up(daemon, tmp_path / "backup.db")
    os.kill(worker, signal.SIGKILL)
    restore(daemon, file)
    run = daemon.get("/runs/1", wait=60)
    assert (run["status"], run["gate"]) == ("error", "failed") and "send it again" in run["error"]


def test_a_backup_is_private_replaces_the_one_before_and_needs_no_daemon(daemon, tmp_path):
    (tmp_path / "backups").mkdir()
    file = back_up(daemon, tmp_path / "backups/it's 100%.db")
    daemon.submit({"a.yaml": logic()})
    daemon.kill()
    assert sql(back_up(daemon, file), "SELECT status FROM run") == [("passed",)]
    assert list(file.parent.iterdir()) == [file] and stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_backup_never_replaces_the_database(daemon, tmp_path):
    run = daemon.submit({"a.yaml": logic()})
    for end in lambda: None, daemon.stop:
        end()
        for name in "kernelgate.db", "kernelgate.db-wal", "spool":
            done = run_daemon("backup", "--data-dir", daemon.data_dir, daemon.data_dir / name)
            assert done.returncode == 1 and name in done.stderr
    daemon.start()
    assert daemon.get("/runs/1") == run


def test_a_mistaken_backup_fails_and_makes_nothing(daemon, tmp_path):
    before = set(tmp_path.iterdir())
    for arguments, status, words in [(["--data-dir", tmp_path / "absent", tmp_path / "b"], 1, "absent/kernelgate.db; give"),
                                     (["--data-dir", daemon.data_dir, tmp_path / "absent/b"], 1, "absent/b: No such"),
                                     (["--data-dir", daemon.data_dir], 2, "FILE"), ([tmp_path / "b"], 2, "--data-dir")]:
        done = run_daemon("backup", *arguments)
        assert done.returncode == status and words in done.stderr
    assert set(tmp_path.iterdir()) == before
