#include "validators/report/text.h"

#include "validators/engine/checker.h"
#include "validators/report/groups.h"

/* Every error is listed, unless its rule comes in bulk. */
enum { BULK_SHOWN = 3, WARNINGS_SHOWN = 20 };

static const char red[] = "\033[1;31m", yellow[] = "\033[1;33m", green[] = "\033[1;32m";

struct page {
    struct kg_buffer *out;
    const struct kg_report *report;
    const struct kg_format_options *options;
    struct kg_arena arena;
};

static void put_coloured(struct page *page, const char *colour, const char *text)
{
    if (page->options->colour)
        kg_buffer_printf(page->out, "%s%s\033[0m", colour, text);
    else
        kg_buffer_puts(page->out, text);
}

static void write_finding(struct page *page, const struct kg_finding *finding)
{
    const char *path = kg_format_path(page->options, finding->path, &page->arena);

    /* CI runners take a line that starts with :: or ## as a command. */
    kg_buffer_puts(page->out, *path == ':' || *path == '#' || *path == ' ' ? "  ./" : "  ");
    kg_text_append_printable(page->out, path);
    if (finding->line)
        kg_buffer_printf(page->out, ":%u", finding->line);
    if (finding->line && finding->column)
        kg_buffer_printf(page->out, ":%u", finding->column);
    kg_buffer_puts(page->out, ": ");
    kg_text_append_printable(page->out, finding->message);
    kg_buffer_putc(page->out, '\n');
}

static void write_group(struct page *page, const struct kg_group *group)
{
    const struct kg_finding *first = group->findings[0];
    size_t shown = group->rule && group->rule->in_bulk ? BULK_SHOWN
                   : first->severity == KG_WARNING     ? WARNINGS_SHOWN
                                                       : group->count;

    if (page->report->compared)
        kg_buffer_puts(page->out, first->waived ? "waived " : first->is_new ? "new " : "known ");
    put_coloured(page, first->severity == KG_ERROR ? red : yellow,
                 kg_severity_name(first->severity));
    kg_buffer_printf(page->out, " %s (%zu): %s\n", kg_text_printable(&page->arena, first->rule),
                     group->count, group->rule ? group->rule->summary : "");
    for (size_t i = 0; i < group->count && i < shown; i++)
        write_finding(page, group->findings[i]);
    if (group->count > shown)
        kg_buffer_printf(page->out, "  ... and %zu more; the json format lists them all\n",
                         group->count - shown);
    if (group->rule)
        kg_buffer_printf(page->out, "  Remedy: %s\n", group->rule->remedy);
    kg_buffer_putc(page->out, '\n');
}

static void write_verdict(struct page *page)
{
    const struct kg_report *report = page->report;

    kg_text_append_printable(page->out, report->checker);
    kg_buffer_putc(page->out, ' ');
    put_coloured(page, report->status == KG_STATUS_PASSED ? green : red,
                 report->error ? "could not check" : kg_status_name(report->status));
    if (report->error) {
        kg_buffer_printf(page->out, "%s%s: %s", *report->target ? " " : "",
                         kg_text_printable(&page->arena, report->target),
                         kg_text_printable(&page->arena, report->error));
    } else if (report->status <= KG_STATUS_FAILED) {
        kg_buffer_printf(page->out, ": %zu error%s, %zu warning%s", report->errors,
                         kg_text_plural(report->errors), report->warnings,
                         kg_text_plural(report->warnings));
        if (report->compared)
            kg_buffer_printf(page->out, " (%zu new, %zu fixed, %zu waived)", report->new_count,
                             report->fixed_count, report->waived_count);
        if (report->truncated)
            kg_buffer_printf(page->out, "; only %zu findings are kept", report->findings.count);
    }
    kg_buffer_putc(page->out, '\n');
}

void kg_text_report_write(const struct kg_report *report, const struct kg_format_options *options,
                          struct kg_buffer *out)
{
    struct page page = { .out = out, .report = report, .options = options };
    const struct kg_checker *checker = kg_checker_named(report->checker);
    struct kg_groups groups = kg_groups_of(&report->findings, &page.arena);

    for (size_t i = 0; i < groups.count; i++)
        write_group(&page, &groups.items[i]);
    write_verdict(&page);
    if (checker && report->status <= KG_STATUS_FAILED)
        checker->closing_lines(report, out);
    kg_arena_free(&page.arena);
}
