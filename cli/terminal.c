#include "cli/private.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "validators/base/clock.h"
#include "validators/base/text.h"
#include "validators/report/text.h"

static const double first_delay = 0.3, refresh_interval = 0.1;

enum kg_exit kg_terminal_complain(const char *format, ...)
{
    struct kg_arena arena = { 0 };
    struct kg_buffer line = { 0 };
    va_list arguments;

    va_start(arguments, format);
    const char *message = kg_arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    kg_text_report_defuse(
        &line, kg_arena_printf(&arena, "kernelgate: %s\n", kg_text_printable(&arena, message)));
    /* The escape sequence erases any progress line. */
    fprintf(stderr, "%s%s", kg_terminal_wants_colour(stderr) ? "\033[K" : "", line.data);
    kg_buffer_free(&line);
    kg_arena_free(&arena);
    return KG_EXIT_ERROR;
}

static bool is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) && !kg_text_equal(getenv("TERM"), "dumb");
}

bool kg_terminal_wants_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR");
    return is_terminal(stream) && !(no_colour && *no_colour);
}

enum kg_exit kg_terminal_write(struct kg_buffer *text, const char *path)
{
    FILE *file = path ? fopen(path, "w") : stdout;
    enum kg_exit status = KG_EXIT_PASSED;

    bool written = file && (!text->length || fwrite(text->data, text->length, 1, file) == 1);
    if (!file || (path ? fclose(file) : fflush(file)) != 0 || !written)
        status = kg_terminal_complain("writing %s: %m", path ? path : "standard output");
    kg_buffer_free(text);
    return status;
}

struct kg_progress kg_progress_start(void)
{
    return (struct kg_progress){ .due = kg_clock_monotonic() + first_delay,
                                 .enabled = is_terminal(stderr) };
}

void kg_progress_update(void *context, const char *stage, uint64_t done, uint64_t total)
{
    struct kg_progress *progress = context;

    if (!progress->enabled || total == 0 || kg_clock_monotonic() < progress->due)
        return;
    progress->due = kg_clock_monotonic() + refresh_interval;
    progress->shown = true;
    fprintf(stderr, "\r\033[K%s %" PRIu64 "%%", stage, done * 100 / total);
}

void kg_progress_show(struct kg_progress *progress, const char *stage)
{
    if (progress->enabled)
        fprintf(stderr, "\r\033[K%s\r", stage);
    progress->shown = progress->enabled;
}

void kg_progress_clear(struct kg_progress *progress)
{
    if (progress->shown)
        fputs("\r\033[K", stderr);
    progress->shown = false;
}
