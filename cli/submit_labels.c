#include "cli/submit_labels.h"

#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/engine/parts.h"

const struct kg_option kg_labels_flags[] = {
    { "project", KG_OPTION_TEXT, .help = "Default: the CI's repository, else the token's project.",
      .value_name = "NAME" },
    { "branch", KG_OPTION_TEXT, .help = "Default: the CI's branch, or pr/N for a pull request.",
      .value_name = "NAME" },
    { "commit", KG_OPTION_TEXT, .help = "Default: the CI's commit.", .value_name = "ID" },
    { "base", KG_OPTION_TEXT,
      .help = "What \"new\" is judged against. Default: a pull request's target.",
      .value_name = "BRANCH" },
    { "base-commit", KG_OPTION_TEXT,
      .help = "The commit of that branch. Default: the CI's, else the newest.",
      .value_name = "ID" },
    { "suite", KG_OPTION_TEXT,
      .help = "Keeps this check's history apart. Default: PATH in the checkout.",
      .value_name = "NAME" },
    { "testbed", KG_OPTION_TEXT, .help = "The machine or GPU that the results are from.",
      .value_name = "NAME" },
    { "time", KG_OPTION_TEXT, .help = "When it was built or measured. Default: now.",
      .value_name = "TIME" },
    { "build-url", KG_OPTION_TEXT, .help = "Default: the CI job's page.", .value_name = "URL" },
    { 0 },
};

/* Each is NULL when the CI does not say. */
struct build {
    const char *project, *branch, *commit, *url, *checkout;
    const char *pull_request, *base, *base_commit;
    const char *commit_before; /* the branch's tip before this push */
};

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

/* pull_request_target and review events have the number only here, and the base's GITHUB_REF. */
static void read_github_event(const char *path, struct kg_arena *arena, struct build *build)
{
    json_t *event = json_load_file(path, JSON_ALLOW_NUL, NULL);
    const json_t *pull = json_object_get(event, "pull_request");
    const json_t *base = json_object_get(pull, "base"), *number = json_object_get(pull, "number");

    if (json_is_integer(number) && !build->pull_request)
        build->pull_request = kg_arena_printf(arena, "%lld", json_integer_value(number));
    build->base = either(build->base,
                         kg_arena_strdup(arena, json_string_value(json_object_get(base, "ref"))));
    build->base_commit = kg_arena_strdup(arena, json_string_value(json_object_get(base, "sha")));
    build->commit_before =
        kg_arena_strdup(arena, json_string_value(json_object_get(event, "before")));
    json_decref(event);
}

static struct build from_github(struct kg_arena *arena)
{
    const char *ref = variable("GITHUB_REF"), *number = without(ref, "refs/pull/");
    const char *server = variable("GITHUB_SERVER_URL"), *run = variable("GITHUB_RUN_ID");
    struct build build = {
        .project = variable("GITHUB_REPOSITORY"),
        .branch = either(variable("GITHUB_HEAD_REF"), variable("GITHUB_REF_NAME")),
        .commit = variable("GITHUB_SHA"),
        .checkout = variable("GITHUB_WORKSPACE"),
        .base = variable("GITHUB_BASE_REF"),
    };

    if (number != ref)
        build.pull_request = kg_arena_strndup(arena, number, strcspn(number, "/"));
    if (server && run && build.project)
        build.url = kg_arena_printf(arena, "%s/%s/actions/runs/%s", server, build.project, run);
    if (variable("GITHUB_EVENT_PATH"))
        read_github_event(variable("GITHUB_EVENT_PATH"), arena, &build);
    return build;
}

static struct build from_gitlab(void)
{
    return (struct build){
        .project = variable("CI_PROJECT_PATH"),
        .branch = variable("CI_COMMIT_REF_NAME"),
        .commit = variable("CI_COMMIT_SHA"),
        .url = variable("CI_JOB_URL"),
        .checkout = variable("CI_PROJECT_DIR"),
        .pull_request = variable("CI_MERGE_REQUEST_IID"),
        .base = variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
        .base_commit = variable("CI_MERGE_REQUEST_DIFF_BASE_SHA"),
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

static struct build from_jenkins(struct kg_arena *arena)
{
    return (struct build){
        .project = repository_in(variable("GIT_URL"), arena),
        .branch = either(variable("BRANCH_NAME"), without(variable("GIT_BRANCH"), "origin/")),
        .commit = variable("GIT_COMMIT"),
        .url = variable("BUILD_URL"),
        .checkout = variable("WORKSPACE"),
        .pull_request = variable("CHANGE_ID"),
        .base = variable("CHANGE_TARGET"),
    };
}

static struct build from_azure(struct kg_arena *arena)
{
    const char *collection = variable("SYSTEM_COLLECTIONURI"), *id = variable("BUILD_BUILDID");
    const char *team = variable("SYSTEM_TEAMPROJECT");
    struct kg_buffer url = { 0 };

    if (collection && team && id) {
        kg_buffer_puts(&url, collection);
        kg_text_append_url(&url, team, "");
        kg_buffer_printf(&url, "/_build/results?buildId=%s", id);
    }
    return (struct build){
        .project = variable("BUILD_REPOSITORY_NAME"),
        .branch = without(variable("BUILD_SOURCEBRANCH"), "refs/heads/"),
        .commit = variable("BUILD_SOURCEVERSION"),
        .url = url.length ? kg_buffer_finish(&url, arena) : NULL,
        .checkout = variable("BUILD_REPOSITORY_LOCALPATH"),
        .pull_request = either(variable("SYSTEM_PULLREQUEST_PULLREQUESTNUMBER"),
                               variable("SYSTEM_PULLREQUEST_PULLREQUESTID")),
        .base = without(variable("SYSTEM_PULLREQUEST_TARGETBRANCH"), "refs/heads/"),
    };
}

static struct build read_build(struct kg_arena *arena)
{
    if (kg_text_equal(variable("GITHUB_ACTIONS"), "true"))
        return from_github(arena);
    if (kg_text_equal(variable("GITLAB_CI"), "true"))
        return from_gitlab();
    if (variable("JENKINS_URL"))
        return from_jenkins(arena);
    return variable("TF_BUILD") ? from_azure(arena) : (struct build){ 0 };
}

/* Never the name of a pull request's own branch, which in a fork may well be "main". */
static const char *branch_of(const struct build *build, struct kg_arena *arena)
{
    const char *pull_request = either(build->pull_request, build->base ? build->branch : NULL);
    return pull_request ? kg_arena_printf(arena, "pr/%s", pull_request) : build->branch;
}

static const char *base_commit_of(const struct build *build, const char *branch, const char *base)
{
    const char *before = build->commit_before;

    if (kg_text_equal(base, build->base))
        return base ? build->base_commit : NULL;
    /* Judged against its own newest run, a push would pass when it is built again. */
    bool is_push_to_base = kg_text_equal(base, branch) && !build->pull_request;
    return is_push_to_base && before && before[strspn(before, "0")] ? before : NULL;
}

/* The nearest folder at or above the working one that has a .git; else the working folder. */
static struct kg_tree find_checkout(struct kg_arena *arena)
{
    struct kg_tree here = kg_tree_local(arena, "."), folder = here;

    while (!kg_tree_has_entry(&folder, ".git")) {
        if (!kg_tree_parent(&folder, arena, &folder))
            return here;
    }
    return folder;
}

static const char *suite_of(const char *path, const struct build *build, struct kg_arena *arena)
{
    struct kg_tree target = kg_tree_local(arena, path);
    struct kg_tree checkout =
        build->checkout ? kg_tree_local(arena, build->checkout) : find_checkout(arena);
    const char *suite = kg_path_below(checkout.path, target.path);
    char resolved[PATH_MAX];

    /* The working folder is known without its links, and the CI's variable may have them. */
    if (!suite && build->checkout && realpath(build->checkout, resolved))
        suite = kg_path_below(kg_tree_local(arena, resolved).path, target.path);
    return suite ? suite : kg_path_normalise(arena, path);
}

const char *kg_labels_place(const struct kg_arguments *arguments, struct kg_arena *arena)
{
    struct build build = read_build(arena);
    /* With several paths, each finding's own path starts with its folder. */
    const char *path = arguments->paths.count == 1 ? arguments->paths.items[0] : ".";
    const char *suite = either(kg_arguments_flag(arguments, "suite"),
                               kg_parts_place(suite_of(path, &build, arena), arena));
    const char *target = either(kg_arguments_flag(arguments, "target"), ".");

    return kg_path_join(arena, suite, kg_parts_place(target, arena));
}

void kg_labels_add(const struct kg_arguments *arguments, struct kg_arena *arena,
                   struct kg_settings *query)
{
    struct build build = read_build(arena);
    const char *branch = either(kg_arguments_flag(arguments, "branch"), branch_of(&build, arena));
    const char *base = either(kg_arguments_flag(arguments, "base"), build.base);
    const char *const defaults[][2] = {
        { "project", build.project },
        { "branch", branch },
        { "commit", build.commit },
        { "base", base },
        { "base-commit", base_commit_of(&build, branch, base) },
        { "suite", suite_of(arguments->paths.items[0], &build, arena) },
        { "testbed", NULL },
        { "time", NULL },
        { "build-url", build.url },
    };

    for (size_t i = 0; i < KG_COUNT(defaults); i++) {
        const char *value = either(kg_arguments_flag(arguments, defaults[i][0]), defaults[i][1]);
        if (value)
            KG_PUSH(arena, query, (struct kg_setting){ .name = defaults[i][0], .value = value });
    }
}
