#include "validators/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void set(struct kg_error *err, uint32_t line, uint32_t column, const char *format,
                va_list arguments)
{
    struct kg_error made = { .line = line, .column = column };

    if (vsnprintf(made.message, sizeof made.message, format, arguments) >=
        (int)sizeof made.message) {
        /* The message is cut between words, since half of an identifier would get past the masking.
         */
        char *space = strrchr(made.message, ' ');
        *(space ? space : made.message) = '\0';
    }
    *err = made;
}

enum kg_result kg_error_set(struct kg_error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    set(err, 0, 0, format, arguments);
    va_end(arguments);
    return KG_FAILED;
}

enum kg_result kg_error_at(struct kg_error *err, uint32_t line, uint32_t column, const char *format,
                           ...)
{
    va_list arguments;

    va_start(arguments, format);
    set(err, line, column, format, arguments);
    va_end(arguments);
    return KG_FAILED;
}
