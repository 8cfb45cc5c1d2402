#include "validators/report/markup.h"

#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#include "validators/base/text.h"

static const char *entity_of(ucs4_t c)
{
    static const char *const entities[] = {
        ['&'] = "&amp;",  ['<'] = "&lt;",  ['>'] = "&gt;",   ['"'] = "&quot;",
        ['\''] = "&#39;", ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;",
    };
    return c < KG_COUNT(entities) ? entities[c] : NULL;
}

static void append_escaped(struct kg_buffer *out, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        ucs4_t c;
        int decoded = u8_mbtoucr(&c, (const uint8_t *)text, left);
        size_t size = decoded > 0 ? (size_t)decoded : 1;
        if (decoded > 0 && entity_of(c))
            kg_buffer_puts(out, entity_of(c));
        else if (decoded > 0 && !kg_text_is_control(c) && c != 0xfffe && c != 0xffff)
            kg_buffer_append(out, text, size);
        else if (size > 1)
            kg_buffer_printf(out, "\\u%04x", c);
        else
            kg_buffer_printf(out, "\\x%02x", (unsigned char)*text);
        text += size;
        left -= size;
    }
}

/* `conversion` is one whole specification, such as "%.1f". */
static void append_converted(struct kg_buffer *out, const char *conversion, va_list *arguments)
{
    char letter = conversion[strlen(conversion) - 1];

    if (strcmp(conversion, "%s") == 0) {
        const char *text = va_arg(*arguments, const char *);
        append_escaped(out, text ? text : "");
    } else if (letter == '%') {
        kg_buffer_putc(out, '%');
    } else if (letter == 'f' || letter == 'g') {
        kg_buffer_printf(out, conversion, va_arg(*arguments, double));
    } else if (!strchr("dux", letter)) {
        abort(); /* a format that the header rules out */
    } else if (strstr(conversion, "ll")) {
        kg_buffer_printf(out, conversion, va_arg(*arguments, long long));
    } else if (strpbrk(conversion, "lz")) {
        kg_buffer_printf(out, conversion, va_arg(*arguments, long));
    } else {
        kg_buffer_printf(out, conversion, va_arg(*arguments, int));
    }
}

void kg_markup(struct kg_buffer *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    for (const char *percent; (percent = strchr(format, '%'));) {
        char conversion[16] = { 0 };
        size_t length = 2 + strspn(percent + 1, "+-.0123456789lz");
        if (length >= sizeof conversion)
            abort();
        kg_buffer_append(out, format, (size_t)(percent - format));
        append_converted(out, memcpy(conversion, percent, length), &arguments);
        format = percent + length;
    }
    va_end(arguments);
    kg_buffer_puts(out, format);
}
