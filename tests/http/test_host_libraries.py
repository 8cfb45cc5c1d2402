"""`submit` sends what a check reads of a host library, and the daemon gives the command's verdict."""
import json
import random

import pytest
from support import check, kernelgate, write_files
from support.library_trees import LOADER, bundle, hipblaslt_tree, host_library, rocblas_install

CODE = random.Random(0).randbytes(2 << 20)


def verdict(report):
    return report["status"], sorted((f["rule"], f["path"], f["message"], f["fingerprint"]) for f in report["findings"])


@pytest.mark.parametrize("target", [".", "lib/rocblas/library"])
@pytest.mark.parametrize("more", [{}, hipblaslt_tree()], ids=["alone", "parts"])
def test_submit_agrees_with_check_and_leaves_the_code_behind(start_daemon, tmp_path, target, more):
    daemon = start_daemon("--no-auth", "--max-upload-bytes=1M")
    hosts = {"lib/librocblas.so.5.2": host_library(LOADER + ("taskPredicate",), bundle("gfx90a"), CODE),
             "lib/libhipsparselt.so.0": host_library(code=CODE)}
    top = write_files(tmp_path / "top", rocblas_install() | hosts | more)
    (top / "lib/librocblas.so.5").unlink()
    (top / "lib/librocblas.so.5").symlink_to("librocblas.so.5.2")
    sent = json.loads(kernelgate("submit", "auto", top / target, "--project=p", "--format=json",
                                 env={"KERNELGATE_SERVER": daemon.url}).stdout)
    assert not sent.get("error"), sent["error"]
    assert verdict(sent) == verdict(check("auto", top / target))
    rules = {"library.host-release", "library.host-lacks-gpu", "library.host-extra-gpu"}
    assert {f["rule"] for f in sent["findings"]} == rules | ({"library.host-without-kernels"} if target == "." else set())


def test_a_path_on_the_daemon_sees_the_host_library_only_inside_the_allowed_folder(start_daemon, tmp_path):
    top = write_files(tmp_path / "top", rocblas_install() | {"lib/librocblas.so.5": b""})
    for allowed, rules in (top, ["library.bad-host"]), (top / "lib/rocblas", []):
        run = start_daemon("--allow-path", allowed).submit(path=top / "lib/rocblas/library")
        assert [f["rule"] for f in run["findings"]] == rules


@pytest.mark.parametrize("is_link", [False, True], ids=["cut", "dangling"])
def test_submit_keeps_the_damage_of_a_host_library(start_daemon, tmp_path, is_link):
    top = write_files(tmp_path / "top", rocblas_install() | {"lib/librocblas.so.5": host_library(LOADER)[:-1]})
    if is_link:
        (top / "lib/librocblas.so.5").unlink()
        (top / "lib/librocblas.so.5").symlink_to("librocblas.so.5.2")
    sent = json.loads(kernelgate("submit", "auto", top, "--project=p", "--format=json",
                                 env={"KERNELGATE_SERVER": start_daemon("--no-auth").url}).stdout)
    assert verdict(sent) == verdict(check("auto", top)) and sent["findings"][0]["rule"] == "library.bad-host"
