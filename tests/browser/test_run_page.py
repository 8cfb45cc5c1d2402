"""A run's page for a pull request and for several parts, and the waivers that are made there."""
import re

import pytest
from support import SAMPLES
from support.pages import page, post
from support.parts import two_libraries
from support.solutions import logic

SOUND = (SAMPLES / "logic/good/gfx950/hgemm.yaml").read_text()


@pytest.fixture
def daemon(start_daemon):
    return start_daemon("--no-auth")


def test_a_finding_that_a_pull_request_has_moved_leads_to_its_violation(daemon):
    daemon.submit({"old/a.yaml": logic("x")})
    assert daemon.submit({"new/a.yaml": logic("x")}, branch="pr/1", base="main", gate="new")["counts"]["new"] == 0
    shown = page(daemon, "/runs/2")
    (details,) = [link for link in shown.links if "/violation?" in link]
    assert daemon.request("GET", details).headers["Location"] == "/violations/1" and "Fails on New errors" in shown.text
    assert post(daemon, "/runs/2/waive", {"reason": "r"}).status == 303 and "/violations/1" in page(daemon, "/waivers").links


def test_known_errors_are_folded_only_where_they_fail_no_gate(daemon):
    daemon.submit({"a.yaml": logic("x")})
    for gate, unfolded in ("new", 1), ("error", 2):
        run = daemon.submit({"a.yaml": logic("x", "y")}, branch=f"pr/{gate}", base="main", gate=gate, expect=422)
        assert page(daemon, run["url"]).source.count("<details class='card group' open>") == unfolded


def test_a_lost_architecture_is_waived_by_itself(daemon):
    daemon.submit({"gfx950/a.yaml": SOUND, "b.yaml": logic("x")})
    change = {"b.yaml": logic("x")}
    daemon.submit(change, branch="pr/1", base="main", gate="new", expect=422)
    shown = page(daemon, "/runs/2")
    assert "<code class='path'>.</code>" not in shown.source
    (link,) = [link for link in shown.links if link.endswith("#waive")]
    form = page(daemon, link.removesuffix("#waive"))
    assert "<details class='card group' open><summary>Waive 1 finding<" in form.source and form.find("p", id="waive")
    fields = {"fingerprint": form.find("input", name="fingerprint")[-1]["value"], "reason": "Dropped"}
    assert post(daemon, "/runs/2/waive", fields).status == 303
    assert daemon.submit(change, branch="pr/1", base="main", gate="new")["counts"]["waived"] == 1


@pytest.mark.parametrize("way", ["run", "fingerprint"])
def test_a_waiver_of_a_change_names_it_and_is_stale_only_when_no_branch_has_it(daemon, way):
    whole, change = {"gfx950/a.yaml": SOUND, "b.yaml": logic()}, {"b.yaml": logic()}
    daemon.submit(whole)
    (loss,) = daemon.submit(change, branch="pr/1", base="main")["findings"]
    daemon.api("POST", "/waivers", {"reason": "Dropped", way: 2 if way == "run" else loss["fingerprint"]})
    for files, state in (None, "active"), (change, "active"), (whole, "stale"):
        if files:
            daemon.submit(files, branch="pr/1", base="main", gate="new")
        assert [(item["rule"], item["state"]) for item in daemon.items("/waivers")] == [("change.lost-architecture", state)]
        assert re.search(f"{state.title()} .* change.lost-architecture gfx950 Dropped", page(daemon, "/waivers").text)


def test_a_waiver_in_advance_is_named_by_the_first_run_that_has_its_finding(daemon):
    fingerprint = daemon.submit({"a.yaml": logic("x")}, project="other")["findings"][0]["fingerprint"]
    daemon.api("POST", "/waivers", {"reason": "r", "fingerprint": fingerprint})
    assert f"No branch has had this finding yet. {fingerprint}" in page(daemon, "/waivers").text
    daemon.submit({"a.yaml": logic("x")})
    assert daemon.get("/waivers/1")["rule"] == "logic.marked-invalid"


def test_the_form_counts_by_todays_waivers_and_says_what_it_leaves(daemon):
    first = daemon.submit({"a.yaml": logic("x", "y", "z")})["findings"][0]["fingerprint"]
    daemon.api("POST", "/waivers", {"fingerprint": first, "reason": "Brief", "expires": "2999-01-01"})
    assert re.search("Waive 2 findings .* 1 more finding is waived already", page(daemon, "/runs/1").text)
    done = page(daemon, post(daemon, "/runs/1/waive", {"reason": "r"}).headers["Location"])
    assert "has 2 waivers" in done.text and "1 more finding is waived already" in done.text
    assert not page(daemon, "/runs/1").find("form", action="/runs/1/waive")
    daemon.submit({"a.yaml": logic("x", "y", "z")})
    daemon.api("DELETE", "/waivers/1")
    assert "Waive 1 finding " in page(daemon, "/runs/2").text
    assert daemon.api("POST", "/waivers", {"run": 2, "reason": "r"})["already_waived"] == 2


def test_an_error_whose_waiver_has_ended_is_not_folded_away(daemon):
    daemon.submit({"a.yaml": logic("x")})
    post(daemon, "/runs/1/waive", {"reason": "r"})
    daemon.submit({"a.yaml": logic("x", "y")})
    assert page(daemon, "/runs/2").source.count("<details class='card group' open>") == 1
    daemon.api("DELETE", "/waivers/1")
    shown = page(daemon, "/runs/2")
    assert shown.source.count("<details class='card group' open>") == 2 and "No longer waived" in shown.text


def test_a_groups_row_stands_for_all_its_members(start_daemon):
    daemon = start_daemon()
    daemon.submit({"a.yaml": logic("x"), "b.yaml": logic("y", mistyped=1)}, project="blas")
    daemon.submit({"a.yaml": logic("x")}, project="other")
    for run in 1, 2:
        post(daemon, f"/runs/{run}/waive", {"reason": f"Reason {run}"})

    def row():
        shown = page(daemon, "/waivers", project="blas")
        assert "Reason 2" not in shown.text and shown.find("option", value="other")
        return shown.text

    daemon.submit({"a.yaml": logic(), "b.yaml": logic("y")}, project="blas")
    assert "Active 3 findings, waived together logic.marked-invalid , logic.value-type" in row()
    daemon.submit({"a.yaml": logic()}, project="blas")
    daemon.api("DELETE", "/waivers/1", token=daemon.create_token("admin", name="first"))
    assert "Stale 2 findings" in row() and "withdrawn:" not in row()
    daemon.api("DELETE", "/waivers", group=1, token=daemon.create_token("admin", name="rest"))
    assert "Withdrawn 3 findings" in row() and "withdrawn: first, rest, " in row()


def test_a_group_is_one_row_among_the_waivers(daemon):
    daemon.submit({"a.yaml": logic("x", "y", "z"), "b.yaml": logic("w")})
    for path in "a.yaml", "b.yaml":
        post(daemon, "/runs/1/waive", {"reason": "r", "path": path})
    post(daemon, "/waivers/1/withdraw", {})
    listed = page(daemon, "/waivers")
    assert len(listed.find("tr")) == 3 and "Active 2 findings, waived together" in listed.text and "b.yaml" in listed.text
    assert "This group has 3 waivers (1 withdrawn)." in page(daemon, "/waivers?group=1").text
    post(daemon, "/waivers/withdraw", {"group": 1})
    assert "Withdrawn 3 findings, waived together" in page(daemon, "/waivers").text


def test_a_whole_and_its_parts_name_each_other(daemon):
    daemon.submit(two_libraries())
    whole = daemon.items("/runs")[-1]
    assert len(whole["parts"]) > 1 and "The run passed" in page(daemon, whole["url"]).text
    assert len(re.findall(f"part of {whole['id']} ", page(daemon, "/runs").text)) == len(whole["parts"])
