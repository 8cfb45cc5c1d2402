#include "validators/report/html.h"

#include <string.h>

#include "validators/base/asset.h"
#include "validators/base/clock.h"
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

    return kg_arena_printf(html->arena, "%s %s%s",
                           strcmp(report->checker, "auto") == 0 ? "kernelgate" : report->checker,
                           report->status > KG_STATUS_ERROR ? "is " : "",
                           kg_outcome_verdict(report, html->options));
}

static void write_label(const struct kg_html *html, const char *term, const char *name)
{
    kg_html_fact(html->out, term, kg_html_name(html->arena, kg_outcome_label(html->report, name)),
                 NULL);
}

/* Any other scheme, such as javascript:, stays text. */
static void write_build(const struct kg_html *html)
{
    const char *url = kg_outcome_label(html->report, "build_url");

    if (url && (strncasecmp(url, "http://", 7) == 0 || strncasecmp(url, "https://", 8) == 0))
        kg_html_fact(html->out, "Build", "Open the CI job", url);
    else
        write_label(html, "Build", "build_url");
}

static void write_labels(const struct kg_html *html)
{
    const struct kg_report *report = html->report;
    const char *time = kg_outcome_label(report, "time"), *name;
    int64_t seconds;
    json_t *value;

    kg_markup(html->out, "<dl class='facts'>");
    write_label(html, "Project", "project");
    write_label(html, "Branch", "branch");
    kg_html_fact(html->out, "Commit",
                 kg_html_commit(html->arena, kg_outcome_label(report, "commit")), NULL);
    write_label(html, "Suite", "suite");
    write_label(html, "Testbed", "testbed");
    if (!kg_text_equal(report->target, kg_outcome_label(report, "suite")) &&
        !kg_text_equal(report->target, "."))
        kg_html_fact(html->out, "Target", kg_html_name(html->arena, report->target), NULL);
    if (time && kg_clock_parse(time, &seconds))
        kg_html_fact(html->out, "Time (UTC)", kg_html_time(html->arena, seconds), NULL);
    write_build(html);
    if (kg_outcome_link(report))
        kg_html_fact(html->out, "Dashboard", "Open this run", kg_outcome_link(report));
    json_object_foreach(report->options, name, value)
    {
        kg_html_fact(html->out, name, kg_html_name(html->arena, json_string_value(value)), NULL);
    }
    kg_markup(html->out, "</dl>");
}

void kg_html_verdict(const struct kg_html *html)
{
    const char *detail = html->report->status > KG_STATUS_ERROR
                             ? "There is no verdict yet."
                             : kg_outcome_detail(html->report, html->arena);

    kg_markup(html->out, "<section class='card verdict %s'><div class='banner'><h1>%s</h1>",
              kg_html_tone_class(tone_of(html)), headline(html));
    kg_markup(html->out, "<p>%s</p></div>", kg_html_clip(html->arena, detail, KG_HTML_PROSE_BYTES));
    write_labels(html);
    kg_html_summary(html);
    kg_markup(html->out, "</section>\n");
}

void kg_html_report_write(const struct kg_report *report, const struct kg_format_options *options,
                          struct kg_buffer *out)
{
    struct kg_arena arena = { 0 };
    struct kg_html html = { .out = out, .arena = &arena, .report = report, .options = options };
    struct kg_groups groups = kg_groups_of(&report->findings, &arena);

    kg_html_begin_document(out, headline(&html));
    kg_markup(out, "<link rel='icon' href='data:,'><style>\n");
    kg_buffer_puts(out, kg_html_style[0].bytes);
    kg_markup(out, "</style></head>\n<body><main>\n");
    kg_html_verdict(&html);
    if (groups.count)
        kg_markup(out, "<h2>Findings</h2>\n");
    kg_html_digest(&html, &groups);
    kg_html_summary_table(&html);
    kg_markup(out, "</main><footer>kernelgate " PACKAGE_VERSION "</footer></body></html>\n");
    kg_arena_free(&arena);
}
