"""The dashboard's reference of the API."""
import html
import json
import os
import re
import subprocess

from support import SAMPLES
from support.pages import page
from support.results import primbench


def terms(source):
    return {term: html.unescape(re.sub("<.*?>", " ", text))
            for term, text in re.findall("<dt><code>(.*?)</code></dt>(.*)", source)}


def test_it_lists_the_formats_and_the_bodies(daemon):
    listed = terms(page(daemon, "/api").source)
    (choices,) = [each["schema"]["enum"] for each in daemon.describe()["paths"]["/api/v1/runs/{id}"]["get"]["parameters"]
                  if each["name"] == "format"]
    assert len(choices) >= 8 and all(listed[name].strip() for name in choices)
    assert "One of " + " , ".join(choices) in page(daemon, "/api").text
    assert {"-T logic.tar.zst", "Idempotency-Key", "reason", "excluded"} <= listed.keys()


def test_it_says_where_a_token_comes_from_and_what_each_body_and_reply_holds(daemon):
    shown = page(daemon, "/api")
    listed = terms(shown.source)
    assert "kernelgated token create" in shown.text and "<dl class='terms'></dl>" not in shown.source
    assert re.search(r"with one of these state [^`]*?open or acknowledged acknowledged [^`]*?boolean", shown.text)
    assert {"baseline_exact", "counts.waived"} <= listed.keys() and "string or null" in listed["base_commit"]


def test_it_offers_no_value_that_the_daemon_refuses(daemon):
    text = terms(page(daemon, "/api").source)["imports"]
    assert "static" in text and "execute" not in text


def test_its_examples_work_as_they_are(daemon):
    commands = [html.unescape(each) for each in re.findall("<pre>(.*?)</pre>", page(daemon, "/api").source, re.DOTALL)]
    environment = os.environ | {"KERNELGATE_TOKEN": daemon.token, "no_proxy": "*"}
    daemon.submit({"a.json": primbench({"int": 0.1})}, suite="benchmarks")
    sent, listed, fetched, trend = (
        subprocess.run(command.replace("FOLDER", "broken"), shell=True, cwd=SAMPLES / "logic", env=environment,
                       capture_output=True, text=True, check=True).stdout for command in commands)
    assert "3 errors" in sent and listed.count('"fingerprint"') == 3 and "sarif" in fetched
    assert [row["testbed"] for row in json.loads(trend)["items"]] == ["MI300X"]
