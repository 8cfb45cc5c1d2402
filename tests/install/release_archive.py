"""The archive of the command works in a root that holds nothing else."""
import json
import shutil
import subprocess
import sys

import pytest
from support import SAMPLES, TOP, write_files
from support.nki import dataset
from support.packages import KINDS, package_of

BROKEN = SAMPLES / "logic/broken"
# The loader takes a colon for the end of a folder's name.
PLACE = "opt/ci: tools"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    archive = subprocess.check_output([TOP / "deploy/build-archive", folder], text=True).strip()
    subprocess.run(["tar", "-xf", archive, "-C", folder], check=True)
    return folder / archive.removesuffix(".tar.gz")


@pytest.fixture
def root(unpacked, tmp_path):
    """It has the archive, a link to the command, and a sample. It has no /dev, /etc, /proc or /tmp."""
    root = tmp_path / "root"
    shutil.copytree(unpacked, root / PLACE)
    shutil.copytree(BROKEN, root / "logic")
    (root / "kernelgate").symlink_to(f"{PLACE}/bin/kernelgate")
    return root


def inside(root, *arguments, **variables):
    return subprocess.run([shutil.which("bwrap"), "--bind", root, "/", "--chdir", "/", "kernelgate", *arguments],
                          env={"PATH": "/"} | variables, capture_output=True, text=True)


def test_it_checks_a_folder_and_every_kind_of_package(root):
    write_files(root, {f"logic.{kind}": package_of(BROKEN, kind) for kind in KINDS})
    for target in "logic", *(f"logic.{kind}" for kind in KINDS):
        done = inside(root, "check", "auto", target, "--format=json")
        assert (done.returncode, json.loads(done.stdout)["counts"]["errors"]) == (1, 3), target


def test_it_reads_the_utf16_names_in_a_7z_without_the_hosts_converters(root, tmp_path):
    write_files(tmp_path, {"i-0123456789abcdef0.txt": "text"})
    subprocess.run(["cmake", "-E", "tar", "cf", dataset(root / "nki", {}) / "logs.7z", "--format=7zip",
                    "i-0123456789abcdef0.txt"], cwd=tmp_path, check=True)
    report = json.loads(inside(root, "check", "nki-dataset", "nki", "--format=json").stdout)
    assert [finding["rule"] for finding in report["findings"]] == ["nki.identifier-in-name"]


def test_it_passes_the_conformance_cases(unpacked):
    cases = TOP / "tests/conformance"
    subprocess.run([sys.executable, cases / "run", "--cli", unpacked / "bin/kernelgate", *cases.glob("*.jsonl")], check=True)


def test_it_submits(root, daemon):
    done = inside(root, "submit", "auto", "logic", KERNELGATE_SERVER=daemon.url, KERNELGATE_TOKEN=daemon.token)
    assert done.returncode == 1 and daemon.get("/runs/1")["counts"]["errors"] == 3, done.stderr


@pytest.mark.parametrize("trusted, variables", [
    ("etc/ssl/certs/ca-certificates.crt", {}),
    ("etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", {}),
    ("etc/pki/tls/certs/ca-bundle.crt", {}),
    (f"{PLACE}/lib/ca-certificates.pem", {}),
    ("private.pem", {"KERNELGATE_CA_FILE": "private.pem"}),
])
def test_it_submits_to_a_host_name_over_tls_once_the_certificate_is_trusted(root, start_daemon, tmp_path, trusted, variables):
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=gate "
                   "-addext subjectAltName=DNS:gate.test".split(), cwd=tmp_path, check=True, capture_output=True)
    daemon = start_daemon("--tls-cert", tmp_path / "cert", "--tls-key", tmp_path / "key")
    url = f"https://gate.test:{daemon.port}"
    write_files(root, {"etc/hosts": "127.0.0.1 gate.test\n", "etc/nsswitch.conf": "hosts: myhostname files\n"})

    refused = inside(root, "submit", "auto", "logic", "--server", url, KERNELGATE_TOKEN=daemon.token)
    assert refused.returncode == 2 and "self-signed certificate" in refused.stderr
    write_files(root, {trusted: (tmp_path / "cert").read_text()})
    done = inside(root, "submit", "auto", "logic", "--server", url, KERNELGATE_TOKEN=daemon.token, **variables)
    assert done.returncode == 1 and f"Report: {url}/runs/1\n" in done.stdout, done.stderr


def test_a_copy_of_the_launcher_says_why_it_cannot_start(root):
    (root / "kernelgate").unlink()
    shutil.copy(root / PLACE / "bin/kernelgate", root)
    done = inside(root, "--version")
    assert done.returncode == 2 and "must stay in its unpacked archive" in done.stderr


def test_each_library_comes_with_its_licence_and_the_way_to_its_source(unpacked):
    sources = (unpacked / "licenses/README").read_text()
    packages = [path.name for path in (unpacked / "licenses").iterdir() if f"\n{path.name}: apt-get source " in sources]
    files = subprocess.check_output(["dpkg-query", "--listfiles", *packages], text=True)
    assert [path.name for path in unpacked.glob("lib/lib*") if f"/{path.name}\n" not in files] == []
    assert "ca-certificates" in packages and (unpacked / "licenses/common-licenses/LGPL-2.1").is_file()
