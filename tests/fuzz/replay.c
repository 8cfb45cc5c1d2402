/* Usage: TARGET FILE...
 * Runs a target without libFuzzer, and prints "taken" or "refused" for each file. */
#include <stdio.h>

#include "tests/fuzz/target.h"
#include "validators/base/process.h"
#include "validators/input/tree.h"

int main(int argc, char **argv)
{
    struct kg_arena arena = { 0 };
    struct kg_buffer content = { 0 };
    struct kg_error err;

    kg_process_init();
    for (int i = 1; i < argc; i++) {
        struct kg_tree file = kg_tree_local(&arena, argv[i]);
        REQUIRE(kg_tree_read(&file, ".", UINT32_MAX, &content, &err) == KG_OK);
        struct bytes input = { kg_arena_copy(&arena, content.data, content.length),
                               content.length };
        puts(fuzz(input, &arena) ? "taken" : "refused");
        kg_arena_free(&arena);
    }
    kg_buffer_free(&content);
    return 0;
}
