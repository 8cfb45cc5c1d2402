"""Each way to install gives programs that work once their sources are gone."""
import os
import shutil
import subprocess

import pytest
from support import BUILD, SAMPLES, TOP, kernelgate

HERE = TOP / "tests/install"
BROKEN = SAMPLES / "logic/broken"


def run(*command, **options):
    subprocess.run(command, check=True, **options)


@pytest.fixture(scope="module")
def release():
    """The name of the tarball and of its folder, after `make distcheck`."""
    run("make", f"-j{os.cpu_count()}", "distcheck", cwd=BUILD)
    return "-".join(kernelgate("--version").stdout.split())


@pytest.fixture
def unpacked(release, tmp_path):
    run("tar", "-xf", BUILD / f"{release}.tar.gz", cwd=tmp_path)
    return tmp_path / release


def test_from_the_tarball(unpacked, tmp_path):
    run("./configure", f"--prefix={tmp_path}/usr", cwd=unpacked)
    run("make", f"-j{os.cpu_count()}", "install", cwd=unpacked)
    shutil.rmtree(unpacked)
    run(HERE / "probe", tmp_path / "usr", tmp_path / "data", BROKEN)


def test_from_a_clone(tmp_path):
    run("git", "clone", TOP.as_uri(), tmp_path / "clone")
    run("deploy/build", "build", "install", f"--prefix={tmp_path}/usr", cwd=tmp_path / "clone")
    shutil.rmtree(tmp_path / "clone")
    run(HERE / "probe", tmp_path / "usr", tmp_path / "data", BROKEN)


def test_from_the_debian_packages(unpacked, tmp_path):
    packages = tmp_path / "packages"
    run(unpacked / "deploy/build-deb", packages)
    shutil.rmtree(unpacked)
    run("lintian", "--fail-on=error,warning", *packages.glob("*.deb"))
    shutil.copy(HERE / "probe", packages)
    shutil.copytree(BROKEN, packages / "logic")
    run(*(["sudo"] if os.geteuid() else []), "unshare", "--mount", HERE / "package", packages)
