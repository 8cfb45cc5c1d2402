"""kernelgate diff on real commits, and on seeded changes to real files."""
import copy
import random
from collections import Counter

import pytest
import yaml
from support import diff, kernelgate, needs_shared, unpack_shared, write_files
from support.corpus import corpus_folder, expected_result

pytestmark = needs_shared

SOLUTIONS, TABLE = 5, 7
NO_ROWS = {"added": 0, "removed": 0, "other_kernel": 0, "slower": 0}


@pytest.mark.parametrize("commit, rows, worry", [
    ("c05394c6", {"added": 1, "other_kernel": 22, "slower": 6},
     "| bf16 NN on gfx942 | 8192 x 2048 x 1 x 8192 | 81.54 → 68.541 (-15.9%) |"),
    ("258a2162", {"added": 68, "other_kernel": 6}, "7 speeds no longer measured"),
    ("4f1215af", {"removed": 21}, "| bf16 NT on gfx942 | 28672 x 8192 x 1 x 57344 |"),
    ("8c5619ca", {}, "| f16 NT on gfx90a | CUCount | 104 | none, so"),
])
def test_a_real_commit_gives_its_counts_and_says_what_is_worrying(commit, rows, worry):
    top = unpack_shared("logic/pull-requests.tar.zst") / "pull-requests" / commit
    assert diff(top / "old", top / "new")["changes"]["rows"] == NO_ROWS | rows
    done = kernelgate("diff", top / "old", top / "new", "--format=markdown")
    assert done.returncode == 0 and worry in done.stdout


@pytest.fixture(scope="module")
def files():
    """Small sound files of the list dialect that have a choice of solutions, as {path: (text, document)}."""
    top = corpus_folder()
    paths = [top / path for path, file in expected_result()["files"].items()
             if path.startswith("hip") and not file.get("errors") and file["total"] > 1 and file["bytes"] < 40_000]
    rocblas = [path for path in sorted(unpack_shared("logic/rocblas-logic.tar.zst").rglob("*.yaml"))
               if path.stat().st_size < 40_000]
    seeded, chosen = random.Random(28), {}
    for number, path in enumerate(seeded.sample(paths, 24) + seeded.sample(rocblas, 6)):
        document = yaml.load(path.read_text(), yaml.CSafeLoader)
        if isinstance(document, list) and document[TABLE]:
            chosen[f"{number:02}/{path.name}"] = path.read_text(), document
    assert len(chosen) > 20
    return chosen


def dump(document):
    return yaml.dump(document, Dumper=yaml.CSafeDumper, default_flow_style=None, sort_keys=False, width=10_000)


def reorder(document, seeded):
    order = seeded.sample(range(len(document[SOLUTIONS])), len(document[SOLUTIONS]))
    document[SOLUTIONS] = [document[SOLUTIONS][old] | {"SolutionIndex": new} for new, old in enumerate(order)]
    for _, choice in document[TABLE]:
        choice[0] = order.index(choice[0])
    seeded.shuffle(document[TABLE])
    return document


def rename_solutions(document, seeded):
    for solution in document[SOLUTIONS]:
        solution |= {key: f"Cijk_{seeded.random()}" for key in ("SolutionNameMin", "KernelNameMin")}
        solution["SolutionIndex"] = seeded.randrange(1000)
    return document


def as_mapping(document, _):
    version, schedule, gpu, devices, problem, solutions, order, table, *rest = document
    if "ActivationType" not in problem:
        return document
    gpu = gpu if isinstance(gpu, dict) else {"Architecture": gpu}
    shared = {key: value for key, value in solutions[0].items() if all(other.get(key, ...) == value for other in solutions)}
    own = [{key: value for key, value in solution.items() if key not in shared} for solution in solutions]
    return version | {"ScheduleName": schedule, "ArchitectureName": gpu["Architecture"], "CUCount": gpu.get("CUCount"),
                      "DeviceNames": devices, "ProblemType": problem, "DefaultSolution": shared, "Solutions": own,
                      "IndexOrder": order, "ExactLogic": table, "PerfMetric": rest[2], "LibraryType": rest[3]}


@pytest.mark.parametrize("renames_files", [False, True])
@pytest.mark.parametrize("steps", [[reorder], [rename_solutions], [as_mapping], [reorder, rename_solutions, as_mapping],
                                   "fix", "CRLF"],
                         ids=["reorder", "rename", "mapping", "all", "fix", "CRLF"])
@pytest.mark.slow
def test_a_change_of_form_changes_no_row(tmp_path, files, steps, renames_files):
    seeded, new = random.Random(1), {}
    for number, (path, (text, document)) in enumerate(files.items()):
        if isinstance(steps, list):
            document = copy.deepcopy(document)
            for step in steps:
                document = step(document, seeded)
            text = dump(document)
        new[f"moved/{number:02}.yaml" if renames_files else path] = text.replace("\n", "\r\n") if steps == "CRLF" else text
    write_files(tmp_path / "old", {path: text for path, (text, _) in files.items()})
    write_files(tmp_path / "new", new)
    if steps == "fix":
        kernelgate("fix", "tensile-logic", tmp_path / "new")
    report = diff(tmp_path / "old", tmp_path / "new")
    assert report["changes"]["rows"] == NO_ROWS
    assert not [finding for finding in report["findings"] if finding["rule"].startswith("change.")]
    assert all(file["readable"] for file in report["changes"]["files"])
    assert len(report["changes"]["files"]) == len(files) if renames_files else report["changes"]["rewritten_files"] > 15


def rows_of_their_own_size(document):
    repeats = Counter(tuple(size[:4]) for size, _ in document[TABLE])
    return [number for number, (size, _) in enumerate(document[TABLE]) if repeats[tuple(size[:4])] == 1]


def edit_one_row(old, new, seeded):
    """Returns the size, and what has happened to it."""
    at = seeded.choice(rows_of_their_own_size(new))
    size, choice = new[TABLE][at]
    change = seeded.choice(["added", "removed", "other_kernel", "slower"])
    if change == "added":
        size = [999_983, *size[1:]]
        new[TABLE].insert(at, [size, list(choice)])
    elif change == "removed":
        del new[TABLE][at]
    elif change == "other_kernel":
        solution = copy.deepcopy(new[SOLUTIONS][choice[0]])
        new[SOLUTIONS].append(solution | {"DepthU": solution["DepthU"] * 2})
        choice[0] = len(new[SOLUTIONS]) - 1
    else:
        old[TABLE][at][1][1], choice[1] = 100.0, seeded.uniform(1, 96.9)
    return size[:4], [change]


@pytest.mark.parametrize("seed", range(3))
def test_each_edit_of_one_row_is_reported_as_exactly_that(tmp_path, files, seed):
    seeded, wanted = random.Random(seed), {}
    for path, (_, document) in files.items():
        if not rows_of_their_own_size(document):
            continue
        old, new = copy.deepcopy(document), copy.deepcopy(document)
        wanted[path] = [edit_one_row(old, new, seeded)]
        write_files(tmp_path, {f"old/{path}": dump(old), f"new/{path}": dump(reorder(new, seeded))})
    changes = diff(tmp_path / "old", tmp_path / "new")["changes"]
    assert {file["path"]: [(row["size"], row["changes"]) for row in file["rows"]] for file in changes["files"]} == wanted
    assert changes["rows"] == NO_ROWS | Counter(change for ((_, (change,)),) in wanted.values())
