/* One branch's benchmarks, the noisiest first. */
#include <inttypes.h>

#include "server/api/series.h"
#include "server/pages/chart.h"
#include "server/pages/form.h"
#include "server/pages/heat_map.h"
#include "server/pages/pages.h"
#include "server/store/overview.h"

enum { BENCHMARKS_PER_PAGE = 25, RECENT_RUNS = 40 };

static void write_filters(const struct kg_view *view, const struct kg_benchmark_filter *filter,
                          const struct kg_texts *branches)
{
    struct kg_texts testbeds =
        kg_store_list_testbeds(view->req->store, filter->project, filter->branch, view->arena);

    kg_markup(view->out, "<div class='toolbar'>");
    kg_form_filter_begin(view, "project branch testbed");
    kg_form_project(view, filter->project);
    kg_form_select(view, "branch", "Branch", branches, "Longest history", NULL);
    kg_form_select(view, "testbed", "Testbed", &testbeds, "All", NULL);
    kg_form_filter_end(view, "Show");
    kg_markup(view->out, "<a class='button' href='%s'>Every series</a></div>",
              KG_LINK(view->req, "/series", { "project", filter->project },
                      { "branch", filter->branch }, { "testbed", filter->testbed }));
}

static void write_row(const struct kg_view *view, const struct kg_trends *trends)
{
    const struct kg_trend *latest = &trends->items[trends->count - 1];
    const char *noisy =
        kg_arena_printf(view->arena, "%" PRId64 " of %" PRId64, latest->noisy, latest->total);
    double means[RECENT_RUNS];

    for (size_t i = 0; i < trends->count; i++)
        means[i] = trends->items[i].mean;
    kg_markup(
        view->out,
        "<tr><td class='name'><a href='%s'><strong>%s</strong></a>"
        "<span class='second'>%s</span></td><td>",
        KG_LINK(view->req, "/series", { "project", latest->project }, { "branch", latest->branch },
                { "testbed", latest->testbed }, { "benchmark", latest->benchmark }),
        kg_html_name(view->arena, latest->benchmark), kg_html_name(view->arena, latest->testbed));
    kg_html_badge(view->out, latest->noisy ? KG_TONE_WARNING : KG_TONE_GOOD, noisy);
    kg_markup(view->out, "</td><td>");
    kg_chart_sparkline(view, means, trends->count);
    kg_markup(view->out,
              "</td><td class='number'>%s</td><td class='number'>%s</td><td class='number'>%s</td>"
              "<td class='number'><a href='/runs/%" PRId64 "'>%s</a></td></tr>\n",
              kg_html_percent(view->arena, latest->mean),
              kg_html_percent(view->arena, latest->median),
              kg_html_percent(view->arena, latest->max), latest->run,
              kg_html_date(view->arena, latest->time));
}

static void write_benchmarks(const struct kg_view *view, const struct kg_benchmark_filter *filter)
{
    struct kg_page page = kg_view_page(view->req, BENCHMARKS_PER_PAGE);
    struct kg_benchmarks ranked =
        kg_store_rank_benchmarks(view->req->store, filter, &page, view->arena);
    struct kg_span recent = kg_span_last(RECENT_RUNS);
    struct kg_trends rows[BENCHMARKS_PER_PAGE];
    size_t shown = 0;

    if (ranked.count == 0) {
        kg_view_empty(view, "No measurements", "There are none for this choice.");
        return;
    }
    kg_markup(view->out, "<div class='card'>");
    kg_html_table_begin(
        view->out, "Benchmarks",
        "Benchmark|Too noisy|Mean noise, last 40 runs|#Mean|#Median|#Max|#Latest run");
    for (; kg_view_takes_row(view, shown, ranked.count, page.limit); shown++) {
        rows[shown] =
            kg_store_list_trends(view->req->store, &ranked.items[shown], &recent, view->arena);
        if (rows[shown].count == 0)
            break;
        write_row(view, &rows[shown]);
    }
    kg_html_table_end(view->out);
    kg_markup(view->out, "</div>");
    kg_view_offset_pager(view, shown, ranked.count);
    kg_markup(view->out, "<div class='section'><h2>Run by run</h2><p class='note'>How many entries "
                         "were too noisy. A cell leads to its run.</p></div><div class='card'>");
    kg_heat_map_write(view, rows, shown);
    kg_markup(view->out, "</div>");
}

struct kg_reply kg_pages_noise(struct kg_request *req)
{
    struct kg_benchmark_filter filter = kg_series_filter(req);
    struct kg_view view = kg_view_begin(req, "/noise", "Noise");

    if (!filter.project)
        filter.project = kg_store_latest_measured_project(req->store, req->arena);
    if (!filter.project) {
        kg_view_heading(&view, "Noise", NULL);
        kg_view_empty(&view, "No measurements",
                      "Send primbench, Google Benchmark, NVBench or hyperfine results.");
        return kg_view_end(&view);
    }
    struct kg_texts branches =
        kg_store_list_measured_branches(req->store, filter.project, req->arena);
    if (!filter.branch)
        filter.branch = branches.count ? branches.items[0] : "main";
    kg_view_heading(&view, "Noise",
                    kg_arena_printf(req->arena, "The benchmarks of %s on %s, noisiest first.",
                                    kg_html_name(req->arena, filter.project),
                                    kg_html_name(req->arena, filter.branch)));
    write_filters(&view, &filter, &branches);
    write_benchmarks(&view, &filter);
    return kg_view_end(&view);
}
