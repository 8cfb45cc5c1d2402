/* The input is a schema, a YAML instance and a schema that the first can refer to, NUL between.
 * Under `not`, where evaluation lists nothing and stops early, the verdict must be the opposite. */
#include <string.h>

#include "tests/fuzz/target.h"
#include "validators/formats/json/json.h"
#include "validators/formats/json_schema/schema.h"
#include "validators/formats/yaml/yaml.h"

enum { MAIN, COMMON, NEGATION, FILES };
enum verdict { UNUSABLE, VALID, INVALID };

static const struct kg_node *json_of(struct bytes text, struct kg_arena *arena)
{
    struct kg_document document;
    struct kg_error err;

    enum kg_result result =
        kg_json_load(text.data, text.size, (struct kg_json_options){ 0 }, arena, &document, &err);
    return result == KG_OK ? document.root : NULL;
}

static void note(void *verdict, const struct kg_schema_item *item)
{
    REQUIRE(item->node && *item->keyword);
    REQUIRE(strncmp(item->message, item->path, strlen(item->path)) == 0);
    *(enum verdict *)verdict = INVALID;
}

static enum verdict judge(const struct kg_schema_file *files, size_t index,
                          const struct kg_node *instance)
{
    enum verdict verdict = VALID;
    struct kg_error err;

    /* The negation comes last, and is out of the main schema's sight. */
    struct kg_schema *schema = kg_schema_new(files, index == MAIN ? NEGATION : FILES, index, &err);
    if (!schema || kg_schema_validate(schema, instance, note, &verdict, &err) != KG_OK)
        verdict = UNUSABLE;
    kg_schema_free(schema);
    return verdict;
}

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    static const char negation[] = "{\"not\": {\"$ref\": \"main.json\"}}";
    struct kg_yaml_options options = { .dialect = KG_YAML_PYYAML, .max_nodes = 10000 };
    struct kg_schema_file files[FILES];
    struct kg_document instance;
    struct kg_error err;

    files[MAIN] = (struct kg_schema_file){ "main.json", json_of(next_part(&input, arena), arena) };
    struct bytes yaml = next_part(&input, arena);
    if (!files[MAIN].root ||
        kg_yaml_load(yaml.data, yaml.size, options, arena, &instance, &err) != KG_OK)
        return false;
    files[COMMON] = (struct kg_schema_file){ "common.json", json_of(input, arena) };
    files[NEGATION] =
        (struct kg_schema_file){ "negation.json",
                                 json_of((struct bytes){ negation, strlen(negation) }, arena) };

    enum verdict verdict = judge(files, MAIN, instance.root);
    REQUIRE(verdict == UNUSABLE || verdict != judge(files, NEGATION, instance.root));
    return verdict == VALID;
}
