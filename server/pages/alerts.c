/* The list of alerts, and all the changes of one. */
#include "server/api/alerts.h"

#include <inttypes.h>

#include "server/api/series.h"
#include "server/pages/form.h"
#include "server/pages/pages.h"
#include "server/pages/shifts.h"

enum { ALERTS_PER_PAGE = 15, CHANGES_IN_BRIEF = 5 };

static void write_title(const struct kg_view *view, const struct kg_alert *alert)
{
    struct kg_buffer *out = view->out;

    kg_markup(out,
              "<div class='title'><h2><a href='/alerts/%" PRId64 "'>%s series got worse</a></h2>",
              alert->id, kg_html_count(view->arena, (size_t)alert->series_count));
    kg_html_badge(out, alert->acknowledged ? KG_TONE_PLAIN : KG_TONE_WARNING,
                  alert->acknowledged ? "Acknowledged" : "Open");
    kg_markup(out,
              "<span class='note'>%s %s · %s · <a href='/runs/%" PRId64 "'>run %" PRId64
              "</a> <code>%s</code></span>",
              kg_html_name(view->arena, alert->project), kg_html_name(view->arena, alert->branch),
              kg_html_date(view->arena, alert->time), alert->run, alert->run,
              kg_html_commit(view->arena, alert->commit));
    if (view->req->caller.role >= KG_ADMIN) {
        kg_markup(out, "<div class='end'>");
        kg_view_button(view, kg_arena_printf(view->arena, "/alerts/%" PRId64 "/state", alert->id),
                       "state", alert->acknowledged ? "open" : "acknowledged",
                       alert->acknowledged ? "Reopen" : "Acknowledge");
        kg_markup(out, "</div>");
    }
    kg_markup(out, "</div>");
}

static struct kg_alert_changes changes_of(const struct kg_view *view, const struct kg_alert *alert,
                                          const struct kg_page *page)
{
    struct kg_benchmark_filter filter = kg_series_filter(view->req);

    return kg_store_list_alert_changes(view->req->store, alert->id, &filter, page, view->arena);
}

/* Leaves the card open, and gives how many changes it has written. */
static size_t begin_card(const struct kg_view *view, const struct kg_alert *alert,
                         const struct kg_alert_changes *changes, size_t limit)
{
    size_t shown = 0;

    kg_markup(view->out, "<section class='card changes'>");
    write_title(view, alert);
    kg_html_table_begin(view->out,
                        kg_arena_printf(view->arena, "Changes of alert %" PRId64, alert->id),
                        "Series|Change|Level|Changed with it");
    for (; kg_view_takes_row(view, shown, changes->count, limit); shown++) {
        kg_markup(view->out, "<tr><td class='name'>");
        kg_shifts_write_series(view, &changes->items[shown].series);
        kg_markup(view->out, "</td>");
        kg_shifts_write_cells(view, &changes->items[shown].shift, true);
        kg_markup(view->out, "</tr>\n");
    }
    kg_html_table_end(view->out);
    return shown;
}

/* A series that got slower has less throughput too, which says nothing new. */
static bool follows_from_time(const struct kg_alert_changes *all,
                              const struct kg_alert_change *change)
{
    for (size_t i = 0; i < all->count && change->shift.metric > KG_TIME_SECONDS; i++) {
        if (all->items[i].series.id == change->series.id &&
            all->items[i].shift.metric == KG_TIME_SECONDS)
            return true;
    }
    return false;
}

static void write_in_brief(const struct kg_view *view, const struct kg_alert *alert)
{
    struct kg_page page = { .limit = (size_t)CHANGES_IN_BRIEF * KG_METRICS };
    struct kg_alert_changes largest = changes_of(view, alert, &page), telling = { 0 };

    for (size_t i = 0; i < largest.count; i++) {
        if (!follows_from_time(&largest, &largest.items[i]))
            KG_PUSH(view->arena, &telling, largest.items[i]);
    }
    if (begin_card(view, alert, &telling, CHANGES_IN_BRIEF) < largest.count)
        kg_markup(view->out, "<p class='more'><a href='/alerts/%" PRId64 "'>All %s changes</a></p>",
                  alert->id, kg_html_count(view->arena, (size_t)alert->count));
    kg_markup(view->out, "</section>\n");
}

static void write_filters(const struct kg_view *view, const char *state)
{
    kg_markup(view->out, "<div class='toolbar'>");
    kg_view_tabs(
        view, "state", state,
        KG_PAIRS({ "open", "Open" }, { "acknowledged", "Acknowledged" }, { "all", "All" }));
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
    struct kg_alert_filter filter = { .state = kg_alerts_state(state),
                                      .of = kg_series_filter(req) };
    struct kg_page page = kg_view_page(req, ALERTS_PER_PAGE);
    int64_t pending = kg_alerts_await_analysis(req, &filter.of);
    struct kg_alerts alerts = kg_store_list_alerts(req->store, &filter, &page, req->arena);
    struct kg_view view = kg_view_begin(req, "/alerts", "Alerts");
    size_t shown = 0;

    kg_view_heading(&view, "Alerts", "Where benchmarks got noisier or slower, grouped by run.");
    write_filters(&view, state);
    if (pending)
        kg_markup(view.out, "<p class='notice waiting'>%s series are still being analysed.</p>",
                  kg_html_count(req->arena, (size_t)pending));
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
    struct kg_alert_changes changes = changes_of(&view, alert, &page);
    size_t shown = begin_card(&view, alert, &changes, page.limit);
    kg_markup(view.out, "</section>\n");
    kg_view_offset_pager(&view, shown, changes.count);
    return kg_view_end(&view);
}

struct kg_reply kg_pages_set_alert_state(struct kg_request *req)
{
    const char *next = kg_request_text(req, "next");

    if (!kg_alerts_find(req))
        return kg_alerts_unknown(req);
    kg_store_acknowledge_alert(req->store, req->id, req->caller.project,
                               kg_alerts_state(kg_request_text(req, "state")) ==
                                   KG_ALERT_ACKNOWLEDGED);
    return kg_link_redirect(req, next ? next : "/alerts");
}
