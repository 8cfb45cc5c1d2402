/* The output of hipblaslt-bench and rocblas-bench. Each prints a CSV header and a row of values for
 * every solution that it has timed, among other text. */
#ifndef KG_BENCHMARK_NOISE_ROCM_LOG_H
#define KG_BENCHMARK_NOISE_ROCM_LOG_H

#include "validators/base/text.h"

/* What one call of a tool printed before its rows. Each text may be NULL. */
struct kg_rocm_call {
    const char *gpu, *architecture, *version;
};

struct kg_rocm_header {
    const char *tool;
    struct kg_texts names;   /* in lower case, and without '_' and '-' */
    size_t first, arguments; /* the arguments are the columns from the one up to the other */
    size_t time;             /* the column of microseconds */
};

struct kg_rocm_row {
    uint32_t line;
    const struct kg_rocm_call *call; /* NULL if no preamble came before it */
    const struct kg_rocm_header *header;
    const char **values;        /* one for each name */
    const char *rank;           /* the N of "[N]:", or NULL */
    const char *index, *kernel; /* from the lines that follow it, or NULL */
    bool is_winner;
};

/* A line where a row should be, and is not. */
struct kg_rocm_fault {
    uint32_t line;
    bool is_damage; /* the text is cut or mangled; otherwise the tool failed */
    const char *message;
};

struct kg_rocm_log {
    const char *tool; /* the first that it names; NULL if it is no tool's output */
    KG_VECTOR(struct kg_rocm_row) rows;
    KG_VECTOR(struct kg_rocm_fault) faults;
};

/* A quick test, which is true for every text that is a tool's output, and for few others. */
bool kg_rocm_log_is_likely(const char *text, size_t length);
/* Takes any bytes. The texts that it gives are valid UTF-8, in the arena. */
struct kg_rocm_log kg_rocm_log_parse(const char *text, size_t length, struct kg_arena *arena);

/* Gives the row's value in the first column of that name, or NULL. */
const char *kg_rocm_row_value(const struct kg_rocm_row *row, const char *name);
/* Gives NaN unless all of the text, which may be NULL, is a number. */
double kg_rocm_number(const char *text);

#endif
