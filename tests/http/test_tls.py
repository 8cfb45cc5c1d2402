"""HTTPS."""
import socket
import ssl
import subprocess

import pytest
from support import SAMPLES, kernelgate
from support.daemon import kernelgated
from support.tls import make_pair


@pytest.fixture
def pair(tmp_path):
    return make_pair(tmp_path, "server")


@pytest.fixture
def secure(start_daemon, pair, tmp_path):
    return start_daemon("--tls-cert", pair[0], "--tls-key", pair[1], "--allow-path", tmp_path, "--max-client-seconds", 3)


def curl(daemon, pair, path, *arguments):
    command = ["curl", "-sS", "--noproxy", "*", "--cacert", pair[0], "-H", f"Authorization: Bearer {daemon.token}"]
    return subprocess.run([*command, *arguments, daemon.url + path], capture_output=True, text=True, check=True).stdout


def test_a_run_goes_over_https(secure, pair):
    assert secure.url.startswith("https://")
    upload = SAMPLES / "logic/good/gfx950/hgemm.yaml"
    assert '"status":"passed"' in curl(secure, pair, "/api/v1/runs?filename=gfx950/a.yaml", "-T", upload)
    assert '"status":403' in curl(secure, pair, f"/api/v1/runs?path={pair[1]}", "-X", "POST")
    done = kernelgate("submit", "auto", upload, "--server", secure.url)
    assert done.returncode == 2 and "certificate" in done.stderr


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_only_tls_1_2_and_later_is_spoken(secure, pair):
    def handshake(version):
        context = ssl.create_default_context(cafile=pair[0])
        context.set_ciphers("ALL:@SECLEVEL=0")  # or the client itself would refuse
        context.minimum_version = context.maximum_version = version
        with context.wrap_socket(socket.create_connection(("127.0.0.1", secure.port)), server_hostname="127.0.0.1") as link:
            return link.version()

    assert [handshake(ssl.TLSVersion.TLSv1_2), handshake(ssl.TLSVersion.TLSv1_3)] == ["TLSv1.2", "TLSv1.3"]
    for version in ssl.TLSVersion.TLSv1, ssl.TLSVersion.TLSv1_1:
        with pytest.raises((ssl.SSLEOFError, ssl.SSLZeroReturnError, ConnectionError)):
            handshake(version)


def test_plain_http_and_a_stalled_handshake_are_dropped(secure):
    for opening in b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n", b"\x16\x03\x01\x02\x00\x01":
        with socket.create_connection(("127.0.0.1", secure.port), timeout=60) as link:
            link.sendall(opening)
            try:
                assert b"HTTP" not in link.makefile("rb").read()
            except ConnectionResetError:
                pass


def test_a_bad_pair_is_named_at_start(tmp_path, pair):
    certificate, key = pair
    for given, words in [((key, key), "no PEM certificate"), ((certificate, certificate), "no PEM key"),
                         ((certificate, make_pair(tmp_path, "other")[1]), "is not the key"),
                         ((certificate, tmp_path / "absent"), "absent: No such file")]:
        done = kernelgated("--listen=127.0.0.1:0", "--data-dir", tmp_path / "data", "--tls-cert", given[0], "--tls-key", given[1])
        assert done.returncode == 1 and words in done.stderr
