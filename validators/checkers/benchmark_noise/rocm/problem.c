#include "validators/checkers/benchmark_noise/rocm/problem.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "validators/base/map.h"

/* The arguments that a name gives, in its order. `usual` is left out. */
static const struct argument {
    const char *column, *label, *usual;
} arguments[] = {
    { "m", "m", NULL },
    { "n", "n", NULL },
    { "k", "k", NULL },
    { "kl", "kl", NULL },
    { "ku", "ku", NULL },
    { "batchcount", "batch", "1" },
    { "groupedgemm", "grouped", "0" },
    { "side", "side", NULL },
    { "uplo", "uplo", NULL },
    { "diag", "diag", NULL },
    { "alpha", "alpha", NULL },
    { "beta", "beta", NULL },
    { "lda", "lda", NULL },
    { "ldb", "ldb", NULL },
    { "ldc", "ldc", NULL },
    { "ldd", "ldd", NULL },
    { "stridea", "stride_a", NULL },
    { "strideb", "stride_b", NULL },
    { "stridec", "stride_c", NULL },
    { "strided", "stride_d", NULL },
    { "incx", "incx", NULL },
    { "incy", "incy", NULL },
    { "stridex", "stride_x", NULL },
    { "stridey", "stride_y", NULL },
    { "scalea", "scaleA", "0" },
    { "scaleb", "scaleB", "0" },
    { "scalec", "scaleC", "0" },
    { "scaled", "scaleD", "0" },
    { "amaxd", "amaxD", "0" },
    { "swizzlea", "swizzle_a", "0" },
    { "swizzleb", "swizzle_b", "0" },
    { "activationtype", "activation", "none" },
    { "biasvector", "bias", "0" },
    { "biastype", "bias_type", NULL },
    { "rotatingbuffer", "rotating", "0" },
};

/* These columns are in the first words of a name, belong to the solution, or are measured. */
static const char *const other_known_columns[] = {
    "function", "trans[ab]", "[abcd]type", "computetype", "so*lutionindex", "splitk", "wgm",
    "*freq*",   "*mclk",     "efficiency", "numcu",       "tilespercu",     "*gran",  "mem*bytes",
};

static bool is_known(const char *column)
{
    for (size_t i = 0; i < KG_COUNT(arguments); i++) {
        if (strcmp(arguments[i].column, column) == 0)
            return true;
    }
    for (size_t i = 0; i < KG_COUNT(other_known_columns); i++) {
        if (fnmatch(other_known_columns[i], column, 0) == 0)
            return true;
    }
    return false;
}

static double number_in(const struct kg_rocm_row *row, const char *column)
{
    return kg_rocm_number(kg_rocm_row_value(row, column));
}

/* Gives "f32" for "f32_r" and "c_f32_r", and "f16" for "fp16_r". */
static void append_type(struct kg_buffer *name, const char *type)
{
    type += kg_text_starts_with(type, "c_") ? 2 : 0;
    if (kg_text_starts_with(type, "fp")) {
        kg_buffer_putc(name, 'f');
        type += 2;
    }
    kg_buffer_append(name, type, strlen(type) - (kg_text_ends_with(type, "_r") ? 2 : 0));
}

/* The types read A/B/D/COMPUTE. Early versions print only D's, which the others then share. */
static void append_types(struct kg_buffer *name, const struct kg_rocm_row *row)
{
    const char *d = kg_rocm_row_value(row, "dtype"), *c = kg_rocm_row_value(row, "ctype");
    const char *types[] = { kg_text_or(kg_rocm_row_value(row, "atype"), d),
                            kg_text_or(kg_rocm_row_value(row, "btype"), d), kg_text_or(d, c),
                            kg_rocm_row_value(row, "computetype") };

    for (size_t i = 0, written = 0; i < KG_COUNT(types); i++) {
        if (types[i]) {
            kg_buffer_putc(name, written++ ? '/' : ' ');
            append_type(name, types[i]);
        }
    }
    if (c && d && strcmp(c, d) != 0) {
        kg_buffer_puts(name, " c_type=");
        append_type(name, c);
    }
}

/* A plain GEMM has alpha 1, beta 0 and packed matrices. Other functions keep all these arguments,
 * since the output may not say which function it is of. */
static bool is_plain_for_gemm(const struct kg_rocm_row *row, const char *column, double value)
{
    const char *a = kg_rocm_row_value(row, "transa"), *b = kg_rocm_row_value(row, "transb");
    double m = number_in(row, "m"), n = number_in(row, "n"), k = number_in(row, "k");
    char matrix = column[strlen(column) - 1];

    if (!a || !b || isnan(m + n + k))
        return false;
    double rows = matrix == 'a' ? (*a == 'N' ? m : k) : matrix == 'b' ? (*b == 'N' ? k : n) : m;
    double columns = matrix == 'a' ? (*a == 'N' ? k : m) : matrix == 'b' ? (*b == 'N' ? n : k) : n;
    if (kg_text_starts_with(column, "ld"))
        return value == rows;
    if (kg_text_starts_with(column, "stride"))
        return !(number_in(row, "batchcount") > 1) ||
               value == number_in(row, (char[]){ 'l', 'd', matrix, 0 }) * columns;
    return (!strcmp(column, "alpha") && value == 1) || (!strcmp(column, "beta") && value == 0);
}

/* A complex number that is real, "(1: 0)", counts as the real one. */
static double real_value(const char *text, struct kg_arena *arena)
{
    struct kg_texts parts =
        *text == '(' ? kg_text_split(arena, text, "(:,)") : (struct kg_texts){ 0 };

    return kg_rocm_number(parts.count == 2 && kg_rocm_number(parts.items[1]) == 0 ? parts.items[0]
                                                                                  : text);
}

static void append_argument(struct kg_buffer *name, const struct kg_rocm_row *row,
                            const struct argument *argument, struct kg_arena *arena)
{
    const char *text = kg_rocm_row_value(row, argument->column);

    if (!text || kg_text_equal(text, argument->usual))
        return;
    double value = real_value(text, arena);
    if (is_plain_for_gemm(row, argument->column, value))
        return;
    if (strcmp(argument->column, "biastype") != 0) {
        kg_buffer_printf(name, " %s=%s", argument->label,
                         isnan(value) ? text : kg_arena_printf(arena, "%.15g", value));
    } else if (number_in(row, "biasvector") > 0) {
        kg_buffer_printf(name, " %s=", argument->label);
        append_type(name, text);
    }
}

static const char *name_from_known_columns(const struct kg_rocm_row *row, struct kg_arena *arena)
{
    const char *a = kg_rocm_row_value(row, "transa"), *b = kg_rocm_row_value(row, "transb");
    /* hipblaslt-bench has one function, which it names only on request. */
    const char *only = strcmp(row->header->tool, "hipblaslt-bench") == 0 ? "matmul" : "";
    struct kg_buffer name = { 0 };

    kg_buffer_puts(&name, kg_text_or(kg_rocm_row_value(row, "function"), only));
    if (a || b)
        kg_buffer_printf(&name, " %s%s", kg_text_or(a, ""), kg_text_or(b, ""));
    append_types(&name, row);
    for (size_t i = 0; i < KG_COUNT(arguments); i++)
        append_argument(&name, row, &arguments[i], arena);
    return kg_text_trim(arena, kg_buffer_finish(&name, arena));
}

/* What the rows of one name have in a column that kernelgate does not know. */
struct unknown_column {
    const char *first_value;
    bool differs;
};

static struct unknown_column *unknown_column(struct kg_map *columns, const char *name,
                                             const struct kg_rocm_row *row, size_t index,
                                             struct kg_arena *arena)
{
    const char *column = row->header->names.items[index];

    if (is_known(column))
        return NULL;
    const char *key = kg_arena_printf(arena, "%s\n%s", name, column);
    void **slot = kg_map_slot(columns, arena, key, strlen(key));
    if (!*slot)
        *slot = kg_arena_copy(arena, &(struct unknown_column){ row->values[index], false },
                              sizeof(struct unknown_column));
    return *slot;
}

const char **kg_rocm_problem_names(const struct kg_rocm_log *log, struct kg_arena *arena)
{
    const char **names = kg_arena_alloc(arena, log->rows.count, sizeof *names);
    struct kg_map columns = { 0 };

    for (size_t i = 0; i < log->rows.count; i++) {
        const struct kg_rocm_row *row = &log->rows.items[i];
        names[i] = name_from_known_columns(row, arena);
        for (size_t j = row->header->first; j < row->header->arguments; j++) {
            struct unknown_column *column = unknown_column(&columns, names[i], row, j, arena);
            if (column)
                column->differs |= strcmp(column->first_value, row->values[j]) != 0;
        }
    }
    for (size_t i = 0; i < log->rows.count; i++) {
        const struct kg_rocm_row *row = &log->rows.items[i];
        struct kg_buffer name = { 0 };
        kg_buffer_puts(&name, names[i]);
        for (size_t j = row->header->first; j < row->header->arguments; j++) {
            const struct unknown_column *column = unknown_column(&columns, names[i], row, j, arena);
            if (column && column->differs && strcmp(row->values[j], "0") != 0)
                kg_buffer_printf(&name, " %s=%s", row->header->names.items[j], row->values[j]);
        }
        names[i] = kg_buffer_finish(&name, arena);
    }
    return names;
}

const char *kg_rocm_solution_index(const struct kg_rocm_row *row)
{
    /* Some versions misspell the column. */
    return kg_text_or(row->index, kg_text_or(kg_rocm_row_value(row, "solutionindex"),
                                             kg_rocm_row_value(row, "soulutionindex")));
}

const char *kg_rocm_solution_key(const struct kg_rocm_row *row, struct kg_arena *arena)
{
    const char *index = kg_rocm_solution_index(row);

    return kg_arena_printf(arena, "%s%s %s %s", index ? "" : "[",
                           kg_text_or(index, kg_text_or(row->rank, "0")),
                           kg_text_or(kg_rocm_row_value(row, "splitk"), "0"),
                           kg_text_or(kg_rocm_row_value(row, "wgm"), "0"));
}
