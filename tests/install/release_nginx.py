"""deploy/nginx.conf, with only its addresses and files changed, in front of the daemon."""
import http.client
import json
import random
import re
import socket
import ssl
import subprocess
from types import SimpleNamespace

import pytest
from support import SAMPLES, TOP, kernelgate, tar_of
from support.browser import Browser
from support.daemon import API
from support.operating import eventually
from support.tls import assert_a_session_works, make_pair

BROKEN = SAMPLES / "logic/broken"


@pytest.fixture
def proxy(daemon, tmp_path):
    make_pair(tmp_path, "gate")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = (TOP / "deploy/nginx.conf").read_text().replace("listen 443", f"listen 127.0.0.1:{port}")
    site = re.sub(r"/etc/ssl/\S+\.key", "gate.key", re.sub(r"/etc/ssl/\S+\.pem", "gate.crt", site))
    site = site.replace(":8080", f":{daemon.port}")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (tmp_path / "nginx.conf").write_text(f"daemon off; pid pid; events {{}} http {{ access_log off; {folders}\n{site} }}")
    context = ssl.create_default_context(cafile=tmp_path / "gate.crt")
    with subprocess.Popen(["/usr/sbin/nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            eventually((tmp_path / "pid").exists)
            yield SimpleNamespace(url=f"https://127.0.0.1:{port}", certificate=tmp_path / "gate.crt", token=daemon.token,
                                  connection=http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=120))
        finally:
            nginx.terminate()


def ask(proxy, method, path, body=None, **headers):
    proxy.connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    reply = proxy.connection.getresponse()
    return reply, reply.read().decode()


@pytest.mark.parametrize("chunked", [False, True])
def test_an_upload_reaches_the_spool_before_it_is_all_sent(daemon, proxy, chunked):
    body = tar_of({"a.yaml": (BROKEN / "gfx950/hgemm.yaml").read_bytes(), "padding": random.Random(1).randbytes(8 << 20)}, "w")

    def pieces():
        yield body[:4 << 20]
        eventually(lambda: sum(path.stat().st_size for path in (daemon.data_dir / "spool").rglob("*")) > 2 << 20)
        yield body[4 << 20:]

    length = {} if chunked else {"Content_Length": str(len(body))}
    reply, text = ask(proxy, "POST", f"{API}/runs", pieces(), Authorization=f"Bearer {daemon.token}", **length)
    run = json.loads(text)
    assert (reply.status, reply.headers["Location"], run["url"], run["status"]) == (201, f"{API}/runs/1", "/runs/1", "failed")


def test_submit_links_to_the_proxy(daemon, proxy):
    done = kernelgate("submit", "auto", BROKEN, "--server", proxy.url, "--ca-file", proxy.certificate,
                      env={"KERNELGATE_TOKEN": daemon.token})
    assert done.returncode == 1 and f"Report: {proxy.url}/runs/1\n" in done.stdout


def test_a_browsers_session(proxy, tmp_path):
    browser = Browser()
    try:
        assert_a_session_works(browser, proxy, proxy.certificate, tmp_path / "other")
    finally:
        browser.driver.quit()
