"""Projects' names, and removing a project."""
import os
import signal

from support.operating import LONG_RUN, answers, assert_sound, eventually, fill, hold_worker, spooled, sql
from support.parts import two_libraries
from support.solutions import logic

BAD = {"a.yaml": logic("x")}
# These hold nothing of a project, or only what has already happened.
SPARED = {"token", "session", "environment", "finding_counter", "sqlite_sequence", "notice", "receiver"}


def row_counts(daemon):
    database = daemon.data_dir / "kernelgate.db"
    tables = {name for [name] in sql(database, "SELECT name FROM sqlite_schema WHERE type = 'table'")} - SPARED
    return {table: sql(database, f"SELECT count(*) FROM {table}") for table in tables}


def test_white_space_around_a_name_makes_no_second_project(daemon):
    for name in "rd", "rd ", " rd\r\n":
        run = daemon.submit(BAD, project=name, token=daemon.create_token("write", "rd "))
    daemon.api("POST", "/waivers", {"project": "rd ", "fingerprint": run["findings"][0]["fingerprint"], "reason": "r"})
    assert [(item["name"], item["runs"], item["state"]) for item in daemon.items("/projects")] == [("rd", 3, "passing")]
    assert len(daemon.items("/runs", project="rd ")) == 3 and daemon.get("/projects/rd%20")["name"] == "rd"
    assert daemon.submit(BAD, project=" ")["project"] == "default"


def test_removing_a_project_leaves_nothing_of_it_and_all_of_its_neighbour(daemon):
    fill(daemon, "kept")
    before = answers(daemon, "kept"), row_counts(daemon)
    fill(daemon, "mistyped")
    daemon.submit(two_libraries(0), project="mistyped")
    daemon.api("DELETE", "/projects/mistyped", expect=403, token=daemon.create_token("write"))
    daemon.api("DELETE", "/projects/mistyped", expect=404, token=daemon.create_token("admin", "kept"))
    daemon.api("DELETE", "/projects/mistyped", expect=204)
    assert (answers(daemon, "kept"), row_counts(daemon)) == before
    assert_sound(daemon.data_dir / "kernelgate.db")
    daemon.api("DELETE", "/projects/mistyped", expect=404)
    assert daemon.submit(BAD, project="mistyped")["baseline"] is None


def test_removing_a_project_cancels_its_unfinished_runs(start_daemon):
    daemon = start_daemon("--workers", 1)
    daemon.submit(LONG_RUN, project="p", wait=0)
    worker = hold_worker(daemon)
    daemon.submit(BAD, project="p", wait=0)
    other = daemon.submit(BAD, project="q", wait=0)
    os.kill(worker, signal.SIGCONT)
    daemon.api("DELETE", "/projects/p")
    assert daemon.get(f"/runs/{other['id']}", wait=60)["status"] == "failed"
    assert [item["name"] for item in daemon.items("/projects")] == ["q"]
    eventually(lambda: not spooled(daemon))


def test_a_removal_that_was_interrupted_ends_at_the_next_start(daemon):
    empty = row_counts(daemon)
    fill(daemon, "p")
    sql(daemon.data_dir / "kernelgate.db", "UPDATE project SET removing = 1")
    assert daemon.items("/projects") == []
    daemon.submit(BAD, project="p", expect=503)
    daemon.kill()
    daemon.start()
    eventually(lambda: row_counts(daemon) == empty)
