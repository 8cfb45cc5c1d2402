#include <inttypes.h>
#include <math.h>

#include "server/pages/private.h"

enum { ATTRIBUTE_BYTES = 40 };

void kg_changes_write_series(const struct kg_view *view, const struct kg_series *series)
{
    kg_markup(view->out,
              "<a href='/series/%" PRId64 "'><strong>%s</strong> %s</a>"
              "<span class='second'>%s%s%s</span>",
              series->id, kg_html_name(view->arena, series->benchmark),
              kg_html_name(view->arena, series->specialization),
              kg_html_name(view->arena, series->testbed), *series->variant ? " · " : "",
              kg_html_name(view->arena, series->variant));
}

const char *kg_changes_run_link(const struct kg_view *view, int64_t run)
{
    struct kg_run found;

    return kg_store_get_run(view->req->store, run, NULL, view->arena, &found) ? found.url : NULL;
}

void kg_changes_write_run(const struct kg_view *view, int64_t run, const char *commit)
{
    const char *link = kg_changes_run_link(view, run);

    if (link)
        kg_markup(view->out, "<a href='%s'>run %" PRId64 "</a>", link, run);
    else
        kg_markup(view->out, "run %" PRId64, run);
    if (commit)
        kg_markup(view->out, " <code>%s</code>", kg_html_commit(view->arena, commit));
}

static const char *size_of(struct kg_arena *arena, const struct kg_change_point *point)
{
    double ratio = point->after / point->before;

    if (!isfinite(ratio))
        return "up";
    return ratio >= 2 ? kg_arena_printf(arena, "×%.3g", ratio)
                      : kg_arena_printf(arena, "%+.1f%%", (ratio - 1) * 100);
}

void kg_changes_write_cells(const struct kg_view *view, const struct kg_change_point *point,
                            bool worse)
{
    static const char *const names[KG_METRICS] = { "Noise", "Time", "Bytes/s", "Items/s" };
    struct kg_change_context why = kg_changes_explain(view->req->store, point, view->arena);
    bool explained = false;

    kg_markup(view->out, "<td>");
    kg_html_badge(
        view->out, worse ? KG_TONE_WARNING : KG_TONE_GOOD,
        kg_arena_printf(view->arena, "%s %s", names[point->metric], size_of(view->arena, point)));
    kg_markup(view->out, "</td><td>%s → %s</td><td class='name'>",
              kg_metric_format(view->arena, point->metric, point->before),
              kg_metric_format(view->arena, point->metric, point->after));
    for (size_t i = 0; i < KG_ATTRIBUTES; i++) {
        if (!why.attributes[i].after)
            continue;
        kg_markup(view->out, "<div>%s %s → %s</div>", kg_attribute_names[i],
                  kg_html_clip(view->arena, why.attributes[i].before, ATTRIBUTE_BYTES),
                  kg_html_clip(view->arena, why.attributes[i].after, ATTRIBUTE_BYTES));
        explained = true;
    }
    kg_markup(view->out, explained ? "</td>" : "<span class='note'>No known cause</span></td>");
}
