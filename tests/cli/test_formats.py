"""The report formats, as the services that read them need them."""
import gzip
import hashlib
import json
import os
import random
import re
import subprocess
import urllib.parse
from xml.etree import ElementTree

import jsonschema
import pytest
from support import BUILD, SHARED, kernelgate, needs_shared, write_files
from support.pages import Page

AWKWARD = ["<a href='x'>&amp;\"</a>", "two\nlines\r\n::error::x", "größe 核 🙂", "100%,a:b {0}", "bell\a\x1b[2J\ufffe", "]]>"]
RUN = {"id": 7, "url": "https://gate.example.com/runs/7", "project": "blas", "branch": "pr/3", "suite": "lib", "baseline": 5}


def finding(path="a.yaml", severity="error", **members):
    made = {"rule": "input.invalid-yaml", "severity": severity, "path": path, "line": 3, "column": None, "count": 1,
            "subject": "", "message": "it is broken"} | members
    return made | {"fingerprint": hashlib.sha256(repr(made).encode()).hexdigest()}


def report(findings, **members):
    errors = sum(f["severity"] == "error" for f in findings)
    counts = {"errors": errors, "warnings": len(findings) - errors}
    if any("new" in f for f in findings):
        counts |= {"new": sum(f["new"] for f in findings), "fixed": 0, "waived": sum(f.get("waived", 0) for f in findings)}
    return {"checker": "tensile-logic", "target": "lib", "status": "failed" if errors else "passed", "error": None,
            "options": {}, "summary": {}, "counts": counts, "truncated": False, "findings": findings} | members


def render(form, made, *prefix):
    done = subprocess.run([BUILD / "tests/cli/render", form, *prefix], input=json.dumps(made).encode(), capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def sarif_run(made, *prefix):
    return json.loads(render("sarif", made, *prefix))["runs"][0]


def uri_of(result):
    return result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]


def cases(made):
    return list(ElementTree.fromstring(render("junit", made)).iter("testcase"))


CLEAN = report([])
UNCHECKED = report([], status="error", error="no {logic} file <here>")
UNFINISHED = report([], status="running", **RUN)
COMPARED = report([finding("known.yaml", new=False), finding("new.yaml", new=True, column=4),
                   finding("waived.yaml", new=True, waived=True), finding("warned.yaml", "warning", new=True, line=None)], **RUN)
# The one error that is listed is waived, and two more were cut off.
TRUNCATED = report([finding(new=False, waived=True)], truncated=True,
                   counts={"errors": 3, "warnings": 0, "new": 0, "fixed": 0, "waived": 1})
ODD = report([finding(text, message=text, subject=text, count=2) for text in AWKWARD] + [finding(".", rule="later.rule")],
             target=AWKWARD[1])
REPORTS = {"clean": CLEAN, "unchecked": UNCHECKED, "unfinished": UNFINISHED, "compared": COMPARED, "truncated": TRUNCATED,
           "odd": ODD}


def validate(form, text):
    if form == "sarif":
        schema = json.loads((SHARED / "data/schemas/sarif-2.1.0.schema.json").read_text())
        jsonschema.Draft4Validator(schema).validate(json.loads(text))
        for result in json.loads(text)["runs"][0].get("results", []):
            assert re.fullmatch(r"([A-Za-z0-9._~/-]|%[0-9A-F]{2})+", uri_of(result))
    else:
        subprocess.run(["xmllint", "--noout", "--schema", SHARED / "data/schemas/junit-10.xsd", "-"], input=text.encode(),
                       check=True)


@needs_shared
@pytest.mark.parametrize("form", ["sarif", "junit"])
@pytest.mark.parametrize("name", REPORTS)
def test_every_kind_of_report_validates(form, name):
    validate(form, render(form, REPORTS[name]))


@needs_shared
@pytest.mark.parametrize("form", ["sarif", "junit"])
def test_awkward_names_on_disk_validate(form, tmp_path):
    invalid = os.fsdecode(b"caf\xe9\xff")
    names = [name.replace("/", "") + ".yaml" for name in [*AWKWARD, invalid]]
    write_files(tmp_path, {name: "[" for name in names})
    found = kernelgate("check", "tensile-logic", tmp_path, "--format", form, "--path-prefix", invalid)
    assert found.stdout.count('"ruleId"' if form == "sarif" else "<failure") == len(names)
    validate(form, found.stdout)
    refused = kernelgate("check", "tensile-logic", tmp_path, "--format", form, "--baseline", "".join(names))
    assert "caf\\" in refused.stdout
    validate(form, refused.stdout)


@pytest.mark.parametrize("made, why", [(UNCHECKED, "logic"), (UNFINISHED, "has not ended")])
def test_a_run_without_a_verdict_looks_clean_in_no_format(made, why):
    run = sarif_run(made)
    assert "results" not in run and run["invocations"][0]["executionSuccessful"] is False
    assert why in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    (case,) = cases(made)
    assert why in case.find("error").text
    (entry,) = json.loads(render("codequality", made))
    assert entry["severity"] == "blocker" and why in entry["description"]
    assert re.fullmatch(f"::error title=kernelgate::.*{why}.*\n", render("github", made))
    for text in render("markdown", made), render("text", made):
        assert why in text and "passed" not in text and "✅" not in text
    html = Page(render("html", made))
    assert "passed" not in html.text and (why in html.text or "no verdict yet" in html.text)


def test_a_clean_run_says_so_in_every_format():
    assert sarif_run(CLEAN)["results"] == []
    assert [[child.tag for child in case] for case in cases(CLEAN)] == [["system-out"]]
    assert render("codequality", CLEAN) == "[]\n"
    assert render("github", CLEAN) == ""
    assert render("markdown", CLEAN).startswith("### ✅ tensile-logic passed\n")
    assert "tensile-logic passed" in Page(render("html", CLEAN)).text


def test_errors_that_were_cut_off_show_in_every_format():
    assert "2 more findings" in sarif_run(TRUNCATED)["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    assert [case[0].tag for case in cases(TRUNCATED)] == ["skipped", "failure"]
    assert [entry["check_name"] for entry in json.loads(render("codequality", TRUNCATED))] == ["kernelgate.truncated"]
    for form in "github", "markdown", "text", "html":
        assert "failed" in render(form, TRUNCATED) and "only 1 findings are kept" in render(form, TRUNCATED)


def test_a_json_report_reads_back_with_every_character_and_kind_of_value():
    texts = [*AWKWARD, "".join(map(chr, range(1, 0x100))), "", "\\"]
    made = report([finding(message=text, subject=text, new=True, waived=False) for text in texts],
                  summary={"texts": texts, "values": [None, True, False, -1, 2 ** 62, 0.1, 1.0, {}, []]})
    assert json.dumps(json.loads(render("json", made)), sort_keys=True) == json.dumps(made, sort_keys=True)


def test_sarif_has_new_results_first_and_no_waived_ones():
    run = sarif_run(COMPARED, "./lib/")
    assert [(uri_of(r), r["level"], r["baselineState"]) for r in run["results"]] == [
        ("lib/new.yaml", "error", "new"), ("lib/warned.yaml", "warning", "new"), ("lib/known.yaml", "error", "unchanged")]


def test_sarif_gives_a_line_hash_only_where_the_upload_action_computes_none():
    lined, whole_file = (COMPARED["findings"][index]["fingerprint"] for index in (1, 3))
    results = sarif_run(COMPARED)["results"][:2]
    assert [(r["locations"][0]["physicalLocation"].get("region"), r["partialFingerprints"]) for r in results] == [
        ({"startLine": 3, "startColumn": 4}, {"kernelgate/v1": lined}),
        (None, {"kernelgate/v1": whole_file, "primaryLocationLineHash": whole_file})]


def test_sarif_keeps_awkward_text_and_points_at_the_right_rule():
    run = sarif_run(ODD)
    assert [urllib.parse.unquote(uri_of(r)) for r in run["results"]] == [*AWKWARD, "."]
    assert run["results"][3]["message"]["text"] == "100%,a:b {{0}}"
    assert all(run["tool"]["driver"]["rules"][r["ruleIndex"]]["id"] == r["ruleId"] for r in run["results"])


def test_the_sarif_category_follows_the_check_and_not_who_ran_it():
    def category(made, *prefix):
        return sarif_run(made, *prefix)["automationDetails"]["id"]

    assert category(report([], target="./lib/")) == category(report([], target="upload", **RUN))
    assert category(report([], target="./lib/")) == "kernelgate/tensile-logic/lib/"
    assert category(report([], target="/tmp/a"), "x/y") == category(report([], **RUN), "x/y/")
    others = [report([], target="other"), report([], checker="tensile-index"), report([], options={"architecture": "gfx942"})]
    assert len({category(made) for made in [CLEAN, *others]}) == 4


@pytest.mark.parametrize("prefix, path, expected", [
    ("lib/x", "a.yaml", "lib/x/a.yaml"), ("lib/x/a.yaml", "a.yaml", "lib/x/a.yaml"), ("library", "library", "library/library"),
    (".", "a.yaml", "a.yaml"), ("", "a.yaml", "a.yaml"), ("lib", ".", "lib")])
def test_the_prefix_may_name_a_file_target_or_its_folder(prefix, path, expected):
    assert json.loads(render("json", report([finding(path)]), prefix))["findings"][0]["path"] == expected


def test_junit_has_a_case_for_each_finding_and_totals_that_agree():
    suite = ElementTree.fromstring(render("junit", COMPARED))[0]
    assert [(case.get("name"), case[0].tag) for case in suite] == [
        ("new.yaml", "failure"), ("warned.yaml", "system-out"), ("known.yaml", "failure"), ("waived.yaml", "skipped")]
    assert [suite.get(total) for total in ("tests", "failures", "errors", "skipped")] == ["4", "2", "0", "1"]
    assert suite[0][0].text.startswith("new.yaml:3: it is broken\n")


def test_junit_names_are_unique_and_do_not_move_with_lines():
    def names(shift):
        return [case.get("name") for case in cases(report([finding(path, line=line + shift) for line, path in enumerate(paths)]))]

    paths = ["a", "a", "a (2)", "b\x01", "b\\x01"]
    assert len(set(names(1))) == len(paths) and names(1) == names(50)


def test_code_quality_has_the_required_members_and_no_waived_finding():
    entries = json.loads(render("codequality", COMPARED, "lib"))
    assert [(entry["severity"], entry["location"]["lines"]["begin"]) for entry in entries] == [
        ("major", 3), ("major", 3), ("minor", 1)]
    assert re.fullmatch("[0-9a-f]{64}", entries[0].pop("fingerprint"))
    assert entries[0] == {"description": "it is broken", "check_name": "input.invalid-yaml", "severity": "major",
                          "location": {"path": "lib/known.yaml", "lines": {"begin": 3}}}


def test_annotations_come_new_first_and_one_to_a_line():
    assert render("github", COMPARED).splitlines() == [
        "::error file=new.yaml,line=3,col=4,title=input.invalid-yaml::it is broken",
        "::warning file=warned.yaml,title=input.invalid-yaml::it is broken",
        "::notice title=kernelgate::1 more findings are not listed. tensile-logic failed: 3 errors, 1 warning "
        "(3 new, 0 fixed, 1 waived)"]
    no_new_error = report([finding("known.yaml", new=False), finding("warned.yaml", "warning", new=True)])
    assert render("github", no_new_error).splitlines() == [
        "::warning file=warned.yaml,line=3,title=input.invalid-yaml::it is broken",
        "::error file=known.yaml,line=3,title=input.invalid-yaml::it is broken (known)"]
    lines = render("github", ODD).splitlines()
    assert len(lines) == len(ODD["findings"])
    assert lines[1].endswith("::two%0Alines%0D%0A::error::x")
    assert lines[3] == "::error file=100%25%2Ca%3Ab {0},line=3,title=input.invalid-yaml::100%25,a:b {0}"


@pytest.mark.parametrize("form, lines", [("text", 10), ("github", 12)])
def test_the_end_of_a_log_shows_the_new_error(form, lines):
    others = [finding(f"{i}.yaml", severity, rule=f"later.rule-{i % 20}", new=new, waived=waived) for i in range(100)
              for severity, new, waived in [("error", False, False), ("warning", True, False), ("error", True, True)]]
    text = render(form, report([finding("added.yaml", new=True), *others], **RUN))
    assert "added.yaml" in "".join(text.splitlines()[-lines:])


def test_text_ends_with_what_matters_most():
    assert re.findall(r"(\w+)\.yaml", render("text", COMPARED)) == ["waived", "known", "warned", "new"]
    alone = report([finding("error.yaml"), finding("warning.yaml", "warning")])
    assert re.findall(r"(\w+)\.yaml", render("text", alone)) == ["warning", "error"]


def test_markdown_links_the_run_and_folds_what_is_not_new():
    text = render("markdown", COMPARED)
    assert "[Full report](https://gate.example.com/runs/7)" in text
    assert text.index("new.yaml:3") < text.index("<details>") < text.index("known.yaml:3") < text.index("waived.yaml:3")


def test_checked_text_is_only_text_in_markdown():
    text = render("markdown", report([finding("a|b_c.yaml", message="<img src=x>\n![i](http://x) `c` @all _u_ \\")]))
    assert r"| a\|b_c.yaml:3 | &lt;img src=x&gt;\\x0a!\[i\](http\://x) \`c\` @&#8203;all \_u\_ \\ |" in text.splitlines()


def test_html_is_one_file_with_new_findings_first_and_their_remedy():
    html = Page(render("html", COMPARED, "lib"))
    assert html.links == [RUN["url"]] and [link["href"] for link in html.find("link")] == ["data:,"]
    assert not html.find("script") and not html.find("img") and not re.search(r"url\(|@import", html.source)
    assert re.findall(r"lib/(\w+)\.yaml", html.text) == ["new", "warned", "known", "waived"]
    assert len(html.find("p", class_="remedy")) == 4


def test_checked_text_is_only_text_in_html():
    html = Page(render("html", ODD))
    assert html.links == [] and html.text.count(AWKWARD[0]) == 2 and "later.rule" in html.text


def test_html_gives_one_cause_a_few_lines_and_folds_the_rest_of_other_rules():
    def rows(rule):
        html = Page(render("html", report([finding(f"{i}.dat", rule=rule) for i in range(400)])))
        return len(html.find("li")), re.search(r"and (\d+) more", html.text)[1]

    assert rows("layout.stale-uncompressed-dat") == (3, "397")
    assert rows("input.invalid-yaml") == (400, "390")


def test_checked_text_cannot_command_a_runner_through_the_text_report():
    text = render("text", report([finding(" ::stop-commands::x", message="##vso[task.complete] ##[error] \x1b[2J\n::x::")]))
    assert not re.search(r"(?m)^\s*::|##\[|##vso\[|\x1b", text) and "task.complete" in text


@pytest.mark.slow
@pytest.mark.parametrize("count, message_bytes", [(26000, 5), (10000, 1000)])
def test_a_huge_report_stays_within_each_service_s_limits(count, message_bytes):
    noise = random.Random(1).randbytes
    findings = [finding(f"{i}.yaml", rule=f"later.rule-{i % 40}", message=noise(message_bytes).hex(), new=i == count - 1)
                for i in range(count)]
    made = report(findings)
    texts = {form: render(form, made) for form in ("sarif", "junit", "github", "markdown", "html")}
    assert len(json.loads(texts["sarif"])["runs"][0]["results"]) <= 25000
    assert len(gzip.compress(texts["sarif"].encode(), 1)) < 10_000_000
    assert len(texts["junit"]) < 30_000_000 and len(texts["markdown"]) < 65536 and texts["github"].count("\n") < 100
    assert len(texts["html"].encode()) < 500_000
    assert all(f"{count - 1}.yaml" in text for text in texts.values())
    assert all(re.search(r"\d+ more", texts[form]) for form in ("sarif", "github", "markdown"))
    assert message_bytes < 1000 or "more findings are not listed" in texts["junit"]
