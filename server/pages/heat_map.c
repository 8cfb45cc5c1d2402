#include <inttypes.h>

#include "server/pages/private.h"

enum { MOST_COLUMNS = 30, COLUMNS_PER_LABEL = 5, DAY = 24 * 3600 };

/* A benchmark's first run of a day, its second, and so on. So a night's shards and GPUs share a
 * column though they are separate runs, and a backfill spreads out though it is one. */
struct column {
    int64_t day, number;
};

struct columns {
    struct column *items;
    size_t count, capacity;
};

static struct column column_of(const struct kg_trends *row, size_t index)
{
    struct column column = { row->items[index].time / DAY, 0 };

    while (index-- > 0 && row->items[index].time / DAY == column.day)
        column.number++;
    return column;
}

static int compare_columns(const void *left, const void *right)
{
    const struct column *a = left, *b = right;

    return a->day != b->day ? (a->day > b->day) - (a->day < b->day) : (int)(a->number - b->number);
}

static int compare_run(const struct kg_trends *row, size_t index, const struct column *column)
{
    struct column own = column_of(row, index);

    return compare_columns(&own, column);
}

static struct columns newest_columns(const struct kg_trends *rows, size_t count,
                                     struct kg_arena *arena)
{
    struct columns all = { 0 }, distinct = { 0 };

    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < rows[row].count; i++)
            KG_PUSH(arena, &all, column_of(&rows[row], i));
    }
    KG_SORT(&all, compare_columns);
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 || compare_columns(&all.items[i - 1], &all.items[i]) != 0)
            KG_PUSH(arena, &distinct, all.items[i]);
    }
    if (distinct.count > MOST_COLUMNS) {
        distinct.items += distinct.count - MOST_COLUMNS;
        distinct.count = MOST_COLUMNS;
    }
    return distinct;
}

static const char *const shades[] = { "None",       "Under 10%",    "Under 25%",
                                      "Under half", "Half or more", "Not judged" };

static int shade_of(const struct kg_trend *trend)
{
    double share = (double)trend->noisy / (double)trend->total;

    if (!trend->judged)
        return 5;
    return !trend->noisy ? 0 : share < 0.1 ? 1 : share < 0.25 ? 2 : share < 0.5 ? 3 : 4;
}

/* A cell whose run --keep-days has removed is no link. */
static void write_cell(const struct kg_view *view, const struct kg_trend *trend)
{
    const char *link = kg_changes_run_link(view, trend->run);
    const char *verdict = trend->judged
                              ? kg_arena_printf(view->arena, "%" PRId64 " of %" PRId64 " too noisy",
                                                trend->noisy, trend->total)
                              : "Not judged";

    kg_markup(view->out, "<td><a class='h%d'", shade_of(trend));
    if (link)
        kg_markup(view->out, " href='%s'", link);
    else
        kg_markup(view->out, " role='img'");
    kg_markup(view->out, " tabindex='-1' title='%s&#10;%s&#10;Run %" PRId64 "'>",
              kg_html_time(view->arena, trend->time), verdict, trend->run);
    if (!trend->judged)
        kg_markup(view->out, "–</a></td>");
    else if (trend->noisy < 1000)
        kg_markup(view->out, "%" PRId64 "</a></td>", trend->noisy);
    else
        kg_markup(view->out, "%" PRId64 "k</a></td>", trend->noisy / 1000);
}

static void write_row(const struct kg_view *view, const struct kg_trends *row,
                      const struct columns *columns)
{
    size_t next = 0;

    kg_markup(view->out, "<tr><th scope='row'>%s <span class='note'>%s</span></th>",
              kg_html_clip(view->arena, row->items[0].benchmark, 60),
              kg_html_clip(view->arena, row->items[0].testbed, 60));
    for (size_t i = 0; i < columns->count; i++) {
        while (next < row->count && compare_run(row, next, &columns->items[i]) < 0)
            next++;
        if (next < row->count && compare_run(row, next, &columns->items[i]) == 0)
            write_cell(view, &row->items[next]);
        else
            kg_markup(view->out, "<td></td>");
    }
    kg_markup(view->out, "</tr>\n");
}

void kg_heat_map_write(const struct kg_view *view, const struct kg_trends *rows, size_t count)
{
    struct columns columns = newest_columns(rows, count, view->arena);

    kg_markup(view->out, "<div class='scroll heat' data-tips tabindex='0' role='region' "
                         "aria-label='Noisy entries by benchmark and run'>"
                         "<table><thead><tr><th>Benchmark</th>");
    for (size_t i = 0; i < columns.count; i += COLUMNS_PER_LABEL) {
        size_t span = columns.count - i < COLUMNS_PER_LABEL ? columns.count - i : COLUMNS_PER_LABEL;
        kg_markup(view->out, "<th colspan='%zu'>%s</th>", span,
                  kg_html_date(view->arena, columns.items[i].day * DAY));
    }
    kg_markup(view->out, "</tr></thead><tbody>\n");
    for (size_t row = 0; row < count; row++)
        write_row(view, &rows[row], &columns);
    kg_markup(view->out,
              "</tbody></table></div><ul class='legend'><li>Share that is too noisy:</li>");
    for (size_t i = 0; i < KG_COUNT(shades); i++)
        kg_markup(view->out, "<li><span class='swatch h%zu'></span>%s</li>", i, shades[i]);
    kg_markup(view->out, "</ul>");
}
