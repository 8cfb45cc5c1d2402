"""In the daemon, each part of a package is a run with a history of its own."""
import json
import os

from support import kernelgate, write_files
from support.daemon import API
from support.operating import assert_sound
from support.parts import LOST, folders, two_libraries


def changes(run):
    return [(part["counts"]["new"] > 0, part["counts"]["fixed"] > 0) for part in run["parts"]]


def open_suites(daemon):
    return {item["suite"] for item in daemon.items("/violations", state="open")}


def only(index, files):
    return {name: data for name, data in files.items() if name.startswith(folders()[index])}


def test_the_whole_and_each_part_read_back(daemon):
    whole = daemon.submit(two_libraries(1), suite="release")
    assert daemon.get(f"/runs/{whole['id']}") == whole
    assert (whole["checker"], whole["status"], whole["gate"]) == ("auto", "failed", "failed")
    assert daemon.items(f"/runs/{whole['id']}/findings", limit=1) == whole["findings"]
    assert daemon.items(f"/runs/{whole['id']}/findings", path=folders()[0]) == []
    part = daemon.get(f"/runs/{whole['parts'][1]['id']}")
    assert (part["part_of"], part["suite"]) == (whole["id"], "release/opt/rocm/lib/rocblas/library")
    assert [f["fingerprint"] for f in part["findings"]] == [f["fingerprint"] for f in whole["findings"]]
    page = daemon.request("GET", whole["url"]).text
    assert all(f"href='{part['url']}'" in page for part in whole["parts"])
    assert f"{folders()[1]}/{LOST}" in page and f"/runs/{part['id']}/violation?" in page


def test_each_part_keeps_its_own_history_across_versions(daemon):
    first = daemon.submit(two_libraries(0))
    assert changes(first) == [(True, False), (False, False)]
    assert changes(daemon.submit(two_libraries(0, version="7.2"))) == [(False, False), (False, False)]
    moved = daemon.submit(two_libraries(1, version="7.3"))
    assert changes(moved) == [(False, True), (True, False)] and open_suites(daemon) == {"opt/rocm/lib/rocblas/library"}
    for against in None, first["id"]:
        diff = daemon.get(f"/runs/{moved['id']}/diff", against=against)
        assert ({f["part"] for f in diff["fixed"]}, {f["part"] for f in diff["new"]}) == ({0}, {1})


def test_a_pull_request_fails_only_for_the_part_that_it_broke(daemon):
    daemon.submit(two_libraries(0))
    request = {"branch": "pr/1", "base": "main", "gate": "new"}
    assert daemon.submit(two_libraries(0), **request)["gate"] == "passed"
    assert changes(daemon.submit(two_libraries(0, 1), **request, expect=422)) == [(False, False), (True, False)]


def test_a_history_survives_when_a_neighbour_comes_or_goes(daemon):
    daemon.submit(only(1, two_libraries(1)))
    assert changes(daemon.submit(two_libraries(0, 1))) == [(True, False), (False, False)]
    alone = daemon.submit(only(0, two_libraries()))
    assert alone["counts"]["fixed"] > 0 and [finding["rule"] for finding in alone["findings"]] == ["change.lost-architecture"]
    assert {item["suite"] for item in daemon.items("/violations", state="open", path=LOST)} == {""}


def test_excluding_or_removing_a_whole_takes_its_parts_along(daemon):
    daemon.submit(two_libraries())
    whole = daemon.submit(two_libraries(0, 1))
    for excluded, suites in (True, 0), (False, 2):
        daemon.api("PATCH", f"/runs/{whole['id']}", {"excluded": excluded})
        assert len(open_suites(daemon)) == suites
    daemon.api("DELETE", f"/runs/{whole['parts'][0]['id']}", expect=409)
    daemon.api("DELETE", f"/runs/{whole['id']}")
    assert len(daemon.items("/runs")) == 3 and not open_suites(daemon)
    assert_sound(daemon.data_dir / "kernelgate.db")


def test_submit_sends_every_part_and_links_each(daemon, tmp_path):
    top = write_files(tmp_path / "package", two_libraries(0) | {"unrelated.bin": os.urandom(1 << 20)})
    environment = {"PATH": os.environ["PATH"], "KERNELGATE_TOKEN": daemon.token, "KERNELGATE_SERVER": daemon.url}
    done = kernelgate("submit", "auto", top, "--format=json", env=environment)
    run, local = json.loads(done.stdout), json.loads(kernelgate("check", "auto", top, "--format=json").stdout)
    assert done.returncode == 1 and [part["target"] for part in run["parts"]] == folders()
    assert [(f["path"], f["fingerprint"]) for f in run["findings"]] == [(f["path"], f["fingerprint"]) for f in local["findings"]]
    assert [part["url"] for part in run["parts"]] == [f"{daemon.url}/runs/{part['id']}" for part in run["parts"]]
    text = daemon.request("GET", f"{API}/runs/{run['id']}", format="text").text
    assert f"tensile-index failed in {folders()[0]}" in text and f"tensile-index passed in {folders()[1]}" in text
