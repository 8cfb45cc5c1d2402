"""Packs a folder's content as it would be shipped, with the tools that distributions use."""
import io
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

KINDS = ("tar", "tar.gz", "tar.zst", "tar.xz", "tar.bz2", "tar.lz4", "zip", "whl", "7z", "deb", "rpm")

CONTROL = """Package: kernels
Version: 1.0
Architecture: all
Maintainer: kernelgate
Description: a device library
"""

SPEC = """Name: kernels
Version: 1.0
Release: 1
Summary: a device library
License: MIT
BuildArch: noarch
AutoReqProv: no
%description
A device library.
%install
cp -a "{folder}/." "%{{buildroot}}"
%files
/*
"""


def run(*command: str | Path, cwd: Path | None = None) -> None:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def zip_of(files: Mapping[str, str | bytes]) -> bytes:
    body = io.BytesIO()
    with zipfile.ZipFile(body, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return body.getvalue()


def build_deb(folder: Path, package: Path, work: Path, compression: str) -> None:
    run("cp", "-a", folder, work / "root")
    (work / "root/DEBIAN").mkdir(mode=0o755)
    (work / "root/DEBIAN/control").write_text(CONTROL)
    run("dpkg-deb", "--root-owner-group", f"-Z{compression}", "-z1", "--build", work / "root", package)


def build_rpm(folder: Path, package: Path, work: Path, compression: str) -> None:
    (work / "kernels.spec").write_text(SPEC.format(folder=folder.resolve()))
    macros = {
        "_topdir": work,
        "_tmppath": work,
        "_dbpath": work / "db",
        "_binary_payload": {"gzip": "w6.gzdio", "xz": "w1.xzdio", "zstd": "w3.zstdio", "none": "w.ufdio"}[compression],
        "_binaries_in_noarch_packages_terminate_build": 0,
        "_build_id_links": "none",
        "__os_install_post": "%{nil}",
    }
    run("rpmbuild", "-bb", *(f"--define={name} {value}" for name, value in macros.items()), work / "kernels.spec")
    shutil.move(next(work.glob("RPMS/*/*.rpm")), package)


def package_of(folder: Path, kind: str, compression: str = "zstd") -> bytes:
    """`kind` is one of KINDS. `compression`, for a .deb or .rpm, is gzip, xz, zstd or none."""
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        package = work / f"kernels.{kind}"
        if kind == "deb":
            build_deb(folder, package, work, compression)
        elif kind == "rpm":
            build_rpm(folder, package, work, compression)
        elif kind in ("zip", "whl"):
            # A wheel lists no folders.
            run("zip", "-qry" if kind == "zip" else "-qryD", package, ".", cwd=folder)
        elif kind == "7z":
            run("env", "LC_ALL=C.UTF-8", "cmake", "-E", "tar", "cf", package, "--format=7zip", ".", cwd=folder)
        elif kind == "tar.lz4":
            run("tar", "--sort=name", "-Ilz4", "-cf", package, "-C", folder, ".")
        else:
            run("tar", "--sort=name", "-caf", package, "-C", folder, ".")
        return package.read_bytes()
