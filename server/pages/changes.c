#include <inttypes.h>

#include "server/pages/private.h"

enum { ATTRIBUTE_BYTES = 60 };

void kg_changes_write_series(const struct kg_view *view, const struct kg_series *series)
{
    kg_markup(view->out,
              "<a href='/series/%" PRId64 "'><strong>%s</strong> %s</a>"
              "<span class='second'>%s%s%s%s</span>",
              series->id, kg_html_name(view->arena, series->benchmark),
              kg_html_name(view->arena, series->specialization),
              kg_html_name(view->arena, series->testbed), *series->variant ? " · " : "",
              kg_html_name(view->arena, series->variant),
              series->stale ? " · no longer measured" : "");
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

const char *kg_changes_attribute(const struct kg_view *view, enum kg_attribute attribute,
                                 const char *value, const char *other)
{
    return kg_html_clip(view->arena,
                        attribute == KG_KERNEL ? kg_kernel_difference(view->arena, value, other)
                                               : value,
                        ATTRIBUTE_BYTES);
}

void kg_changes_write_cells(const struct kg_view *view, const struct kg_series *series,
                            const struct kg_change_point *point, bool worse)
{
    static const char *const names[KG_METRICS] = { "Noise", "Time", "Bytes/s", "Items/s" };
    struct kg_change_context why =
        kg_changes_explain(view->req->store, series->id, point, view->arena);
    bool explained = false;

    kg_markup(view->out, "<td>");
    kg_html_badge(
        view->out, worse ? KG_TONE_WARNING : KG_TONE_GOOD,
        kg_arena_printf(view->arena, "%s %s", names[point->metric],
                        kg_metric_format_change(view->arena, point->after / point->before)));
    kg_markup(view->out, "</td><td>%s → %s</td><td class='name'>",
              kg_metric_format(view->arena, point->metric, point->before),
              kg_metric_format(view->arena, point->metric, point->after));
    for (size_t i = 0; i < KG_ATTRIBUTES; i++) {
        if (!why.attributes[i].after)
            continue;
        kg_markup(view->out, "<div>%s %s → %s</div>", kg_attribute_names[i],
                  kg_changes_attribute(view, i, why.attributes[i].before, why.attributes[i].after),
                  kg_changes_attribute(view, i, why.attributes[i].after, why.attributes[i].before));
        explained = true;
    }
    kg_markup(view->out, explained ? "</td>" : "<span class='note'>No known cause</span></td>");
}
