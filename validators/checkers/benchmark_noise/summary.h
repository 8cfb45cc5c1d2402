/* The report's summary, and the table that upstream's script prints from the same figures. */
#ifndef KG_BENCHMARK_NOISE_SUMMARY_H
#define KG_BENCHMARK_NOISE_SUMMARY_H

#include "validators/checkers/benchmark_noise/file.h"

/* A new reference: the file's item of `per_file`. */
json_t *kg_noise_summary_of_file(const struct kg_noise_file *file);
/* Takes the reference to per_file. */
void kg_noise_summary_fill(json_t *summary, size_t files, json_t *per_file);

void kg_noise_summary_table(const struct kg_report *report, struct kg_buffer *out);

#endif
