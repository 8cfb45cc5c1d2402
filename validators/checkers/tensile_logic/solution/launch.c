#include "validators/checkers/tensile_logic/solution/private.h"

#include <inttypes.h>

#include "validators/checkers/tensile_logic/document/value.h"

enum { WORK_GROUP_PARTS = 3 };
/* With this value, the runtime chooses. */
enum { AUTOMATIC_XCC = -1 };

struct kg_logic_fault kg_logic_launch_work_group(const struct kg_logic_solution *solution)
{
    const struct kg_logic_tables *tables = solution->tables;
    int64_t sizes[WORK_GROUP_PARTS], threads;

    if (!kg_logic_value_wholes(solution->values[KG_KEY_WORK_GROUP], WORK_GROUP_PARTS, sizes) ||
        sizes[0] <= 0 || sizes[1] <= 0 || sizes[2] <= 0)
        return kg_logic_solution_fault(solution, KG_LOGIC_WORK_GROUP, KG_KEY_WORK_GROUP,
                                       "a list of 3 positive whole numbers");
    if (!kg_logic_tables_has_number(&tables->work_group_depths, sizes[2]))
        return kg_logic_solution_fault(
            solution, KG_LOGIC_WORK_GROUP, KG_KEY_WORK_GROUP, "the third number to be one of %s",
            kg_logic_value_spell(solution->arena, tables->work_group_depths.items,
                                 tables->work_group_depths.count));
    if (__builtin_mul_overflow(sizes[0], sizes[1], &threads) ||
        __builtin_mul_overflow(threads, sizes[2], &threads) || threads > tables->threads_max ||
        threads % tables->threads_step != 0)
        return kg_logic_solution_fault(solution, KG_LOGIC_WORK_GROUP, KG_KEY_WORK_GROUP,
                                       "a product that is a multiple of %" PRId64
                                       " and at most %" PRId64,
                                       tables->threads_step, tables->threads_max);
    return (struct kg_logic_fault){ 0 };
}

struct kg_logic_fault kg_logic_launch_valid(const struct kg_logic_solution *solution)
{
    if (kg_node_truthy(solution->values[KG_KEY_VALID]))
        return (struct kg_logic_fault){ 0 };
    return kg_logic_solution_fault(solution, KG_LOGIC_MARKED_INVALID, KG_KEY_VALID, "true");
}

bool kg_logic_launch_xcc_suits(const struct kg_logic_solution *solution, int64_t cus)
{
    const struct kg_node *node = solution->values[KG_KEY_XCC];
    int64_t xcc;

    if (!node || kg_logic_value_equals(node, AUTOMATIC_XCC))
        return true;
    return kg_number_int64(node, &xcc) && xcc > 0 && (xcc & (xcc - 1)) == 0 && cus % xcc == 0;
}

struct kg_logic_fault kg_logic_launch_xcc(const struct kg_logic_solution *solution, int64_t cus)
{
    if (cus == 0 || kg_logic_launch_xcc_suits(solution, cus))
        return (struct kg_logic_fault){ 0 };
    return kg_logic_solution_fault(solution, KG_LOGIC_XCC, KG_KEY_XCC,
                                   "-1, or an integer power of two that divides %" PRId64 " CUs",
                                   cus);
}
