#include "server/log.h"

#include <stdio.h>

#include "validators/base/clock.h"
#include "validators/base/text.h"

void kg_log(const char *format, ...)
{
    struct kg_arena arena = { 0 };
    va_list arguments;

    va_start(arguments, format);
    const char *message = kg_arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s %s\n", kg_clock_format(&arena, kg_clock_now()),
            kg_text_printable(&arena, message));
    kg_arena_free(&arena);
}
