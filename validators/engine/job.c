#include "validators/engine/job.h"

#include "validators/base/path.h"
#include "validators/engine/check.h"
#include "validators/engine/detect.h"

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
static enum kg_result prepare(const struct kg_job *job, struct kg_arena *arena,
                              const struct kg_checker **checker, struct kg_target *target,
                              struct kg_error *err)
{
    if (kg_checker_find(job->checker, checker, err) != KG_OK ||
        kg_checker_validate(*checker, &job->settings, job->from_command, err) != KG_OK)
        return KG_FAILED;
    const char *folder = kg_detect(&target->tree, &job->settings, job->find_target, arena, checker);
    if (!*checker && kg_tree_kind(&target->tree, ".") == KG_ABSENT)
        return kg_error_set(err, "the target does not exist");
    if (!*checker)
        return kg_error_set(err, "no checker recognises the target; name the one to use");
    if (job->targets.count > 1 && !(*checker)->several_targets)
        return kg_error_set(err, "%s takes one path", (*checker)->name);
    target->tree = kg_tree_at(&target->tree, arena, folder);
    target->name = kg_path_join(arena, target->name, folder);
    return kg_checker_validate(*checker, &job->settings, job->from_command, err);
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
    const struct kg_checker *checker = NULL;
    struct kg_arena arena = { 0 };
    struct kg_check check;
    struct kg_error err;

    enum kg_result result = prepare(job, &arena, &checker, &target, &err);
    /* A checker that never ran has masked nothing. */
    bool withheld = result != KG_OK && checker && checker->masks;
    struct kg_report *report = kg_report_new(checker ? checker->name : job->checker,
                                             withheld ? "" : name_of_targets(job, &target, &arena));
    if (result == KG_OK && checker) {
        add_testbed(job, checker, &arena);
        kg_check_begin(&check, checker, job, report);
        result = run_targets(&check, &target, &err);
        kg_check_end(&check, result == KG_OK ? NULL : &err);
    } else {
        kg_report_fail(report, err.message);
    }
    kg_arena_free(&arena);
    return report;
}
