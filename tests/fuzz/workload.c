/* Each call of a log is a problem that can be described, or says why it is none. Line ends do not
 * change what is read. */
#include <string.h>

#include "tests/fuzz/target.h"
#include "validators/checkers/device_library/workload/log.h"

static enum kg_result read_log(struct bytes text, struct kg_arena *arena, struct kg_log *log)
{
    struct kg_stream stream = kg_stream_of_bytes(text.data, text.size);
    struct kg_error err;

    return kg_log_read(&stream, arena, log, &err);
}

static struct bytes with_crlf(struct bytes text, struct kg_arena *arena)
{
    char *copy = kg_arena_alloc(arena, text.size + 1, 2), *end = copy;

    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n' && (i == 0 || text.data[i - 1] != '\r'))
            *end++ = '\r';
        *end++ = text.data[i];
    }
    return (struct bytes){ copy, (size_t)(end - copy) };
}

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    struct kg_log log, other;
    enum kg_result result = read_log(input, arena, &log);

    REQUIRE(read_log(with_crlf(input, arena), arena, &other) == result);
    REQUIRE(log.lines.count == other.lines.count && log.other_lines == other.other_lines);
    for (size_t i = 0; i < log.lines.count; i++) {
        const struct kg_call *call = &log.lines.items[i].call->call,
                             *same = &other.lines.items[i].call->call;
        REQUIRE(log.lines.items[i].line == other.lines.items[i].line && call->kind == same->kind);
        if (call->kind != KG_CALL_GEMM) {
            REQUIRE(*call->why);
            continue;
        }
        REQUIRE(memcmp(&call->problem, &same->problem, sizeof call->problem) == 0);
        REQUIRE(*kg_problem_kind(&call->problem, arena) &&
                *kg_problem_sizes(&call->problem, arena));
        REQUIRE(kg_problem_operation(&call->problem) > KG_WORD_UNKNOWN);
    }
    return result == KG_OK;
}
