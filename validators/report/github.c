#include "validators/report/private.h"

#include <string.h>

#include "validators/report/groups.h"
#include "validators/report/outcome.h"

/* GitHub annotates ten of each severity in a step; a few more are still of use in the log. */
enum { SHOWN_OF_A_SEVERITY = 10, MAX_OF_A_SEVERITY = 50 };

/* The runner decodes only these escapes, so other control characters are spelt out. */
static void append_escaped(struct kg_buffer *out, const char *text, const char *special,
                           struct kg_arena *arena)
{
    while (*text) {
        size_t plain = strcspn(text, special);
        kg_text_append_printable(out, kg_arena_strndup(arena, text, plain));
        text += plain;
        if (*text)
            kg_buffer_printf(out, "%%%02X", (unsigned char)*text++);
    }
}

static void append_message(struct kg_buffer *out, const char *text, struct kg_arena *arena)
{
    append_escaped(out, text, "%\r\n", arena);
}

static void append_property(struct kg_buffer *out, const char *text, struct kg_arena *arena)
{
    append_escaped(out, text, "%\r\n:,", arena);
}

static void write_annotation(struct kg_buffer *out, const struct kg_finding *finding,
                             const char *path, bool known, struct kg_arena *arena)
{
    kg_buffer_printf(out, "::%s file=", kg_severity_name(finding->severity));
    append_property(out, path, arena);
    if (finding->line)
        kg_buffer_printf(out, ",line=%u", finding->line);
    if (finding->line && finding->column)
        kg_buffer_printf(out, ",col=%u", finding->column);
    kg_buffer_puts(out, ",title=");
    append_property(out, finding->rule, arena);
    kg_buffer_puts(out, "::");
    append_message(out, finding->message, arena);
    kg_buffer_puts(out, known ? " (known)\n" : "\n");
}

/* GitHub annotates the first findings, while people read the end of a log. For new errors to be in
 * both places, few findings may follow them. `first` is the finding that matters most. */
static size_t limit_for(const struct kg_finding *finding, const struct kg_finding *first)
{
    if (!first->is_new || first->severity != KG_ERROR)
        return MAX_OF_A_SEVERITY;
    if (!finding->is_new)
        return 0;
    return finding->severity == KG_ERROR ? MAX_OF_A_SEVERITY : SHOWN_OF_A_SEVERITY;
}

static size_t write_annotations(const struct kg_report *report,
                                const struct kg_format_options *options, struct kg_buffer *out,
                                struct kg_arena *arena)
{
    struct kg_groups groups = kg_groups_of(&report->findings, arena);
    size_t written[KG_ERROR + 1] = { 0 };

    for (size_t i = 0; i < groups.count && !groups.items[i].findings[0]->waived; i++) {
        const struct kg_group *group = &groups.items[i];
        size_t *count = &written[group->findings[0]->severity];
        size_t limit = limit_for(group->findings[0], groups.items[0].findings[0]);
        for (size_t j = 0; j < group->count && *count < limit; j++, ++*count) {
            const struct kg_finding *finding = group->findings[j];
            write_annotation(out, finding, kg_format_finding_path(options, finding, arena),
                             report->compared && !finding->is_new, arena);
        }
    }
    return written[KG_ERROR] + written[KG_WARNING];
}

void kg_github_report_write(const struct kg_report *report, const struct kg_format_options *options,
                            struct kg_buffer *out)
{
    struct kg_arena arena = { 0 };
    size_t unlisted = kg_outcome_unlisted(report, write_annotations(report, options, out, &arena));

    if (kg_outcome_failure(report) || unlisted) {
        kg_buffer_printf(out, "::%s title=kernelgate::", unlisted ? "notice" : "error");
        if (unlisted)
            kg_buffer_printf(out, "%zu more findings are not listed. ", unlisted);
        append_message(out, kg_outcome_line(report, options, &arena), &arena);
        kg_buffer_putc(out, '\n');
    }
    kg_arena_free(&arena);
}
