#include "validators/engine/model/report.h"

#include <stdlib.h>
#include <string.h>

#include "validators/engine/model/checker_options.h"

static const char *const status_names[] = {
    [KG_STATUS_PASSED] = "passed", [KG_STATUS_FAILED] = "failed",   [KG_STATUS_ERROR] = "error",
    [KG_STATUS_QUEUED] = "queued", [KG_STATUS_RUNNING] = "running",
};

struct kg_report *kg_report_new(const char *checker, const char *target)
{
    struct kg_report *report = kg_memory_alloc(1, sizeof *report);

    report->checker = kg_text_sanitise(&report->arena, checker, strlen(checker));
    report->target = kg_text_sanitise(&report->arena, target, strlen(target));
    report->folder = ".";
    report->suite = "";
    report->summary = json_object();
    return report;
}

static void drop_parts(struct kg_report *report)
{
    while (report->parts.count)
        kg_report_free(report->parts.items[--report->parts.count]);
}

void kg_report_free(struct kg_report *report)
{
    if (!report)
        return;
    drop_parts(report);
    json_decref(report->summary);
    json_decref(report->inventory);
    json_decref(report->changes);
    kg_arena_free(&report->arena);
    free(report);
}

void kg_report_fail(struct kg_report *report, const char *why)
{
    report->status = KG_STATUS_ERROR;
    report->error = kg_text_sanitise(&report->arena, why, strlen(why));
    report->errors = report->warnings = report->findings.count = 0;
    report->truncated = false;
    drop_parts(report);
    report->result_files = NULL;
    json_decref(report->changes);
    report->changes = NULL;
    report->timing = NULL;
    json_decref(report->inventory);
    report->inventory = NULL;
    json_object_clear(report->summary);
}

char *kg_report_narrowing(const struct kg_report *report, struct kg_arena *arena)
{
    const struct kg_checker *checker = kg_checker_named(report->checker);
    struct kg_texts parts = { 0 };

    for (size_t i = 0; i < report->options.count; i++) {
        const char *name = report->options.items[i].name, *value = report->options.items[i].value;
        const struct kg_option *option = kg_checker_option(checker, name);
        if (option && option->narrows && !kg_text_equal(value, option->default_value))
            KG_PUSH(arena, &parts, kg_arena_printf(arena, "%s=%s", name, value));
    }
    kg_text_sort_unique(&parts);
    return kg_text_join(arena, &parts, " ");
}

const char *kg_status_name(enum kg_status status)
{
    return status_names[status];
}

bool kg_status_named(const char *name, enum kg_status *status)
{
    for (size_t i = 0; i < KG_COUNT(status_names); i++) {
        if (kg_text_equal(status_names[i], name)) {
            *status = (enum kg_status)i;
            return true;
        }
    }
    return false;
}
