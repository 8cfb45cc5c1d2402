"""kernelgate diff: the command, and what it says of logic."""
import json
import lzma
import re
import shutil

import pytest
from support import SAMPLES, check, diff, kernelgate, tar_of, write_files
from support.checkout import NEW, OLD, Checkout
from support.logic_samples import FIRST, LIST, MAPPING, RANGE, ROW, SECOND, edited, found, line_of

NO_ROWS = {"added": 0, "removed": 0, "other_kernel": 0, "slower": 0}
SLOWER = edited(MAPPING, ("[1, 388.25]", "[0, 300.0]"))
BROKEN = (SAMPLES / "logic/broken" / NEW).read_text()
LAST_ROW = f"- - {ROW}\n  - [1, 388.25]\n"
TABLE = MAPPING[MAPPING.index("ExactLogic:"):MAPPING.index("RangeLogic")]
FREE_SIZE = edited(MAPPING, (TABLE, "ExactLogic: null\n"), ("Equality", "FreeSize"))


def sides(top, old, new):
    """Each side is {path: text}, or the text of one file."""
    return [write_files(top / name, {"a.yaml": files} if isinstance(files, str) else files)
            for name, files in (("old", old), ("new", new))]


def rows_of(report):
    return {kind: count for kind, count in report["changes"]["rows"].items() if count}


def test_a_slower_row_is_told_with_both_kernels_and_found_at_its_line_in_new(tmp_path):
    new = "# One more line.\n" + SLOWER
    report = diff(*sides(tmp_path, MAPPING, new))
    assert report["changes"]["rows"] == NO_ROWS | {"other_kernel": 1, "slower": 1}
    ((row,),) = [file["rows"] for file in report["changes"]["files"]]
    assert (row["size"], row["before"], row["after"]) == (
        [4096, 4096, 1, 1024], {"kernel": SECOND, "speed": 388.25}, {"kernel": FIRST, "speed": 300})
    assert row["differences"]["WorkGroup"] == ["[64, 4, 1]", "[32, 8, 1]"] and "SolutionIndex" not in row["differences"]
    assert ("change.slower-size", "warning", "a.yaml", line_of(new, ROW)) in found(report, "rule", "severity", "path", "line")
    done = kernelgate("diff", tmp_path / "old", tmp_path / "new", "--format=github", "--path-prefix=logic")
    assert f"::warning file=logic/a.yaml,line={line_of(new, ROW)},title=change.slower-size::" in done.stdout


TIED = edited(MAPPING, (LAST_ROW, f"{LAST_ROW}- - {ROW}\n  - [0, 388.25]\n"))
DEAD = edited(MAPPING, (LAST_ROW, f"{LAST_ROW}- - {ROW}\n  - [0, 1.0]\n"))
ROW_CASES = {
    "a fall of 3%": (MAPPING.replace("388.25", "100"), MAPPING.replace("388.25", "97"), {}),
    "a fall of more": (MAPPING.replace("388.25", "100"), MAPPING.replace("388.25", "96.9"), {"slower": 1}),
    "no longer measured": (MAPPING, MAPPING.replace("388.25", "0.0"), {}),
    "from infinity": (MAPPING.replace("388.25", ".inf"), MAPPING, {"slower": 1}),
    "another size": (MAPPING, MAPPING.replace(ROW, "[4096, 4096, 2, 1024]"), {"added": 1, "removed": 1}),
    "leading dimensions": (MAPPING, MAPPING.replace(ROW, "[4096, 4096, 1, 1024, 8, 8, 8, 8]"), {}),
    "a range": (RANGE, RANGE.replace("257, 512", "257, 513"), {"added": 1, "removed": 1}),
    "a default": (MAPPING, MAPPING.replace("BufferStore: true", "BufferStore: false"), {"other_kernel": 2}),
    "a default of the build": (MAPPING, edited(MAPPING, ("  Valid", "  SourceSwap: true\n  Valid")), {"other_kernel": 2}),
    "another spelling": (MAPPING, MAPPING.replace("BufferStore: true", "BufferStore: 1.0"), {}),
    "a key on one side": (MAPPING, edited(MAPPING, ("  Valid", "  Novel: 7\n  Valid")), {}),
    "a custom kernel": (MAPPING, MAPPING.replace("Name: ''", "Name: other"), {"other_kernel": 2}),
    "a row that was never used goes": (DEAD, MAPPING, {}),
    "the faster of two rows goes": (DEAD, edited(DEAD, (LAST_ROW, "")), {"other_kernel": 1, "slower": 1}),
    "tied rows change places": (TIED, edited(TIED, (LAST_ROW, ""), ("RangeLogic", f"{LAST_ROW}RangeLogic")), {}),
    "a row loses its solution": (MAPPING, MAPPING.replace("[1, 388", "[9, 388"), {"other_kernel": 1}),
}


@pytest.mark.parametrize("old, new, rows", ROW_CASES.values(), ids=ROW_CASES)
def test_what_counts_as_a_changed_row(tmp_path, old, new, rows):
    assert rows_of(diff(*sides(tmp_path, old, new))) == rows


@pytest.mark.parametrize("change, message", [
    (("{Architecture: gfx942, CUCount: 38}", "gfx942"),
     "CUCount was 38 and is now none, so this tuning is offered to GPUs with any number of CUs"),
    (("Device 74a0, Device 74a1", "Device 74a1"), "DeviceNames was Device 74a0, Device 74a1 and is now Device 74a1"),
    (("Device 74a0, Device 74a1", "Device 74a1, Device 74a0"), None),
    (("- Equality", "- GridBased"), "LibraryType was Equality and is now GridBased"),
    (("  DataType: 4", "  DataType: 7"), "DataType was f16 and is now bf16"),
    (("  DataType: 4", "  DataType: Half"), None),
    (("  DataType: 4", "  DataType: 4\n  UseBias: 1"), "UseBias was none and is now 1"),
    (("  DataType: 4", "  DataType: 4\n  DataTypeA: 4\n  UseBias: 0"), None),
])
def test_a_changed_header_or_problem_type_is_a_warning(tmp_path, change, message):
    report = diff(*sides(tmp_path, LIST, edited(LIST, change)))
    assert [text for rule, text in found(report, "rule", "message") if rule == "change.header"] == [message] * bool(message)


def test_files_are_paired_by_path_and_then_by_what_they_hold(tmp_path):
    other = edited(MAPPING, ("  DataType", "  TransposeA: true\n  DataType"))
    old = {"kept.yaml": LIST, "moved.yaml": FREE_SIZE, "edited.yaml": MAPPING, "gone.yaml": other}
    new = {"kept.yaml": LIST, "sub/b.yaml": FREE_SIZE, "sub/a.yaml": SLOWER,
           "novel.yaml": other.replace("TransposeA", "TransposeB")}
    report = diff(*sides(tmp_path, old, new))
    assert [(file["change"], file["old_path"], file["path"]) for file in report["changes"]["files"]] == [
        ("added", None, "novel.yaml"), ("renamed", "edited.yaml", "sub/a.yaml"), ("renamed", "moved.yaml", "sub/b.yaml"),
        ("removed", "gone.yaml", "gone.yaml")]
    assert rows_of(report) == {"added": 2, "removed": 2, "other_kernel": 1, "slower": 1}
    assert ("change.dropped-size", "gone.yaml", 2) in found(report, "rule", "path", "count")
    assert ", 1 file removed, 1 file added, 2 files renamed.\n" in kernelgate("diff", tmp_path / "old", tmp_path / "new").stdout


def test_two_lone_files_are_a_pair_whatever_their_names(tmp_path):
    write_files(tmp_path, {"before.yaml": BROKEN, "after.yaml": BROKEN.replace("388.25", "300")})
    done = kernelgate("diff", "before.yaml", "after.yaml", cwd=tmp_path)
    assert done.returncode == 0 and done.stdout.startswith("1 size slower.\n")


def test_packages_are_compared_as_their_folders_are(tmp_path):
    old, new = sides(tmp_path, {"a.yaml": LIST, "b.yaml": MAPPING}, {"a.yaml": LIST, "b.yaml": SLOWER})
    write_files(tmp_path, {"old.tar.gz": tar_of(old), "new.tar.gz": tar_of(new)})
    (tmp_path / "tmp").mkdir()
    packed = diff("tensile-logic", "old.tar.gz", "new.tar.gz", cwd=tmp_path, env={"TMPDIR": str(tmp_path / "tmp")})
    assert packed["changes"] == diff(old, new)["changes"] and not list((tmp_path / "tmp").iterdir())


def test_a_file_with_no_table_tells_the_kernels_that_came_and_went(tmp_path):
    renamed, retuned = FREE_SIZE.replace("Cijk", "Other"), FREE_SIZE.replace("[64, 4, 1]", "[16, 16, 1]")
    report = diff(*sides(tmp_path, {"a.yaml": FREE_SIZE, "b/a.yaml": FREE_SIZE}, {"a.yaml": renamed, "b/a.yaml": retuned}))
    assert [(file["path"], file["kernels"]) for file in report["changes"]["files"]] == [("b/a.yaml", {"added": 1, "removed": 1})]


def test_a_table_that_moves_to_a_sidecar_is_the_same_table_and_is_compared_there(tmp_path):
    grid = MAPPING.replace("Equality", "GridBased")

    def split(position):
        rows = f"M,N,batch,K,solutionIdx\n128,128,1,256,0\n4096,4096,1,1024,{position}\n"
        return {"a.yaml": edited(grid, (TABLE, "ExactLogic: null\n")), "a.yaml.exactlogic.csv.xz": lzma.compress(rows.encode())}

    assert rows_of(diff(*sides(tmp_path / "1", grid, split(1)))) == {}
    assert rows_of(diff(*sides(tmp_path / "2", split(1), split(0)))) == {"other_kernel": 1}


def test_a_broken_file_fails_and_drops_no_size(tmp_path):
    done = kernelgate("diff", *sides(tmp_path, MAPPING, MAPPING + "]"))
    assert done.returncode == 1 and done.stdout.startswith("1 file too broken to compare.\n")


@pytest.mark.parametrize("old, new, statuses", [
    (BROKEN, BROKEN, [0, 0, 1]), (MAPPING, BROKEN, [1, 1, 1]), (MAPPING, SLOWER, [0, 1, 0]), (SLOWER, SLOWER, [0, 0, 0]),
], ids=["old errors", "new errors", "new warnings", "old warnings"])
def test_the_gate_is_new_unless_another_is_named(tmp_path, old, new, statuses):
    paths = sides(tmp_path, old, new)
    assert [kernelgate("diff", *paths, *gate).returncode for gate in ([], ["--gate=new-warning"], ["--gate=error"])] == statuses


def test_a_gate_that_fails_on_a_new_warning_does_not_blame_known_errors(tmp_path):
    broken = {"a.yaml": (SAMPLES / "logic/broken/gfx950/hgemm.yaml").read_text()}
    done = kernelgate("diff", *sides(tmp_path, broken | {"b.yaml": MAPPING}, broken | {"b.yaml": SLOWER}), "--gate=new-warning")
    assert done.returncode == 1 and "failed the gate on new warnings" in done.stdout


def test_options_hold_on_both_sides(tmp_path):
    paths = sides(tmp_path, {"a.yaml": LIST, "b.yaml": MAPPING}, {"a.yaml": LIST, "b.yaml": SLOWER})
    assert diff(*paths, "--architecture=gfx942")["changes"]["files"] == []
    done = kernelgate("diff", *paths, "--rule-severity=change.slower-size:error")
    assert done.returncode == 1 and "new error change.slower-size (1)" in done.stdout


@pytest.mark.parametrize("arguments, cause", [
    (["old"], "expected OLD and NEW"), (["old", "new", "new"], "expected OLD and NEW"), ([], "expected OLD and NEW"),
    (["", "new"], "the path is empty"), (["typo", "new"], "OLD cannot be checked in full: the target does not exist"),
    (["old", "typo"], "the target does not exist"), (["--rev=HEAD", "new"], "--rev needs a path in a git checkout"),
    ([SAMPLES / "library", "new"], "the baseline is a report of"),
])
def test_a_mistake_is_named(tmp_path, arguments, cause):
    sides(tmp_path, MAPPING, MAPPING)
    done = kernelgate("diff", *arguments, cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr


def test_benchmarks_with_no_time_in_common_cannot_pass(tmp_path):
    def results(name):
        runs = [{"name": name, "run_name": name, "run_type": "iteration", "real_time": 10, "time_unit": "ms"}] * 5
        return {"r.json": json.dumps({"context": {}, "benchmarks": runs})}

    old, new = sides(tmp_path, results("a"), results("b"))
    assert check("auto", new)["status"] == "passed"
    assert diff(old, new)["error"].startswith("no time could be compared")


def test_mistyped_values_of_version_4_take_one_line_that_names_fix(tmp_path):
    mistyped = LIST.replace("BufferStore: true", "BufferStore: 1")
    paths = sides(tmp_path, {f"{n}/a.yaml": LIST for n in range(5)}, {f"{n}/a.yaml": mistyped for n in range(5)})
    for form in "text", "markdown":
        (line,) = re.findall(".*(?:value|fix ).*", kernelgate("diff", *paths, "--format", form).stdout)
        assert line.startswith("5 new warnings of logic.value-type. Run `kernelgate fix ")


def test_known_warnings_take_one_line_and_new_ones_are_listed(tmp_path):
    paths = sides(tmp_path, {"known.yaml": DEAD}, {"known.yaml": DEAD, "sub/fresh.yaml": TIED})
    for form in "text", "markdown":
        shown = kernelgate("diff", *paths, "--format", form).stdout
        assert "\n1 known warning of logic.repeated-size. " in shown and "known.yaml" not in shown and "fresh.yaml:" in shown


def table_of(speeds):
    rows = "".join(f"- - [{size}, 1, 1, 1]\n  - [{size % 2}, {speed}]\n" for size, speed in speeds.items())
    return edited(MAPPING, (TABLE, f"ExactLogic:\n{rows}"))


def test_markdown_fits_a_comment_with_the_worst_first_and_html_holds_it_all(tmp_path):
    old = table_of(dict.fromkeys(range(1, 6001), 9000))
    new = table_of({size: 8000 - size for size in range(1, 4001)} | dict.fromkeys(range(7001, 9001), 1))
    paths = sides(tmp_path, old, edited(new, ("CUCount: null", "CUCount: 256")))
    markdown, html = (kernelgate("diff", *paths, "--format", form).stdout for form in ("markdown", "html"))
    assert len(markdown) < 65536 and "**4000 sizes slower, 2000 sizes dropped, 2000 sizes added, 1 file with" in markdown
    assert re.findall("^#### (.*)", markdown, re.MULTILINE) == [
        "Slower sizes (4000)", "Dropped sizes (2000)", "Changed headers and problem types (1)", "Added sizes (2000)", "Files (1)"]
    assert re.search(r"^\| f16 .*", markdown, re.MULTILINE)[0] == (
        "| f16 NN on gfx950 with 256 CUs | 4000 x 1 x 1 x 1 | 9000 → 4000 (-55.6%) | the same kernel |")
    assert len(set(re.findall(r">(\d+) x 1 x 1 x 1<", html))) == 8000


def test_rows_past_the_limit_are_counted_and_share_a_finding(tmp_path):
    report = diff(*sides(tmp_path, table_of(dict.fromkeys(range(1, 20013), 1)), table_of({1: 1, 2: 1})))
    assert rows_of(report) == {"removed": 20010} and len(report["changes"]["files"][0]["rows"]) == 20000
    assert sum(count for (count,) in found(report, "count")) == 20010


def test_text_from_the_files_stays_text(tmp_path):
    paths = sides(tmp_path, MAPPING, {"<b>|.yaml": MAPPING.replace("Name: ''", 'Name: "<b>|\\e@a"')})
    for form in "markdown", "html":
        assert "<b>" not in kernelgate("diff", *paths, "--format", form).stdout
    assert "\x1b" not in kernelgate("diff", *paths).stdout


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def since(checkout, *arguments, rev="HEAD", **variables):
    done = checkout.run("kernelgate", "diff", f"--rev={rev}", "--format=json", *arguments, **variables)
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize("path", [".", "library/logic", "library/logic/gfx950/", f"library/logic/{NEW}",
                                  "link", "library/../library"])
def test_rev_takes_old_from_git_and_leaves_the_checkout_alone(checkout, path):
    write_files(checkout.top, {f"library/logic/{NEW}": SLOWER, ".git/info/attributes": "*.yaml export-ignore\n",
                               ".git/hooks/post-checkout": "#!/bin/sh\nexit 1\n"})
    (checkout.top / ".git/hooks/post-checkout").chmod(0o755)
    (checkout.top / "link").symlink_to("library/logic")
    index = (checkout.top / ".git/index").read_bytes()
    status, report = since(checkout, path)
    assert (status, rows_of(report)) == (0, {"other_kernel": 1, "slower": 1})
    assert (checkout.top / ".git/index").read_bytes() == index and checkout.read(f"library/logic/{NEW}") == SLOWER


def test_rev_keeps_the_meaning_of_the_folders_around_a_path(checkout):
    status, report = since(checkout, f"library/logic/{OLD}")
    assert (status, report["counts"]["new"], report["counts"]["fixed"]) == (0, 0, 0)
    assert ("logic.xcc",) in found(report, "rule")


def test_a_path_that_rev_lacks_is_all_new(checkout):
    write_files(checkout.top, {"fresh/a.yaml": BROKEN})
    status, report = since(checkout, "fresh")
    assert (status, rows_of(report), report["changes"]["architectures"]["added"]) == (1, {"added": 1}, ["gfx950"])


@pytest.mark.parametrize("old, new, path", [
    ("library", "moved", "moved/logic"), ("library/logic", "library/tuned é", "library/tuned é"),
    (f"library/logic/{OLD}", "library/logic/gfx942_38cu/b.yaml", "library/logic/gfx942_38cu/b.yaml")])
def test_rev_follows_a_path_that_git_has_moved(checkout, old, new, path):
    checkout.git("mv", old, new)
    status, report = since(checkout, path)
    assert (status, rows_of(report), report["counts"]["new"]) == (0, {}, 0) and report["counts"]["errors"]


def test_a_folder_that_took_a_file_from_another_is_new(checkout):
    (checkout.top / "fresh/gfx950").mkdir(parents=True)
    checkout.git("mv", f"library/logic/{NEW}", "fresh/gfx950")
    assert rows_of(since(checkout, "fresh")[1]) == {"added": 2}


def test_a_deleted_path_cannot_pass_and_the_folder_above_shows_what_went(checkout):
    checkout.git("rm", "-r", "library/logic/gfx950")
    status, report = since(checkout, "library/logic/gfx950")
    assert status == 2 and "name the folder above it" in report["error"]
    status, report = since(checkout, "library/logic")
    assert (status, rows_of(report)) == (1, {"removed": 2})


def test_rev_follows_links_within_the_checkout(checkout):
    (checkout.top / "view").mkdir()
    (checkout.top / "view/a.yaml").symlink_to(f"../library/logic/{NEW}")
    checkout.git("add", "view")
    checkout.git("commit", "--message", "a link")
    write_files(checkout.top, {f"library/logic/{NEW}": SLOWER})
    assert rows_of(since(checkout, "view")[1]) == {"other_kernel": 1, "slower": 1}


@pytest.mark.parametrize("name, flag", [("bugs.yaml", "--known-bugs=bugs.yaml"),
                                        ("tensilelite/Tensile/TensileLogic/known_bugs.yaml", "--use-bundled-known-bugs")])
def test_an_error_that_is_no_longer_excused_is_new(checkout, name, flag):
    write_files(checkout.top, {name: json.dumps({"skips": [{"path": OLD, "solution_index": n} for n in (0, 1)]})})
    checkout.git("add", ".")
    checkout.git("commit", "--message", "excuses")
    assert since(checkout, "library/logic", flag)[0] == 0
    write_files(checkout.top, {name: "skips: []\n"})
    assert since(checkout, "library/logic", flag)[0] == 1


@pytest.mark.parametrize("rev", ["nowhere", "--output=x", "", "HEAD^1"])
def test_a_bad_rev_is_named(checkout, rev):
    status, report = since(checkout, ".", rev=rev)
    assert status == 2 and "rev" in report["error"]


def test_rev_says_so_if_there_is_no_git(checkout):
    assert "needs the git program" in since(checkout, ".", PATH=checkout.variables["PATH"].split(":")[0])[1]["error"]


def test_rev_works_in_a_sparse_worktree(checkout):
    checkout.git("worktree", "add", "--detach", "../second")
    shutil.rmtree(checkout.top / "library")
    checkout.top = checkout.top.with_name("second")
    checkout.git("sparse-checkout", "set", "library/logic/gfx950")
    checkout.put("broken", NEW)
    assert since(checkout, "library/logic/gfx950")[0] == 1
