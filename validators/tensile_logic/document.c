#include "validators/tensile_logic/document.h"

#include "validators/formats/yaml.h"

enum place { SCHEDULE = 1, ARCHITECTURE, DEVICE_NAMES, PROBLEM_TYPE, SOLUTIONS, SIZE_TABLE = 7 };

static const char *const keys[] = {
    [SCHEDULE] = "ScheduleName",    [ARCHITECTURE] = "ArchitectureName",
    [DEVICE_NAMES] = "DeviceNames", [PROBLEM_TYPE] = "ProblemType",
    [SOLUTIONS] = "Solutions",      [SIZE_TABLE] = "ExactLogic",
};

static const struct kg_node *part(const struct kg_node *root, enum place place)
{
    return kg_node_is_list(root) ? kg_node_item(root, place) : kg_node_get(root, keys[place]);
}

static struct kg_logic_document parts_of(const struct kg_node *root)
{
    struct kg_logic_document document = {
        .root = root,
        .schedule = part(root, SCHEDULE),
        .architecture = part(root, ARCHITECTURE),
        .cu_count = kg_node_get(root, "CUCount"),
        .device_names = part(root, DEVICE_NAMES),
        .problem_type = part(root, PROBLEM_TYPE),
        .default_solution = kg_node_get(root, "DefaultSolution"),
        .solutions = part(root, SOLUTIONS),
        .size_table = part(root, SIZE_TABLE),
    };

    if (kg_node_is_list(root) && kg_node_is_map(document.architecture)) {
        document.cu_count = kg_node_get(document.architecture, "CUCount");
        document.architecture = kg_node_get(document.architecture, "Architecture");
    }
    if (kg_node_is_map(root) && !kg_node_truthy(document.solutions))
        document.solutions = NULL;
    return document;
}

/* Real files pass the usual limit on nodes. Only aliases give more nodes than bytes. */
static struct kg_yaml_options options_for(const struct kg_buffer *text)
{
    return (struct kg_yaml_options){ .dialect = KG_YAML_TENSILE,
                                     .max_nodes = KG_YAML_MAX_NODES + 2 * (uint64_t)text->length };
}

enum kg_result kg_logic_document_load(const struct kg_buffer *text, struct kg_arena *arena,
                                      struct kg_logic_document *document, struct kg_error *err)
{
    struct kg_document yaml;

    if (kg_yaml_load(text->data, text->length, options_for(text), arena, &yaml, err) != KG_OK)
        return KG_FAILED;
    *document = parts_of(yaml.root);
    return KG_OK;
}

enum kg_result kg_logic_document_peek(const struct kg_buffer *text, struct kg_arena *arena,
                                      struct kg_logic_document *document)
{
    struct kg_yaml_options options = options_for(text);
    struct kg_document yaml;
    struct kg_error unused;

    options.last_key = keys[ARCHITECTURE];
    options.max_items = ARCHITECTURE + 1;
    if (kg_yaml_load(text->data, text->length, options, arena, &yaml, &unused) != KG_OK)
        return KG_FAILED;
    *document = parts_of(yaml.root);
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
    const struct kg_node *solutions = document->solutions;
    bool is_list = kg_node_is_list(document->root);

    if (!is_list && !kg_node_is_map(document->root))
        return wrong_form(arena, "the document", document->root, "a list or a mapping");
    if (!kg_node_is_list(solutions) && (is_list || solutions))
        return wrong_form(arena, is_list ? "the sixth item" : keys[SOLUTIONS], solutions,
                          "a list of solutions");
    if (!solutions || solutions->size == 0)
        return (struct kg_logic_fault){ 0 };
    for (size_t i = 0; i < solutions->size; i++) {
        if (!kg_node_is_map(&solutions->items[i]))
            return wrong_form(arena, kg_arena_printf(arena, "the solution at position %zu", i),
                              &solutions->items[i], "a mapping");
    }
    if (!kg_node_is_map(document->problem_type))
        return wrong_form(arena, is_list ? "the fifth item, the problem type," : keys[PROBLEM_TYPE],
                          document->problem_type, "a mapping");
    if (document->default_solution && !kg_node_is_map(document->default_solution))
        return wrong_form(arena, "DefaultSolution", document->default_solution, "a mapping");
    return (struct kg_logic_fault){ 0 };
}
