#include <inttypes.h>

#include "server/api/comparison.h"
#include "server/api/runs.h"
#include "server/pages/private.h"

enum { MACHINES_SHOWN = 20 };

void kg_comparison_write_section(const struct kg_view *view, const struct kg_html *html)
{
    if (html->report->timing) {
        kg_html_timing(html);
        return;
    }
    struct kg_timed_suites machines =
        kg_machine_of_run(view->req->store, html->report->run->id, view->req->arena);

    if (machines.count == 0)
        return;
    kg_markup(view->out, "<h2>Times</h2>\n<p class='note'>");
    for (size_t i = 0; i < machines.count && i < MACHINES_SHOWN; i++)
        kg_markup(view->out, "The machine factor on %s is %.2f. ",
                  kg_html_name(view->arena, machines.items[i].testbed), machines.items[i].factor);
    kg_markup(view->out, "That is how long the median series took, against its usual time on this "
                         "branch.</p>\n");
}

static void write_tabs(const struct kg_view *view, const struct kg_timing *timing)
{
    static const char *const labels[KG_VERDICTS] = { "Slower", "Faster", "Same", "New" };
    const char *current = kg_request_text(view->req, "verdict");

    kg_markup(view->out, "<div class='toolbar'><nav class='tabs' aria-label='Series by verdict'>");
    kg_view_tab(view, KG_LINK_HERE(view->req, { "verdict", NULL }), "All", !current);
    for (size_t i = 0; i < KG_VERDICTS; i++)
        kg_view_tab(view, KG_LINK_HERE(view->req, { "verdict", kg_verdict_names[i] }),
                    kg_arena_printf(view->arena, "%s %s", labels[i],
                                    kg_text_count(view->arena, (size_t)timing->counts[i])),
                    kg_text_equal(current, kg_verdict_names[i]));
    kg_markup(view->out, "</nav></div>\n");
}

static void write_all_series(const struct kg_view *view, const struct kg_report *report)
{
    struct kg_html html = { view->out, view->arena, report, .context = view };
    struct kg_timed_list series = kg_comparison_series(view->req, report->run->id);
    size_t shown = series.count < KG_ROWS_PER_PAGE ? series.count : KG_ROWS_PER_PAGE;

    kg_html_timing_sentences(&html);
    write_tabs(view, report->timing);
    if (shown == 0) {
        kg_view_empty(view, "No series", "None has this verdict.");
        return;
    }
    kg_markup(view->out, "<div class='card tally'>");
    kg_html_timing_table(&html, series.items, shown);
    kg_markup(view->out, "</div>\n");
    kg_view_offset_pager(view, shown, series.count);
}

struct kg_reply kg_pages_comparison(struct kg_request *req)
{
    const char *title = kg_arena_printf(req->arena, "Times of run %" PRId64, req->id);
    struct kg_reply refusal;
    struct kg_run run;

    if (!kg_runs_find_ended(req, req->id, &run, &refusal))
        return refusal;
    struct kg_report *report = kg_store_get_report(req->store, &run, KG_WITHOUT_FINDINGS);
    struct kg_view view = kg_view_begin(req, "/runs", title);

    kg_view_crumbs(&view, kg_link_id(req, "/runs", run.id),
                   kg_arena_printf(req->arena, "Run %" PRId64, run.id), "Times");
    kg_view_heading(&view, title, NULL);
    if (report->timing)
        write_all_series(&view, report);
    else
        kg_view_empty(&view, "No comparison",
                      "Only a run that has times, and whose base is another branch, is compared.");
    kg_report_free(report);
    return kg_view_end(&view);
}
