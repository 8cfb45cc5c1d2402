#include "validators/checkers/tensile_logic/document/document.h"

#include <inttypes.h>

#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/formats/yaml/fast.h"
#include "validators/formats/yaml/yaml.h"
#include "validators/input/tree.h"

_Static_assert((int)KG_READ_PADDING >= (int)KG_YAML_FAST_PADDING, "the fast reader needs padding");

/* The items of the list dialect. */
enum place {
    SCHEDULE = 1,
    ARCHITECTURE,
    DEVICE_NAMES,
    PROBLEM_TYPE,
    SOLUTIONS,
    INDEX_ORDER,
    SIZE_TABLE,
    METRIC = 10,
    LIBRARY_TYPE,
    DEFAULTS,
    ROCBLAS_LIBRARY_TYPE = DEFAULTS,
};

static const char *const part_names[] = {
    [SCHEDULE] = "ScheduleName",    [ARCHITECTURE] = "ArchitectureName",
    [DEVICE_NAMES] = "DeviceNames", [PROBLEM_TYPE] = "ProblemType",
    [SOLUTIONS] = "Solutions",      [INDEX_ORDER] = "IndexOrder",
    [SIZE_TABLE] = "ExactLogic",    [METRIC] = "PerfMetric",
    [LIBRARY_TYPE] = "LibraryType", [DEFAULTS] = "DefaultSolution",
};

static const struct kg_node *part(const struct kg_node *root, enum place place)
{
    return kg_node_is_list(root) ? kg_node_item(root, place) : kg_node_get(root, part_names[place]);
}

/* A mapping may give its table in the form that the build turns every table into. */
static void find_library(struct kg_logic_document *document, const struct kg_node *library)
{
    if (kg_node_is_text(document->library_type, "Matching") && kg_node_get(library, "table")) {
        document->index_order = kg_node_get(library, "indexOrder");
        document->size_table = kg_node_get(library, "table");
        document->rows.count = 0;
    }
    if (kg_node_truthy(document->library_type) && kg_node_truthy(kg_node_get(library, "distance")))
        document->library_type = kg_node_get(library, "distance");
}

static void find_parts(struct kg_logic_document *document, const struct kg_node *root)
{
    bool is_list = kg_node_is_list(root);

    document->root = root;
    document->version =
        kg_node_get(is_list ? kg_node_item(root, 0) : root, "MinimumRequiredVersion");
    document->schedule = part(root, SCHEDULE);
    document->architecture = part(root, ARCHITECTURE);
    document->cu_count = kg_node_get(root, "CUCount");
    document->is_apu = kg_node_get(is_list ? document->architecture : root, "IsAPU");
    document->device_names = part(root, DEVICE_NAMES);
    document->problem_type = part(root, PROBLEM_TYPE);
    document->solution_list = part(root, SOLUTIONS);
    document->index_order = part(root, INDEX_ORDER);
    document->size_table = part(root, SIZE_TABLE);
    document->metric = part(root, METRIC);
    document->library_type = part(root, LIBRARY_TYPE);
    if (!is_list || kg_node_is_map(part(root, DEFAULTS)))
        document->default_solution = part(root, DEFAULTS);
    if (is_list && kg_node_is_map(document->architecture)) {
        document->cu_count = kg_node_get(document->architecture, "CUCount");
        document->architecture = kg_node_get(document->architecture, "Architecture");
    }
    find_library(document, kg_node_get(root, "Library"));
}

/* These are things that only rocBLAS's generator writes. What a file lacks is no sign, since a
 * hipBLASLt file that was cut short lacks things too; but where it has NumIndicesC, it has had
 * ActivationType before. */
static bool has_rocblas_sign(const struct kg_logic_document *document)
{
    const struct kg_node *root = document->root;

    for (size_t i = 0; i < document->solutions.count; i++) {
        if (kg_node_is_text(
                kg_logic_document_setting(&document->solutions.items[i], KG_KEY_LANGUAGE),
                "Source"))
            return true;
    }
    return kg_node_get(document->problem_type, "NumIndicesC") ||
           kg_node_is_text(document->architecture, "fallback") || document->is_apu ||
           kg_node_is_text(part(root, LIBRARY_TYPE), "Fp16AltImpl") ||
           kg_node_is_text(part(root, LIBRARY_TYPE), "DecisionTree") ||
           kg_node_type(kg_node_item(root, ROCBLAS_LIBRARY_TYPE)) == KG_STRING;
}

static bool is_rocblas(const struct kg_logic_document *document)
{
    const struct kg_node *type = part(document->root, LIBRARY_TYPE);
    bool has_hipblaslt_type = kg_node_is_list(document->root)
                                  ? kg_node_truthy(type) && !kg_node_is_text(type, "Fp16AltImpl")
                                  : kg_node_truthy(type) && !kg_node_get(document->root, "Library");
    /* Every solution that rocBLAS's generator writes has this key. Its build ignores a stray type.
     */
    bool is_generated = document->solutions.count &&
                        kg_logic_document_setting(document->solutions.items, KG_KEY_LOAD_WIDTH);

    return !kg_node_get(document->problem_type, "ActivationType") &&
           (is_generated || (!has_hipblaslt_type && has_rocblas_sign(document)));
}

/* Keeps the little that the rules read of the two long lists. */
struct collector {
    struct kg_logic_document *document;
    const struct kg_logic_tables *tables;
    struct kg_arena *arena;
    const struct kg_node **values;     /* by slot; all NULL between solutions */
    struct kg_logic_setting *settings; /* room for one solution's */
    struct kg_logic_key_scan *scan;
    bool keeps_all;
    enum place list;
};

/* Moves a collection's nodes, at every depth, to the arena. */
static void detach(struct kg_node *node, struct kg_arena *arena)
{
    size_t count = kg_node_child_count(node);
    struct kg_node *items = kg_arena_copy(arena, node->items, count * sizeof *items);

    for (size_t i = 0; i < count; i++) {
        if (kg_node_is_collection(&items[i]))
            detach(&items[i], arena);
    }
    node->items = items;
}

static const struct kg_node *copy_solution(const struct kg_node *item, struct kg_arena *arena)
{
    struct kg_node *copy = kg_arena_copy(arena, item, sizeof *item);
    struct kg_member *members = kg_arena_copy(arena, item->members, item->size * sizeof *members);

    for (struct kg_member *member = members; member < members + item->size; member++) {
        if (kg_node_is_collection(&member->key))
            detach(&member->key, arena);
        if (!kg_node_is_collection(&member->value))
            continue;
        if (kg_node_is_text(&member->key, part_names[PROBLEM_TYPE]))
            member->value.size = 0;
        detach(&member->value, arena);
    }
    copy->members = members;
    return copy;
}

static void take_solution(struct collector *collector, const struct kg_node *item)
{
    struct kg_logic_entry entry = { .type = kg_node_type(item), .line = item->line };
    const struct kg_node **values = collector->values;
    struct kg_logic_setting *settings = collector->settings;

    kg_logic_key_scan_solution(collector->scan, item, values);
    for (size_t slot = 0, slots = collector->tables->keys.count; slot < slots; slot++) {
        const struct kg_node *value = values[slot];
        values[slot] = NULL;
        if (!value)
            continue;
        settings[entry.count] = (struct kg_logic_setting){ slot, *value };
        if (kg_node_is_collection(value))
            detach(&settings[entry.count].value, collector->arena);
        entry.count++;
    }
    entry.settings = kg_arena_copy(collector->arena, settings, entry.count * sizeof *settings);
    if (collector->keeps_all && kg_node_is_map(item))
        entry.whole = copy_solution(item, collector->arena);
    KG_PUSH(collector->arena, &collector->document->solutions, entry);
}

/* The rows, their sizes and their speeds grow together. */
static void grow_rows(struct collector *collector)
{
    struct kg_logic_document *document = collector->document;
    size_t count = document->rows.count;

    document->sizes = kg_arena_regrow(collector->arena, document->sizes, count, &(size_t){ count },
                                      document->kept_sizes * sizeof *document->sizes);
    if (collector->keeps_all)
        document->speeds = kg_arena_regrow(collector->arena, document->speeds, count,
                                           &(size_t){ count }, sizeof *document->speeds);
    document->rows.items = kg_arena_regrow(collector->arena, document->rows.items, count,
                                           &document->rows.capacity, sizeof *document->rows.items);
}

static void take_row(struct collector *collector, const struct kg_node *item)
{
    struct kg_logic_document *document = collector->document;
    const struct kg_node *sizes = kg_node_item(item, 0), *choice = kg_node_item(item, 1);
    const struct kg_node *position = kg_node_item(choice, 0), *speed = kg_node_item(choice, 1);
    size_t count = kg_node_is_list(sizes) ? sizes->size : 0, kept = document->kept_sizes,
           wholes = 0;

    if (document->rows.count == document->rows.capacity)
        grow_rows(collector);
    size_t number = document->rows.count++;
    struct kg_logic_row *row = &document->rows.items[number];
    int64_t *numbers = document->sizes + number * kept;
    while (wholes < kept && wholes < count &&
           kg_logic_value_whole(&sizes->items[wholes], &numbers[wholes]))
        wholes++;
    *row = (struct kg_logic_row){ .position = INT64_MAX,
                                  .line = item->line,
                                  .position_line = position ? position->line : 0,
                                  .size_count = count < UINT16_MAX ? (uint16_t)count : UINT16_MAX,
                                  .whole_count = (uint8_t)wholes,
                                  .has_speed = kg_logic_value_is_given(speed) };
    row->has_position = kg_number_is_short(position, &row->position) ||
                        kg_number_int64(position, &row->position) ||
                        kg_node_type(position) == KG_INT;
    if (collector->keeps_all)
        document->speeds[number] = speed && !kg_node_is_collection(speed)
                                       ? *speed
                                       : (struct kg_node){ .text = "", .tag = KG_NULL };
}

static void take(void *context, const struct kg_node *item)
{
    struct collector *collector = context;

    if (collector->list == SOLUTIONS)
        take_solution(collector, item);
    else
        take_row(collector, item);
}

static bool is_at(enum place place, const struct kg_node *key, size_t position)
{
    return key ? kg_node_is_text(key, part_names[place]) : position == place;
}

static bool wants(void *context, const struct kg_node *key, size_t position)
{
    struct collector *collector = context;

    collector->list = is_at(SOLUTIONS, key, position) ? SOLUTIONS : SIZE_TABLE;
    return is_at(collector->list, key, position);
}

/* Items that did not come through the sink are taken here. */
static void take_list(struct collector *collector, enum place place, const struct kg_node *list)
{
    const struct kg_node *item;

    collector->list = place;
    for (size_t i = 0; (item = kg_node_item(list, i)); i++)
        take(collector, item);
}

/* Real files pass the usual limit on nodes. Only aliases give more nodes than bytes. */
static struct kg_yaml_options options_for(const struct kg_buffer *text)
{
    return (struct kg_yaml_options){ .dialect = KG_YAML_TENSILE,
                                     .max_nodes = KG_YAML_MAX_NODES + 2 * (uint64_t)text->length,
                                     .keeps_repeats = true };
}

/* Each solution repeats the defaults as an alias would, so they are held to the same limit. */
static enum kg_result limit_defaults(const struct collector *collector, uint64_t max_nodes,
                                     struct kg_error *err)
{
    const struct kg_node *defaults = collector->document->default_solution;
    size_t count = collector->document->solutions.count;

    kg_logic_keys_gather(&collector->tables->keys, defaults, collector->values);
    uint64_t bytes = kg_logic_keys_value_bytes(&collector->tables->keys, collector->values);
    if (count == 0 || bytes <= max_nodes * KG_YAML_NODE_BYTES / count)
        return KG_OK;
    return kg_error_at(err, defaults->line, defaults->column,
                       "DefaultSolution gives each of %zu solutions %" PRIu64
                       " bytes of values; expected at most %" PRIu64 " bytes in all",
                       count, bytes, max_nodes * KG_YAML_NODE_BYTES);
}

static void begin(struct collector *collector, size_t kept_sizes)
{
    *collector->document = (struct kg_logic_document){ .kept_sizes = kept_sizes };
    collector->scan = kg_arena_alloc(collector->arena, 1, sizeof *collector->scan);
    collector->scan->tables = collector->tables;
}

static void finish(struct collector *collector, const struct kg_node *root)
{
    struct kg_logic_document *document = collector->document;
    struct kg_logic_key_scan *scan = collector->scan;

    find_parts(document, root);
    take_list(collector, SOLUTIONS, document->solution_list);
    take_list(collector, SIZE_TABLE, document->size_table);
    document->is_rocblas = is_rocblas(document);
    if (document->is_rocblas && kg_node_is_list(root))
        document->library_type = part(root, ROCBLAS_LIBRARY_TYPE);
    kg_logic_key_scan_problem_type(scan, document->problem_type);
    kg_logic_key_scan_solution(scan, document->default_solution, collector->values);
    document->repeated_keys = scan->repeated;
    document->unknown_asserts = scan->unknown_asserts;
}

/* The collector has its first three members. */
static enum kg_result load(const struct kg_buffer *text, struct collector collector,
                           size_t kept_sizes, struct kg_error *err)
{
    struct kg_yaml_sink sink = { wants, take, &collector };
    struct kg_arena *arena = collector.arena;
    size_t slots = collector.tables->keys.count;

    collector.values = kg_arena_alloc(arena, slots, sizeof *collector.values);
    collector.settings = kg_arena_alloc(arena, slots, sizeof *collector.settings);
    begin(&collector, kept_sizes);
    struct kg_document yaml = { .root = kg_yaml_fast_load(text->data, text->length, &sink, arena) };
    if (!yaml.root) {
        begin(&collector, kept_sizes);
        if (kg_yaml_load(text->data, text->length, options_for(text), arena, &yaml, err) != KG_OK)
            return KG_FAILED;
    }
    finish(&collector, yaml.root);
    return limit_defaults(&collector, options_for(text).max_nodes, err);
}

static enum kg_result load_any_type(const struct kg_buffer *text, struct collector collector,
                                    struct kg_error *err)
{
    if (load(text, collector, KG_LOGIC_SIZES, err) != KG_OK)
        return KG_FAILED;
    /* The type comes after the table. Range files are few, so it is they that are read twice. */
    if (kg_node_is_text(collector.document->library_type, "Range"))
        return load(text, collector, KG_LOGIC_RANGE_SIZES, err);
    return KG_OK;
}

enum kg_result kg_logic_document_load(const struct kg_buffer *text,
                                      const struct kg_logic_tables *tables, struct kg_arena *arena,
                                      struct kg_logic_document *document, struct kg_error *err)
{
    return load_any_type(text, (struct collector){ document, tables, .arena = arena }, err);
}

enum kg_result kg_logic_document_load_whole(const struct kg_buffer *text,
                                            const struct kg_logic_tables *tables,
                                            struct kg_arena *arena,
                                            struct kg_logic_document *document,
                                            struct kg_error *err)
{
    return load_any_type(text, (struct collector){ document, tables, arena, .keeps_all = true },
                         err);
}

enum kg_result kg_logic_document_peek(const struct kg_buffer *text, struct kg_arena *arena,
                                      const struct kg_node **architecture)
{
    struct kg_logic_document document = { 0 };
    struct kg_yaml_options options = options_for(text);
    struct kg_document yaml;
    struct kg_error unused;

    options.last_key = part_names[ARCHITECTURE];
    options.max_items = ARCHITECTURE + 1;
    if (kg_yaml_load(text->data, text->length, options, arena, &yaml, &unused) != KG_OK)
        return KG_FAILED;
    find_parts(&document, yaml.root);
    *architecture = document.architecture;
    return KG_OK;
}

const struct kg_node *kg_logic_document_setting(const struct kg_logic_entry *entry, size_t slot)
{
    for (size_t i = 0; i < entry->count && entry->settings[i].slot <= slot; i++) {
        if (entry->settings[i].slot == slot)
            return &entry->settings[i].value;
    }
    return NULL;
}
