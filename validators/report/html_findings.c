/* Findings by rule and then by file, each rule with its remedy. */
#include <string.h>

#include "validators/report/html.h"

enum { ROWS_SHOWN = 10, BULK_ROWS_SHOWN = 3 };

/* The report in a file cannot link to further rows, so it holds them folded away. It stops at this
 * size, to leave room for later groups. */
enum { FOLDED_UNTIL_BYTES = KG_HTML_FULL_BYTES * 3 / 4 };

static void write_row(const struct kg_html *html, const struct kg_finding *finding)
{
    struct kg_buffer *out = html->out;

    kg_markup(out, "<li>");
    if (finding->line)
        kg_markup(out, "<span class='line'>line %u</span>", finding->line);
    kg_markup(out, "<span class='what'>%s",
              kg_html_clip(html->arena, finding->message, KG_HTML_PROSE_BYTES));
    if (finding->count > 1)
        kg_markup(out, " <span class='tag'>%s places</span>",
                  kg_text_count(html->arena, finding->count));
    if (*finding->subject && !strstr(finding->message, finding->subject))
        kg_markup(out, "<code class='subject'>%s</code>",
                  kg_html_name(html->arena, finding->subject));
    kg_markup(out, "</span>");
    if (html->write_action)
        html->write_action(html, finding);
    kg_markup(out, "</li>\n");
}

/* A finding about the whole target has no path to show. */
static void begin_file(const struct kg_html *html, const char *path)
{
    kg_markup(html->out, "<div class='file'>");
    if (strcmp(path, ".") != 0)
        kg_markup(html->out, "<code class='path'>%s</code>", kg_html_name(html->arena, path));
    kg_markup(html->out, "<ul>");
}

/* Writes the group's findings from `start` to `end`, while there is room. Returns where it stopped.
 */
static size_t write_rows(const struct kg_html *html, const struct kg_group *group, size_t start,
                         size_t end, size_t until_bytes)
{
    size_t at = start;

    for (; at < end && at < group->count && html->out->length < until_bytes; at++) {
        const char *path = group->findings[at]->path;
        if (at == start || strcmp(path, group->findings[at - 1]->path) != 0) {
            if (at > start)
                kg_markup(html->out, "</ul></div>");
            begin_file(html,
                       kg_format_finding_path(html->options, group->findings[at], html->arena));
        }
        write_row(html, group->findings[at]);
    }
    if (at > start)
        kg_markup(html->out, "</ul></div>");
    return at;
}

static void write_badges(const struct kg_html *html, const struct kg_group *group)
{
    const struct kg_finding *first = group->findings[0];
    enum kg_tone tone = first->severity == KG_ERROR ? KG_TONE_BAD : KG_TONE_WARNING;
    const char *age = first->is_new ? "new " : "known ";

    if (html->fixed || first->waived) {
        age = html->fixed ? "fixed " : "waived ";
        tone = html->fixed ? KG_TONE_GOOD : KG_TONE_PLAIN;
    }
    kg_html_badge(html->out, tone,
                  kg_arena_printf(html->arena, "%s %s%s%s",
                                  kg_text_count(html->arena, group->count),
                                  html->report->compared ? age : "",
                                  kg_severity_name(first->severity), kg_text_plural(group->count)));
}

void kg_html_remedy(struct kg_buffer *out, const struct kg_rule *rule, const char *rules_page)
{
    kg_markup(out, "<p class='remedy'><strong>What to do</strong> ");
    kg_html_prose(out, rule->remedy);
    if (rules_page)
        kg_markup(out, " <a href='%s#%s'>About this rule</a>", rules_page, rule->id);
    kg_markup(out, "</p>");
}

static void begin_group(const struct kg_html *html, const struct kg_group *group, bool open)
{
    kg_markup(html->out, "<details class='card group'%s><summary>", open ? " open" : "");
    write_badges(html, group);
    kg_markup(html->out, " <code class='rule'>%s</code> <span class='about'>",
              kg_html_name(html->arena, group->findings[0]->rule));
    kg_html_prose(html->out, group->rule ? group->rule->summary : NULL);
    kg_markup(html->out, "</span></summary>");
    if (group->rule && !html->fixed)
        kg_html_remedy(html->out, group->rule, html->rules_page);
}

static void write_rest(const struct kg_html *html, const struct kg_group *group, size_t shown,
                       bool in_bulk)
{
    const char *more = kg_text_count(html->arena, group->count - shown);

    if (html->group_link) {
        kg_markup(html->out, "<p class='more'><a href='%s'>and %s more</a></p>",
                  html->group_link(html, group), more);
        return;
    }
    bool folds = !in_bulk && html->out->length < FOLDED_UNTIL_BYTES;
    if (folds) {
        kg_markup(html->out, "<details><summary class='more'>and %s more</summary>", more);
        shown = write_rows(html, group, shown, group->count, FOLDED_UNTIL_BYTES);
    }
    if (shown < group->count)
        kg_markup(html->out, "<p class='more'>and %s more, which the JSON report lists</p>",
                  kg_text_count(html->arena, group->count - shown));
    if (folds)
        kg_markup(html->out, "</details>");
}

/* What a change did not bring is folded away, unless it fails the gate or comes first. */
static bool starts_open(const struct kg_html *html, const struct kg_finding *first, size_t place)
{
    const struct kg_report *report = html->report;
    enum kg_gate gate = report->run ? report->run->gate_on : html->options->gate;

    return place == 0 || !report->compared || (first->waived && html->unfolds_waived) ||
           (!first->waived &&
            (first->is_new || (first->severity == KG_ERROR && !kg_gate_is_on_new(gate))));
}

void kg_html_digest(const struct kg_html *html, const struct kg_groups *groups)
{
    /* Once the page is full, groups get a heading and no rows. Past this size they are left out. */
    const size_t headings_until_bytes = KG_HTML_FULL_BYTES * 3 / 2;
    size_t left_out = 0;

    for (size_t i = 0; i < groups->count; i++) {
        const struct kg_group *group = &groups->items[i];
        bool in_bulk = group->rule && group->rule->in_bulk;
        if (html->out->length >= headings_until_bytes) {
            left_out += group->count;
            continue;
        }
        begin_group(
            html, group,
            starts_open(html, group->findings[0], i) &&
                !(html->tables.totals && kg_group_in_one_line(html->report, group, html->arena)));
        size_t limit = in_bulk ? BULK_ROWS_SHOWN : ROWS_SHOWN;
        /* "and 1 more" would take the room of the row that it stands for. */
        size_t shown =
            write_rows(html, group, 0, limit + (group->count == limit + 1), KG_HTML_FULL_BYTES);
        if (shown < group->count)
            write_rest(html, group, shown, in_bulk);
        kg_markup(html->out, "</details>\n");
    }
    if (left_out)
        kg_markup(html->out, "<p class='note'>%s more findings are not listed.</p>",
                  kg_text_count(html->arena, left_out));
}

size_t kg_html_listing(const struct kg_html *html, const struct kg_groups *groups, size_t skipped,
                       size_t limit)
{
    size_t listed = 0;

    for (size_t i = 0; i < groups->count && listed < limit; i++) {
        const struct kg_group *group = &groups->items[i];
        if (skipped >= group->count) {
            skipped -= group->count;
            continue;
        }
        if (html->out->length >= KG_HTML_FULL_BYTES)
            break;
        begin_group(html, group, true);
        listed += write_rows(html, group, skipped, skipped + limit - listed, KG_HTML_FULL_BYTES) -
                  skipped;
        kg_markup(html->out, "</details>\n");
        skipped = 0;
    }
    return listed;
}
