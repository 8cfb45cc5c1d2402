#include "validators/formats/regex/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistr.h>

#include "validators/base/ascii.h"
#include "validators/formats/regex/private.h"

enum {
    MAX_PATTERN_BYTES = 1 << 20, /* far past what PCRE2 can compile */
    CALLOUT_STEPS = 10,          /* beside one for each byte moved over */
    /* A repeated group keeps a frame for each turn. Pages are touched only as they are needed. */
    BASE_STACK_BYTES = 8 << 20,
    STACK_BYTES_PER_BYTE = 64,
    MAX_STACK_BYTES = 1 << 30,
    /* Steps miss the scan of a long counted repeat that fails, so processor time backs them up. */
    STEPS_BETWEEN_CLOCKS = 1 << 15,
    SPARE_SECONDS = 2,
    SLOWEST_STEPS_PER_SECOND = 100000000,
};

struct kg_regex {
    pcre2_code *code;
};

struct kg_regex_matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;   /* NULL until PCRE2's own proves too small */
    size_t attempt, position; /* at the latest callout */
    uint64_t next_clock;      /* in steps */
    double clock, seconds;    /* the latest reading in this call, or 0; the time counted so far */
    bool matched, gave_up;
};

static void *allocated(void *block)
{
    if (!block)
        kg_memory_exhausted();
    return block;
}

static pcre2_code *compile(const struct kg_buffer *pattern, bool ascii, struct kg_error *err)
{
    pcre2_compile_context *context = allocated(pcre2_compile_context_create(NULL));
    uint32_t options =
        PCRE2_UTF | PCRE2_ALT_CIRCUMFLEX | PCRE2_NEVER_BACKSLASH_C | (ascii ? 0 : PCRE2_UCP);
    PCRE2_SIZE offset;
    int cause;

    pcre2_set_newline(context, PCRE2_NEWLINE_LF);
    pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern->data, pattern->length, options, &cause,
                                     &offset, context);
    pcre2_compile_context_free(context);
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(cause, message, sizeof message);
        kg_error_set(err, "%s", (const char *)message);
    }
    return code;
}

struct kg_regex *kg_regex_new(const char *pattern, size_t length, struct kg_error *err)
{
    struct kg_buffer rewritten = { 0 };
    pcre2_code *code = NULL;
    bool ascii;

    if (length > MAX_PATTERN_BYTES)
        kg_error_set(err, "regular expression is too large");
    else if (kg_regex_rewrite(pattern, length, &rewritten, &ascii, err) == KG_OK)
        code = compile(&rewritten, ascii, err);
    kg_buffer_free(&rewritten);
    if (!code)
        return NULL;
    /* Where this fails, PCRE2 interprets the pattern. */
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);

    struct kg_regex *regex = kg_memory_alloc(1, sizeof *regex);
    regex->code = code;
    return regex;
}

void kg_regex_free(struct kg_regex *regex)
{
    if (regex)
        pcre2_code_free(regex->code);
    free(regex);
}

struct kg_regex_text kg_regex_text_of(struct kg_arena *arena, const char *bytes, size_t length)
{
    if (length == 0)
        return (struct kg_regex_text){ "", 0 };

    const uint8_t *at = (const uint8_t *)bytes, *end = at + length;
    size_t kept = 0;
    if (kg_ascii_only(bytes, length) || !u8_check(at, length))
        return (struct kg_regex_text){ bytes, length };

    char *copy = kg_arena_alloc(arena, length + 1, 1);
    while (at < end) {
        const uint8_t *bad = u8_check(at, (size_t)(end - at));
        size_t good = (size_t)((bad ? bad : end) - at);
        memcpy(copy + kept, at, good);
        kept += good;
        at = bad ? bad + 1 : end;
    }
    return (struct kg_regex_text){ copy, kept };
}

static size_t longest_capture(const pcre2_callout_block *block)
{
    size_t longest = 0;

    for (size_t i = 1; i < block->capture_top; i++) {
        size_t start = block->offset_vector[2 * i], end = block->offset_vector[2 * i + 1];
        if (end != PCRE2_UNSET && end > start && end - start > longest)
            longest = end - start;
    }
    return longest;
}

static bool is_out_of_time(struct kg_regex_matcher *matcher, uint64_t steps)
{
    struct timespec time;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    double now = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    if (matcher->clock > 0)
        matcher->seconds += now - matcher->clock;
    matcher->clock = now;
    matcher->next_clock = steps + STEPS_BETWEEN_CLOCKS;
    return matcher->seconds > SPARE_SECONDS + (double)steps / SLOWEST_STEPS_PER_SECOND;
}

static int meter(pcre2_callout_block *block, void *context)
{
    struct kg_regex_search *search = context;
    struct kg_regex_matcher *matcher = search->matcher;
    size_t here = block->current_position;
    size_t before = block->start_match == matcher->attempt ? matcher->position : block->start_match;

    matcher->attempt = block->start_match;
    matcher->position = here;
    search->steps += CALLOUT_STEPS + (here > before ? here - before : before - here);
    if (block->callout_number == KG_REGEX_BACKREFERENCE_CALLOUT)
        search->steps += longest_capture(block);
    if (search->steps > KG_REGEX_BASE_STEPS + KG_REGEX_STEPS_PER_BYTE * search->text.length ||
        (search->steps > matcher->next_clock && is_out_of_time(matcher, search->steps)))
        return PCRE2_ERROR_CALLOUT;
    return 0;
}

static struct kg_regex_matcher *new_matcher(void)
{
    struct kg_regex_matcher *matcher = kg_memory_alloc(1, sizeof *matcher);

    matcher->data = allocated(pcre2_match_data_create(1, NULL));
    matcher->context = allocated(pcre2_match_context_create(NULL));
    matcher->next_clock = STEPS_BETWEEN_CLOCKS;
    pcre2_set_match_limit(matcher->context, UINT32_MAX); /* the meter's job */
    pcre2_set_heap_limit(matcher->context, MAX_STACK_BYTES / 1024);
    return matcher;
}

static bool enlarge_stack(struct kg_regex_matcher *matcher, size_t length)
{
    size_t bytes = BASE_STACK_BYTES + STACK_BYTES_PER_BYTE * length;

    if (matcher->stack)
        return false;
    matcher->stack = pcre2_jit_stack_create(
        BASE_STACK_BYTES, bytes < MAX_STACK_BYTES ? bytes : MAX_STACK_BYTES, NULL);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    return matcher->stack != NULL;
}

static int match(struct kg_regex_search *search)
{
    struct kg_regex_matcher *matcher = search->matcher;
    bool after_empty = matcher->matched && search->start == search->from;

    matcher->attempt = matcher->position = search->from;
    matcher->clock = 0;
    pcre2_set_callout(matcher->context, meter, search);
    return pcre2_match(search->regex->code, (PCRE2_SPTR)search->text.bytes, search->text.length,
                       search->from,
                       PCRE2_NO_UTF_CHECK | (after_empty ? PCRE2_NOTEMPTY_ATSTART : 0),
                       matcher->data, matcher->context);
}

enum kg_regex_outcome kg_regex_next(struct kg_regex_search *search)
{
    if (!search->matcher)
        search->matcher = new_matcher();

    struct kg_regex_matcher *matcher = search->matcher;
    if (matcher->gave_up)
        return KG_REGEX_GAVE_UP;
    if (search->from > search->text.length)
        return KG_REGEX_NO_MATCH;

    int status = match(search);
    if (status == PCRE2_ERROR_JIT_STACKLIMIT && enlarge_stack(matcher, search->text.length))
        status = match(search);
    if (status == PCRE2_ERROR_NOMATCH)
        return KG_REGEX_NO_MATCH;
    if (status < 0) {
        matcher->gave_up = true;
        return KG_REGEX_GAVE_UP;
    }
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(matcher->data);
    search->start = offsets[0];
    search->from = search->end = offsets[1];
    matcher->matched = true;
    return KG_REGEX_MATCH;
}

void kg_regex_search_free(struct kg_regex_search *search)
{
    if (!search->matcher)
        return;
    pcre2_match_data_free(search->matcher->data);
    pcre2_match_context_free(search->matcher->context);
    pcre2_jit_stack_free(search->matcher->stack);
    free(search->matcher);
    search->matcher = NULL;
}

enum kg_regex_outcome kg_regex_test(const struct kg_regex *regex, struct kg_regex_text text)
{
    struct kg_regex_search search = { .regex = regex, .text = text };
    enum kg_regex_outcome outcome = kg_regex_next(&search);

    kg_regex_search_free(&search);
    return outcome;
}
