#include "validators/engine/plan.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/engine/parts.h"
#include "validators/engine/search.h"

struct planner {
    const struct kg_job *job;
    struct kg_arena *arena;
    struct kg_plan *plan;
    const struct kg_checker *named; /* NULL for auto */
    struct kg_settings settings;    /* the job's, each file with its place */
};

bool kg_plan_withholds_names(const char *checker, bool from_command)
{
    const struct kg_checker *named = kg_checker_named(checker);
    return named ? named->masks : !from_command;
}

static const char *work_folder(struct planner *planner, struct kg_error *err)
{
    char resolved[PATH_MAX];

    if (planner->job->work_folder)
        return planner->job->work_folder;
    char *folder = kg_unpack_temporary_name(planner->arena);
    if (mkdtemp(folder) && realpath(planner->plan->temporary_folder = folder, resolved))
        return kg_arena_strdup(planner->arena, resolved);
    kg_error_set(err, "making a folder to unpack into: %m");
    return NULL;
}

/* The top becomes the work folder. *lone_file is as for kg_unpack. */
static enum kg_result unpack(struct planner *planner, const struct kg_sources *sources,
                             const char **lone_file, struct kg_error *err)
{
    const struct kg_job *job = planner->job;
    struct kg_unpacking unpacking = {
        .folder = work_folder(planner, err),
        .limits = job->limits,
        .withholds_names = kg_plan_withholds_names(job->checker, job->from_command),
        .watcher = job->watcher,
    };

    if (!unpacking.folder)
        return KG_FAILED;
    if (kg_unpack(&unpacking, sources, planner->arena, lone_file, err) != KG_OK)
        return kg_error_set(err, "cannot unpack the archive: %s", err->message);
    planner->plan->top.tree = (struct kg_tree){ unpacking.folder, ".", NULL };
    planner->plan->unpacked = true;
    return KG_OK;
}

static void place_settings(struct planner *planner)
{
    for (size_t i = 0; i < planner->job->settings.count; i++) {
        struct kg_setting setting = planner->job->settings.items[i];
        const struct kg_option *option = kg_checker_option(NULL, setting.name);
        if (option && option->kind == KG_OPTION_PATH && !setting.place.path)
            setting.place = kg_tree_at(&planner->plan->top.tree, planner->arena, setting.value);
        KG_PUSH(planner->arena, &planner->settings, setting);
    }
}

static struct kg_source source_at(const struct kg_source *source, const char *path,
                                  struct kg_arena *arena)
{
    return (struct kg_source){ kg_tree_at(&source->tree, arena, path),
                               kg_path_join(arena, source->name, path) };
}

/* Sets the plan's top. *is_exact tells whether the user has said what in it to check. */
static enum kg_result open_sources(struct planner *planner, bool *is_exact, struct kg_error *err)
{
    const struct kg_job *job = planner->job;
    struct kg_plan *plan = planner->plan;
    const struct kg_sources *packed = job->uploads.count ? &job->uploads : NULL;
    const char *target = job->target, *lone_file = NULL;

    plan->top = packed ? (struct kg_source){ .name = "" } : job->paths.items[0];
    if (job->paths.count == 1 && kg_unpack_recognises(&plan->top.tree))
        packed = &job->paths;
    if (target && !packed && job->from_command)
        return kg_error_set(err, "--target is only for an archive");
    if (target && !kg_path_stays_below(target))
        return kg_error_set(err, "bad value for target: expected a path inside the archive");
    if (packed && unpack(planner, packed, &lone_file, err) != KG_OK)
        return KG_FAILED;
    place_settings(planner);
    target = target ? target : lone_file;
    if (target)
        plan->top =
            source_at(&plan->top, kg_path_normalise(planner->arena, target), planner->arena);
    *is_exact = target || !packed;
    return KG_OK;
}

static void add_step(struct planner *planner, const struct kg_claim *claim, bool is_exact)
{
    const struct kg_sources *paths = &planner->job->paths;
    struct kg_step step = { .checker = claim->checker,
                            .folder = claim->folder,
                            .detected = !planner->named,
                            .is_archive_top = !is_exact && strcmp(claim->folder, ".") == 0 };

    KG_PUSH(planner->arena, &step.targets,
            source_at(&planner->plan->top, claim->folder, planner->arena));
    for (size_t i = 1; i < paths->count; i++)
        KG_PUSH(planner->arena, &step.targets, paths->items[i]);
    for (size_t i = 0; i < planner->settings.count; i++) {
        if (kg_checker_option(step.checker, planner->settings.items[i].name))
            KG_PUSH(planner->arena, &step.settings, planner->settings.items[i]);
    }
    KG_PUSH(planner->arena, &planner->plan->steps, step);
}

/* A named checker gets the top, unless it finds exactly one other target in an archive. */
static enum kg_result add_steps(struct planner *planner, bool is_exact, struct kg_error *err)
{
    struct kg_search search = { &planner->plan->top.tree, &planner->settings,
                                .arena = planner->arena };

    if (!planner->named && kg_tree_kind(search.top, ".") == KG_ABSENT)
        return kg_error_set(err, "the target does not exist");
    if (!(planner->named && is_exact) && kg_search_run(&search, planner->named, err) != KG_OK)
        return KG_FAILED;
    if (planner->named && search.claims.count != 1) {
        add_step(planner, &(struct kg_claim){ planner->named, "." }, is_exact);
        return KG_OK;
    }
    if (search.claims.count == 0)
        return kg_error_set(err, "no checker recognises the target; name the one to use");
    if (search.claims.count > KG_MAX_PARTS)
        return kg_error_set(err, "the target has %zu parts, and the limit is %d; name a checker",
                            search.claims.count, KG_MAX_PARTS);
    for (size_t i = 0; i < search.claims.count; i++)
        add_step(planner, &search.claims.items[i], is_exact);
    return KG_OK;
}

static bool some_step_has(const struct kg_plan *plan, const char *option)
{
    for (size_t i = 0; i < plan->steps.count; i++) {
        if (kg_settings_find(&plan->steps.items[i].settings, option))
            return true;
    }
    return false;
}

/* An option that nothing takes would otherwise be a demand that was silently not checked. */
static enum kg_result validate_steps(const struct planner *planner, struct kg_error *err)
{
    const struct kg_plan *plan = planner->plan;
    const struct kg_step *first = plan->steps.items;

    if (first->targets.count > 1 && (plan->steps.count > 1 || !first->checker->several_targets))
        return kg_error_set(err, "%s takes one path",
                            plan->steps.count > 1 ? "auto" : first->checker->name);
    for (size_t i = 0; i < planner->settings.count; i++) {
        const struct kg_setting *setting = &planner->settings.items[i];
        if (!setting->implied && !some_step_has(plan, setting->name))
            return kg_error_set(err, "unknown option '%s' for %s", setting->name,
                                plan->steps.count > 1 ? "every part found" : first->checker->name);
    }
    for (const struct kg_step *step = first; step < first + plan->steps.count; step++) {
        if (kg_checker_validate(step->checker, &step->settings, planner->job->from_command, err) !=
            KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

enum kg_result kg_plan_make(const struct kg_job *job, struct kg_arena *arena, struct kg_plan *plan,
                            struct kg_error *err)
{
    struct planner planner = { .job = job, .arena = arena, .plan = plan };
    bool is_exact = false;

    *plan = (struct kg_plan){ 0 };
    if (kg_checker_find(job->checker, &planner.named, err) != KG_OK ||
        kg_checker_validate(planner.named, &job->settings, job->from_command, err) != KG_OK ||
        open_sources(&planner, &is_exact, err) != KG_OK ||
        add_steps(&planner, is_exact, err) != KG_OK)
        return KG_FAILED;
    return validate_steps(&planner, err);
}

void kg_plan_discard(const struct kg_plan *plan)
{
    if (plan->temporary_folder)
        kg_writer_remove(plan->temporary_folder);
}
