/* The input is a pattern, a NUL and a text. Matches must move forward, and cut no character. */
#include "validators/formats/regex/regex.h"
#include "tests/fuzz/target.h"
#include "validators/base/text.h"

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    struct bytes pattern = next_part(&input, arena);
    struct kg_error err;

    struct kg_regex *regex = kg_regex_new(pattern.data, pattern.size, &err);
    if (!regex)
        return false;
    /* Callers' texts lie in larger blocks, and PCRE2's JIT reads whole words of them. */
    const char *text = kg_arena_strndup(arena, input.data, input.size);
    struct kg_regex_search search = { regex, .text = kg_regex_text_of(arena, text, input.size) };
    for (size_t end = 0, count = 0; kg_regex_next(&search) == KG_REGEX_MATCH; end = search.end) {
        REQUIRE(end <= search.start && search.start <= search.end);
        REQUIRE(search.end <= search.text.length && ++count <= 2 * search.text.length + 1);
        REQUIRE(kg_text_require_utf8(search.text.bytes + search.start, search.end - search.start,
                                     &err) == KG_OK);
    }
    kg_regex_search_free(&search);
    kg_regex_free(regex);
    return true;
}
