"""What the filters of the pages and of the API take, and what the run's page does with them."""
import re

import pytest
from selenium.webdriver import ActionChains, Keys
from support.pages import page, post
from support.results import primbench
from support.solutions import logic

COMMIT = "4be1c0d9f00dfacade5eed0123456789abcdef01"
LONG = "d" * 150 + "/" + "e" * 150 + ".yaml"
PATHS = ["gfx942/a.yaml", "gfx942_old/a.yaml", "old/gfx942/b.yaml", LONG]


@pytest.fixture
def daemon(start_daemon):
    started = start_daemon("--no-auth")
    started.submit({path: logic("x") for path in PATHS}, commit=COMMIT)
    return started


def tabs(shown):
    """{label: link}"""
    bar = re.search("<nav class='tabs'.*?</nav>", shown.source)[0]
    return {label: link.replace("&amp;", "&") for link, label in re.findall("href='(.*?)'.*?>(.*?)</a>", bar)}


def test_a_path_is_whole_components_at_any_depth_or_as_a_page_shows_it(daemon):
    shortened = re.search(r"d+…e+\.yaml:\d+", page(daemon, "/violations").text)[0]
    expected = {"gfx942": [0, 2], "gfx942/": [0, 2], "./gfx942": [0], "gfx94": [], "a.yaml": [0, 1], ".yaml": [],
                " gfx942/a.yaml:7 ": [0], "b.yaml:7:3": [2], shortened: [3], ".": [0, 1, 2, 3]}
    for wanted, numbers in expected.items():
        paths = sorted(PATHS[number] for number in numbers)
        for route in "/violations", "/runs/1/findings":
            assert sorted(item["path"] for item in daemon.items(route, path=wanted)) == paths, (route, wanted)
        assert len(page(daemon, "/violations", path=wanted).find("code", class_="second")) == len(paths), wanted
        assert len(page(daemon, "/runs/1", path=wanted).find("code", class_="path")) == len(paths), wanted


def test_a_script_waives_by_the_path_from_the_top_alone(daemon):
    assert len(daemon.api("POST", "/waivers", {"run": 1, "path": "gfx942", "reason": "r"})["items"]) == 1
    assert daemon.api("POST", "/waivers", {"run": 1, "path": "b.yaml", "reason": "r"}, expect=400)


def test_a_rule_goes_by_either_half_of_its_name(daemon):
    rule = daemon.items("/violations")[0]["rule"]
    family, name = rule.split(".")
    for wanted, count in {rule: 4, name: 4, family: 4, f" {name} ": 4, name[:-1]: 0, family[:-1]: 0}.items():
        assert len(daemon.items("/violations", rule=wanted)) == len(daemon.items("/runs/1/findings", rule=wanted)) == count
        assert len(page(daemon, "/violations", rule=wanted).find("code", class_="second")) == count


def test_a_digest_goes_by_its_first_digits_and_another_name_does_not(daemon):
    for name in "12345", "release-candidate-with-a-long-name":
        daemon.submit({"a.yaml": logic()}, commit=name)
    assert f" {COMMIT[:10]} " in page(daemon, "/runs").text and "release-candidate-with-a…" in page(daemon, "/runs").text
    expected = {COMMIT: [1], COMMIT[:10]: [1], "4BE1C0D ": [1], "4be": [], "1234": [], "12345": [2], "release": [],
                "release-candidate-with-a…": [3]}
    for wanted, runs in expected.items():
        assert [run["id"] for run in daemon.items("/runs", commit=wanted)] == runs, wanted
        assert re.findall(r"Run (\d)", page(daemon, "/runs", commit=wanted).text) == list(map(str, runs)), wanted


def test_tabs_keep_the_filters_and_count_what_they_leave(daemon):
    daemon.submit({"gfx942/a.yaml": logic("x", "y"), "gfx942_old/a.yaml": logic("x", "z"), "old/gfx942/b.yaml": logic(),
                   LONG: logic()})
    assert list(tabs(page(daemon, "/runs/2"))) == ["All 4", "New 2", "Known 2", "Fixed 2"]
    rule = daemon.items("/violations")[0]["rule"]
    filtered = tabs(page(daemon, "/runs/2", path="gfx942", rule=rule))
    assert list(filtered) == ["All 2", "New 1", "Known 1", "Fixed 1"]
    for label, link in filtered.items():
        assert f"rule={rule}" in link and page(daemon, link).source.count("class='what'") == int(label[-1])


def test_the_form_waives_what_the_filters_leave(daemon):
    shown = page(daemon, "/runs/1", path="gfx942", q="OLD", state="new")
    form = shown.source[shown.source.index("action='/runs/1/waive'"):]
    fields = dict(re.findall("type='hidden' name='(path|q|state)' value='(.*?)'", form))
    assert "Waive 1 finding " in shown.text and post(daemon, "/runs/1/waive", fields | {"reason": "r"}).status == 303
    assert [item["path"] for item in daemon.items("/violations") if item["waived"]] == ["old/gfx942/b.yaml"]


def test_a_run_that_cannot_be_compared_with_is_a_mistake_in_the_form(daemon):
    shown = page(daemon, "/runs/1?against=99&path=b.yaml", 404)
    assert "There is no run 99." in shown.text and shown.find("input", name="against", value="99")
    assert len(shown.find("code", class_="path")) == 1


def test_comparing_with_another_run_keeps_the_verdict_and_says_if_that_run_is_unlike(daemon):
    daemon.submit({"gfx942/a.yaml": logic("x")}, project="fork")
    daemon.submit({"a.json": primbench({"int": 0.1})})
    daemon.submit({path: logic("x") for path in PATHS})
    for other, counts, words in (1, ["Known 4"], None), (2, ["New 3", "Known 1"], "project, fork"), (3, ["New 4"], "checker"):
        shown = page(daemon, "/runs/4", against=other)
        assert "4 errors, 0 warnings (0 new, 0 fixed, 0 waived)" in shown.text and list(tabs(shown))[1:] == counts
        assert f"Run {other} is of another {words}" in shown.text if words else "of another" not in shown.text


def test_a_run_that_fixed_everything_opens_on_what_it_fixed(daemon):
    shown = page(daemon, daemon.submit({path: logic() for path in PATHS})["url"])
    assert list(tabs(shown)) == ["Fixed 4"] and "4 fixed errors" in shown.text


def test_spaces_around_a_filter_are_dropped(daemon):
    assert "Run 1" in page(daemon, "/runs", branch=" main\t", checker="tensile-logic ", testbed=" ", from_=" 2020-01-01").text
    assert len(page(daemon, "/runs/1", q=" old/gfx942 ").find("code", class_="path")) == 1


def test_the_list_of_runs_is_filtered_by_the_verdict_that_it_shows(daemon):
    daemon.submit({path: logic("x") for path in PATHS}, branch="pr/1", gate="new")
    daemon.submit({"a.yaml": logic(mistyped=1)}, suite="warned", gate="warning", expect=422)
    daemon.submit({"README": ""}, suite="unchecked")
    expected = {"passed": [("2", "Gate passed")], "failed": [("3", "Gate failed"), ("1", "Failed")],
                "error": [("4", "Not checked")]}
    for status, rows in expected.items():
        assert re.findall(r"Run (\d)</a></td><td><span[^>]*>(.*?)<", page(daemon, "/runs", status=status).source) == rows
    assert [run["id"] for run in daemon.items("/runs", status="passed")] == [3]


def test_findings_link_to_their_rule(daemon):
    rule = daemon.items("/violations")[0]["rule"]
    assert all(f"/rules#{rule}" in page(daemon, address).links for address in ("/runs/1", "/violations", "/violations/1"))
    assert page(daemon, "/rules").find("tr", id=rule)


@pytest.mark.slow
def test_the_download_menu_says_that_it_is_not_filtered_and_closes(browser, daemon):
    for query, says in ("", False), ("?path=gfx942", True):
        browser.driver.get(f"{daemon.url}/runs/1{query}")
        browser.unfold("Download")
        assert "sarif" in browser.text and ("without this page’s filters" in browser.text) == says
    ActionChains(browser.driver).send_keys(Keys.TAB, Keys.ESCAPE).perform()
    assert "sarif" not in browser.text and browser.driver.switch_to.active_element.text == "Download"
    browser.unfold("Download")
    browser.find("h1").click()
    assert "sarif" not in browser.text


def test_a_filter_without_a_field_is_shown_and_can_be_removed(daemon):
    shown = page(daemon, "/runs?suite=nightly&branch=main")
    assert "suite: nightly ✕" in shown.text and "branch:" not in shown.text and "/runs?branch=main" in shown.links
