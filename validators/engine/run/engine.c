#include "validators/engine/run/engine.h"

#include "validators/base/path.h"
#include "validators/engine/model/parts.h"
#include "validators/engine/model/summary.h"
#include "validators/engine/run/plan.h"
#include "validators/engine/run/stream.h"

/* No checker has masked anything, so the target is named only where that is safe. */
static struct kg_report *refuse(const struct kg_job *job, const char *checker, bool holds_secrets,
                                const char *why)
{
    struct kg_report *report = kg_report_new(checker ? checker : "auto", "");

    if (job->from_command && !holds_secrets && !kg_plan_withholds_names(checker, true))
        report->target = kg_masks_publish(NULL, kg_sources_name(&job->paths, &report->arena), true,
                                          &report->arena);
    kg_report_fail(report, why);
    return report;
}

struct kg_report *kg_engine_refuse(const struct kg_job *job, const char *why)
{
    return refuse(job, job->checker, false, why);
}

static struct kg_report *run_task(const struct kg_job *job, const struct kg_task *task,
                                  struct kg_masks *masks)
{
    return task->stream ? kg_stream_finish(task->stream) : kg_check_run_task(job, task, masks);
}

static void add_options(struct kg_report *whole, const struct kg_report *part)
{
    for (size_t i = 0; i < part->options.count; i++) {
        const struct kg_setting *option = &part->options.items[i];
        if (!kg_settings_find(&whole->options, option->name))
            kg_settings_add(&whole->options, &whole->arena, option->name,
                            kg_arena_strdup(&whole->arena, option->value));
    }
}

static struct kg_report *run_parts(const struct kg_job *job, const struct kg_plan *plan,
                                   struct kg_masks *masks)
{
    struct kg_report *whole = kg_report_new("auto", ".");

    for (size_t i = 0; i < plan->tasks.count; i++) {
        struct kg_report *part = run_task(job, &plan->tasks.items[i], masks);
        KG_PUSH(&whole->arena, &whole->parts, part);
        add_options(whole, part);
    }
    if (*plan->top.name)
        whole->target = kg_masks_publish(masks, plan->top.name, true, &whole->arena);
    return whole;
}

/* A file beside the target, such as a host library, is named from the top, as it is in a whole. */
static struct kg_report *run_alone(const struct kg_job *job, const struct kg_task *task,
                                   struct kg_masks *masks)
{
    struct kg_report *report = run_task(job, task, masks);

    for (size_t i = 0; i < report->findings.count && task->targets.count == 1; i++) {
        const char **path = &report->findings.items[i].path;
        if (kg_text_starts_with(*path, "../"))
            *path = kg_path_follow(&report->arena, report->folder, *path);
    }
    return report;
}

static struct kg_report *run_plan(const struct kg_job *job, const struct kg_plan *plan,
                                  struct kg_masks *masks)
{
    struct kg_report *report = plan->tasks.count == 1 ? run_alone(job, plan->tasks.items, masks)
                                                      : run_parts(job, plan, masks);

    json_t *unopened = plan->unopened.count ? json_array() : NULL;
    for (size_t i = 0; i < plan->unopened.count; i++)
        json_array_append_new(unopened, json_string(kg_masks_publish(masks, plan->unopened.items[i],
                                                                     true, &report->arena)));
    if (unopened)
        json_object_set_new(report->summary, KG_UNOPENED_KEY, unopened);
    for (size_t i = 0; i < plan->tasks.count; i++) {
        if (plan->tasks.items[i].checker->review)
            plan->tasks.items[i].checker->review(kg_parts_at(report, i), report);
    }
    kg_parts_gather(report);
    report->suite =
        kg_masks_publish(masks, job->suite ? job->suite : plan->top.name, true, &report->arena);
    return report;
}

struct kg_report *kg_engine_run_side(const struct kg_job *job, struct kg_side *side)
{
    struct kg_plan *plan = &side->plan;
    struct kg_error err;
    enum kg_result result = job->is_for_diff
                                ? kg_plan_make(job, &side->arena, plan, &err)
                                : kg_plan_make_streaming(job, &side->arena, plan, &err);
    const char *checker = plan->tasks.count == 1 ? plan->tasks.items->checker->name : job->checker;

    return result == KG_OK ? run_plan(job, plan, &side->masks)
                           : refuse(job, checker, plan->holds_secrets, err.message);
}

void kg_engine_release_side(struct kg_side *side)
{
    kg_masks_release(&side->masks);
    kg_plan_discard(&side->plan);
    kg_arena_free(&side->arena);
}

struct kg_report *kg_engine_run(const struct kg_job *job)
{
    struct kg_side side = { 0 };
    struct kg_report *report = kg_engine_run_side(job, &side);

    kg_engine_release_side(&side);
    return report;
}
