"""The dashboard's reference of the API."""
import html
import os
import re
import subprocess

from support import SAMPLES
from support.pages import page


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


def test_it_offers_no_value_that_the_daemon_refuses(daemon):
    text = terms(page(daemon, "/api").source)["imports"]
    assert "static" in text and "execute" not in text


def test_its_examples_work_as_they_are(daemon):
    commands = [html.unescape(each) for each in re.findall("<pre>(.*?)</pre>", page(daemon, "/api").source, re.DOTALL)]
    environment = os.environ | {"KERNELGATE_TOKEN": daemon.token, "no_proxy": "*"}
    sent, listed, fetched = (subprocess.run(command.replace("FOLDER", "broken"), shell=True, cwd=SAMPLES / "logic",
                                            env=environment,
                                            capture_output=True, text=True, check=True).stdout for command in commands)
    assert "3 errors" in sent and listed.count('"fingerprint"') == 3 and "sarif" in fetched
