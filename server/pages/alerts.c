/* The list of alerts, and all the changes of one. */
#include "server/api/alerts.h"

#include <inttypes.h>
#include <math.h>

#include "server/api/series.h"
#include "server/pages/private.h"
#include "server/trends/machine.h"

enum { ALERTS_PER_PAGE = 15, CHANGES_IN_BRIEF = 5 };

static void write_state(const struct kg_view *view, enum kg_alert_state state)
{
    static const struct {
        enum kg_tone tone;
        const char *label;
    } looks[] = { [KG_ALERT_OPEN] = { KG_TONE_WARNING, "Open" },
                  [KG_ALERT_ACKNOWLEDGED] = { KG_TONE_PLAIN, "Acknowledged" },
                  [KG_ALERT_RESOLVED] = { KG_TONE_GOOD, "Resolved" } };

    kg_html_badge(view->out, looks[state].tone, looks[state].label);
}

/* The address keeps the filters, so that it stands for the changes that the card shows. */
static const char *link_of(const struct kg_view *view, const struct kg_alert *alert,
                           const char *ending)
{
    return KG_LINK(view->req,
                   kg_arena_printf(view->arena, "/alerts/%" PRId64 "%s", alert->id, ending),
                   { "testbed", kg_request_text(view->req, "testbed") },
                   { "benchmark", kg_request_text(view->req, "benchmark") });
}

static void write_title(const struct kg_view *view, const struct kg_alert *alert)
{
    struct kg_buffer *out = view->out;
    bool is_open = alert->state == KG_ALERT_OPEN;

    kg_markup(out, "<div class='title'><h2><a href='%s'>%s series got worse</a></h2>",
              link_of(view, alert, ""), kg_text_count(view->arena, (size_t)alert->series_count));
    write_state(view, alert->state);
    if (alert->stale)
        kg_html_badge(out, KG_TONE_PLAIN, "No longer measured");
    kg_markup(out, "<span class='note'>%s %s · %s</span>",
              kg_html_name(view->arena, alert->project), kg_html_name(view->arena, alert->branch),
              kg_html_date(view->arena, alert->time));
    if (view->req->caller.role >= KG_ADMIN && alert->state != KG_ALERT_RESOLVED) {
        kg_markup(out, "<div class='end'>");
        kg_view_button(view, link_of(view, alert, "/state"), "state",
                       is_open ? "acknowledged" : "open", is_open ? "Acknowledge" : "Reopen");
        kg_markup(out, "</div>");
    }
    kg_markup(out, "</div>");
}

static void write_moment(const struct kg_view *view, const char *term,
                         const struct kg_moment *moment)
{
    if (!moment->run)
        return;
    kg_markup(view->out, "<div><dt>%s</dt><dd>%s, ", term, kg_html_date(view->arena, moment->time));
    kg_changes_write_run(view, moment->run, moment->commit);
    kg_markup(view->out, "</dd></div>");
}

static void write_machine(const struct kg_view *view, const struct kg_alert *alert)
{
    struct kg_alert_machine machine = kg_machine_of_alert(
        view->req->store, alert, kg_alerts_filter(view->req).of.testbed, view->arena);

    if (!machine.text)
        return;
    kg_markup(view->out, "<div><dt>Extent</dt><dd>%s", machine.text);
    if (!isnan(machine.factor))
        kg_markup(view->out, " (factor %.2f on %s)", machine.factor,
                  kg_html_name(view->arena, machine.testbed));
    kg_markup(view->out, "</dd></div>");
}

static void write_facts(const struct kg_view *view, const struct kg_alert *alert)
{
    const char *good = alert->last_good.commit, *bad = alert->commit;

    kg_markup(view->out, "<dl class='facts'>");
    write_moment(view, "Last good", &alert->last_good);
    write_moment(view, "First bad", &(struct kg_moment){ alert->run, alert->time, bad });
    if (good && bad)
        kg_html_fact(view->out, "Commits",
                     kg_text_equal(good, bad)
                         ? "The same in both runs"
                         : kg_arena_printf(view->arena, "%s..%s", kg_html_commit(view->arena, good),
                                           kg_html_commit(view->arena, bad)),
                     NULL);
    write_machine(view, alert);
    write_moment(view, "Recovered", &alert->recovery);
    kg_markup(view->out, "</dl>");
}

static void write_change(const struct kg_view *view, const struct kg_alert *alert,
                         const struct kg_alert_change *change)
{
    kg_markup(view->out, "<tr><td class='name'>");
    kg_changes_write_series(view, &change->series);
    if (change->state != alert->state)
        write_state(view, change->state);
    kg_markup(view->out, "</td>");
    kg_changes_write_cells(view, &change->series, &change->point, true);
    kg_markup(view->out, "</tr>\n");
}

/* Leaves the card open, and gives how many changes it has written of the `found`. */
static size_t begin_card(const struct kg_view *view, const struct kg_alert *alert,
                         const struct kg_page *page, size_t *found)
{
    struct kg_alert_filter filter = kg_alerts_filter(view->req);
    struct kg_alert_changes changes =
        kg_store_list_alert_changes(view->req->store, alert->id, &filter, page, view->arena);
    size_t shown = 0;

    kg_markup(view->out, "<section class='card changes'>");
    write_title(view, alert);
    write_facts(view, alert);
    kg_html_table_begin(view->out,
                        kg_arena_printf(view->arena, "Changes of alert %" PRId64, alert->id),
                        "Series|Change|Level|Changed with it");
    while (kg_view_takes_row(view, shown, changes.count, page->limit))
        write_change(view, alert, &changes.items[shown++]);
    kg_html_table_end(view->out);
    *found = changes.count;
    return shown;
}

static void write_in_brief(const struct kg_view *view, const struct kg_alert *alert)
{
    size_t found,
        shown = begin_card(view, alert, &(struct kg_page){ .limit = CHANGES_IN_BRIEF }, &found);

    if (shown < found)
        kg_markup(view->out, "<p class='more'><a href='%s'>All %s changes</a></p>",
                  link_of(view, alert, ""), kg_text_count(view->arena, (size_t)alert->count));
    kg_markup(view->out, "</section>\n");
}

static void write_filters(const struct kg_view *view, const char *state)
{
    kg_markup(view->out, "<div class='toolbar'>");
    kg_view_tabs(view, "state", state,
                 KG_PAIRS({ "open", "Open" }, { "acknowledged", "Acknowledged" },
                          { "resolved", "Resolved" }, { "all", "All" }));
    kg_form_filter_begin(view, "project branch testbed benchmark");
    kg_form_project(view, NULL);
    kg_form_text(view, "branch", "Branch");
    kg_form_text(view, "testbed", "Testbed");
    kg_form_text(view, "benchmark", "Benchmark");
    kg_form_filter_end(view, "Filter");
    kg_markup(view->out, "</div>");
}

struct kg_reply kg_pages_alerts(struct kg_request *req)
{
    const char *given = kg_request_text(req, "state"), *state = given ? given : "open";
    struct kg_alert_filter filter = kg_alerts_filter(req);
    struct kg_page page = kg_view_page(req, ALERTS_PER_PAGE);

    filter.state = kg_alert_state_named(state);
    int64_t pending = kg_alerts_await_analysis(req, &filter.of);
    struct kg_alerts alerts = kg_store_list_alerts(req->store, &filter, &page, req->arena);
    struct kg_view view = kg_view_begin(req, "/alerts", "Alerts");
    size_t shown = 0;

    kg_view_heading(&view, "Alerts", "Where benchmarks got noisier or slower, grouped by run.");
    write_filters(&view, state);
    kg_points_write_left_out(&view, &filter.of);
    if (pending)
        kg_markup(view.out, "<p class='notice waiting'>%s series are still being analysed.</p>",
                  kg_text_count(req->arena, (size_t)pending));
    if (alerts.count == 0) {
        kg_view_empty(&view, "No alerts",
                      req->parameters.count ? "None matches these filters." : "None is open.");
        return kg_view_end(&view);
    }
    while (kg_view_takes_row(&view, shown, alerts.count, page.limit))
        write_in_brief(&view, &alerts.items[shown++]);
    kg_view_pager(&view, shown < alerts.count
                             ? kg_cursor_format(req->arena, alerts.items[shown - 1].id, 0)
                             : NULL);
    return kg_view_end(&view);
}

struct kg_reply kg_pages_alert(struct kg_request *req)
{
    const char *title = kg_arena_printf(req->arena, "Alert %" PRId64, req->id);
    struct kg_page page = kg_view_page(req, KG_ROWS_PER_PAGE);
    const struct kg_alert *alert = kg_alerts_find(req);

    if (!alert)
        return kg_alerts_unknown(req);
    struct kg_view view = kg_view_begin(req, "/alerts", title);
    kg_view_crumbs(&view, KG_LINK(req, "/alerts", { "project", alert->project }), "Alerts", title);
    kg_view_heading(&view, title, "The largest change first.");
    if (kg_request_text(req, "testbed") || kg_request_text(req, "benchmark"))
        kg_markup(view.out,
                  "<p class='notice plain'>These are only the changes that match the filters. "
                  "<a href='%s'>Show all</a></p>",
                  kg_link_id(req, "/alerts", alert->id));
    size_t found, shown = begin_card(&view, alert, &page, &found);
    kg_markup(view.out, "</section>\n");
    kg_view_offset_pager(&view, shown, found);
    return kg_view_end(&view);
}

struct kg_reply kg_pages_set_alert_state(struct kg_request *req)
{
    const char *next = kg_request_text(req, "next");
    struct kg_benchmark_filter filter = kg_series_filter(req);

    if (!kg_alerts_find(req))
        return kg_alerts_unknown(req);
    kg_store_acknowledge_alert(req->store, req->id, &filter,
                               kg_alert_state_named(kg_request_text(req, "state")) ==
                                   KG_ALERT_ACKNOWLEDGED);
    return kg_link_redirect(req, next ? next : "/alerts");
}
