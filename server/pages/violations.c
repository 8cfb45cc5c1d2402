/* The list of violations, and one violation's story. */
#include "server/pages/violations.h"

#include <inttypes.h>
#include <string.h>

#include "server/api/runs.h"
#include "server/api/violations.h"
#include "server/pages/form.h"
#include "server/pages/pages.h"
#include "server/pages/waivers.h"
#include "server/store/overview.h"
#include "validators/engine/checker.h"

enum { EVENTS_SHOWN = 100 };

static void write_state(const struct kg_view *view, const struct kg_violation *violation)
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

static const char *place_of(const struct kg_view *view, const struct kg_finding *finding)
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
              finding->rule, place_of(view, finding));
}

static void write_row(const struct kg_view *view, const struct kg_violation *violation)
{
    struct kg_buffer *out = view->out;

    kg_markup(out, "<tr><td>");
    write_state(view, violation);
    kg_markup(out, "</td><td class='name'>");
    kg_violations_write_link(view, violation);
    kg_markup(out, "</td><td>%s<span class='second'>%s</span></td><td class='number'>%s",
              kg_html_clip(view->arena, violation->project, 40),
              kg_html_clip(view->arena, violation->branch, 40),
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

static void write_finding(const struct kg_view *view, const struct kg_violation *violation)
{
    const struct kg_finding *finding = &violation->finding;
    const struct kg_rule *rule = kg_checker_rule(finding->rule);
    struct kg_buffer *out = view->out;

    kg_markup(out, "<section class='card'><div class='title'><h1>%s</h1>", finding->rule);
    write_state(view, violation);
    kg_markup(out, "<span class='note'>%s</span></div><div class='padded'>",
              rule ? rule->summary : "");
    kg_markup(out, "<code class='path'>%s</code><p class='reason'>%s</p>", place_of(view, finding),
              kg_html_clip(view->arena, finding->message, KG_MAX_NAME_BYTES));
    if (*finding->subject)
        kg_markup(out, "<code class='subject'>%s</code>",
                  kg_html_clip(view->arena, finding->subject, KG_MAX_NAME_BYTES));
    kg_markup(out, "</div>");
    if (rule)
        kg_markup(out,
                  "<p class='remedy'><strong>What to do</strong> %s "
                  "<a href='/rules#%s'>About this rule</a></p>",
                  rule->remedy, rule->id);
    kg_markup(out, "<dl class='facts file'>");
    kg_html_fact(out, "Project", violation->project, NULL);
    kg_html_fact(out, "Branch", violation->branch, NULL);
    kg_html_fact(out, "Checker", violation->checker, NULL);
    kg_html_fact(out, "Suite", kg_html_name(view->arena, violation->suite), NULL);
    kg_html_fact(out, "Options", kg_html_name(view->arena, violation->narrowing), NULL);
    kg_html_fact(out, "Fingerprint", finding->fingerprint, NULL);
    kg_html_fact(out, "Elsewhere", "On all branches",
                 KG_LINK(view->req, "/violations", { "project", violation->project },
                         { "fingerprint", kg_finding_identity(finding) }, { "state", "all" }));
    kg_markup(out, "</dl></section>\n");
}

static void write_event(const struct kg_view *view, enum kg_tone tone, const char *label,
                        const struct kg_event *event)
{
    kg_markup(view->out, "<li><span class='step'>");
    kg_html_badge(view->out, tone, label);
    kg_markup(view->out,
              "</span><a href='/runs/%" PRId64 "'>Run %" PRId64 "</a><code>%s</code>"
              "<span class='end'>%s</span></li>\n",
              event->run, event->run, kg_html_commit(view->arena, event->commit),
              kg_html_time(view->arena, event->time));
}

static void write_timeline(const struct kg_view *view, const struct kg_violation *violation)
{
    struct kg_events events = kg_store_list_events(view->req->store, violation->id, view->arena);

    kg_markup(view->out, "<section class='card'><div class='title'><h2>Timeline</h2>"
                         "<span class='note'>Newest first</span></div><ol class='timeline'>");
    if (violation->open && events.count &&
        events.items[events.count - 1].run != violation->last_run)
        write_event(view, KG_TONE_PLAIN, "Last seen",
                    &(struct kg_event){ .run = violation->last_run, .time = violation->last_seen });
    for (size_t i = events.count; i-- > 0;) {
        const struct kg_event *event = &events.items[i];
        if (events.count - i > EVENTS_SHOWN && i > 0) {
            kg_markup(view->out, "<li class='note'>%zu more</li>", i);
            i = 1;
        } else if (strcmp(event->kind, "fixed") == 0) {
            write_event(view, KG_TONE_GOOD, "Fixed", event);
        } else {
            write_event(view, KG_TONE_BAD, i ? "Reopened" : "Opened", event);
        }
    }
    kg_markup(view->out, "</ol></section>\n");
}

struct kg_reply kg_pages_violation(struct kg_request *req)
{
    const char *title = kg_arena_printf(req->arena, "Violation %" PRId64, req->id);
    struct kg_violation violation;
    struct kg_reply refusal;

    if (!kg_violations_find(req, &violation, &refusal))
        return refusal;
    struct kg_view view = kg_view_begin(req, "/violations", title);
    kg_view_crumbs(&view, KG_LINK(req, "/violations", { "project", violation.project }),
                   "Violations", title);
    write_finding(&view, &violation);
    kg_markup(view.out, "<div class='columns'>");
    write_timeline(&view, &violation);
    kg_waivers_write_card(&view, &violation);
    kg_markup(view.out, "</div>");
    return kg_view_end(&view);
}

struct kg_reply kg_pages_violation_of_run(struct kg_request *req)
{
    const char *fingerprint = kg_request_text(req, "fingerprint");
    struct kg_reply refusal;
    struct kg_run run;

    if (!kg_runs_find(req, req->id, &run, &refusal))
        return refusal;
    int64_t id = kg_store_find_violation(req->store, &run, fingerprint);
    /* A late or excluded run opens no violation, but another branch may have this one. */
    return kg_link_redirect(req, id ? kg_link_id(req, "/violations", id)
                                    : KG_LINK(req, "/violations", { "project", run.project },
                                              { "fingerprint", fingerprint }, { "state", "all" }));
}
