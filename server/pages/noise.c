/* One branch's benchmarks, the noisiest first, and then the series that have slowed most. */
#include <inttypes.h>
#include <math.h>

#include "server/api/series.h"
#include "server/pages/chart.h"
#include "server/pages/private.h"
#include "server/store/history/overview.h"
#include "server/store/state/default_branch.h"
#include "server/store/trends/noise.h"

enum { BENCHMARKS_PER_PAGE = 25, RECENT_RUNS = 40, MOST_SHARDS = 16, TIMES_SHOWN = 25 };

static void write_filters(const struct kg_view *view, const struct kg_benchmark_filter *filter,
                          const struct kg_texts *branches, const struct kg_texts *testbeds)
{
    kg_markup(view->out, "<div class='toolbar'>");
    kg_form_filter_begin(view, "project branch testbed");
    kg_form_project(view, filter->project);
    kg_form_select(view, "branch", "Branch", branches, "Default", NULL);
    kg_form_select(view, "testbed", "Testbed", testbeds, "All", NULL);
    kg_form_filter_end(view, "Show");
    kg_markup(view->out, "<a class='button' href='%s'>Every series</a></div>",
              KG_LINK(view->req, "/series", { "project", filter->project },
                      { "branch", filter->branch }, { "testbed", filter->testbed }));
}

/* The night leads to the shard with the most noisy entries, or else with the most noise. */
static void add_shard(struct kg_trend *night, const struct kg_trend *shard, int64_t *most_noisy)
{
    if (shard->noisy > *most_noisy || (!night->noisy && shard->max > night->max)) {
        night->run = shard->run;
        *most_noisy = shard->noisy;
    }
    double share = (double)shard->total / (double)(night->total + shard->total);
    if (!isnan(shard->mean))
        night->mean =
            isnan(night->mean) ? shard->mean : night->mean + share * (shard->mean - night->mean);
    night->max = fmax(night->max, shard->max);
    night->noisy += shard->noisy;
    night->total += shard->total;
    night->judged |= shard->judged;
}

/* A night is one pass over a benchmark's series, which its sizes or shards make together.
 * Runs that measured more than it has series between them are repeats, and stay apart. */
static struct kg_trends recent_nights(const struct kg_view *view, const struct kg_noise *noise)
{
    struct kg_span span = kg_span_last(RECENT_RUNS);
    struct kg_trends runs = kg_store_list_trends(view->req->store, &noise->of, &span, view->arena);
    size_t nights = 0,
           shards =
               runs.count ? (size_t)((noise->total - 1) / runs.items[runs.count - 1].total + 1) : 1;
    int64_t most_noisy = 0;

    if (shards > 1) {
        span.page.limit *= shards < MOST_SHARDS ? shards : MOST_SHARDS;
        runs = kg_store_list_trends(view->req->store, &noise->of, &span, view->arena);
    }
    for (size_t i = 0; i < runs.count; i++) {
        struct kg_trend *night = &runs.items[nights ? nights - 1 : 0], run = runs.items[i];
        if (nights && run.time - night->time < KG_NIGHT &&
            night->total + run.total <= noise->total) {
            add_shard(night, &run, &most_noisy);
            continue;
        }
        runs.items[nights++] = run;
        most_noisy = run.noisy;
    }
    runs.count = nights < RECENT_RUNS ? nights : RECENT_RUNS;
    if (nights)
        runs.items += nights - runs.count;
    return runs;
}

/* A tick says that every entry is known to be within its threshold now. */
static void write_verdict(const struct kg_view *view, const struct kg_noise *noise)
{
    bool is_sound = noise->judged == noise->total && !noise->stale;

    kg_html_badge(view->out,
                  noise->noisy ? KG_TONE_WARNING
                  : is_sound   ? KG_TONE_GOOD
                               : KG_TONE_PLAIN,
                  noise->judged ? kg_arena_printf(view->arena, "%" PRId64 " of %" PRId64,
                                                  noise->noisy, noise->judged)
                                : "Not judged");
    if (noise->judged && noise->judged < noise->total)
        kg_markup(view->out, "<span class='second'>%" PRId64 " more not judged</span>",
                  noise->total - noise->judged);
}

static void write_row(const struct kg_view *view, const struct kg_noise *noise,
                      const struct kg_trends *nights)
{
    const char *run = kg_changes_run_link(view, noise->run),
               *date = kg_html_date(view->arena, noise->time);
    double means[RECENT_RUNS];

    for (size_t i = 0; i < nights->count; i++)
        means[i] = nights->items[i].mean;
    kg_markup(view->out,
              "<tr><td class='name'><a href='%s'><strong>%s</strong></a>"
              "<span class='second'>%s%s</span></td><td>",
              KG_LINK(view->req, "/series", { "project", noise->of.project },
                      { "branch", noise->of.branch }, { "testbed", noise->of.testbed },
                      { "benchmark", noise->of.benchmark }),
              kg_html_name(view->arena, noise->of.benchmark),
              kg_html_name(view->arena, noise->of.testbed),
              noise->stale ? " · no longer measured" : "");
    write_verdict(view, noise);
    kg_markup(
        view->out,
        "</td><td class='number'>%s</td><td class='number'>%s</td><td class='number'>%s</td><td>",
        kg_html_percent(view->arena, noise->spread.max),
        kg_html_percent(view->arena, noise->spread.mean),
        kg_html_percent(view->arena, noise->spread.median));
    kg_chart_sparkline(view, KG_NOISE_PERCENT, means, nights->count);
    if (run)
        kg_markup(view->out, "</td><td class='number'><a href='%s'>%s</a></td></tr>\n", run, date);
    else
        kg_markup(view->out, "</td><td class='number'>%s</td></tr>\n", date);
}

static void write_noise(const struct kg_view *view, struct kg_noises ranked, struct kg_page page)
{
    size_t first = (size_t)page.cursor[0], shown = 0;
    struct kg_trends rows[BENCHMARKS_PER_PAGE];

    kg_markup(view->out, "<div class='card tally noisiest'>");
    kg_html_table_begin(
        view->out, "Benchmarks",
        "Benchmark|Too noisy|#Max|#Mean|#Median|Mean noise, last 40 runs|#Latest run");
    for (; kg_view_takes_row(view, shown, ranked.count - first, page.limit); shown++) {
        rows[shown] = recent_nights(view, &ranked.items[first + shown]);
        if (rows[shown].count == 0)
            break;
        write_row(view, &ranked.items[first + shown], &rows[shown]);
    }
    kg_html_table_end(view->out);
    kg_markup(view->out, "</div>");
    kg_view_offset_pager(view, shown, ranked.count - first);
    kg_markup(view->out, "<div class='section'><h2>Run by run</h2><p class='note'>How many entries "
                         "were too noisy. A cell leads to its run.</p></div><div class='card'>");
    kg_heat_map_write(view, rows, shown);
    kg_markup(view->out, "</div>");
}

static void write_times(const struct kg_view *view, const struct kg_benchmark_filter *filter,
                        const struct kg_series_list *times)
{
    kg_markup(
        view->out,
        "<div class='section'><h2>Times</h2><p class='note'>The entries that count FLOPS or have "
        "no noise figure. A change is the latest time against the recent ones.</p></div>");
    if (kg_series_list_write(view, times, KG_SLOWED_MOST_FIRST, TIMES_SHOWN) < times->count)
        kg_markup(
            view->out,
            "<nav class='pager' aria-label='Times'><a class='button' href='%s'>All times</a></nav>",
            KG_LINK(view->req, "/series", { "project", filter->project },
                    { "branch", filter->branch }, { "testbed", filter->testbed },
                    { "sort", "time" }));
}

static void write_benchmarks(const struct kg_view *view, const struct kg_benchmark_filter *filter)
{
    struct kg_store *store = view->req->store;
    struct kg_page page = kg_view_page(view->req, BENCHMARKS_PER_PAGE);
    struct kg_noises ranked = kg_store_rank_noise(store, filter, view->arena);
    struct kg_series_query query = { *filter, .order = KG_SLOWED_MOST_FIRST, .only_timed = true };
    struct kg_series_list times =
        kg_store_list_series(store, &query, &(struct kg_page){ .limit = TIMES_SHOWN }, view->arena);
    bool has_noise = false;

    if ((size_t)page.cursor[0] >= ranked.count) {
        kg_view_empty(view, "No measurements", "There are none for this choice.");
        return;
    }
    for (size_t i = 0; i < ranked.count; i++)
        has_noise |= ranked.items[i].noisy || !isnan(ranked.items[i].spread.max);
    if (has_noise || times.count == 0)
        write_noise(view, ranked, page);
    if (times.count && !page.has_cursor)
        write_times(view, filter, &times);
}

/* Without a script, the form sends the branch and the testbed that were chosen for the project
 * before. */
static bool is_foreign(const char *chosen, const struct kg_texts *choices)
{
    for (size_t i = 0; i < choices->count; i++) {
        if (kg_text_equal(choices->items[i], chosen))
            return false;
    }
    return chosen;
}

static struct kg_reply reply_with_nothing(struct kg_request *req)
{
    struct kg_view view = kg_view_begin(req, "/noise", "Benchmarks");

    kg_view_heading(&view, "Benchmarks", NULL);
    kg_view_empty(&view, "No measurements",
                  "Send benchmark results, in any format that benchmark-noise reads.");
    return kg_view_end(&view);
}

struct kg_reply kg_pages_noise(struct kg_request *req)
{
    struct kg_benchmark_filter filter = kg_series_filter(req);

    if (!filter.project)
        filter.project = kg_store_latest_measured_project(req->store, req->arena);
    if (!filter.project)
        return reply_with_nothing(req);
    struct kg_texts branches =
        kg_store_list_measured_branches(req->store, filter.project, req->arena);
    if (is_foreign(filter.branch, &branches))
        return kg_link_redirect(req, KG_LINK_HERE(req, { "branch", NULL }));
    if (!filter.branch)
        filter.branch = kg_store_default_branch(req->store, filter.project, NULL, req->arena);
    if (is_foreign(filter.branch, &branches))
        filter.branch = branches.count ? branches.items[0] : "main";
    struct kg_texts testbeds =
        kg_store_list_testbeds(req->store, filter.project, filter.branch, req->arena);
    if (is_foreign(filter.testbed, &testbeds))
        return kg_link_redirect(req, KG_LINK_HERE(req, { "testbed", NULL }));
    struct kg_view view = kg_view_begin(req, "/noise", "Benchmarks");
    kg_view_heading(
        &view, "Benchmarks",
        kg_arena_printf(
            req->arena, "The benchmarks of %s on %s, by each entry’s latest result, worst first.",
            kg_html_name(req->arena, filter.project), kg_html_name(req->arena, filter.branch)));
    write_filters(&view, &filter, &branches, &testbeds);
    kg_points_write_left_out(&view, &filter);
    write_benchmarks(&view, &filter);
    return kg_view_end(&view);
}
