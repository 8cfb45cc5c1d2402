#include "validators/checkers/tensile_logic/document/tables.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/asset.h"
#include "validators/formats/yaml/yaml.h"

extern const struct kg_asset kg_tensile_logic_assets[];

/* This is a hundred times the size of the built-in file. */
enum { MAX_FILE_BYTES = 1 << 20 };
/* Three such numbers multiply without overflow. */
enum { MAX_NUMBER = 1 << 20 };
/* A user's file may leave out the sections after these, and then gets the built-in ones. */
enum { REQUIRED_SECTIONS = 12 };

struct reader {
    struct kg_logic_tables *tables;
    struct kg_arena *arena;
};

/* Fills `into` from a part of the file. False if that is malformed. */
typedef bool read_fn(struct reader *reader, json_t *json, void *into);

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

static bool read_texts(struct reader *reader, json_t *list, void *into)
{
    struct kg_texts *texts = into;

    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        if (!text)
            return false;
        KG_PUSH(reader->arena, texts, kg_arena_strdup(reader->arena, text));
    }
    return json_is_array(list);
}

/* Reads an object into a map whose values have this size. */
static bool read_map(struct reader *reader, json_t *json, struct kg_map *map, read_fn *read,
                     size_t size)
{
    const char *key;
    json_t *member;

    json_object_foreach(json, key, member)
    {
        void *value = kg_arena_alloc(reader->arena, 1, size);
        if (!read(reader, member, value))
            return false;
        kg_map_put(map, reader->arena, key, value);
    }
    return json_is_object(json);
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

static bool read_chip_ids(struct reader *reader, json_t *json, void *into)
{
    struct kg_logic_chip_ids *ids = into;

    return read_texts(reader, json_object_get(json, "default"), &ids->defaults) &&
           read_texts(reader, json_object_get(json, "variant"), &ids->variants);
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

static bool read_number_list(struct reader *reader, json_t *list, void *into)
{
    struct kg_logic_numbers *numbers = into;

    numbers->count = json_array_size(list);
    numbers->items = kg_arena_alloc(reader->arena, numbers->count, sizeof *numbers->items);
    return read_numbers(list, numbers->count, 1, numbers->items);
}

static bool read_work_group(struct reader *reader, json_t *json, void *unused)
{
    struct kg_logic_tables *tables = reader->tables;

    (void)unused;
    return read_number(json_object_get(json, "threads_step"), 1, &tables->threads_step) &&
           read_number(json_object_get(json, "threads_max"), 1, &tables->threads_max) &&
           read_number_list(reader, json_object_get(json, "third"), &tables->work_group_depths);
}

static bool read_schedules(struct reader *reader, json_t *json, void *map)
{
    const char *name;
    json_t *architecture;

    json_object_foreach(json, name, architecture)
    {
        if (!json_is_string(architecture))
            return false;
        kg_map_put(map, reader->arena, name,
                   kg_arena_strdup(reader->arena, json_string_value(architecture)));
    }
    return json_is_object(json);
}

static bool read_typed_keys(struct reader *reader, json_t *json, void *into)
{
    static const char *const names[] = {
        [KG_BOOL] = "boolean", [KG_INT] = "integer", [KG_FLOAT] = "float"
    };
    struct kg_logic_typed_keys *typed = into;

    for (enum kg_type type = KG_BOOL; type <= KG_FLOAT; type++) {
        struct kg_texts keys = { 0 };
        if (!read_texts(reader, json_object_get(json, names[type]), &keys))
            return false;
        for (size_t i = 0; i < keys.count; i++)
            KG_PUSH(reader->arena, typed,
                    (struct kg_logic_typed_key){ .name = keys.items[i],
                                                 .type = type,
                                                 .number = reader->tables->typed_key_count++ });
    }
    return json_object_size(json) == KG_FLOAT - KG_BOOL + 1 && typed->count <= KG_LOGIC_MAX_KEYS;
}

static bool read_value_types(struct reader *reader, json_t *json, void *into)
{
    struct kg_logic_typed_keys *typed = into;
    bool valid = read_typed_keys(reader, json, typed);

    for (size_t i = 0; valid && i < typed->count; i++) {
        struct kg_logic_typed_key *key = &typed->items[i];
        valid = kg_logic_keys_add(&reader->tables->keys, key->name, &key->slot);
        if (valid && !reader->tables->typed_key_of[key->slot])
            reader->tables->typed_key_of[key->slot] = key;
    }
    return valid;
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

static enum kg_result read_sections(struct reader *reader, const json_t *root,
                                    const json_t *built_in, struct kg_error *err)
{
    static const char texts[] = "a list of strings";
    static const char typed[] =
        "{integer, boolean, float: lists of keys}, with some hundreds of keys at most";
    static const char shapes[] = "a list of [M, N, K, B], all positive";
    static const char by_type[] = "an object that gives type codes a list of [M, N, K, B]";
    struct kg_logic_tables *tables = reader->tables;
    const struct {
        const char *name;
        read_fn *read;
        void *into;
        const char *form;
        size_t value_size; /* if set, `into` is a map, and `read` reads each of its values */
    } sections[] = {
        { "isas", read_isas, NULL,
          "an object of {isa: 3 integers; mfma, smfma, wmma, swmmac: booleans}", 0 },
        { "chip_ids", read_chip_ids, &tables->chip_ids,
          "an object of {default, variant: lists of strings}", sizeof(struct kg_logic_chip_ids) },
        { "data_types", read_data_types, NULL, "a list of {index: integer; name, code: strings}",
          0 },
        { "known_shapes", read_shapes, &tables->known_shapes, shapes, 0 },
        { "mfma", read_shapes, &tables->mfma, by_type, sizeof(struct kg_logic_shapes) },
        { "mfma_bf16_1k", read_shapes, &tables->mfma_bf16_1k, shapes, 0 },
        { "smfma", read_shapes, &tables->smfma, by_type, sizeof(struct kg_logic_shapes) },
        { "wmma", read_shapes, &tables->wmma, shapes, 0 },
        { "swmmac", read_shapes, &tables->swmmac, shapes, 0 },
        { "work_group", read_work_group, NULL,
          "{threads_step, threads_max: positive integers; third: a list of them}", 0 },
        { "value_types", read_value_types, &tables->typed_keys, typed, 0 },
        /* By now every key has its slot. */
        { "mapping_defaults", read_mapping_defaults, NULL, "an object of keys and values", 0 },
        { "problem_value_types", read_typed_keys, &tables->problem_typed_keys, typed, 0 },
        { "assert_keys", read_texts, &tables->assert_keys, texts, 0 },
        { "library_types", read_texts, &tables->library_types, texts, 0 },
        { "schedules", read_schedules, &tables->schedules, "an object of strings", 0 },
        { "other_architectures", read_texts, &tables->other_architectures, texts, 0 },
        { "gfx1250_depths", read_number_list, &tables->gfx1250_depths,
          "an object that gives data types a list of positive integers",
          sizeof(struct kg_logic_numbers) },
    };

    for (size_t i = 0; i < KG_COUNT(sections); i++) {
        json_t *json = json_object_get(root, sections[i].name);
        if (!json && i >= REQUIRED_SECTIONS)
            json = json_object_get(built_in, sections[i].name);
        size_t size = sections[i].value_size;
        if (!(size ? read_map(reader, json, sections[i].into, sections[i].read, size)
                   : sections[i].read(reader, json, sections[i].into)))
            return kg_error_set(err, "\"%s\" is %s; expected %s", sections[i].name,
                                json ? "malformed" : "absent", sections[i].form);
    }
    return KG_OK;
}

static json_t *parse(const char *text, size_t length, struct kg_error *err)
{
    size_t bom = kg_text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    json_error_t failure;
    json_t *root = json_loadb(text + bom, length - bom, JSON_REJECT_DUPLICATES, &failure);

    if (!root)
        kg_error_set(err, "line %d is not JSON: %s", failure.line, failure.text);
    return root;
}

static json_t *parse_file(const struct kg_tree *file, struct kg_error *err)
{
    struct kg_buffer text = { 0 };
    json_t *root = kg_tree_read(file, ".", MAX_FILE_BYTES, &text, err) == KG_OK
                       ? parse(text.data, text.length, err)
                       : NULL;

    kg_buffer_free(&text);
    return root;
}

const struct kg_logic_tables *kg_logic_tables_load(const struct kg_tree *file,
                                                   struct kg_arena *arena, struct kg_error *err)
{
    struct reader reader = { kg_arena_alloc(arena, 1, sizeof *reader.tables), arena };
    json_t *built_in =
        parse((const char *)kg_tensile_logic_assets->bytes, kg_tensile_logic_assets->size, err);
    json_t *root = file ? parse_file(file, err) : json_incref(built_in);

    kg_logic_keys_init(&reader.tables->keys);
    enum kg_result result = root ? read_sections(&reader, root, built_in, err) : KG_FAILED;
    json_decref(root);
    json_decref(built_in);
    if (result == KG_OK)
        return reader.tables;
    kg_error_set(err, "the tables file: %s", err->message);
    return NULL;
}

bool kg_logic_tables_has_number(const struct kg_logic_numbers *numbers, int64_t number)
{
    for (size_t i = 0; i < numbers->count; i++) {
        if (numbers->items[i] == number)
            return true;
    }
    return false;
}

bool kg_logic_tables_has_text(const struct kg_texts *texts, const struct kg_node *node)
{
    for (size_t i = 0; i < texts->count; i++) {
        if (kg_node_is_text(node, texts->items[i]))
            return true;
    }
    return false;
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
