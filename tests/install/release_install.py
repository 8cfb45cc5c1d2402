"""Each way to install gives programs that work once their sources are gone."""
import os
import shutil
import subprocess

import pytest
from support import BUILD, SAMPLES, TOP, kernelgate
from support.released import released_source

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


@pytest.fixture(scope="module")
def packages(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run("tar", "-xf", BUILD / f"{release}.tar.gz", cwd=folder)
    run(folder / release / "deploy/build-deb", folder)
    shutil.rmtree(folder / release)
    shutil.copy(HERE / "probe", folder)
    shutil.copytree(BROKEN, folder / "logic")
    return folder


def run_overlaid(folder, script):
    run(*(["sudo"] if os.geteuid() else []), "unshare", "--mount", HERE / "overlaid", folder, HERE / script)


def test_from_the_debian_packages(packages):
    run("lintian", "--fail-on=error,warning", *packages.glob("*.deb"))
    run_overlaid(packages, "package")


def test_upgrading_the_released_packages_keeps_their_history(packages, tmp_path):
    source = released_source()
    if not source:
        pytest.skip("the released commit is not in this checkout")
    if not list(source.glob("build/*.deb")):
        run(source / "deploy/build-deb")
    shutil.copytree(packages, tmp_path / "test")
    shutil.copytree(source, tmp_path / "test/released", ignore=shutil.ignore_patterns("validators", "server"))
    run_overlaid(tmp_path / "test", "upgrade")
