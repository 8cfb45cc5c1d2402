"""The commands of deploy/recipes/, run as each service would run them, in a real git repository."""
import json
import re
import shutil
import tarfile
import xml.etree.ElementTree as ET

import pytest
import yaml
from support import BUILD, TOP, write_files
from support.checkout import NEW, OLD, Checkout

RECIPES = TOP / "deploy/recipes"
CHANGED = "with another kernel"


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def bare_runner(checkout):
    """The variables of a runner that lacks the command, but can fetch an archive that is laid out as ours is."""
    folder = checkout.top.parent
    with tarfile.open(folder / "archive.tar.gz", "w:gz") as archive:
        link = tarfile.TarInfo("kernelgate-0-linux/bin/kernelgate")
        link.type, link.linkname = tarfile.SYMTYPE, str(BUILD / "kernelgate")
        archive.addfile(link)
    return {"PATH": "/usr/bin:/bin", "TMPDIR": str(folder), "KERNELGATE_ARCHIVE": (folder / "archive.tar.gz").as_uri()}


def github(checkout, daemon, is_pull, recipe="github-actions.yml", **others):
    (job,) = yaml.safe_load((RECIPES / recipe).read_text())["jobs"].values()
    install, step = [step for step in job["steps"] if "run" in step]
    given = daemon and {"${{ vars.KERNELGATE_SERVER }}": daemon.url, "${{ secrets.KERNELGATE_TOKEN }}": daemon.token}
    event = {"pull_request": {"number": 3, "base": {"ref": "main", "sha": checkout.git("rev-parse", "main")}}} if is_pull else {}
    write_files(checkout.top, {"event.json": json.dumps(event), "summary": "", "output": "", "path": ""})
    variables = job["env"] | {name: given[value] for name, value in step.get("env", {}).items()} | dict(
        GITHUB_ACTIONS="true", GITHUB_REPOSITORY="o/r", GITHUB_SHA=checkout.head, GITHUB_WORKSPACE=str(checkout.top),
        GITHUB_REF="refs/pull/3/merge" if is_pull else "refs/heads/main", GITHUB_REF_NAME="3/merge" if is_pull else "main",
        GITHUB_BASE_REF="main" if is_pull else "", GITHUB_HEAD_REF="main" if is_pull else "", GITHUB_EVENT_PATH="event.json",
        GITHUB_STEP_SUMMARY="summary", GITHUB_OUTPUT="output", RUNNER_TEMP=str(checkout.top.parent),
        GITHUB_EVENT_NAME="pull_request" if is_pull else "push")
    variables |= bare_runner(checkout) | others
    assert checkout.run("bash", "-eo", "pipefail", "-c", install["run"], **variables, GITHUB_PATH="path").returncode == 0
    variables["PATH"] = f"{checkout.read('path').strip()}:{variables['PATH']}"
    return checkout.run("bash", "-ec", step["run"], **variables)


def gitlab(checkout, daemon, is_pull):
    job = yaml.safe_load((RECIPES / "gitlab-ci.yml").read_text())["kernelgate"]
    pull = {"CI_MERGE_REQUEST_IID": "3", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": checkout.git("rev-parse", "main")}
    return checkout.run(
        "sh", "-ec", "\n".join(job["before_script"] + job["script"]), **job["variables"] | bare_runner(checkout),
        **(pull if is_pull else {}),
        KERNELGATE_SERVER=daemon.url, KERNELGATE_TOKEN=daemon.token, GITLAB_CI="true", CI_PROJECT_PATH="o/r",
        CI_COMMIT_SHA=checkout.head, CI_COMMIT_REF_NAME="main", CI_DEFAULT_BRANCH="main", CI_PROJECT_DIR=str(checkout.top))


def jenkins(checkout, daemon, is_pull):
    text = (RECIPES / "Jenkinsfile").read_text()
    variables = dict(re.findall(r"(\w+) = (?:credentials\()?'(.*)'", text))
    assert variables.keys() >= {"KERNELGATE_SERVER", "KERNELGATE_TOKEN"}
    variables |= {"KERNELGATE_SERVER": daemon.url, "KERNELGATE_TOKEN": daemon.token} | bare_runner(checkout)
    checkout.git("update-ref", "refs/remotes/origin/main", "main")
    variables |= {"BRANCH_NAME": "PR-3", "CHANGE_ID": "3", "CHANGE_TARGET": "main"} if is_pull else {"BRANCH_NAME": "main"}
    return checkout.run("sh", "-ec", re.search("sh '''(.*?)'''", text, re.DOTALL)[1], **variables, JENKINS_URL="set",
                        GIT_URL="git@example.com:o/r.git", GIT_COMMIT=checkout.head, WORKSPACE=str(checkout.top))


def named_in(recipe, before):
    """The file that a recipe hands to its service."""
    return re.search(rf"{before}: '?([\w.-]+)", (RECIPES / recipe).read_text())[1]


def assert_annotated(checkout, done):
    assert re.search(f"^::error file=library/logic/{NEW},line=", done.stdout, re.MULTILINE)
    assert f"library/logic/{NEW}" in checkout.read("summary")


def assert_github_reports(checkout, done):
    assert_annotated(checkout, done)
    assert CHANGED in checkout.read("summary")
    (run,) = json.loads(checkout.read(named_in("github-actions.yml", "sarif_file")))["runs"]
    paths = {result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]}
    assert paths == {f"library/logic/{OLD}", f"library/logic/{NEW}"} and checkout.read("output") == "status=1\n"


def test_the_github_recipe_may_upload_sarif_in_a_private_repository():
    permissions = yaml.safe_load((RECIPES / "github-actions.yml").read_text())["permissions"]
    assert (permissions["actions"], permissions["security-events"]) == ("read", "write")


def assert_failed_case(checkout, name):
    cases = ET.fromstring(checkout.read(name)).iterfind(".//testcase[failure]")
    assert any(case.get("name").startswith(f"library/logic/{NEW}") for case in cases)


def assert_gitlab_reports(checkout, done):
    entries = json.loads(checkout.read(named_in("gitlab-ci.yml", "codequality")))
    assert {entry["location"]["path"] for entry in entries} == {f"library/logic/{OLD}", f"library/logic/{NEW}"}
    assert_failed_case(checkout, named_in("gitlab-ci.yml", "junit"))
    assert CHANGED in checkout.read("kernelgate-diff.html")


def assert_jenkins_reports(checkout, done):
    assert_failed_case(checkout, named_in("Jenkinsfile", "testResults"))
    assert CHANGED in checkout.read(named_in("Jenkinsfile", "artifacts"))


@pytest.mark.parametrize("build, assert_reports", [
    (github, assert_github_reports), (gitlab, assert_gitlab_reports), (jenkins, assert_jenkins_reports),
])
def test_a_pull_request_fails_only_on_what_it_adds(checkout, daemon, build, assert_reports):
    assert build(checkout, daemon, is_pull=False).returncode == 1
    for sample, status in ("good", 0), ("broken", 1), ("broken", 1):
        checkout.pull_request(sample)
        done = build(checkout, daemon, is_pull=True)
        assert done.returncode == status, done.stdout + done.stderr
    assert_reports(checkout, done)
    assert f"{daemon.url}/runs/4" in done.stdout + done.stderr
    runs = daemon.items("/runs", project="o/r", suite="library/logic")
    assert [(run["branch"], run["baseline"]) for run in runs] == [("pr/3", 1)] * 3 + [("main", None)]
    assert runs[0]["commit"] == checkout.head


@pytest.mark.parametrize("variables, runs", [
    ({"CI_PIPELINE_SOURCE": "merge_request_event", "CI_MERGE_REQUEST_ID": "9"}, True),
    ({"CI_PIPELINE_SOURCE": "parent_pipeline", "CI_MERGE_REQUEST_ID": "9"}, True),
    ({"CI_PIPELINE_SOURCE": "external_pull_request_event", "CI_EXTERNAL_PULL_REQUEST_IID": "3", "CI_COMMIT_BRANCH": "a"}, True),
    ({"CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": "main"}, True),
    ({"CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": "topic"}, False),
])
def test_gitlabs_rules_take_every_proposed_change_and_the_default_branch(variables, runs):
    def holds(condition):
        known = variables | {"CI_DEFAULT_BRANCH": "main"}
        values = {known.get(word[1:]) if word[0] == "$" else word.strip('"') for word in condition.split(" == ")}
        return len(values) == 1 and None not in values

    rules = yaml.safe_load((RECIPES / "gitlab-ci.yml").read_text())["kernelgate"]["rules"]
    assert any(holds(rule["if"]) for rule in rules) == runs


def test_github_with_no_server_compares_with_the_merges_first_parent(checkout):
    for sample, status in ("good", 0), ("broken", 1):
        checkout.pull_request(sample)
        done = github(checkout, None, True, "github-actions-no-server.yml")
        assert done.returncode == status, done.stdout + done.stderr
    assert_annotated(checkout, done)
    assert CHANGED in checkout.read("summary")


@pytest.mark.parametrize("recipe", ["github-actions.yml", "github-actions-no-server.yml"])
def test_a_merge_queue_is_gated_against_the_branch_that_it_is_for(checkout, daemon, recipe):
    assert "  merge_group:\n" in (RECIPES / recipe).read_text()
    base, entry = checkout.head, f"gh-readonly-queue/stable/pr-3-{checkout.head}"
    checkout.git("remote", "add", "origin", str(checkout.git("rev-parse", "--absolute-git-dir")))
    github(checkout, daemon, False, GITHUB_REF="refs/heads/stable", GITHUB_REF_NAME="stable")
    write_files(checkout.top, {"queue.json": json.dumps({"merge_group": {"base_ref": "refs/heads/stable", "base_sha": base}})})
    for sample, status in ("good", 0), ("broken", 1):
        checkout.git("checkout", "--detach", base)
        checkout.commit(sample, NEW)
        checkout.commit(sample, NEW)  # The queue has rebased two commits, and the second changes nothing.
        done = github(checkout, daemon, False, recipe, GITHUB_EVENT_NAME="merge_group", GITHUB_EVENT_PATH="queue.json",
                      GITHUB_REF=f"refs/heads/{entry}", GITHUB_REF_NAME=entry, QUEUE_BASE=base)
        assert done.returncode == status, done.stdout + done.stderr


def test_the_cmake_step_can_pass_the_errors_of_a_commit(checkout):
    write_files(checkout.top, {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.18)\nproject(library NONE)\n"
                               f"include({RECIPES}/Kernelgate.cmake)\nkernelgate_check_logic(logic library/logic SINCE HEAD)\n"})
    assert checkout.run("cmake", "-B", "build").returncode == checkout.run("cmake", "--build", "build").returncode == 0
    checkout.put("broken", NEW)
    assert checkout.run("cmake", "--build", "build").returncode != 0


def test_the_cmake_step_stops_the_build_unless_the_error_is_excused_or_not_built(checkout):
    recipe = (RECIPES / "Kernelgate.cmake").read_text()
    usage = "\n".join(re.findall("^#   (.*)", recipe, re.MULTILINE))
    write_files(checkout.top, {
        "cmake/Kernelgate.cmake": recipe,
        "known_bugs.yaml": "skips: []\n",
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.18)\nproject(library NONE)\n"
                          f"add_custom_target(device-libraries ALL COMMAND echo libraries built)\n{usage}\n"})

    def build(architectures):
        assert checkout.run("cmake", "-B", "build", f"-DGPU_TARGETS={architectures}").returncode == 0
        done = checkout.run("cmake", "--build", "build")
        assert ("libraries built" in done.stdout) == (done.returncode == 0)
        return done

    assert build("gfx950").returncode == 0
    failed = build("gfx950;gfx942")
    assert failed.returncode != 0 and f"{checkout.top}/library/logic/{OLD}:" in failed.stdout
    write_files(checkout.top, {"known_bugs.yaml": yaml.dump({"skips": [{"path": OLD, "solution_index": n} for n in (0, 1)]})})
    assert build("gfx950;gfx942").returncode == 0


@pytest.mark.slow
def test_pre_commit_refuses_a_commit_that_breaks_the_logic(checkout):
    shutil.copy(RECIPES / "pre-commit-config.yaml", checkout.top / ".pre-commit-config.yaml")
    assert checkout.run("pre-commit", "install").returncode == 0
    checkout.git("add", ".pre-commit-config.yaml")
    checkout.git("commit", "--message", "no logic is touched, so its old errors do not matter")
    write_files(checkout.top, {f"library/logic/{NEW}": checkout.read(f"library/logic/{NEW}") + "# Nor do they now.\n"})
    checkout.git("commit", "--all", "--message", "harmless")
    checkout.put("broken", NEW)
    refused = checkout.run("git", "commit", "--all", "--message", "broken")
    assert refused.returncode == 1 and f"library/logic/{NEW}:" in refused.stderr


def test_the_manuals_commands_gate_as_they_say(checkout, daemon):
    with_submit, install, with_curl = re.findall("```sh\n(.*?)```", (TOP / "docs/ci.md").read_text(), re.DOTALL)

    def status_of(script):
        commands = re.sub("^export .*", "", script)
        checkout.git("commit", "--all", "--allow-empty", "--message", "a push")
        return checkout.run("sh", "-ec", commands, KERNELGATE_SERVER=daemon.url, KERNELGATE_TOKEN=daemon.token,
                            TF_BUILD="True", BUILD_SOURCEBRANCH="refs/heads/main").returncode

    assert checkout.run("sh", "-ec", install, **bare_runner(checkout)).stdout.startswith("kernelgate ")
    assert [status_of(with_submit), status_of(with_submit), status_of(with_curl)] == [1, 0, 0]
    checkout.put("broken", NEW)
    assert [status_of(with_curl), status_of(with_submit)] == [22, 1]
