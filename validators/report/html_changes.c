/* What a change does, in full: this is where a reviewer finds what a comment had no room for. */
#include "validators/report/html.h"

static void write_place(const struct kg_html *html, const struct kg_change_row *row)
{
    kg_markup(html->out, "<code class='subject'>%s",
              kg_format_path(html->options, row->path, html->arena));
    if (row->line)
        kg_markup(html->out, ":%u", row->line);
    kg_markup(html->out, "</code>");
}

/* The first cell also says where the row is, and unfolds its details. */
static void write_row(const struct kg_html *html, const struct kg_change_table *table,
                      const struct kg_change_row *row)
{
    bool folds = row->details.count;

    kg_markup(html->out, "<tr><td class='name'>");
    if (folds)
        kg_markup(html->out, "<details><summary>%s</summary>", row->cells[0]);
    else
        kg_markup(html->out, "%s", row->cells[0]);
    if (row->path)
        write_place(html, row);
    for (size_t i = 0; i < row->details.count; i++)
        kg_markup(html->out, "<code class='subject detail'>%s</code>", row->details.items[i]);
    if (folds)
        kg_markup(html->out, "</details>");
    for (size_t i = 1, count = kg_changes_column_count(table); i < count; i++)
        kg_markup(html->out, "</td><td%s>%s", i + 1 == count ? " class=name" : "", row->cells[i]);
    kg_markup(html->out, "</td></tr>\n");
}

static void write_table(const struct kg_html *html, const struct kg_change_table *table)
{
    const struct kg_texts columns = { (const char **)table->columns,
                                      .count = kg_changes_column_count(table) };

    kg_markup(html->out, "<details class='card group'%s><summary>",
              table->is_folded ? "" : " open");
    kg_html_badge(html->out, table->rule ? KG_TONE_WARNING : KG_TONE_PLAIN,
                  kg_text_count(html->arena, table->total));
    kg_markup(html->out, " <strong>%s</strong>", table->title);
    if (table->rule)
        kg_markup(html->out, " <code class='about'>%s</code>", table->rule->id);
    kg_markup(html->out, "</summary>");
    if (table->rule)
        kg_html_remedy(html->out, table->rule, NULL);
    kg_html_table_begin(html->out, table->title, kg_text_join(html->arena, &columns, "|"));
    for (size_t i = 0; i < table->rows.count; i++)
        write_row(html, table, &table->rows.items[i]);
    kg_html_table_end(html->out);
    if (table->rows.count < table->total)
        kg_markup(html->out, "<p class='more'>and %s more, which are only counted</p>",
                  kg_text_count(html->arena, table->total - table->rows.count));
    kg_markup(html->out, "</details>\n");
}

void kg_html_changes(const struct kg_html *html)
{
    if (html->tables.count)
        kg_markup(html->out, "<h2>What changed</h2>\n");
    for (size_t i = 0; i < html->tables.count; i++)
        write_table(html, &html->tables.items[i]);
}
