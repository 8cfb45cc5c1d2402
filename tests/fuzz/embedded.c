/* The input is a file of an NKI dataset. The text that is taken from it must be fit to search. */
#include <string.h>

#include "tests/fuzz/target.h"
#include "validators/checkers/nki_dataset/hygiene/private.h"

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    struct kg_buffer data = { (char *)input.data, .length = input.size }, text = { 0 };
    struct kg_nki_strings strings = { 0 };
    struct kg_error err;

    (void)arena;
    kg_nki_extract_strings(&data, &strings);
    REQUIRE(kg_text_require_utf8(strings.certain.data, strings.certain.length, &err) == KG_OK);
    kg_nki_printable_bytes(&data, &text);
    REQUIRE(text.length == data.length && !memchr(text.data, '\0', text.length));
    if (data.length)
        kg_nki_could_be_chance(&data, data.length / 4, data.length / 2);
    if (kg_nki_is_wide_text(&data))
        kg_nki_wide_to_utf8(&data, &text);
    kg_buffer_free(&text);
    kg_buffer_free(&strings.certain);
    kg_buffer_free(&strings.likely);
    return kg_nki_is_binary(&data);
}
