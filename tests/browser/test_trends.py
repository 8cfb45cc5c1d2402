"""The pages of benchmark history, in Chromium."""
import csv
import html
import re

import pytest
from selenium.webdriver.support.select import Select
from support import kernelgate
from support.history import alerts, day, level, nights
from support.pages import page
from support.results import primbench, timings

slow = pytest.mark.slow


def rows(browser, table):
    return [" ".join(row.text.split()) for row in browser.find_all(f"[aria-label='{table}'] tbody tr")]


def type_date(browser, name, date):
    browser.run("arguments[0].value = arguments[1]", browser.find(f"[name={name}]"), date)


@slow
def test_noise_ranks_benchmarks_by_all_that_they_last_measured(browser, daemon):
    def send(name, number, entries, hour=0, **settings):
        daemon.submit({"a.json": primbench(entries, algorithm=name, settings=settings)},
                      time=day(number).replace("T00", f"T{hour:02}"))

    send("stopped", 0, {"a": 30})
    for number in 34, 35:
        send("sizes", number, {"a": 8}, size=2 ** 28)
        send("sizes", number, {"a": 0.1}, hour=1)
    send("strict", 35, {"a": 1.05})
    send("lenient", 35, {"a": 14.6}, noise_tolerance_percent=20)
    daemon.submit({"once.json": timings({"a": [1]})}, time=day(35), accept_high_noise=True)
    browser.sign_in(daemon, "/noise")
    assert [row.split(" 2025")[0] for row in rows(browser, "Benchmarks")] == [
        "lenient MI300X 0 of 1 14.60% 14.60% 14.60%", "sizes MI300X 1 of 2 8.00% 4.05% 4.05%",
        "strict MI300X 1 of 1 1.05% 1.05% 1.05%", "once unknown Not judged – – –",
        "stopped MI300X · no longer measured 1 of 1 30.00% 30.00% 30.00%"]
    assert [badge.text for badge in browser.find_all(".badge.good")] == ["0 of 1"]
    sizes, once = (browser.find_all(f".heat tbody tr:nth-child({row}) a") for row in (2, 4))
    assert [(cell.text, cell.get_attribute("pathname")) for cell in sizes] == [("1", "/runs/2"), ("1", "/runs/4")]
    assert [cell.text for cell in once] == ["–"]


@slow
@pytest.mark.parametrize("address, button, scripts", [("/noise", "Show", False), ("/series", "Filter", True)])
def test_another_project_does_not_keep_the_branch_or_testbed(browser, daemon, address, button, scripts):
    daemon.submit({"a.json": primbench({"a": 0.1})}, project="one", branch="develop")
    daemon.submit({"a.json": primbench({"a": 0.1}, algorithm="scan", gpu="MI210")}, project="two")
    browser.sign_in(daemon, "/noise")
    browser.emulate(scripts=scripts)
    browser.driver.get(f"{daemon.url}{address}?project=one&branch=develop&testbed=MI300X")
    Select(browser.find("[name=project]")).select_by_value("two")
    browser.press(button)
    assert [name.text for name in browser.find_all("td.name strong")] == ["scan"]


@slow
def test_a_range_only_crops_and_the_csv_takes_the_dates_as_typed(browser, daemon, tmp_path):
    daemon.submit(nights({"a": [(noise, 0.000355) for noise in level(30, 0.2) + level(10, 0.8)]}), recursive=True)
    browser.sign_in(daemon, "/series/1")
    (whole,) = rows(browser, "Change points")
    for last, expected in (31, [whole]), (30, [whole]), (29, []):
        type_date(browser, "to", day(last)[:10])
        browser.press("Apply")
        assert rows(browser, "Change points") == expected and len(browser.find_all(".marks a")) == last + 1
    assert whole.startswith("2025-01-31 run 1 c30")

    browser.driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    type_date(browser, "from", day(28)[:10])
    browser.find("[name=format]").click()
    text = browser.until((tmp_path / "series-1.csv").read_text)
    assert [(row["commit"], row["time_seconds"]) for row in csv.DictReader(text.splitlines())] == [
        ("c28", "0.000355"), ("c29", "0.000355")]


@slow
def test_a_point_or_a_night_of_a_backfill_is_excluded_from_its_series_page(browser, daemon):
    def press(row, label):
        buttons = browser.find_all(f"[aria-label=Measurements] tbody tr:nth-child({row}) button")
        browser.leave_by(next(button for button in buttons if button.text == label).click)
        return [series["points"] for series in daemon.items("/series")]

    daemon.submit(nights({"a": level(40, 0.2), "b": level(40, 0.2)}), recursive=True)
    browser.sign_in(daemon, "/runs/1")
    assert "measurements of 40 days, and excluding it takes them all out" in browser.text
    browser.press("a series")
    browser.press("copy a")
    browser.press("Earlier")
    assert press(1, "Exclude point") == [39, 40]
    assert rows(browser, "Measurements")[0].startswith("2025-01-30 00:00, run 1 c29 excluded")
    assert [press(2, "Exclude night"), press(2, "Include night"), press(1, "Include point")] == [[38, 39], [39, 40], [40, 40]]


@slow
def test_a_filtered_card_acknowledges_only_what_it_shows(browser, daemon):
    values = {"a": [(0.1, seconds) for seconds in level(30, 0.01) + level(8, 0.02)]}
    daemon.submit({f"{name}/{path}": text for name in ("scan", "sort") for path, text in nights(values, algorithm=name).items()},
                  recursive=True)
    alerts(daemon)
    browser.sign_in(daemon, "/alerts")
    browser.find("[name=benchmark]").send_keys("Scan")
    browser.press("Filter")
    assert len(rows(browser, "Changes of alert 1")) == 1
    browser.leave_by(browser.find(".changes button").click)
    browser.driver.get(daemon.url + "/alerts")
    assert {row.split()[0]: "Acknowledged" in row for row in rows(browser, "Changes of alert 1")} == {"scan": True, "sort": False}


@slow
def test_a_series_is_found_by_its_name_as_shown(browser, daemon):
    daemon.submit({"a.json": primbench({"Größe: 4, char": 0.1, "other": 0.1})})
    browser.sign_in(daemon, "/series")
    shown = " ".join(browser.find_all("td.name")[0].text.split())
    browser.find("[name=q]").send_keys(shown.replace("röße", "RÖßE"))
    browser.press("Filter")
    assert shown == "copy Größe: 4, char MI300X · size=134217728" and len(rows(browser, "Series")) == 1


@slow
def test_an_entry_is_overlaid_across_testbeds_and_across_branches(browser, daemon):
    for gpu, seconds in ("MI300X", 0.001), ("MI210", 0.003):
        daemon.submit(nights({"a": [(0.1, seconds)] * 6, "b": [(0.1, 1)] * 6}, gpu=gpu), recursive=True)
    daemon.submit({"a.json": primbench({"a": (0.2, 0.0015)})}, branch="pr/7", time=day(6))
    browser.sign_in(daemon, "/series/1")
    browser.press("Across testbeds")
    assert rows(browser, "Side by side") == ["MI300X 1 ms ×1 0.10% 2025-01-06", "MI210 3 ms ×3 0.10% 2025-01-06"]
    fast, slower = (browser.find(f".chart .line{number} .dot").rect["y"] for number in (0, 1))
    assert slower < fast - 100 and browser.accessibility_faults() == []
    tip = browser.find(".marks a").get_attribute("aria-label")
    assert tip == "2025-01-01\nMI300X: 1 ms, noise 0.10%\nMI210: 3 ms, noise 0.10%"
    browser.press("Across branches")
    assert rows(browser, "Side by side") == ["main 1 ms ×1 0.10% 2025-01-06", "pr/7 1.5 ms ×1.5 0.20% 2025-01-07"]


@slow
def test_the_noise_table_fits_a_phone(browser, daemon):
    daemon.submit({"a.json": primbench({"int": 45.79}, algorithm="copy_type_conversion_sweep")})
    browser.emulate(390)
    browser.sign_in(daemon, "/noise")
    assert rows(browser, "Benchmarks")[0].endswith("45.79% 45.79% 45.79%")
    assert browser.run("return arguments[0].scrollWidth - arguments[0].clientWidth", browser.find("[aria-label=Benchmarks]")) == 0


@pytest.mark.parametrize("query, usual_top", [("", "254"), ("?across=branches", "20")])
def test_times_fill_the_chart_of_a_series_without_noise(daemon, query, usual_top):
    daemon.submit({"a.json": timings({"once": [1], "twice": [1, 1.01]}, "s")})
    tops = {series["specialization"]: re.search(r"y='(\d+)'>Time<", page(daemon, f"/series/{series['id']}{query}").source)[1]
            for series in daemon.items("/series")}
    assert tops == {"once": "56", "twice": usual_top}


def test_the_suggested_threshold_passes_the_usual_noise_and_fails_a_spike(daemon, tmp_path):
    name = 'a "b": \\ é'
    daemon.submit(nights({name: level(30, 0.2) + level(39, 2) + [9], "new": [0.1] * 9}), recursive=True)
    shown = page(daemon, "/series/1")
    assert "3.4% would have failed 1 of the last 40 runs, which are those since the noise rose on 2025-01-31" in shown.text
    (tmp_path / "noise.yaml").write_text(html.unescape(re.search("<pre>(.*)</pre>", shown.source)[1]))
    for noise, status in (3.3, 0), (3.5, 1):
        (tmp_path / "a.json").write_text(primbench({name: noise}))
        done = kernelgate("check", "benchmark-noise", tmp_path / "a.json", "--noise-thresholds", tmp_path / "noise.yaml")
        assert done.returncode == status
    assert "That takes 10 noise figures, and it has 9." in page(daemon, "/series/2").text
