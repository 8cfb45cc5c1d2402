#include "validators/report/html.h"
#include "validators/report/private.h"

static void write_grid(const struct kg_html *html, const struct kg_grid *grid, size_t until_bytes)
{
    static const char *const classes[] = { "", " class=plain", " class=good", " class=bad" };
    size_t width = grid->columns.count, shown = 0;

    kg_markup(html->out, "<h2>%s</h2><div class='card grid'>", grid->title);
    kg_html_table_begin(html->out, grid->title, kg_text_join(html->arena, &grid->columns, "|"));
    for (; shown < grid->cells.count && html->out->length < until_bytes; shown += width) {
        kg_markup(html->out, "<tr>");
        for (const struct kg_cell *cell = &grid->cells.items[shown];
             cell < &grid->cells.items[shown + width]; cell++)
            kg_markup(html->out, "<td%s>%s</td>", classes[cell->tone],
                      kg_html_clip(html->arena, cell->text, KG_HTML_PROSE_BYTES));
        kg_markup(html->out, "</tr>\n");
    }
    kg_html_table_end(html->out);
    if (shown < grid->cells.count)
        kg_markup(html->out, "<p class='more'>The JSON report lists the rest.</p>");
    if (grid->note)
        kg_markup(html->out, "<p class='more'>%s</p>", grid->note);
    kg_markup(html->out, "</div>\n");
}

void kg_html_contents(const struct kg_html *html)
{
    struct kg_contents contents = kg_contents_of(html->report, html->arena);
    /* These follow the findings, which may have filled the page. */
    size_t until_bytes = html->out->length + KG_HTML_FULL_BYTES / 5;

    for (size_t i = 0; i < contents.grids.count && html->out->length < until_bytes; i++)
        write_grid(html, &contents.grids.items[i], until_bytes);
}
