/* The list of violations. */

#include <inttypes.h>
#include <string.h>

#include "server/api/violations.h"
#include "server/pages/private.h"
#include "server/store/history/overview.h"

void kg_violations_write_state(const struct kg_view *view, const struct kg_violation *violation)
{
    bool is_error = violation->finding.severity == KG_ERROR;

    if (!violation->open)
        kg_html_badge(view->out, KG_TONE_GOOD, "Fixed");
    else if (violation->finding.waived)
        kg_html_badge(view->out, KG_TONE_PLAIN, "Waived");
    else
        kg_html_badge(view->out, is_error ? KG_TONE_BAD : KG_TONE_WARNING,
                      is_error ? "Error" : "Warning");
}

const char *kg_violations_place(const struct kg_view *view, const struct kg_finding *finding)
{
    const char *path = kg_html_name(view->arena, finding->path);

    return finding->line ? kg_arena_printf(view->arena, "%s:%u", path, finding->line) : path;
}

static void write_filters(const struct kg_view *view, const char *state)
{
    kg_markup(view->out, "<div class='toolbar'>");
    kg_view_tabs(view, "state", state,
                 KG_PAIRS({ "open", "Open" }, { "fixed", "Fixed" }, { "all", "All" }));
    kg_form_filter_begin(view, "project branch checker rule severity path");
    kg_form_project(view, NULL);
    kg_form_text(view, "branch", "Branch");
    kg_form_checker(view, "Any");
    kg_form_text(view, "rule", "Rule");
    kg_form_choice(view, "severity", "Severity");
    kg_form_text(view, "path", "File or folder");
    kg_form_filter_end(view, "Filter");
    kg_markup(view->out, "</div>");
}

void kg_violations_write_link(const struct kg_view *view, const struct kg_violation *violation)
{
    const struct kg_finding *finding = &violation->finding;

    kg_markup(view->out, "<a href='/violations/%" PRId64 "'>%s</a>", violation->id,
              kg_html_clip(view->arena, finding->message, KG_HTML_NAME_BYTES));
    kg_markup(view->out, "<code class='second'><a href='/rules#%s'>%s</a> %s</code>", finding->rule,
              finding->rule, kg_violations_place(view, finding));
}

static void write_row(const struct kg_view *view, const struct kg_violation *violation)
{
    struct kg_buffer *out = view->out;

    kg_markup(out, "<tr><td>");
    kg_violations_write_state(view, violation);
    kg_markup(out, "</td><td class='name'>");
    kg_violations_write_link(view, violation);
    kg_markup(out, "</td><td>%s<span class='second'>%s%s%s</span></td><td class='number'>%s",
              kg_html_clip(view->arena, violation->project, 40),
              kg_html_clip(view->arena, violation->branch, 40), violation->testbed ? " · " : "",
              violation->testbed ? kg_html_clip(view->arena, violation->testbed, 40) : "",
              kg_html_date(view->arena, violation->first_seen));
    if (violation->reopened)
        kg_markup(out, "<span class='second'>reopened %" PRId64 "×</span>", violation->reopened);
    kg_markup(out, "</td></tr>\n");
}

struct kg_reply kg_pages_violations(struct kg_request *req)
{
    struct kg_violation_filter filter = kg_violations_filter(req);
    const char *state = filter.state ? filter.state : "open";
    struct kg_page page = kg_view_page(req, KG_ROWS_PER_PAGE);
    struct kg_view view = kg_view_begin(req, "/violations", "Violations");
    size_t shown = 0;

    filter.state = strcmp(state, "all") == 0 ? NULL : state;
    struct kg_violations found = kg_store_list_violations(req->store, &filter, &page, req->arena);
    kg_markup(view.out, "<div class='toolbar'>");
    kg_view_heading(&view, "Violations", "Findings followed from run to run, newest first.");
    kg_markup(view.out, "<a class='button' href='%s'>Waivers</a></div>",
              KG_LINK(req, "/waivers", { "project", filter.project }));
    write_filters(&view, state);
    if (found.count == 0) {
        kg_view_empty(&view, "No violations",
                      req->parameters.count ? "None matches these filters." : "Nothing is open.");
        return kg_view_end(&view);
    }
    kg_markup(view.out, "<div class='card stacked'>");
    kg_html_table_begin(view.out, "Violations", "State|Finding|Project|#First seen");
    while (kg_view_takes_row(&view, shown, found.count, page.limit))
        write_row(&view, &found.items[shown++]);
    kg_html_table_end(view.out);
    kg_markup(view.out, "</div>");
    kg_view_pager(&view, shown < found.count
                             ? kg_cursor_format(req->arena, found.items[shown - 1].id, 0)
                             : NULL);
    return kg_view_end(&view);
}
