#include "validators/report/text.h"

#include <inttypes.h>
#include <string.h>
#include <unistr.h>

#include "validators/engine/model/checker.h"
#include "validators/report/changes.h"
#include "validators/report/extent.h"
#include "validators/report/outcome.h"
#include "validators/report/private.h"

enum {
    FEW_SHOWN = 3,
    WARNINGS_SHOWN = 10,
    ERRORS_SHOWN = 20,
    CHANGES_SHOWN = 20,
    PARTS_SHOWN = 20
};

static const char red[] = "\033[1;31m", yellow[] = "\033[1;33m", green[] = "\033[1;32m",
                  bold[] = "\033[1m";

struct page {
    struct kg_buffer *out;
    const struct kg_report *report;
    const struct kg_format_options *options;
    struct kg_arena arena;
    size_t unlisted; /* findings */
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
    const char *path = kg_format_finding_path(page->options, finding, &page->arena);

    kg_buffer_puts(page->out, "  ");
    kg_text_append_printable(page->out, path);
    if (finding->line)
        kg_buffer_printf(page->out, ":%u", finding->line);
    if (finding->line && finding->column)
        kg_buffer_printf(page->out, ":%u", finding->column);
    kg_buffer_puts(page->out, ": ");
    kg_text_append_printable(page->out, finding->message);
    kg_buffer_putc(page->out, '\n');
}

static size_t how_many_to_show(const struct page *page, const struct kg_group *group)
{
    const struct kg_finding *first = group->findings[0];
    bool excused = first->waived || (kg_gate_is_on_new(page->options->gate) && !first->is_new);

    if ((group->rule && group->rule->in_bulk) || (page->report->compared && excused))
        return FEW_SHOWN;
    return first->severity == KG_WARNING ? WARNINGS_SHOWN : ERRORS_SHOWN;
}

static void write_folded(struct page *page, const struct kg_group *group, size_t room)
{
    struct kg_folds folds = kg_group_fold(group, &page->arena);
    size_t left = group->count;

    for (size_t i = 0; i < folds.count && i < room; i++) {
        const struct kg_fold *fold = folds.items[i];
        write_finding(page, fold->first);
        if (fold->count > 1)
            kg_buffer_printf(page->out, "    (%s like this, in %s file%s)\n",
                             kg_text_count(&page->arena, fold->count),
                             kg_text_count(&page->arena, fold->files), kg_text_plural(fold->files));
        left -= fold->count;
    }
    if (left)
        kg_buffer_printf(page->out, "  ... and %s more\n", kg_text_count(&page->arena, left));
    page->unlisted += group->count - (folds.count < room ? folds.count : room);
}

static void write_group(struct page *page, const struct kg_group *group)
{
    const struct kg_finding *first = group->findings[0];
    const char *one_line = kg_group_in_one_line(page->report, group, &page->arena);
    size_t shown = how_many_to_show(page, group);

    if (one_line) {
        kg_buffer_printf(page->out, "%s\n\n", one_line);
        return;
    }
    if (page->report->compared)
        kg_buffer_puts(page->out, first->waived ? "waived " : first->is_new ? "new " : "known ");
    put_coloured(page, first->severity == KG_ERROR ? red : yellow,
                 kg_severity_name(first->severity));
    kg_buffer_printf(page->out, " %s (%zu): %s\n", kg_text_printable(&page->arena, first->rule),
                     group->count, group->rule ? group->rule->summary : "");
    for (size_t i = 0; i < group->count && group->count <= shown; i++)
        write_finding(page, group->findings[i]);
    if (group->count > shown)
        write_folded(page, group, shown);
    if (group->rule)
        kg_buffer_printf(page->out, "  Remedy: %s\n", group->rule->remedy);
    kg_buffer_putc(page->out, '\n');
}

static void write_line(struct page *page, const char *text)
{
    if (text)
        kg_buffer_printf(page->out, "%s\n", kg_text_printable(&page->arena, text));
}

/* Rows of one file follow each other under its path, and its first cell, which they share. */
static void write_change_row(struct page *page, const struct kg_change_table *table, size_t number)
{
    const struct kg_change_row *row = &table->rows.items[number];
    const struct kg_texts cells = { (const char **)row->cells + 1,
                                    .count = kg_changes_column_count(table) - 1 };
    const char *path = row->path ? kg_format_path(page->options, row->path, &page->arena) : NULL;

    if (number == 0 || !kg_text_equal(row[-1].path, row->path) ||
        !kg_text_equal(row[-1].cells[0], row->cells[0]))
        write_line(page,
                   kg_arena_printf(&page->arena, "  %s%s%s", row->cells[0],
                                   path && *row->cells[0] ? ", in " : "", kg_text_or(path, "")));
    kg_buffer_puts(page->out, "    ");
    if (row->line)
        kg_buffer_printf(page->out, "line %u: ", row->line);
    write_line(page, kg_text_join(&page->arena, &cells, " | "));
}

static void write_change_table(struct page *page, const struct kg_change_table *table)
{
    const struct kg_texts columns = { (const char **)table->columns + 1,
                                      .count = kg_changes_column_count(table) - 1 };
    size_t shown = 0, most = table->is_folded ? FEW_SHOWN : CHANGES_SHOWN;

    put_coloured(page, table->rule ? yellow : bold, kg_text_printable(&page->arena, table->title));
    kg_buffer_printf(page->out, " (%zu): %s\n", table->total,
                     kg_text_join(&page->arena, &columns, " | "));
    for (; shown < table->rows.count && shown < most; shown++)
        write_change_row(page, table, shown);
    if (shown < table->total)
        kg_buffer_printf(page->out, "  ... and %zu more; see the html format\n",
                         table->total - shown);
    if (table->rule)
        kg_buffer_printf(page->out, "  Remedy for %s: %s\n", table->rule->id, table->rule->remedy);
    kg_buffer_putc(page->out, '\n');
}

/* Units such as µs take more bytes than columns. */
static void put_cell(struct page *page, const char *text, int columns)
{
    int padding = columns - (int)u8_mbsnlen((const uint8_t *)text, strlen(text));

    kg_buffer_printf(page->out, " %*s%s", padding > 0 ? padding : 0, "", text);
}

static void write_timed_series(struct page *page, const struct kg_timed_series *series)
{
    struct kg_timing_cells cells = kg_timing_cells(series, &page->arena);

    kg_buffer_printf(page->out, "  %-7s", kg_verdict_names[series->judgement.verdict]);
    put_cell(page, cells.ratio, 7);
    put_cell(page, cells.limit, 7);
    put_cell(page, cells.before, 10);
    put_cell(page, cells.after, 10);
    kg_buffer_puts(page->out, "  ");
    write_line(page, kg_timing_label(series, &page->arena));
}

static void write_timing(struct page *page)
{
    const struct kg_timing *timing = page->report->timing;

    if (!timing)
        return;
    struct kg_texts sentences = kg_timing_sentences(timing, &page->arena);
    struct kg_timed_list digest = kg_timing_digest(&timing->series, &page->arena);

    for (size_t i = 0; i < sentences.count; i++)
        write_line(page, sentences.items[i]);
    if (digest.count)
        kg_buffer_puts(page->out, "  verdict   ratio   limit     before      after  series\n");
    for (size_t i = 0; i < digest.count; i++)
        write_timed_series(page, &digest.items[i]);
    if (digest.count && kg_timing_left_out(timing, digest.count) > 0)
        kg_buffer_printf(page->out, "  ... and %" PRId64 " more\n",
                         kg_timing_left_out(timing, digest.count));
    kg_buffer_putc(page->out, '\n');
}

/* Upstream's script would not have counted what the comparison added. */
static void write_closing_lines(struct page *page, const struct kg_report *report)
{
    const struct kg_checker *checker = kg_checker_named(report->checker);
    struct kg_report alone = *report;

    if (!checker || report->status > KG_STATUS_FAILED)
        return;
    if (!page->options->checker_named || !checker->closing_lines) {
        write_line(page, kg_extent_checked(report, &page->arena));
        return;
    }
    for (size_t i = 0; i < report->findings.count; i++) {
        if (kg_finding_is_change(&report->findings.items[i]))
            --*(report->findings.items[i].severity == KG_ERROR ? &alone.errors : &alone.warnings);
    }
    checker->closing_lines(&alone, page->out);
}

static void write_run(struct page *page)
{
    const struct kg_report *report = page->report;
    const struct kg_run *run = report->run;

    if (!run)
        return;
    if (!run->compared_with_file && run->baseline)
        kg_buffer_printf(page->out, "Compared with run %" PRId64 ".\n", run->baseline);
    else if (!run->compared_with_file && report->new_count)
        kg_buffer_puts(page->out, "There is no baseline, so every finding is new.\n");
    if (run->baseline_note && !run->compared_with_file)
        write_line(page, run->baseline_note);
    if (kg_outcome_link(report))
        kg_buffer_printf(page->out, "Report: %s\n",
                         kg_text_printable(&page->arena, kg_outcome_link(report)));
}

/* `place` says what was checked, where that is not plain; it may be empty. */
static void write_verdict(struct page *page, const struct kg_report *report, const char *place)
{
    kg_text_append_printable(page->out, report->checker);
    kg_buffer_putc(page->out, ' ');
    put_coloured(page, kg_outcome_gate_passes(report, page->options) ? green : red,
                 kg_outcome_verdict(report, page->options));
    if (*place)
        kg_buffer_printf(page->out, "%s %s", report->error ? "" : " in",
                         kg_text_printable(&page->arena, place));
    kg_buffer_puts(page->out, ": ");
    kg_text_append_printable(page->out, kg_outcome_detail(report, &page->arena));
    kg_buffer_putc(page->out, '\n');
    write_closing_lines(page, report);
}

/* Of too many parts, only those that did not pass are told. */
static void write_parts(struct page *page)
{
    const struct kg_report *whole = page->report;
    size_t shown = 0;

    for (size_t i = 0; i < whole->parts.count && shown < PARTS_SHOWN; i++) {
        const struct kg_report *part = whole->parts.items[i];
        if (whole->parts.count > PARTS_SHOWN && part->status == KG_STATUS_PASSED)
            continue;
        write_verdict(page, part, part->folder);
        shown++;
    }
    if (shown < whole->parts.count)
        kg_buffer_printf(page->out, "All %zu parts are listed by --format json.\n",
                         whole->parts.count);
}

static void write_where_the_rest_are(struct page *page)
{
    if (page->unlisted)
        kg_buffer_printf(page->out, "%s more finding%s listed %sby --format json.\n",
                         kg_text_count(&page->arena, page->unlisted),
                         page->unlisted == 1 ? " is" : "s are",
                         page->report->run ? "on the run's page, and " : "");
}

/* A CI runner trims any Unicode space before it looks for a command. */
static bool starts_line(const char *text, const char *at)
{
    while (at > text && (at[-1] == ' ' || (at[-1] & 0x80)))
        at--;
    return at == text || at[-1] == '\n';
}

void kg_text_report_defuse(struct kg_buffer *out, const char *text)
{
    const char *copied = text;

    for (const char *c = text; (c = strpbrk(c, ":#")); c++) {
        bool is_command = *c == ':'
                              ? c[1] == ':' && starts_line(text, c)
                              : kg_text_starts_with(c, "##[") || strncasecmp(c, "##vso[", 6) == 0;
        if (!is_command)
            continue;
        kg_buffer_append(out, copied, (size_t)(c - copied));
        kg_buffer_printf(out, "\\x%02x", (unsigned char)*c);
        copied = c + 1;
    }
    kg_buffer_puts(out, copied);
}

void kg_text_report_write(const struct kg_report *report, const struct kg_format_options *options,
                          struct kg_buffer *out)
{
    struct kg_buffer text = { 0 };
    struct page page = { .out = &text, .report = report, .options = options };
    struct kg_groups groups = kg_groups_for_log(&report->findings, &page.arena);
    struct kg_change_tables tables = kg_changes_tables(report, &page.arena);

    if (tables.totals)
        kg_buffer_printf(&text, "%s\n\n", kg_text_printable(&page.arena, tables.totals));
    for (size_t i = 0; i < tables.count; i++)
        write_change_table(&page, &tables.items[i]);
    kg_changes_drop_groups(&tables, &groups);
    for (size_t i = 0; i < groups.count; i++)
        write_group(&page, &groups.items[i]);
    write_timing(&page);
    write_where_the_rest_are(&page);
    write_line(&page, kg_extent_passed_over(report, &page.arena));
    kg_contents_write_text(report, &text, &page.arena);
    write_parts(&page);
    write_line(&page, kg_outcome_changes(report, &page.arena));
    write_run(&page);
    write_verdict(&page, report, report->error ? report->target : "");
    kg_text_report_defuse(out, text.data);
    kg_buffer_free(&text);
    kg_arena_free(&page.arena);
}
