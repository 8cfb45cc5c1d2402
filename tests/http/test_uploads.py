"""Nothing that was sent goes unchecked: archives in archives and folders, compressed files, and files that clash."""
import gzip
import json
import shutil

import pytest
from support import SAMPLES, check, kernelgate, tar_of, write_files, zstd
from support.library_trees import below, hipblaslt_tree
from support.packages import package_of, zip_of
from support.results import primbench

GOOD = (SAMPLES / "logic/good/gfx950/hgemm.yaml").read_bytes()
BROKEN = (SAMPLES / "logic/broken/gfx950/hgemm.yaml").read_bytes()
QUIET, NOISY = (primbench({"sort": noise}).encode() for noise in (0.1, 58.0))
RAR = b"Rar!\x1a\x07\x01\x00" + bytes(24)
ARCH = "lib/hipblaslt/library/gfx942"


def send_files(daemon, files, headers=None, **query):
    parts = [f'--edge\r\nContent-Disposition: form-data; name="f"; filename="{name}"\r\n\r\n'.encode() + content + b"\r\n"
             for name, content in files.items()]
    return daemon.api("POST", "/runs", b"".join(parts) + b"--edge--\r\n",
                      headers={"Content-Type": "multipart/form-data; boundary=edge"} | (headers or {}), **query)


def submit(daemon, *arguments, **options):
    variables = {"KERNELGATE_SERVER": daemon.url, "KERNELGATE_TOKEN": daemon.token}
    return json.loads(kernelgate("submit", *arguments, "--format=json", env=variables, **options).stdout)


def faults(report):
    return report["status"], sorted({f["path"] for f in report["findings"] if f["severity"] == "error"})


@pytest.fixture
def every_way(daemon, tmp_path):
    """The reports of `auto` on these files as a folder and as a zip, by command, `submit` and upload."""
    def reports(files):
        folder = write_files(tmp_path / "folder", files)
        write_files(tmp_path, {"artifact.zip": zip_of(files)})
        return [check("auto", folder), check("auto", tmp_path / "artifact.zip"), submit(daemon, "auto", folder),
                daemon.submit(zip_of(files))]
    return reports


@pytest.mark.parametrize("second", [{"b.zip": zip_of({"./a.yaml": GOOD})}, {"a.yaml": GOOD}, {"a.yaml.gz": gzip.compress(GOOD)}],
                         ids=["archive", "file", "gzip"])
def test_a_path_that_two_uploaded_files_hold_is_named_in_an_error(daemon, second):
    run = send_files(daemon, {"a.tar.gz": tar_of({"a.yaml": BROKEN})} | second)
    assert run["status"] == "error" and "two of the uploaded files hold a.yaml" in run["error"]


def test_uploaded_archives_may_share_folders(daemon):
    run = send_files(daemon, {"a.tar.gz": tar_of({"gfx950/a.yaml": BROKEN}), "b.zip": zip_of({"gfx950/b.yaml": BROKEN})})
    assert faults(run) == ("failed", ["gfx950/a.yaml", "gfx950/b.yaml"])


def test_a_folder_that_is_sent_file_by_file_keeps_its_archives_in_place(daemon):
    files = {"ci/1.tgz": tar_of({"gfx950/a.yaml": BROKEN}), "ci/2.tgz": tar_of({"gfx950/a.yaml": GOOD}),
             "ci/share/doc/old.rar": RAR}
    assert faults(send_files(daemon, files)) == ("failed", ["ci/1.tgz/gfx950/a.yaml"])


def test_uploaded_data_files_are_not_taken_for_archives(daemon):
    arrays = zip_of({"arr_0.npy": "numbers"})
    files = {"quiet.json": QUIET, "a.npz": arrays, "b.npz": arrays, "libx.a": b"!<arch>\n\0", "catalog": zstd(b"packed")}
    assert send_files(daemon, files)["status"] == "passed"


@pytest.mark.parametrize("kind, name", [("tar.gz", "logic.tar.gz"), ("tar.lz4", "logic.tar.lz4"), ("deb", "out/logic.deb"),
                                        ("whl", "logic.whl"), ("tar.zst", "download")])
def test_an_archive_beside_a_good_file_is_checked(every_way, tmp_path, kind, name):
    inner = package_of(write_files(tmp_path / "source", {"gfx950/a.yaml": BROKEN}), kind)
    for report in every_way({"gfx950/good.yaml": GOOD, name: inner}):
        assert faults(report) == ("failed", [f"{name}/gfx950/a.yaml"])


@pytest.mark.parametrize("checker", ["auto", "tensile-logic"])
def test_an_artifact_gives_the_findings_of_the_archive_in_it(daemon, tmp_path, checker):
    artifact = zip_of({"logic.tar.gz": tar_of(SAMPLES / "logic/broken")})
    write_files(tmp_path, {"artifact.zip": artifact, "known.yaml": "skips: []\n"})
    expected = [f["fingerprint"] for f in check(checker, SAMPLES / "logic/broken")["findings"]]
    reports = [check(checker, "artifact.zip", cwd=tmp_path), daemon.submit(artifact, checker=checker),
               check(checker, "artifact.zip", "--target=logic.tar.gz", cwd=tmp_path),
               submit(daemon, checker, "artifact.zip", "--known-bugs=known.yaml", cwd=tmp_path)]
    assert expected and [[f["fingerprint"] for f in report["findings"]] for report in reports] == [expected] * 4
    assert reports[0]["target"] == "artifact.zip/logic.tar.gz"


def test_a_named_checker_takes_its_targets_from_every_archive_of_an_upload(daemon):
    artifact = zip_of({"gfx950/good.yaml": GOOD, "more.tgz": tar_of({"gfx950/a.yaml": BROKEN})})
    run = daemon.submit(artifact, checker="tensile-logic")
    assert faults(run) == ("failed", ["more.tgz/gfx950/a.yaml"])
    assert daemon.get(f"/runs/{run['id']}")["checker"] == "auto"


@pytest.mark.parametrize("name, content, reason", [
    ("more.rar", RAR, "RAR format"),
    ("more.deb", b"<html>Not found</html>", "named like an archive"),
    ("more.tar.gz", tar_of({"a": "text"})[:-3], "damaged"),
    ("more.json.gz", gzip.compress(NOISY)[:-3], "damaged"),
], ids=["rar", "html", "cut-tar", "cut-json"])
def test_an_archive_that_cannot_be_opened_is_named_in_an_error(every_way, name, content, reason):
    for report in every_way({"quiet.json": QUIET, name: content}):
        assert report["status"] == "error" and name in report["error"] and reason in report["error"]


def test_a_rar_is_refused_for_what_it_is(daemon, tmp_path):
    write_files(tmp_path, {"logic.rar": RAR})
    for report in (check("auto", tmp_path / "logic.rar"), check("tensile-logic", tmp_path / "logic.rar"), daemon.submit(RAR),
                   send_files(daemon, {"quiet.json": QUIET, "logic.rar": RAR})):
        assert report["status"] == "error" and "RAR format" in report["error"]


def test_attachments_change_nothing(every_way):
    example = tar_of({"gfx950/a.yaml": BROKEN})
    attachments = {"usr/share/doc/kernels/examples.tar.gz": example, "opt/rocm/share/doc/old.rar": RAR,
                   ".venv/lib/site-packages/tests/bad.zip": b"text",
                   "changelog.gz": gzip.compress(b"news")[:-3], "tool.jar": zip_of({"a.json": NOISY}), "libx.a": b"!<arch>\n\0",
                   "logs.zip": zip_of({"build.log": "text"}), "logs.zip.sha256": "digest", "trace.json.gz": gzip.compress(b"{}")}
    for report in every_way(hipblaslt_tree() | attachments):
        assert (report["checker"], report["status"], report["findings"]) == ("hipblaslt-layout", "passed", [])


def test_an_archive_in_a_family_belongs_to_the_dataset(tmp_path):
    shutil.copytree(SAMPLES / "nki", tmp_path / "nki")
    write_files(tmp_path / "nki", {"dataset/rmsnorm/old.tar.gz": tar_of({"a.json": NOISY})})
    assert check("auto", tmp_path / "nki")["checker"] == "nki-dataset"


def test_a_dataset_in_a_downloaded_archive_finds_its_schemas(every_way):
    files = {str(path.relative_to(SAMPLES)): path.read_bytes() for path in (SAMPLES / "nki").rglob("*") if path.is_file()}
    expected = check("auto", SAMPLES / "nki")
    for report in every_way({"dataset.tar.gz": tar_of(files)}):
        assert (report["status"], report["counts"]["warnings"]) == ("passed", expected["counts"]["warnings"])


def test_the_limits_hold_for_all_archives_together(start_daemon):
    daemon = start_daemon("--max-unpacked-bytes=1000000")
    inner = tar_of({"zeros": bytes(600_000)})
    assert daemon.submit(zip_of({"quiet.json": QUIET, "a.tgz": inner}))["status"] == "passed"
    assert "--max-unpacked-bytes" in daemon.submit(zip_of({"quiet.json": QUIET, "a.tgz": inner, "b.tgz": inner}))["error"]


def test_archives_nest_four_deep(daemon):
    package = zip_of({"quiet.json": QUIET})
    for _ in range(4):
        package = zip_of({"inner.zip": package})
    assert daemon.submit(package)["status"] == "passed"
    assert "nested more than 4 deep" in daemon.submit(zip_of({"inner.zip": package}))["error"]


@pytest.mark.parametrize("checker, name, content", [("benchmark-noise", "sort.json", NOISY),
                                                    ("tensile-logic", "gfx950/a.yaml", BROKEN)], ids=["json", "yaml"])
def test_a_compressed_file_gives_the_findings_of_its_content(daemon, tmp_path, checker, name, content):
    packed = gzip.compress(content)
    write_files(tmp_path, {name: content, f"{name}.gz": packed, f"{name}.zst": zstd(content)})
    expected = check("auto", name, cwd=tmp_path)["findings"]
    encoded = {"Content-Encoding": "gzip"}
    for report in (check("auto", f"{name}.gz", cwd=tmp_path), check(checker, f"{name}.zst", cwd=tmp_path),
                   submit(daemon, "auto", f"{name}.gz", cwd=tmp_path), submit(daemon, checker, f"{name}.gz", cwd=tmp_path),
                   daemon.submit(packed, filename=f"{name}.gz"), daemon.submit(packed, filename=name, headers=encoded),
                   daemon.submit(gzip.compress(packed), filename=f"{name}.gz", headers=encoded)):
        assert expected and [f["fingerprint"] for f in report["findings"]] == [f["fingerprint"] for f in expected]


def test_a_compressed_result_beside_a_good_one_is_checked(every_way, daemon):
    files = {"quiet.json": QUIET, "noisy.json.gz": gzip.compress(NOISY)}
    for report in every_way(files):
        assert faults(report) == ("failed", ["noisy.json.gz/noisy.json"])
    assert faults(send_files(daemon, files)) == ("failed", ["noisy.json"])


@pytest.mark.parametrize("pack", [tar_of, zip_of])
def test_an_archive_may_be_sent_with_a_content_encoding(daemon, pack):
    assert daemon.submit(gzip.compress(pack(hipblaslt_tree())), headers={"Content-Encoding": "gzip"})["status"] == "passed"


def test_an_encoding_that_cannot_be_undone_is_refused(daemon):
    assert "gzip or zstd" in daemon.submit(QUIET, filename="a.json", headers={"Content-Encoding": "br"}, expect=400)["detail"]
    assert "multipart" in send_files(daemon, {"a.json": QUIET}, {"Content-Encoding": "gzip"}, expect=400)["detail"]
    assert "`filename`" in daemon.submit(gzip.compress(QUIET))["error"]


@pytest.mark.parametrize("kind", ["tar.gz", "zip", "deb", "rpm"])
def test_an_absolute_link_resolves_inside_its_package(daemon, tmp_path, kind):
    source = write_files(tmp_path / "source", below("opt/kernels", hipblaslt_tree()))
    (source / "opt/kernels" / ARCH / "extop_gfx942.co").rename(source / "opt/kept.co")
    (source / "opt/kernels" / ARCH / "extop_gfx942.co").symlink_to("/opt/store/kept.co")
    (source / "opt/store").symlink_to("/opt")
    write_files(tmp_path, {"package": package_of(source, kind), "downloads/package": package_of(source, kind)})
    for report in (check("auto", tmp_path / "package"), submit(daemon, "auto", tmp_path / "package"),
                   submit(daemon, "auto", tmp_path / "downloads")):
        assert (report["status"], report["findings"]) == ("passed", [])


def test_eight_digits_are_a_date(daemon):
    run = daemon.submit(QUIET, filename="a.json", time="20260101T120000Z")
    assert daemon.submit(QUIET, filename="a.json", time="20260102")["time"] == "2026-01-02T00:00:00Z"
    assert [found["id"] for found in daemon.items("/runs", from_="20260101", to="20260101")] == [run["id"]]
    daemon.submit(QUIET, filename="a.json", time="20260230", expect=400)
