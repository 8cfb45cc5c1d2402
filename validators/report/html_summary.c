/* A summary for people, as its checker's row describes it. */
#include <math.h>
#include <string.h>

#include "validators/engine/model/checker.h"
#include "validators/report/html.h"

enum { NAMES_SHOWN = 40, ROWS_SHOWN = 100 };

static void write_names(const struct kg_html *html, const char *label, const json_t *names)
{
    size_t count = json_array_size(names);

    kg_markup(html->out, "<div><dt>%s</dt><dd class='names'>%s", label, count ? "" : "none");
    for (size_t i = 0; i < count && i < NAMES_SHOWN; i++)
        kg_markup(html->out, "<span class='tag'>%s</span> ",
                  kg_html_name(html->arena, json_string_value(json_array_get(names, i))));
    if (count > NAMES_SHOWN)
        kg_markup(html->out, "and %zu more", count - NAMES_SHOWN);
    kg_markup(html->out, "</dd></div>");
}

void kg_html_summary(const struct kg_html *html)
{
    const struct kg_report *report = html->report;
    const struct kg_checker *checker = kg_checker_named(report->checker);

    if (!checker || !checker->figures || json_object_size(report->summary) == 0)
        return;
    kg_markup(html->out, "<dl class='figures'>");
    for (const struct kg_figure *figure = checker->figures; figure->key; figure++) {
        const json_t *value = json_object_get(report->summary, figure->key);
        size_t count = (size_t)json_integer_value(value);
        if (json_is_array(value))
            write_names(html, figure->label, value);
        else if (json_is_boolean(value))
            kg_html_fact(html->out, figure->label, json_is_true(value) ? "Yes" : "No", NULL);
        else if (json_is_integer(value) && (count || !figure->unless_zero))
            kg_html_fact(html->out, figure->label, kg_text_count(html->arena, count), NULL);
    }
    kg_markup(html->out, "</dl>");
}

struct row {
    const char *name;
    const json_t *figures;
    double rank;
};

static double number_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    return json_is_number(value) ? json_number_value(value) : NAN;
}

static int highest_first(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    int order = (a->rank < b->rank) - (a->rank > b->rank);

    return order ? order : strcmp(a->name, b->name);
}

static void write_cell(const struct kg_html *html, const struct kg_summary_column *column,
                       const json_t *figures)
{
    double value = number_in(figures, column->key);

    if (!column->out_of) {
        kg_markup(html->out, "<td class='number'>%s</td>", kg_html_percent(html->arena, value));
        return;
    }
    kg_markup(html->out, "<td>");
    kg_html_badge(
        html->out, value > 0 ? KG_TONE_WARNING : KG_TONE_PLAIN,
        kg_arena_printf(html->arena, "%.0f of %.0f", value, number_in(figures, column->out_of)));
    kg_markup(html->out, "</td>");
}

static void write_row(const struct kg_html *html, const struct kg_summary_table *table,
                      const struct row *row)
{
    kg_markup(html->out, "<tr><td class='name'><code>%s</code></td>",
              kg_html_name(html->arena, row->name));
    for (const struct kg_summary_column *column = table->columns; column->key; column++)
        write_cell(html, column, row->figures);
    kg_markup(html->out, "</tr>\n");
}

static void begin_table(const struct kg_html *html, const struct kg_summary_table *table)
{
    const char *labels = table->name_label;

    for (const struct kg_summary_column *column = table->columns; column->key; column++)
        labels = kg_arena_printf(html->arena, "%s|%s%s", labels, column->out_of ? "" : "#",
                                 column->label);
    kg_markup(html->out, "<h2>%s</h2><div class='card tally'>", table->title);
    kg_html_table_begin(html->out, table->title, labels);
}

void kg_html_summary_table(const struct kg_html *html)
{
    const struct kg_checker *checker = kg_checker_named(html->report->checker);
    const struct kg_summary_table *table = checker ? checker->table : NULL;
    /* The table follows the findings, which may have filled the page. */
    size_t until_bytes = html->out->length + KG_HTML_FULL_BYTES / 5, shown = 0;
    KG_VECTOR(struct row) rows = { 0 };
    const char *name;
    json_t *item;

    if (!table)
        return;
    json_object_foreach(json_object_get(html->report->summary, table->key), name, item)
    {
        KG_PUSH(html->arena, &rows,
                (struct row){ name, item, number_in(item, table->columns->key) });
    }
    if (rows.count == 0)
        return;
    KG_SORT(&rows, highest_first);
    begin_table(html, table);
    for (; shown < rows.count && shown < ROWS_SHOWN && html->out->length < until_bytes; shown++)
        write_row(html, table, &rows.items[shown]);
    kg_html_table_end(html->out);
    if (shown < rows.count)
        kg_markup(html->out, "<p class='more'>and %s more, which the JSON report lists</p>",
                  kg_text_count(html->arena, rows.count - shown));
    kg_markup(html->out, "</div>\n");
}
