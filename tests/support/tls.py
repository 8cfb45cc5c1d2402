"""Certificates, and a browser's session over HTTPS, for the daemon's own TLS and for a proxy's."""
import functools
import http.client
import http.server
import ssl
import subprocess
import threading
import urllib.parse

from support import SAMPLES, kernelgate, write_files
from support.pages import FORM


def make_pair(folder, name):
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "2",
                    "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key],
                   check=True, capture_output=True)
    return certificate, key


def assert_a_session_works(browser, site, certificate, folder):
    """`site` has the `url` and `token` of an empty daemon."""
    def waive(cookie, origin):
        context = ssl.create_default_context(cafile=certificate)
        connection = http.client.HTTPSConnection(urllib.parse.urlsplit(site.url).netloc, context=context, timeout=60)
        try:
            connection.request("POST", "/violations/2/waive", "reason=Forged",
                               FORM | {"Cookie": f"{cookie['name']}={cookie['value']}", "Origin": origin})
            return connection.getresponse().status
        finally:
            connection.close()

    kernelgate("submit", "auto", SAMPLES / "logic/broken", "--server", site.url, "--ca-file", certificate,
               env={"KERNELGATE_TOKEN": site.token})
    browser.sign_in(site, "/violations/1")
    (cookie,) = browser.driver.get_cookies()
    assert (cookie["secure"], cookie["httpOnly"], cookie["sameSite"]) == (True, True, "Lax") and site.token not in cookie["value"]
    browser.find("[name=reason]").send_keys("Tuned again next week")
    browser.press("Waive")
    assert browser.driver.current_url == f"{site.url}/violations/1" and "Active" in browser.text

    write_files(folder, {"index.html": f"<link rel=icon href=data:,><main><form method=post action={site.url}/violations/2/waive>"
                                       "<input name=reason value=Forged><button>Send</button></form></main>"})
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, args=[0.02]).start()
        try:
            browser.driver.get(f"http://127.0.0.1:{other.server_port}/")
            browser.press("Send")
        finally:
            other.shutdown()
    assert "comes from another origin" in browser.text and ["403" in error for error in browser.console_errors()] == [True]
    for origin in site.url.replace("https:", "http:"), f"https://127.0.0.1:{other.server_port}", "null":
        assert waive(cookie, origin) == 403, origin

    browser.driver.get(f"{site.url}/waivers")
    assert "Tuned again next week" in browser.text and "Forged" not in browser.text
    browser.leave_by(browser.find(".account button").click)
    assert browser.find("h1").text == "Sign in" and browser.driver.get_cookies() == [] and waive(cookie, site.url) == 401
    assert ["401" in error for error in browser.console_errors()] == [True]
