/* One call in a log of hipBLASLt or rocBLAS: a bench command, or a profile's map in braces. */
#ifndef KG_DEVICE_LIBRARY_WORKLOAD_CALL_H
#define KG_DEVICE_LIBRARY_WORKLOAD_CALL_H

#include "validators/checkers/device_library/selection/problem.h"

enum kg_call_kind {
    KG_CALL_OTHER, /* it is no GEMM */
    KG_CALL_GEMM,
    KG_CALL_UNKNOWN_GEMM, /* its choice of a kernel is not known here */
    KG_CALL_UNREADABLE,
};

struct kg_call {
    enum kg_call_kind kind;
    bool is_rocblas;
    const char *why; /* for the last two kinds */
    struct kg_problem problem;
};

/* Where the first call in the text begins, or NULL. */
const char *kg_call_find(const char *text);
/* Reads the call that the text begins with. It cuts the text up. */
struct kg_call kg_call_read(char *text, struct kg_arena *arena);

#endif
