/* hipblaslt-bench and rocblas-bench. An entry is a problem, timed by its fastest solution. */
#include <math.h>
#include <string.h>

#include "validators/base/statistics.h"
#include "validators/checkers/benchmark_noise/private.h"
#include "validators/checkers/benchmark_noise/rocm/problem.h"

/* Its rows are repetitions. */
struct solution {
    KG_VECTOR(const struct kg_rocm_row *) rows;
};

struct problem {
    const char *testbed, *name;
    const struct kg_rocm_row *last, *failed;
    KG_VECTOR(struct solution *) solutions;
    struct kg_map solutions_by_key;
};

struct problems {
    KG_VECTOR(struct problem *) in_order;
    struct kg_map by_key, counts_in_calls;
};

static bool recognises(const struct kg_buffer *text, struct kg_arena *arena)
{
    return kg_rocm_log_is_likely(text->data, text->length) &&
           kg_rocm_log_parse(text->data, text->length, arena).tool;
}

/* Some drivers give no name, and others call every GPU "AMD Radeon Graphics". */
static const char *testbed_of(const struct kg_rocm_call *call, struct kg_arena *arena)
{
    if (!call || !call->gpu)
        return NULL;
    const char *gpu = call->gpu, *architecture = kg_text_or(call->architecture, "");
    if (!*gpu || kg_text_ends_with(gpu, "Graphics"))
        gpu = kg_text_trim(arena, kg_arena_printf(arena, "%s %.*s", gpu,
                                                  (int)strcspn(architecture, ":"), architecture));
    return *gpu ? kg_field_name(arena, gpu) : NULL;
}

/* hipblaslt-bench prints "failed" for the tolerances that a result has not met. rocblas-bench only
 * prints the norm of the error, and so a result is known to be wrong only if that is no number. */
static const char *failure_of(const struct kg_rocm_row *row, struct kg_arena *arena)
{
    for (size_t i = row->header->time + 1; i < row->header->names.count; i++) {
        const char *name = row->header->names.items[i], *value = row->values[i];
        if (strcmp(value, "failed") == 0 || strcmp(value, "FAIL") == 0)
            return kg_arena_printf(arena, "the result is wrong: %s is '%s'", name, value);
        if (kg_text_starts_with(name, "normerror") && !isfinite(kg_rocm_number(value)))
            return kg_arena_printf(arena, "the result is wrong: the norm of its error is %s",
                                   value);
    }
    return NULL;
}

/* Unless it is asked to, rocblas-bench prints no types. Rows of one call that look the same may
 * then be different problems, so this numbers them. */
static const char *number_in_call(struct kg_noise_file *file, struct problems *problems,
                                  const struct kg_rocm_row *row, const char *name)
{
    if (kg_rocm_row_value(row, "atype") || kg_rocm_row_value(row, "dtype") ||
        kg_rocm_solution_index(row))
        return name;
    file->has_vague_names = true;
    size_t number =
        kg_noise_count(&problems->counts_in_calls, file->arena,
                       kg_arena_printf(file->arena, "%p %s", (const void *)row->call, name));
    return row->call && number > 1 ? kg_arena_printf(file->arena, "%s #%zu", name, number) : name;
}

static struct problem *problem_of(struct kg_noise_file *file, struct problems *problems,
                                  const struct kg_rocm_row *row, const char *plain_name)
{
    struct kg_arena *arena = file->arena;
    const char *testbed = kg_field_or(file->testbed, testbed_of(row->call, arena));
    const char *name = number_in_call(file, problems, row, plain_name);
    const char *key =
        kg_arena_printf(arena, "%s\n%s\n%s", kg_field_or(testbed, ""), row->header->tool, name);
    struct problem *problem = kg_map_get(&problems->by_key, key);

    if (!problem) {
        problem = kg_arena_copy(arena, &(struct problem){ testbed, .name = name }, sizeof *problem);
        kg_map_put(&problems->by_key, arena, key, problem);
        KG_PUSH(arena, &problems->in_order, problem);
    }
    return problem;
}

static void add_row(struct problem *problem, const struct kg_rocm_row *row, struct kg_arena *arena)
{
    /* A winner repeats one of the rows before it, unless the log has kept only the winners. */
    bool is_repeat = row->is_winner && problem->last && !problem->last->is_winner;

    problem->last = row;
    if (!problem->failed && failure_of(row, arena))
        problem->failed = row;
    if (is_repeat)
        return;
    const char *key = kg_rocm_solution_key(row, arena);
    void **slot = kg_map_slot(&problem->solutions_by_key, arena, key, strlen(key));
    if (!*slot) {
        *slot = kg_arena_alloc(arena, 1, sizeof(struct solution));
        KG_PUSH(arena, &problem->solutions, *slot);
    }
    KG_PUSH(arena, &((struct solution *)*slot)->rows, row);
}

static double *column_of(const struct solution *solution, const char *name, struct kg_arena *arena)
{
    double *values = kg_arena_alloc(arena, solution->rows.count, sizeof *values);

    for (size_t i = 0; i < solution->rows.count; i++)
        values[i] = kg_rocm_number(kg_rocm_row_value(solution->rows.items[i], name));
    return values;
}

static double mean_of(const struct solution *solution, const char *name, struct kg_arena *arena)
{
    return kg_statistics_mean(column_of(solution, name, arena), solution->rows.count);
}

static const struct solution *fastest_of(const struct problem *problem, struct kg_arena *arena)
{
    const struct solution *fastest = problem->solutions.items[0];
    double least = INFINITY;

    for (size_t i = 0; i < problem->solutions.count; i++) {
        double time = mean_of(problem->solutions.items[i], "us", arena);
        if (time > 0 && time < least) {
            least = time;
            fastest = problem->solutions.items[i];
        }
    }
    return fastest;
}

/* A new build renumbers its solutions, so the index stands in only where no name is printed. */
static const char *kernel_of(const struct kg_rocm_row *row, struct kg_arena *arena)
{
    const char *name = kg_text_or(row->kernel, kg_rocm_row_value(row, "kernelname"));
    const char *index = kg_rocm_solution_index(row);

    if (!kg_text_or(name, NULL))
        name = index ? kg_arena_printf(arena, "solution %s", index) : NULL;
    return name ? kg_field_name(arena, name) : NULL;
}

static const struct kg_node *node_at(struct kg_arena *arena, uint32_t line)
{
    return kg_arena_copy(arena, &(struct kg_node){ .line = line, .column = 1 },
                         sizeof(struct kg_node));
}

static void judge_problem(struct kg_noise_file *file, const struct problem *problem)
{
    struct kg_arena *arena = file->arena;
    const struct solution *fastest = fastest_of(problem, arena);
    const struct kg_rocm_row *row = problem->failed ? problem->failed : fastest->rows.items[0];
    struct kg_noise_entry entry =
        kg_noise_entry_at(file, (struct kg_noise_position){ .node = node_at(arena, row->line) },
                          problem->testbed, row->header->tool, kg_field_name(arena, problem->name));
    double *values = entry.measurement.values, mean = mean_of(fastest, "us", arena);

    if (problem->failed) {
        kg_noise_file_failed(file, &entry, failure_of(row, arena));
        return;
    }
    values[KG_NOISE_PERCENT] = kg_noise_percent(
        kg_statistics_deviation(column_of(fastest, "us", arena), fastest->rows.count), mean);
    values[KG_TIME_SECONDS] = mean / 1e6;
    values[KG_BYTES_PER_SECOND] = mean_of(fastest, "gb/s", arena) * 1e9;
    values[KG_ITEMS_PER_SECOND] = mean_of(fastest, "gflops", arena) * 1e9;
    entry.measurement.samples = (int64_t)fastest->rows.count;
    entry.measurement.kernel = kernel_of(row, arena);
    entry.if_unmeasured = isnan(mean) ? "its time is NaN" : "it ran only once";
    kg_noise_file_judge(file, &entry);
}

static void describe_file(struct kg_noise_file *file, const struct kg_rocm_log *log)
{
    const struct kg_rocm_call *call = log->rows.count ? log->rows.items[0].call : NULL;

    file->record.format = log->tool;
    file->record.counts_flops = true;
    if (call && call->architecture)
        file->record.attributes[KG_ARCHITECTURE] = kg_field_name(file->arena, call->architecture);
    if (call && kg_text_or(call->version, NULL))
        file->record.attributes[KG_LIBRARY] = kg_field_name(file->arena, call->version);
}

static void read_file(struct kg_noise_file *file)
{
    struct kg_rocm_log log = kg_rocm_log_parse(file->text->data, file->text->length, file->arena);
    const char **names = kg_rocm_problem_names(&log, file->arena);
    struct problems problems = { 0 };

    describe_file(file, &log);
    for (size_t i = 0; i < log.faults.count; i++) {
        const struct kg_rocm_fault *fault = &log.faults.items[i];
        file->faulty++;
        file->skipped += !fault->is_damage;
        kg_noise_file_report(file,
                             fault->is_damage ? KG_NOISE_MALFORMED : KG_NOISE_BENCHMARK_FAILED,
                             node_at(file->arena, fault->line), "%s%s",
                             fault->is_damage ? "" : "the tool failed: ", fault->message);
    }
    for (size_t i = 0; i < log.rows.count; i++)
        add_row(problem_of(file, &problems, &log.rows.items[i], names[i]), &log.rows.items[i],
                file->arena);
    for (size_t i = 0; i < problems.in_order.count; i++)
        judge_problem(file, problems.in_order.items[i]);
}

const struct kg_noise_format kg_noise_rocm = {
    .title = "hipblaslt-bench or rocblas-bench",
    .recognises = recognises,
    .times_once = true,
    .how_to_repeat = "call the tool several times, and keep all of its output in one file",
    .read = read_file,
};
