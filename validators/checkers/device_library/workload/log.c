#include "validators/checkers/device_library/workload/log.h"

#include <string.h>

#include "validators/base/map.h"

/* A call is under 1,000 bytes, but a progress bar can fill a line before it. Its end is kept. */
enum { MAX_LINE_BYTES = 1 << 20, KEPT_OF_LONG_LINE = 1 << 16 };

struct reading {
    struct kg_log *log;
    struct kg_arena *arena, tables, scratch;
    struct kg_map by_text, by_content; /* by the hashes of those, to a kg_logged_call */
    struct kg_logged_call no_gemm;
    bool is_too_large;
};

static struct kg_logged_call *add_call(struct reading *reading, const struct kg_call *call,
                                       uint32_t line)
{
    struct kg_log *log = reading->log;
    const uint64_t key[] = { call->kind, call->is_rocblas,
                             call->kind == KG_CALL_UNREADABLE ? line : 0,
                             call->why ? kg_map_hash(call->why, strlen(call->why))
                                       : kg_map_hash(&call->problem, sizeof call->problem) };
    void **known = kg_map_slot(&reading->by_content, &reading->tables, key, sizeof key);

    if (*known)
        return *known;
    struct kg_logged_call logged = { *call, line, (uint32_t)log->calls.count };
    logged.call.why = kg_arena_strdup(reading->arena, call->why);
    *known = kg_arena_copy(reading->arena, &logged, sizeof logged);
    KG_PUSH(reading->arena, &log->calls, *known);
    reading->is_too_large |= log->calls.count > KG_MAX_LOG_CALLS;
    return *known;
}

/* A log repeats a few lines very often, so each text is read once. Gives whether it is a GEMM. */
static bool read_call(struct reading *reading, const char *text, size_t length, uint32_t line)
{
    uint64_t hash = kg_map_hash_long(text, length);
    struct kg_logged_call *logged = kg_map_find(&reading->by_text, &hash, sizeof hash);

    if (!logged) {
        kg_arena_reset(&reading->scratch);
        struct kg_call call =
            kg_call_read(kg_arena_strndup(&reading->scratch, text, length), &reading->scratch);
        logged = call.kind == KG_CALL_OTHER ? &reading->no_gemm : add_call(reading, &call, line);
        if (reading->by_text.count < KG_MAX_LOG_CALLS)
            *kg_map_slot(&reading->by_text, &reading->tables, &hash, sizeof hash) = logged;
    }
    if (logged == &reading->no_gemm)
        return false;
    if (reading->log->lines.count <= KG_MAX_LISTED_LINES)
        KG_PUSH(reading->arena, &reading->log->lines, (struct kg_log_line){ line, logged });
    return true;
}

/* Threads that write at once can put several calls on one line. */
static void read_line(struct reading *reading, const char *text, uint32_t line)
{
    bool has_gemm = false;

    text += kg_text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    text += strspn(text, " \t\r");
    for (const char *call = *text == '#' ? NULL : kg_call_find(text), *next; call; call = next) {
        next = kg_call_find(call + 1);
        has_gemm |= read_call(reading, call, next ? (size_t)(next - call) : strlen(call), line);
    }
    reading->log->other_lines += *text && !has_gemm;
}

/* Appends the next line, with a space for each NUL. False at the end of the file. */
static bool take_line(struct kg_stream *stream, struct kg_buffer *text)
{
    bool has_line = false;

    for (const uint8_t *end = NULL; !end && kg_stream_need(stream, 1); has_line = true) {
        end = memchr(stream->next, '\n', (size_t)(stream->end - stream->next));
        size_t length = (size_t)((end ? end : stream->end) - stream->next);
        if (text->length > MAX_LINE_BYTES) {
            memmove(text->data, text->data + text->length - KEPT_OF_LONG_LINE, KEPT_OF_LONG_LINE);
            kg_buffer_truncate(text, KEPT_OF_LONG_LINE);
        }
        kg_buffer_append(text, stream->next, length);
        for (char *stop = text->data + text->length, *nul = stop - length;
             (nul = memchr(nul, '\0', (size_t)(stop - nul)));)
            *nul = ' ';
        stream->next += length + (end != NULL);
    }
    return has_line;
}

/* As in a shell, a backslash at the end of a command continues it. */
static bool continues(struct kg_buffer *text, size_t from)
{
    size_t length = text->length - (text->length > from && text->data[text->length - 1] == '\r');

    if (length <= from || text->data[length - 1] != '\\' ||
        (from == 0 && !strstr(text->data, "-bench")))
        return false;
    text->data[length - 1] = ' ';
    return true;
}

static const char *likely_cause(struct kg_stream *stream)
{
    static const struct {
        const char *start, *cause;
    } signs[] = {
        { "\xff\xfe", "it is UTF-16; save it as UTF-8" },
        { "\xfe\xff", "it is UTF-16; save it as UTF-8" },
        { "\x1f\x8b", "it is compressed; unpack it" },
        { "\x28\xb5", "it is compressed; unpack it" },
        { "\xfd\x37", "it is compressed; unpack it" },
    };

    for (size_t i = 0; i < KG_COUNT(signs) && kg_stream_need(stream, 2); i++) {
        if (memcmp(stream->next, signs[i].start, 2) == 0)
            return signs[i].cause;
    }
    return "record it with HIPBLASLT_LOG_MASK=32 or ROCBLAS_LAYER=2";
}

enum kg_result kg_log_read(struct kg_stream *stream, struct kg_arena *arena, struct kg_log *log,
                           struct kg_error *err)
{
    struct reading reading = { log, .arena = arena };
    const char *cause = likely_cause(stream);
    struct kg_buffer text = { 0 };

    *log = (struct kg_log){ 0 };
    for (uint32_t line = 1; !reading.is_too_large && take_line(stream, &text); line++) {
        uint32_t first = line;
        for (size_t from = 0;
             continues(&text, from) && (from = text.length, take_line(stream, &text));)
            line++;
        read_line(&reading, text.data, first);
        kg_buffer_truncate(&text, 0);
    }
    kg_buffer_free(&text);
    kg_arena_free(&reading.tables);
    kg_arena_free(&reading.scratch);
    if (log->lines.count > KG_MAX_LISTED_LINES) {
        log->lines.count = 0;
        for (size_t i = 0; i < log->calls.count; i++)
            KG_PUSH(arena, &log->lines,
                    (struct kg_log_line){ log->calls.items[i]->line, log->calls.items[i] });
    }
    if (stream->state != KG_STREAM_OK)
        return kg_error_set(err, "%s", stream->failure.message);
    if (reading.is_too_large)
        return kg_error_set(err, "it has over %d different GEMMs; split it", KG_MAX_LOG_CALLS);
    return log->calls.count
               ? KG_OK
               : kg_error_set(err, "it has no GEMM of hipBLASLt or rocBLAS: %s", cause);
}
