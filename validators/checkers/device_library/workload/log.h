/* A log as people save it: the calls of both libraries among a program's own output. */
#ifndef KG_DEVICE_LIBRARY_WORKLOAD_LOG_H
#define KG_DEVICE_LIBRARY_WORKLOAD_LOG_H

#include "validators/checkers/device_library/workload/call.h"
#include "validators/formats/binary/stream.h"

/* Each different call is kept in memory, and judged for every GPU. */
enum { KG_MAX_LOG_CALLS = 200000 };
/* Up to this many GEMM lines, the repeats of a problem are listed too. */
enum { KG_MAX_LISTED_LINES = 5000 };

struct kg_logged_call {
    struct kg_call call;
    uint32_t line;  /* the first */
    uint32_t index; /* among the log's calls */
};

struct kg_log_line {
    uint32_t line;
    const struct kg_logged_call *call;
};

struct kg_log {
    /* These are the different GEMMs, in the order of their first lines. */
    KG_VECTOR(struct kg_logged_call *) calls;
    /* These are all GEMM lines, or in a long log the first line of each call. */
    KG_VECTOR(struct kg_log_line) lines;
    uint64_t other_lines; /* that are not blank */
};

/* It fails if the log has no GEMM, or too many. */
enum kg_result kg_log_read(struct kg_stream *stream, struct kg_arena *arena, struct kg_log *log,
                           struct kg_error *err);

#endif
