#include "cli/baseline.h"

#include "validators/engine/gate.h"
#include "validators/report/json.h"

const struct kg_option kg_baseline_flags[] = {
    { "baseline", KG_OPTION_TEXT, .help = "An earlier JSON report, to tell what is new.",
      .value_name = "REPORT.json" },
    { 0 },
};

/* It is read as a stream, so that it may be a pipe: --baseline <(git show main:report.json). */
static json_t *load(const char *path, struct kg_error *err)
{
    FILE *file = fopen(path, "r");
    json_error_t failure;

    if (!file) {
        kg_error_set(err, "baseline %s: %m", path);
        return NULL;
    }
    int byte = getc(file);
    for (const char *mark = "\xef\xbb\xbf"; *mark && byte == (unsigned char)*mark; mark++)
        byte = getc(file);
    ungetc(byte, file);
    json_t *json = json_loadf(file, 0, &failure);
    fclose(file);
    if (!json)
        kg_error_set(err, "baseline %s:%d: expected a report made with --format json: %s", path,
                     failure.line, failure.text);
    return json;
}

enum kg_result kg_baseline_read(const struct kg_arguments *arguments, struct kg_report **baseline,
                                struct kg_error *err)
{
    const char *path = kg_arguments_flag(arguments, "baseline");

    *baseline = NULL;
    if (!path)
        return KG_OK;
    json_t *json = load(path, err);
    if (!json)
        return KG_FAILED;
    struct kg_report *report = *baseline = kg_json_report_read(json, err);
    json_decref(json);
    if (!report)
        return kg_error_set(err, "baseline %s: %s", path, err->message);
    if (report->status > KG_STATUS_FAILED || report->truncated)
        return kg_error_set(err, "baseline %s: the report is not of a complete check", path);
    return KG_OK;
}

static const char *checkers_of(const struct kg_report *report, struct kg_arena *arena)
{
    struct kg_texts names = { 0 };

    for (size_t i = 0; i < report->parts.count; i++)
        KG_PUSH(arena, &names,
                kg_arena_printf(arena, "%s in %s", report->parts.items[i]->checker,
                                report->parts.items[i]->folder));
    return names.count ? kg_text_join(arena, &names, " and ") : report->checker;
}

void kg_baseline_apply(const struct kg_report *baseline, struct kg_report *report)
{
    if (report->status > KG_STATUS_FAILED && report->parts.count == 0)
        return;
    if (!kg_gate_compare_parts(report, baseline, NULL))
        kg_report_fail(report,
                       kg_arena_printf(&report->arena, "the baseline is a report of %s, not of %s",
                                       checkers_of(baseline, &report->arena),
                                       checkers_of(report, &report->arena)));
}
