#include "validators/report/html.h"

#include <string.h>

#include "validators/base/asset.h"
#include "validators/base/clock.h"
#include "validators/report/extent.h"
#include "validators/report/outcome.h"

/* static/report.css */
extern const struct kg_asset kg_html_style[];

static enum kg_tone tone_of(const struct kg_html *html)
{
    enum kg_status status = html->report->status;

    if (status > KG_STATUS_ERROR)
        return KG_TONE_WAITING;
    if (status == KG_STATUS_ERROR || !kg_outcome_gate_passes(html->report, html->options))
        return KG_TONE_BAD;
    return status == KG_STATUS_PASSED ? KG_TONE_GOOD : KG_TONE_WARNING;
}

static const char *headline(const struct kg_html *html)
{
    const struct kg_report *report = html->report;

    /* "auto failed" would be a riddle, and "kernelgate failed" would read as a crash. */
    return kg_arena_printf(
        html->arena, "%s %s%s", strcmp(report->checker, "auto") == 0 ? "The run" : report->checker,
        report->status > KG_STATUS_ERROR ? "is " : "", kg_outcome_verdict(report, html->options));
}

static void write_label(const struct kg_html *html, const char *term, const char *value)
{
    kg_html_fact(html->out, term, kg_html_name(html->arena, value), NULL);
}

/* Any other scheme, such as javascript:, stays text. */
static void write_build(const struct kg_html *html, const char *url)
{
    if (url && (strncasecmp(url, "http://", 7) == 0 || strncasecmp(url, "https://", 8) == 0))
        kg_html_fact(html->out, "Build", "Open the CI job", url);
    else
        write_label(html, "Build", url);
}

static void write_labels(const struct kg_html *html)
{
    static const char *const fails_on[] = { [KG_GATE_WARNING] = "Any finding",
                                            [KG_GATE_NEW] = "New errors",
                                            [KG_GATE_NEW_WARNING] = "Any new finding" };
    const struct kg_report *report = html->report;
    const struct kg_run *run = report->run ? report->run : &(struct kg_run){ .time = KG_NO_TIME };

    kg_markup(html->out, "<dl class='facts'>");
    write_label(html, "Project", run->project);
    write_label(html, "Branch", run->branch);
    kg_html_fact(html->out, "Commit", kg_html_commit(html->arena, run->commit), NULL);
    write_label(html, "Suite", run->suite);
    write_label(html, "Testbed", run->testbed);
    if (!kg_text_equal(report->target, run->suite) && !kg_text_equal(report->target, "."))
        write_label(html, "Target", report->target);
    if (run->time != KG_NO_TIME)
        kg_html_fact(html->out, "Time (UTC)", kg_html_time(html->arena, run->time), NULL);
    if (run->gate_on != KG_GATE_ERROR)
        write_label(html, "Fails on", fails_on[run->gate_on]);
    write_build(html, run->build_url);
    if (kg_outcome_link(report))
        kg_html_fact(html->out, "Dashboard", "Open this run", kg_outcome_link(report));
    for (size_t i = 0; i < report->options.count; i++)
        write_label(html, report->options.items[i].name, report->options.items[i].value);
    kg_markup(html->out, "</dl>");
}

static void write_part(const struct kg_html *html, const char *link)
{
    const struct kg_report *part = html->report;

    kg_markup(html->out, "<section class='card part'><h3>");
    kg_html_badge(html->out, tone_of(html), headline(html));
    if (link)
        kg_markup(html->out, " <a href='%s'>", link);
    kg_markup(html->out, " <code>%s</code>", kg_html_name(html->arena, part->folder));
    if (link)
        kg_markup(html->out, "</a>");
    kg_markup(html->out, "</h3><p class='note'>%s</p>",
              kg_html_clip(html->arena, kg_outcome_detail(part, html->arena), KG_HTML_PROSE_BYTES));
    kg_html_summary(html);
    kg_markup(html->out, "</section>\n");
}

void kg_html_parts(const struct kg_html *html)
{
    const struct kg_report *whole = html->report;
    struct kg_html of_part = *html;
    size_t shown = 0;

    if (whole->parts.count)
        kg_markup(html->out, "<h2>Parts</h2>\n");
    /* The findings follow, and need the room more. */
    for (; shown < whole->parts.count && html->out->length < KG_HTML_FULL_BYTES / 4; shown++) {
        of_part.report = whole->parts.items[shown];
        write_part(&of_part,
                   html->context ? of_part.report->run->url : kg_outcome_link(of_part.report));
    }
    if (shown < whole->parts.count)
        kg_markup(html->out, "<p class='note'>The JSON report lists %s more.</p>",
                  kg_text_count(html->arena, whole->parts.count - shown));
}

void kg_html_verdict(const struct kg_html *html)
{
    const char *detail = html->report->status > KG_STATUS_ERROR
                             ? "There is no verdict yet."
                             : kg_outcome_detail(html->report, html->arena);
    const char *sentences[] = { detail, kg_outcome_changes(html->report, html->arena),
                                kg_extent_passed_over(html->report, html->arena) };

    kg_markup(html->out, "<section class='card verdict %s'><div class='banner'><h1>%s</h1>",
              kg_html_tone_class(tone_of(html)), headline(html));
    if (html->tables.totals)
        kg_markup(html->out, "<p><strong>%s</strong></p>", html->tables.totals);
    for (size_t i = 0; i < KG_COUNT(sentences); i++) {
        if (sentences[i])
            kg_markup(html->out, "<p>%s</p>",
                      kg_html_clip(html->arena, sentences[i], KG_HTML_PROSE_BYTES));
    }
    kg_markup(html->out, "</div>");
    write_labels(html);
    kg_html_summary(html);
    kg_markup(html->out, "</section>\n");
}

/* The change tables may be of any size, so what follows them has a page's room of its own. */
static void write_after_changes(struct kg_html html, const struct kg_groups *groups)
{
    struct kg_buffer *page = html.out, rest = { 0 };

    html.out = html.tables.count ? &rest : page;
    kg_html_timing(&html);
    if (groups->count)
        kg_markup(html.out, "<h2>Findings</h2>\n");
    kg_html_digest(&html, groups);
    if (html.tables.count == 0)
        kg_html_contents(&html);
    kg_html_summary_table(&html);
    kg_buffer_puts(page, kg_buffer_finish(&rest, html.arena));
}

void kg_html_report_write(const struct kg_report *report, const struct kg_format_options *options,
                          struct kg_buffer *out)
{
    struct kg_arena arena = { 0 };
    struct kg_html html = { .out = out, .arena = &arena, .report = report, .options = options };
    struct kg_groups groups = kg_groups_of(&report->findings, &arena);

    html.tables = kg_changes_tables(report, &arena);
    kg_changes_drop_groups(&html.tables, &groups);
    kg_html_begin_document(out, headline(&html));
    kg_markup(out, "<link rel='icon' href='data:,'><style>\n");
    kg_buffer_puts(out, kg_html_style[0].bytes);
    kg_markup(out, "</style></head>\n<body><main>\n");
    kg_html_verdict(&html);
    kg_html_parts(&html);
    /* Below long change tables, nobody would find what each GPU has gained and lost. */
    if (html.tables.count)
        kg_html_contents(&html);
    kg_html_changes(&html);
    write_after_changes(html, &groups);
    kg_markup(out, "</main><footer>kernelgate " PACKAGE_VERSION "</footer></body></html>\n");
    kg_arena_free(&arena);
}
