/* What each relation of loader/conditions.h means. Products are taken as doubles, which cannot
 * overflow, and are exact near every limit here. */
#include <math.h>
#include <sys/param.h>

#include "validators/checkers/device_library/selection/private.h"

/* A kernel reaches into a buffer with 32 bits, and counts its work groups in a float. */
static const double offset_limit = 0x1p32, work_group_limit = 0x1p24, synchronizer_limit = 409600;

/* A list that is too short loads, and the rest of it is 0. */
static int64_t value_at(const struct kg_predicate *predicate, uint32_t place)
{
    return place < predicate->count ? predicate->values[place] : 0;
}

static bool lists(const struct kg_predicate *predicate, int64_t value)
{
    for (uint32_t i = 0; i < predicate->count; i++) {
        if (predicate->values[i] == value)
            return true;
    }
    return false;
}

/* Releases after 7.2 give the types in which A and B are multiplied apart. */
static bool has_types(const struct kg_predicate *predicate, const int64_t *facts)
{
    enum { MATRICES = 4 };
    bool is_mixed = facts[KG_FACT_INPUT] > KG_WORD_LAST_COMPUTE_TYPE;

    for (uint32_t i = 0; i < MATRICES; i++) {
        if (value_at(predicate, i) != facts[KG_FACT_A + i])
            return false;
    }
    if (predicate->count <= MATRICES + 1)
        return predicate->count == MATRICES || predicate->values[MATRICES] == facts[KG_FACT_INPUT];
    for (uint32_t i = 0; i < 2; i++) {
        int64_t value = predicate->values[MATRICES + i];
        if (value != facts[KG_FACT_INPUT] && !(is_mixed && value == facts[KG_FACT_A + i]))
            return false;
    }
    return true;
}

/* hipBLASLt knows that a tile reaches no further than the matrix has columns. */
static bool offsets_fit(const struct kg_query *query, enum kg_fact matrix, int64_t tile,
                        int64_t shift)
{
    const int64_t *facts = query->facts;
    int64_t columns = facts[KG_FACT_N];

    if (matrix == KG_FACT_A)
        columns = facts[facts[KG_FACT_TRANS_A] == 'N' ? KG_FACT_K : KG_FACT_M];
    else if (matrix == KG_FACT_B && facts[KG_FACT_TRANS_B] != 'N')
        columns = facts[KG_FACT_K];
    double reach = (double)(query->is_rocblas ? tile : MIN(tile, columns));
    double stride = (double)facts[KG_FACT_LDA + (matrix - KG_FACT_A)];
    return (stride * reach + (double)shift) * (double)kg_problem_bytes(facts[matrix]) <
           offset_limit;
}

/* The first two values are the sides of a tile. */
static double count_tiles(const struct kg_predicate *predicate, const int64_t *facts)
{
    return ceil((double)facts[KG_FACT_M] / (double)MAX(value_at(predicate, 0), 1)) *
           ceil((double)facts[KG_FACT_N] / (double)MAX(value_at(predicate, 1), 1)) *
           (double)facts[KG_FACT_BATCH];
}

static bool synchronizer_fits(const struct kg_predicate *predicate, const int64_t *facts)
{
    enum { FIRST_FACTOR = 2, SPLIT = 5 };
    double size = count_tiles(predicate, facts);

    for (uint32_t i = FIRST_FACTOR; i < SPLIT; i++)
        size *= (double)value_at(predicate, i);
    return value_at(predicate, SPLIT) == 1 || value_at(predicate, SPLIT) == -1 ||
           size <= synchronizer_limit;
}

/* Work groups are dealt out to the chiplets in rounds, which by default are as long as there are
 * CUs. */
static bool chiplets_fit(const struct kg_predicate *predicate, const int64_t *facts)
{
    int64_t chiplets = value_at(predicate, 0), round = value_at(predicate, 1);

    return chiplets <= 1 || ((chiplets & (chiplets - 1)) == 0 &&
                             (round == -1 ? facts[KG_FACT_CU_COUNT] : round) % chiplets == 0);
}

int64_t kg_predicate_least(const struct kg_predicate *predicate)
{
    int64_t value = value_at(predicate, 0), split = value_at(predicate, 1);

    if (predicate->relation == KG_TEST_SPLIT_K && predicate->count > 1)
        return split > 1 ? (int64_t)(int32_t)value * (int32_t)split : 0;
    return predicate->relation == KG_ABOVE && value < INT64_MAX ? value + 1 : value;
}

static bool passes_formula(const struct kg_predicate *predicate, const struct kg_query *query)
{
    enum { SOURCE_A, SOURCE_B, SOURCE_D = 3 };
    const int64_t *facts = query->facts;
    int64_t source = facts[KG_FACT_BIAS_OF];

    switch (predicate->relation) {
    case KG_TEST_TYPES:
        return has_types(predicate, facts);
    case KG_TEST_BIAS_SOURCE:
        return !facts[KG_FACT_BIAS] || lists(predicate, !source         ? SOURCE_D
                                                        : source == 'A' ? SOURCE_A
                                                                        : SOURCE_B);
    case KG_TEST_LOAD_OFFSETS:
        return offsets_fit(query, KG_FACT_A, value_at(predicate, KG_TILE_A),
                           value_at(predicate, KG_SHIFT_A)) &&
               offsets_fit(query, KG_FACT_B, value_at(predicate, KG_TILE_B),
                           value_at(predicate, KG_SHIFT_B));
    case KG_TEST_C_OFFSETS:
        return facts[KG_FACT_BETA] == KG_WORD_ZERO ||
               offsets_fit(query, KG_FACT_C, value_at(predicate, 0), 0);
    case KG_TEST_D_OFFSETS:
        return offsets_fit(query, KG_FACT_D, value_at(predicate, 0), 0);
    case KG_TEST_WORK_GROUPS:
        return value_at(predicate, 2) < 0 ||
               count_tiles(predicate, facts) * (double)MAX(value_at(predicate, 2), 1) <=
                   work_group_limit;
    case KG_TEST_SYNCHRONIZER:
        return synchronizer_fits(predicate, facts);
    case KG_TEST_CHIPLETS:
        return chiplets_fit(predicate, facts);
    default:
        return (double)facts[KG_FACT_M] * (double)facts[KG_FACT_N] * (double)facts[KG_FACT_BATCH] *
                   (double)query->workspace_per_element <=
               (double)facts[KG_FACT_WORKSPACE];
    }
}

static bool passes(const struct kg_predicate *predicate, const struct kg_query *query)
{
    int64_t fact = query->facts[predicate->fact];

    switch (predicate->relation) {
    case KG_ALWAYS:
    case KG_NEVER:
        return predicate->relation == KG_ALWAYS;
    case KG_TEST_PROCESSOR:
        return kg_text_equal(predicate->processor, query->device->processor) ||
               kg_text_equal(predicate->processor, query->device->arch->name);
    case KG_EQUALS:
        return fact == value_at(predicate, 0);
    case KG_IS_SET:
        return fact;
    case KG_AGREES:
        return !fact == !value_at(predicate, 0);
    case KG_OPPOSES:
        return !fact != !value_at(predicate, 0);
    case KG_OFFERS:
        return !fact || value_at(predicate, 0) & 1;
    case KG_LISTS:
        return !fact || lists(predicate, fact) || lists(predicate, KG_WORD_ALL);
    case KG_IS_ZERO:
        return fact == KG_WORD_ZERO;
    case KG_IS_ONE:
        return fact == KG_WORD_ONE;
    case KG_AT_LEAST:
    case KG_ABOVE:
    case KG_TEST_SPLIT_K:
        return fact >= kg_predicate_least(predicate);
    case KG_BELOW:
        return fact < value_at(predicate, 0);
    case KG_MULTIPLE_OF:
        return value_at(predicate, 0) > 0 && fact % value_at(predicate, 0) == 0;
    case KG_IN_RANGE:
        return fact >= value_at(predicate, KG_RANGE_MIN) &&
               fact < value_at(predicate, KG_RANGE_MAX);
    default:
        return passes_formula(predicate, query);
    }
}

/* One part that gives `decisive` settles it, whatever the parts that cannot be told would give. */
static enum kg_service combine(const struct kg_predicate *predicate, struct kg_query *query,
                               enum kg_service decisive, enum kg_service otherwise)
{
    const char *unknown = NULL;

    for (uint32_t i = 0; i < predicate->count; i++) {
        enum kg_service result = kg_predicate_test(&predicate->parts[i], query);
        if (result == decisive)
            return decisive;
        unknown = result == KG_UNJUDGED ? query->unknown : unknown;
    }
    query->unknown = unknown;
    return unknown ? KG_UNJUDGED : otherwise;
}

enum kg_service kg_predicate_test(const struct kg_predicate *predicate, struct kg_query *query)
{
    enum kg_service any;

    switch (predicate->relation) {
    case KG_CANNOT_TELL:
        query->unknown = predicate->name;
        return KG_UNJUDGED;
    case KG_ALL_OF:
        return combine(predicate, query, KG_UNSERVED, KG_SERVED);
    case KG_ANY_OF:
        return combine(predicate, query, KG_SERVED, KG_UNSERVED);
    case KG_NONE_OF:
        any = combine(predicate, query, KG_SERVED, KG_UNSERVED);
        return any == KG_UNJUDGED ? any : any == KG_SERVED ? KG_UNSERVED : KG_SERVED;
    default:
        return passes(predicate, query) ? KG_SERVED : KG_UNSERVED;
    }
}
