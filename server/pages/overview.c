/* The first page: how each project stands. */
#include "server/store/overview.h"

#include <inttypes.h>
#include <math.h>

#include "server/pages/chart.h"
#include "server/pages/pages.h"
#include "server/store/alerts.h"

enum { PROJECTS_PER_PAGE = 20, SCOPES_SHOWN = 12, MOST_ALERTS = 99 };
enum { DAY = 24 * 3600, CHARTED_DAYS = 90 };

static void write_welcome(const struct kg_view *view)
{
    kg_markup(view->out, "<div class='card padded'><h1>No runs yet</h1>"
                         "<p>Send a folder of logic files, a device library, benchmark results or "
                         "an NKI dataset:</p>");
    kg_view_curl_command(view);
    if (view->req->caller.role >= KG_WRITE)
        kg_markup(view->out, "<p>Or <a href='/upload'>upload files here</a>.</p>");
    kg_markup(view->out, "</div>\n");
}

static void write_alert_count(const struct kg_view *view, const char *project)
{
    struct kg_alert_filter filter = { .state = KG_ALERT_OPEN, .of.project = project };
    size_t count = kg_store_list_alerts(view->req->store, &filter,
                                        &(struct kg_page){ .limit = MOST_ALERTS }, view->arena)
                       .count;

    if (count == 0)
        return;
    kg_markup(view->out, "<a class='end' href='%s'>",
              KG_LINK(view->req, "/alerts", { "project", project }));
    kg_html_badge(view->out, KG_TONE_WARNING,
                  kg_arena_printf(view->arena, "%zu%s open alert%s", count,
                                  count > MOST_ALERTS ? "+" : "", kg_text_plural(count)));
    kg_markup(view->out, "</a>");
}

static void write_run(const struct kg_view *view, const struct kg_run *run)
{
    kg_markup(view->out,
              "<tr><td class='name'><a href='/runs/%" PRId64 "'>%s</a>"
              "<span class='second'>%s%s%s</span></td><td>",
              run->id, run->checker, kg_html_time(view->arena, run->time), *run->suite ? " · " : "",
              kg_html_name(view->arena, run->suite));
    kg_view_run_status(view, run);
    kg_markup(view->out, "</td><td class='name'>");
    kg_view_run_counts(view, run);
    kg_markup(view->out, "</td></tr>\n");
}

/* Those that did not pass come first, so a long list never hides one behind green rows. */
static int worst_first(const void *left, const void *right)
{
    const struct kg_run *a = left, *b = right;
    bool a_passed = a->status == KG_STATUS_PASSED && a->gate_passed;
    bool b_passed = b->status == KG_STATUS_PASSED && b->gate_passed;

    return a_passed != b_passed ? a_passed - b_passed : (a->id < b->id) - (a->id > b->id);
}

static void write_latest_runs(const struct kg_view *view, const char *project, const char *branch)
{
    struct kg_runs runs = kg_store_latest_runs(view->req->store, project, branch, view->arena);
    const char *all = KG_LINK(view->req, "/runs", { "project", project }, { "branch", branch });

    if (runs.count == 0) {
        kg_markup(view->out, "<p class='padded'>No <a href='%s'>run</a> has a verdict yet.</p>",
                  all);
        return;
    }
    KG_SORT(&runs, worst_first);
    kg_markup(view->out, "<div>");
    kg_html_table_begin(
        view->out,
        kg_arena_printf(view->arena, "Latest runs of %s", kg_html_name(view->arena, project)),
        "Latest run|Verdict|Findings");
    for (size_t i = 0; i < runs.count && i < SCOPES_SHOWN; i++)
        write_run(view, &runs.items[i]);
    kg_html_table_end(view->out);
    if (runs.count > SCOPES_SHOWN)
        kg_markup(view->out, "<p class='more'><a href='%s'>and %s more</a></p>", all,
                  kg_html_count(view->arena, runs.count - SCOPES_SHOWN));
    kg_markup(view->out, "</div>");
}

/* There is at least one count. */
static void write_chart(const struct kg_view *view, const struct kg_open_counts *counts)
{
    struct kg_chart chart = { view, counts->items[0].day - 7 * (int64_t)DAY, kg_clock_now(), 104 };
    struct kg_panel panel = { .top = 12, .height = 92, .unit = KG_UNIT_COUNT };
    struct kg_curve curve = { 0 };
    double high = 1;

    if (chart.from < chart.to - CHARTED_DAYS * (int64_t)DAY)
        chart.from = chart.to - CHARTED_DAYS * (int64_t)DAY;
    KG_PUSH(view->arena, &curve, (struct kg_vertex){ chart.from, 0 });
    for (size_t i = 0; i < counts->count; i++) {
        struct kg_vertex vertex = { counts->items[i].day, (double)counts->items[i].count };
        if (vertex.time <= chart.from)
            curve.items[0].value = vertex.value;
        else
            KG_PUSH(view->arena, &curve, vertex);
    }
    struct kg_vertex now = { chart.to, curve.items[curve.count - 1].value };
    KG_PUSH(view->arena, &curve, now);
    for (size_t i = 0; i < curve.count; i++)
        high = fmax(high, curve.items[i].value);
    kg_chart_begin(&chart, "Open violations over time");
    kg_chart_scale(&chart, &panel, 0, high);
    kg_chart_curve(&chart, &panel, &curve, KG_CURVE_AREA_BELOW_STEPS, "area");
    kg_chart_curve(&chart, &panel, &curve, KG_CURVE_STEPS, "curve");
    kg_chart_end(&chart);
}

static void write_violations(const struct kg_view *view, const char *project, const char *branch)
{
    struct kg_open_counts counts =
        kg_store_list_open_counts(view->req->store, project, branch, view->arena);
    size_t open = counts.count ? (size_t)counts.items[counts.count - 1].count : 0;

    kg_markup(view->out, "<div class='trend'><h3>Open violations <a href='%s'>%s</a></h3>",
              KG_LINK(view->req, "/violations", { "project", project }, { "branch", branch }),
              kg_html_count(view->arena, open));
    if (counts.count)
        write_chart(view, &counts);
    kg_markup(view->out, "</div>");
}

static void write_project(const struct kg_view *view, const char *project)
{
    const char *branch = kg_request_text(view->req, "branch");

    if (!branch)
        branch = kg_store_main_branch(view->req->store, project, view->arena);
    kg_markup(view->out,
              "<section class='card'><div class='title'><h2><a href='%s'>%s</a></h2>"
              "<span class='note'>%s</span>",
              KG_LINK(view->req, "/runs", { "project", project }),
              kg_html_name(view->arena, project), kg_html_name(view->arena, branch));
    write_alert_count(view, project);
    kg_markup(view->out, "</div><div class='project'>");
    write_latest_runs(view, project, branch);
    write_violations(view, project, branch);
    kg_markup(view->out, "</div></section>\n");
}

struct kg_reply kg_pages_overview(struct kg_request *req)
{
    struct kg_texts projects =
        kg_store_list_project_names(req->store, kg_request_project(req), req->arena);
    size_t skipped = (size_t)kg_request_page(req).cursor[0], shown = 0;
    size_t found = skipped < projects.count ? projects.count - skipped : 0;
    struct kg_view view = kg_view_begin(req, "/", "Overview");

    if (projects.count == 0) {
        write_welcome(&view);
        return kg_view_end(&view);
    }
    kg_view_heading(&view, "Overview", "How each project stands, on its busiest branch.");
    while (kg_view_takes_row(&view, shown, found, PROJECTS_PER_PAGE))
        write_project(&view, projects.items[skipped + shown++]);
    kg_view_offset_pager(&view, shown, found);
    return kg_view_end(&view);
}
