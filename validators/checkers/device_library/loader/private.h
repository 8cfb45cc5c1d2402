/* The notation of the loader's tables, and the types that several of them use. */
#ifndef KG_DEVICE_LIBRARY_LOADER_PRIVATE_H
#define KG_DEVICE_LIBRARY_LOADER_PRIVATE_H

#include "validators/checkers/device_library/loader/table.h"

#define BOTH KG_EVERY_RUNTIME
#define HIPBLASLT KG_HIPBLASLT
#define ROCBLAS KG_ROCBLAS

#define ROW(need, runtimes, name, type)                                                            \
    {                                                                                              \
        name, sizeof name - 1, runtimes, need, 0, 0, type                                          \
    }
#define REQUIRED(runtimes, name, type) ROW(KG_NEED_ALWAYS, runtimes, name, type)
#define BY_RELEASE(runtimes, name, type) ROW(KG_NEED_BY_RELEASE, runtimes, name, type)
#define OPTIONAL(runtimes, name, type) ROW(KG_NEED_OPTIONAL, runtimes, name, type)
#define NAME(runtimes, name, keys) ROW(KG_NEED_NAME, runtimes, name, keys)
#define ROWS(...)                                                                                  \
    (const struct kg_loader_row[])                                                                 \
    {                                                                                              \
        __VA_ARGS__,                                                                               \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }

#define TYPE(...) (&(const struct kg_loader_type){ __VA_ARGS__ })
#define RECORD(...) TYPE(KG_LOAD_RECORD, .rows = ROWS(__VA_ARGS__))
#define LIST(type) TYPE(KG_LOAD_LIST, .item = type)
#define NOT_EMPTY(runtimes, effect) .range = { runtimes, 1, INT64_MAX, effect }
/* A shorter list loads. Only the lengths up to 7.2 are known, and later releases add to them. */
#define FIXED_LIST(type, length)                                                                   \
    TYPE(KG_LOAD_LIST, .item = type,                                                               \
         .range = { ROCBLAS | KG_HIPBLASLT_7, 0, length, KG_EFFECT_REFUSAL })
#define DIVISOR(runtimes)                                                                          \
    TYPE(KG_LOAD_UINT64, .range = { runtimes, 1, INT64_MAX, KG_EFFECT_DIVISION_BY_ZERO })
/* This picks one of a GEMM's sizes or strides, and the runtime does not check it. */
#define INDEX_BELOW(count)                                                                         \
    TYPE(KG_LOAD_UINT64, .range = { BOTH, 0, (count)-1, KG_EFFECT_BAD_ACCESS })

#define ANYTHING TYPE(.kind = KG_LOAD_ANYTHING)
#define STRING TYPE(.kind = KG_LOAD_STRING)
#define BOOLEAN TYPE(.kind = KG_LOAD_BOOLEAN)
#define INT32 TYPE(.kind = KG_LOAD_INT32)
#define INT64 TYPE(.kind = KG_LOAD_INT64)
#define UINT64 TYPE(.kind = KG_LOAD_UINT64)
#define NUMBER TYPE(.kind = KG_LOAD_NUMBER)
#define DATA_TYPE_AS(role) TYPE(KG_LOAD_NAME, role, "data type", .rows = kg_loader_data_types)
#define DATA_TYPE DATA_TYPE_AS(KG_ROLE_NONE)

/* Most choices have just these keys beside their `type`. */
#define VALUE(type) RECORD(REQUIRED(BOTH, "value", type))
#define INDEXED(index, type) RECORD(REQUIRED(BOTH, "index", index), REQUIRED(BOTH, "value", type))
#define PROCESSOR VALUE(TYPE(KG_LOAD_PROCESSOR, KG_ROLE_PROCESSOR, .noun = "processor"))

extern const struct kg_loader_row kg_loader_data_types[];
extern const struct kg_loader_type kg_loader_hardware_predicate, kg_loader_problem_predicate,
    kg_loader_task_predicate;

#endif
