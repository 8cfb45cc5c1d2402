"""A rename adds no finding, while a copy or a further fault does."""
import pytest
from support import needs_shared, write_files
from support.comparing import WAYS, compare, new_findings
from support.corpus import corpus_folder
from support.library_trees import below, tensile_tree
from support.solutions import logic

INVALID = "logic.marked-invalid"
BASE = {"F8.yaml": logic("Cijk_F8_MT64", "Cijk_F8_MT128"), "other.yaml": logic()}
RENAMED = logic("Cijk_F8N_MT64", "Cijk_F8N_MT128")


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("change, new", [
    ({"moved/F8.yaml": BASE["F8.yaml"], "other.yaml": logic()}, []),
    ({"F8N.yaml": RENAMED, "other.yaml": logic()}, []),
    (BASE | {"F8.yaml": RENAMED}, []),
    (BASE | {"copy.yaml": BASE["F8.yaml"] + "# A copy.\n"}, [("copy.yaml", "Cijk_F8_MT64"), ("copy.yaml", "Cijk_F8_MT128")]),
    ({"F8.yaml": logic(), "other.yaml": logic("Cijk_H_MT64")}, [("other.yaml", "Cijk_H_MT64")]),
    (BASE | {"F8.yaml": logic("Cijk_F8_MT32", "Cijk_F8_MT128").replace("Min: sound", "Min: Cijk_F8_MT64")},
     [("F8.yaml", "Cijk_F8_MT32")]),
], ids=["moved", "renamed", "solutions renamed", "copied", "fixed here and broken there", "fixed one and broke its like"])
def test_only_what_has_gone_is_followed(daemon, tmp_path, way, change, new):
    status, report = compare(way, daemon, write_files(tmp_path / "base", BASE), write_files(tmp_path / "change", change))
    assert (status, new_findings(report)) == (1 if new else 0, [(INVALID, *place) for place in new])


def test_a_renamed_shard_keeps_its_finding(daemon, tmp_path):
    files = tensile_tree() | {"TensileLibrary_Type_DD_gfx942.dat": b"\xc1"}
    renamed = {name.replace("_DD_", "_ZZ_"): content for name, content in files.items()}
    status, report = compare("check", daemon, write_files(tmp_path / "base", below("library", files)),
                             write_files(tmp_path / "change", below("library", renamed)))
    assert (status, new_findings(report)) == (0, []) and report["counts"]["errors"] > 0


@needs_shared
@pytest.mark.slow
def test_renaming_every_file_and_solution_of_a_real_folder_keeps_violations_and_waivers(daemon):
    folder = corpus_folder() / "hipblaslt-0.12.1/aquavanjaram"
    files = {str(file.relative_to(folder)): file.read_text() for file in sorted(folder.rglob("*F8*.yaml"))}
    renamed = {name.replace("F8", "F8N"): text.replace("F8", "F8N") for name, text in files.items()}
    first = daemon.submit(files, expect=422, gate="error")
    ids = sorted(item["id"] for item in daemon.items("/violations", state="open"))
    assert first["counts"]["errors"] > 100 and not files.keys() & renamed.keys()

    def request(tree):
        return new_findings(daemon.submit(tree, branch="pr/1", base="main"))

    assert request(renamed) == []
    name = next(finding["path"] for finding in first["findings"] if finding["severity"] == "error").replace("F8", "F8N")
    [fault] = request(renamed | {name: renamed[name].replace("Valid: true", "Valid: false", 1)})
    assert fault[:2] == (INVALID, name)
    copy = name.replace("Cijk", "copy_Cijk")
    assert [path for _, path, _ in request(renamed | {copy: renamed[name] + "# A copy.\n"})] == [
        copy for finding in first["findings"] if finding["path"].replace("F8", "F8N") == name]

    daemon.api("POST", "/waivers", {"run": first["id"], "reason": "known"})
    merged = daemon.submit(renamed, gate="error", expect=201)
    assert [merged["counts"][count] for count in ("new", "fixed", "waived")] == [0, 0, len(ids)]
    violations = daemon.items("/violations", branch="main")
    assert sorted(item["id"] for item in violations) == ids
    assert all(item["state"] == "open" and item["waived"] and item["path"] in renamed for item in violations)
