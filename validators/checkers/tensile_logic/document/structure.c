#include "validators/checkers/tensile_logic/document/structure.h"

#include "validators/formats/number.h"

enum { ROCBLAS_MIN_ITEMS = 9 };

static struct kg_logic_fault wrong_form(struct kg_arena *arena, const char *what,
                                        const struct kg_node *node, const char *expected)
{
    const char *message =
        kg_arena_printf(arena, "%s is %s; expected %s", what, kg_node_type_name(node), expected);
    return (struct kg_logic_fault){ KG_LOGIC_STRUCTURE, message, node ? node->line : 0 };
}

static const char *problem_type_name(const struct kg_logic_document *document)
{
    return kg_node_is_list(document->root) ? "the fifth item, the problem type," : "ProblemType";
}

struct kg_logic_fault kg_logic_structure_check_form(const struct kg_logic_document *document,
                                                    struct kg_arena *arena)
{
    const struct kg_node *solutions = document->solution_list;
    bool is_list = kg_node_is_list(document->root);

    if (!is_list && !kg_node_is_map(document->root))
        return wrong_form(arena, "the document", document->root, "a list or a mapping");
    if (!kg_node_is_list(solutions) && (is_list || kg_node_truthy(solutions)))
        return wrong_form(arena, is_list ? "the sixth item" : "Solutions", solutions,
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
        return wrong_form(arena, problem_type_name(document), document->problem_type, "a mapping");
    if (document->default_solution && !kg_node_is_map(document->default_solution))
        return wrong_form(arena, "DefaultSolution", document->default_solution, "a mapping");
    return (struct kg_logic_fault){ 0 };
}

static struct kg_logic_fault lacking(struct kg_arena *arena, const char *what,
                                     const struct kg_node *node, const char *expected)
{
    const char *message =
        kg_arena_printf(arena, "%s is %s; expected %s%s", what, kg_node_describe(arena, node),
                        expected, node ? "" : " (was the file cut short?)");
    return (struct kg_logic_fault){ KG_LOGIC_STRUCTURE, message, node ? node->line : 0 };
}

static struct kg_logic_fault check_library_type(const struct kg_logic_document *document,
                                                const struct kg_logic_tables *tables,
                                                struct kg_arena *arena)
{
    const struct kg_node *root = document->root, *type = document->library_type;
    bool is_list = kg_node_is_list(root);

    /* A rocBLAS list may end before its type, which is then Euclidean. */
    if (document->is_rocblas && is_list && root->size < ROCBLAS_MIN_ITEMS)
        return (struct kg_logic_fault){
            .rule = KG_LOGIC_STRUCTURE,
            .message = kg_arena_printf(
                arena, "the file has %u items; expected %d or more (was it cut short?)", root->size,
                ROCBLAS_MIN_ITEMS)
        };
    if (document->is_rocblas ? is_list || kg_node_truthy(type)
                             : kg_logic_tables_has_text(&tables->library_types, type))
        return (struct kg_logic_fault){ 0 };
    return lacking(arena, is_list ? "the twelfth item, the library type," : "LibraryType", type,
                   "a type such as Equality, GridBased, Range, FreeSize or Prediction");
}

struct kg_logic_fault kg_logic_structure_check_whole(const struct kg_logic_document *document,
                                                     const struct kg_logic_tables *tables,
                                                     struct kg_arena *arena, const char **part)
{
    *part = "problem type";
    if (!kg_node_is_map(document->problem_type) || document->problem_type->size == 0)
        return lacking(arena, problem_type_name(document), document->problem_type,
                       "a mapping with keys");
    *part = "solutions";
    if (!kg_node_is_list(document->solution_list))
        return lacking(arena, "Solutions", document->solution_list, "a list of solutions");
    *part = "library type";
    struct kg_logic_fault fault = check_library_type(document, tables, arena);
    if (fault.message ||
        (kg_node_truthy(document->architecture) && !kg_node_is_collection(document->architecture)))
        return fault;
    *part = "architecture";
    return lacking(arena, "the architecture", document->architecture, "a name such as gfx942");
}
