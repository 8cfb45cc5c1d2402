#include "validators/report/html.h"

#include <inttypes.h>

#include "validators/report/private.h"

void kg_html_timing_sentences(const struct kg_html *html)
{
    struct kg_texts sentences = kg_timing_sentences(html->report->timing, html->arena);

    kg_markup(html->out, "<p class='note lead'>%s</p>\n",
              kg_html_clip(html->arena, kg_text_join(html->arena, &sentences, " "),
                           4 * (size_t)KG_HTML_PROSE_BYTES));
}

static void write_row(const struct kg_html *html, const struct kg_timed_series *series)
{
    static const enum kg_tone tones[KG_VERDICTS] = {
        [KG_VERDICT_SLOWER] = KG_TONE_BAD, [KG_VERDICT_FASTER] = KG_TONE_GOOD
    };
    struct kg_timing_cells cells = kg_timing_cells(series, html->arena);
    const char *name = kg_html_name(html->arena, kg_timing_label(series, html->arena));

    kg_markup(html->out, "<tr><td class='name'>");
    if (html->context && series->base_series)
        kg_markup(html->out, "<a href='/series/%" PRId64 "'>%s</a>", series->base_series, name);
    else
        kg_markup(html->out, "%s", name);
    kg_markup(html->out, "</td><td>");
    kg_html_badge(html->out, tones[series->judgement.verdict],
                  kg_verdict_names[series->judgement.verdict]);
    kg_markup(html->out,
              "</td><td class='number'>%s</td><td class='number'>%s</td>"
              "<td class='number'>%s</td><td class='number'>%s</td></tr>\n",
              cells.ratio, cells.limit, cells.before, cells.after);
}

void kg_html_timing_table(const struct kg_html *html, const struct kg_timed_series *series,
                          size_t count)
{
    kg_html_table_begin(html->out, "Times, slowest first",
                        "Series|Verdict|#Ratio|#Limit|#Before|#After");
    for (size_t i = 0; i < count; i++)
        write_row(html, &series[i]);
    kg_html_table_end(html->out);
}

void kg_html_timing(const struct kg_html *html)
{
    const struct kg_timing *timing = html->report->timing;

    if (!timing)
        return;
    struct kg_timed_list digest = kg_timing_digest(&timing->series, html->arena);
    int64_t left_out = kg_timing_left_out(timing, digest.count);

    kg_markup(html->out, "<h2>Times</h2>\n");
    kg_html_timing_sentences(html);
    if (digest.count == 0)
        return;
    kg_markup(html->out, "<div class='card tally'>");
    kg_html_timing_table(html, digest.items, digest.count);
    if (left_out > 0 && html->context)
        kg_markup(html->out,
                  "<p class='more'><a href='/runs/%" PRId64 "/comparison'>and %s more</a></p>",
                  html->report->run->id, kg_text_count(html->arena, (size_t)left_out));
    else if (left_out > 0)
        kg_markup(html->out, "<p class='more'>and %s more</p>",
                  kg_text_count(html->arena, (size_t)left_out));
    kg_markup(html->out, "</div>\n");
}
