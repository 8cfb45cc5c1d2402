/* What a row of hipblaslt-bench or rocblas-bench measured: its problem, and its solution. */
#ifndef KG_BENCHMARK_NOISE_ROCM_PROBLEM_H
#define KG_BENCHMARK_NOISE_ROCM_PROBLEM_H

#include "validators/checkers/benchmark_noise/rocm/log.h"

/* Names the problem of each row, as in "matmul TN bf16/bf16/bf16/f32 m=512 n=64 k=128 beta=1". A
 * name leaves out what is at its default, so it is the same in every version of a tool. A column
 * that kernelgate does not know is added only where it tells two of these rows apart. */
const char **kg_rocm_problem_names(const struct kg_rocm_log *log, struct kg_arena *arena);

/* Gives the solution's index, or NULL. */
const char *kg_rocm_solution_index(const struct kg_rocm_row *row);
/* Gives a text that is the same for the rows of one solution of a problem. */
const char *kg_rocm_solution_key(const struct kg_rocm_row *row, struct kg_arena *arena);

#endif
