/* Reads {"files": {name: schema}, "groups": [{"schema", "tests": [{"data"}]}]} from standard input.
 * Prints a JSON line for each test: its items as [path, keyword], or why the schema is unusable. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "validators/formats/json/json.h"
#include "validators/formats/json_schema/schema.h"

static void collect(void *items, const struct kg_schema_item *item)
{
    json_array_append_new(items, json_pack("[ss]", item->path, item->keyword));
}

static void run_group(const struct kg_schema_file *files, size_t count, const struct kg_node *tests)
{
    struct kg_error err;
    struct kg_schema *schema = kg_schema_new(files, count, 0, &err);

    for (size_t i = 0; i < tests->size; i++) {
        const struct kg_node *data = kg_node_get(&tests->items[i], "data");
        json_t *result = json_array();
        if (!schema || kg_schema_validate(schema, data, collect, result, &err) != KG_OK) {
            json_decref(result);
            result = json_string(err.message);
        }
        json_dumpf(result, stdout, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
        putchar('\n');
        json_decref(result);
    }
    kg_schema_free(schema);
}

static void run_groups(const struct kg_node *others, const struct kg_node *groups,
                       struct kg_arena *arena)
{
    struct kg_schema_file *files = kg_arena_alloc(arena, others->size + 1, sizeof *files);

    for (size_t i = 0; i < others->size; i++)
        files[i + 1] = (struct kg_schema_file){ kg_node_text(arena, &others->members[i].key),
                                                &others->members[i].value };
    for (size_t i = 0; i < groups->size; i++) {
        files[0] = (struct kg_schema_file){ "main.json", kg_node_get(&groups->items[i], "schema") };
        run_group(files, others->size + 1, kg_node_get(&groups->items[i], "tests"));
    }
}

int main(void)
{
    struct kg_arena arena = { 0 };
    struct kg_document job;
    struct kg_error err;
    char *input = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&input, &capacity, '\0', stdin);
    bool loaded = length > 0 && kg_json_load(input, (size_t)length, (struct kg_json_options){ 0 },
                                             &arena, &job, &err) == KG_OK;

    if (loaded)
        run_groups(kg_node_get(job.root, "files"), kg_node_get(job.root, "groups"), &arena);
    free(input);
    kg_arena_free(&arena);
    return !loaded;
}
