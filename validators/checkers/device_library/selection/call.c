/* What a host library does with a call before it asks the catalogs. No file shows this: it was
 * found by asking hipBLASLt and rocBLAS 7.2.4. */
#include <sys/param.h>

#include "validators/checkers/device_library/selection/private.h"

/* rocBLAS has a workspace of its own, which is the default on gfx942 and gfx950, and else this. */
enum { SMALL_WORKSPACE = 32 << 20 };

static bool has_large_workspace(const char *processor)
{
    return kg_text_starts_with(processor, "gfx94") || kg_text_starts_with(processor, "gfx95");
}

static int64_t input_type(const int64_t *facts)
{
    static const enum kg_word pairs[][3] = {
        { KG_WORD_F8, KG_WORD_BF8, KG_WORD_F8_BF8 },
        { KG_WORD_BF8, KG_WORD_F8, KG_WORD_BF8_F8 },
        { KG_WORD_F8FNUZ, KG_WORD_BF8FNUZ, KG_WORD_F8_BF8FNUZ },
        { KG_WORD_BF8FNUZ, KG_WORD_F8FNUZ, KG_WORD_BF8_F8FNUZ },
    };
    int64_t a = facts[KG_FACT_A], b = facts[KG_FACT_B], compute = facts[KG_FACT_COMPUTE];

    if (compute == KG_WORD_F32_F16 || compute == KG_WORD_F32_BF16)
        return compute == KG_WORD_F32_F16 ? KG_WORD_F16 : KG_WORD_BF16;
    for (size_t i = 0; i < KG_COUNT(pairs); i++) {
        if (a == pairs[i][0] && b == pairs[i][1])
            return pairs[i][2];
    }
    return kg_problem_bytes(b) < kg_problem_bytes(a) ? b : a;
}

struct kg_query kg_query_of(const struct kg_problem *problem, const struct kg_device *device,
                            enum kg_runtime runtime)
{
    struct kg_query query = { .device = device, .is_rocblas = runtime & KG_ROCBLAS };
    int64_t *facts = query.facts, compute = problem->facts[KG_FACT_COMPUTE];
    int64_t accumulator = compute > KG_WORD_LAST_MATRIX_TYPE ? KG_WORD_F32 : compute;

    memcpy(facts, problem->facts, sizeof problem->facts);
    /* With an alpha of 0 there is nothing to sum. */
    if (facts[KG_FACT_ALPHA] == KG_WORD_ZERO && query.is_rocblas)
        facts[KG_FACT_K] = 0;
    if (query.is_rocblas && facts[KG_FACT_WORKSPACE] == KG_DEFAULT_WORKSPACE &&
        !has_large_workspace(device->processor))
        facts[KG_FACT_WORKSPACE] = SMALL_WORKSPACE;
    facts[KG_FACT_ATOMICS] |= !query.is_rocblas;
    facts[KG_FACT_OPERATION] = kg_problem_operation(problem);
    facts[KG_FACT_INPUT] = input_type(facts);
    facts[KG_FACT_ACTIVATION_TYPE] = facts[KG_FACT_ACTIVATION] ? accumulator : 0;
    facts[KG_FACT_WIDE_ACCUMULATOR] =
        kg_problem_bytes(accumulator) > kg_problem_bytes(facts[KG_FACT_A]);
    facts[KG_FACT_MATH] = compute == KG_WORD_XF32 ? KG_WORD_XF32 : KG_WORD_F32;
    facts[KG_FACT_LARGEST_SIZE] = MAX(MAX(facts[KG_FACT_M], facts[KG_FACT_N]), facts[KG_FACT_K]);
    facts[KG_FACT_UNIT_STRIDE] = 1;
    facts[KG_FACT_SAME_LD] = facts[KG_FACT_LDC] == facts[KG_FACT_LDD];
    facts[KG_FACT_SAME_STRIDES] = facts[KG_FACT_SAME_LD] && !facts[KG_FACT_OTHER_STRIDES];
    facts[KG_FACT_CU_COUNT] = device->cu_count ? (int64_t)device->cu_count : INT64_MIN;
    return query;
}

bool kg_query_is_idle(const struct kg_query *query)
{
    const int64_t *facts = query->facts;
    bool keeps_c =
        facts[KG_FACT_IN_PLACE] && !facts[KG_FACT_K] && facts[KG_FACT_BETA] == KG_WORD_ONE;

    return query->is_rocblas &&
           (keeps_c || !facts[KG_FACT_M] || !facts[KG_FACT_N] || !facts[KG_FACT_BATCH]);
}

/* Its catalogs hold further types, which no call reaches. */
static bool rocblas_takes(const int64_t *facts)
{
    static const enum kg_word sets[][3] = {
        { KG_WORD_F16, KG_WORD_F16, KG_WORD_F16 },  { KG_WORD_F16, KG_WORD_F16, KG_WORD_F32 },
        { KG_WORD_F16, KG_WORD_F32, KG_WORD_F32 },  { KG_WORD_BF16, KG_WORD_BF16, KG_WORD_F32 },
        { KG_WORD_BF16, KG_WORD_F32, KG_WORD_F32 }, { KG_WORD_F32, KG_WORD_F32, KG_WORD_F32 },
        { KG_WORD_F32, KG_WORD_F32, KG_WORD_XF32 }, { KG_WORD_F64, KG_WORD_F64, KG_WORD_F64 },
        { KG_WORD_I8, KG_WORD_I32, KG_WORD_I32 },   { KG_WORD_C32, KG_WORD_C32, KG_WORD_C32 },
        { KG_WORD_C64, KG_WORD_C64, KG_WORD_C64 },
    };

    for (size_t i = 0; i < KG_COUNT(sets); i++) {
        if (facts[KG_FACT_A] == sets[i][0] && facts[KG_FACT_D] == sets[i][1] &&
            facts[KG_FACT_COMPUTE] == sets[i][2])
            return facts[KG_FACT_B] == facts[KG_FACT_A] && facts[KG_FACT_C] == facts[KG_FACT_D];
    }
    return false;
}

const char *kg_query_refusal(const struct kg_problem *problem, enum kg_runtime runtime)
{
    if (runtime & KG_ROCBLAS)
        return rocblas_takes(problem->facts) ? NULL : "rocBLAS takes no call with these types";
    if (problem->facts[KG_FACT_COMPUTE] == KG_WORD_F16)
        return "hipBLASLt does not compute in f16";
    if (problem->facts[KG_FACT_ACTIVATION] == KG_WORD_SIGMOID && runtime == KG_HIPBLASLT_7)
        return "this release of hipBLASLt serves no sigmoid, though its catalogs list it";
    return NULL;
}
