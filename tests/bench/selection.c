/* Usage: selection FOLDER [NAME VALUE]...
 * Checks a library on two threads, and prints the CPU seconds of the whole, of the matrix and of
 * the workload. The linker sends those two steps through the functions here, so one run gives all.
 */
#include <stdio.h>
#include <time.h>

#include "validators/checkers/device_library/model/library.h"
#include "validators/engine/run/engine.h"

static clock_t in_matrix, in_workload;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void __real_kg_support_add(struct kg_library *library);
void __wrap_kg_support_add(struct kg_library *library);
enum kg_result __real_kg_workload_judge(struct kg_library *library, struct kg_error *err);
enum kg_result __wrap_kg_workload_judge(struct kg_library *library, struct kg_error *err);

void __wrap_kg_support_add(struct kg_library *library)
{
    in_matrix -= clock();
    __real_kg_support_add(library);
    in_matrix += clock();
}

enum kg_result __wrap_kg_workload_judge(struct kg_library *library, struct kg_error *err)
{
    in_workload -= clock();
    enum kg_result result = __real_kg_workload_judge(library, err);
    in_workload += clock();
    return result;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

int main(int argc, char **argv)
{
    struct kg_job job = { .checker = "auto", .from_command = true, .threads = 2 };
    struct kg_arena arena = { 0 };

    if (argc < 2)
        return 2;
    KG_PUSH(&arena, &job.paths, (struct kg_source){ kg_tree_local(&arena, argv[1]), argv[1] });
    for (int i = 2; i + 1 < argc; i += 2)
        KG_PUSH(&arena, &job.settings,
                (struct kg_setting){ argv[i], argv[i + 1],
                                     .place = kg_tree_local(&arena, argv[i + 1]) });
    struct kg_report *report = kg_engine_run(&job);
    int status = report->error ? 2 : 0;
    printf("%f %f %f\n", (double)clock() / CLOCKS_PER_SEC, (double)in_matrix / CLOCKS_PER_SEC,
           (double)in_workload / CLOCKS_PER_SEC);
    kg_report_free(report);
    kg_arena_free(&arena);
    return status;
}
