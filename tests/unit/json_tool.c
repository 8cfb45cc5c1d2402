/* Usage: json_tool            reads documents, each after a line with its size, from standard
 *                             input, and prints a line for each: its nodes, or `error`
 *        json_tool ROUNDS     loads each that many times and prints nothing, for timing */
#include <stdio.h>
#include <stdlib.h>

#include "validators/formats/json/json.h"

static void print_node(const struct kg_node *node)
{
    bool is_list = kg_node_is_list(node), is_map = kg_node_is_map(node);

    printf("[%u,%u,\"%s\",", node->line, node->column, kg_node_type_name(node));
    putchar(is_list || is_map ? '[' : '"');
    for (size_t i = 0; i < node->size; i++) {
        if (!is_list && !is_map) {
            printf("%02x", (uint8_t)node->text[i]);
            continue;
        }
        fputs(i ? "," : "", stdout);
        if (is_map) {
            print_node(&node->members[i].key);
            putchar(',');
        }
        print_node(is_map ? &node->members[i].value : &node->items[i]);
    }
    fputs(is_list || is_map ? "]]" : "\"]", stdout);
}

int main(int argc, char **argv)
{
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    struct kg_arena arena = { 0 };
    char header[32];

    while (fgets(header, sizeof header, stdin)) {
        size_t size = strtoul(header, NULL, 10);
        char *text = kg_memory_alloc(size ? size : 1, 1); /* exact, so that an overrun shows */
        enum kg_result result = KG_FAILED;
        struct kg_document document;
        struct kg_error err;

        size = fread(text, 1, size, stdin);
        for (long round = 0; round < rounds; round++) {
            kg_arena_reset(&arena);
            result =
                kg_json_load(text, size, (struct kg_json_options){ 0 }, &arena, &document, &err);
        }
        if (result != KG_OK) {
            puts("error");
        } else if (argc == 1) {
            print_node(document.root);
            putchar('\n');
        }
        free(text);
    }
    kg_arena_free(&arena);
    return 0;
}
