"""What a build is filed under and compared with, given each service's variables and its kind of checkout."""
import json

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
        """Gives the run, and the exit status as its `exit`."""
        write_files(self.top, {"event.json": json.dumps(event or {})})
        place = dict(zip(COMMIT_AND_FOLDER[service], (self.head, str(self.top))), GITHUB_EVENT_PATH="event.json")
        done = self.run(BUILD / "kernelgate", "submit", "tensile-logic", "library/logic", "--format=json", *flags,
                        **SERVICES[service] | place | variables)
        assert done.returncode != 2, done.stderr
        return json.loads(done.stdout) | {"exit": done.returncode}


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


def gitlab_external(project):
    return project.build("gitlab", "--gate=new", CI_COMMIT_REF_NAME="topic", CI_EXTERNAL_PULL_REQUEST_IID="3",
                         CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME="main")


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
