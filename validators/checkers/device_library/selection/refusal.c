/* Explains why a problem has no kernel, by the solution or row that came closest to taking it. */
#include <inttypes.h>
#include <sys/param.h>

#include "validators/checkers/device_library/selection/private.h"

/* A message names no more conditions than this. */
enum { MAX_CONDITIONS = 3 };
/* No limit of a kernel refuses a smaller size. */
enum { LEAST_HALVED_SIZE = 1024 };

/* These order the misses. One of a wrong GPU or wrong types says nothing about the problem. */
static const double cost_of_condition = 1, cost_of_row = 100, cost_of_other_use = 1e4;

struct miss {
    const struct kg_predicate *failed[MAX_CONDITIONS];
    size_t count;
    double cost;
};

static bool is_for_other_use(const struct kg_predicate *predicate)
{
    enum kg_fact fact = predicate->fact;

    return predicate->relation == KG_NEVER || predicate->relation == KG_TEST_PROCESSOR ||
           predicate->relation == KG_TEST_TYPES || fact == KG_FACT_OPERATION ||
           fact == KG_FACT_CU_COUNT || fact == KG_FACT_WIDE_ACCUMULATOR ||
           (fact == KG_FACT_NONE && predicate->relation == KG_AGREES) ||
           (predicate->relation == KG_IS_SET && fact < KG_FACT_M);
}

static bool is_size_bound(const struct kg_predicate *predicate)
{
    return kg_problem_size_name(predicate->fact) && predicate->count > 0;
}

/* The value next to the problem's that meets a bound on a size. */
static int64_t mended_size(const struct kg_predicate *predicate, int64_t size)
{
    int64_t least = MIN(MAX(kg_predicate_least(predicate), 1), INT64_MAX / 4);

    if (predicate->relation == KG_MULTIPLE_OF)
        return size - size % least + least;
    if (predicate->relation == KG_IN_RANGE && size >= least)
        return MAX(predicate->values[MIN(KG_RANGE_MAX, predicate->count - 1)], 2) - 1;
    return predicate->relation == KG_BELOW ? MAX(least - 1, 1) : least;
}

static void add_failures(struct miss *miss, const struct kg_predicate *predicate,
                         struct kg_query *query)
{
    if (predicate->relation == KG_ALL_OF) {
        for (uint32_t i = 0; i < predicate->count; i++)
            add_failures(miss, &predicate->parts[i], query);
        return;
    }
    if (kg_predicate_test(predicate, query) != KG_UNSERVED)
        return;
    miss->cost += is_for_other_use(predicate) ? cost_of_other_use : cost_of_condition;
    if (is_size_bound(predicate)) {
        /* Of two misses with as many conditions, the one that asks for less change is closer. */
        double size = (double)query->facts[predicate->fact];
        double mended = (double)mended_size(predicate, query->facts[predicate->fact]);
        miss->cost += (1 - MIN(size, mended) / MAX(size, mended)) / MAX_CONDITIONS;
    }
    if (miss->count < MAX_CONDITIONS)
        miss->failed[miss->count++] = predicate;
}

static void watch(void *context, const struct kg_predicate *predicate, bool is_solution,
                  struct kg_query *query)
{
    struct miss *closest = context, miss = { .cost = is_solution ? 0 : cost_of_row };

    add_failures(&miss, predicate, query);
    if (miss.cost < closest->cost)
        *closest = miss;
}

static const char *describe_bound(const struct kg_predicate *predicate, struct kg_arena *arena)
{
    const char *name = kg_problem_size_name(predicate->fact);
    int64_t least = kg_predicate_least(predicate);

    switch (predicate->relation) {
    case KG_EQUALS:
        return kg_arena_printf(arena, "%s = %" PRId64, name, least);
    case KG_BELOW:
        return kg_arena_printf(arena, "%s below %" PRId64, name, least);
    case KG_MULTIPLE_OF:
        return kg_arena_printf(arena, "%s to be a multiple of %" PRId64, name, least);
    case KG_IN_RANGE:
        return kg_arena_printf(arena, "%s from %" PRId64 " to below %" PRId64, name, least,
                               predicate->values[MIN(KG_RANGE_MAX, predicate->count - 1)]);
    default:
        return kg_arena_printf(arena, "%s of %" PRId64 " or more", name, least);
    }
}

static const char *describe_need(const struct kg_predicate *predicate, struct kg_arena *arena)
{
    static const char *const limits[] = {
        [KG_TEST_LOAD_OFFSETS] = "a smaller lda or ldb, for 32-bit offsets",
        [KG_TEST_C_OFFSETS] = "a smaller ldc, for 32-bit offsets",
        [KG_TEST_D_OFFSETS] = "a smaller ldd, for 32-bit offsets",
        [KG_TEST_WORK_GROUPS] = "a smaller m, n or batch, for at most 2^24 work groups",
        [KG_TEST_SYNCHRONIZER] = "a smaller m, n or batch",
        [KG_TEST_CHIPLETS] = "another number of CUs",
        [KG_TEST_WORKSPACE] = "a larger workspace",
    };

    if (is_size_bound(predicate))
        return describe_bound(predicate, arena);
    if (limits[predicate->relation])
        return kg_arena_printf(arena, "%s (%s)", limits[predicate->relation], predicate->name);
    return kg_arena_printf(arena, "a call that meets %s", predicate->name);
}

/* Several predicates may refuse one feature, and the sizes are named as the problem has them. */
static void describe(const struct miss *miss, const struct kg_problem *problem,
                     struct kg_refusal *refusal, struct kg_arena *arena)
{
    struct kg_texts lacks = { 0 }, needs = { 0 }, sizes = { 0 };

    for (size_t i = 0; i < miss->count; i++) {
        const struct kg_predicate *predicate = miss->failed[i];
        enum kg_fact fact = predicate->fact;
        const char *feature =
            fact == KG_FACT_MATH ? "xf32" : kg_problem_feature(problem, fact, arena);
        if (feature)
            KG_PUSH(arena, &lacks, feature);
        else
            KG_PUSH(arena, &needs, describe_need(predicate, arena));
        if (!is_size_bound(predicate))
            continue;
        KG_PUSH(arena, &sizes,
                kg_arena_printf(arena, "%s = %" PRId64, kg_problem_size_name(fact),
                                problem->facts[fact]));
        refusal->mended.facts[fact] = mended_size(predicate, refusal->mended.facts[fact]);
    }
    kg_text_sort_unique(&lacks);
    kg_text_sort_unique(&sizes);
    kg_problem_fit_strides(&refusal->mended);
    refusal->sizes = sizes.count ? kg_text_join(arena, &sizes, " and ") : NULL;
    refusal->is_of_size = lacks.count == 0;
    refusal->condition =
        lacks.count ? kg_arena_printf(arena, "the closest kernel lacks %s",
                                      kg_text_join(arena, &lacks, " and "))
                    : kg_arena_printf(arena, "it needs %s", kg_text_join(arena, &needs, " and "));
}

struct kg_refusal kg_select_refusal(struct kg_selector *selector, const struct kg_device *device,
                                    const struct kg_problem *problem, struct kg_arena *arena)
{
    struct miss closest = { .cost = cost_of_other_use };
    struct kg_answer answer = kg_select_watched(selector, device, problem, watch, &closest);
    struct kg_refusal refusal = { .mended = *problem,
                                  .condition = kg_arena_strdup(arena, answer.obstacle) };

    if (!answer.obstacle && closest.count == 0)
        refusal.condition = "it has none for these types and transposes";
    else if (!answer.obstacle)
        describe(&closest, problem, &refusal, arena);
    return refusal;
}

struct neighbours {
    struct kg_selector *selector;
    const struct kg_device *device;
    const struct kg_problem *problem;
    struct kg_arena *arena;
};

static bool is_served(const struct neighbours *near, const struct kg_problem *other)
{
    return memcmp(other, near->problem, sizeof *other) != 0 &&
           kg_select_any(near->selector, near->device, other) == KG_SERVED;
}

static const char *other_transposes(const struct neighbours *near)
{
    const int64_t *facts = near->problem->facts;
    struct kg_texts served = { 0 };

    for (const char *const *pair = kg_problem_transposes(near->problem); *pair; pair++) {
        struct kg_problem other = kg_problem_transposed(near->problem, *pair);
        if (((*pair)[0] != facts[KG_FACT_TRANS_A] || (*pair)[1] != facts[KG_FACT_TRANS_B]) &&
            is_served(near, &other))
            KG_PUSH(near->arena, &served, *pair);
    }
    return served.count ? kg_arena_printf(near->arena, " %s %s served.",
                                          kg_text_join(near->arena, &served, ", "),
                                          served.count > 1 ? "are" : "is")
                        : "";
}

static const char *fewer_features(const struct neighbours *near)
{
    struct kg_problem plain = *near->problem;

    for (enum kg_fact fact = KG_FACT_ACTIVATION; fact < KG_FACT_M; fact++) {
        struct kg_problem other = *near->problem;
        other.facts[fact] = plain.facts[fact] = 0;
        if (is_served(near, &other))
            return kg_arena_printf(near->arena, " It is served without %s.",
                                   kg_problem_feature(near->problem, fact, near->arena));
    }
    return is_served(near, &plain) ? " The plain product is served." : "";
}

/* Halves the largest size, since the limits of a kernel do not say which size is at fault. */
static const char *smaller_sizes(const struct neighbours *near)
{
    struct kg_problem other = *near->problem;

    memset(&other.facts[KG_FACT_LDA], 0, (KG_FACT_LDD + 1 - KG_FACT_LDA) * sizeof *other.facts);
    for (;;) {
        struct kg_problem packed = other;
        int64_t *largest = &other.facts[KG_FACT_M];
        kg_problem_fit_strides(&packed);
        if (is_served(near, &packed))
            return kg_arena_printf(near->arena, " %s is served.",
                                   kg_problem_sizes(&packed, near->arena));
        for (enum kg_fact fact = KG_FACT_N; fact <= KG_FACT_K; fact++)
            largest = other.facts[fact] > *largest ? &other.facts[fact] : largest;
        if ((*largest /= 2) < LEAST_HALVED_SIZE)
            return "";
    }
}

/* The nearest types keep that of A, or else that of D. */
static const char *other_types(const struct neighbours *near)
{
    struct kg_problems types = kg_select_types(near->selector, 1, near->arena);
    const int64_t *facts = near->problem->facts;
    struct kg_problem other = *near->problem;

    memset(&other.facts[KG_FACT_ACTIVATION], 0, (KG_FACT_M - KG_FACT_ACTIVATION) * sizeof *facts);
    for (int distance = 0; distance < 4; distance++) {
        for (size_t i = 0; i < types.count; i++) {
            memcpy(other.facts, types.items[i].facts, KG_FACT_TRANS_A * sizeof *facts);
            if (2 * (other.facts[KG_FACT_A] != facts[KG_FACT_A]) +
                        (other.facts[KG_FACT_D] != facts[KG_FACT_D]) ==
                    distance &&
                is_served(near, &other))
                return kg_arena_printf(near->arena, " A plain product in %s is served.",
                                       kg_problem_plain_types(&other, near->arena));
        }
    }
    return "";
}

const char *kg_select_nearest(struct kg_selector *selector, const struct kg_device *device,
                              const struct kg_problem *problem, const struct kg_refusal *refusal,
                              struct kg_arena *arena)
{
    struct neighbours near = { selector, device, problem, arena };
    const char *closest = fewer_features(&near);

    if (is_served(&near, &refusal->mended))
        closest =
            kg_arena_printf(arena, " %s is served.", kg_problem_sizes(&refusal->mended, arena));
    else if (!*closest && refusal->is_of_size && !refusal->sizes)
        closest = smaller_sizes(&near);
    const char *text = kg_arena_printf(arena, "%s%s", closest, other_transposes(&near));
    return *text ? text : other_types(&near);
}
