"""What a change adds to and takes from a tree of logic or a library."""
import pytest
from support import write_files
from support.comparing import WAYS, compare, new_findings
from support.library_trees import (INDEX, below, elf, hardware_row, hipblaslt_tree, lone_master_tree, master, matching, pack,
                                   solution, tensile_tree)
from support.solutions import ENDING, UNPARSABLE, logic

LOST = ("change.lost-architecture", ".", "gfx90a")
LOGIC = {"a.yaml": logic(), "b.yaml": logic(arch="gfx90a")}


def tuned(solutions, sizes):
    rows = "".join(f"  - [[{size + 1}, 1, 1, 1], [{size % solutions}, 1.0]]\n" for size in range(sizes))
    table = f"- [2, 3, 0, 1]\n-\n{rows}- null\n- null\n- DeviceEfficiency\n- Equality\n"
    return logic(first_index=solutions - 1).replace(ENDING, table)


def lone_master(*types):
    solutions = [solution(index, problemType=solution(0)["problemType"] | {"aType": name}) for index, name in enumerate(types)]
    library = {"type": "Hardware", "rows": [hardware_row("gfx942", matching(range(len(types))))]}
    return {"TensileLibrary.dat": pack({"solutions": solutions, "library": library}), "TensileLibrary_gfx942.co": elf("gfx942"),
            "Kernels.so-000-gfx942.hsaco": elf("gfx942")}


@pytest.fixture
def run(daemon, tmp_path):
    def run(base, change, way="check", format_name="json"):
        return compare(way, daemon, write_files(tmp_path / "base", base), write_files(tmp_path / "change", change), format_name)
    return run


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("base, change", [
    (LOGIC, {"a.yaml": logic()}),
    (hipblaslt_tree(["gfx90a", "gfx942"]), hipblaslt_tree()),
    (tensile_tree(["gfx90a", "gfx942"]), tensile_tree()),
    (lone_master_tree(), lone_master("Half")),
], ids=["logic", "hipblaslt", "rocblas", "not lazy"])
def test_a_lost_architecture_fails_the_gate_but_not_the_status(run, way, base, change):
    status, report = run(base, change, way)
    assert (status, report["status"], new_findings(report)) == (1, "passed", [LOST])
    assert report["changes"]["architectures"] == {"added": [], "removed": ["gfx90a"]}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("second, new", [(None, [(LOST[0], ".", "gfx90a in b")]), ("moved", [])])
def test_a_library_that_is_dropped_is_lost_and_one_that_moves_is_not(run, way, second, new):
    first, other = below("a", tensile_tree()), tensile_tree(["gfx90a"])
    status, report = run(first | below("b", other), first | (below(second, other) if second else {}), way)
    assert (status, new_findings(report)) == (len(new), new)
    assert report["changes"]["architectures"]["removed"] == ["gfx90a"] * len(new)


@pytest.mark.parametrize("base, change", [(LOGIC, {"a.yaml": logic()}), (tensile_tree(["gfx90a", "gfx942"]), tensile_tree())])
def test_a_lost_architecture_can_be_waived_and_is_no_violation_of_a_pull_request(daemon, base, change):
    daemon.submit(base)
    request = {"branch": "pr/1", "base": "main", "gate": "new"}
    [finding] = daemon.submit(change, **request, expect=422)["findings"]
    daemon.api("POST", "/waivers", {"project": "default", "fingerprint": finding["fingerprint"], "reason": "retired"})
    assert daemon.submit(change, **request, expect=201)["counts"]["waived"] == 1
    assert daemon.submit(change, gate="error", expect=201)["counts"]["waived"] == 1
    assert [(item["branch"], item["waived"]) for item in daemon.items("/violations")] == [("main", True)]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("format_name", ["text", "markdown"])
def test_a_tuning_change_says_in_one_line_what_it_adds(run, way, format_name):
    status, text = run({"a.yaml": tuned(2, 5)}, {"a.yaml": tuned(5, 12)}, way, format_name)
    assert status == 0 and "+3 solutions, +7 sizes" in text


def test_the_run_page_shows_the_changes(daemon):
    daemon.submit({"a.yaml": tuned(2, 5)})
    assert "+3 solutions, +7 sizes" in daemon.request("GET", daemon.submit({"a.yaml": tuned(5, 12)})["url"]).text


def without_tuned_shard():
    files = {name: content for name, content in tensile_tree().items() if "_HH_" not in name and name != INDEX}
    return files | {"TensileLibrary_lazy_gfx942.dat": master("gfx942", ["TensileLibrary_Type_SS_fallback"])}


@pytest.mark.parametrize("base, change, lost", [
    ({"a.yaml": logic(), "b.yaml": logic().replace("DataType: 4", "DataType: 0")}, {"renamed.yaml": logic()}, "NN_SSSS"),
    (tensile_tree(), without_tuned_shard(), "Type_HH"),
    (lone_master("Half", "Float"), lone_master("Half"), "Float_Half_Contraction"),
], ids=["logic", "lazy", "not lazy"])
def test_a_lost_problem_type_is_a_warning(run, base, change, lost):
    status, report = run(base, change)
    assert (status, new_findings(report)) == (0, [("change.lost-problem-type", ".", f"gfx942 {lost}")])
    assert report["changes"]["problem_types"] == {"added": 0, "removed": 1}


@pytest.mark.parametrize("base, damage", [(LOGIC, {"a.yaml": UNPARSABLE}),
                                          (tensile_tree(), {"TensileLibrary_lazy_gfx942.dat": b"\xc1"})])
def test_what_cannot_be_read_is_not_called_lost(run, base, damage):
    status, report = run(base, base | damage)
    assert status == 1 and not [rule for rule, _, _ in new_findings(report) if rule.startswith("change.")]
