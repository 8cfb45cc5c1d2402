#include "validators/checkers/tensile_logic/solution/known_bugs.h"

#include <string.h>

#include "validators/base/path.h"
#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/formats/yaml/yaml.h"

/* This has room for an entry for each of 100,000 solutions, with their long names. */
enum { MAX_FILE_BYTES = 128 << 20 };

struct kg_logic_file_bugs {
    struct kg_map indices, names;
};

static enum kg_result wrong(const struct kg_node *node, const struct kg_node *parent,
                            const char *what, const char *expected, struct kg_error *err)
{
    bool is_empty = kg_node_is_text(node, "");
    return kg_error_at(err, (node ? node : parent)->line, 0, "%s is %s; expected %s", what,
                       is_empty ? "empty" : kg_node_type_name(node), expected);
}

static bool is_filled_string(const struct kg_node *node)
{
    return kg_node_type(node) == KG_STRING && node->size > 0;
}

static bool is_absent_or_null(const struct kg_node *node)
{
    return !node || kg_node_type(node) == KG_NULL;
}

static struct kg_logic_file_bugs *bugs_of_file(struct kg_logic_known_bugs *bugs,
                                               const struct kg_node *path, struct kg_arena *arena)
{
    const char *text = kg_node_text(arena, path);
    const char *normal = kg_path_normalise(arena, text + strspn(text, "/"));
    void **slot = kg_map_slot(&bugs->by_path, arena, normal, strlen(normal));

    if (!*slot)
        *slot = kg_arena_alloc(arena, 1, sizeof(struct kg_logic_file_bugs));
    return *slot;
}

static enum kg_result add_entry(struct kg_logic_known_bugs *bugs, const struct kg_node *entry,
                                struct kg_arena *arena, struct kg_error *err)
{
    const struct kg_node *path = kg_node_get(entry, "path");
    const struct kg_node *name = kg_node_get(entry, "solution_name");
    const struct kg_node *index = kg_node_get(entry, "solution_index");
    int64_t number;

    if (!kg_node_is_map(entry))
        return wrong(entry, entry, "an entry", "a mapping", err);
    if (!is_filled_string(path))
        return wrong(path, entry, "path", "the path of a logic file", err);
    struct kg_logic_file_bugs *file_bugs = bugs_of_file(bugs, path, arena);
    /* Beside a name an index is ignored: it would excuse whatever solution moves to that place. */
    if (is_filled_string(name))
        *kg_map_slot(&file_bugs->names, arena, name->text, name->size) = file_bugs;
    else if (!is_absent_or_null(name))
        return wrong(name, entry, "solution_name", "a solution's SolutionNameMin", err);
    else if (kg_logic_value_integer(index, &number))
        *kg_map_slot(&file_bugs->indices, arena, &number, sizeof number) = file_bugs;
    else
        return wrong(index, entry, "solution_index", "an integer, or a solution_name", err);
    return KG_OK;
}

static enum kg_result add_entries(struct kg_logic_known_bugs *bugs, const struct kg_node *root,
                                  struct kg_arena *arena, struct kg_error *err)
{
    const struct kg_node *skips = kg_node_get(root, "skips");

    if (!is_absent_or_null(root) && !kg_node_is_map(root))
        return wrong(root, root, "the document", "a mapping with the key skips", err);
    if (is_absent_or_null(skips))
        return KG_OK;
    if (!kg_node_is_list(skips))
        return wrong(skips, root, "skips", "a list", err);
    for (size_t i = 0; i < skips->size; i++) {
        if (add_entry(bugs, &skips->items[i], arena, err) != KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

enum kg_result kg_logic_known_bugs_load(const struct kg_tree *file, struct kg_arena *arena,
                                        struct kg_logic_known_bugs *bugs, struct kg_error *err)
{
    struct kg_yaml_options options = { .dialect = KG_YAML_PYYAML };
    struct kg_buffer text = { 0 };
    struct kg_document document;

    enum kg_result result = kg_tree_read(file, ".", MAX_FILE_BYTES, &text, err);
    if (result == KG_FAILED)
        kg_error_set(err, "the known-bugs file: %s", err->message);
    if (result == KG_OK &&
        (kg_yaml_load(text.data, text.length, options, arena, &document, err) != KG_OK ||
         add_entries(bugs, document.root, arena, err) != KG_OK))
        result = kg_error_set(err, "the known-bugs file, line %u: %s", err->line, err->message);
    kg_buffer_free(&text);
    return result;
}

bool kg_logic_known_bugs_find_bundled(const struct kg_tree *target, struct kg_arena *arena,
                                      struct kg_tree *file)
{
    /* The package was renamed, and hipSPARSELt uses the one in the project beside it. */
    static const char *const projects[] = { ".", "hipblaslt" }, *const packages[] = { "tensilelite",
                                                                                      "Tensile" };
    struct kg_tree folder = *target;

    do {
        for (size_t i = 0; i < KG_COUNT(projects) * KG_COUNT(packages); i++) {
            *file =
                kg_tree_at(&folder, arena,
                           kg_arena_printf(arena, "%s/tensilelite/%s/TensileLogic/known_bugs.yaml",
                                           projects[i / KG_COUNT(packages)],
                                           packages[i % KG_COUNT(packages)]));
            if (kg_tree_kind(file, ".") == KG_FILE)
                return true;
        }
    } while (kg_tree_parent(&folder, arena, &folder));
    return false;
}

const struct kg_logic_file_bugs *kg_logic_known_bugs_in(const struct kg_logic_known_bugs *bugs,
                                                        const char *path)
{
    return kg_map_get(&bugs->by_path, path);
}

enum kg_logic_excuse kg_logic_known_bugs_match(const struct kg_logic_file_bugs *file_bugs,
                                               const struct kg_logic_solution *solution)
{
    const struct kg_node *name = solution->values[KG_KEY_NAME];

    if (!file_bugs)
        return KG_LOGIC_NOT_EXCUSED;
    int64_t index = kg_logic_solution_index(solution);
    if (kg_map_find(&file_bugs->indices, &index, sizeof index))
        return KG_LOGIC_BY_INDEX;
    if (is_filled_string(name) && kg_map_find(&file_bugs->names, name->text, name->size))
        return KG_LOGIC_BY_NAME;
    return KG_LOGIC_NOT_EXCUSED;
}
