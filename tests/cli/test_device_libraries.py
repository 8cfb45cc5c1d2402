"""hipblaslt-layout and tensile-index as their users meet them."""
import csv
import io
import json
import os
from collections import Counter

import pytest
from support import check, kernelgate, needs_shared, unpack_shared, write_files
from support.library_trees import (HEADER, INDEX, below, bundle, compressed, elf, hipblaslt_shard, hipblaslt_tree, shard,
                                   tensile_tree)

ARCH = "lib/hipblaslt/library/gfx942"
STRICT = "--extra-checks=error"
ROWS = tensile_tree()[INDEX].decode()


def changed(files, changes):
    """None removes a file."""
    return {name: content for name, content in (files | changes).items() if content is not None}


def rules_of(report):
    return Counter(finding["rule"] for finding in report["findings"])


@needs_shared
@pytest.mark.parametrize("checker, target, flags, rules, summary", [
    ("hipblaslt-layout", "hipblaslt-flat", [],
     {"layout.root-payload-file": 487, "layout.flat-root-file": 1, "layout.no-arch-dirs": 1}, {}),
    ("hipblaslt-layout", "hipblaslt-per-arch", [STRICT], {}, {"files": 310, "solutions": 3886}),
    ("tensile-index", "tensile-with-index", [STRICT], {}, {"rows": 60, "libraries": 13, "solutions": 54}),
    ("tensile-index", "rocblas-gfx1032", [], {"index.missing-index": 1}, {}),
    ("tensile-index", "rocblas-gfx1032", [STRICT, "--require-index=false"], {}, {"solutions": 983}),
    ("tensile-index", "hipblaslt-flat/library", [STRICT, "--require-index=false"], {}, {"solutions": 6332}),
])
def test_real_releases(checker, target, flags, rules, summary):
    """The catalogs are real. The code objects are stand-ins, and the generated Mapping routes only first indices."""
    off = ",".join(f"library.{rule}:off" for rule in ("stripped", "missing-kernel", "missing-extop-kernel", "mapping-route"))
    report = check(checker, unpack_shared("library/trees.tar.zst") / target, f"--rule-severity={off}", *flags)
    assert (report["checker"], report["status"]) == (checker, "failed" if rules else "passed")
    assert (rules_of(report), report["counts"]["warnings"]) == (rules, 0)
    assert summary.items() <= report["summary"].items()


def test_a_sound_layout_ends_with_upstreams_line(tmp_path):
    write_files(tmp_path / "rocm", hipblaslt_tree(["gfx90a", "gfx950"]))
    done = kernelgate("check", "hipblaslt-layout", "rocm", STRICT, cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "[validate_library_layout] OK: rocm")


def test_a_flat_tree_fails_in_a_few_lines_with_the_remedy(tmp_path):
    write_files(tmp_path / "rocm", {f"library/TensileLibrary_{n}_gfx942.dat": "" for n in range(300)})
    done = kernelgate("check", "hipblaslt-layout", "rocm", cwd=tmp_path)
    lines = done.stdout.splitlines()
    assert (done.returncode, lines[-1]) == (1, "[validate_library_layout] 301 layout violation(s) in rocm")
    assert len(lines) < 15 and "check auto" in done.stdout


def test_the_index_ends_with_upstreams_three_answers(tmp_path):
    write_files(tmp_path, changed(tensile_tree(), {"TensileLibrary_Type_HH_gfx942.co": None}))
    done = kernelgate("check", "tensile-index", tmp_path)
    assert (done.returncode, [line.split(": ")[-1] for line in done.stdout.splitlines()[-3:]]) == (1, ["True", "False", "True"])


def test_the_report_is_the_same_at_any_thread_count(tmp_path):
    write_files(tmp_path, hipblaslt_tree() | below(ARCH, {f"TensileLibrary_{n}_gfx942.dat": shard([n])[:n] for n in range(120)}))
    one, many = (check("hipblaslt-layout", tmp_path, f"--jobs={jobs}") for jobs in (1, 8))
    assert one == many and len(one["findings"]) > 200


def test_a_pipe_is_not_waited_on(tmp_path):
    os.mkfifo(write_files(tmp_path, tensile_tree()) / "more_gfx942.hsaco")
    assert rules_of(check("tensile-index", tmp_path)) == {"index.not-a-file": 1}


@pytest.mark.parametrize("flag", ["--library-dir=../x", "--library-dir=/x", "--expect-archs=,", "--expect-archs=gfx942,mi300",
                                  "--expect-archs=:xnack+", "--max-decoded-bytes=0", "--max-decoded-bytes=1G"])
def test_a_bad_option_value_is_named(tmp_path, flag):
    report = check("hipblaslt-layout", write_files(tmp_path, hipblaslt_tree()), flag)
    assert report["status"] == "error" and flag[2:].split("=")[0] in report["error"]


def test_options_have_one_spelling(tmp_path):
    write_files(tmp_path, hipblaslt_tree(["gfx90a", "gfx942"]))
    report = check("hipblaslt-layout", tmp_path, "--expect-archs=gfx942; gfx90a:xnack+,gfx90a:xnack-",
                   "--library-dir=./lib//hipblaslt/library/")
    assert report["options"] == {"library-dir": "lib/hipblaslt/library",
                                 "expect-archs": "gfx90a:xnack+,gfx90a:xnack-,gfx942"}
    assert report["findings"] == []


def saved_with(**dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(row + ['says "a;b,\tc"\r\nand more'] for row in csv.reader(ROWS.splitlines()))
    return text.getvalue()


@pytest.mark.parametrize("text, oddity", [
    (ROWS.replace("\n", "\r"), None),
    (ROWS.replace("Cijk_", 'a 5" tile '), None),
    (ROWS.replace("Cijk_", "x" * 200000), None),
    (saved_with(quoting=csv.QUOTE_ALL), None),
    ("\ufeff" + saved_with(), "byte-order mark"),
    ("sep=;\r\n" + saved_with(delimiter=";"), "semicolons"),
    (saved_with(delimiter="\t"), "tabs"),
    ('The 5" "report\n' + "\n" * 18 + ROWS, "above the header"),
    (ROWS + HEADER + "\n", "repeated header"),
    (ROWS.replace(",Tensile", ", Tensile"), "spaces"),
    (HEADER + ROWS[len(HEADER):].replace("\n", ",,\n").removeprefix(",,"), "beyond the last column"),
], ids=lambda value: str(value)[:12])
def test_the_index_as_people_save_it(tmp_path, text, oddity):
    report = check("tensile-index", write_files(tmp_path, tensile_tree() | {INDEX: text}))
    assert report["summary"]["rows"] == 3
    assert [(f["rule"], oddity in f["message"]) for f in report["findings"]] == [("index.nonstandard-csv", True)] * bool(oddity)


@pytest.mark.parametrize("text, rule, line", [
    (ROWS + 'gfx942,"open\nnext,line\n', "unreadable-csv", 5),
    (ROWS + ',\nshort\ngfx942,"closed"late\n', "unreadable-csv", 7),
    (ROWS + "gfx942,a\0b\n", "unreadable-csv", 5),
    (b"\n" * 30 + b"caf\xe9", "unreadable-csv", 31),
    ("\n" * 20 + ROWS, "missing-header", None),
    (f'"{HEADER}"\n', "missing-header", None),
    ("", "missing-header", None),
    (ROWS.replace("Cijk_0", '"two\r\nlines"') + "gfx942,../x,1,1,n\n", "malformed-row", 6),
], ids=lambda value: str(value)[-12:].replace("\0", ""))
def test_a_broken_index_has_one_located_finding(tmp_path, text, rule, line):
    report = check("tensile-index", write_files(tmp_path, tensile_tree() | {INDEX: text}))
    assert [(f["rule"], f["line"]) for f in report["findings"]] == [(f"index.{rule}", line)]


def test_a_rows_finding_keeps_its_fingerprint_when_lines_move(tmp_path):
    bad = "gfx942,TensileLibrary_Type_HH_gfx942,1.1E+09,1.1E+09,x\n"
    [last], [first] = (check("tensile-index", write_files(tmp_path, tensile_tree() | {INDEX: text}))["findings"]
                       for text in (ROWS + bad, ROWS.replace("\n", "\n" + bad, 1)))
    assert (first["line"], last["line"], first["fingerprint"]) == (2, 5, last["fingerprint"])


def in_arch(changes):
    return changed(hipblaslt_tree(), below(ARCH, changes))


def in_library(changes):
    return changed(tensile_tree(), changes)


NO_CODE, NO_HSACO = {"TensileLibrary_HH_gfx942.co": None}, {"TensileLibrary_Type_SS_fallback_gfx942.hsaco": None}
MASTER, TUNED = "TensileLibrary_lazy_gfx942.dat", "TensileLibrary_Type_HH_gfx942.dat"


@pytest.mark.parametrize("tree, fault, blindfold, flags", [
    (in_arch, NO_CODE, {MASTER: b"cut"}, []),
    (in_arch, NO_CODE, {MASTER: None}, []),
    (in_arch, NO_CODE, {"TensileLibrary_HH_gfx942.dat": b"cut"}, []),
    (in_arch, NO_CODE, {"TensileLibrary_HH_gfx942.dat": None}, []),
    (in_arch, NO_CODE, {}, ["--extra-checks=off"]),
    (in_arch, {"TensileLibrary_HH_gfx942.dat": hipblaslt_shard([9])}, {"TensileLiteLibrary_lazy_gfx942_Mapping.dat": None}, []),
    (in_arch, {"TensileLibrary_SS_gfx942.co": compressed(bundle("gfx90a"))}, {}, ["--max-decoded-bytes=200"]),
    (in_library, NO_HSACO, {MASTER: b"cut"}, []),
    (in_library, NO_HSACO, {MASTER: None}, []),
    (in_library, NO_HSACO, {"TensileLibrary_Type_SS_fallback.dat": b"cut"}, []),
    (in_library, {"stray.co": elf("gfx942")}, {INDEX: b"\xff"}, []),
    (in_library, {"stray.co": elf("gfx942")}, {INDEX: None}, ["--require-index=false"]),
    (in_library, {TUNED: shard([5])}, {TUNED: None}, []),
    (in_library, {TUNED: shard([5])}, {INDEX: ROWS.replace(",11,11,", ",11,x,")}, []),
])
def test_a_fault_that_can_no_longer_be_seen_is_not_fixed(tmp_path, tree, fault, blindfold, flags):
    before = check("auto", write_files(tmp_path / "before", tree(fault)))
    baseline = write_files(tmp_path, {"before.json": json.dumps(before)}) / "before.json"
    blind = check("auto", write_files(tmp_path / "blind", tree(fault | blindfold)), "--baseline", baseline, *flags)
    mended = check("auto", write_files(tmp_path / "mended", tree({})), "--baseline", baseline)
    [rule] = rules_of(before)
    assert rule not in rules_of(blind)
    assert (blind["counts"]["fixed"], mended["counts"]["fixed"]) == (0, 1)


def test_the_ranking_models_of_tilewright_need_no_architecture_in_their_names(tmp_path):
    names = ["tilewright_index", "hhs.tilewright.bin", "hhs.tilewright.blocklist", "weights.bin"]
    report = check("auto", write_files(tmp_path, hipblaslt_tree() | below(ARCH, dict.fromkeys(names, b"x"))))
    assert [finding["path"].rpartition("/")[2] for finding in report["findings"]] == ["weights.bin"]
