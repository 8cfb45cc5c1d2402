#include "validators/report/outcome.h"

#include "validators/base/path.h"

const char *kg_outcome_failure(const struct kg_report *report)
{
    if (report->status <= KG_STATUS_FAILED)
        return NULL;
    if (report->status != KG_STATUS_ERROR)
        return "the run has not ended";
    return report->error && *report->error ? report->error : "no cause was given";
}

const char *kg_outcome_link(const struct kg_report *report)
{
    const char *url = report->run ? report->run->url : NULL;
    return url && (kg_text_starts_with(url, "http://") || kg_text_starts_with(url, "https://"))
               ? url
               : NULL;
}

bool kg_outcome_gate_passes(const struct kg_report *report, const struct kg_format_options *options)
{
    return report->run ? report->run->gate_passed : kg_gate_passes(report, options->gate);
}

static bool has_unwaived_change(const struct kg_report *report)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct kg_finding *finding = &report->findings.items[i];
        if (kg_finding_is_change(finding) && finding->severity == KG_ERROR && !finding->waived)
            return true;
    }
    return false;
}

static bool has_only_known_errors(const struct kg_report *report)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct kg_finding *finding = &report->findings.items[i];
        if (finding->severity == KG_ERROR && finding->is_new && !finding->waived)
            return false;
    }
    return report->compared && !report->truncated;
}

const char *kg_outcome_verdict(const struct kg_report *report,
                               const struct kg_format_options *options)
{
    enum kg_gate gate = report->run ? report->run->gate_on : options->gate;

    if (report->status == KG_STATUS_ERROR)
        return "could not check";
    if (report->status == KG_STATUS_PASSED && !kg_outcome_gate_passes(report, options))
        return has_unwaived_change(report) ? "failed the gate on changes"
                                           : "failed the gate on warnings";
    if (report->status == KG_STATUS_FAILED && kg_outcome_gate_passes(report, options))
        return "passed the gate with known or waived errors";
    if (report->status == KG_STATUS_FAILED && gate == KG_GATE_NEW_WARNING &&
        has_only_known_errors(report))
        return "failed the gate on new warnings";
    return kg_status_name(report->status);
}

const char *kg_outcome_detail(const struct kg_report *report, struct kg_arena *arena)
{
    struct kg_buffer text = { 0 };

    if (kg_outcome_failure(report))
        return kg_outcome_failure(report);
    kg_buffer_printf(&text, "%zu error%s, %zu warning%s", report->errors,
                     kg_text_plural(report->errors), report->warnings,
                     kg_text_plural(report->warnings));
    if (report->parts.count)
        kg_buffer_printf(&text, " in %zu parts", report->parts.count);
    if (report->compared)
        kg_buffer_printf(&text, " (%zu new, %zu fixed, %zu waived)", report->new_count,
                         report->fixed_count, report->waived_count);
    if (report->truncated)
        kg_buffer_printf(&text, "; only %zu findings are kept", report->findings.count);
    return kg_buffer_finish(&text, arena);
}

static void add_count(struct kg_texts *pieces, int sign, const json_t *figure, const char *noun,
                      struct kg_arena *arena)
{
    int64_t count = (int64_t)((uint64_t)sign * (uint64_t)json_integer_value(figure));

    if (count)
        KG_PUSH(arena, pieces,
                kg_arena_printf(arena, "%+lld %s%s", (long long)count, noun,
                                count == 1 || count == -1 ? "" : "s"));
}

static void add_names(struct kg_texts *pieces, const char *verb, const json_t *list,
                      struct kg_arena *arena)
{
    struct kg_texts names = { 0 };

    for (size_t i = 0; json_is_string(json_array_get(list, i)); i++)
        KG_PUSH(arena, &names, json_string_value(json_array_get(list, i)));
    if (names.count)
        KG_PUSH(arena, pieces,
                kg_arena_printf(arena, "%s %s", verb, kg_text_join(arena, &names, " and ")));
}

const char *kg_outcome_changes(const struct kg_report *report, struct kg_arena *arena)
{
    const json_t *types = json_object_get(report->changes, "problem_types"),
                 *architectures = json_object_get(report->changes, "architectures");
    struct kg_texts pieces = { 0 };

    add_count(&pieces, 1, json_object_get(report->changes, "solutions"), "solution", arena);
    add_count(&pieces, 1, json_object_get(report->changes, "sizes"), "size", arena);
    add_count(&pieces, 1, json_object_get(types, "added"), "problem type", arena);
    add_count(&pieces, -1, json_object_get(types, "removed"), "problem type", arena);
    add_names(&pieces, "gained", json_object_get(architectures, "added"), arena);
    add_names(&pieces, "lost", json_object_get(architectures, "removed"), arena);
    return pieces.count ? kg_arena_printf(arena, "Changes: %s.", kg_text_join(arena, &pieces, ", "))
                        : NULL;
}

const char *kg_outcome_line(const struct kg_report *report, const struct kg_format_options *options,
                            struct kg_arena *arena)
{
    return kg_text_printable(arena, kg_arena_printf(arena, "%s %s: %s", report->checker,
                                                    kg_outcome_verdict(report, options),
                                                    kg_outcome_detail(report, arena)));
}

const char *kg_outcome_identity(const struct kg_report *report,
                                const struct kg_format_options *options, struct kg_arena *arena)
{
    const char *place = options->path_prefix;
    const char *testbed = kg_settings_value(&report->options, "testbed");

    /* A daemon's target is a name inside the upload; its suite is what the command was given. */
    if (!place || !*place)
        place =
            report->run && report->run->suite && *report->run->suite ? report->run->suite : NULL;
    const char *identity =
        kg_arena_printf(arena, "%s/%s/%s/%s", report->checker, place ? place : report->target,
                        kg_report_narrowing(report, arena), testbed ? testbed : "");
    return kg_text_printable(arena, kg_path_normalise(arena, identity));
}

size_t kg_outcome_unlisted(const struct kg_report *report, size_t listed)
{
    size_t accounted = listed, total = report->errors + report->warnings;

    for (size_t i = 0; i < report->findings.count; i++)
        accounted += report->findings.items[i].waived;
    return total > accounted ? total - accounted : 0;
}
