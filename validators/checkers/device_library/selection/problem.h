/* One GEMM as a program asks for it, and the words that describe it. */
#ifndef KG_DEVICE_LIBRARY_SELECTION_PROBLEM_H
#define KG_DEVICE_LIBRARY_SELECTION_PROBLEM_H

#include "validators/base/text.h"
#include "validators/checkers/device_library/loader/conditions.h"

enum kg_word {
    KG_WORD_NONE,
    KG_WORD_F16,
    KG_WORD_BF16,
    KG_WORD_F32,
    KG_WORD_F64,
    KG_WORD_I8,
    KG_WORD_I32,
    KG_WORD_F8,
    KG_WORD_BF8,
    KG_WORD_F8FNUZ,
    KG_WORD_BF8FNUZ,
    KG_WORD_F6,
    KG_WORD_BF6,
    KG_WORD_F4,
    KG_WORD_C32,
    KG_WORD_C64,
    KG_WORD_LAST_MATRIX_TYPE = KG_WORD_C64,
    KG_WORD_XF32,
    KG_WORD_F32_F16,
    KG_WORD_F32_BF16,
    KG_WORD_LAST_COMPUTE_TYPE = KG_WORD_F32_BF16,
    KG_WORD_F8_BF8,
    KG_WORD_BF8_F8,
    KG_WORD_F8_BF8FNUZ,
    KG_WORD_BF8_F8FNUZ,

    KG_WORD_RELU,
    KG_WORD_GELU,
    KG_WORD_SWISH,
    KG_WORD_CLAMP,
    KG_WORD_SIGMOID,
    KG_WORD_DGELU,
    KG_WORD_DRELU,

    KG_WORD_SCALAR,
    KG_WORD_VECTOR,

    /* A kernel can ask only this much of alpha and beta. */
    KG_WORD_ZERO,
    KG_WORD_ONE,
    KG_WORD_MINUS_ONE,
    KG_WORD_OTHER_NUMBER,

    KG_WORD_ALL,
    KG_WORD_UNKNOWN,
};

/* Equal problems have equal bytes. */
struct kg_problem {
    int64_t facts[KG_FACTS_OF_CALL];
};

/* hipblaslt-bench offers this much. */
#define KG_DEFAULT_WORKSPACE (INT64_C(128) << 20)

/* The word or the operation that a catalog spells so. */
int64_t kg_problem_read_word(const char *text, size_t length);
/* The word from `first` to `last` that has this plain name in any letter case, or KG_WORD_NONE. */
enum kg_word kg_problem_word_named(const char *name, enum kg_word first, enum kg_word last);
const char *kg_problem_word(int64_t word);
int64_t kg_problem_bytes(int64_t type);
bool kg_problem_is_complex(int64_t type);
/* The compute type that goes with this type of A, unless a call says otherwise. */
int64_t kg_problem_usual_compute(int64_t a);
int64_t kg_problem_operation(const struct kg_problem *problem);

/* A plain NN problem of that size, with C as D. */
struct kg_problem kg_problem_plain(int64_t a, int64_t b, int64_t d, int64_t compute, int64_t size);
/* Raises the leading dimensions to what the sizes and transposes need. */
void kg_problem_fit_strides(struct kg_problem *problem);
/* The same problem with these transposes, and with packed A and B. */
struct kg_problem kg_problem_transposed(const struct kg_problem *problem, const char *transposes);
/* The pairs that its types have. The list ends with NULL. */
const char *const *kg_problem_transposes(const struct kg_problem *problem);

/* "i8/i8/i32/i32" */
const char *kg_problem_types(const struct kg_problem *problem, struct kg_arena *arena);
/* "i8 to i32" */
const char *kg_problem_plain_types(const struct kg_problem *problem, struct kg_arena *arena);
/* "a bias of f32", or NULL if the problem lacks that feature. */
const char *kg_problem_feature(const struct kg_problem *problem, enum kg_fact fact,
                               struct kg_arena *arena);
/* "i8 to i32, NN, with a bias of f32" */
const char *kg_problem_kind(const struct kg_problem *problem, struct kg_arena *arena);
/* "1 x 4096 x 4096, batch 8", and whatever else tells it from others of its kind. */
const char *kg_problem_sizes(const struct kg_problem *problem, struct kg_arena *arena);
/* "m" or "lda", or NULL for a fact that is no size. */
const char *kg_problem_size_name(enum kg_fact fact);

#endif
