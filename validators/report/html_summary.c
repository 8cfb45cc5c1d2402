/* What each checker's summary says, for people. */
#include <math.h>
#include <string.h>

#include "validators/report/html.h"

enum { NAMES_SHOWN = 40, FILES_SHOWN = 100 };

struct figure {
    const char *checker; /* NULL for any that has the key */
    const char *key, *label;
    bool unless_zero;
};

static const struct figure figures[] = {
    { NULL, "files", "Files", false },
    { "tensile-logic", "total", "Solutions", false },
    { NULL, "keep", "Kept", false },
    { NULL, "reject", "Rejected", false },
    { NULL, "known_bug_skips", "Known bugs skipped", true },
    { NULL, "stale_known_bugs", "Stale known bugs", true },
    { NULL, "chip_id_failures", "Chip-ID failures", true },
    { NULL, "experimental_skips", "Experimental files skipped", true },
    { NULL, "libraries", "Libraries", false },
    { NULL, "rows", "Index rows", false },
    { NULL, "solutions", "Solutions", true },
    { NULL, "metadata_match", "Metadata matches", false },
    { NULL, "code_objects_match", "Code objects match", false },
    { NULL, "lazy_count_match", "Masters match", false },
    { NULL, "archs", "Architectures", false },
    { "benchmark-noise", "total", "Entries", false },
    { NULL, "noisy", "Noisy", false },
    { NULL, "unmeasured", "Unmeasured", true },
    { NULL, "skipped", "Skipped", true },
    { NULL, "families", "Families", false },
    { NULL, "versions", "Versions", false },
    { NULL, "results", "Result files", false },
    { NULL, "scanned", "Files scanned", false },
};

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

    if (json_object_size(report->summary) == 0)
        return;
    kg_markup(html->out, "<dl class='figures'>");
    for (const struct figure *figure = figures; figure < figures + KG_COUNT(figures); figure++) {
        const json_t *value = json_object_get(report->summary, figure->key);
        size_t count = (size_t)json_integer_value(value);
        if (figure->checker && strcmp(figure->checker, report->checker) != 0)
            continue;
        if (json_is_array(value))
            write_names(html, figure->label, value);
        else if (json_is_boolean(value))
            kg_html_fact(html->out, figure->label, json_is_true(value) ? "Yes" : "No", NULL);
        else if (json_is_integer(value) && (count || !figure->unless_zero))
            kg_html_fact(html->out, figure->label, kg_html_count(html->arena, count), NULL);
    }
    kg_markup(html->out, "</dl>");
}

struct noise_row {
    const char *name;
    const json_t *figures;
};

static double number_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    return json_is_number(value) ? json_number_value(value) : NAN;
}

static int noisiest_first(const void *left, const void *right)
{
    const struct noise_row *a = left, *b = right;
    double noisy_a = number_in(a->figures, "noisy"), noisy_b = number_in(b->figures, "noisy");
    int order = (noisy_a < noisy_b) - (noisy_a > noisy_b);

    return order ? order : strcmp(a->name, b->name);
}

static void write_noise_row(const struct kg_html *html, const struct noise_row *row)
{
    static const char *const percentages[] = { "mean", "median", "max", "threshold" };
    json_int_t noisy = json_integer_value(json_object_get(row->figures, "noisy"));
    json_int_t total = json_integer_value(json_object_get(row->figures, "total"));

    kg_markup(html->out, "<tr><td class='name'><code>%s</code></td><td>",
              kg_html_name(html->arena, row->name));
    kg_html_badge(html->out, noisy ? KG_TONE_WARNING : KG_TONE_PLAIN,
                  kg_arena_printf(html->arena, "%lld of %lld", noisy, total));
    kg_markup(html->out, "</td>");
    for (size_t i = 0; i < KG_COUNT(percentages); i++)
        kg_markup(html->out, "<td class='number'>%s</td>",
                  kg_html_percent(html->arena, number_in(row->figures, percentages[i])));
    kg_markup(html->out, "</tr>\n");
}

void kg_html_summary_table(const struct kg_html *html)
{
    json_t *per_file = json_object_get(html->report->summary, "per_file"), *item;
    /* It follows the findings, which may have filled the page. */
    size_t until_bytes = html->out->length + KG_HTML_FULL_BYTES / 5, shown = 0;
    KG_VECTOR(struct noise_row) rows = { 0 };
    const char *name;

    json_object_foreach(per_file, name, item)
    {
        KG_PUSH(html->arena, &rows, (struct noise_row){ name, item });
    }
    if (rows.count == 0)
        return;
    KG_SORT(&rows, noisiest_first);
    kg_markup(html->out, "<h2>Noise by file</h2><div class='card'>");
    kg_html_table_begin(html->out, "Noise by file", "File|Noisy|#Mean|#Median|#Max|#Threshold");
    for (; shown < rows.count && shown < FILES_SHOWN && html->out->length < until_bytes; shown++)
        write_noise_row(html, &rows.items[shown]);
    kg_html_table_end(html->out);
    if (shown < rows.count)
        kg_markup(html->out, "<p class='more'>and %s more, which the JSON report lists</p>",
                  kg_html_count(html->arena, rows.count - shown));
    kg_markup(html->out, "</div>\n");
}
