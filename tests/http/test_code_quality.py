"""GitLab merges the Code Quality reports of all jobs by fingerprint, and compares them with the target branch's."""
import json
import shutil

import pytest
from support import SAMPLES, kernelgate, tar_of, write_files
from support.parts import two_libraries


@pytest.fixture
def fingerprints(daemon):
    def run(command, top, *arguments, **variables):
        done = kernelgate(command, *arguments, "--format=codequality", cwd=top, env={
            "KERNELGATE_SERVER": daemon.url, "KERNELGATE_TOKEN": daemon.token, "GITLAB_CI": "true", "CI_PROJECT_PATH": "o/r",
            "CI_PROJECT_DIR": str(top), "CI_COMMIT_REF_NAME": "main"} | variables)
        found = [entry["fingerprint"] for entry in json.loads(done.stdout)]
        assert done.returncode == 1 and len(set(found)) == len(found) > 0, done.stderr
        return set(found)
    return run


def logic_in(top, *folders):
    for folder in folders:
        shutil.copytree(SAMPLES / "logic/broken", top / folder)
    return top


@pytest.mark.parametrize("first, second", [
    (["a"], ["b"]),
    (["a", "--path-prefix=a"], ["b", "--path-prefix=b"]),
    (["a", "--suite=ubuntu-22.04"], ["a", "--suite=ubuntu-24.04"]),
    (["a", "--testbed=mi300"], ["a", "--testbed=mi350"]),
])
def test_the_same_faults_in_two_suites_are_different_entries(fingerprints, tmp_path, first, second):
    top = logic_in(tmp_path / "top", "a", "b")
    assert not fingerprints("submit", top, "tensile-logic", *first) & fingerprints("submit", top, "tensile-logic", *second)


@pytest.mark.parametrize("flags", [[], ["--path-prefix=lib"]])
def test_a_merge_request_on_another_runner_has_the_entries_of_main(fingerprints, tmp_path, flags):
    one, other = logic_in(tmp_path / "one", "lib"), logic_in(tmp_path / "other", "lib")
    of_main = fingerprints("submit", one, "tensile-logic", "./lib/", *flags)
    request = {"CI_MERGE_REQUEST_IID": "3", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main", "CI_COMMIT_REF_NAME": "topic"}
    for command in "check", "submit":
        assert fingerprints(command, other, "auto", other / "lib", *flags, **request) == of_main
    assert fingerprints("check", other, "tensile-logic", "lib", "--architecture=gfx950", *flags) < of_main


def test_each_part_keeps_its_entries_in_the_next_version_of_a_package(fingerprints, tmp_path):
    top = write_files(tmp_path / "top", {
        "rocm-7.1.tar.gz": tar_of(two_libraries(0, 1)), "rocm-7.2.tar.gz": tar_of(two_libraries(0, 1, version="7.2")),
        "rocm-7.3.tar.gz": tar_of(two_libraries(1, version="7.3")), "debug-7.1.tar.gz": tar_of(two_libraries(0, 1))})
    both = fingerprints("check", top, "auto", "rocm-7.1.tar.gz")
    for command in "check", "submit":
        assert fingerprints(command, top, "auto", "rocm-7.2.tar.gz") == both
        assert fingerprints(command, top, "auto", "rocm-7.3.tar.gz") < both
        assert not fingerprints(command, top, "auto", "debug-7.1.tar.gz") & both


def test_two_targets_in_one_archive_are_different_entries(fingerprints, tmp_path):
    top = write_files(tmp_path / "top", {"logic.tar.gz": tar_of(logic_in(tmp_path / "source", "a", "b"))})
    first, second = (fingerprints("check", top, "tensile-logic", "logic.tar.gz", f"--target={name}") for name in "ab")
    assert not first & second and fingerprints("submit", top, "tensile-logic", "logic.tar.gz", "--target=a") == first
