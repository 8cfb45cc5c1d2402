"""What a build is filed under and compared with, given each service's variables and its kind of checkout."""
import json
import shutil

import pytest
from support import BUILD, write_files
from support.checkout import NEW, OLD, Checkout

SERVICES = {
    "github": {"GITHUB_ACTIONS": "true", "GITHUB_REPOSITORY": "o/r"},
    "gitlab": {"GITLAB_CI": "true", "CI_PROJECT_PATH": "o/r"},
    "jenkins": {"JENKINS_URL": "https://example.com/", "GIT_URL": "https://example.com/o/r.git"},
    "azure": {"TF_BUILD": "True", "BUILD_REPOSITORY_NAME": "o/r"},
}
COMMIT_AND_FOLDER = {"github": ("GITHUB_SHA", "GITHUB_WORKSPACE"), "gitlab": ("CI_COMMIT_SHA", "CI_PROJECT_DIR"),
                     "jenkins": ("GIT_COMMIT", "WORKSPACE"), "azure": ("BUILD_SOURCEVERSION", "BUILD_REPOSITORY_LOCALPATH")}


class Project(Checkout):
    """Main has a run of each of three commits. `start` has errors in OLD, `tip` has them in NEW instead, and the newest,
    which came after the pull request's build began, has none."""

    def __init__(self, folder, daemon):
        super().__init__(folder)
        self.variables |= {"KERNELGATE_SERVER": daemon.url, "KERNELGATE_TOKEN": daemon.token}
        self.start = self.push()
        self.put("good", OLD)
        self.commit("broken", NEW)
        self.tip = self.push()
        self.commit("good", NEW)
        self.push()
        self.git("checkout", "--detach", self.start)
        self.commit("broken", OLD)
        self.proposed = self.head

    def push(self):
        self.build("gitlab", CI_COMMIT_REF_NAME="main")
        return self.head

    def merge(self, into, other):
        self.git("checkout", "--detach", into)
        self.git("merge", "--no-ff", "--no-edit", other)

    def clone_shallow(self):
        clone = self.top.with_name("shallow clone")
        self.git("clone", "--depth=1", self.top.as_uri(), str(clone))
        self.top = clone

    def build(self, service, *flags, event=None, **variables):
        """Gives the run, with the exit status as its `exit` and standard error as its `said`."""
        write_files(self.top, {"event.json": json.dumps(event or {})})
        place = dict(zip(COMMIT_AND_FOLDER[service], (self.head, str(self.top))), GITHUB_EVENT_PATH="event.json")
        done = self.run(BUILD / "kernelgate", "submit", "tensile-logic", "library/logic", "--format=json", *flags,
                        **SERVICES[service] | place | variables)
        assert done.returncode != 2, done.stderr
        return json.loads(done.stdout) | {"exit": done.returncode, "said": done.stderr}


@pytest.fixture
def project(tmp_path, daemon):
    return Project(tmp_path, daemon)


def github_pull(project, **variables):
    event = {"pull_request": {"number": 3, "base": {"ref": "main", "sha": project.start}, "head": {"sha": project.proposed}}}
    return project.build("github", "--gate=new", event=event, **dict(
        GITHUB_REF="refs/pull/3/merge", GITHUB_REF_NAME="3/merge", GITHUB_BASE_REF="main", GITHUB_HEAD_REF="main") | variables)


def github_pull_target(project):
    return github_pull(project, GITHUB_REF="refs/heads/main", GITHUB_REF_NAME="main", GITHUB_SHA=project.tip)


def github_queue(project):
    entry = f"gh-readonly-queue/main/pr-3-{project.tip}"
    group = {"base_ref": "refs/heads/main", "base_sha": project.tip, "head_ref": f"refs/heads/{entry}", "head_sha": project.head}
    return project.build("github", "--gate=new", event={"merge_group": group}, GITHUB_REF=f"refs/heads/{entry}",
                         GITHUB_REF_NAME=entry, GITHUB_BASE_REF="", GITHUB_HEAD_REF="")


def gitlab_request(project, **variables):
    return project.build("gitlab", "--gate=new", CI_COMMIT_REF_NAME="main", CI_MERGE_REQUEST_IID="3",
                         CI_MERGE_REQUEST_PROJECT_PATH="o/r", CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main",
                         CI_MERGE_REQUEST_DIFF_BASE_SHA=project.start, **variables)


def gitlab_merged_results(project):
    return gitlab_request(project, CI_MERGE_REQUEST_TARGET_BRANCH_SHA=project.tip)


def gitlab_fork(project):
    return gitlab_request(project, CI_MERGE_REQUEST_TARGET_BRANCH_SHA="", CI_PROJECT_PATH="fork/r")


def gitlab_external(project, **variables):
    return project.build("gitlab", "--gate=new", CI_COMMIT_REF_NAME="topic", CI_EXTERNAL_PULL_REQUEST_IID="3",
                         CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME="main", **variables)


def azure_pull(project):
    return project.build("azure", "--gate=new", BUILD_SOURCEBRANCH="refs/pull/3/merge", SYSTEM_PULLREQUEST_PULLREQUESTID="9001",
                         SYSTEM_PULLREQUEST_PULLREQUESTNUMBER="3", SYSTEM_PULLREQUEST_TARGETBRANCH="main")


def jenkins_pull(project):
    return project.build("jenkins", "--gate=new", BRANCH_NAME="PR-3", GIT_BRANCH="PR-3", CHANGE_ID="3", CHANGE_TARGET="main")


def jenkins_queue(project):
    return project.build("jenkins", "--gate=new", BRANCH_NAME=f"gh-readonly-queue/main/pr-3-{project.tip}")


def assert_passes_against(run, project, base_commit):
    assert (run["project"], run["branch"], run["commit"], run["base"]) == ("o/r", "pr/3", project.head, "main")
    assert (run["base_commit"], run["baseline_exact"], run["exit"]) == (base_commit, True, 0)


@pytest.mark.parametrize("build", [github_pull, github_pull_target, github_queue, gitlab_merged_results, azure_pull])
def test_the_services_merge_is_compared_with_its_first_parent(project, build):
    project.merge(project.tip, project.proposed)
    source = project.top
    project.clone_shallow()
    assert_passes_against(build(project), project, project.tip)

    project.top = source
    project.git("checkout", "--detach", project.tip)
    project.commit("broken", OLD)
    project.proposed = project.head
    project.merge(project.tip, project.proposed)
    brought_back = build(project)
    assert brought_back["exit"] == 1 and {f["path"] for f in brought_back["findings"] if f["new"]} == {OLD}


@pytest.mark.parametrize("build", [jenkins_pull, jenkins_queue, lambda project: github_pull(project, GITHUB_SHA="f" * 40)])
def test_a_merge_of_the_base_into_the_change_is_compared_with_its_second_parent(project, build):
    project.git("update-ref", "refs/remotes/origin/main", "main")
    project.merge(project.proposed, project.tip)
    project.proposed = project.head
    run = build(project)
    assert (run["branch"], run["base_commit"], run["exit"]) == ("pr/3", project.tip, 0)


@pytest.mark.parametrize("build", [gitlab_fork, gitlab_external, jenkins_pull])
def test_an_unmerged_change_is_compared_with_where_it_left_the_base(project, build):
    project.git("update-ref", "refs/remotes/origin/main", "main")
    assert_passes_against(build(project), project, project.start)


def test_without_git_the_events_base_commit_is_used(project):
    project.merge(project.tip, project.proposed)
    assert github_pull(project, PATH="/absent")["base_commit"] == project.start


def test_the_repository_is_found_below_the_workspace(project):
    project.merge(project.tip, project.proposed)
    assert github_pull(project, GITHUB_WORKSPACE=str(project.top.parent))["base_commit"] == project.tip


def test_a_tag_joins_no_branchs_history(project, daemon):
    for service, variables in [
        ("github", {"GITHUB_REF": "refs/tags/main", "GITHUB_REF_NAME": "main", "GITHUB_REF_TYPE": "tag"}),
        ("gitlab", {"CI_COMMIT_TAG": "main", "CI_COMMIT_REF_NAME": "main"}),
        ("jenkins", {"TAG_NAME": "main", "BRANCH_NAME": "main"}),
        ("jenkins", {"GIT_BRANCH": "refs/tags/main"}),
        ("azure", {"BUILD_SOURCEBRANCH": "refs/tags/main"}),
    ]:
        assert project.build(service, **variables)["branch"] == "tag/main", service
    assert len(daemon.items("/runs", branch="main")) == 3


def test_jenkins_spells_one_branch_in_several_ways(project):
    for spelling in "main", "origin/main", "refs/heads/main", "refs/remotes/origin/main":
        assert project.build("jenkins", GIT_BRANCH=spelling)["branch"] == "main"


REPOSITORY = {"id": 1, "full_name": "o/r", "default_branch": "main"}
COMMENT = {"issue": {"number": 3, "pull_request": {"url": "https://example.com/pulls/3"}}}


def github_indirect(project, event, *flags):
    """An event whose variables are those of the default branch."""
    return project.build("github", "--gate=new", *flags, event=event | {"repository": REPOSITORY}, GITHUB_REF="refs/heads/main",
                         GITHUB_REF_NAME="main", GITHUB_SHA=project.git("rev-parse", "main"))


def listed_pull(project, base="main", repository=1):
    return {"number": 3, "head": {"sha": project.proposed}, "base": {"ref": base, "sha": project.tip, "repo": {"id": repository}}}


def earlier_build(project, **changes):
    return {"head_branch": "topic", "head_sha": project.proposed, "pull_requests": [listed_pull(project)]} | changes


def workflow_run(project, **changes):
    return {"workflow_run": earlier_build(project, event="pull_request", head_repository=REPOSITORY) | changes}


def bring_back_an_error(project):
    """Checks out a change to `tip` that brings back the errors of `start`, in a workspace whose origin/main is stale."""
    project.git("update-ref", "refs/remotes/origin/main", project.start)
    project.git("checkout", "--detach", project.tip)
    project.commit("broken", OLD)
    project.proposed = project.head


def assert_fails_against_tip(run, project):
    assert (run["branch"], run["commit"], run["base"], run["base_commit"]) == ("pr/3", project.head, "main", project.tip)
    assert run["exit"] == 1 and {f["path"] for f in run["findings"] if f["new"]} == {OLD}


def test_an_indirect_github_event_is_filed_under_its_pull_request(project):
    bring_back_an_error(project)
    for event in [
        workflow_run(project),
        workflow_run(project, pull_requests=[listed_pull(project, "other", repository=2), listed_pull(project)]),
        {"check_suite": earlier_build(project)},
        {"check_run": {"check_suite": earlier_build(project)}},
        {"client_payload": {"pull_request": listed_pull(project)}},
    ]:
        assert_fails_against_tip(github_indirect(project, event), project)


def test_a_job_that_checks_only_the_earlier_runs_files_has_that_runs_commit(project):
    project.git("checkout", "main")
    run = github_indirect(project, workflow_run(project))
    assert (run["branch"], run["commit"], run["base_commit"]) == ("pr/3", project.proposed, project.start)


def test_an_indirect_github_event_of_a_branch_is_filed_under_it(project):
    for event, branch in [
        (workflow_run(project, event="push"), "topic"),
        ({"check_suite": earlier_build(project, pull_requests=[])}, "topic"),
        ({"issue": {"number": 3}}, "main"),
    ]:
        assert github_indirect(project, event)["branch"] == branch


def test_with_no_known_target_an_error_that_main_has_does_not_pass(project, daemon):
    project.git("checkout", "main")
    project.commit("broken", OLD)
    project.push()
    project.git("checkout", "--detach", project.proposed)
    fork = {"head_branch": "main", "head_repository": {"full_name": "fork/r"}, "pull_requests": []}
    for event, branch in [
        (COMMENT, "pr/3"),
        (workflow_run(project, **fork), "pr/main"),
        (workflow_run(project, **fork, event="push"), "pr/main"),
        (workflow_run(project, head_branch="main", event="issue_comment"), "pr/main"),
        (workflow_run(project, pull_requests=[listed_pull(project), listed_pull(project, "release")]), "pr/topic"),
        ({"check_suite": earlier_build(project, head_branch=None, pull_requests=[])}, f"pr/{project.proposed}"),
    ]:
        run = github_indirect(project, event)
        assert (run["branch"], run["gate"], run["exit"]) == (branch, "failed", 1) and "--base" in run["said"]
    run = project.build("azure", "--gate=new", BUILD_SOURCEBRANCH="refs/pull/8/merge")
    assert (run["branch"], run["exit"]) == ("pr/8", 1)
    assert github_indirect(project, COMMENT, "--base=main")["exit"] == 0
    project.commit("good", OLD)
    assert github_indirect(project, COMMENT)["exit"] == 0
    assert len(daemon.items("/runs", branch="main")) == 4


def test_a_merge_with_no_known_target_is_compared_with_its_first_parent(project):
    bring_back_an_error(project)
    project.merge(project.tip, project.proposed)
    assert_fails_against_tip(project.build("azure", "--gate=new", "--base=main", BUILD_SOURCEBRANCH="refs/pull/3/merge"), project)
    project.git("update-ref", "refs/remotes/pull/3/merge", "HEAD")
    for event in COMMENT, {"inputs": {"number": "3"}}:
        assert_fails_against_tip(github_indirect(project, event, "--base=main"), project)


def test_a_stale_origin_does_not_hide_an_error_of_an_external_pull_request(project):
    bring_back_an_error(project)
    for tip in project.tip, project.git("rev-parse", "main"):
        assert_fails_against_tip(gitlab_external(project, CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_SHA=tip), project)
    unfetched = gitlab_external(project, CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_SHA="f" * 40)
    assert (unfetched["base_commit"], unfetched["exit"]) == ("f" * 40, 1)


def test_each_jenkins_plugin_names_its_change(project):
    def build(number, target, **others):
        return project.build("jenkins", "--gate=new", JENKINS_URL="", JENKINS_HOME="/var/lib/jenkins", GIT_BRANCH="origin/main",
                             **{number: "3", target: "main"}, **others)

    bring_back_an_error(project)
    assert_fails_against_tip(build("GERRIT_CHANGE_NUMBER", "GERRIT_BRANCH", GERRIT_PATCHSET_REVISION=project.head), project)
    project.merge(project.tip, project.proposed)
    for number, target, tip in [("ghprbPullId", "ghprbTargetBranch", "ghprbActualCommit"),
                                ("GITHUB_PR_NUMBER", "GITHUB_PR_TARGET_BRANCH", "GITHUB_PR_HEAD_SHA"),
                                ("gitlabMergeRequestIid", "gitlabTargetBranch", "gitlabMergeRequestLastCommit")]:
        assert_fails_against_tip(build(number, target, **{tip: project.proposed}), project)
    project.git("update-ref", "refs/remotes/origin/main", "main")
    for number, target in ("CHANGE_ID", "CHANGE_TARGET"), ("BITBUCKET_PULL_REQUEST_ID", "BITBUCKET_TARGET_BRANCH"):
        assert_fails_against_tip(build(number, target), project)


def test_a_pull_request_is_compared_with_its_own_target_whatever_base_says(project):
    project.git("checkout", "--detach", "main")
    project.build("gitlab", CI_COMMIT_REF_NAME="release")
    project.commit("broken", OLD)
    project.push()
    run = project.build("jenkins", "--gate=new", "--base=main", CHANGE_ID="3", CHANGE_TARGET="release")
    assert (run["base"], run["exit"]) == ("release", 1) and "--base main" in run["said"]


def test_a_push_is_compared_with_the_default_branch(project):
    project.git("checkout", "--detach", "main")
    project.commit("broken", OLD)
    for _ in range(2):
        assert project.build("gitlab", "--gate=new", CI_COMMIT_REF_NAME="topic", CI_DEFAULT_BRANCH="main")["exit"] == 1
        assert project.build("azure", "--gate=new", BUILD_SOURCEBRANCH="refs/heads/topic")["exit"] == 1
    project.push()
    project.commit("broken", OLD)
    assert project.build("azure", "--gate=new", BUILD_SOURCEBRANCH="refs/heads/other")["exit"] == 0


def test_outside_a_ci_the_branch_is_that_of_the_checkout_that_holds_the_path(project, tmp_path):
    def branch_of(path, *flags):
        done = project.run(BUILD / "kernelgate", "submit", "tensile-logic", path, "--project=o/r", "--format=json", *flags)
        return json.loads(done.stdout)["branch"]

    assert branch_of("library/logic") == "main"  # The checkout is detached.
    project.git("checkout", "-b", "me/tuning")
    project.git("tag", "me/tuning")
    project.git("worktree", "add", "-b", "second", str(tmp_path / "second"))
    (tmp_path / "link").symlink_to(tmp_path / "second/library")
    shutil.copytree(project.top / "library", tmp_path / "copy")
    assert branch_of("library/logic") == "me/tuning"
    assert branch_of("library/logic", "--branch=named") == "named"
    assert branch_of("../second/library/logic") == branch_of(tmp_path / "link/logic") == "second"
    assert branch_of(tmp_path / "copy/logic") == "main"


def test_a_push_that_moves_main_back_gives_the_project_that_commits_state(project, daemon):
    newest = project.git("rev-parse", "main")
    project.git("checkout", "--detach", project.tip)
    run = project.build("gitlab", CI_COMMIT_REF_NAME="main", CI_COMMIT_BEFORE_SHA=newest)
    assert run["base_commit"] == newest
    assert [found["state"] for found in daemon.items("/projects")] == ["failing"]
