"""Signing in, as the daemon sees it."""
import pytest
from support import SAMPLES
from support.pages import page, post


def test_a_link_from_ci_asks_for_a_token_and_then_leads_on(daemon):
    daemon.submit(SAMPLES / "logic/broken")
    form = page(daemon, "/runs/1?rule=logic.xcc", 401, token=None)
    assert "hgemm" not in form.text
    (goal,) = form.find("input", name="next")
    reply = post(daemon, "/sign-in", {"token": f" {daemon.token}\n", "next": goal["value"]}, token=None)
    assert (reply.status, reply.headers["Location"]) == (303, "/runs/1?rule=logic.xcc")
    cookie = {"Cookie": reply.headers["Set-Cookie"].split(";")[0]}
    assert "hgemm.yaml" in page(daemon, reply.headers["Location"], token=None, headers=cookie).text
    assert "Max-Age=0" in post(daemon, "/sign-out", {}, cookie, token=None).headers["Set-Cookie"]


@pytest.mark.parametrize("token", ["", " ", "wrong-token"])
def test_a_wrong_token_signs_nobody_in_and_is_not_shown(daemon, token):
    reply = post(daemon, "/sign-in", {"token": token}, token=None)
    assert reply.status == 401 and "Set-Cookie" not in reply.headers
    assert "unknown or revoked" in reply.text and "wrong-token" not in reply.text


def test_signing_in_never_leaves_the_site(daemon):
    goals = {"//other.example": "/", "https://other.example": "/", "javascript:1": "/", "/\\other.example": "/%5Cother.example",
             "/\t/other.example": "/%09/other.example", "/a\r\nSet-Cookie: b": "/a%0D%0ASet-Cookie%3A%20b"}
    for goal, location in goals.items():
        assert post(daemon, "/sign-in", {"token": daemon.token, "next": goal}, token=None).headers["Location"] == location


def test_static_files_need_no_token_and_are_cached(daemon):
    reply = daemon.request("GET", "/static/report.css", token=None)
    assert (reply.status, reply.headers.get_content_type()) == (200, "text/css")
    assert daemon.request("GET", "/static/report.css", token=None, headers={"If-None-Match": reply.headers["ETag"]}).status == 304
    assert daemon.request("GET", "/static/openapi.json", token=None).status == 404
