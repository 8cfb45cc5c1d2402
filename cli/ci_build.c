#include "cli/ci_build.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/base/text.h"

static const char *variable(const char *name)
{
    return kg_text_or(getenv(name), NULL);
}

static const char *without(const char *text, const char *prefix)
{
    return text && kg_text_starts_with(text, prefix) ? text + strlen(prefix) : text;
}

/* What follows the prefix, or NULL if the text does not start with it. */
static const char *after(const char *text, const char *prefix)
{
    const char *rest = without(text, prefix);
    return rest == text ? NULL : rest;
}

void kg_ci_build_read_ref(struct kg_ci_build *build, const char *ref, struct kg_arena *arena)
{
    static const char *const proposals[] = { "refs/pull/", "refs/remotes/pull/",
                                             "refs/merge-requests/", "refs/pull-requests/" };

    build->branch = kg_text_or(build->branch, without(ref, "refs/heads/"));
    build->tag = kg_text_or(build->tag, after(ref, "refs/tags/"));
    for (size_t i = 0; i < KG_COUNT(proposals); i++) {
        const char *number = after(ref, proposals[i]);
        if (!number)
            continue;
        build->is_proposed = true;
        build->pull_request =
            kg_text_or(build->pull_request, kg_arena_strndup(arena, number, strcspn(number, "/")));
        if (kg_text_ends_with(ref, "/merge"))
            build->commit_on_base = build->commit;
    }
}

/* GitHub's merge queue has any service build a branch named gh-readonly-queue/BASE/pr-N-COMMIT. */
static void read_queue_branch(struct kg_arena *arena, struct kg_ci_build *build)
{
    const char *entry = after(build->branch, "gh-readonly-queue/");
    const char *number = entry && strchr(entry, '/') ? after(kg_path_name(entry), "pr-") : NULL;

    if (!number || build->pull_request)
        return;
    build->pull_request = kg_arena_strndup(arena, number, strcspn(number, "-"));
    build->base = kg_text_or(build->base, kg_path_folder(arena, entry));
}

/* Follows keys that are joined by dots. Gives NULL for a value that is absent or null. */
static const json_t *member(const json_t *value, const char *keys, struct kg_arena *arena)
{
    struct kg_texts path = kg_text_split(arena, keys, ".");

    for (size_t i = 0; i < path.count; i++)
        value = json_object_get(value, path.items[i]);
    return json_is_null(value) ? NULL : value;
}

static const char *text_in(const json_t *object, const char *keys, struct kg_arena *arena)
{
    const json_t *value = member(object, keys, arena);

    if (json_is_integer(value))
        return kg_arena_printf(arena, "%lld", json_integer_value(value));
    return kg_text_or(kg_arena_strdup(arena, json_string_value(value)), NULL);
}

/* Whether both are given, and differ. */
static bool differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

static void read_github_pull(const json_t *pull, struct kg_arena *arena, struct kg_ci_build *build)
{
    if (!pull)
        return;
    build->is_proposed = true;
    build->base = kg_text_or(build->base, text_in(pull, "base.ref", arena));
    build->base_tip = text_in(pull, "base.sha", arena);
    build->proposed_commit = kg_text_or(build->proposed_commit, text_in(pull, "head.sha", arena));
    /* Unless GITHUB_REF names the pull request, GITHUB_SHA is not the change's commit either. */
    if (!build->pull_request) {
        build->pull_request = text_in(pull, "number", arena);
        build->default_commit = build->commit;
        build->commit = kg_text_or(build->proposed_commit, build->commit);
    }
}

/* GitHub lists each open pull request of the branch, also those into other repositories, and none
 * that comes from a fork. */
static const json_t *only_pull_in(const json_t *list, const char *repository,
                                  struct kg_arena *arena)
{
    const json_t *found = NULL;

    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *pull = json_array_get(list, i);
        if (differ(text_in(pull, "base.repo.id", arena), repository))
            continue;
        if (found)
            return NULL;
        found = pull;
    }
    return found;
}

/* A workflow that follows another build has the default branch's variables, whatever was built. */
static void read_github_earlier_build(const json_t *earlier, const char *repository,
                                      struct kg_arena *arena, struct kg_ci_build *build)
{
    const char *cause = text_in(earlier, "event", arena);
    const json_t *pull = only_pull_in(member(earlier, "pull_requests", arena), repository, arena);

    if (!earlier)
        return;
    build->branch = text_in(earlier, "head_branch", arena);
    build->commit_before = text_in(earlier, "before", arena);
    build->proposed_commit = text_in(earlier, "head_sha", arena);
    /* A build that a comment or a third build started does not say what it has checked out. */
    build->is_proposed =
        !build->branch || kg_text_equal(cause, "issue_comment") ||
        kg_text_equal(cause, "workflow_run") ||
        differ(text_in(earlier, "head_repository.full_name", arena), build->project);
    if (cause ? kg_text_starts_with(cause, "pull_request") : pull != NULL) {
        build->is_proposed = true;
        read_github_pull(pull, arena, build);
    }
    build->default_commit = variable("GITHUB_SHA");
    build->commit = kg_text_or(build->proposed_commit, build->commit);
}

static void read_github_event(const char *path, struct kg_arena *arena, struct kg_ci_build *build)
{
    static const char *const pulls[] = { "pull_request", "client_payload.pull_request" };
    static const char *const builds[] = { "workflow_run", "check_suite", "check_run.check_suite" };
    json_t *event = json_load_file(path, JSON_ALLOW_NUL, NULL);
    const char *repository = text_in(event, "repository.id", arena);

    build->default_branch = text_in(event, "repository.default_branch", arena);
    build->commit_before = text_in(event, "before", arena);
    build->base = kg_text_or(build->base,
                             without(text_in(event, "merge_group.base_ref", arena), "refs/heads/"));
    build->base_commit = text_in(event, "merge_group.base_sha", arena);
    for (size_t i = 0; i < KG_COUNT(pulls); i++)
        read_github_pull(member(event, pulls[i], arena), arena, build);
    for (size_t i = 0; i < KG_COUNT(builds); i++)
        read_github_earlier_build(member(event, builds[i], arena), repository, arena, build);
    /* A comment on a pull request gives only its number. */
    if (member(event, "issue.pull_request", arena))
        read_github_pull(member(event, "issue", arena), arena, build);
    json_decref(event);
}

static struct kg_ci_build from_github(struct kg_arena *arena)
{
    const char *server = variable("GITHUB_SERVER_URL"), *run = variable("GITHUB_RUN_ID");
    struct kg_ci_build build = {
        .project = variable("GITHUB_REPOSITORY"),
        .branch = kg_text_or(variable("GITHUB_HEAD_REF"), variable("GITHUB_REF_NAME")),
        .commit = variable("GITHUB_SHA"),
        .checkout = variable("GITHUB_WORKSPACE"),
        .base = variable("GITHUB_BASE_REF"),
    };

    kg_ci_build_read_ref(&build, variable("GITHUB_REF"), arena);
    if (server && run && build.project)
        build.url = kg_arena_printf(arena, "%s/%s/actions/runs/%s", server, build.project, run);
    if (variable("GITHUB_EVENT_PATH"))
        read_github_event(variable("GITHUB_EVENT_PATH"), arena, &build);
    return build;
}

static struct kg_ci_build from_gitlab(struct kg_arena *arena)
{
    /* A pipeline in a fork has the fork's path and default branch, and not those of the target. */
    const char *own = variable("CI_PROJECT_PATH");
    const char *target = variable("CI_MERGE_REQUEST_PROJECT_PATH");
    struct kg_ci_build build = {
        .project = kg_text_or(target, own),
        .default_branch = differ(target, own) ? NULL : variable("CI_DEFAULT_BRANCH"),
        .tag = variable("CI_COMMIT_TAG"),
        .commit = variable("CI_COMMIT_SHA"),
        .url = variable("CI_JOB_URL"),
        .checkout = variable("CI_PROJECT_DIR"),
        .pull_request =
            kg_text_or(variable("CI_MERGE_REQUEST_IID"), variable("CI_EXTERNAL_PULL_REQUEST_IID")),
        .base = kg_text_or(variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
                           variable("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME")),
        /* The first is set only where the pipeline builds a merge with that commit. */
        .base_commit = kg_text_or(variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"),
                                  variable("CI_MERGE_REQUEST_DIFF_BASE_SHA")),
        .base_tip = variable("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_SHA"),
        .commit_before = variable("CI_COMMIT_BEFORE_SHA"),
    };

    kg_ci_build_read_ref(&build, variable("CI_COMMIT_REF_NAME"), arena);
    return build;
}

/* "owner/name", from https://user:password@host/owner/name.git or git@host:owner/name.git. */
static const char *repository_in(const char *url, struct kg_arena *arena)
{
    if (!url)
        return NULL;
    const char *scheme_end = strstr(url, "://"), *at = strrchr(url, '@');
    const char *host = at ? at + 1 : scheme_end ? scheme_end + strlen("://") : url;
    const char *path = host + strcspn(host, scheme_end ? "/" : ":/");
    char *name = kg_path_normalise(arena, path + strspn(path, ":/"));

    if (kg_text_ends_with(name, ".git"))
        name[strlen(name) - strlen(".git")] = '\0';
    return strcmp(name, ".") == 0 ? NULL : name;
}

/* Each plugin that starts Jenkins builds has variables of its own. A target with no number is no
 * proposed change, since a push sets some of them too. */
static void read_jenkins_change(struct kg_ci_build *build)
{
    static const struct {
        const char *number, *target, *tip;
        bool is_one_commit;
    } plugins[] = {
        { "GERRIT_CHANGE_NUMBER", "GERRIT_BRANCH", "GERRIT_PATCHSET_REVISION", true },
        { "ghprbPullId", "ghprbTargetBranch", "ghprbActualCommit", false },
        { "GITHUB_PR_NUMBER", "GITHUB_PR_TARGET_BRANCH", "GITHUB_PR_HEAD_SHA", false },
        { "gitlabMergeRequestIid", "gitlabTargetBranch", "gitlabMergeRequestLastCommit", false },
        { "BITBUCKET_PULL_REQUEST_ID", "BITBUCKET_TARGET_BRANCH", NULL, false },
        { "CHANGE_ID", "CHANGE_TARGET", NULL, false },
    };

    for (size_t i = 0; i < KG_COUNT(plugins) && !build->pull_request; i++) {
        if (!variable(plugins[i].number))
            continue;
        build->pull_request = variable(plugins[i].number);
        build->base = without(variable(plugins[i].target), "refs/heads/");
        build->proposed_commit = plugins[i].tip ? variable(plugins[i].tip) : NULL;
        if (plugins[i].is_one_commit)
            build->commit_on_base = kg_text_or(build->proposed_commit, build->commit);
    }
}

/* A job may build another branch than the one whose push started it. */
static void read_jenkins_push(struct kg_arena *arena, struct kg_ci_build *build)
{
    static const struct {
        const char *ref, *before;
    } plugins[] = { { "gitlabBranch", "gitlabBefore" }, { "GERRIT_REFNAME", "GERRIT_OLDREV" } };

    for (size_t i = 0; i < KG_COUNT(plugins); i++) {
        const char *ref = variable(plugins[i].ref);
        if (!build->branch)
            kg_ci_build_read_ref(build, ref, arena);
        if (ref && kg_text_equal(without(ref, "refs/heads/"), build->branch))
            build->commit_before = variable(plugins[i].before);
    }
}

static struct kg_ci_build from_jenkins(struct kg_arena *arena)
{
    const char *ref = without(without(variable("GIT_BRANCH"), "refs/remotes/"), "origin/");
    struct kg_ci_build build = {
        .project = repository_in(variable("GIT_URL"), arena),
        .branch = variable("BRANCH_NAME"),
        .tag = variable("TAG_NAME"),
        .commit = variable("GIT_COMMIT"),
        .url = variable("BUILD_URL"),
        .checkout = variable("WORKSPACE"),
        .base = variable("CHANGE_TARGET"),
    };

    if (kg_text_equal(variable("GERRIT_EVENT_TYPE"), "change-merged"))
        build.branch = variable("GERRIT_BRANCH");
    else
        read_jenkins_change(&build);
    kg_ci_build_read_ref(&build, ref, arena);
    read_jenkins_push(arena, &build);
    if (kg_text_equal(variable("BRANCH_IS_PRIMARY"), "true") && !build.pull_request)
        build.default_branch = build.branch;
    return build;
}

static struct kg_ci_build from_azure(struct kg_arena *arena)
{
    const char *collection = variable("SYSTEM_COLLECTIONURI"), *id = variable("BUILD_BUILDID");
    const char *team = variable("SYSTEM_TEAMPROJECT");
    struct kg_buffer url = { 0 };

    if (collection && team && id) {
        kg_buffer_puts(&url, collection);
        kg_text_append_url(&url, team, "");
        kg_buffer_printf(&url, "/_build/results?buildId=%s", id);
    }
    struct kg_ci_build build = {
        .project = variable("BUILD_REPOSITORY_NAME"),
        .commit = variable("BUILD_SOURCEVERSION"),
        .url = url.length ? kg_buffer_finish(&url, arena) : NULL,
        .checkout = variable("BUILD_REPOSITORY_LOCALPATH"),
        .pull_request = kg_text_or(variable("SYSTEM_PULLREQUEST_PULLREQUESTNUMBER"),
                                   variable("SYSTEM_PULLREQUEST_PULLREQUESTID")),
        .base = without(variable("SYSTEM_PULLREQUEST_TARGETBRANCH"), "refs/heads/"),
    };
    kg_ci_build_read_ref(&build, variable("BUILD_SOURCEBRANCH"), arena);
    return build;
}

struct kg_ci_build kg_ci_build_read(struct kg_arena *arena)
{
    struct kg_ci_build build;

    if (kg_text_equal(variable("GITHUB_ACTIONS"), "true"))
        build = from_github(arena);
    else if (kg_text_equal(variable("GITLAB_CI"), "true"))
        build = from_gitlab(arena);
    else if (variable("TF_BUILD"))
        build = from_azure(arena);
    else if (variable("JENKINS_URL") || variable("JENKINS_HOME"))
        build = from_jenkins(arena);
    else
        return (struct kg_ci_build){ 0 };
    read_queue_branch(arena, &build);
    build.is_in_ci = true;
    build.is_proposed = build.is_proposed || build.pull_request || build.base;
    /* A push that creates its branch has a commit of zeros before it. */
    if (build.commit_before && !build.commit_before[strspn(build.commit_before, "0")])
        build.commit_before = NULL;
    return build;
}
