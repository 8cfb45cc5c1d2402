"""What a path request can reach, and what a worker can do."""
import io
import json
import os
import re
import shutil
import signal
import subprocess
import tarfile
import time
from pathlib import Path

import pytest
from support import BUILD, SAMPLES, write_files
from support.daemon import API
from support.nki import FAMILY, dataset, found
from support.operating import hold_worker
from support.packages import package_of
from support.solutions import SLOW, logic

COPIES_OFF = "logic.copied-file:off"
NO_LANDLOCK, FIRST_LANDLOCK = ((BUILD / "tests/tools/with_landlock", version) for version in "01")
# Landlock would hide a fault in the daemon's own checks, and not every kernel has it.
with_and_without_landlock = pytest.mark.parametrize("launcher", [(), NO_LANDLOCK], ids=["landlock", "without"])
with_new_and_first_landlock = pytest.mark.parametrize("launcher", [(), FIRST_LANDLOCK], ids=["newest", "first"])


def refusal(daemon, **query):
    return daemon.submit(expect=403, **query)["detail"]


def require(daemon, protection):
    if f"{protection} on" not in daemon.log:
        pytest.skip(f"this kernel has no {protection}")


@pytest.fixture
def top(tmp_path):
    """`open` is to be allowed. Each tree outside it has a fault that would show if it were read."""
    write_files(tmp_path, {"open/good/a.yaml": logic(), "open-not/a.yaml": logic("outside"), "closed/a.yaml": logic("outside")})
    links = {"absolute": tmp_path / "closed", "relative": "../closed", "dangling": "../none", "inner": "good"}
    for name, target in links.items():
        (tmp_path / "open" / name).symlink_to(target)
    return tmp_path


def test_path_requests_are_off_by_default(daemon, top):
    assert "--allow-path" in refusal(daemon, path=top / "open/good")


def test_a_path_or_option_file_cannot_leave_its_folder(start_daemon, top):
    daemon = start_daemon("--allow-path", top / "open")
    ways_out = ["closed", "open-not", "open/..", "open/../closed", "open/good/../../closed/a.yaml", "open/absolute",
                "open/relative/a.yaml", "open/dangling", "open/none/../../closed", "closed/../open/good", "open/relative/..",
                "none", "open//../closed/."]
    file_options = [(checker["name"], option["name"]) for checker in daemon.items("/checkers")
                    for option in checker["options"] if option["kind"] == "path"]
    assert len(file_options) >= 4
    for way in [*(f"{top}/{way}" for way in ways_out), "open/good", "", "/", f"/proc/self/root{top}/closed"]:
        assert "path must" in refusal(daemon, path=way)
        for checker, option in file_options if way else ():
            assert option in refusal(daemon, path=top / "open/good", checker=checker, **{option: way})
    for name in "target", "filename", *(option for _, option in file_options):
        for way in "../order.json", top / "closed":
            assert name in daemon.submit({"a.yaml": logic()}, expect=400, **{name: way})["detail"]
    daemon.submit(path=top / "open", target="../closed", expect=400)
    assert daemon.items("/runs") == []
    for way in "open/good", "open/inner", "open/good/../good/":
        assert daemon.submit(path=f"{top}/{way}")["status"] == "passed"


@with_and_without_landlock
def test_a_link_in_a_tree_that_leaves_the_boundary_is_dangling(start_daemon, top, launcher):
    daemon = start_daemon("--allow-path", top / "open", launcher=launcher)
    (top / "open/good/b.yaml").symlink_to(top / "closed/a.yaml")
    runs = [daemon.submit(top / "open/good"), daemon.submit(path=top / "open/good"), daemon.submit(path=top / "open")]
    runs += [daemon.submit(source, path=path, target="absolute", checker="tensile-logic")
             for source, path in ((top / "open", None), (None, top / "open"))]
    assert not [run for run in runs if run["status"] == "passed" or "outside" in json.dumps(run["findings"])]

    root = dataset(top / "open/nki", {".nkb_hygiene": f"registry: {top / 'closed'}\n"})
    (root / FAMILY / "notes.md").symlink_to(top / "closed/a.yaml")
    for run in daemon.submit(path=root), daemon.submit(root):
        assert {("input.unreadable", f"{FAMILY}/notes.md"), ("nki.registry-unavailable", ".")} <= set(found(run))


@with_and_without_landlock
def test_a_folder_that_becomes_a_link_while_queued_is_not_followed(start_daemon, top, launcher):
    daemon = start_daemon("--allow-path", top / "open", "--workers", 1, launcher=launcher)
    blocker = daemon.submit(SLOW, wait=0)
    hold_worker(daemon)
    queued = daemon.submit(path=top / "open/good", wait=0)
    shutil.rmtree(top / "open/good")
    (top / "open/good").symlink_to(top / "closed")
    daemon.api("DELETE", f"/runs/{blocker['id']}")
    assert "does not exist" in daemon.get(f"/runs/{queued['id']}", wait=60)["error"]


def test_a_projects_token_reaches_only_its_own_folders(start_daemon, top):
    daemon = start_daemon("--allow-path", f"team/lib={top / 'open'}", "--allow-path", f"b={top / 'closed'}",
                          "--allow-path", top / "open-not")
    token = daemon.create_token("write", "team/lib")
    assert daemon.submit(path=top / "open/good", token=token)["status"] == "passed"
    for other in "closed", "open-not", "open/absolute":
        refusal(daemon, path=top / other, token=token)
        refusal(daemon, path=top / "open/good", known_bugs=top / other / "a.yaml", token=token)
        assert daemon.submit(path=top / other)["status"] == "failed"


@with_and_without_landlock
@pytest.mark.parametrize("allow_everything", [False, True], ids=["parent", "root"])
def test_the_data_folder_is_out_of_reach_inside_an_allowed_one(start_daemon, top, launcher, allow_everything):
    daemon = start_daemon("--allow-path", "/" if allow_everything else top, launcher=launcher)
    data = write_files(daemon.data_dir, {"spool/other/a.yaml": logic("outside")})
    (top / "open/data").symlink_to(data)
    for way in top, data, data / "kernelgate.db", data / "admin.token", data / "spool/other", top / "open/data/spool":
        assert "data folder" in refusal(daemon, path=way)
        assert "data folder" in refusal(daemon, path=top / "open/good", known_bugs=way)
    (top / "open/good/b.yaml").symlink_to(data / "spool/other/a.yaml")
    assert [finding["rule"] for finding in daemon.submit(path=top / "open/good")["findings"]] == ["input.unreadable"]
    assert "does not exist" in daemon.submit(path=top / "open", target="data/spool/other")["error"]
    root = dataset(top / "nki", {".nkb_hygiene": f"registry: {data / 'spool'}\n"})
    assert ("nki.registry-unavailable", ".") in found(daemon.submit(path=root))
    assert daemon.submit(path=top / "open/absolute")["findings"][0]["subject"] == "outside"


def test_an_allowed_folder_inside_the_data_folder_works(start_daemon, tmp_path):
    inbox = write_files(tmp_path / "daemon-0/inbox", {"a.yaml": logic()})
    daemon = start_daemon("--allow-path", inbox)
    assert inbox.parent == daemon.data_dir and daemon.submit(path=inbox)["status"] == "passed"


@pytest.mark.parametrize("kind", ["tar", "zip", "deb", "rpm"])
@with_new_and_first_landlock
def test_a_confined_worker_unpacks_every_kind_with_its_links(start_daemon, launcher, tmp_path, kind):
    daemon = start_daemon(launcher=launcher)
    tree = write_files(tmp_path / "tree", {"opt/one/a.yaml": logic("x"), "opt/two/é.txt": ""})
    os.link(tree / "opt/one/a.yaml", tree / "opt/two/b.yaml")
    (tree / "opt/two/c.yaml").symlink_to("b.yaml")
    findings = daemon.submit(package_of(tree, kind), checker="tensile-logic", rule_severity=COPIES_OFF)["findings"]
    assert len(findings) == 3 and len({finding["message"] for finding in findings}) == 1


def tar_with_links(*entries):
    """Each entry is a name with the bytes of a file, or with the text of a hard link's target."""
    body = io.BytesIO()
    with tarfile.open(fileobj=body, mode="w") as archive:
        for name, content in entries:
            entry = tarfile.TarInfo(name)
            if isinstance(content, str):
                entry.type, entry.linkname, content = tarfile.LNKTYPE, content, b""
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return body.getvalue()


@with_new_and_first_landlock
def test_a_hard_link_keeps_its_data_when_another_of_its_names_is_replaced(start_daemon, launcher):
    good, broken = logic().encode(), logic("x").encode()
    body = tar_with_links(("a/f.yaml", broken), ("b/f.yaml", "a/f.yaml"), ("b/g.yaml", "b/f.yaml"), ("c/f.yaml", "b/g.yaml"),
                          ("a/f.yaml", good), ("d/f.yaml", "a/f.yaml"), ("c/f.yaml", good))
    findings = start_daemon(launcher=launcher).submit(body, checker="tensile-logic", rule_severity=COPIES_OFF)["findings"]
    assert [finding["path"] for finding in findings] == ["b/f.yaml", "b/g.yaml"]


def test_copies_made_in_place_of_hard_links_count_as_unpacked(start_daemon):
    daemon = start_daemon("--max-unpacked-bytes", 100_000, launcher=FIRST_LANDLOCK)
    require(daemon, "Landlock")
    body = tar_with_links(("a/f", bytes(40_000)), ("b/f", "a/f"), ("c/f", "a/f"))
    assert "Landlock on (ABI 1)" in daemon.log and "more than 100000 bytes" in daemon.submit(body)["error"]


def test_the_log_says_which_protections_are_in_force(start_daemon):
    daemon = start_daemon("--max-run-seconds", 77, launcher=NO_LANDLOCK)
    assert len(re.findall(r"workers: Landlock OFF .*, seccomp on, memory limit .*, deadline 77 s\n", daemon.log)) == 1


def test_a_real_worker_is_filtered_and_has_none_of_the_daemons_files_or_variables(start_daemon, monkeypatch):
    monkeypatch.setenv("DEPLOY_KEY", "hunter2")
    daemon = start_daemon()
    require(daemon, "seccomp")
    run = daemon.submit(SLOW, wait=0)
    worker, deadline = Path(f"/proc/{daemon.worker_pid()}"), time.monotonic() + 30
    while not list(daemon.data_dir.glob("spool/*/work/*")) and time.monotonic() < deadline:
        time.sleep(0.002)
    os.kill(int(worker.name), signal.SIGSTOP)

    def filters(process):
        return int(re.search(r"Seccomp_filters:\t(\d+)", (process / "status").read_text())[1])

    assert filters(worker) == filters(Path("/proc/self")) + 1 and b"hunter2" not in (worker / "environ").read_bytes()
    assert not re.search(r"socket:|kernelgate\.db", subprocess.check_output(["ls", "-l", worker / "fd"], text=True))
    daemon.request("DELETE", f"{API}/runs/{run['id']}")


def try_as_worker(daemon, attempts, **order):
    """Each attempt's outcome, in a process that is confined as a worker is, for a run called `own`."""
    own = write_files(daemon.data_dir / "spool/own", {"order.json": json.dumps(order), "part-0": "", "work/a": ""})
    command = [*daemon.launcher, BUILD / "tests/tools/confined", own, "--data-dir", daemon.data_dir, *daemon.flags]
    done = subprocess.run(command, input="\n".join(attempts) + "\n", capture_output=True, text=True, check=True)
    return dict(zip(attempts, done.stdout.split(), strict=True))


@pytest.mark.parametrize("aim", [None, "open", ".", "daemon-0"], ids=["upload", "path", "above-the-data", "at-the-data"])
@with_new_and_first_landlock
def test_a_worker_cannot_read_the_database_or_another_run(start_daemon, launcher, top, aim):
    write_files(top, {"policy/hygiene": "registry: ../names\n", "names/a.md": "", "policy/other": ""})
    daemon = start_daemon("--allow-path", top, "--hygiene-file", top / "policy/hygiene", launcher=launcher)
    require(daemon, "Landlock")
    data = write_files(daemon.data_dir, {"spool/other/part-0": ""})
    private = ["", "kernelgate.db", "kernelgate.db-wal", "admin.token", "spool", "spool/other", "spool/other/part-0"]
    denied = [f"read {data / name}" for name in private] + ["read /etc/passwd", f"read /proc/{daemon.process.pid}/environ"]
    denied += [f"{action} {path}" for action in ("write", "remove")
               for path in (data / "kernelgate.db", data / "spool/own/order.json", top / "open/good/a.yaml")]
    allowed = [f"read {path}" for path in (data / "spool/own/part-0", top / "policy/hygiene", top / "names", top / "names/a.md")]
    allowed += [f"write {data}/spool/own/work/b", f"remove {data}/spool/own/work/a"]
    (allowed if aim else denied).extend([f"read {top}/open/good/a.yaml", f"read {top}/open", f"read {top}/policy/other"])
    place = {"value": str(top / aim), "boundary": str(top), "path": aim} if aim else {}
    outcomes = try_as_worker(daemon, denied + allowed, checker="auto", path=place)
    assert outcomes == dict.fromkeys(denied, "EACCES") | dict.fromkeys(allowed, "ok")


def test_a_worker_of_another_checker_cannot_read_the_confidential_names(start_daemon):
    daemon = start_daemon("--registry-dir", SAMPLES)
    require(daemon, "Landlock")
    assert [*try_as_worker(daemon, [f"read {SAMPLES}"], checker="tensile-logic").values()] == ["EACCES"]


def test_a_worker_cannot_open_a_socket_or_touch_a_process(daemon):
    require(daemon, "seccomp")
    attempts = ["socket tcp", "socket udp", "socket unix", "exec /bin/true", "fork -", "signal -", "setrlimit -",
                f"chmod {daemon.data_dir}/admin.token"]
    assert try_as_worker(daemon, attempts, checker="auto") == dict.fromkeys(attempts, "ENOSYS")
