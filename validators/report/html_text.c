#include "validators/report/html_text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "validators/base/clock.h"
#include "validators/base/text.h"

const char *kg_html_tone_class(enum kg_tone tone)
{
    static const char *const classes[] = {
        [KG_TONE_PLAIN] = "plain",     [KG_TONE_GOOD] = "good",       [KG_TONE_BAD] = "bad",
        [KG_TONE_WARNING] = "warning", [KG_TONE_WAITING] = "waiting",
    };
    return classes[tone];
}

void kg_html_badge(struct kg_buffer *out, enum kg_tone tone, const char *text)
{
    kg_markup(out, "<span class='badge %s'>%s</span>", kg_html_tone_class(tone), text);
}

void kg_html_prose(struct kg_buffer *out, const char *text)
{
    struct kg_arena arena = { 0 };

    for (bool is_code = false; text && *text; is_code = !is_code) {
        size_t length = strcspn(text, "`");
        kg_markup(out, is_code ? "<code>%s</code>" : "%s", kg_arena_strndup(&arena, text, length));
        text += length + (text[length] == '`');
    }
    kg_arena_free(&arena);
}

static size_t character_start(const char *text, size_t at)
{
    while (at > 0 && ((unsigned char)text[at] & 0xc0) == 0x80)
        at--;
    return at;
}

const char *kg_html_clip(struct kg_arena *arena, const char *text, size_t max_bytes)
{
    if (!text || strnlen(text, max_bytes + 1) <= max_bytes)
        return text;
    return kg_arena_printf(arena, "%.*s…", (int)character_start(text, max_bytes), text);
}

const char *kg_html_sentence(struct kg_arena *arena, const char *text)
{
    char *sentence = kg_arena_strdup(arena, kg_html_clip(arena, text, KG_HTML_PROSE_BYTES));

    *sentence = (char)toupper((unsigned char)*sentence);
    return sentence;
}

const char *kg_html_name(struct kg_arena *arena, const char *text)
{
    size_t length = text ? strlen(text) : 0, half = KG_HTML_NAME_BYTES / 2;

    if (length <= KG_HTML_NAME_BYTES)
        return text;
    return kg_arena_printf(arena, "%s%s", kg_html_clip(arena, text, half),
                           text + character_start(text, length - half));
}

const char *kg_html_commit(struct kg_arena *arena, const char *commit)
{
    enum { SHOWN_DIGITS = 10, SHOWN_BYTES = 24 };

    if (commit && strlen(commit) > SHOWN_DIGITS && !commit[strspn(commit, "0123456789abcdef")])
        return kg_arena_strndup(arena, commit, SHOWN_DIGITS);
    return kg_html_clip(arena, commit, SHOWN_BYTES);
}

const char *kg_html_percent(struct kg_arena *arena, double percent)
{
    if (isnan(percent))
        return "–";
    if (fabs(percent) >= 1e6 || (percent != 0 && fabs(percent) < 0.01))
        return kg_arena_printf(arena, "%.3g%%", percent);
    return kg_arena_printf(arena, "%.2f%%", percent);
}

const char *kg_html_date(struct kg_arena *arena, int64_t seconds)
{
    return kg_arena_printf(arena, "%.10s", kg_clock_format(arena, seconds));
}

const char *kg_html_time(struct kg_arena *arena, int64_t seconds)
{
    const char *full = kg_clock_format(arena, seconds);

    return kg_arena_printf(arena, "%.10s %.5s", full, strchr(full, 'T') + 1);
}

void kg_html_table_begin(struct kg_buffer *out, const char *label, const char *columns)
{
    struct kg_arena arena = { 0 };
    struct kg_texts names = kg_text_split(&arena, columns, "|");

    kg_markup(out,
              "<div class='scroll' role='group' tabindex='0' aria-label='%s'><table><thead><tr>",
              label);
    for (size_t i = 0; i < names.count; i++) {
        if (*names.items[i] == '#')
            kg_markup(out, "<th class='number'>%s</th>", names.items[i] + 1);
        else
            kg_markup(out, "<th>%s</th>", names.items[i]);
    }
    kg_markup(out, "</tr></thead><tbody>\n");
    kg_arena_free(&arena);
}

void kg_html_table_end(struct kg_buffer *out)
{
    kg_markup(out, "</tbody></table></div>\n");
}

void kg_html_fact(struct kg_buffer *out, const char *term, const char *value, const char *link)
{
    if (!value || !*value)
        return;
    if (link)
        kg_markup(out, "<div><dt>%s</dt><dd><a href='%s'>%s</a></dd></div>", term, link, value);
    else
        kg_markup(out, "<div><dt>%s</dt><dd>%s</dd></div>", term, value);
}

void kg_html_begin_document(struct kg_buffer *out, const char *title)
{
    kg_markup(out,
              "<!doctype html>\n<html lang='en'><head><meta charset='utf-8'>"
              "<meta name='viewport' content='width=device-width, initial-scale=1'>"
              "<title>%s · kernelgate</title>",
              title);
}
