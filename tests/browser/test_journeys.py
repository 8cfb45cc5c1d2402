"""What people do with the dashboard, in Chromium."""
import os
import signal

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from support import SAMPLES, tar_of
from support.history import alerts, nights
from support.operating import hold_worker
from support.results import timings
from support.solutions import SLOW

pytestmark = pytest.mark.slow
BROKEN = SAMPLES / "logic/broken"


def test_sign_in_upload_read_filter_and_waive(browser, daemon, tmp_path):
    (tmp_path / "logic.tar.gz").write_bytes(tar_of(BROKEN))
    browser.sign_in(daemon, "/")
    assert f"curl -T - -H \"Authorization: Bearer $KERNELGATE_TOKEN\" \\\n    '{daemon.url}/api/v1/runs" in browser.text
    browser.press("upload files here")
    browser.find("[type=file]").send_keys(str(tmp_path / "logic.tar.gz"))
    browser.find("[name=project]").send_keys("blas")
    browser.press("Check")
    browser.until(lambda: "tensile-logic failed" in browser.text)
    assert "logic.mi-mismatch" in browser.text and "What to do" in browser.text

    Select(browser.find("[name=rule]")).select_by_value("logic.xcc")
    browser.press("Apply")
    assert [rule.text for rule in browser.find_all(".rule")] == ["logic.xcc"] and "rule=logic.xcc" in browser.driver.current_url

    assert "Details" not in browser.text  # What only a trial has is no violation.
    browser.press("Waive")
    browser.find("[name=reason]").send_keys("Tuned again next week")
    browser.leave_by(browser.find("button.primary").click)
    assert "Tuned again next week" in browser.text and "logic.xcc" in browser.text
    assert daemon.submit(BROKEN, project="blas")["counts"]["waived"] == 1


@pytest.mark.parametrize("flags", [[], ["--public-read"]], ids=["closed", "public-read"])
def test_signing_in_keeps_the_anchor_of_a_link(browser, start_daemon, flags):
    daemon = start_daemon(*flags)
    link = f"{daemon.url}/rules#logic.xcc"
    browser.driver.get(link)
    if flags:
        browser.leave_by(browser.find(".account a").click)
    for token in "mistyped", daemon.token:
        browser.find("[name=token]").send_keys(token)
        browser.press("Sign in")
    assert browser.driver.current_url == link and "logic.xcc" in browser.find(":target").text
    assert all("401" in error for error in browser.console_errors())


def test_a_waivers_text_survives_the_end_of_the_session(browser, daemon):
    daemon.submit(BROKEN)
    browser.sign_in(daemon, "/violations/1")
    browser.find("[name=reason]").send_keys("Tuned again\nnext week")
    browser.driver.delete_all_cookies()
    browser.press("Waive")
    browser.find("[name=token]").send_keys(daemon.token)
    browser.press("Sign in and send it")
    assert "Tuned again\nnext week" in browser.text and len(daemon.items("/waivers")) == 1
    assert ["401" in error for error in browser.console_errors()] == [True]


def test_a_run_in_progress_updates_by_itself(browser, daemon):
    browser.sign_in(daemon, "/")
    run = daemon.submit(SLOW, checker="tensile-logic", wait=0, expect=202)
    worker = hold_worker(daemon)
    browser.driver.get(daemon.url + run["url"])
    assert "is running" in browser.text
    os.kill(worker, signal.SIGCONT)
    browser.until(lambda: "Findings" in browser.text)


def test_from_an_alert_to_the_run_where_the_noise_began(browser, daemon):
    noise = [(0.2 if night < 30 else 1.5) + night % 3 / 200 for night in range(40)]
    daemon.submit(nights({"int": noise[:30]}), recursive=True)
    upgrade = daemon.submit(nights({"int": noise[30:]}, first=30, driver="7.0"), recursive=True)
    assert len(alerts(daemon)) == 1
    browser.sign_in(daemon, "/")
    browser.press("1 open alert")
    assert "driver 6.4 → 7.0" in browser.text
    browser.leave_by(browser.find(".changes button").click)
    assert "No alerts" in browser.text
    browser.press("Acknowledged")
    browser.press("copy int")
    assert "driver 7.0" in browser.find(".chart").text

    ActionChains(browser.driver).move_to_element(browser.find_all(".marks rect")[30]).perform()
    assert browser.find(".tooltip").text.startswith("2025-01-31 00:00\nNoise 1.50%, too noisy")
    browser.run("document.querySelector('.marks [tabindex=\"0\"]').focus()")
    ActionChains(browser.driver).send_keys(Keys.LEFT).perform()
    assert browser.find(".tooltip").text.startswith("2025-02-08")
    browser.leave_by(ActionChains(browser.driver).send_keys(Keys.ENTER).perform)
    assert browser.driver.current_url == daemon.url + upgrade["url"]


def test_reading_needs_no_script(browser, demo):
    browser.emulate(scripts=False)
    browser.driver.get(demo.url + "/upload")
    assert "needs JavaScript" in browser.text
    browser.driver.get(demo.url)
    browser.press("tensile-logic")
    browser.find("[name=q]").send_keys("MatrixInstK")
    browser.press("Apply")
    assert [rule.text for rule in browser.find_all(".rule")] == ["logic.mi-mismatch"]
    browser.driver.get(demo.url + "/noise?project=rocprim")
    browser.press("device_radix_sort")
    browser.press("device_radix_sort")
    assert "driver 7.0.1" in browser.find(".chart").text and len(browser.find_all(".marks a title")) == 75


def test_the_keyboard_reaches_every_control(browser, demo):
    controls = "a[href], button:not(:disabled), input:not([type=hidden]), select, textarea, summary"
    for address in "/", "/runs/179", "/violations/1", "/noise", "/series/1", "/alerts", "/upload":
        browser.driver.get(demo.url + address)
        # Within a chart, the arrow keys lead on from its one stop.
        count = browser.run("""window.left = new Set([...document.querySelectorAll(arguments[0])]
                .filter(each => each.checkVisibility() && !each.matches('[data-tips] [tabindex="-1"]')));
            document.addEventListener('focusin', event => left.delete(event.target)); return left.size""", controls)
        ActionChains(browser.driver).send_keys(Keys.TAB * (count + 15)).perform()
        assert count > 9 and browser.run("return [...left].map(each => each.outerHTML)") == [], address


@pytest.mark.parametrize("width, scheme", [(1280, "light"), (390, "dark")])
def test_no_page_has_a_serious_accessibility_fault_or_is_too_wide(browser, demo, width, scheme):
    browser.emulate(width, scheme)
    for address in ("/", "/runs?project=hipblaslt", "/runs/149", "/runs/179", "/violations?project=hipblaslt", "/violations/1",
                    "/waivers", "/noise", "/series?benchmark=device_scan", "/series/13", "/alerts", "/rules", "/api", "/upload",
                    f"/alerts/{alerts(demo)[0]['id']}", "/api/v1/runs/179?format=html"):
        browser.driver.get(demo.url + address)
        assert browser.run("return document.documentElement.scrollWidth <= innerWidth"), address
        assert browser.accessibility_faults() == [], address


def test_nothing_is_cut_off_on_a_phone(browser, demo, start_daemon):
    compared = start_daemon("--no-auth")
    for labels in {}, {"branch": "pr/1", "base": "main"}:
        compared.submit({"a.json": timings({"tests/test_benchmarks.py::test_empty_class_init": [137.9, 138.1]}, "ns")}, **labels)
    pages = "/runs", "/runs/149", "/violations", "/waivers", "/rules", "/api", "/series", "/series/13?across=testbeds"
    browser.emulate(390)
    for address in *(demo.url + page for page in pages), compared.url + "/runs/2/comparison":
        browser.driver.get(address)
        assert browser.run("""document.querySelectorAll('details.group').forEach(each => { each.open = true; });
            return [...document.querySelectorAll('main *')].filter(each => each.getBoundingClientRect().right > innerWidth - 12)
                .slice(0, 3).map(each => each.outerHTML.slice(0, 200))""") == [], address


def test_the_browser_runs_no_inline_script(browser, demo):
    browser.driver.get(demo.url)
    browser.run("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = true'}))")
    assert browser.run("return window.ran") is None and "Content Security Policy" in browser.console_errors()[0]
