"""kernelgate fix."""
import os
import re
import resource
import shutil
import signal
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
import yaml
from support import BUILD, SAMPLES, SANITIZED, check, kernelgate, needs_shared, tar_of, write_files
from support.corpus import NULL_ACTIVATION, corpus_folder
from support.logic_samples import LIST, MAPPING, edited, found
from support.logic_trees import logic_files

WRONG = LIST.replace("BufferStore: true", "BufferStore: 1")


def fix(target, *flags, **options):
    return kernelgate("fix", "tensile-logic", target, *flags, **options)


def texts(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def spelt(text, which):
    """Each «old|new» becomes one of its sides."""
    return re.sub(r"«(.*?)\|(.*?)»", rf"\{which}", text).encode()


EVERY_FORM = edited(
    MAPPING,
    ("  DataType: Half\n", "  DataType: Half\n  TransposeA: «1|true»\n  UseBias: «False|0»\n"),
    ("BufferStore: true", "BufferStore:   «0x1|true»  # BufferStore: 1"),
    ("PerMfma: 1.0", "PerMfma: «2|2.0»"),
    ("- SolutionIndex: 0\n", "- DirectToLds: «True|1»\n  SolutionIndex: 0\n  StaggerUStride:\n    «256.0|256»\n"
                             "  ProblemType: {TransposeA: 1}\n  Other: {BufferStore: 1}\n"),
    ("IndexOrder", "- {MatrixInstruction: [], EnableMatrixInstruction: false, Note: x, 'NoReject': «0|false», "
                   "MIArchVgpr: «1.0|true»}\nIndexOrder"),
)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("note", ["x", "é€"], ids=["fast reader", "libyaml"])
def test_only_the_values_bytes_change(tmp_path, ending, note):
    text = "\ufeff" + EVERY_FORM.replace("\n", ending).replace("Note: x", f"Note: {note}")
    file = write_files(tmp_path, {"a.yaml": spelt(text, 1)}) / "a.yaml"
    file.chmod(0o651)
    done = fix(file)
    assert (done.returncode, done.stdout) == (0, "a.yaml: mended 8 values\nMended 8 values in 1 file; 0 left to mend by hand.\n")
    assert (file.read_bytes(), file.stat().st_mode & 0o7777, os.listdir(tmp_path)) == (spelt(text, 2), 0o651, ["a.yaml"])
    assert yaml.safe_load(spelt(text, 1)) == yaml.safe_load(spelt(text, 2))
    assert ("logic.value-type",) not in found(check("auto", file), "rule")


def test_what_cannot_be_mended_is_listed_and_left(tmp_path):
    values = ["2", "null", "'1'", "0.5", "&one 1", "*one", "!!int 1", "[1]"]
    keys = ["NoReject", "MIArchVgpr", "LDSTrInst", "WaveSplitK", "ConvertAfterDS", "DirectToVgprA", "DirectToVgprB",
            "GroupLoadStore"]
    lines = "".join(f"    {key}: {value}\n" for key, value in zip(keys, values))
    text = edited(LIST, ("    BufferStore: true\n", lines + "    BufferStore: «1|true»\n"))
    done = fix(write_files(tmp_path, {"a.yaml": spelt(text, 1), "b.yaml": WRONG + "- [\n"}))
    assert re.findall(r"a\.yaml:(\d+): cannot be mended: (\w+)", done.stdout) == [(str(27 + n), key)
                                                                                  for n, key in enumerate(keys)]
    assert "b.yaml:61: cannot be mended" in done.stdout and done.stdout.endswith("1 value in 1 file; 9 left to mend by hand.\n")
    assert [(tmp_path / name).read_bytes() for name in ("a.yaml", "b.yaml")] == [spelt(text, 2), (WRONG + "- [\n").encode()]


def test_a_value_that_a_merge_repeats_is_mended_once(tmp_path):
    text = edited(MAPPING, ("- SolutionIndex: 0\n", "- &first\n  NoReject: «0|false»\n  SolutionIndex: 0\n"),
                  ("- SolutionIndex: 1\n", "- <<: *first\n  SolutionIndex: 1\n"))
    assert "Mended 1 value" in fix(write_files(tmp_path, {"a.yaml": spelt(text, 1)})).stdout
    assert (tmp_path / "a.yaml").read_bytes() == spelt(text, 2)


def test_a_new_text_that_reads_otherwise_is_not_written(tmp_path):
    # libyaml counts U+2028 as a line, so the value seems to stand on the line below.
    text = edited(LIST, ("    BufferStore: true\n", "    # \u2028\n    BufferStore: 1\n    OtherNumber: 1\n"))
    assert "would not read the same" in fix(write_files(tmp_path, {"a.yaml": text})).stdout
    assert (tmp_path / "a.yaml").read_text() == text


def test_a_dry_run_changes_nothing_and_tells_by_its_status(tmp_path):
    before = texts(write_files(tmp_path, {"a.yaml": WRONG}))
    done = fix(tmp_path, "--dry-run")
    assert (done.returncode, done.stdout.splitlines()[0], texts(tmp_path)) == (1, "a.yaml: would mend 2 values", before)
    assert (fix(tmp_path).returncode, fix(tmp_path, "--dry-run").returncode) == (0, 0)


def test_it_takes_the_files_that_the_check_reports(tmp_path):
    rocblas = edited(WRONG, ("- Equality\n", "- null\n- Equality\n"))
    left = {"Experimental/a.yaml": WRONG, "rocblas.yaml": rocblas, "a.yml": WRONG, "ci.yaml": "BufferStore: 1\n",
            "gfx950.yaml": MAPPING.replace("BufferStore: true", "BufferStore: 1")}
    write_files(tmp_path, left | {"a.yaml": WRONG, "header.yaml": "# licence\n" + WRONG})
    assert kernelgate("fix", "auto", tmp_path, "--architecture=gfx942",
                      "-q").stdout == "Mended 4 values in 2 files; 0 left to mend by hand.\n"
    assert {name: (tmp_path / name).read_text() for name in left} == left


def test_links_stay_links_and_nothing_outside_the_target_changes(tmp_path):
    write_files(tmp_path, {"logic/a.yaml": WRONG, "outside.yaml": WRONG})
    (tmp_path / "logic/b.yaml").symlink_to("a.yaml")
    (tmp_path / "logic/c.yaml").symlink_to("../outside.yaml")
    done = fix(tmp_path / "logic")
    assert (done.returncode, done.stderr) == (2, "kernelgate: c.yaml was not mended: it is a link to a file outside the target\n")
    assert [(tmp_path / name).read_text() for name in ("logic/b.yaml", "outside.yaml")] == [LIST, WRONG]
    assert (tmp_path / "logic/b.yaml").is_symlink() and "Mended 2 values in 1 file" in done.stdout


ACL, NOBODY, DENIED_GROUP = "system.posix_acl_access", 65534, 4242
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


def acl(group, named_group):
    """The kernel's form of an ACL with these rights for the owning group and for DENIED_GROUP."""
    entries = [(0x01, 6, -1), (0x04, group, -1), (0x08, named_group, DENIED_GROUP), (0x10, 6, -1), (0x20, 4, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def metadata(file):
    status = file.stat()
    attributes = {name: os.getxattr(file, name) for name in os.listxattr(file)}
    return status.st_uid, status.st_gid, status.st_mode, status.st_nlink, attributes


class User:
    """A folder that a user owns, and fix as that user runs it. pytest's own folders are closed to others."""

    def __init__(self, top, uid):
        self.uid, self.folder = uid, top / "logic"
        self.program = shutil.copy(BUILD / "kernelgate", top)
        top.chmod(0o755)
        self.folder.mkdir()
        os.chown(self.folder, uid, -1)

    def file(self, name):
        file = write_files(self.folder, {name: WRONG}) / name
        os.chown(file, self.uid, NOBODY if self.uid == NOBODY else -1)
        return file

    def fix(self):
        ids = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if self.uid != os.geteuid() else {}
        return subprocess.run([self.program, "fix", "tensile-logic", self.folder], capture_output=True, text=True, **ids)


@pytest.fixture(params=[os.geteuid(), pytest.param(NOBODY, marks=needs_root)], ids=["this user", "nobody"])
def user(request):
    with tempfile.TemporaryDirectory() as top:
        yield User(Path(top), request.param)


def test_a_file_keeps_its_acl_and_attributes_and_gains_none_from_its_folder(user):
    plain, guarded = user.file("plain.yaml"), user.file("guarded.yaml")
    os.setxattr(guarded, ACL, acl(group=0, named_group=0))
    os.setxattr(guarded, "user.origin", b"tuning\0run")
    os.setxattr(guarded, "user.empty", b"")
    os.setxattr(user.folder, "system.posix_acl_default", acl(group=6, named_group=6))
    before = [metadata(plain), metadata(guarded)]
    assert user.fix().returncode == 0
    assert [metadata(plain), metadata(guarded)] == before and plain.read_text() == guarded.read_text() == LIST


def test_read_only_and_hard_linked_files_are_left_alone(user):
    user.file("a.yaml").chmod(0o444)
    os.link(user.file("b.yaml"), user.folder / "b.saved")
    before, sound = texts(user.folder), user.file("c.yaml")
    done = user.fix()
    assert (done.returncode, done.stderr.splitlines()) == (2, [
        "kernelgate: a.yaml was not mended: it is read-only",
        "kernelgate: b.yaml was not mended: it has other hard links, which would keep the old text"])
    assert texts(user.folder) == before | {Path(sound.name): LIST.encode()}


@needs_root
@pytest.mark.parametrize("owner, mode, refusal", [
    ((4241, NOBODY), 0o664, "its owner and group cannot be kept"), ((4241, NOBODY), 0o644, "it is read-only"),
    ((NOBODY, DENIED_GROUP), 0o2674, "its owner and group cannot be kept"),
])
def test_a_file_is_never_taken_over(user, owner, mode, refusal):
    file = user.file("a.yaml")
    os.chown(file, *owner)
    file.chmod(mode)
    before, done = metadata(file), user.fix()
    assert (metadata(file), os.listdir(user.folder)) == (before, ["a.yaml"])
    assert (file.read_text(), refusal in done.stderr) == ((LIST, False) if user.uid == 0 else (WRONG, True))


@pytest.mark.skipif(SANITIZED or not shutil.which("strace"), reason="needs strace, under which no leak check runs")
def test_the_new_file_is_private_until_it_has_its_acl_and_is_synced_before_the_rename(tmp_path):
    os.setxattr(write_files(tmp_path, {"a.yaml": WRONG}) / "a.yaml", ACL, acl(group=0, named_group=0))
    trace = subprocess.run(["strace", "-f", BUILD / "kernelgate", "fix", "tensile-logic", tmp_path, "-j1"],
                           capture_output=True, text=True, check=True).stderr
    assert re.findall(r"O_EXCL.*0600|fchown|fremovexattr|fsetxattr|fchmod|fsync|rename", trace) == [
        "O_EXCL|O_CLOEXEC, 0600", "fchown", "fremovexattr", "fsetxattr", "fchmod", "fsync", "rename"]


def test_a_file_that_cannot_be_written_keeps_its_text(tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    before = texts(write_files(tmp_path, {"a.yaml": WRONG}))
    done = fix(tmp_path, preexec_fn=limit_files, restore_signals=False)
    assert done.returncode == 2 and "a.yaml was not mended: writing its new text" in done.stderr and texts(tmp_path) == before


@pytest.mark.parametrize("arguments, words", [
    (["tensile-logic"], "one path"), (["nki-dataset", SAMPLES / "nki"], "cannot mend"),
    (["tensile-logic", "a.tar.gz"], "unpack it first"),
    (["tensile-logic", "nowhere"], "does not exist"), (["tensile-logic", ".", "--dry"], "unknown option"),
    (["tensile-logic", "."], "no .yaml file"),
])
def test_a_mistake_is_refused(tmp_path, arguments, words):
    done = kernelgate("fix", *arguments, cwd=write_files(tmp_path, {"a.tar.gz": tar_of({"a.yaml": WRONG})}))
    assert done.returncode == 2 and words in done.stderr


def test_a_killed_run_leaves_each_file_old_or_new_and_the_next_one_finishes(tmp_path):
    padding = "# padding\n" * 5000
    write_files(tmp_path, {f"{number:03}.yaml": WRONG + padding for number in range(400)})
    with subprocess.Popen([BUILD / "kernelgate", "fix", "tensile-logic", tmp_path, "-q"]) as process:
        while process.poll() is None and (tmp_path / "010.yaml").stat().st_size == len(WRONG + padding):
            time.sleep(0.0005)
        process.kill()
    assert {file.read_text() for file in logic_files(tmp_path)} <= {WRONG + padding, LIST + padding}
    assert fix(tmp_path).returncode == 0
    assert list(texts(tmp_path).values()) == [(LIST + padding).encode()] * 400


def test_what_a_killed_run_left_beside_a_file_is_removed(tmp_path):
    write_files(tmp_path, {"a.yaml": WRONG})
    (tmp_path / f".kernelgate-fix-{(tmp_path / 'a.yaml').stat().st_ino}").write_text(WRONG[:100])
    assert fix(tmp_path).returncode == 0
    assert list(texts(tmp_path).values()) == [LIST.encode()]


def test_replaced_files_do_not_use_up_the_descriptors(tmp_path):
    write_files(tmp_path, {f"{number}.yaml": WRONG for number in range(300)})
    done = fix(tmp_path, "-q", "-j2", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    assert done.returncode == 0, done.stderr
    assert list(texts(tmp_path).values()) == [LIST.encode()] * 300


@needs_shared
@pytest.mark.slow
def test_the_corpus_keeps_its_values_and_only_the_nulls_remain(tmp_path):
    copy = shutil.copytree(corpus_folder(), tmp_path / "corpus")
    assert fix(copy, "-q").stdout.endswith("in 1300 files; 2 left to mend by hand.\n")
    assert [path for rule, path in found(check("auto", copy), "rule", "path") if rule == "logic.value-type"] == NULL_ACTIVATION
    assert fix(copy, "--dry-run").returncode == 0
    for file in [file for file in logic_files(copy) if file.stat().st_size < 50_000][::10]:
        before, after = (yaml.load(path.read_bytes(), yaml.CSafeLoader)
                         for path in (corpus_folder() / file.relative_to(copy), file))
        assert before == after, file
    shutil.rmtree(copy)
