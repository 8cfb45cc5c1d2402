#include "validators/checkers/tensile_logic/tables.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/asset.h"
#include "validators/formats/yaml/yaml.h"

extern const struct kg_asset kg_tensile_logic_assets[];

/* A hundred times the built-in file. */
enum { MAX_FILE_BYTES = 1 << 20 };
/* Three such numbers multiply without overflow. */
enum { MAX_NUMBER = 1 << 20 };

struct reader {
    struct kg_logic_tables *tables;
    struct kg_arena *arena;
};

static bool read_number(const json_t *json, int64_t min, int64_t *number)
{
    *number = json_integer_value(json);
    return json_is_integer(json) && *number >= min && *number <= MAX_NUMBER;
}

static bool read_numbers(const json_t *list, size_t count, int64_t min, int64_t *numbers)
{
    bool valid = json_is_array(list) && json_array_size(list) == count;

    for (size_t i = 0; valid && i < count; i++)
        valid = read_number(json_array_get(list, i), min, &numbers[i]);
    return valid;
}

static bool read_texts(struct reader *reader, const json_t *list, struct kg_texts *texts)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        if (!text)
            return false;
        KG_PUSH(reader->arena, texts, kg_arena_strdup(reader->arena, text));
    }
    return json_is_array(list);
}

static bool read_isas(struct reader *reader, json_t *json, void *unused)
{
    const char *name;
    json_t *row, *version;
    int mfma, smfma, wmma, swmmac;

    (void)unused;
    json_object_foreach(json, name, row)
    {
        if (json_unpack(row, "{so sb sb sb sb}", "isa", &version, "mfma", &mfma, "smfma", &smfma,
                        "wmma", &wmma, "swmmac", &swmmac) != 0)
            return false;
        struct kg_logic_isa isa = {
            kg_arena_strdup(reader->arena, name), { 0 }, mfma, smfma, wmma, swmmac
        };
        if (!read_numbers(version, KG_LOGIC_ISA_PARTS, 0, isa.version))
            return false;
        KG_PUSH(reader->arena, &reader->tables->isas, isa);
    }
    return json_is_object(json);
}

static bool read_chip_ids(struct reader *reader, json_t *json, void *map)
{
    const char *name;
    json_t *row;

    json_object_foreach(json, name, row)
    {
        struct kg_logic_chip_ids *ids = kg_arena_alloc(reader->arena, 1, sizeof *ids);
        if (!read_texts(reader, json_object_get(row, "default"), &ids->defaults) ||
            !read_texts(reader, json_object_get(row, "variant"), &ids->variants))
            return false;
        kg_map_put(map, reader->arena, name, ids);
    }
    return json_is_object(json);
}

static bool read_data_types(struct reader *reader, json_t *json, void *unused)
{
    (void)unused;
    for (size_t i = 0; i < json_array_size(json); i++) {
        const char *name, *code;
        json_int_t index;
        if (json_unpack(json_array_get(json, i), "{sI ss ss}", "index", &index, "name", &name,
                        "code", &code) != 0)
            return false;
        KG_PUSH(reader->arena, &reader->tables->data_types,
                (struct kg_logic_data_type){ index, kg_arena_strdup(reader->arena, name),
                                             kg_arena_strdup(reader->arena, code) });
    }
    return json_is_array(json);
}

static bool read_shapes(struct reader *reader, json_t *json, void *into)
{
    struct kg_logic_shapes *shapes = into;

    shapes->count = json_array_size(json);
    shapes->items = kg_arena_alloc(reader->arena, shapes->count, sizeof *shapes->items);
    for (size_t i = 0; i < shapes->count; i++) {
        if (!read_numbers(json_array_get(json, i), KG_LOGIC_SHAPE_PARTS, 1, shapes->items[i]))
            return false;
    }
    return json_is_array(json);
}

static bool read_shapes_by_type(struct reader *reader, json_t *json, void *map)
{
    const char *codes;
    json_t *list;

    json_object_foreach(json, codes, list)
    {
        struct kg_logic_shapes *shapes = kg_arena_alloc(reader->arena, 1, sizeof *shapes);
        if (!read_shapes(reader, list, shapes))
            return false;
        kg_map_put(map, reader->arena, codes, shapes);
    }
    return json_is_object(json);
}

static bool read_work_group(struct reader *reader, json_t *json, void *unused)
{
    struct kg_logic_tables *tables = reader->tables;
    const json_t *third = json_object_get(json, "third");
    size_t count = json_array_size(third);

    (void)unused;
    tables->work_group_depths.items = kg_arena_alloc(reader->arena, count, sizeof(int64_t));
    tables->work_group_depths.count = tables->work_group_depths.capacity = count;
    return read_number(json_object_get(json, "threads_step"), 1, &tables->threads_step) &&
           read_number(json_object_get(json, "threads_max"), 1, &tables->threads_max) &&
           read_numbers(third, count, 1, tables->work_group_depths.items);
}

static bool read_value_types(struct reader *reader, json_t *json, void *unused)
{
    static const char *const names[] = {
        [KG_BOOL] = "boolean", [KG_INT] = "integer", [KG_FLOAT] = "float"
    };

    (void)unused;
    for (enum kg_type type = KG_BOOL; type <= KG_FLOAT; type++) {
        struct kg_texts keys = { 0 };
        if (!read_texts(reader, json_object_get(json, names[type]), &keys))
            return false;
        for (size_t i = 0, slot; i < keys.count; i++) {
            if (!kg_logic_keys_add(&reader->tables->keys, keys.items[i], &slot))
                return false;
            KG_PUSH(reader->arena, &reader->tables->typed_keys,
                    (struct kg_logic_typed_key){ slot, type });
        }
    }
    return json_object_size(json) == KG_FLOAT - KG_BOOL + 1;
}

/* The defaults stand in for values of a YAML file, and JSON is YAML. */
static bool read_mapping_defaults(struct reader *reader, json_t *json, void *unused)
{
    struct kg_logic_tables *tables = reader->tables;
    char *text = json_is_object(json) ? json_dumps(json, 0) : NULL;
    struct kg_yaml_options options = { .dialect = KG_YAML_TENSILE };
    struct kg_document document;
    struct kg_error err;

    (void)unused;
    bool valid =
        text && kg_yaml_load(text, strlen(text), options, reader->arena, &document, &err) == KG_OK;
    free(text);
    tables->mapping_defaults =
        kg_arena_alloc(reader->arena, tables->keys.count, sizeof *tables->mapping_defaults);
    if (valid)
        kg_logic_keys_gather(&tables->keys, document.root, tables->mapping_defaults);
    return valid;
}

static enum kg_result read_sections(struct reader *reader, const json_t *root, struct kg_error *err)
{
    static const char shapes[] = "a list of [M, N, K, B], all positive";
    static const char by_type[] = "an object that gives type codes a list of [M, N, K, B]";
    struct kg_logic_tables *tables = reader->tables;
    const struct {
        const char *name;
        bool (*read)(struct reader *reader, json_t *json, void *into);
        void *into;
        const char *form;
    } sections[] = {
        { "isas", read_isas, NULL,
          "an object of {isa: 3 integers; mfma, smfma, wmma, swmmac: booleans}" },
        { "chip_ids", read_chip_ids, &tables->chip_ids,
          "an object of {default, variant: lists of strings}" },
        { "data_types", read_data_types, NULL, "a list of {index: integer; name, code: strings}" },
        { "known_shapes", read_shapes, &tables->known_shapes, shapes },
        { "mfma", read_shapes_by_type, &tables->mfma, by_type },
        { "mfma_bf16_1k", read_shapes, &tables->mfma_bf16_1k, shapes },
        { "smfma", read_shapes_by_type, &tables->smfma, by_type },
        { "wmma", read_shapes, &tables->wmma, shapes },
        { "swmmac", read_shapes, &tables->swmmac, shapes },
        { "work_group", read_work_group, NULL,
          "{threads_step, threads_max: positive integers; third: a list of them}" },
        { "value_types", read_value_types, NULL,
          "{integer, boolean, float: lists of keys}, with some hundreds of keys at most" },
        /* Last, when every key has its slot. */
        { "mapping_defaults", read_mapping_defaults, NULL, "an object of keys and values" },
    };

    for (size_t i = 0; i < KG_COUNT(sections); i++) {
        json_t *json = json_object_get(root, sections[i].name);
        if (!sections[i].read(reader, json, sections[i].into))
            return kg_error_set(err, "\"%s\" is %s; expected %s", sections[i].name,
                                json ? "malformed" : "absent", sections[i].form);
    }
    return KG_OK;
}

static enum kg_result parse(struct reader *reader, const char *text, size_t length,
                            struct kg_error *err)
{
    size_t bom = kg_text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    json_error_t failure;
    json_t *root = json_loadb(text + bom, length - bom, JSON_REJECT_DUPLICATES, &failure);

    if (!root)
        return kg_error_set(err, "line %d is not JSON: %s", failure.line, failure.text);
    enum kg_result result = read_sections(reader, root, err);
    json_decref(root);
    return result;
}

const struct kg_logic_tables *kg_logic_tables_load(const struct kg_tree *file,
                                                   struct kg_arena *arena, struct kg_error *err)
{
    struct reader reader = { kg_arena_alloc(arena, 1, sizeof *reader.tables), arena };
    struct kg_buffer text = { 0 };
    enum kg_result result = KG_OK;

    kg_logic_keys_init(&reader.tables->keys);
    if (file)
        result = kg_tree_read(file, ".", MAX_FILE_BYTES, &text, err);
    else
        kg_buffer_append(&text, kg_tensile_logic_assets->bytes, kg_tensile_logic_assets->size);
    if (result == KG_OK)
        result = parse(&reader, text.data, text.length, err);
    kg_buffer_free(&text);
    if (result == KG_OK)
        return reader.tables;
    kg_error_set(err, "the tables file: %s", err->message);
    return NULL;
}

const struct kg_logic_isa *kg_logic_tables_isa(const struct kg_logic_tables *tables,
                                               const struct kg_node *name)
{
    for (size_t i = 0; i < tables->isas.count; i++) {
        if (kg_node_is_text(name, tables->isas.items[i].name))
            return &tables->isas.items[i];
    }
    return NULL;
}
