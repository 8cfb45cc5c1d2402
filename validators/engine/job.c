#include "validators/engine/job.h"

#include <string.h>

#include "validators/base/path.h"
#include "validators/engine/check.h"

static enum kg_result run_targets(struct kg_check *check, const struct kg_target *first,
                                  struct kg_error *err)
{
    for (size_t i = 0; i < check->job->targets.count; i++) {
        const struct kg_target *target = i == 0 ? first : &check->job->targets.items[i];
        check->target = target->tree;
        check->target_name = target->name;
        if (check->checker->run(check, err) != KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

/* Settles the checker and the first target. */
static enum kg_result prepare(struct kg_job *job, struct kg_arena *arena, struct kg_match *match,
                              struct kg_target *target, struct kg_error *err)
{
    if (kg_checker_find(job->checker, &match->checker, err) != KG_OK ||
        kg_checker_validate(match->checker, &job->settings, job->from_command, err) != KG_OK ||
        kg_detect(&target->tree, &job->settings, job->find_target, arena, match, &job->left_out,
                  err) != KG_OK)
        return KG_FAILED;
    if (job->targets.count > 1 && !match->checker->several_targets)
        return kg_error_set(err, "%s takes one path", match->checker->name);
    target->tree = kg_tree_at(&target->tree, arena, match->folder);
    target->name = kg_path_join(arena, target->name, match->folder);
    return kg_checker_validate(match->checker, &job->settings, job->from_command, err);
}

/* So that a pass for one part of a package is not taken for a pass of it all. */
static void note_left_out(const struct kg_matches *left_out, struct kg_report *report)
{
    json_t *list = left_out->count ? json_array() : NULL;

    for (size_t i = 0; i < left_out->count; i++) {
        const struct kg_match *match = &left_out->items[i];
        const char *folder = kg_text_sanitise(&report->arena, match->folder, strlen(match->folder));
        json_array_append_new(
            list, json_pack("{ss ss}", "checker", match->checker->name, "target", folder));
    }
    if (list)
        json_object_set_new(report->summary, "not_checked", list);
}

static const char *name_of_targets(const struct kg_job *job, const struct kg_target *first,
                                   struct kg_arena *arena)
{
    struct kg_texts names = { 0 };

    for (size_t i = 0; i < job->targets.count; i++)
        KG_PUSH(arena, &names, i == 0 ? first->name : job->targets.items[i].name);
    return kg_text_join(arena, &names, " ");
}

/* A label goes with any checker, so it becomes an option only once the checker is known. */
static void add_testbed(struct kg_job *job, const struct kg_checker *checker,
                        struct kg_arena *arena)
{
    if (!job->testbed || !kg_checker_option(checker, "testbed"))
        return;
    job->settings.capacity = job->settings.count; /* so that the caller's list is copied */
    KG_PUSH(arena, &job->settings, (struct kg_setting){ .name = "testbed", .value = job->testbed });
}

struct kg_report *kg_job_run(const struct kg_job *given)
{
    struct kg_job own = *given, *job = &own;
    struct kg_target target = job->targets.items[0];
    struct kg_match match = { 0 };
    struct kg_arena arena = { 0 };
    struct kg_check check;
    struct kg_error err;

    enum kg_result result = prepare(job, &arena, &match, &target, &err);
    const struct kg_checker *checker = match.checker;
    /* A checker that never ran has masked nothing. */
    bool withheld = result != KG_OK && checker && checker->masks;
    struct kg_report *report = kg_report_new(checker ? checker->name : job->checker,
                                             withheld ? "" : name_of_targets(job, &target, &arena));
    if (result == KG_OK && checker) {
        add_testbed(job, checker, &arena);
        kg_check_begin(&check, checker, job, report);
        result = run_targets(&check, &target, &err);
        note_left_out(&job->left_out, report);
        kg_check_end(&check, result == KG_OK ? NULL : &err);
    } else {
        kg_report_fail(report, err.message);
    }
    kg_arena_free(&arena);
    return report;
}
