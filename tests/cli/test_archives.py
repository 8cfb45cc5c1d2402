"""Packages through `kernelgate check`: the same findings as the folder, and never a pass for a damaged one."""
import glob
import gzip
import io
import os
import random
import signal
import stat
import struct
import subprocess
import tarfile
import time
import zipfile
import zlib

import pytest
from support import BUILD, SAMPLES, SANITIZED, check, tar_of, write_files, zstd
from support.library_trees import below, hipblaslt_tree, tensile_tree
from support.operating import eventually
from support.packages import KINDS, package_of, run, zip_of

ROOT = "opt/rocm-7.0"
ARCH = "lib/hipblaslt/library/gfx942"
LOGIC = {path.name: path.read_bytes() for path in (SAMPLES / "logic/good").rglob("*.yaml")}
FORMS = [(kind, "zstd") for kind in KINDS] + [("deb", "xz"), ("deb", "gzip"), ("rpm", "gzip"), ("rpm", "xz"), ("rpm", "none")]


@pytest.fixture
def check_bytes(tmp_path):
    """Checks a package whose name says nothing of its kind; nothing may be left behind or written elsewhere."""
    def run_check(package, checker="auto", *flags):
        home = write_files(tmp_path / "home", {"package": package})
        (home / "tmp").mkdir(exist_ok=True)
        report = check(checker, "package", *flags, cwd=home, env=os.environ | {"TMPDIR": str(home / "tmp")})
        assert sorted(path.name for path in home.rglob("*")) == ["package", "tmp"]
        return report
    return run_check


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """An install with links of both kinds, names beyond ASCII, and three faults."""
    top = write_files(tmp_path_factory.mktemp("faulty"), below(ROOT, hipblaslt_tree()))
    arch = top / ROOT / ARCH
    (top / "opt/rocm").symlink_to("rocm-7.0")
    (arch / "extop_gfx942.co").unlink()
    os.link(arch / "Kernels.so-000-gfx942.hsaco", arch / "extop_gfx942.co")
    (arch / "TensileLibrary_HH_gfx942.co").rename(top / ROOT / "kérnel 核.co")
    (arch / "TensileLibrary_HH_gfx942.co").symlink_to("../../../../kérnel 核.co")
    (arch / "gone_gfx942.co").symlink_to("nowhere")
    write_files(arch, {"übrig.txt": "left over", "TensileLibrary_SS_gfx942.co": b"\x7fELF"})
    return top


def tar_with(*entries):
    """A sound tree, then (name, type, link target) entries."""
    body = io.BytesIO(tar_of(hipblaslt_tree(), "w"))
    with tarfile.open(fileobj=body, mode="a") as archive:
        for name, kind, target in entries:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = kind, target
            archive.addfile(entry)
    return body.getvalue()


def unpacked(tmp_path, package):
    """{path: content} of the files that a package unpacks to."""
    write_files(tmp_path, {"package": package, "out/keep": ""})
    assert subprocess.check_output([BUILD / "tests/unit/unpack", tmp_path / "out", tmp_path / "package"]) == b"ok\n"
    top = tmp_path / "out/0"
    return {str(path.relative_to(top)): path.read_bytes() for path in top.rglob("*") if path.is_file()}


def assert_refused(report, reason):
    assert (report["status"], report["findings"]) == ("error", [])
    assert reason in report["error"]


@pytest.mark.parametrize("kind, compression", FORMS)
def test_a_package_gives_the_findings_of_its_folder(check_bytes, faulty, kind, compression):
    expected = check("hipblaslt-layout", faulty / ROOT)
    assert [f["rule"] for f in expected["findings"]] == [
        "layout.bad-code-object", "layout.dangling-symlink", "layout.filename-arch-mismatch"]
    report = check_bytes(package_of(faulty, kind, compression))
    assert report == expected | {"target": f"package/{ROOT}"}


@pytest.mark.parametrize("kind, compression", [form for form in FORMS if form[0] not in ("tar", "whl")])
def test_damage_is_refused_unless_the_files_come_out_whole(tmp_path, kind, compression):
    files = {"a.txt": b"first " * 9, "b.txt": b"second"}
    package = package_of(write_files(tmp_path / "source", files), kind, compression)
    places = sorted({*range(0, len(package), len(package) // 90 + 1), *range(len(package) - 12, len(package))})
    changed = {f"changed-{at}": package[:at] + bytes([package[at] ^ 1]) + package[at + 1:] for at in places}
    # The last byte of a .deb may only pad its last member.
    cut = {f"cut-{at}": package[:at] for at in places if kind != "deb" or package[at:] != b"\n"}
    variants = {"whole": package} | changed | cut
    (tmp_path / "out").mkdir()
    done = subprocess.run([BUILD / "tests/unit/unpack", tmp_path / "out", *variants], check=True, capture_output=True,
                          text=True, cwd=write_files(tmp_path / "in", variants))
    verdicts = dict(zip(variants, done.stdout.splitlines(), strict=True))
    assert verdicts["whole"] == "ok"
    for number, name in enumerate(variants):
        if verdicts[name] == "ok":
            assert not name.startswith("cut")
            assert {path.name: path.read_bytes() for path in (tmp_path / "out" / str(number)).iterdir()} == files, name


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "tar"])
def test_one_changed_byte_of_a_file_is_refused(check_bytes, tmp_path, kind):
    # Random bytes are stored as they are, so only a checksum can tell.
    files = hipblaslt_tree() | {"share/noise": random.Random(1).randbytes(60000)}
    package = bytearray(package_of(write_files(tmp_path / "source", files), kind))
    assert check_bytes(package)["status"] == "passed"
    package[len(package) // 2] ^= 1
    assert_refused(check_bytes(package), "damaged")


def test_an_rpm_that_ends_with_its_headers_is_refused(check_bytes):
    lead, empty_header = b"\xed\xab\xee\xdb\x03".ljust(96, b"\0"), b"\x8e\xad\xe8\x01" + bytes(12)
    assert_refused(check_bytes(lead + empty_header * 2), "damaged")


def test_a_changed_name_in_a_zip_is_refused(check_bytes):
    package = zip_of(hipblaslt_tree()).replace(b"HH_gfx942.co", b"HI_gfx942.co", 1)
    assert_refused(check_bytes(package), "TensileLibrary_HH_gfx942.co")


def test_a_changed_link_or_kind_in_a_zip_is_refused(check_bytes, faulty):
    package = package_of(faulty, "zip")
    assert_refused(check_bytes(package.replace(b"nowhere", b"nowherf")), "gone_gfx942.co")
    mode = package.rindex(f"{ROOT}/{ARCH}/extop_gfx942.co".encode()) - 5
    assert_refused(check_bytes(package[:mode] + bytes([package[mode] ^ 0x40]) + package[mode + 1:]), "extop_gfx942.co")


def test_a_zip_whose_directory_size_hides_an_entry_is_refused(check_bytes):
    package = zip_of({"first": "text"} | hipblaslt_tree())
    size = int.from_bytes(package[-10:-6], "little") - 46 - len("first")
    assert_refused(check_bytes(package[:-10] + size.to_bytes(4, "little") + package[-6:]), "damaged")


def test_zip64_and_a_comment_are_read(check_bytes, tmp_path, monkeypatch):
    run("zip", "-qr", "-fz", tmp_path / "forced.zip", ".", cwd=write_files(tmp_path / "source", hipblaslt_tree()))
    with zipfile.ZipFile(tmp_path / "forced.zip", "a") as archive:
        archive.comment = b"nightly"
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 100)
    for package in (tmp_path / "forced.zip").read_bytes(), zip_of(hipblaslt_tree()):
        assert check_bytes(package)["status"] == "passed"
        assert_refused(check_bytes(package.replace(b"extop_", b"extoq_", 1)), "extop_")


@pytest.mark.parametrize("wrap", [bytes, gzip.compress])
def test_a_tar_that_ends_early_is_refused(check_bytes, wrap):
    package = tar_of(hipblaslt_tree() | {"later": "text", "last": "text"}, "w")
    entry = tarfile.open(fileobj=io.BytesIO(package)).getmember("later")
    assert check_bytes(wrap(package))["status"] == "passed"
    for end in entry.offset, entry.offset + 100, entry.offset_data + 2:
        assert_refused(check_bytes(wrap(package[:end])), "damaged")
    for damage in b"x", bytes(512), bytes(1024):
        assert_refused(check_bytes(wrap(package[:entry.offset] + damage + package[entry.offset + len(damage):])), "damaged")


@pytest.mark.parametrize("compress", [gzip.compress, zstd])
def test_reading_ahead_loses_neither_bytes_nor_late_damage(check_bytes, compress):
    package = compress(tar_of({"padding": random.Random(0).randbytes(3_500_000)} | hipblaslt_tree(), "w"))
    assert check_bytes(package, "auto", "--extra-checks=error")["status"] == "passed"
    for damaged in package[:-1], package[:2_500_000], package[:2_500_000] + b"damage" + package[2_500_006:]:
        assert_refused(check_bytes(damaged), "damaged")


@pytest.mark.parametrize("compress", [gzip.compress, zstd])
def test_unpacking_goes_on_after_a_suspected_bomb_is_cleared(check_bytes, compress):
    files = {f"many/{number}": "" for number in range(20_100)} | {"padding": random.Random(0).randbytes(3_500_000)}
    assert check_bytes(compress(tar_of(files | hipblaslt_tree(), "w")), "auto", "--extra-checks=error")["status"] == "passed"


@pytest.mark.parametrize("command", ["xz -T2 -0 --block-size=100000", "pigz -b32 --independent", "pzstd -q -p2", "zstd --long=31",
                                     "bzip2 -1", "lz4 -BD -B4", "lz4 --content-size"])
def test_streams_of_many_blocks_or_joined_end_to_end_are_read_whole(tmp_path, command):
    files = {"noise": random.Random(0).randbytes(300_000), "last": b"text"}
    tar = tar_of(files, "w")
    halves = [subprocess.check_output([*command.split(), "-c"], input=half) for half in (tar[:200_000], tar[200_000:])]
    assert unpacked(tmp_path, b"".join(halves)) == files


def test_a_worker_has_room_for_the_longest_zstd_window_even_when_it_counts_ahead(daemon):
    package = zstd(tar_of({"zeros": bytes(70 << 20)} | hipblaslt_tree(), "w"), "--long=31", "-1", "--single-thread")
    assert package[5] >> 3 == 31 - 10
    assert daemon.submit(package)["status"] == "passed"


@pytest.mark.skipif(SANITIZED, reason="a sanitized worker has no memory limit")
def test_a_zstd_window_past_the_memory_limit_names_the_flag(start_daemon):
    package = zstd(tar_of(hipblaslt_tree(), "w"), "--long=31")
    assert_refused(start_daemon("--max-run-memory=512MiB").submit(package), "--max-run-memory")


@pytest.mark.slow
def test_a_zip_may_have_more_entries_than_fit_in_two_bytes(tmp_path):
    files = {f"{number % 100}/{number}": b"" for number in range(66_000)} | {"last": b"text"}
    assert unpacked(tmp_path, zip_of(files)) == files


@pytest.mark.parametrize("kind", ["pax", "tar", "zip", "python-zip", "deb", "rpm"])
def test_a_name_keeps_its_bytes(tmp_path, kind):
    files = {"cafe\u0301/\u1112\u1161.txt": b"decomposed", "caf\u00e9/\ud558.txt": b"composed"}
    source = write_files(tmp_path / "source", files)
    (source / "link").symlink_to("cafe\u0301/\u1112\u1161.txt")
    package = tar_of(source) if kind == "pax" else zip_of(files) if kind == "python-zip" else package_of(source, kind)
    assert unpacked(tmp_path, package) == files | ({} if kind == "python-zip" else {"link": b"decomposed"})


def test_a_backslash_in_a_zip_always_separates(tmp_path):
    package = zip_of({"top/mixed\\a": "1", "\u00e9\\b": "2", "folder\\": "", "folder\\c": "3"})
    assert unpacked(tmp_path, package) == {"top/mixed/a": b"1", "\u00e9/b": b"2", "folder/c": b"3"}


def test_a_zip_from_windows_gives_its_unicode_names(tmp_path):
    entry, name = zipfile.ZipInfo("caf_"), "caf\u00e9".encode()
    entry.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(b"caf_")) + name
    assert unpacked(tmp_path, zip_of({entry: "text"})) == {"caf\u00e9": b"text"}


def test_a_zip_may_list_its_entries_in_another_order_than_it_stores_them(tmp_path):
    body = io.BytesIO()
    with zipfile.ZipFile(body, "w") as archive:
        archive.writestr("a", "1")
        archive.writestr("b", "2")
        archive.filelist.reverse()
    assert unpacked(tmp_path, body.getvalue()) == {"a": b"1", "b": b"2"}


def test_a_sound_package_that_cannot_be_read_is_not_called_damaged(check_bytes, tmp_path):
    run("zip", "-qr", "-Psecret", tmp_path / "locked.zip", ".", cwd=write_files(tmp_path / "source", hipblaslt_tree()))
    assert_refused(check_bytes((tmp_path / "locked.zip").read_bytes()), "it is encrypted")
    magic, long_file_sizes = b"\x8e\xad\xe8\x01" + bytes(4), struct.pack(">6I", 1, 8, 5008, 5, 0, 1) + bytes(8)
    assert_refused(check_bytes(b"\xed\xab\xee\xdb" + bytes(92) + magic + bytes(8) + magic + long_file_sizes), "rpm2archive")


def test_the_last_link_of_a_name_counts(check_bytes):
    links = [(f"{ARCH}/more_gfx942.co", tarfile.SYMTYPE, target) for target in ("nowhere", "extop_gfx942.co")]
    assert check_bytes(tar_with(*links))["status"] == "passed"


def stop_while_unpacking(folder, **options):
    """Starts a check with `folder` as its $TMPDIR, and returns the process stopped among the first entries."""
    write_files(folder, {"package": tar_of({f"many/{number}": "" for number in range(5000)} | hipblaslt_tree())})
    command = subprocess.Popen([BUILD / "kernelgate", "check", "auto", folder / "package"], start_new_session=True,
                               env=os.environ | {"TMPDIR": str(folder), "TERM": "xterm"}, **options)
    while not glob.glob(f"{folder}/kernelgate-*/*") and command.poll() is None:
        continue
    command.send_signal(signal.SIGSTOP)
    return command


def test_unpacking_shows_progress_on_a_terminal(tmp_path):
    screen, terminal = os.openpty()
    command = stop_while_unpacking(tmp_path, stdout=terminal, stderr=terminal)
    # The first progress line is due after 0.3 seconds.
    time.sleep(0.35)
    command.send_signal(signal.SIGCONT)
    assert command.wait() == 0 and b"unpacking " in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


def test_a_killed_check_leaves_no_files(tmp_path):
    command = stop_while_unpacking(tmp_path)
    os.killpg(command.pid, signal.SIGKILL)
    assert command.wait() == -signal.SIGKILL
    eventually(lambda: os.listdir(tmp_path) == ["package"])


def test_large_files_that_shrink_well_are_neither_headers_nor_counted_twice(start_daemon):
    files = {"first": bytes(70 << 20), "second": bytes(10 << 20)} | hipblaslt_tree()
    assert start_daemon("--max-unpacked-bytes=81MiB").submit(zstd(tar_of(files, "w")))["status"] == "passed"


@pytest.mark.parametrize("checker", ["auto", "hipblaslt-layout", "tensile-index"])
@pytest.mark.parametrize("package", [b"", tar_of({}, "w"), tar_of({}), zip_of({}), gzip.compress(b"no tar")],
                         ids=["nothing", "tar", "tar.gz", "zip", "gz"])
def test_an_empty_archive_does_not_pass(check_bytes, package, checker):
    assert check_bytes(package, checker)["status"] in ("failed", "error")


@pytest.mark.parametrize("entries, reason", [
    ([("../escaped", tarfile.REGTYPE, "")], "outside"),
    ([("lib/../../escaped", tarfile.DIRTYPE, "")], "outside"),
    ([("{home}/escaped", tarfile.REGTYPE, "")], "outside"),
    ([("../escaped", tarfile.SYMTYPE, "lib")], "outside"),
    ([("copy", tarfile.LNKTYPE, "../../package")], "outside"),
    ([("out", tarfile.SYMTYPE, "{home}"), ("out/escaped", tarfile.REGTYPE, "")], "cannot be created"),
    ([("out", tarfile.SYMTYPE, "{home}"), ("out/escaped", tarfile.SYMTYPE, "x")], "cannot be created"),
    ([("out", tarfile.REGTYPE, ""), ("out/escaped", tarfile.SYMTYPE, "x"), ("out", tarfile.SYMTYPE, "{home}")],
     "cannot be created"),
    ([("out", tarfile.SYMTYPE, "{home}"), ("copy", tarfile.LNKTYPE, "out/package")], "cannot be created"),
])
def test_nothing_is_written_outside_the_folder(check_bytes, tmp_path, entries, reason):
    home = tmp_path / "home"
    placed = [(name.format(home=home), kind, target.format(home=home)) for name, kind, target in entries]
    assert_refused(check_bytes(tar_with(*placed)), reason)


def test_of_a_file_and_a_link_with_one_name_the_last_counts(tmp_path):
    link, file = ("twice", tarfile.SYMTYPE, f"{ARCH}/extop_gfx942.co"), ("twice", tarfile.REGTYPE, "")
    assert unpacked(tmp_path / "a", tar_with(file, link))["twice"] == hipblaslt_tree()[f"{ARCH}/extop_gfx942.co"]
    assert unpacked(tmp_path / "b", tar_with(link, file))["twice"] == b""
    assert not (tmp_path / "b/out/0/twice").is_symlink()


def test_a_zip_entry_cannot_leave_the_folder(check_bytes):
    for name in "../escaped", "..\\escaped":
        assert_refused(check_bytes(zip_of(hipblaslt_tree() | {name: "x"})), "outside")


def test_a_link_to_a_file_outside_is_dangling(check_bytes, tmp_path):
    outside = write_files(tmp_path / "outside", hipblaslt_tree()) / ARCH / "extop_gfx942.co"
    report = check_bytes(tar_with((f"{ARCH}/more_gfx942.co", tarfile.SYMTYPE, str(outside))))
    assert [f["rule"] for f in report["findings"]] == ["layout.dangling-symlink"]


def test_pipes_and_devices_are_left_out(check_bytes):
    report = check_bytes(tar_with((f"{ARCH}/pipe.co", tarfile.FIFOTYPE, ""), (f"{ARCH}/device.co", tarfile.CHRTYPE, "")))
    assert (report["status"], report["findings"]) == ("passed", [])


def test_a_file_listed_twice_is_read_once(check_bytes, tmp_path):
    source = write_files(tmp_path / "source", hipblaslt_tree())
    os.link(source / ARCH / "extop_gfx942.co", source / "second-name")
    run("tar", "-cf", tmp_path / "twice.tar", "lib", ARCH, cwd=source)
    report = check_bytes((tmp_path / "twice.tar").read_bytes())
    assert (report["status"], report["findings"]) == ("passed", [])


def test_files_with_no_permissions_are_still_checked(check_bytes):
    body = io.BytesIO()
    with zipfile.ZipFile(body, "w") as archive:
        for name, content in hipblaslt_tree().items():
            entry = zipfile.ZipInfo(name.replace("/", "\\"))
            entry.external_attr = stat.S_IFREG << 16
            archive.writestr(entry, content)
    assert check_bytes(body.getvalue())["summary"]["solutions"] == 4


@pytest.mark.parametrize("pack", [tar_of, zip_of])
def test_what_macos_adds_is_dropped(check_bytes, pack):
    apple_double = b"\x00\x05\x16\x07" + bytes(40)
    files = below("rocm", hipblaslt_tree()) | {
        f"rocm/{ARCH}/._extop_gfx942.co": apple_double,
        f"__MACOSX/rocm/{ARCH}/._extop_gfx942.co": apple_double,
        f"rocm/{ARCH}/._notes": b"a file of the user's own",
    }
    report = check_bytes(pack(files))
    assert (report["target"], [f["path"] for f in report["findings"]]) == ("package/rocm", [f"{ARCH}/._notes"])


def test_a_declared_size_past_the_limit_is_refused_unread(check_bytes):
    entry = tarfile.TarInfo("huge")
    entry.size = 1 << 40
    assert_refused(check_bytes(entry.tobuf(tarfile.GNU_FORMAT) + bytes(2048)), "--max-unpacked-bytes")


@pytest.mark.parametrize("library", ["opt/rocm/lib/rocblas/library", "usr/lib/x86_64-linux-gnu/rocblas/4.3.0/library"])
def test_a_rocblas_package_is_a_tensile_library(check_bytes, library):
    report = check_bytes(tar_of(below(library, tensile_tree())))
    assert (report["checker"], report["target"], report["status"]) == ("tensile-index", f"package/{library}", "passed")


@pytest.mark.parametrize("checker", ["auto", "hipblaslt-layout"])
def test_an_empty_library_folder_is_found_and_fails(check_bytes, tmp_path, checker):
    (tmp_path / "source" / ROOT / "lib/hipblaslt/library").mkdir(parents=True)
    report = check_bytes(tar_of(tmp_path / "source"), checker)
    assert (report["target"], [f["rule"] for f in report["findings"]]) == (f"package/{ROOT}", ["layout.no-arch-dirs"])


@pytest.mark.parametrize("library", ["lib64/hipblaslt/library", "."])
def test_library_dir_guides_the_search(check_bytes, library):
    report = check_bytes(tar_of(below(ROOT, hipblaslt_tree(library=library))), "auto", f"--library-dir={library}")
    assert (report["target"], report["status"]) == (f"package/{ROOT}", "passed")


def test_a_cpio_header_cannot_fill_the_memory(check_bytes):
    name_size = 1 << 30
    header = b"070701" + b"0" * 88 + b"%08x" % name_size
    assert_refused(check_bytes(gzip.compress(header + bytes(16 << 20))), "header is longer than")


def test_long_headers_count_as_unpacked_bytes(start_daemon):
    entry = tarfile.TarInfo("empty")
    entry.pax_headers = {"comment": "x" * 500_000}
    package = gzip.compress(entry.tobuf(tarfile.PAX_FORMAT) * 4 + bytes(1024))
    assert_refused(start_daemon("--max-unpacked-bytes=1000000").submit(package), "--max-unpacked-bytes")
