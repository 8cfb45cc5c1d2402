#include "validators/checkers/device_library/selection/problem.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#define WORD(in_catalog, plain, bytes)                                                             \
    {                                                                                              \
        in_catalog, plain, sizeof in_catalog - 1, bytes                                            \
    }

static const struct {
    const char *in_catalog, *plain;
    uint8_t length, bytes;
} words[] = {
    [KG_WORD_NONE] = WORD("", "none", 0),
    [KG_WORD_F16] = WORD("Half", "f16", 2),
    [KG_WORD_BF16] = WORD("BFloat16", "bf16", 2),
    [KG_WORD_F32] = WORD("Float", "f32", 4),
    [KG_WORD_F64] = WORD("Double", "f64", 8),
    [KG_WORD_I8] = WORD("Int8", "i8", 1),
    [KG_WORD_I32] = WORD("Int32", "i32", 4),
    [KG_WORD_F8] = WORD("Float8", "f8", 1),
    [KG_WORD_BF8] = WORD("BFloat8", "bf8", 1),
    [KG_WORD_F8FNUZ] = WORD("Float8_fnuz", "f8fnuz", 1),
    [KG_WORD_BF8FNUZ] = WORD("BFloat8_fnuz", "bf8fnuz", 1),
    [KG_WORD_F6] = WORD("Float6", "f6", 1),
    [KG_WORD_BF6] = WORD("BFloat6", "bf6", 1),
    [KG_WORD_F4] = WORD("Float4", "f4", 1),
    [KG_WORD_C32] = WORD("ComplexFloat", "c32", 8),
    [KG_WORD_C64] = WORD("ComplexDouble", "c64", 16),
    [KG_WORD_XF32] = WORD("XFloat32", "xf32", 4),
    [KG_WORD_F32_F16] = WORD("", "f32_f16", 4),
    [KG_WORD_F32_BF16] = WORD("", "f32_bf16", 4),
    [KG_WORD_F8_BF8] = WORD("Float8BFloat8", "", 1),
    [KG_WORD_BF8_F8] = WORD("BFloat8Float8", "", 1),
    [KG_WORD_F8_BF8FNUZ] = WORD("Float8BFloat8_fnuz", "", 1),
    [KG_WORD_BF8_F8FNUZ] = WORD("BFloat8Float8_fnuz", "", 1),
    [KG_WORD_RELU] = WORD("Relu", "relu", 0),
    [KG_WORD_GELU] = WORD("Gelu", "gelu", 0),
    [KG_WORD_SWISH] = WORD("Silu", "swish", 0),
    [KG_WORD_CLAMP] = WORD("Clamp", "clamp", 0),
    [KG_WORD_SIGMOID] = WORD("Sigmoid", "sigmoid", 0),
    [KG_WORD_DGELU] = WORD("Dgelu", "dgelu", 0),
    [KG_WORD_DRELU] = WORD("Drelu", "drelu", 0),
    [KG_WORD_SCALAR] = WORD("Scalar", "scalar", 0),
    [KG_WORD_VECTOR] = WORD("Vector", "vector", 0),
    [KG_WORD_ZERO] = WORD("", "0", 0),
    [KG_WORD_ONE] = WORD("1", "1", 0),
    [KG_WORD_MINUS_ONE] = WORD("-1", "-1", 0),
    [KG_WORD_OTHER_NUMBER] = WORD("", "other", 0),
    [KG_WORD_ALL] = WORD("Hipblaslt_all", "", 0),
    [KG_WORD_UNKNOWN] = WORD("", "", 0),
};

static const char transpose_letters[] = "NTC";

/* An operation's number follows the words. */
static const char *const operations[] = {
    "Contraction_l_Ailk_Bljk_Cijk_Dijk",   "Contraction_l_Ailk_Bjlk_Cijk_Dijk",
    "Contraction_l_Ailk_BjlkC_Cijk_Dijk",  "Contraction_l_Alik_Bljk_Cijk_Dijk",
    "Contraction_l_Alik_Bjlk_Cijk_Dijk",   "Contraction_l_Alik_BjlkC_Cijk_Dijk",
    "Contraction_l_AlikC_Bljk_Cijk_Dijk",  "Contraction_l_AlikC_Bjlk_Cijk_Dijk",
    "Contraction_l_AlikC_BjlkC_Cijk_Dijk",
};

static bool spells(const char *text, size_t length, const char *name)
{
    return strlen(name) == length && memcmp(text, name, length) == 0;
}

int64_t kg_problem_read_word(const char *text, size_t length)
{
    for (size_t i = 0; i < KG_COUNT(words); i++) {
        if (words[i].length == length && memcmp(words[i].in_catalog, text, length) == 0)
            return (int64_t)i;
    }
    for (size_t i = 0; i < KG_COUNT(operations); i++) {
        if (spells(text, length, operations[i]))
            return (int64_t)(KG_COUNT(words) + i);
    }
    return spells(text, length, "All") || spells(text, length, "Any") ? KG_WORD_ALL
                                                                      : KG_WORD_UNKNOWN;
}

enum kg_word kg_problem_word_named(const char *name, enum kg_word first, enum kg_word last)
{
    for (enum kg_word word = first; word <= last; word++) {
        if (strcasecmp(words[word].plain, name) == 0)
            return word;
    }
    return KG_WORD_NONE;
}

const char *kg_problem_word(int64_t word)
{
    return (uint64_t)word < KG_COUNT(words) ? words[word].plain : "";
}

int64_t kg_problem_bytes(int64_t type)
{
    return words[type].bytes;
}

bool kg_problem_is_complex(int64_t type)
{
    return type == KG_WORD_C32 || type == KG_WORD_C64;
}

int64_t kg_problem_usual_compute(int64_t a)
{
    return a == KG_WORD_I8                             ? KG_WORD_I32
           : words[a].bytes < words[KG_WORD_F32].bytes ? KG_WORD_F32
                                                       : a;
}

int64_t kg_problem_operation(const struct kg_problem *problem)
{
    const char *a = strchr(transpose_letters, (int)problem->facts[KG_FACT_TRANS_A]);
    const char *b = strchr(transpose_letters, (int)problem->facts[KG_FACT_TRANS_B]);

    return (int64_t)KG_COUNT(words) + 3 * (a - transpose_letters) + (b - transpose_letters);
}

struct kg_problem kg_problem_plain(int64_t a, int64_t b, int64_t d, int64_t compute, int64_t size)
{
    struct kg_problem problem = { {
        [KG_FACT_A] = a,
        [KG_FACT_B] = b,
        [KG_FACT_C] = d,
        [KG_FACT_D] = d,
        [KG_FACT_COMPUTE] = compute,
        [KG_FACT_TRANS_A] = 'N',
        [KG_FACT_TRANS_B] = 'N',
        [KG_FACT_M] = size,
        [KG_FACT_N] = size,
        [KG_FACT_BATCH] = 1,
        [KG_FACT_K] = size,
        [KG_FACT_ALPHA] = KG_WORD_ONE,
        [KG_FACT_BETA] = KG_WORD_ZERO,
        [KG_FACT_WORKSPACE] = KG_DEFAULT_WORKSPACE,
    } };

    kg_problem_fit_strides(&problem);
    return problem;
}

static int64_t rows_of(const int64_t *facts, enum kg_fact stride)
{
    if (stride == KG_FACT_LDA)
        return facts[facts[KG_FACT_TRANS_A] == 'N' ? KG_FACT_M : KG_FACT_K];
    if (stride == KG_FACT_LDB)
        return facts[facts[KG_FACT_TRANS_B] == 'N' ? KG_FACT_K : KG_FACT_N];
    return facts[KG_FACT_M];
}

void kg_problem_fit_strides(struct kg_problem *problem)
{
    for (enum kg_fact stride = KG_FACT_LDA; stride <= KG_FACT_LDD; stride++)
        problem->facts[stride] = MAX(problem->facts[stride], rows_of(problem->facts, stride));
}

struct kg_problem kg_problem_transposed(const struct kg_problem *problem, const char *transposes)
{
    struct kg_problem other = *problem;

    other.facts[KG_FACT_TRANS_A] = (unsigned char)transposes[0];
    other.facts[KG_FACT_TRANS_B] = (unsigned char)transposes[1];
    other.facts[KG_FACT_LDA] = other.facts[KG_FACT_LDB] = 0;
    kg_problem_fit_strides(&other);
    return other;
}

const char *const *kg_problem_transposes(const struct kg_problem *problem)
{
    static const char *const real[] = { "NN", "NT", "TN", "TT", NULL };
    static const char *const complex[] = { "NN", "NT", "TN", "TT", "NC",
                                           "TC", "CN", "CT", "CC", NULL };

    return kg_problem_is_complex(problem->facts[KG_FACT_A]) ? complex : real;
}

const char *kg_problem_types(const struct kg_problem *problem, struct kg_arena *arena)
{
    const int64_t *facts = problem->facts;

    return kg_arena_printf(arena, "%s/%s/%s/%s", words[facts[KG_FACT_A]].plain,
                           words[facts[KG_FACT_B]].plain, words[facts[KG_FACT_D]].plain,
                           words[facts[KG_FACT_COMPUTE]].plain);
}

const char *kg_problem_plain_types(const struct kg_problem *problem, struct kg_arena *arena)
{
    const int64_t *facts = problem->facts;
    int64_t a = facts[KG_FACT_A], compute = facts[KG_FACT_COMPUTE];
    struct kg_buffer text = { 0 };

    kg_buffer_puts(&text, words[a].plain);
    if (facts[KG_FACT_B] != a)
        kg_buffer_printf(&text, " and %s", words[facts[KG_FACT_B]].plain);
    if (facts[KG_FACT_B] != a || facts[KG_FACT_D] != a)
        kg_buffer_printf(&text, " to %s", words[facts[KG_FACT_D]].plain);
    if (facts[KG_FACT_C] != facts[KG_FACT_D])
        kg_buffer_printf(&text, " from a C of %s", words[facts[KG_FACT_C]].plain);
    if (compute != kg_problem_usual_compute(a))
        kg_buffer_printf(&text, " computed in %s", words[compute].plain);
    return kg_buffer_finish(&text, arena);
}

const char *kg_problem_feature(const struct kg_problem *problem, enum kg_fact fact,
                               struct kg_arena *arena)
{
    /* The fact's own word goes between the two texts, if there is a second. */
    static const char *const features[KG_FACT_M][2] = {
        [KG_FACT_ACTIVATION] = { "", "" },
        [KG_FACT_BIAS] = { "a bias of ", "" },
        [KG_FACT_GRADIENT] = { "gradients" },
        [KG_FACT_AUX] = { "an auxiliary matrix of ", "" },
        [KG_FACT_SCALE_AB] = { "", " scales for A and B" },
        [KG_FACT_SCALE_CD] = { "scales for C and D" },
        [KG_FACT_ALPHA_VECTOR] = { "an alpha vector" },
        [KG_FACT_AMAX] = { "the amax of D" },
        [KG_FACT_SWIZZLE_A] = { "a swizzled A" },
        [KG_FACT_SWIZZLE_B] = { "a swizzled B" },
        [KG_FACT_SPARSE] = { "a sparse matrix" },
        [KG_FACT_POINTER_ARRAY] = { "arrays of pointers" },
        [KG_FACT_ALTERNATE_F16] = { "the alternate f16" },
        [KG_FACT_ALTERNATE_ROUNDING] = { "the alternate rounding" },
        [KG_FACT_STOCHASTIC_ROUNDING] = { "stochastic rounding" },
        [KG_FACT_CU_EFFICIENCY] = { "CU efficiency" },
    };

    if (fact < KG_FACT_ACTIVATION || fact >= KG_FACT_M || !problem->facts[fact])
        return NULL;
    if (fact == KG_FACT_BIAS_OF)
        return problem->facts[fact] == 'A' ? "A as the bias source" : "B as the bias source";
    return features[fact][1] ? kg_arena_printf(arena, "%s%s%s", features[fact][0],
                                               words[problem->facts[fact]].plain, features[fact][1])
                             : features[fact][0];
}

const char *kg_problem_kind(const struct kg_problem *problem, struct kg_arena *arena)
{
    struct kg_texts features = { 0 };

    for (enum kg_fact fact = KG_FACT_ACTIVATION; fact < KG_FACT_M; fact++) {
        if (problem->facts[fact])
            KG_PUSH(arena, &features, kg_problem_feature(problem, fact, arena));
    }
    const char *last = features.count > 1
                           ? kg_arena_printf(arena, " and %s", features.items[--features.count])
                           : "";
    return kg_arena_printf(arena, "%s, %c%c%s%s%s", kg_problem_plain_types(problem, arena),
                           (int)problem->facts[KG_FACT_TRANS_A],
                           (int)problem->facts[KG_FACT_TRANS_B], features.count ? ", with " : "",
                           kg_text_join(arena, &features, ", "), last);
}

const char *kg_problem_sizes(const struct kg_problem *problem, struct kg_arena *arena)
{
    const int64_t *facts = problem->facts;
    struct kg_buffer text = { 0 };

    kg_buffer_printf(&text, "%" PRId64 " x %" PRId64 " x %" PRId64, facts[KG_FACT_M],
                     facts[KG_FACT_N], facts[KG_FACT_K]);
    if (facts[KG_FACT_BATCH] != 1)
        kg_buffer_printf(&text, ", batch %" PRId64, facts[KG_FACT_BATCH]);
    for (enum kg_fact stride = KG_FACT_LDA; stride <= KG_FACT_LDD; stride++) {
        if (facts[stride] != rows_of(facts, stride))
            kg_buffer_printf(&text, ", %s %" PRId64, kg_problem_size_name(stride), facts[stride]);
    }
    if (facts[KG_FACT_ALPHA] != KG_WORD_ONE)
        kg_buffer_printf(&text, ", alpha %s", words[facts[KG_FACT_ALPHA]].plain);
    if (facts[KG_FACT_BETA] != KG_WORD_ZERO)
        kg_buffer_printf(&text, ", beta %s", words[facts[KG_FACT_BETA]].plain);
    if (facts[KG_FACT_WORKSPACE] != KG_DEFAULT_WORKSPACE)
        kg_buffer_printf(&text, ", workspace %" PRId64, facts[KG_FACT_WORKSPACE]);
    kg_buffer_puts(&text, facts[KG_FACT_ATOMICS] ? ", atomics" : "");
    kg_buffer_puts(&text, facts[KG_FACT_IN_PLACE] ? ", in place" : "");
    kg_buffer_puts(&text, facts[KG_FACT_OTHER_STRIDES] ? ", C and D strided apart" : "");
    return kg_buffer_finish(&text, arena);
}

const char *kg_problem_size_name(enum kg_fact fact)
{
    static const char *const names[] = { "m", "n", "batch", "k", "lda", "ldb", "ldc", "ldd" };

    return fact >= KG_FACT_M && fact <= KG_FACT_LDD ? names[fact - KG_FACT_M] : NULL;
}
