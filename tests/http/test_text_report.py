"""The text report of a newcomer's first commands, from `check`, `submit` and the API alike."""
import json
import shutil

import pytest
from support import SAMPLES, kernelgate, tar_of, write_files

GOOD, BROKEN, LIBRARY = SAMPLES / "logic/good", SAMPLES / "logic/broken", SAMPLES / "library"


@pytest.fixture(params=["check", "submit"])
def text_of(request, start_daemon):
    if request.param == "check":
        return lambda *arguments: kernelgate("check", *arguments).stdout
    daemon = start_daemon()
    variables = {"KERNELGATE_SERVER": daemon.url, "KERNELGATE_TOKEN": daemon.token}
    return lambda *arguments: kernelgate("submit", *arguments, env=variables).stdout


def test_upstream_s_closing_lines_come_only_with_a_named_checker(text_of):
    assert text_of(GOOD).endswith("\nChecked 4 solutions in 2 files.\n")
    assert text_of("auto", GOOD).endswith("\nChecked 4 solutions in 2 files.\n")
    assert text_of("tensile-logic", GOOD).endswith("\nReject 0 solutions\n")


def test_the_daemon_remembers_whether_the_checker_was_named(daemon):
    for query, end in ({}, "in 2 files.\n"), ({"checker": "tensile-logic"}, "Reject 0 solutions\n"):
        run = daemon.submit(GOOD, **query)
        assert daemon.request("GET", f"/api/v1/runs/{run['id']}", format="text").text.endswith(end)


def test_an_archive_among_installed_data_is_said_to_be_passed_over(text_of, tmp_path):
    shutil.copytree(LIBRARY, tmp_path / "root/opt/rocblas")
    write_files(tmp_path / "root", {"usr/share/tuning/logic.tar.gz": tar_of(BROKEN)})
    sentence = "Passed over the archive usr/share/tuning/logic.tar.gz; check it by itself to open it."
    assert sentence in text_of(tmp_path / "root")
    assert sentence in text_of(write_files(tmp_path, {"root.tar.gz": tar_of(tmp_path / "root")}) / "root.tar.gz")
    for form in "markdown", "html":
        assert "Passed over the archive usr" in text_of(tmp_path / "root", "--format", form)


def test_a_named_checker_says_which_archives_and_files_it_left(text_of, tmp_path):
    shutil.copytree(GOOD, tmp_path / "logic")
    write_files(tmp_path / "logic", {"more.zip": b"", "Experimental/a.yaml": (GOOD / "gfx950/hgemm.yaml").read_text()})
    assert "Passed over 1 experimental file and the archive more.zip;" in text_of("tensile-logic", tmp_path / "logic")


def test_a_target_with_nothing_but_such_an_archive_names_it(tmp_path):
    done = kernelgate("check", write_files(tmp_path, {"usr/share/logic.tar.gz": tar_of(GOOD)}))
    assert done.returncode == 2 and "usr/share/logic.tar.gz" in done.stderr


def test_like_findings_are_folded_with_a_count(text_of, tmp_path):
    broken = (BROKEN / "gfx942_38cu/hgemm.yaml").read_text()
    write_files(tmp_path / "logic", {f"gfx942_38cu/{number}.yaml": broken + "\n" * number for number in range(60)})
    text = text_of(tmp_path / "logic")
    findings = json.loads(text_of(tmp_path / "logic", "--format=json"))["findings"]
    listed = sum(line.startswith("  gfx942_38cu/") for line in text.splitlines())
    assert "\n    (60 like this, in 60 files)\n" in text and listed < 10
    assert f"\n{len(findings) - listed} more findings are listed " in text


def test_a_folder_may_have_a_checker_s_mistyped_name(tmp_path):
    shutil.copytree(GOOD, tmp_path / "logic")
    assert kernelgate("check", "logic", cwd=tmp_path).returncode == 0
    assert kernelgate("fix", "logic", cwd=tmp_path).stdout.startswith("Mended 0 values")


def test_help_fits_a_screen_and_leads_to_each_checker_s_own():
    lines = kernelgate("check", "--help").stdout.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 100
    assert "--architecture LIST" in kernelgate("check", lines[-1].split()[0], "--help").stdout
