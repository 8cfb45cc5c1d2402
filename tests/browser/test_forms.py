"""Forms with a mistake in them, and forms that are sent twice."""
import concurrent.futures

import pytest
from support import SAMPLES
from support.pages import Page, page, post

BROKEN = SAMPLES / "logic/broken"


@pytest.fixture
def daemon(start_daemon):
    started = start_daemon("--no-auth")
    started.submit(BROKEN)
    return started


def value(shown, name):
    return shown.find("input", name=name)[-1]["value"]


def test_a_page_ignores_parameters_that_it_does_not_know(daemon):
    for address in "/", "/runs", "/runs/1", "/violations/1", "/rules":
        assert "utm_" not in page(daemon, f"{address}?utm_source=mail&utm_source=chat&fbclid").text
    assert daemon.api("GET", "/runs", utm_source="mail", expect=400)
    # A misspelt field must not widen what a form does.
    assert post(daemon, "/runs/1/waive", {"reason": "r", "rul": "logic.xcc"}).status == 400 and daemon.items("/waivers") == []


def test_a_bad_filter_is_named_and_kept_and_the_others_apply(daemon):
    daemon.submit(BROKEN, branch="other")
    shown = page(daemon, "/runs?from=yesterday&branch=other", 400)
    assert "Bad value for from: expected a time" in shown.text and value(shown, "from") == "yesterday"
    assert "Run 2" in shown.text and "Run 1" not in shown.text


@pytest.mark.parametrize("fields, message", [
    ({"expires": "2001-01-01"}, "Expires lies in the past"), ({"expires": "soon"}, "Bad value for expires")])
def test_a_refused_form_comes_back_open_with_its_text(daemon, fields, message):
    fields = fields | {"reason": "</textarea> & why", "rule": "logic.xcc", "next": "/runs/1?rule=logic.xcc"}
    reply = post(daemon, "/runs/1/waive", fields)
    shown = Page(reply.text)
    assert reply.status == 400 and shown.text.count(message) == 1 and "</textarea> & why" in shown.text
    assert value(shown, "expires") == fields["expires"] and value(shown, "rule") == "logic.xcc"
    assert "<details class='card group' open><summary>Waive" in reply.text and daemon.items("/waivers") == []


@pytest.mark.parametrize("goal", ["/api/v1/runs", "/metrics", "/static/report.css", "/runs/2", "/runs?project=other", "nowhere"])
def test_a_refused_form_shows_only_a_page_that_its_sender_may_read(start_daemon, goal):
    guarded = start_daemon()
    guarded.submit(BROKEN, project="mine")
    guarded.submit(BROKEN, project="other")
    reply = post(guarded, "/runs/1/waive", {"reason": " ", "next": goal}, token=guarded.create_token("admin", "mine"))
    assert reply.status == 400 and "Go to the overview" in reply.text


@pytest.mark.parametrize("headers", [{"Origin": "https://example.org"}, {"Host": "example.org"}])
def test_a_form_from_another_site_gets_no_page_back(daemon, headers):
    reply = post(daemon, "/runs/1/waive", {"reason": "planted", "next": "/runs/1"}, headers)
    assert reply.status == 403 and "hgemm" not in reply.text and "planted" not in reply.text


@pytest.mark.parametrize("action, goal, count",
                         [("/violations/1/waive", "/violations/1", 1), ("/runs/1/waive", "/waivers?group=1", 4)])
def test_a_form_that_is_sent_twice_waives_once_and_succeeds_twice(daemon, action, goal, count):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: post(daemon, action, {"reason": "Known"}), range(2)))
    assert [(reply.status, reply.headers["Location"]) for reply in replies] == [(303, goal)] * 2
    assert len(daemon.items("/waivers")) == count
    other = post(daemon, action, {"reason": "Another reason", "next": "/violations/1"})
    assert other.status == 409 and "That is waived already" in other.text and "Known" in other.text
    assert [post(daemon, f"/waivers/{number}/withdraw", {}).status for number in (1, 1, 9)] == [303, 303, 404]


@pytest.mark.slow
def test_a_mistake_a_double_click_and_a_withdrawal_in_the_browser(browser, daemon):
    browser.driver.get(daemon.url + "/runs/1")
    browser.unfold("Waive 4 findings")
    browser.find("[name=reason]").send_keys("  ")
    browser.press("Waive")
    browser.until(lambda: browser.driver.switch_to.active_element.text.startswith("Reason must say why"))
    assert ["400" in error for error in browser.console_errors()] == [True]
    browser.find("[name=reason]").send_keys("Known at the start")
    browser.leave_by(lambda: browser.run("arguments[0].click(); setTimeout(() => arguments[0].click())",
                                         browser.find("button.primary")))
    assert "This group has 4 waivers." in browser.text and len(daemon.items("/waivers")) == 4

    browser.unfold("Withdraw all")
    assert "will count again" in browser.text and {waiver["state"] for waiver in daemon.items("/waivers")} == {"active"}
    browser.press("Yes, withdraw")
    assert browser.text.count("Withdrawn") == browser.text.count("Known at the start") == 4
