#include "cli/private.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/ci_build.h"
#include "validators/base/path.h"
#include "validators/engine/model/parts.h"

const struct kg_option kg_labels_flags[] = {
    { "project", KG_OPTION_TEXT, .help = "Default: the CI's repository, else the token's project.",
      .value_name = "NAME" },
    { "branch", KG_OPTION_TEXT,
      .help = "Default: the CI's branch, pr/N or tag/NAME; else the checkout's.",
      .value_name = "NAME" },
    { "commit", KG_OPTION_TEXT, .help = "Default: the CI's commit.", .value_name = "ID" },
    { "base", KG_OPTION_TEXT,
      .help = "What \"new\" is judged against, unless a pull request has a target.",
      .value_name = "BRANCH" },
    { "base-commit", KG_OPTION_TEXT,
      .help = "The commit of that branch. Default: the CI's, else the newest.",
      .value_name = "ID" },
    { "default-branch", KG_OPTION_TEXT, .help = "The project's main line. Default: the CI's.",
      .value_name = "BRANCH" },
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
    return kg_text_or(kg_arguments_flag(arguments, name), fallback);
}

/* In a CI it is the one in the job's folder, since the target may lie in a submodule of it. Where
 * the job has cloned elsewhere, it is the one that holds the target. */
static const char *repository_of(const char *path, const struct kg_ci_build *build,
                                 struct kg_arena *arena)
{
    const char *folder = build->checkout ? build->checkout : ".";
    struct kg_tree top = kg_tree_local(arena, folder);
    char resolved[PATH_MAX];

    if (build->is_in_ci && kg_tree_has_entry(&top, ".git"))
        return folder;
    /* A link may lead into a checkout, or out of one. */
    const char *linked = realpath(path, resolved) ? kg_git_checkout(resolved, arena) : NULL;
    return kg_text_or(linked, kg_git_checkout(path, arena));
}

/* Most services do not name the commit that a proposed change was built on, so git is asked. */
static const char *find_base_commit(const struct kg_ci_build *build, const char *base,
                                    const char *repository, struct kg_arena *arena)
{
    const char *origin = kg_arena_printf(arena, "refs/remotes/origin/%s", base);

    if (!repository)
        return build->base_tip;
    struct kg_git_head head = kg_git_read_head(repository, arena);
    const char *built = build->default_commit ? build->commit : "HEAD";
    /* A merge that the author or Jenkins made has its parents the other way round. */
    if (head.commit && !kg_text_equal(head.commit, build->default_commit) &&
        (kg_text_equal(head.commit, build->commit_on_base) ||
         (head.second_parent && kg_text_equal(head.second_parent, build->proposed_commit))))
        return head.first_parent;
    if (!build->base_tip)
        return kg_git_merge_base(repository, built, origin, NULL, arena);
    /* In a reused workspace, origin's branch can be older than the tip that the service names. */
    const char *shared = kg_git_merge_base(repository, built, build->base_tip, origin, arena);
    if (!shared)
        shared = kg_git_merge_base(repository, built, build->base_tip, NULL, arena);
    return kg_text_or(shared, build->base_tip);
}

/* The checkout tells what the service does not, and what the job has fetched by itself. */
static void complete_from_git(struct kg_ci_build *build, const char *repository,
                              struct kg_arena *arena)
{
    const char *branch = kg_git_branch(repository, arena);
    const char *head = build->is_in_ci ? kg_git_read_head(repository, arena).commit : NULL;
    bool is_jobs_choice =
        head && !kg_text_equal(head, kg_text_or(build->default_commit, build->commit));
    const char *pull_ref = is_jobs_choice && !branch ? kg_git_pull_ref(repository, arena) : NULL;

    if (!build->is_proposed)
        build->branch = kg_text_or(build->branch, branch);
    if (pull_ref || (is_jobs_choice && build->default_commit) || !build->commit)
        build->commit = head;
    kg_ci_build_read_ref(build, pull_ref, arena);
}

/* A pull request's own branch, which in a fork may well be "main", and a tag each get a prefix, so
 * that neither joins the history of a branch of the same name. */
static const char *branch_of(const struct kg_ci_build *build, struct kg_arena *arena)
{
    const char *name = kg_text_or(build->pull_request, kg_text_or(build->branch, build->commit));

    if (build->is_proposed)
        return kg_arena_printf(arena, "pr/%s", kg_text_or(name, "unnamed"));
    return build->tag ? kg_arena_printf(arena, "tag/%s", build->tag) : build->branch;
}

static const char *suite_of(const char *path, const struct kg_ci_build *build,
                            struct kg_arena *arena)
{
    struct kg_tree target = kg_tree_local(arena, path);
    struct kg_tree checkout = kg_tree_local(
        arena, kg_text_or(build->checkout, kg_text_or(kg_git_checkout(".", arena), ".")));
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

/* What a run is filed under and compared with. Each text is NULL where the daemon is to choose. */
struct labels {
    const char *branch, *commit, *default_branch;
    const char *base, *base_commit;
    enum kg_gate gate;
};

/* A proposed change is compared with its own target. */
static void choose_base(const struct kg_ci_build *build, struct labels *labels)
{
    if (!build->base)
        return;
    if (labels->base && !kg_text_equal(labels->base, build->base)) {
        kg_terminal_complain("this change is for %s, so it is compared with that branch, and not "
                             "with --base %s",
                             build->base, labels->base);
        labels->base_commit = NULL;
    }
    labels->base = build->base;
}

/* For --gate new with no base. */
static enum kg_result compare_with_default(const struct kg_ci_build *build, struct labels *labels,
                                           struct kg_error *err)
{
    if (!build->is_in_ci)
        return kg_error_set(err, "outside a CI, --gate new needs a branch to compare with: give "
                                 "--base BRANCH");
    labels->base = labels->default_branch;
    /* An error that the default branch has may still be new to the change's real target. */
    if (build->is_proposed && kg_text_starts_with(labels->branch, "pr/")) {
        kg_terminal_complain("the CI does not say which branch this change is for, so every error "
                             "fails the gate; give that branch as --base");
        labels->gate = labels->gate == KG_GATE_NEW ? KG_GATE_ERROR : KG_GATE_WARNING;
    }
    return KG_OK;
}

/* The commit before a push gives a second build of it the same baseline, and shows the daemon when
 * a branch was moved back. */
static const char *commit_before_push(const struct kg_ci_build *build, const struct labels *labels)
{
    bool is_this_push = !build->tag && kg_text_equal(labels->branch, build->branch) &&
                        kg_text_equal(labels->commit, build->commit);

    return is_this_push && (!labels->base || kg_text_equal(labels->base, labels->branch))
               ? build->commit_before
               : NULL;
}

static const char *base_commit_of(const struct kg_ci_build *build, const struct labels *labels,
                                  const char *repository, struct kg_arena *arena)
{
    if (!build->is_proposed)
        return commit_before_push(build, labels);
    if (!labels->base)
        return NULL;
    return build->base_commit ? build->base_commit
                              : find_base_commit(build, labels->base, repository, arena);
}

enum kg_result kg_labels_add(const struct kg_arguments *arguments, enum kg_gate *gate,
                             struct kg_arena *arena, struct kg_settings *query,
                             struct kg_error *err)
{
    const char *path = arguments->paths.items[0];
    struct kg_ci_build build = kg_ci_build_read(arena);
    const char *repository = repository_of(path, &build, arena);

    if (repository)
        complete_from_git(&build, repository, arena);
    struct labels labels = {
        .branch = flag_or(arguments, "branch", branch_of(&build, arena)),
        .commit = flag_or(arguments, "commit", build.commit),
        .default_branch = flag_or(arguments, "default-branch", build.default_branch),
        .base = flag_or(arguments, "base", NULL),
        .base_commit = flag_or(arguments, "base-commit", NULL),
        .gate = *gate,
    };
    choose_base(&build, &labels);
    bool lacks_base = kg_gate_is_on_new(*gate) && !labels.base;
    bool is_gated_here = lacks_base && kg_arguments_flag(arguments, "baseline");
    if (lacks_base && !is_gated_here && compare_with_default(&build, &labels, err) != KG_OK)
        return KG_FAILED;
    *gate = labels.gate;
    if (!labels.base_commit)
        labels.base_commit = base_commit_of(&build, &labels, repository, arena);

    const char *const parameters[][2] = {
        { "project", flag_or(arguments, "project", build.project) },
        { "branch", labels.branch },
        { "commit", labels.commit },
        { "base", labels.base },
        { "base-commit", labels.base_commit },
        { "default-branch", labels.default_branch },
        { "gate", is_gated_here ? NULL : kg_gate_name(labels.gate) },
        { "suite", flag_or(arguments, "suite", suite_of(path, &build, arena)) },
        { "testbed", flag_or(arguments, "testbed", NULL) },
        { "time", flag_or(arguments, "time", NULL) },
        { "build-url", flag_or(arguments, "build-url", build.url) },
    };
    for (size_t i = 0; i < KG_COUNT(parameters); i++) {
        if (parameters[i][1])
            kg_settings_add(query, arena, parameters[i][0], parameters[i][1]);
    }
    return KG_OK;
}
