#include "cli/ci_build.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/base/text.h"

static const char *either(const char *first, const char *second)
{
    return first && *first ? first : second;
}

static const char *variable(const char *name)
{
    return either(getenv(name), NULL);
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

/* GitHub and Azure build a pull request as refs/pull/N/merge. */
static void read_ref(const char *ref, struct kg_arena *arena, struct kg_ci_build *build)
{
    const char *number = after(ref, "refs/pull/");

    build->branch = either(build->branch, without(ref, "refs/heads/"));
    build->tag = either(build->tag, after(ref, "refs/tags/"));
    if (!number)
        return;
    build->pull_request =
        either(build->pull_request, kg_arena_strndup(arena, number, strcspn(number, "/")));
    build->commit_is_merge = kg_text_ends_with(ref, "/merge");
}

/* GitHub's merge queue has any service build a branch named gh-readonly-queue/BASE/pr-N-COMMIT. */
static void read_queue_branch(struct kg_arena *arena, struct kg_ci_build *build)
{
    const char *entry = after(build->branch, "gh-readonly-queue/");
    const char *number = entry && strchr(entry, '/') ? after(kg_path_name(entry), "pr-") : NULL;

    if (!number || build->pull_request)
        return;
    build->pull_request = kg_arena_strndup(arena, number, strcspn(number, "-"));
    build->base = either(build->base, kg_path_folder(arena, entry));
}

static const char *text_in(const json_t *object, const char *key, struct kg_arena *arena)
{
    return either(kg_arena_strdup(arena, json_string_value(json_object_get(object, key))), NULL);
}

static void read_github_pull(const json_t *pull, struct kg_arena *arena, struct kg_ci_build *build)
{
    const json_t *base = json_object_get(pull, "base"), *number = json_object_get(pull, "number");

    /* A pull_request_target event has the base's GITHUB_REF and GITHUB_SHA. */
    if (json_is_integer(number) && !build->pull_request) {
        build->pull_request = kg_arena_printf(arena, "%lld", json_integer_value(number));
        build->commit_is_of_base = true;
    }
    build->base = either(build->base, text_in(base, "ref", arena));
    build->stale_base_commit = text_in(base, "sha", arena);
    build->proposed_commit = text_in(json_object_get(pull, "head"), "sha", arena);
}

static void read_github_event(const char *path, struct kg_arena *arena, struct kg_ci_build *build)
{
    json_t *event = json_load_file(path, JSON_ALLOW_NUL, NULL);
    const json_t *group = json_object_get(event, "merge_group");

    read_github_pull(json_object_get(event, "pull_request"), arena, build);
    build->base = either(build->base, without(text_in(group, "base_ref", arena), "refs/heads/"));
    build->base_commit = text_in(group, "base_sha", arena);
    build->commit_before = text_in(event, "before", arena);
    json_decref(event);
}

static struct kg_ci_build from_github(struct kg_arena *arena)
{
    const char *server = variable("GITHUB_SERVER_URL"), *run = variable("GITHUB_RUN_ID");
    struct kg_ci_build build = {
        .project = variable("GITHUB_REPOSITORY"),
        .branch = either(variable("GITHUB_HEAD_REF"), variable("GITHUB_REF_NAME")),
        .commit = variable("GITHUB_SHA"),
        .checkout = variable("GITHUB_WORKSPACE"),
        .base = variable("GITHUB_BASE_REF"),
    };

    read_ref(variable("GITHUB_REF"), arena, &build);
    if (server && run && build.project)
        build.url = kg_arena_printf(arena, "%s/%s/actions/runs/%s", server, build.project, run);
    if (variable("GITHUB_EVENT_PATH"))
        read_github_event(variable("GITHUB_EVENT_PATH"), arena, &build);
    return build;
}

static struct kg_ci_build from_gitlab(void)
{
    return (struct kg_ci_build){
        /* A pipeline in a fork has the fork's CI_PROJECT_PATH, where the base has no runs. */
        .project = either(variable("CI_MERGE_REQUEST_PROJECT_PATH"), variable("CI_PROJECT_PATH")),
        .branch = variable("CI_COMMIT_REF_NAME"),
        .tag = variable("CI_COMMIT_TAG"),
        .commit = variable("CI_COMMIT_SHA"),
        .url = variable("CI_JOB_URL"),
        .checkout = variable("CI_PROJECT_DIR"),
        .pull_request =
            either(variable("CI_MERGE_REQUEST_IID"), variable("CI_EXTERNAL_PULL_REQUEST_IID")),
        .base = either(variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
                       variable("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME")),
        /* The first is set only where the pipeline builds a merge with that commit. */
        .base_commit = either(variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"),
                              variable("CI_MERGE_REQUEST_DIFF_BASE_SHA")),
        .commit_before = variable("CI_COMMIT_BEFORE_SHA"),
    };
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
        .pull_request = variable("CHANGE_ID"),
        .base = variable("CHANGE_TARGET"),
    };

    read_ref(ref, arena, &build);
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
        .pull_request = either(variable("SYSTEM_PULLREQUEST_PULLREQUESTNUMBER"),
                               variable("SYSTEM_PULLREQUEST_PULLREQUESTID")),
        .base = without(variable("SYSTEM_PULLREQUEST_TARGETBRANCH"), "refs/heads/"),
    };
    read_ref(variable("BUILD_SOURCEBRANCH"), arena, &build);
    return build;
}

static struct kg_ci_build from_service(struct kg_arena *arena)
{
    if (kg_text_equal(variable("GITHUB_ACTIONS"), "true"))
        return from_github(arena);
    if (kg_text_equal(variable("GITLAB_CI"), "true"))
        return from_gitlab();
    if (variable("JENKINS_URL"))
        return from_jenkins(arena);
    return variable("TF_BUILD") ? from_azure(arena) : (struct kg_ci_build){ 0 };
}

struct kg_ci_build kg_ci_build_read(struct kg_arena *arena)
{
    struct kg_ci_build build = from_service(arena);

    read_queue_branch(arena, &build);
    return build;
}
