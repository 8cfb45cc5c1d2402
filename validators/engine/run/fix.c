#include "validators/engine/run/fix.h"

#include <string.h>

#include "validators/engine/run/check.h"
#include "validators/engine/run/engine.h"
#include "validators/engine/run/plan.h"
#include "validators/input/replace.h"

void kg_fix_replace(struct kg_fix *fix, const char *name, const struct kg_buffer *old_text,
                    const struct kg_buffer *new_text, size_t values)
{
    const struct kg_tree *target = &fix->check->target;
    struct kg_replacement replacement = { old_text, new_text };
    struct kg_error err;

    enum kg_result result =
        fix->dry_run ? KG_OK : kg_replace_text(target, name, &replacement, &err);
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

static struct kg_report *run_task(struct kg_fix *fix, const struct kg_job *job,
                                  const struct kg_task *task)
{
    struct kg_report *report = kg_report_new(task->checker->name, task->targets.items->name);
    struct kg_check check;
    struct kg_error err;

    kg_check_begin(&check, job, task, NULL, report);
    check.target = task->targets.items->tree;
    check.target_name = task->targets.items->name;
    fix->check = &check;
    pthread_mutex_init(&fix->lock, NULL);
    enum kg_result result = task->checker->fix(&check, fix, &err);
    pthread_mutex_destroy(&fix->lock);
    fix->check = NULL;
    kg_check_end(&check, result == KG_OK ? NULL : &err);
    KG_SORT(&fix->files, by_path);
    return report;
}

/* What was unpacked is a copy, and mending that would change nothing. */
static const struct kg_task *task_to_mend(const struct kg_plan *plan, struct kg_error *err)
{
    kg_error_set(err, "%s cannot mend files", plan->tasks.items->checker->name);
    for (const struct kg_task *task = plan->tasks.items;
         task < plan->tasks.items + plan->tasks.count; task++) {
        if (task->checker->fix && !plan->unpacked && !task->archive)
            return task;
        if (task->checker->fix)
            kg_error_set(err, "an archive cannot be mended; unpack it first");
    }
    return NULL;
}

struct kg_report *kg_fix_run(struct kg_fix *fix, const struct kg_job *job)
{
    struct kg_arena arena = { 0 };
    struct kg_plan plan;
    struct kg_error err;

    const struct kg_task *task =
        kg_plan_make(job, &arena, &plan, &err) == KG_OK ? task_to_mend(&plan, &err) : NULL;
    struct kg_report *report = task ? run_task(fix, job, task) : kg_engine_refuse(job, err.message);
    kg_plan_discard(&plan);
    kg_arena_free(&arena);
    return report;
}
