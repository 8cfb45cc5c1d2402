"""Logic files are checked as an archive yields them. The report must be that of the unpacked folder."""
import io
import json
import os
import random
import resource
import subprocess
import tarfile

import pytest
from support import SAMPLES, check, kernelgate, tar_of, write_files
from support.library_trees import below, hipblaslt_tree
from support.logic_samples import LIST, MAPPING, RANGE, SECOND, edited, found, with_key
from support.nki import CREDENTIALS
from support.packages import zip_of

BAD_GROUP = edited(LIST, ("[64, 4, 1]", "[64, 32, 1]"))
CUSTOM = edited(LIST, ("CustomKernelName: ''", "CustomKernelName: k"))
KERNEL = "---\ncustom.config: {InternalSupportParams: {KernArgsVersion: 4}}\n...\n"
BUNDLED = "tensilelite/Tensile/TensileLogic/known_bugs.yaml"
FILE_LIMIT = 1 << 20
LARGE = BAD_GROUP + "# padding\n" * (FILE_LIMIT // 5)


def skips(*paths):
    return json.dumps({"skips": [{"path": path, "solution_name": SECOND} for path in paths]})


def link(target, kind=tarfile.SYMTYPE):
    return kind, target


def tar_in_order(entries):
    """Each entry is a name with its content, a link, or None for a folder."""
    body = io.BytesIO()
    with tarfile.open(fileobj=body, mode="w") as archive:
        for name, content in entries:
            entry = tarfile.TarInfo(name)
            if content is None or isinstance(content, tuple):
                entry.type, entry.linkname = content or (tarfile.DIRTYPE, "")
                content = b""
            data = content.encode() if isinstance(content, str) else content
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return body.getvalue()


def essence(report):
    assert report["error"] is None
    parts = [(part["checker"], part["summary"].get("files")) for part in report.get("parts", [])]
    findings = found(report, "rule", "severity", "path", "line", "message", "count", "fingerprint")
    return parts or report["summary"], report.get("inventory"), findings


def assert_same_as_folder(daemon, folder, entries, checker="auto", target=None, **options):
    archive = tar_in_order(entries)
    folder.mkdir(exist_ok=True)
    subprocess.run(["tar", "-xC", folder], input=archive, check=True)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    expected = check(checker, target or ".", *flags, cwd=folder)
    run = daemon.submit(archive, checker=checker, target=target, suite=folder.name, **options)
    assert essence(run) == essence(expected), entries
    return expected


def limit_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (FILE_LIMIT, FILE_LIMIT))


@pytest.mark.parametrize("pack", [tar_of, zip_of])
@pytest.mark.parametrize("checker, flags", [("auto", ["-j1"]), ("auto", ["-j8"]), ("tensile-logic", ["--target=logic"])])
def test_logic_files_are_not_written(tmp_path, pack, checker, flags):
    files = {"logic/a.yaml": LIST} | {f"logic/b{number}.yaml": f"{LARGE}# {number}\n" for number in range(12)}
    report = check(checker, write_files(tmp_path, {"package": pack(files)}) / "package", *flags, preexec_fn=limit_files)
    assert (report["summary"]["files"], found(report, "rule")) == (13, [("logic.work-group",)] * 12)


@pytest.mark.parametrize("flag, place", [("--known-bugs=z/bugs.yaml", "z/bugs.yaml"), ("--use-bundled-known-bugs", BUNDLED),
                                         ("--known-bugs=logic/z.yml", "logic/z.yml")])
def test_submit_sends_first_what_the_check_needs_to_start(start_daemon, tmp_path, flag, place):
    daemon = start_daemon("--no-auth")
    top = write_files(tmp_path / "top", {"logic/a.yaml": LIST, "logic/b.yaml": LARGE, place: skips("b.yaml")})
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (2 * FILE_LIMIT, resource.RLIM_INFINITY))
    report = json.loads(kernelgate("submit", "auto", "logic", flag, "--server", daemon.url, "--format=json", cwd=top).stdout)
    assert (report["status"], report["summary"]["known_bug_skips"]) == ("passed", 1)


START = [("logic/first.yaml", LIST), ("logic/in/a.yaml", BAD_GROUP)]


@pytest.mark.parametrize("entries, faults", [
    ([("logic/b.yaml", link("in/a.yaml"))], 2),
    ([("logic/b.yaml", link("../hop/c")), ("hop", link("other")), ("other/c", link("../logic/in/./a.yaml"))], 2),
    ([("logic/b.yaml", link("folder/a.yaml")), ("logic/folder", link("in"))], 2),
    ([("logic/b.yaml", link("logic/in/a.yaml", tarfile.LNKTYPE))], 2),
    ([("logic/in/a.yaml", LIST)], 0),
    ([("logic/./in//a.yaml", "other: yaml\n")], 0),
    ([("logic/first.yaml", BAD_GROUP)], 2),
    ([("logic/in/a.yaml", link("../first.yaml"))], 0),
], ids=["link", "chain", "through a folder", "hard link", "name again", "other text", "first name again", "file as link"])
def test_a_file_that_was_taken_is_still_there_for_later_entries(daemon, tmp_path, entries, faults):
    report = assert_same_as_folder(daemon, tmp_path / "folder", START + entries)
    assert found(report, "rule").count(("logic.work-group",)) == faults


@pytest.mark.parametrize("entries", [
    [("logic/in/a.yaml/b", "text")], [("logic/b.yaml", None), ("logic/b.yaml", LIST)], [(f"logic/{'n' * 300}.yaml", LIST)],
], ids=["file as folder", "folder as file", "long name"])
def test_an_entry_that_could_not_be_written_is_refused(daemon, entries):
    assert "cannot be created" in daemon.submit(tar_in_order(START + entries), checker="tensile-logic")["error"]


@pytest.mark.parametrize("entries", [
    [(".git/a.yaml", LIST), ("b.yaml", BAD_GROUP)],
    [("a.yaml", LIST), ("b.yaml", BAD_GROUP), ("a.yaml", "other: yaml\n")],
], ids=["passed over", "replaced"])
def test_auto_recognises_logic_whatever_becomes_of_the_first_file(daemon, tmp_path, entries):
    assert found(assert_same_as_folder(daemon, tmp_path / "folder", entries), "path") == [("b.yaml",)]


def test_the_holes_of_sparse_files_are_zeros(daemon, tmp_path):
    top = write_files(tmp_path / "top", {"a.yaml": LIST, "b.yaml": LIST, "c.yaml": LIST, "d.yaml": ""})
    for name in "b.yaml", "c.yaml", "d.yaml":
        os.truncate(top / name, 1 << 16)
    with open(top / "c.yaml", "a") as file:
        file.write("# after the hole\n")
    archive = subprocess.check_output(["tar", "-c", "--sparse", "--sort=name", "-C", top, "."])
    assert len(archive) < 1 << 16
    expected = check("tensile-logic", top)
    assert essence(daemon.submit(archive, checker="tensile-logic")) == essence(expected)
    assert {path for (path,) in found(expected, "path")} == {"b.yaml", "c.yaml", "d.yaml"}


def test_damage_after_the_last_file_is_not_passed_over(daemon):
    archive = tar_of({f"{number}.yaml": LIST for number in range(20)})
    run = daemon.submit(archive[:-8] + bytes(8), checker="tensile-logic")
    assert (run["status"], run["findings"]) == ("error", []) and "it is damaged" in run["error"]


@pytest.mark.parametrize("before, after, options, rules", [
    ([], [("bugs", skips("in/a.yaml"))], {"known_bugs": "bugs"}, []),
    ([("bugs", skips())], [("bugs", skips("in/a.yaml"))], {"known_bugs": "bugs"}, []),
    ([("bugs", link("real")), ("real", skips("in/a.yaml"))], [], {"known_bugs": "bugs"}, []),
    ([], [], {"known_bugs": "bugs"}, ["known-bugs-missing", "work-group"]),
    ([(BUNDLED, skips())], [(BUNDLED.replace("/Tensile/", "/tensilelite/"), skips("in/a.yaml"))],
     {"use_bundled_known_bugs": "true"}, []),
    ([("k/other.s", KERNEL)], [("logic/z.yaml", CUSTOM), ("k/k.s", KERNEL)], {"custom_kernels": "k"},
     ["work-group", "custom-config"]),
], ids=["late", "replaced", "linked", "missing", "better bundled file", "late kernel"])
def test_an_options_file_counts_wherever_it_stands(daemon, tmp_path, before, after, options, rules):
    report = assert_same_as_folder(daemon, tmp_path / "folder", before + START + after, target="logic", **options)
    assert found(report, "rule") == [(f"logic.{rule}",) for rule in rules]


def test_a_dataset_beside_the_logic_masks_its_findings(daemon, tmp_path):
    _, credential, secret = CREDENTIALS[0]
    sample = SAMPLES / "nki"
    datasets = [(f"{root}/{path.relative_to(sample)}", path.read_text()) for root in ("one", "two")
                for path in sample.rglob("*.*") if "__pycache__" not in path.parts]
    report = assert_same_as_folder(daemon, tmp_path / "folder", [*START, (f"logic/{credential}.yaml", BAD_GROUP), *datasets])
    assert len(report["findings"]) == 2 and secret not in json.dumps(report)


def test_another_checker_sees_a_logic_file_in_its_own_folder(daemon, tmp_path):
    stray = "package/lib/hipblaslt/library/gfx942/stray.yaml"
    library = below("package", hipblaslt_tree()).items()
    report = assert_same_as_folder(daemon, tmp_path / "folder", [*START, (stray, LIST), *library])
    assert stray in [path for rule, path in found(report, "rule", "path") if not rule.startswith("logic.")]


def test_a_moved_finding_is_followed(daemon):
    daemon.submit(tar_in_order(START), checker="tensile-logic")
    copied = daemon.submit(tar_in_order([START[0], ("logic/in/a.yaml", LIST), ("logic/b.yaml", BAD_GROUP)]),
                           checker="tensile-logic", branch="copy", base="main")
    moved = daemon.submit(tar_in_order([START[0], ("logic/b.yaml", BAD_GROUP)]),
                          checker="tensile-logic", branch="move", base="main")
    assert (copied["counts"]["new"], moved["counts"]["new"]) == (1, 0)


TEXTS = [LIST, MAPPING, RANGE, BAD_GROUP, CUSTOM, edited(RANGE, ("GEMM", "Other")), edited(MAPPING, ("75a0", "75a3")),
         with_key(LIST, "SolutionUID: 0uA1"), LIST[:len(LIST) // 2], LIST + "# padding\n" * 2000, "", "other: yaml\n"]
FOLDERS = ["", "Equality/", "Range/", "gfx942_38cu/Equality/", "Experimental/", ".git/", "asm_full/gfx1250v0/"]
OPTIONS = [{}, {}, {"architecture": "gfx950"}, {"logic_filter": "Equality/*"}, {"extra_checks": "warn"}, {"known_bugs": "bugs"}]


@pytest.mark.parametrize("seed", range(4))
def test_random_archives_give_their_folders_report(daemon, tmp_path, seed):
    rng = random.Random(seed)
    names = [f"logic/{folder}{name}" for folder in FOLDERS for name in ("a.yaml", "b.yaml", "c.yml")]
    for number in range(10):
        entries = [(name, rng.choice(TEXTS)) for name in rng.sample(names, 14)]
        entries += [("logic/Equality/z.yaml", MAPPING), ("bugs", skips("a.yaml", "Equality/b.yaml"))]
        if rng.random() < 0.2:
            entries.append(("logic/link.yaml", link(rng.choice(names).removeprefix("logic/"))))
        rng.shuffle(entries)
        assert_same_as_folder(daemon, tmp_path / f"folder{number}", entries, rng.choice(["auto", "tensile-logic"]), "logic",
                              **rng.choice(OPTIONS))
