/* The list of runs. */
#include "server/api/runs.h"

#include <inttypes.h>

#include "server/pages/private.h"

static void write_filters(const struct kg_view *view)
{
    kg_form_filter_begin(view, "project branch checker status commit from to");
    kg_form_project(view, NULL);
    kg_form_text(view, "branch", "Branch");
    kg_form_checker(view, "Any");
    kg_form_choice(view, "status", "Verdict");
    kg_form_text(view, "commit", "Commit");
    kg_form_date(view, "from", "From");
    kg_form_date(view, "to", "To");
    kg_form_filter_end(view, "Filter");
}

static void write_row(const struct kg_view *view, const struct kg_run *run)
{
    struct kg_buffer *out = view->out;

    kg_markup(out, "<tr><td><a href='/runs/%" PRId64 "'>Run %" PRId64 "</a>", run->id, run->id);
    if (run->part_of)
        kg_markup(out, "<span class='second'>part of %" PRId64 "</span>", run->part_of);
    kg_markup(out, "</td><td>");
    kg_view_run_status(view, run);
    if (run->excluded)
        kg_markup(out, " <span class='tag'>excluded</span>");
    kg_markup(out, "</td><td class='name'>%s<span class='second'>%s</span></td><td class='name'>",
              run->part_count ? kg_arena_printf(view->arena, "%zu parts", run->part_count)
                              : run->checker,
              kg_html_name(view->arena, *run->suite ? run->suite : run->testbed));
    kg_view_run_counts(view, run);
    kg_markup(out, "</td><td class='name'>%s<span class='second'>%s</span></td>",
              kg_html_name(view->arena, run->project), kg_html_name(view->arena, run->branch));
    kg_markup(out, "<td><code>%s</code></td><td class='number note'>%s</td></tr>\n",
              kg_html_commit(view->arena, run->commit), kg_html_time(view->arena, run->time));
}

struct kg_reply kg_pages_runs(struct kg_request *req)
{
    struct kg_run_filter filter = kg_runs_filter(req);
    struct kg_page page = kg_view_page(req, KG_ROWS_PER_PAGE);
    struct kg_view view = kg_view_begin(req, "/runs", "Runs");
    size_t shown = 0;

    filter.by_gate = true;
    struct kg_runs runs = kg_store_list_runs(req->store, &filter, &page, req->arena);
    kg_view_heading(&view, "Runs", "Every check, newest first.");
    write_filters(&view);
    if (runs.count == 0) {
        kg_view_empty(&view, "No runs",
                      req->parameters.count ? "None matches these filters."
                                            : "The overview shows how to send the first one.");
        return kg_view_end(&view);
    }
    kg_markup(view.out, "<div class='card stacked'>");
    kg_html_table_begin(view.out, "Runs",
                        "Run|Verdict|Checker|Findings|Project, branch|Commit|#Time");
    while (kg_view_takes_row(&view, shown, runs.count, page.limit))
        write_row(&view, &runs.items[shown++]);
    kg_html_table_end(view.out);
    kg_markup(view.out, "</div>");
    const struct kg_run *last = &runs.items[shown - 1];
    kg_view_pager(&view,
                  shown < runs.count ? kg_cursor_format(req->arena, last->time, last->id) : NULL);
    return kg_view_end(&view);
}
