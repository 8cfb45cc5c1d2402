"""A start either is announced, or fails with its cause."""
import select
import socket

import pytest
from support import TOP
from support.operating import run_daemon


@pytest.fixture
def manager(tmp_path, monkeypatch):
    """The socket on which systemd would listen."""
    monkeypatch.chdir(tmp_path)  # the whole path may be too long for an address
    monkeypatch.setenv("NOTIFY_SOCKET", "/proc/self/cwd/notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listening:
        listening.bind("notify")
        listening.settimeout(30)
        yield listening


def test_systemd_is_told_once_the_daemon_serves(manager, start_daemon):
    start_daemon()
    assert manager.recv(100) == b"READY=1"
    settings = dict(line.split("=", 1) for line in (TOP / "deploy/kernelgated.service").read_text().splitlines() if "=" in line)
    assert settings["Type"] == "notify" and "AF_UNIX" in settings["RestrictAddressFamilies"]


def test_systemd_is_not_told_that_a_failed_start_went_well(manager):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_daemon("--listen", f"127.0.0.1:{taken.getsockname()[1]}")
    assert done.returncode == 1 and "Address already in use" in done.stderr
    assert select.select([manager], [], [], 0)[0] == []


@pytest.mark.parametrize("value, cause", [("none", "No such file"), ("team=", "No such file"), ("file", "Not a directory"),
                                          ("team=loop", "Too many levels")])
def test_a_folder_that_cannot_be_allowed_is_named_with_the_cause(tmp_path, monkeypatch, value, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    (tmp_path / "loop").symlink_to("loop")
    done = run_daemon("--listen", "127.0.0.1:0", "--allow-path", value)
    assert done.returncode == 1 and f"--allow-path {value}: {cause}" in done.stderr
