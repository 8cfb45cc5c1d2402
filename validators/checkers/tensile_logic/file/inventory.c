#include "validators/checkers/tensile_logic/file/inventory.h"

/* Upstream's names are words such as gfx942 and fallback. Anything else is a broken header. */
static bool is_a_word(const char *text)
{
    return text && *text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-")];
}

static void list_solutions(struct kg_logic_visit *visit)
{
    struct kg_texts subjects = { 0 };

    for (size_t i = 0; i < visit->document.solutions.count; i++) {
        struct kg_logic_solution solution = kg_logic_visit_solution(visit, i);
        KG_PUSH(visit->arena, &subjects, kg_logic_solution_subject(&solution));
    }
    kg_check_list_subjects(visit->check, visit->file->path, &subjects);
}

void kg_logic_stock_note(struct kg_logic_visit *visit)
{
    const struct kg_logic_document *document = &visit->document;
    const char *architecture = kg_node_string(visit->arena, document->architecture);

    if (!visit->check->job->stands_alone)
        list_solutions(visit);
    if (!is_a_word(architecture) || document->solutions.count == 0)
        return;
    kg_check_stock(visit->check,
                   (struct kg_stock){
                       architecture,
                       kg_logic_problem_name(visit->tables, document->problem_type, visit->arena),
                       document->solutions.count, document->rows.count });
}
