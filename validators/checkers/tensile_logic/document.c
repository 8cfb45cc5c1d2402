#include "validators/checkers/tensile_logic/document.h"

#include <inttypes.h>

#include "validators/formats/yaml/fast.h"
#include "validators/formats/yaml/yaml.h"
#include "validators/input/tree.h"

_Static_assert((int)KG_READ_PADDING >= (int)KG_YAML_FAST_PADDING, "the fast reader needs padding");

enum place { SCHEDULE = 1, ARCHITECTURE, DEVICE_NAMES, PROBLEM_TYPE, SOLUTIONS, SIZE_TABLE = 7 };

static const char *const part_names[] = {
    [SCHEDULE] = "ScheduleName",    [ARCHITECTURE] = "ArchitectureName",
    [DEVICE_NAMES] = "DeviceNames", [PROBLEM_TYPE] = "ProblemType",
    [SOLUTIONS] = "Solutions",      [SIZE_TABLE] = "ExactLogic",
};

static const struct kg_node *part(const struct kg_node *root, enum place place)
{
    return kg_node_is_list(root) ? kg_node_item(root, place) : kg_node_get(root, part_names[place]);
}

static void find_parts(struct kg_logic_document *document, const struct kg_node *root)
{
    document->root = root;
    document->schedule = part(root, SCHEDULE);
    document->architecture = part(root, ARCHITECTURE);
    document->cu_count = kg_node_get(root, "CUCount");
    document->device_names = part(root, DEVICE_NAMES);
    document->problem_type = part(root, PROBLEM_TYPE);
    document->default_solution = kg_node_get(root, "DefaultSolution");
    if (kg_node_is_list(root) && kg_node_is_map(document->architecture)) {
        document->cu_count = kg_node_get(document->architecture, "CUCount");
        document->architecture = kg_node_get(document->architecture, "Architecture");
    }
}

/* Keeps the little that the rules read of the two long lists. */
struct collector {
    struct kg_logic_document *document;
    const struct kg_logic_keys *keys;
    struct kg_arena *arena;
    const struct kg_node **values;     /* by slot; all NULL between solutions */
    struct kg_logic_setting *settings; /* room for one solution's */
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

static void take_solution(struct collector *collector, const struct kg_node *item)
{
    struct kg_logic_entry entry = { .type = kg_node_type(item), .line = item->line };
    const struct kg_node **values = collector->values;
    struct kg_logic_setting *settings = collector->settings;

    kg_logic_keys_gather(collector->keys, item, values);
    for (size_t slot = 0, slots = collector->keys->count; slot < slots; slot++) {
        if (!values[slot])
            continue;
        settings[entry.count] = (struct kg_logic_setting){ slot, *values[slot] };
        if (kg_node_is_collection(values[slot]))
            detach(&settings[entry.count].value, collector->arena);
        entry.count++;
        values[slot] = NULL;
    }
    entry.settings = kg_arena_copy(collector->arena, settings, entry.count * sizeof *settings);
    KG_PUSH(collector->arena, &collector->document->solutions, entry);
}

static void take_row(struct collector *collector, const struct kg_node *row)
{
    const struct kg_node *target = row->size == 2 ? kg_node_item(kg_node_item(row, 1), 0) : NULL;

    if (target && kg_node_type(target) == KG_INT)
        KG_PUSH(collector->arena, &collector->document->size_targets, *target);
}

static void take(void *context, const struct kg_node *item)
{
    struct collector *collector = context;
    (collector->list == SOLUTIONS ? take_solution : take_row)(collector, item);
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

/* For the items that did not come through the sink. */
static void take_list(struct collector *collector, enum place place)
{
    const struct kg_node *list = part(collector->document->root, place), *item;

    collector->list = place;
    for (size_t i = 0; (item = kg_node_item(list, i)); i++)
        take(collector, item);
}

/* Real files pass the usual limit on nodes. Only aliases give more nodes than bytes. */
static struct kg_yaml_options options_for(const struct kg_buffer *text)
{
    return (struct kg_yaml_options){ .dialect = KG_YAML_TENSILE,
                                     .max_nodes = KG_YAML_MAX_NODES + 2 * (uint64_t)text->length };
}

/* Each solution repeats the defaults as an alias would, so they are held to the same limit. */
static enum kg_result limit_defaults(const struct collector *collector, uint64_t max_nodes,
                                     struct kg_error *err)
{
    const struct kg_node *defaults = collector->document->default_solution;
    size_t count = collector->document->solutions.count;

    kg_logic_keys_gather(collector->keys, defaults, collector->values);
    uint64_t bulk = kg_logic_keys_bulk(collector->keys, collector->values);
    if (count == 0 || bulk <= max_nodes * KG_YAML_NODE_BYTES / count)
        return KG_OK;
    return kg_error_at(err, defaults->line, defaults->column,
                       "DefaultSolution gives each of %zu solutions %" PRIu64
                       " bytes of values; expected at most %" PRIu64 " bytes in all",
                       count, bulk, max_nodes * KG_YAML_NODE_BYTES);
}

enum kg_result kg_logic_document_load(const struct kg_buffer *text,
                                      const struct kg_logic_keys *keys, struct kg_arena *arena,
                                      struct kg_logic_document *document, struct kg_error *err)
{
    struct collector collector = { .document = document, .keys = keys, .arena = arena };
    struct kg_yaml_sink sink = { wants, take, &collector };

    collector.values = kg_arena_alloc(arena, keys->count, sizeof *collector.values);
    collector.settings = kg_arena_alloc(arena, keys->count, sizeof *collector.settings);
    *document = (struct kg_logic_document){ 0 };
    struct kg_document yaml = { .root = kg_yaml_fast_load(text->data, text->length, &sink, arena) };
    if (!yaml.root) {
        *document = (struct kg_logic_document){ 0 };
        if (kg_yaml_load(text->data, text->length, options_for(text), arena, &yaml, err) != KG_OK)
            return KG_FAILED;
    }
    find_parts(document, yaml.root);
    take_list(&collector, SOLUTIONS);
    take_list(&collector, SIZE_TABLE);
    return limit_defaults(&collector, options_for(text).max_nodes, err);
}

enum kg_result kg_logic_document_peek(const struct kg_buffer *text, struct kg_arena *arena,
                                      const struct kg_node **architecture)
{
    struct kg_logic_document document;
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

static struct kg_logic_fault wrong_form(struct kg_arena *arena, const char *what,
                                        const struct kg_node *node, const char *expected)
{
    const char *message =
        kg_arena_printf(arena, "%s is %s; expected %s", what, kg_node_type_name(node), expected);
    return (struct kg_logic_fault){ KG_LOGIC_STRUCTURE, message, node ? node->line : 0 };
}

struct kg_logic_fault kg_logic_document_check(const struct kg_logic_document *document,
                                              struct kg_arena *arena)
{
    const struct kg_node *solutions = part(document->root, SOLUTIONS);
    bool is_list = kg_node_is_list(document->root);

    if (!is_list && !kg_node_is_map(document->root))
        return wrong_form(arena, "the document", document->root, "a list or a mapping");
    if (!kg_node_is_list(solutions) && (is_list || kg_node_truthy(solutions)))
        return wrong_form(arena, is_list ? "the sixth item" : part_names[SOLUTIONS], solutions,
                          "a list of solutions");
    if (document->solutions.count == 0)
        return (struct kg_logic_fault){ 0 };
    for (size_t i = 0; i < document->solutions.count; i++) {
        const struct kg_logic_entry *entry = &document->solutions.items[i];
        if (entry->type != KG_MAP)
            return wrong_form(arena, kg_arena_printf(arena, "the solution at position %zu", i),
                              &(struct kg_node){ .tag = entry->type, .line = entry->line },
                              "a mapping");
    }
    if (!kg_node_is_map(document->problem_type))
        return wrong_form(arena,
                          is_list ? "the fifth item, the problem type," : part_names[PROBLEM_TYPE],
                          document->problem_type, "a mapping");
    if (document->default_solution && !kg_node_is_map(document->default_solution))
        return wrong_form(arena, "DefaultSolution", document->default_solution, "a mapping");
    return (struct kg_logic_fault){ 0 };
}
