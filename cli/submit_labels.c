#include "cli/submit_labels.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/ci_build.h"
#include "cli/git.h"
#include "validators/base/path.h"
#include "validators/engine/model/parts.h"

const struct kg_option kg_labels_flags[] = {
    { "project", KG_OPTION_TEXT, .help = "Default: the CI's repository, else the token's project.",
      .value_name = "NAME" },
    { "branch", KG_OPTION_TEXT,
      .help = "Default: the CI's branch, pr/N for a pull request, or tag/NAME.",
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

static const char *flag_or(const struct kg_arguments *arguments, const char *name,
                           const char *fallback)
{
    const char *value = kg_arguments_flag(arguments, name);
    return value && *value ? value : fallback;
}

/* A pull request's own branch, which in a fork may well be "main", and a tag each get a prefix, so
 * that neither joins the history of a branch of the same name. */
static const char *branch_of(const struct kg_ci_build *build, struct kg_arena *arena)
{
    if (build->pull_request)
        return kg_arena_printf(arena, "pr/%s", build->pull_request);
    if (build->base && build->branch)
        return kg_arena_printf(arena, "pr/%s", build->branch);
    return build->tag ? kg_arena_printf(arena, "tag/%s", build->tag) : build->branch;
}

static const char *base_commit_of(const struct kg_ci_build *build, const char *branch,
                                  const char *base)
{
    const char *before = build->commit_before;

    if (kg_text_equal(base, build->base))
        return base ? build->base_commit : NULL;
    /* If a push were compared with its branch's newest run, it would pass when it is built again.
     */
    bool is_push_to_base = kg_text_equal(base, branch) && !build->pull_request;
    return is_push_to_base && before && before[strspn(before, "0")] ? before : NULL;
}

/* The nearest folder at or above `path` that has a .git; else the working folder. */
static struct kg_tree find_checkout(const char *path, struct kg_arena *arena)
{
    struct kg_tree folder = kg_tree_local(arena, path);

    while (!kg_tree_has_entry(&folder, ".git")) {
        if (!kg_tree_parent(&folder, arena, &folder))
            return kg_tree_local(arena, ".");
    }
    return folder;
}

/* The repository is the one in the CI's folder, since the target may lie in a submodule of it.
 * Where the job has cloned elsewhere, it is the one that holds the target. */
static const char *repository_of(const char *path, const struct kg_ci_build *build,
                                 struct kg_arena *arena)
{
    struct kg_tree top = kg_tree_local(arena, build->checkout ? build->checkout : ".");

    if (!kg_tree_has_entry(&top, ".git"))
        top = find_checkout(path, arena);
    return kg_path_join(arena, top.boundary, top.path);
}

/* Most services do not name the commit that a proposed change was built on, so git is asked. */
static void complete_from_git(struct kg_ci_build *build, const char *repository,
                              struct kg_arena *arena)
{
    struct kg_git_head head = kg_git_read_head(repository, arena);
    /* A merge that the author or Jenkins made has its parents the other way round. */
    bool is_merge_into_base =
        head.second_parent &&
        (kg_text_equal(head.second_parent, build->proposed_commit) ||
         (build->commit_is_merge && kg_text_equal(head.commit, build->commit)));

    build->base_commit =
        is_merge_into_base ? head.first_parent : kg_git_merge_base(repository, build->base, arena);
    if (!build->base_commit)
        build->base_commit = build->stale_base_commit;
    if (build->commit_is_of_base && (head.commit || build->proposed_commit))
        build->commit = head.commit ? head.commit : build->proposed_commit;
}

static const char *suite_of(const char *path, const struct kg_ci_build *build,
                            struct kg_arena *arena)
{
    struct kg_tree target = kg_tree_local(arena, path);
    struct kg_tree checkout =
        build->checkout ? kg_tree_local(arena, build->checkout) : find_checkout(".", arena);
    const char *suite = kg_path_below(checkout.path, target.path);
    char resolved[PATH_MAX];

    /* The working folder is known without its links, and the CI's variable may have them. */
    if (!suite && build->checkout && realpath(build->checkout, resolved))
        suite = kg_path_below(kg_tree_local(arena, resolved).path, target.path);
    return suite ? suite : kg_path_normalise(arena, path);
}

const char *kg_labels_place(const struct kg_arguments *arguments, struct kg_arena *arena)
{
    struct kg_ci_build build = kg_ci_build_read(arena);
    /* With several paths, each finding's own path starts with its folder. */
    const char *path = arguments->paths.count == 1 ? arguments->paths.items[0] : ".";
    const char *suite =
        flag_or(arguments, "suite", kg_parts_location(suite_of(path, &build, arena), arena));
    const char *target = flag_or(arguments, "target", ".");

    return kg_path_join(arena, suite, kg_parts_location(target, arena));
}

void kg_labels_add(const struct kg_arguments *arguments, struct kg_arena *arena,
                   struct kg_settings *query)
{
    struct kg_ci_build build = kg_ci_build_read(arena);

    if (build.base && !build.base_commit)
        complete_from_git(&build, repository_of(arguments->paths.items[0], &build, arena), arena);
    const char *branch = flag_or(arguments, "branch", branch_of(&build, arena));
    const char *base = flag_or(arguments, "base", build.base);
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
        const char *value = flag_or(arguments, defaults[i][0], defaults[i][1]);
        if (value)
            KG_PUSH(arena, query, (struct kg_setting){ .name = defaults[i][0], .value = value });
    }
}
