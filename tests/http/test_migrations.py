"""Opening databases of every format. tests/samples/databases/make.py writes the stored ones."""
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from support import SAMPLES, TOP
from support.history import alerts, nights
from support.operating import assert_sound, run_daemon, sql
from support.solutions import logic
from support.state import state

MIGRATIONS = sorted((TOP / "migrations").glob("*.sql"))
NEWEST = SAMPLES / f"databases/format-{len(MIGRATIONS)}.sql"
SCHEMA = "SELECT name, sql FROM sqlite_schema ORDER BY name"
TOKENS = "SELECT name FROM token"


@pytest.fixture
def database(tmp_path):
    """Where the test's first daemon looks."""
    (tmp_path / "daemon-0").mkdir()
    return tmp_path / "daemon-0/kernelgate.db"


def load(database, script):
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)
    return database


def first_format(database):
    load(database, MIGRATIONS[0].read_text() + """PRAGMA application_id = 0x4b476174; PRAGMA user_version = 1;
        INSERT INTO waiver (project, fingerprint, reason, created) VALUES ('p', 'f', 'from before', 0);
        PRAGMA journal_mode = WAL""")


def serve(database):
    return run_daemon("--listen", "127.0.0.1:0", "--data-dir", database.parent)


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if not file.name.endswith("-shm")}


def without_additions(answer, stored):
    """A later release may add members to an answer."""
    if isinstance(answer, dict) and isinstance(stored, dict):
        return {name: without_additions(value, stored[name]) for name, value in answer.items() if name in stored}
    if isinstance(answer, list) and isinstance(stored, list) and len(answer) == len(stored):
        return list(map(without_additions, answer, stored))
    return answer


@pytest.mark.parametrize("dump", sorted(NEWEST.parent.glob("*.sql")), ids=lambda file: file.stem)
def test_a_stored_database_gives_its_stored_answers_and_takes_new_runs(database, start_daemon, dump):
    expected = json.loads(dump.with_suffix(".json").read_text())
    load(database, dump.read_text())
    (database.parent / "admin.token").write_text(expected["token"])
    daemon = start_daemon()
    for path, stored in expected["answers"].items():
        assert without_additions(daemon.get(path), stored) == stored, path
    assert [waiver["rule"] for waiver in daemon.items("/waivers", project=expected["project"])] == ["logic.marked-invalid"]
    run = daemon.submit({"a.yaml": logic("y", "z")}, project=expected["project"])
    assert [run["counts"][name] for name in ("new", "fixed", "waived")] == [1, 1, 1]
    assert_sound(database)


def test_an_acknowledged_alert_of_format_2_stays_so_until_it_resolves(database, start_daemon):
    dump = NEWEST.with_name("format-2.sql")
    load(database, dump.read_text() + "UPDATE alert SET acknowledged = 1")
    (database.parent / "admin.token").write_text(json.loads(dump.with_suffix(".json").read_text())["token"])
    daemon = start_daemon()
    for first, noise, expected in (21, 0.8, "acknowledged"), (27, 0.21, "resolved"):
        daemon.submit(nights({"a": [noise + night % 3 / 100 for night in range(6)]}, first), project="sample", recursive=True)
        assert [(each["id"], each["state"], each["last_good"]["commit"]) for each in alerts(daemon)] == [(1, expected, "c11")]


def test_an_alert_that_had_vanished_in_format_8_does_not_come_back(database, start_daemon):
    dump = NEWEST.with_name("format-8.sql")
    load(database, dump.read_text() + """UPDATE alert SET standing = false; UPDATE alert_change SET vanished = true,
        level_before = 0.8, level_after = 0.81;
        UPDATE measurement SET noise_percent = iif(time < (SELECT time FROM alert_change), 0.8, 0.81)""")
    (database.parent / "admin.token").write_text(json.loads(dump.with_suffix(".json").read_text())["token"])
    daemon = start_daemon()
    daemon.submit(nights({"a": [0.81]}, 21), project="sample", recursive=True)
    assert alerts(daemon) == []


def test_the_newest_stored_database_has_todays_tables_and_a_row_in_each(daemon, tmp_path):
    stored = load(tmp_path / "stored.db", NEWEST.read_text())
    assert sql(stored, SCHEMA) == sql(daemon.data_dir / "kernelgate.db", SCHEMA), "run tests/samples/databases/make.py"
    for [table] in sql(stored, "SELECT name FROM sqlite_schema WHERE type = 'table'"):
        assert sql(stored, f"SELECT 1 FROM {table}"), f"{table} is empty"


def test_an_older_database_is_backed_up_and_then_migrated(database, start_daemon):
    first_format(database)
    before, daemon = sql(database, SCHEMA), start_daemon()
    assert [item["reason"] for item in daemon.items("/waivers")] == ["from before"] and daemon.items("/series") == []
    backup = database.with_name("kernelgate.db.v1.bak")
    assert (sql(backup, "PRAGMA user_version"), sql(backup, "SELECT reason FROM waiver")) == ([(1,)], [("from before",)])
    assert sql(backup, SCHEMA) == before and str(backup) in daemon.log
    assert sql(database, "PRAGMA user_version") == [(len(MIGRATIONS),)]


@pytest.mark.parametrize("spoil, words", [
    (lambda database: sql(database, "CREATE TABLE alert_change (x)"), "already exists"),
    (lambda database: database.with_name("kernelgate.db.v1.bak").mkdir(), "v1.bak")], ids=["migration", "backup"])
def test_a_migration_that_fails_or_has_no_backup_changes_nothing(database, spoil, words):
    first_format(database)
    spoil(database)
    before, done = database.read_bytes(), serve(database)
    assert done.returncode == 1 and words in done.stderr and database.read_bytes() == before


def test_a_database_is_not_migrated_under_an_older_daemon(database, tmp_path):
    first_format(database)
    with closing(sqlite3.connect(database)) as older_daemon:
        older_daemon.execute("SELECT * FROM run")
        done = run_daemon("token", "list", "--data-dir", database.parent)
        assert done.returncode == 1 and "stop the older" in done.stderr
        assert run_daemon("backup", "--data-dir", database.parent, tmp_path / "b.db").returncode == 0
    assert sql(database, "PRAGMA user_version") == sql(tmp_path / "b.db", "PRAGMA user_version") == [(1,)]


@pytest.mark.parametrize("crashed", [False, True])
def test_a_newer_database_is_refused_untouched(daemon, crashed):
    database = daemon.data_dir / "kernelgate.db"
    (daemon.data_dir / "spool").rmdir()
    sql(database, f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    daemon.kill() if crashed else daemon.stop()
    before = files_in(daemon.data_dir)
    assert ("kernelgate.db-wal" in before) == crashed
    for done in serve(database), run_daemon("token", "list", "--data-dir", daemon.data_dir):
        assert done.returncode == 1 and "a newer kernelgate" in done.stderr and files_in(daemon.data_dir) == before


@pytest.mark.parametrize("make", [lambda file: sql(file, "CREATE TABLE other (x)"),
                                  lambda file: file.write_text("notes\n" * 999)])
def test_a_file_that_is_not_ours_is_refused_untouched(database, make):
    make(database)
    before, done = files_in(database.parent), serve(database)
    assert done.returncode == 1 and "not a" in done.stderr and files_in(database.parent) == before


@pytest.mark.parametrize("state", ["empty", "restored", "older"])
@pytest.mark.slow
def test_several_programs_may_open_the_database_at_once(tmp_path, state):
    def create_token(database, name):
        return run_daemon("token", "create", "--data-dir", database.parent, "--name", name, "--role", "read")

    names = "abcdef"
    for attempt in range(15):
        (tmp_path / str(attempt)).mkdir()
        database = tmp_path / f"{attempt}/kernelgate.db"
        database.touch()
        if state == "restored":
            load(database, NEWEST.read_text())
        elif state == "older":
            first_format(database)
        before = sql(database, TOKENS) if state == "restored" else []
        with ThreadPoolExecutor(len(names)) as threads:
            results = list(threads.map(partial(create_token, database), names))
        said = "".join(done.stderr for done in results).splitlines()
        assert [done.returncode for done in results] == [0] * len(names), said
        assert sorted(sql(database, TOKENS)) == sorted(before + [(name,) for name in names])
        if state == "older":
            assert len(said) == 1 and "migrated the database" in said[0]
            assert sql(database.with_name("kernelgate.db.v1.bak"), "PRAGMA user_version") == [(1,)]
        else:
            assert said == []


def test_an_upgrade_trims_projects_names_without_merging_any_and_finds_their_state(database, start_daemon):
    load(database, (SAMPLES / "databases/format-2.sql").read_text())
    expected = json.loads((SAMPLES / "databases/format-2.json").read_text())
    (database.parent / "admin.token").write_text(expected["token"])
    for table in "run", "scope", "waiver", "benchmark", "alert":
        sql(database, f"UPDATE {table} SET project = project || ' '")
    sql(database, "INSERT INTO waiver (project, fingerprint, reason, created) VALUES ('rd', 'f', 'r', 0), ('rd ', 'f', 'r', 0)")
    daemon = start_daemon()
    for path, stored in expected["answers"].items():
        assert without_additions(daemon.get(path), stored) == stored, path
    assert {item["project"] for item in daemon.items("/waivers")} == {expected["project"], "rd", "rd␣"}
    # Its run that could not check was followed by others, and so does not count once the errors are waived.
    assert state(daemon, expected["project"]) == "failing"
    for item in daemon.items("/violations", project=expected["project"], branch="main", state="open"):
        daemon.api("POST", "/waivers", {"project": item["project"], "fingerprint": item["fingerprint"], "reason": "r"})
    assert state(daemon, expected["project"]) == "passing"


@pytest.fixture
def upgraded(database, start_daemon):
    """Release 0.2.0 wrote this database. The comment at its top says what was sent."""
    load(database, (SAMPLES / "databases/histories/format-8.sql").read_text())
    (database.parent / "admin.token").write_text("no-secret")
    return start_daemon()


def test_an_upgrade_keeps_each_default_branch(upgraded):
    expected = {"voted": "release", "oldest": "trunk", "chosen": "next", "testbeds": "main", "based": "develop", "trial": "main"}
    assert {item["name"]: item["default_branch"] for item in upgraded.items("/projects")} == expected
    for project in expected:
        upgraded.submit({"a.yaml": logic()}, project=project, branch="main", suite="later")
    assert {item["name"]: item["default_branch"] for item in upgraded.items("/projects")} == expected | {"oldest": "main"}


def test_an_upgrade_splits_a_scope_by_testbed_and_loses_no_violation_or_waiver(upgraded, database):
    def violations():
        return sorted((item["subject"], item["testbed"], item["state"], item["waived"], item["id"])
                      for item in upgraded.items("/violations", project="testbeds"))

    *others, on_a, on_b = violations()
    assert others == [("a", "A", "open", True, 1), ("b", "B", "open", False, 4), ("gone", "A", "fixed", False, 2)]
    assert (on_a[:4], on_b) == (("shared", "A", "open", False), ("shared", "B", "open", False, 3))
    assert [item["state"] for item in upgraded.items("/waivers")] == ["active"]
    run = upgraded.submit({"a.yaml": logic("a")}, project="testbeds", testbed="A")
    assert [run["counts"][name] for name in ("new", "fixed", "waived")] == [0, 1, 1]
    assert [item[2] for item in violations()] == ["open", "open", "fixed", "fixed", "open"]
    assert_sound(database)


def test_an_upgrade_lists_what_a_branch_inherits_and_nothing_of_a_trial(upgraded):
    assert [item["subject"] for item in upgraded.items("/violations", project="based", branch="develop")] == ["x"]
    assert (state(upgraded, "trial"), upgraded.items("/violations", project="trial")) == ("no runs", [])
    assert upgraded.get(f"/runs/{upgraded.items('/runs', project='trial')[0]['id']}")["findings"]
