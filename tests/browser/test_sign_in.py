"""Signing in, as the daemon sees it."""
import sqlite3
from contextlib import closing

import pytest
from support import SAMPLES
from support.daemon import API
from support.pages import Page, page, post
from support.tls import assert_a_session_works, make_pair


def test_a_link_from_ci_asks_for_a_token_and_then_leads_on(daemon):
    daemon.submit(SAMPLES / "logic/broken")
    form = page(daemon, "/runs/1?rule=logic.xcc", 401, token=None)
    assert "hgemm" not in form.text
    (goal,) = form.find("input", name="next")
    reply = post(daemon, "/sign-in", {"token": f" {daemon.token}\n", "next": goal["value"]}, token=None)
    assert (reply.status, reply.headers["Location"]) == (303, "/runs/1?rule=logic.xcc")
    cookie = {"Cookie": reply.headers["Set-Cookie"].split(";")[0]}
    assert "hgemm.yaml" in page(daemon, reply.headers["Location"], token=None, headers=cookie).text


@pytest.mark.slow
def test_a_session_over_tls(browser, start_daemon, tmp_path):
    certificate, key = make_pair(tmp_path, "server")
    assert_a_session_works(browser, start_daemon("--tls-cert", certificate, "--tls-key", key), certificate, tmp_path / "other")


def is_signed_in(daemon, cookie):
    return daemon.request("GET", f"{API}/runs", token=None, headers=cookie).status == 200


def test_signing_out_ends_that_session_and_no_other(daemon):
    cookie, other = daemon.sign_in(), daemon.sign_in()
    assert "Max-Age=0" in post(daemon, "/sign-out", {}, cookie, token=None).headers["Set-Cookie"]
    daemon.stop()
    daemon.start()
    assert not is_signed_in(daemon, cookie) and is_signed_in(daemon, other)
    post(daemon, "/sign-in", {"token": daemon.token}, other, token=None)
    assert not is_signed_in(daemon, other)


def test_a_cookie_is_no_token_and_is_not_stored(daemon):
    name, secret = daemon.sign_in()["Cookie"].split("=")
    assert daemon.request("GET", f"{API}/runs", token=secret).status == 401
    assert not is_signed_in(daemon, {"Cookie": f"{name}={daemon.token}; kernelgate={daemon.token}"})
    assert secret.encode() not in b"".join(path.read_bytes() for path in daemon.data_dir.glob("kernelgate.db*"))


@pytest.mark.parametrize("table", ["token", "session"])
def test_a_session_ends_with_its_own_time_or_its_tokens(daemon, table):
    cookie = daemon.sign_in(daemon.create_token("read", more_flags=["--expires=1d"]))
    assert is_signed_in(daemon, cookie)
    with closing(sqlite3.connect(daemon.data_dir / "kernelgate.db")) as database, database:
        database.execute(f"UPDATE {table} SET expires = expires - 30 * 24 * 3600")
    assert not is_signed_in(daemon, cookie)


def test_two_daemons_on_one_host_keep_their_cookies_apart(start_daemon):
    daemons = start_daemon(), start_daemon()
    jar = dict(daemon.sign_in()["Cookie"].split("=") for daemon in daemons)
    both = {"Cookie": "; ".join(f"{name}={secret}" for name, secret in jar.items())}
    assert [is_signed_in(daemon, both) for daemon in daemons] == [True, True]


def test_a_form_that_is_sent_signed_out_waits_for_a_token_that_may_send_it(daemon):
    daemon.submit(SAMPLES / "logic/broken")
    fields = {"reason": "Known <b>'fault'</b>\r\nsince May", "expires": "2999-01-01", "next": "/violations/1"}
    for token, words in (None, "signed out"), ("wrong", "unknown or revoked"), (daemon.create_token("write"), "role admin"):
        reply = post(daemon, "/violations/1/waive", fields | ({"token": token} if token else {}), token=None)
        form = Page(reply.text)
        assert reply.status == 401 and words in form.text and "Set-Cookie" not in reply.headers
        assert form.find("form", action="/violations/1/waive") and not daemon.items("/waivers")
        assert {field["name"]: field["value"] for field in form.find("input", type="hidden")} == fields
    signed = fields | {"token": daemon.token}
    assert post(daemon, "/violations/1/waive", signed, {"Origin": "https://example.org"}, token=None).status == 403
    assert "Set-Cookie" in post(daemon, "/violations/1/waive", signed, token=None).headers
    [waiver] = daemon.items("/waivers")
    assert (waiver["author"], waiver["reason"].split()) == ("admin", fields["reason"].split())


def test_a_download_link_asks_a_browser_to_sign_in_and_gives_a_program_json(start_daemon):
    daemon = start_daemon(validate=False)
    link, browser = f"{API}/runs/1?format=sarif", {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
    assert page(daemon, link, 401, token=None, headers=browser).find("input", name="next", value=link)
    assert "no run 1" in page(daemon, link, 404, token=None, headers=browser | daemon.sign_in()).text
    assert daemon.request("GET", link, token=None).json["status"] == 401
    assert daemon.request("GET", link, token="wrong", headers=browser).json["status"] == 401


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
