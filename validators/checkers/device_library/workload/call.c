#include "validators/checkers/device_library/workload/call.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A real call has under 60. */
enum { MAX_ARGUMENTS = 200, MAX_QUOTED_BYTES = 40 };

static const char blanks[] = " \t\r\v\f";

struct reading {
    struct kg_arena *arena;
    struct kg_call call;
    struct argument {
        const char *name, *value; /* a switch has the value "" */
    } arguments[MAX_ARGUMENTS];
    size_t count;
};

/* `dash` may be the one in hipblaslt-bench or rocblas-bench. Gives where that name begins, if an
 * option follows it. */
static const char *command_around(const char *text, const char *dash)
{
    static const char *const names[] = { "hipblaslt", "rocblas" };

    if (!kg_text_starts_with(dash, "-bench"))
        return NULL;
    const char *rest = dash + strlen("-bench");
    rest += kg_text_starts_with(rest, ".exe") ? strlen(".exe") : 0;
    rest += strspn(rest, "\"'");
    for (size_t i = 0;
         i < KG_COUNT(names) && strspn(rest, blanks) && rest[strspn(rest, blanks)] == '-'; i++) {
        size_t length = strlen(names[i]);
        if ((size_t)(dash - text) >= length && memcmp(dash - length, names[i], length) == 0)
            return dash - length;
    }
    return NULL;
}

/* A profile's map names its function, as a rule first. */
static bool opens_map(const char *brace)
{
    const char *key = memmem(brace + 1, strcspn(brace + 1, "{}"), "function", strlen("function"));
    const char *rest = key ? key + strlen("function") : "";

    return rest[strspn(rest, "\"'")] == ':';
}

const char *kg_call_find(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "{-")); at++) {
        const char *call = *at == '{'     ? (opens_map(at) ? at : NULL)
                           : at[1] == 'b' ? command_around(text, at)
                                          : NULL;
        if (call)
            return call;
    }
    return NULL;
}

KG_PRINTF(2) static void refuse(struct reading *reading, const char *format, ...)
{
    va_list arguments;

    if (reading->call.kind == KG_CALL_UNREADABLE)
        return;
    va_start(arguments, format);
    reading->call.kind = KG_CALL_UNREADABLE;
    reading->call.why = kg_arena_vprintf(reading->arena, format, arguments);
    va_end(arguments);
}

static char *unquote(char *text)
{
    static const char around[] = " \t\r\"'";
    char *end = text + strlen(text);

    while (end > text && strchr(around, end[-1]))
        *--end = '\0';
    return text + strspn(text, around);
}

static void add_argument(struct reading *reading, const char *name, const char *value)
{
    if (reading->count == MAX_ARGUMENTS)
        refuse(reading, "the call has over %d arguments", MAX_ARGUMENTS);
    else
        reading->arguments[reading->count++] = (struct argument){ name, value };
}

/* The command ends where a shell would end it. */
static void split_command(struct reading *reading, char *text)
{
    char *rest;

    text[strcspn(text, "|>;&#")] = '\0';
    for (char *word = strtok_r(text, blanks, &rest); word; word = strtok_r(NULL, blanks, &rest)) {
        size_t dashes = strspn(word, "-");
        if (dashes > 0 && isalpha((unsigned char)word[dashes])) {
            char *value = word + dashes;
            const char *name = strsep(&value, "=");
            add_argument(reading, name, value ? unquote(value) : "");
        } else if (reading->count > 0 && !*reading->arguments[reading->count - 1].value) {
            reading->arguments[reading->count - 1].value = unquote(word);
        }
    }
}

/* Gives whether the map is whole. One release wrote empty pairs, so this is no YAML. */
static bool split_map(struct reading *reading, char *text)
{
    char *end = strchr(text, '}');

    if (end)
        *end = '\0';
    for (char *rest = text + 1, *value; (value = strsep(&rest, ","));) {
        char *name = strsep(&value, ":");
        if (value)
            add_argument(reading, unquote(name), unquote(value));
    }
    return end;
}

/* The last of a name counts. `other` may be NULL. */
static const char *find(const struct reading *reading, const char *name, const char *other)
{
    for (size_t i = reading->count; i-- > 0;) {
        const char *given = reading->arguments[i].name;
        if (strcasecmp(given, name) == 0 || (other && strcasecmp(given, other) == 0))
            return reading->arguments[i].value;
    }
    return NULL;
}

static void refuse_value(struct reading *reading, const char *name, const char *value,
                         const char *expected)
{
    refuse(reading, "%s is '%.*s'; expected %s", name, MAX_QUOTED_BYTES, value, expected);
}

static int64_t read_size(struct reading *reading, const char *name, const char *other,
                         int64_t absent)
{
    const char *value = find(reading, name, other);
    int64_t size = absent;

    if (!value && absent < 0)
        refuse(reading, "the call has no %s", name);
    else if (value && !kg_text_to_integer(value, 0, INT64_MAX / 4, &size))
        refuse_value(reading, name, value, "a whole number from 0 up");
    return size;
}

static bool is_on(const struct reading *reading, const char *name)
{
    const char *value = find(reading, name, NULL);
    return value && strcasecmp(value, "false") != 0 && strcmp(value, "0") != 0;
}

/* Gives the place of the value among the choices, which are letters. The default is the first. */
static size_t read_letter(struct reading *reading, const char *name, const char *other,
                          const char *choices, const char *expected)
{
    const char *value = find(reading, name, other);
    const char *choice =
        value && strlen(value) == 1 ? strchr(choices, toupper((unsigned char)*value)) : NULL;

    if (value && !choice)
        refuse_value(reading, name, value, expected);
    return choice ? (size_t)(choice - choices) : 0;
}

static enum kg_word type_named(const char *name, enum kg_word last, struct kg_arena *arena)
{
    static const char *const spellings[][2] = {
        { "h", "f16" },
        { "s", "f32" },
        { "d", "f64" },
        { "c", "c32" },
        { "z", "c64" },
        { "f32_c", "c32" },
        { "f64_c", "c64" },
        { "i_r32", "i32" },
        { "f8_fnuz", "f8fnuz" },
        { "bf8_fnuz", "bf8fnuz" },
        { "f32_fast_f16", "f32_f16" },
        { "f32_fast_bf16", "f32_bf16" },
        { "x", "xf32" },
        { "i", "i32" },
    };
    size_t length;

    name += strncasecmp(name, "c_", 2) == 0 ? 2 : 0;
    length = strlen(name);
    if (length > 2 && strcasecmp(name + length - 2, "_r") == 0)
        name = kg_arena_strndup(arena, name, length - 2);
    for (size_t i = 0; i < KG_COUNT(spellings); i++)
        name = strcasecmp(name, spellings[i][0]) == 0 ? spellings[i][1] : name;
    return kg_problem_word_named(name, KG_WORD_F16, last);
}

/* With `absent` as KG_WORD_NONE, the call must give it. */
static int64_t read_type(struct reading *reading, const char *name, const char *other,
                         int64_t absent)
{
    const char *value = find(reading, name, other);
    enum kg_word last =
        strcmp(name, "compute_type") == 0 ? KG_WORD_LAST_COMPUTE_TYPE : KG_WORD_LAST_MATRIX_TYPE;
    int64_t type =
        value && strcmp(value, "default") != 0 ? type_named(value, last, reading->arena) : absent;

    if (!type && value)
        refuse_value(reading, name, value, "a type such as f16_r");
    else if (!type)
        refuse(reading, "the call has no %s", name);
    return type;
}

/* A complex number has its imaginary part under a second name. */
static int64_t read_scalar(struct reading *reading, const char *name, const char *imaginary,
                           int64_t absent)
{
    const char *value = find(reading, name, NULL), *part = find(reading, imaginary, NULL);
    char *end;

    if (!value)
        return absent;
    /* YAML spells them .nan and .inf. */
    double number = strtod(value + (*value == '.' && isalpha((unsigned char)value[1])), &end);
    if (end == value || *end)
        refuse_value(reading, name, value, "a number");
    if (part && strtod(part, NULL) != 0)
        return KG_WORD_OTHER_NUMBER;
    return number == 0    ? KG_WORD_ZERO
           : number == 1  ? KG_WORD_ONE
           : number == -1 ? KG_WORD_MINUS_ONE
                          : KG_WORD_OTHER_NUMBER;
}

/* A logged call gives every type, so one that gives only some has been cut short. One that was
 * written by hand gets the defaults of the bench programs. */
static void read_types(struct reading *reading, int64_t precision, bool is_logged)
{
    static const char *const names[] = { "a_type", "b_type", "c_type", "d_type" };
    int64_t *facts = reading->call.problem.facts;
    bool needs_all = is_logged && !find(reading, "precision", "r");

    precision = read_type(reading, "precision", "r", precision);
    for (size_t i = 0; i < KG_COUNT(names); i++)
        facts[KG_FACT_A + i] =
            read_type(reading, names[i], NULL, needs_all ? KG_WORD_NONE : precision);
    int64_t usual = kg_problem_usual_compute(facts[KG_FACT_A]);
    facts[KG_FACT_COMPUTE] =
        read_type(reading, "compute_type", NULL, needs_all ? KG_WORD_NONE : usual);
}

static void read_shape(struct reading *reading)
{
    static const char letters[] = "NTC";
    static const char *const names[][2] = { { "transA", "transposeA" },
                                            { "transB", "transposeB" } };
    int64_t *facts = reading->call.problem.facts;

    for (size_t i = 0; i < KG_COUNT(names); i++) {
        char letter = letters[read_letter(reading, names[i][0], names[i][1], letters, "N, T or C")];
        facts[KG_FACT_TRANS_A + i] =
            letter == 'C' && !kg_problem_is_complex(facts[KG_FACT_A + i]) ? 'T' : letter;
    }
    facts[KG_FACT_BATCH] = read_size(reading, "batch_count", "batch", 1);
    for (enum kg_fact stride = KG_FACT_LDA; stride <= KG_FACT_LDD; stride++)
        facts[stride] = read_size(reading, kg_problem_size_name(stride), NULL, 0);
    facts[KG_FACT_ALPHA] = read_scalar(reading, "alpha", "alphai", KG_WORD_ONE);
    facts[KG_FACT_BETA] = read_scalar(reading, "beta", "betai", KG_WORD_ZERO);
    facts[KG_FACT_WORKSPACE] =
        read_size(reading, "workspace", "user_allocated_workspace", KG_DEFAULT_WORKSPACE);
    kg_problem_fit_strides(&reading->call.problem);
}

static void read_sizes(struct reading *reading)
{
    int64_t *facts = reading->call.problem.facts;

    facts[KG_FACT_M] = read_size(reading, "m", "sizem", -1);
    facts[KG_FACT_N] = read_size(reading, "n", "sizen", -1);
    facts[KG_FACT_K] = read_size(reading, "k", "sizek", -1);
}

static void cannot_judge(struct reading *reading, const char *what)
{
    if (reading->call.kind != KG_CALL_GEMM)
        return;
    reading->call.kind = KG_CALL_UNKNOWN_GEMM;
    reading->call.why = what;
}

/* Releases give a scale as a switch, as s or v, or as a number. */
static int64_t read_scale(struct reading *reading, const char *name)
{
    const char *value = kg_text_or(find(reading, name, NULL), "1");

    if (!is_on(reading, name) || strcasecmp(value, "none") == 0)
        return KG_WORD_NONE;
    if (strcmp(value, "2") == 0 || tolower((unsigned char)*value) == 'v')
        return KG_WORD_VECTOR;
    if (strcmp(value, "1") != 0 && !strchr("sStT", *value))
        cannot_judge(reading, "a GEMM with block scales");
    return KG_WORD_SCALAR;
}

static void read_activation(struct reading *reading)
{
    const char *name = kg_text_or(find(reading, "activation_type", NULL), "none");
    int64_t *facts = reading->call.problem.facts;
    enum kg_word word = strcasecmp(name, "silu") == 0
                            ? KG_WORD_SWISH
                            : kg_problem_word_named(name, KG_WORD_RELU, KG_WORD_DRELU);

    if (!word && strcasecmp(name, "none") != 0)
        refuse_value(reading, "activation_type", name, "none, relu, gelu, swish, clamp or sigmoid");
    facts[KG_FACT_GRADIENT] = is_on(reading, "gradient");
    facts[KG_FACT_ACTIVATION] = !facts[KG_FACT_GRADIENT] ? word
                                : word == KG_WORD_GELU   ? KG_WORD_DGELU
                                : word == KG_WORD_RELU   ? KG_WORD_DRELU
                                                         : word;
}

/* The types of the bias and the auxiliary matrix are logged even where there is none. */
static void read_epilogue(struct reading *reading)
{
    int64_t *facts = reading->call.problem.facts, d = facts[KG_FACT_D];
    int64_t usual_bias = facts[KG_FACT_COMPUTE] == KG_WORD_I32 ? KG_WORD_I32
                         : kg_problem_bytes(d) == 1            ? KG_WORD_F16
                                                               : d;
    int64_t scale_a = read_scale(reading, "scaleA"), scale_b = read_scale(reading, "scaleB");

    read_activation(reading);
    if (is_on(reading, "bias_vector")) {
        facts[KG_FACT_BIAS] = read_type(reading, "bias_type", NULL, usual_bias);
        facts[KG_FACT_BIAS_OF] =
            (unsigned char)"\0AB"[read_letter(reading, "bias_source", NULL, "DAB", "a, b or d")];
    }
    if (is_on(reading, "use_e"))
        facts[KG_FACT_AUX] = read_type(reading, "aux_type", NULL, d);
    facts[KG_FACT_SCALE_AB] = scale_a > scale_b ? scale_a : scale_b;
    facts[KG_FACT_SCALE_CD] = is_on(reading, "scaleC") || is_on(reading, "scaleD");
    facts[KG_FACT_ALPHA_VECTOR] = is_on(reading, "scaleAlpha_vector");
    facts[KG_FACT_AMAX] = is_on(reading, "amaxD");
    facts[KG_FACT_SWIZZLE_A] = is_on(reading, "swizzleA") || is_on(reading, "swizzle_a");
    facts[KG_FACT_SWIZZLE_B] = is_on(reading, "swizzleB") || is_on(reading, "swizzle_b");
}

static void read_hipblaslt(struct reading *reading, bool is_map)
{
    bool is_logged = is_map ? find(reading, "call_count", NULL) != NULL
                            : find(reading, "api_method", NULL) && find(reading, "lda", NULL);

    read_sizes(reading);
    read_types(reading, KG_WORD_F16, is_logged);
    read_shape(reading);
    read_epilogue(reading);
    if (is_on(reading, "grouped_gemm"))
        cannot_judge(reading, "a grouped GEMM");
    if (is_on(reading, "batch_mode"))
        cannot_judge(reading, "a hipBLASLt GEMM on arrays of pointers");
    if (find(reading, "compute_input_typeA", "compute_input_typeB"))
        cannot_judge(reading, "a GEMM that sets its compute input types");
}

/* A command gives them as bits, and a profile as a name. */
static void read_flags(struct reading *reading)
{
    static const struct {
        const char *name;
        int64_t bit;
        enum kg_fact fact;
    } flags[] = { { "use_cu_efficiency", 0x2, KG_FACT_CU_EFFICIENCY },
                  { "fp16_alt_impl", 0x4, KG_FACT_ALTERNATE_F16 },
                  { "fp16_alt_impl_rnz", 0x10, KG_FACT_ALTERNATE_ROUNDING },
                  { "stochastic_rounding", 0x20, KG_FACT_STOCHASTIC_ROUNDING } };
    const char *value = kg_text_or(find(reading, "flags", NULL), "0");
    int64_t bits = isalpha((unsigned char)*value) ? 0 : read_size(reading, "flags", NULL, 0);

    for (size_t i = 0; i < KG_COUNT(flags); i++)
        reading->call.problem.facts[flags[i].fact] =
            bits & flags[i].bit || kg_text_ends_with(value, flags[i].name);
}

/* The function is [h|s|d|c|z]gemm[_batched|_strided_batched][_ex], or another routine. */
static void read_rocblas(struct reading *reading, const char *function)
{
    int64_t *facts = reading->call.problem.facts, precision = KG_WORD_F32;

    function += kg_text_starts_with(function, "rocblas_") ? strlen("rocblas_") : 0;
    if (*function && strchr("hsdcz", *function))
        precision = type_named(kg_arena_strndup(reading->arena, function++, 1), KG_WORD_C64,
                               reading->arena);
    if (!kg_text_starts_with(function, "gemm") ||
        isalpha((unsigned char)function[strlen("gemm")])) {
        reading->call.kind = KG_CALL_OTHER;
        return;
    }
    read_sizes(reading);
    bool is_ex = strstr(function, "_ex");
    if (strstr(function, "_ex3") || strstr(function, "_ext2") || strstr(function, "grouped")) {
        cannot_judge(reading,
                     kg_arena_printf(reading->arena, "a call of %.*s", MAX_QUOTED_BYTES, function));
        return;
    }
    read_types(reading, precision, is_ex && find(reading, "lda", NULL));
    for (enum kg_fact fact = KG_FACT_B; fact <= KG_FACT_COMPUTE && !is_ex; fact++)
        facts[fact] = facts[KG_FACT_A];
    if (is_on(reading, "math_mode") && facts[KG_FACT_A] == KG_WORD_F32)
        facts[KG_FACT_COMPUTE] = KG_WORD_XF32;
    read_shape(reading);
    read_flags(reading);
    facts[KG_FACT_BATCH] = strstr(function, "batched") ? facts[KG_FACT_BATCH] : 1;
    facts[KG_FACT_POINTER_ARRAY] = kg_text_starts_with(function, "gemm_batched");
    facts[KG_FACT_IN_PLACE] = !is_ex;
    facts[KG_FACT_LDD] = facts[is_ex ? KG_FACT_LDD : KG_FACT_LDC];
    facts[KG_FACT_OTHER_STRIDES] =
        find(reading, "stride_d", NULL) &&
        !kg_text_equal(find(reading, "stride_c", NULL), find(reading, "stride_d", NULL));
    facts[KG_FACT_ATOMICS] = is_on(reading, "atomics_allowed") ||
                             kg_text_equal(find(reading, "atomics_mode", NULL), "atomics_allowed");
}

struct kg_call kg_call_read(char *text, struct kg_arena *arena)
{
    struct reading reading = { arena, { KG_CALL_GEMM, .is_rocblas = *text == 'r' }, .count = 0 };
    bool is_map = *text == '{', is_whole = true;

    if (is_map)
        is_whole = split_map(&reading, text);
    else
        split_command(&reading, text);
    const char *function = kg_text_or(find(&reading, "function", is_map ? "rocblas_function" : "f"),
                                      is_map ? "" : "matmul");
    reading.call.is_rocblas |= is_map && strcmp(function, "matmul") != 0;
    if (!is_whole)
        refuse(&reading, "the line is cut short: it has no closing brace");
    if (reading.call.is_rocblas)
        read_rocblas(&reading, function);
    else if (strcmp(function, "matmul") == 0 &&
             (is_map || find(&reading, "m", "sizem") || find(&reading, "n", "k") ||
              find(&reading, "api_method", NULL)))
        read_hipblaslt(&reading, is_map);
    else
        reading.call.kind = KG_CALL_OTHER;
    return reading.call;
}
