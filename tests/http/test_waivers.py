"""What a waiver covers, and waiving many findings at once."""
import time

import pytest
from support.operating import eventually
from support.solutions import logic

FAULT = "logic.marked-invalid"
TREE = {"a/one.yaml": logic("x", "y", mistyped=1), "b/two.yaml": logic("z")}


def waive(daemon, expect=201, **members):
    return daemon.api("POST", "/waivers", {"reason": "known"} | members, expect=expect)


def unwaived(run):
    return sorted(finding["subject"] for finding in run["findings"] if not finding["waived"])


def test_a_waiver_covers_a_finding_up_to_its_count_and_severity(daemon):
    def is_waived(count, **query):
        return daemon.submit({"a.yaml": logic(mistyped=count)}, branch="pr/1", base="main", **query)["findings"][0]["waived"]

    [finding] = daemon.submit({"a.yaml": logic(mistyped=2)})["findings"]
    assert not is_waived(256)
    waiver = waive(daemon, fingerprint=finding["fingerprint"])
    assert (waiver["count"], waiver["severity"]) == (2, "warning")
    assert [is_waived(1), is_waived(2), is_waived(2, extra_checks="error"), is_waived(256)] == [True, True, False, False]
    assert waive(daemon, fingerprint=finding["fingerprint"])["count"] == 256 and is_waived(256)


def test_a_second_waiver_and_an_expired_one_are_refused(daemon):
    fingerprint = daemon.submit({"a.yaml": logic("x")})["findings"][0]["fingerprint"]
    assert "past" in waive(daemon, 400, fingerprint=fingerprint, expires="2020-01-01")["detail"]
    waive(daemon, fingerprint=fingerprint)
    assert "already" in waive(daemon, 409, fingerprint=fingerprint)["detail"]
    assert len(daemon.items("/waivers")) == 1


def test_expired_stale_and_withdrawn_waivers_stay_on_record(daemon):
    fingerprint = daemon.submit({"a.yaml": logic("x")})["findings"][0]["fingerprint"]
    brief = waive(daemon, fingerprint=fingerprint, expires=int(time.time()) + 2)
    eventually(lambda: daemon.get(f"/waivers/{brief['id']}")["expired"])
    daemon.submit({"a.yaml": logic("x")}, gate="error", expect=422)
    withdrawn = waive(daemon, fingerprint=fingerprint, reason="by mistake")
    for status in 204, 404:
        daemon.api("DELETE", f"/waivers/{withdrawn['id']}", expect=status)
    assert waive(daemon, fingerprint=fingerprint, expires="2999-01-01")["state"] == "active"
    daemon.submit({"a.yaml": logic()})
    records = daemon.items("/waivers", limit=1)
    assert [item["state"] for item in records] == ["stale", "withdrawn", "expired"]
    assert [records[1][key] for key in ("reason", "author", "withdrawn_by")] == ["by mistake", "admin", "admin"]


@pytest.mark.parametrize("only, left", [({}, []), ({"path": "./a/"}, ["z"]), ({"rule": "logic.value-type"}, ["x", "y", "z"]),
                                        ({"path": "b", "rule": FAULT}, ["", "x", "y"])])
def test_a_runs_findings_are_waived_and_withdrawn_at_once(daemon, only, left):
    run = daemon.submit(TREE, project="p")
    group = waive(daemon, run=run["id"], **only)
    assert len(group["items"]) == 4 - len(left) and daemon.items("/waivers", group=group["group"]) == group["items"]
    assert unwaived(daemon.submit(TREE | {"a/later.yaml": logic("later")}, project="p")) == sorted([*left, "later"])
    waive(daemon, 409, run=run["id"], **only)
    daemon.api("DELETE", "/waivers", group=group["group"], expect=204)
    assert unwaived(daemon.submit(TREE, project="p")) == ["", "x", "y", "z"]


def test_a_request_for_a_run_must_match_something_of_the_callers(daemon):
    run = daemon.submit(TREE, project="p")
    waive(daemon, 400, run=run["id"], path="nowhere")
    waive(daemon, 400, run=run["id"], project="q")
    waive(daemon, 400, run=run["id"], fingerprint="0" * 64)
    waive(daemon, 400, rule="logic.xcc")
    group, outsider = waive(daemon, run=run["id"])["group"], daemon.create_token("admin", "q")
    daemon.api("POST", "/waivers", {"run": run["id"], "reason": "r"}, token=outsider, expect=404)
    daemon.api("DELETE", "/waivers", group=group, token=outsider, expect=404)


def test_the_run_page_waives_in_bulk(daemon):
    run = daemon.submit(TREE)
    assert f"action='{run['url']}/waive'" in daemon.request("GET", run["url"]).text
    done = daemon.request("POST", f"{run['url']}/waive", "reason=old&rule=&path=a&expires=")
    assert (done.status, done.headers["Location"]) == (303, "/waivers?group=1")
    assert unwaived(daemon.submit(TREE)) == ["z"]
    daemon.request("POST", "/waivers/withdraw", "group=1")
    assert {item["state"] for item in daemon.items("/waivers")} == {"withdrawn"}
