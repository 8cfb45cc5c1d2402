#include "validators/engine/run/fix.h"

#include <string.h>

#include "validators/engine/run/check.h"
#include "validators/engine/run/engine.h"
#include "validators/input/replace.h"

void kg_fix_replace(struct kg_fix *fix, const char *name, const struct kg_buffer *old_text,
                    const struct kg_buffer *new_text, size_t values)
{
    const struct kg_tree *target = &fix->check->target;
    struct kg_replacement replacement = { old_text, new_text };
    struct kg_error err;

    enum kg_result result =
        fix->dry_run ? KG_OK : kg_replacer_replace(fix->replacer, name, &replacement, &err);
    if (result == KG_NOT_FOUND)
        return;
    pthread_mutex_lock(&fix->lock);
    KG_PUSH(fix->arena, &fix->files,
            (struct kg_fixed_file){
                kg_arena_strdup(fix->arena, strcmp(name, ".") == 0 ? kg_tree_name(target) : name),
                values, result == KG_OK ? NULL : kg_arena_strdup(fix->arena, err.message) });
    pthread_mutex_unlock(&fix->lock);
}

static int by_path(const void *left, const void *right)
{
    return strcmp(((const struct kg_fixed_file *)left)->path,
                  ((const struct kg_fixed_file *)right)->path);
}

static struct kg_report *run_step(struct kg_fix *fix, const struct kg_job *job,
                                  const struct kg_step *step)
{
    struct kg_report *report = kg_report_new(step->checker->name, step->targets.items->name);
    struct kg_masks masks = { 0 };
    struct kg_check check;
    struct kg_error err;

    kg_check_begin(&check, job, step, &masks, report);
    check.target = step->targets.items->tree;
    check.target_name = step->targets.items->name;
    fix->check = &check;
    fix->replacer = kg_replacer_new(&check.target);
    pthread_mutex_init(&fix->lock, NULL);
    enum kg_result result = step->checker->fix(&check, fix, &err);
    pthread_mutex_destroy(&fix->lock);
    kg_replacer_free(fix->replacer);
    fix->check = NULL;
    kg_check_end(&check, result == KG_OK ? NULL : &err);
    kg_masks_release(&masks);
    KG_SORT(&fix->files, by_path);
    return report;
}

/* What was unpacked is a copy, and mending that would change nothing. */
static const struct kg_step *step_to_mend(const struct kg_plan *plan, struct kg_error *err)
{
    kg_error_set(err, "%s cannot mend files", plan->steps.items->checker->name);
    for (const struct kg_step *step = plan->steps.items;
         step < plan->steps.items + plan->steps.count; step++) {
        if (step->checker->fix && !plan->unpacked && !step->archive)
            return step;
        if (step->checker->fix)
            kg_error_set(err, "an archive cannot be mended; unpack it first");
    }
    return NULL;
}

struct kg_report *kg_fix_run(struct kg_fix *fix, const struct kg_job *job)
{
    struct kg_arena arena = { 0 };
    struct kg_plan plan;
    struct kg_error err;

    const struct kg_step *step =
        kg_plan_make(job, &arena, &plan, &err) == KG_OK ? step_to_mend(&plan, &err) : NULL;
    struct kg_report *report = step ? run_step(fix, job, step) : kg_engine_refuse(job, err.message);
    kg_plan_discard(&plan);
    kg_arena_free(&arena);
    return report;
}
