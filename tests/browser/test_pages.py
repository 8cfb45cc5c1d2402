"""What the pages hold, read without a browser. `page` also checks that each is well formed and under 500 kB."""
import re
import urllib.parse

import pytest
from support import SAMPLES
from support.history import alerts, nights
from support.pages import page, post
from support.results import primbench
from support.solutions import logic, overflowing

LISTS = "/", "/runs", "/violations", "/waivers", "/noise", "/series", "/alerts", "/rules", "/api", "/upload"
MARKUP = "<img src=x id=injected>'\"&lt;</title></svg>"


def crawl(daemon, most_alike=3):
    """Follows links from every list, but only a few to each kind of view."""
    waiting, alike, seen = list(LISTS), {}, {}
    while waiting:
        address = waiting.pop(0).split("#")[0]
        kind = re.sub(r"\d+|=[^&]*", "", address)
        if address in seen or alike.get(kind, 0) >= most_alike:
            continue
        alike[kind] = alike.get(kind, 0) + 1
        if "/violation?" in address:
            waiting.append(daemon.request("GET", address).headers["Location"])
            continue
        seen[address] = page(daemon, address)
        waiting += [link for link in seen[address].links if re.match("/(?!api/v1|sign-in)", link)]
    return seen


def stepping(count=40):
    return [(0.2 if night < 30 else 1.5) + night % 3 / 200 for night in range(count)]


def test_an_empty_daemon_says_what_to_do(daemon):
    pages = crawl(daemon)
    assert "No runs yet" in pages["/"].text and "curl -T -" in pages["/"].text
    assert all(re.search("No (runs|violations|waivers|measurements|series|alerts)", pages[each].text) for each in LISTS[:7])


@pytest.mark.slow
def test_the_demo_fills_every_page_and_says_that_it_is_one(demo):
    pages = crawl(demo)
    assert len(pages) > 50 and all("All data here is generated" in each.text for each in pages.values())
    assert not [address for address in LISTS if pages[address].find("div", class_="card empty")]
    assert [alert["series_count"] for alert in alerts(demo, state="open")] == [2, 3, 3, 10]


def test_the_references_name_every_rule_and_route(daemon):
    rules, api = page(daemon, "/rules"), page(daemon, "/api")
    assert {row["id"] for row in rules.find("tr") if "id" in row} == {rule["id"] for rule in daemon.items("/rules")}
    assert all(f"{method.upper()} {path} " in api.text for path, item in daemon.describe()["paths"].items() for method in item)


def test_the_overview_shows_a_failing_suite_among_many_that_pass(daemon):
    daemon.submit({"a.yaml": logic("x")}, suite="the failing one")
    for number in range(13):
        daemon.submit({"a.yaml": logic()}, suite=f"green {number}")
    daemon.submit({"a.yaml": logic("y", "z")}, branch="pr/1")
    text = page(daemon, "/").text
    assert "the failing one" in text and "Failing 1 open error" in text and "and 2 more" in text and "Open violations 1 " in text
    alone = page(daemon, re.search("href='([^']*)'>and 2 more", page(daemon, "/").source)[1]).text
    assert "Overview 1 project" in alone and all(f"green {number} " in alone for number in range(13))


def test_the_overview_says_how_the_default_branch_was_set_whichever_branch_it_shows(daemon):
    for branch in "develop", "release":
        daemon.submit({"a.yaml": logic()}, branch=branch)
    for choice, words in ("", "develop, as the runs indicate"), ("develop", "develop, chosen by an admin"):
        post(daemon, "/default-branch", {"project": "default", "choice": choice})
        shown = page(daemon, "/", branch="release")
        assert f"Default branch: {words}" in shown.text
        assert [option["value"] for option in shown.find("option", selected=None)] == ["release", choice]


def test_a_wrong_address_says_so_and_keeps_the_menu(daemon):
    daemon.submit({"a.yaml": logic()}, project="blas")
    for address, words in ("/?project=blsa", "no project called “blsa”"), ("/nowhere", "nothing at /nowhere"):
        shown = page(daemon, address, 404, token=None, headers=daemon.sign_in() | {"Accept": "text/html"})
        assert words in shown.text and "Sign out" in shown.text and "/runs" in [link.split("?")[0] for link in shown.links]
    assert "/runs" not in page(daemon, "/nowhere", 404, token=None, headers={"Accept": "text/html"}).links
    assert "No runs yet" in page(daemon, "/?project=new", token=daemon.create_token("read", "new")).text


def test_what_a_remedy_puts_in_backticks_is_shown_as_code(daemon):
    daemon.submit({"a.yaml": logic(mistyped=1)})
    for address in "/rules", "/api", "/runs/1", "/violations/1", "/api/v1/runs/1":
        shown = page(daemon, address, format="html")
        assert "`" not in shown.text and (address == "/api" or "<code>kernelgate fix " in shown.source), address


def test_a_nights_shards_share_a_column_of_the_heat_map(daemon):
    for night, name, noise in (1, "sort", 2), (1, "scan", 0.1), (2, "sort", 0.1), (2, "sort", 3), (3, "scan", 2):
        daemon.submit({"a.json": primbench({"int": noise}, algorithm=name)}, time=f"2025-01-0{night}")
    rows = re.findall("<th scope='row'>(\\w+)(.*)", page(daemon, "/noise").source)
    assert {name: re.findall("<td>(?:<a.*?>(\\d+)</a>)?</td>", cells) for name, cells in rows} == {
        "sort": ["1", "0", "1", ""], "scan": ["0", "", "", "1"]}


def test_markup_in_any_label_name_or_message_stays_text(daemon):
    labels = dict.fromkeys(("project", "branch", "commit", "suite", "testbed", "build_url", "base", "base_commit"), MARKUP)
    files = {f"{MARKUP}.yaml": logic(MARKUP).replace("[32, 8, 1]", MARKUP, 1)}
    daemon.submit(files, **labels)
    assert post(daemon, "/violations/1/waive", {"reason": MARKUP}).status == 303
    run = daemon.submit(files, **labels)
    daemon.submit(b"not an archive", filename=MARKUP, **labels)
    results = nights({MARKUP: stepping()[:30]}, algorithm=MARKUP) | nights(
        {MARKUP: stepping()[30:]}, first=30, algorithm=MARKUP, driver=MARKUP, host_name=MARKUP)
    daemon.submit(results, recursive=True, **labels)
    assert alerts(daemon)
    pages = crawl(daemon, 5) | {"report": page(daemon, f"/api/v1/runs/{run['id']}", format="html")}
    pages["/violations/1"] = page(daemon, "/violations/1")
    for address in "/runs?branch=", "/runs/1?q=", "/series?q=", "/noise?project=", "/upload?project=", "/sign-in?next=":
        pages[address] = page(daemon, address + urllib.parse.quote(MARKUP))
    pages["host"] = page(daemon, "/api", headers={"Host": MARKUP})
    for address, each in pages.items():
        assert not [element for element in each.elements if element[1].get("id") == "injected"], address
    for address in "/", "/runs/1", "/violations/1", "/waivers", "/noise", "/series/1", "/alerts/1", "report":
        assert MARKUP in pages[address].text, address


def test_control_characters_and_overrides_of_direction_are_spelt_out(daemon):
    name, spelt = "é\x80\x9b\u202a\u202e\u2066\u2069", r"é\u0080\u009b\u202a\u202e\u2066\u2069"
    daemon.submit({f"{name}.yaml": logic("x")}, project=name, branch=name, suite=name)
    post(daemon, "/violations/1/waive", {"reason": name})
    texts = {address: each.source for address, each in crawl(daemon).items()}
    texts |= {form: daemon.request("GET", "/api/v1/runs/1", format=form).text for form in ("html", "junit")}
    assert not [address for address, text in texts.items() if set(name[1:]) & set(text)]
    assert all(spelt in texts[address] for address in ("/", "/runs/1", "/violations", "/waivers", "html", "junit"))


@pytest.mark.parametrize("url, is_link", [("https://ci.example.org/1?a=b&c", True), ("HTTP://ci.example.org", True),
                                          ("javascript:alert(1)", False), ("//example.org", False), ("data:,x", False)])
def test_only_a_web_address_of_a_build_is_a_link(daemon, url, is_link):
    daemon.submit(SAMPLES / "logic/good", build_url=url)
    assert (url in page(daemon, "/runs/1").links) == is_link


def test_a_form_refuses_another_site(daemon):
    daemon.submit(SAMPLES / "logic/broken")
    cookie = daemon.sign_in()
    for origin, status, waivers in ("https://example.org", 403, 0), (daemon.url, 303, 1):
        assert post(daemon, "/violations/1/waive", {"reason": "r"}, cookie | {"Origin": origin}, token=None).status == status
        assert len(daemon.items("/waivers")) == waivers


@pytest.mark.slow
def test_no_page_is_large_with_100000_findings(start_daemon):
    daemon = start_daemon(validate=False)
    files = {f"{'<' * 200}{number}.yaml": logic(*(f"{'&' * 300}{n}" for n in range(100)), padding=number).replace(": &", ": a&")
             for number in range(10)}
    run = daemon.submit(files | {"many.yaml": overflowing().replace("  - {}\n" * 1000, "", 1)})
    assert len(run["findings"]) == 100_000 and not run["truncated"]
    assert any("cursor=" in address for address in crawl(daemon, 1))


@pytest.mark.slow
def test_no_page_is_large_with_5000_series(start_daemon):
    daemon = start_daemon(validate=False)
    files = {}
    for number in range(50):
        series = {f"{'<' * 200 * (entry < 2)}{entry}": stepping()[15:35] for entry in range(100)}
        nightly = nights(series, lean=True, algorithm=f"{'&' * 1000}{number}")
        files |= {name.replace("copy", str(number)): text for name, text in nightly.items()}
    daemon.submit(files, recursive=True)
    assert [alert["series_count"] for alert in alerts(daemon)] == [5000]
    assert {"/series?cursor", "/noise?cursor", "/alerts/1?cursor"} < {each.split("=")[0] for each in crawl(daemon, 1)}


def test_thinning_2000_points_keeps_every_spike(start_daemon):
    daemon = start_daemon(validate=False)
    values = [(0.2 + night % 7 / 100, 0.001) for night in range(2000)]
    values[333], values[1001], values[1500] = (9.87, 0.001), (0.01, 0.001), (0.22, 0.5)
    daemon.submit(nights({"int": values}, first=-2000), recursive=True)
    chart = page(daemon, "/series/1")
    assert len(chart.find("rect")) < 700 and all(tip in chart.text for tip in ("Noise 9.87%", "Noise 0.01%", "Time 500 ms"))
