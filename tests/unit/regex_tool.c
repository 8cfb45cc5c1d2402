/* Reads a JSON list of [pattern, text] from standard input, and prints a JSON line for each: the
 * byte offsets of its matches, "error" or "gave up". */
#include <stdio.h>

#include "validators/formats/json/json.h"
#include "validators/formats/regex/regex.h"

static void print_matches(const struct kg_node *pattern, const struct kg_node *text,
                          struct kg_arena *arena)
{
    struct kg_error err;
    struct kg_regex *regex = kg_regex_new(pattern->text, pattern->size, &err);
    struct kg_regex_search search = { .regex = regex,
                                      .text = kg_regex_text_of(arena, text->text, text->size) };
    struct kg_buffer spans = { 0 };
    enum kg_regex_outcome outcome = KG_REGEX_NO_MATCH;

    while (regex && (outcome = kg_regex_next(&search)) == KG_REGEX_MATCH)
        kg_buffer_printf(&spans, ",[%zu,%zu]", search.start, search.end);
    if (!regex || outcome == KG_REGEX_GAVE_UP)
        puts(regex ? "\"gave up\"" : "\"error\"");
    else
        printf("[%s]\n", spans.length ? spans.data + 1 : "");
    kg_buffer_free(&spans);
    kg_regex_search_free(&search);
    kg_regex_free(regex);
}

int main(void)
{
    struct kg_arena arena = { 0 };
    struct kg_buffer input = { 0 };
    struct kg_document cases;
    struct kg_error err;

    for (size_t got; (got = fread(kg_buffer_reserve(&input, BUFSIZ), 1, BUFSIZ, stdin)) > 0;)
        input.length += got;
    enum kg_result result =
        kg_json_load(input.data, input.length, (struct kg_json_options){ 0 }, &arena, &cases, &err);
    for (size_t i = 0; result == KG_OK && i < cases.root->size; i++)
        print_matches(&cases.root->items[i].items[0], &cases.root->items[i].items[1], &arena);
    kg_buffer_free(&input);
    kg_arena_free(&arena);
    return result != KG_OK;
}
