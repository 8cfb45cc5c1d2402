#include "validators/report/private.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "validators/report/changes.h"
#include "validators/report/extent.h"
#include "validators/report/outcome.h"

/* A comment on a GitHub pull request holds 65,536 characters. */
enum { MAX_BYTES = 60000, ROWS_SHOWN = 20, BULK_ROWS_SHOWN = 3, CHANGES_SHOWN = 30 };

struct page {
    struct kg_buffer *out;
    const struct kg_report *report;
    const struct kg_format_options *options;
    struct kg_arena arena;
    struct kg_change_tables tables;
    size_t start;
};

static bool needs_backslash(const char *text, size_t at)
{
    const char *c = text + at;

    /* Within a word an underscore means nothing, and kernel names are full of them. */
    if (*c == '_')
        return at == 0 || !isalnum((unsigned char)c[-1]) || !isalnum((unsigned char)c[1]);
    /* The last two would start a link. */
    return strchr("\\`*[]|~$", *c) || kg_text_starts_with(c, "://") ||
           (at >= 3 && strncasecmp(c - 3, "www.", 4) == 0);
}

/* For the middle of a line, or a table cell. */
static void put_text(struct page *page, const char *raw)
{
    const char *text = kg_text_printable(&page->arena, raw);

    for (size_t i = 0; text[i]; i++) {
        if (text[i] == '<' || text[i] == '>' || text[i] == '&')
            kg_buffer_puts(page->out, text[i] == '<' ? "&lt;" : text[i] == '>' ? "&gt;" : "&amp;");
        else if (text[i] == '@') /* a zero-width space, so that nobody is mentioned */
            kg_buffer_puts(page->out, "@&#8203;");
        else
            kg_buffer_printf(page->out, "%s%c", needs_backslash(text, i) ? "\\" : "", text[i]);
    }
}

static void write_labels(struct page *page)
{
    const struct kg_run *run = page->report->run;
    const struct {
        const char *name, *value;
    } labels[] = { { "project", run->project },
                   { "branch", run->branch },
                   { "commit", run->commit },
                   { "suite", run->suite },
                   { "testbed", run->testbed } };
    const char *link = kg_outcome_link(page->report);

    if (link) {
        kg_buffer_puts(page->out, "[Full report](");
        kg_text_append_url(page->out, link, ":/%[]");
        kg_buffer_puts(page->out, ") · ");
    }
    for (size_t i = 0; i < KG_COUNT(labels); i++) {
        if (!labels[i].value || !*labels[i].value)
            continue;
        kg_buffer_printf(page->out, "%s ", labels[i].name);
        put_text(page, labels[i].value);
        kg_buffer_puts(page->out, " · ");
    }
    if (run->compared_with_file)
        kg_buffer_puts(page->out, "compared with a file\n\n");
    else if (run->baseline)
        kg_buffer_printf(page->out, "compared with run %" PRId64 "\n\n", run->baseline);
    else
        kg_buffer_puts(page->out, "no baseline\n\n");
}

static const char *sign_of(const struct page *page, const struct kg_report *report)
{
    return !kg_outcome_failure(report) && kg_outcome_gate_passes(report, page->options) ? "✅" : "❌";
}

static void write_paragraph(struct page *page, const char *text)
{
    if (!text)
        return;
    put_text(page, text);
    kg_buffer_puts(page->out, "\n\n");
}

static void put_remedy(struct page *page, const char *for_what, const struct kg_rule *rule)
{
    kg_buffer_printf(page->out, "\nRemedy%s: ", for_what);
    put_text(page, rule->remedy);
    kg_buffer_putc(page->out, '\n');
}

static void write_head(struct page *page)
{
    const struct kg_report *report = page->report;
    bool failure = kg_outcome_failure(report);

    kg_buffer_printf(page->out, "### %s ", sign_of(page, report));
    put_text(page, report->checker);
    kg_buffer_printf(page->out, " %s\n\n", kg_outcome_verdict(report, page->options));
    if (page->tables.totals) {
        kg_buffer_puts(page->out, "**");
        put_text(page, page->tables.totals);
        kg_buffer_puts(page->out, "**\n\n");
    }
    kg_buffer_puts(page->out, failure ? "Cause: " : "");
    put_text(page, kg_outcome_detail(report, &page->arena));
    kg_buffer_puts(page->out, "\n\n");
    write_paragraph(page, kg_outcome_changes(report, &page->arena));
    if (report->run)
        write_labels(page);
    if (report->run && !report->run->compared_with_file)
        write_paragraph(page, report->run->baseline_note);
}

/* Takes back what was written since `mark` if the page has grown too long. */
static bool fits(struct page *page, size_t mark)
{
    if (page->out->length - page->start <= MAX_BYTES)
        return true;
    kg_buffer_truncate(page->out, mark);
    return false;
}

static void write_parts(struct page *page)
{
    const struct kg_report *whole = page->report;

    if (whole->parts.count == 0)
        return;
    kg_buffer_puts(page->out, "| Part | Verdict |\n|---|---|\n");
    for (size_t i = 0; i < whole->parts.count; i++) {
        const struct kg_report *part = whole->parts.items[i];
        /* The findings need the room more. */
        if (page->out->length - page->start > MAX_BYTES / 4) {
            kg_buffer_printf(page->out, "| | and %zu more |\n", whole->parts.count - i);
            break;
        }
        kg_buffer_puts(page->out, "| ");
        put_text(page, part->folder);
        kg_buffer_printf(page->out, " | %s ", sign_of(page, part));
        put_text(page, kg_outcome_line(part, page->options, &page->arena));
        kg_buffer_puts(page->out, " |\n");
    }
    kg_buffer_putc(page->out, '\n');
}

static void write_timed_series(struct page *page, const struct kg_timed_series *series)
{
    struct kg_timing_cells cells = kg_timing_cells(series, &page->arena);
    const char *stress = series->judgement.verdict == KG_VERDICT_SLOWER ? "**" : "";

    kg_buffer_puts(page->out, "| ");
    put_text(page, kg_timing_label(series, &page->arena));
    kg_buffer_printf(page->out, " | %s%s%s | %s | %s | %s | %s |\n", stress,
                     kg_verdict_names[series->judgement.verdict], stress, cells.ratio, cells.limit,
                     cells.before, cells.after);
}

/* The findings follow, and need the other half of the room. */
static bool is_half_full(const struct page *page)
{
    return page->out->length - page->start > MAX_BYTES / 2;
}

static void write_timing(struct page *page)
{
    const struct kg_timing *timing = page->report->timing;
    size_t shown = 0;

    if (!timing)
        return;
    struct kg_texts sentences = kg_timing_sentences(timing, &page->arena);
    struct kg_timed_list digest = kg_timing_digest(&timing->series, &page->arena);

    for (size_t i = 0; i < sentences.count && !is_half_full(page); i++)
        write_paragraph(page, sentences.items[i]);
    if (digest.count == 0)
        return;
    kg_buffer_puts(page->out, "| Series | Verdict | Ratio | Limit | Before | After |\n"
                              "|---|---|--:|--:|--:|--:|\n");
    for (; shown < digest.count && !is_half_full(page); shown++)
        write_timed_series(page, &digest.items[shown]);
    if (kg_timing_left_out(timing, shown) > 0)
        kg_buffer_printf(page->out, "| and %" PRId64 " more | | | | | |\n",
                         kg_timing_left_out(timing, shown));
    kg_buffer_putc(page->out, '\n');
}

/* `first` is a cell to put before the others, or NULL. */
static void write_cells(struct page *page, const char *first, const char *const *cells,
                        size_t count)
{
    for (size_t i = first ? 0 : 1; i <= count; i++) {
        kg_buffer_puts(page->out, "| ");
        put_text(page, i ? cells[i - 1] : first);
        kg_buffer_putc(page->out, ' ');
    }
    kg_buffer_puts(page->out, "|\n");
}

/* The tables share half of the room equally, so that each shows its worst rows. */
static void write_change_table(struct page *page, const struct kg_change_table *table)
{
    size_t columns = kg_changes_column_count(table), shown = 0;
    size_t end = page->out->length + MAX_BYTES / 2 / page->tables.count;

    kg_buffer_puts(page->out, "#### ");
    put_text(page, table->title);
    kg_buffer_printf(page->out, " (%zu)\n\n%s", table->total,
                     table->is_folded ? "<details><summary>Show</summary>\n\n" : "");
    write_cells(page, table->is_of_files ? "File" : NULL, table->columns, columns);
    for (size_t i = 0; i < columns + table->is_of_files; i++)
        kg_buffer_puts(page->out, "|---");
    kg_buffer_puts(page->out, "|\n");
    for (; shown < table->rows.count && shown < CHANGES_SHOWN; shown++) {
        const struct kg_change_row *row = &table->rows.items[shown];
        size_t mark = page->out->length;
        write_cells(page,
                    table->is_of_files ? kg_format_path(page->options, row->path, &page->arena)
                                       : NULL,
                    row->cells, columns);
        if (page->out->length > end) {
            kg_buffer_truncate(page->out, mark);
            break;
        }
    }
    if (shown < table->total)
        kg_buffer_printf(page->out, "\nAnd %zu more; see the HTML report.\n", table->total - shown);
    if (table->rule)
        put_remedy(page, kg_arena_printf(&page->arena, " for %s", table->rule->id), table->rule);
    kg_buffer_puts(page->out, table->is_folded ? "\n</details>\n\n" : "\n");
}

static bool write_row(struct page *page, const struct kg_finding *finding)
{
    size_t mark = page->out->length;

    kg_buffer_puts(page->out, "| ");
    put_text(page, kg_format_finding_path(page->options, finding, &page->arena));
    if (finding->line)
        kg_buffer_printf(page->out, ":%u", finding->line);
    kg_buffer_puts(page->out, " | ");
    put_text(page, finding->message);
    kg_buffer_puts(page->out, " |\n");
    return fits(page, mark);
}

/* What a change did not bring is folded away. Returns whether there was room for the group. */
static bool write_group(struct page *page, const struct kg_group *group)
{
    const struct kg_finding *first = group->findings[0];
    const char *age = first->waived ? "waived " : first->is_new ? "new " : "known ";
    bool folded = page->report->compared && (first->waived || !first->is_new);
    size_t limit = group->rule && group->rule->in_bulk ? BULK_ROWS_SHOWN : ROWS_SHOWN;
    size_t mark = page->out->length, shown = 0;
    const char *one_line = kg_group_in_one_line(page->report, group, &page->arena);

    /* It holds only our own words, whose backticks are Markdown's. */
    if (one_line) {
        kg_buffer_printf(page->out, "%s\n\n", one_line);
        return fits(page, mark);
    }
    kg_buffer_printf(page->out, "**%zu %s%s%s: ", group->count, page->report->compared ? age : "",
                     kg_severity_name(first->severity), kg_text_plural(group->count));
    put_text(page, first->rule);
    kg_buffer_puts(page->out, "** ");
    put_text(page, group->rule ? group->rule->summary : "");
    kg_buffer_printf(page->out, "\n\n%s| Where | What |\n|---|---|\n",
                     folded ? "<details><summary>Show</summary>\n\n" : "");
    if (!fits(page, mark))
        return false;
    while (shown < group->count && shown < limit && write_row(page, group->findings[shown]))
        shown++;
    if (shown < group->count)
        kg_buffer_printf(page->out, "| | and %zu more |\n", group->count - shown);
    if (group->rule)
        put_remedy(page, "", group->rule);
    kg_buffer_puts(page->out, folded ? "\n</details>\n\n" : "\n");
    return true;
}

static void write_grid(struct page *page, const struct kg_grid *grid)
{
    size_t mark = page->out->length, width = grid->columns.count;

    kg_buffer_puts(page->out, "#### ");
    write_paragraph(page, grid->title);
    kg_buffer_puts(page->out, grid->is_folded ? "<details><summary>Show</summary>\n\n" : "");
    write_cells(page, NULL, grid->columns.items, width);
    for (size_t i = 0; i < width; i++)
        kg_buffer_puts(page->out, "|---");
    kg_buffer_puts(page->out, "|\n");
    for (size_t i = 0; i < grid->cells.count; i++) {
        const char *stress = grid->cells.items[i].tone == KG_CELL_BAD ? "**" : "";
        kg_buffer_printf(page->out, "| %s", stress);
        put_text(page, grid->cells.items[i].text);
        kg_buffer_printf(page->out, "%s %s", stress, (i + 1) % width ? "" : "|\n");
    }
    kg_buffer_putc(page->out, '\n');
    write_paragraph(page, grid->note);
    kg_buffer_puts(page->out, grid->is_folded ? "</details>\n\n" : "");
    fits(page, mark);
}

void kg_markdown_report_write(const struct kg_report *report,
                              const struct kg_format_options *options, struct kg_buffer *out)
{
    struct page page = { .out = out, .report = report, .options = options, .start = out->length };
    struct kg_groups groups = kg_groups_of(&report->findings, &page.arena);
    const char *passed_over = kg_extent_passed_over(report, &page.arena);
    size_t next = 0, left_out = 0;

    page.tables = kg_changes_tables(report, &page.arena);
    kg_changes_drop_groups(&page.tables, &groups);
    write_head(&page);
    if (passed_over) {
        put_text(&page, passed_over);
        kg_buffer_puts(out, "\n\n");
    }
    write_parts(&page);
    for (size_t i = 0; i < page.tables.count && !is_half_full(&page); i++)
        write_change_table(&page, &page.tables.items[i]);
    write_timing(&page);
    while (next < groups.count && write_group(&page, &groups.items[next]))
        next++;
    for (; next < groups.count; next++)
        left_out += groups.items[next].count;
    if (left_out)
        kg_buffer_printf(out, "%zu more findings are not listed.\n", left_out);
    struct kg_contents contents = kg_contents_of(report, &page.arena);
    for (size_t i = 0; i < contents.grids.count && !left_out; i++)
        write_grid(&page, &contents.grids.items[i]);
    kg_arena_free(&page.arena);
}
