/* Each row of hipblaslt-bench or rocblas-bench has a value for every column, and a name. */
#include <string.h>

#include "tests/fuzz/target.h"
#include "validators/checkers/benchmark_noise/rocm/problem.h"

static bool is_text(const char *text)
{
    return text && kg_text_require_utf8(text, strlen(text), &(struct kg_error){ 0 }) == KG_OK;
}

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    struct kg_rocm_log log = kg_rocm_log_parse(input.data, input.size, arena);
    const char **names = kg_rocm_problem_names(&log, arena);

    for (size_t i = 0; i < log.rows.count; i++) {
        const struct kg_rocm_row *row = &log.rows.items[i];
        const struct kg_rocm_header *header = row->header;
        REQUIRE(log.tool && header->tool && row->line > (i ? row[-1].line : 1));
        REQUIRE(header->arguments <= header->time && header->time < header->names.count);
        for (size_t j = 0; j < header->names.count; j++)
            REQUIRE(is_text(header->names.items[j]) && is_text(row->values[j]));
        REQUIRE(is_text(names[i]) && is_text(kg_rocm_solution_key(row, arena)));
        REQUIRE(!row->kernel || is_text(row->kernel));
        REQUIRE(!row->call || !row->call->gpu || is_text(row->call->gpu));
        REQUIRE(!row->call || !row->call->version || is_text(row->call->version));
    }
    for (size_t i = 0; i < log.faults.count; i++)
        REQUIRE(log.faults.items[i].line > 0 && is_text(log.faults.items[i].message));
    return log.rows.count && !log.faults.count;
}
