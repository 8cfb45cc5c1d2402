#include "cli/private.h"

#include "validators/engine/compare/compare.h"
#include "validators/engine/model/parts.h"
#include "validators/engine/model/timing.h"
#include "validators/formats/builder.h"
#include "validators/report/json.h"

const struct kg_option kg_baseline_flags[] = {
    { "baseline", KG_OPTION_TEXT, .help = "An earlier JSON report, to tell what is new.",
      .value_name = "REPORT.json" },
    { 0 },
};

/* It is read as a stream, so that it may be a pipe: --baseline <(git show main:report.json). */
static struct kg_report *load(const char *path, struct kg_error *err)
{
    enum { BLOCK_BYTES = 64 * 1024 };
    FILE *file = fopen(path, "r");
    struct kg_buffer text = { 0 };
    struct kg_report *report = NULL;

    while (file && !feof(file) && !ferror(file) && text.length < KG_MAX_DOCUMENT_BYTES) {
        char *room = kg_buffer_reserve(&text, BLOCK_BYTES);
        text.length += fread(room, 1, BLOCK_BYTES, file);
    }
    if (file && !ferror(file))
        report = kg_json_report_read(text.data, text.length, err);
    else
        kg_error_set(err, "%m");
    if (file)
        fclose(file);
    kg_buffer_free(&text);
    return report;
}

enum kg_result kg_baseline_read(const struct kg_arguments *arguments, struct kg_report **baseline,
                                struct kg_error *err)
{
    const char *path = kg_arguments_flag(arguments, "baseline");

    *baseline = NULL;
    if (!path)
        return KG_OK;
    struct kg_report *report = *baseline = load(path, err);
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

/* Release 0.2.0 saved no times in a report, and a daemon keeps them in its history. */
static void note_lack_of_times(struct kg_report *report, const struct kg_baselines *baselines)
{
    struct kg_timing none = { KG_TIMING_BASELINE, .base_lacks_times = true };

    for (size_t i = 0; i < kg_parts_count(report); i++) {
        const struct kg_report *old = baselines->of_parts[i].report;
        struct kg_report *part = kg_parts_at(report, i);
        if (old && !old->result_files && part->result_files)
            part->timing = kg_arena_copy(&part->arena, &none, sizeof none);
    }
    kg_parts_gather(report);
}

void kg_baseline_apply(const struct kg_report *baseline, const struct kg_job *job,
                       struct kg_report *report)
{
    struct kg_baselines baselines = kg_baselines_in(baseline, report, &report->arena);

    if (report->status > KG_STATUS_FAILED && report->parts.count == 0)
        return;
    /* A checker that is named looks for no other part. */
    baselines.whole = kg_text_equal(job->checker, "auto") ? baseline : NULL;
    if (kg_compare(report, &baselines, NULL))
        note_lack_of_times(report, &baselines);
    else
        kg_report_fail(report,
                       kg_arena_printf(&report->arena, "the baseline is a report of %s, not of %s",
                                       checkers_of(baseline, &report->arena),
                                       checkers_of(report, &report->arena)));
}
