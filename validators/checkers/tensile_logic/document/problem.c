#include "validators/checkers/tensile_logic/document/problem.h"

#include <strings.h>

#include "validators/checkers/tensile_logic/document/value.h"

const char *const kg_logic_problem_features[] = { "UseBias", "UseScaleAlphaVec" };

struct reader {
    const struct kg_logic_tables *tables;
    const struct kg_node *problem_type;
    struct kg_arena *arena;
};

const struct kg_logic_data_type *kg_logic_problem_data_type(const struct kg_logic_tables *tables,
                                                            const struct kg_node *node,
                                                            struct kg_arena *arena)
{
    const char *text = kg_node_string(arena, node);
    int64_t index;
    bool is_index = kg_logic_value_integer(node, &index);

    for (size_t i = 0; i < tables->data_types.count; i++) {
        const struct kg_logic_data_type *type = &tables->data_types.items[i];
        if (is_index ? index == type->index
                     : text && (!strcasecmp(text, type->name) || !strcasecmp(text, type->code)))
            return type;
    }
    return NULL;
}

/* An absent key leaves *type as it is, if it is set. Returns what is wrong, or NULL. */
static const char *read_type(const struct reader *reader, const char *key,
                             const struct kg_logic_data_type **type)
{
    const struct kg_node *node = kg_node_get(reader->problem_type, key);

    if (node)
        *type = kg_logic_problem_data_type(reader->tables, node, reader->arena);
    if (*type)
        return NULL;
    return kg_arena_printf(
        reader->arena,
        "the problem type's %s is %s (line %u); expected the number, name or code of a data type",
        key, kg_node_describe(reader->arena, node), (node ? node : reader->problem_type)->line);
}

static struct kg_logic_shapes shapes_in(const struct kg_map *table, const char *codes)
{
    const struct kg_logic_shapes *shapes = kg_map_get(table, codes);
    return shapes ? *shapes : (struct kg_logic_shapes){ 0 };
}

/* As upstream does, the dense table decides how the sparse one is looked up too. */
static void find_shapes(const struct reader *reader, struct kg_logic_operands *operands)
{
    const struct kg_logic_data_type *a = operands->a, *b = operands->b;
    const char *codes = kg_arena_printf(reader->arena, "%s%s", a->code, b->code);

    if (!kg_map_get(&reader->tables->mfma, codes))
        codes = a == b ? a->code : kg_arena_printf(reader->arena, "%s%s", b->code, a->code);
    if (!kg_map_get(&reader->tables->mfma, codes))
        return;
    operands->mfma = shapes_in(&reader->tables->mfma, codes);
    operands->smfma = shapes_in(&reader->tables->smfma, codes);
}

static struct kg_logic_operands read_operands(const struct reader *reader, bool xdl)
{
    struct kg_logic_operands operands = { 0 };

    operands.malformed = read_type(reader, xdl ? "F32XdlMathOp" : "DataType", &operands.main);
    operands.a = operands.b = operands.main;
    if (!xdl && !operands.malformed)
        operands.malformed = read_type(reader, "MacDataTypeA", &operands.a);
    if (!xdl && !operands.malformed)
        operands.malformed = read_type(reader, "MacDataTypeB", &operands.b);
    if (operands.a && operands.b)
        find_shapes(reader, &operands);
    return operands;
}

struct kg_logic_problem kg_logic_problem_read(const struct kg_logic_tables *tables,
                                              const struct kg_node *problem_type,
                                              struct kg_arena *arena)
{
    struct reader reader = { tables, problem_type, arena };

    struct kg_logic_problem problem = { .sparse =
                                            kg_node_truthy(kg_node_get(problem_type, "Sparse")),
                                        .block_scaled =
                                            kg_node_truthy(kg_node_get(problem_type, "MXBlockA")) ||
                                            kg_node_truthy(kg_node_get(problem_type, "MXBlockB")),
                                        .plain = read_operands(&reader, false),
                                        .xdl = read_operands(&reader, true) };
    for (size_t i = 0; i < KG_LOGIC_FEATURES; i++)
        problem.features[i] = kg_node_get(problem_type, kg_logic_problem_features[i]);
    return problem;
}

/* Stored inventories have the codes, so no code may be added or changed. */
static const struct {
    const char *key, *code, *words;
} features[] = {
    { "HighPrecisionAccumulate", "HPA", NULL },
    { "F32XdlMathOp", "Xdl", "xf32 arithmetic" },
    { "UseBias", "Bias", "bias" },
    { "Gradient", "Grad", "gradient" },
    { "UseE", "Aux", "auxiliary output" },
    { "Activation", "Act", "activation" },
    { "UseScaleAB", "SAB", "A/B scales" },
    { "UseScaleCD", "SCD", "C/D scales" },
    { "UseScaleAlphaVec", "SAV", "alpha vector" },
    { "OutputAmaxD", "Amax", "amax" },
    { "GroupedGemm", "GG", "grouping" },
    { "Sparse", "Sparse", "sparsity" },
    { "MXBlockA", "MXA", "block-scaled A" },
    { "MXBlockB", "MXB", "block-scaled B" },
    { "SwizzleTensorA", "STA", "swizzled A" },
    { "SwizzleTensorB", "STB", "swizzled B" },
    { "Fp16AltImpl", NULL, "alternate f16" },
};

static const char *transpose_of(const struct kg_node *problem_type, const char *transpose,
                                const char *conjugate)
{
    if (kg_node_truthy(kg_node_get(problem_type, conjugate)))
        return "C";
    return kg_node_truthy(kg_node_get(problem_type, transpose)) ? "T" : "N";
}

static const char *code_of(const struct reader *reader, const char *key)
{
    const struct kg_node *node = kg_node_get(reader->problem_type, key);

    node = node ? node : kg_node_get(reader->problem_type, "DataType");
    const struct kg_logic_data_type *type =
        kg_logic_problem_data_type(reader->tables, node, reader->arena);
    return type ? type->code : kg_node_describe(reader->arena, node);
}

const char *kg_logic_problem_name(const struct kg_logic_tables *tables,
                                  const struct kg_node *problem_type, struct kg_arena *arena)
{
    struct reader reader = { tables, problem_type, arena };
    struct kg_buffer name = { 0 };

    kg_buffer_printf(&name, "%s%s_%s%s%s%s",
                     transpose_of(problem_type, "TransposeA", "ComplexConjugateA"),
                     transpose_of(problem_type, "TransposeB", "ComplexConjugateB"),
                     code_of(&reader, "DataTypeA"), code_of(&reader, "DataTypeB"),
                     code_of(&reader, "DestDataType"), code_of(&reader, "ComputeDataType"));
    for (size_t i = 0; i < KG_COUNT(features); i++) {
        if (features[i].code && kg_node_truthy(kg_node_get(problem_type, features[i].key)))
            kg_buffer_printf(&name, "_%s", features[i].code);
    }
    return kg_buffer_finish(&name, arena);
}

static const char *type_in_words(const struct kg_logic_tables *tables, const struct kg_node *node,
                                 struct kg_arena *arena)
{
    static const char *const words[][2] = {
        { "S", "f32" },
        { "D", "f64" },
        { "C", "c32" },
        { "Z", "c64" },
        { "H", "f16" },
        { "B", "bf16" },
        { "X", "xf32" },
        { "I8", "i8" },
        { "I", "i32" },
        { "F8", "f8" },
        { "B8", "bf8" },
        { "F8B8", "f8/bf8" },
        { "B8F8", "bf8/f8" },
        { "F8N", "f8fnuz" },
        { "B8N", "bf8fnuz" },
        { "F8B8N", "f8fnuz/bf8fnuz" },
        { "B8F8N", "bf8fnuz/f8fnuz" },
        { "F6", "f6" },
        { "B6", "bf6" },
        { "F4", "f4" },
    };
    const struct kg_logic_data_type *type = kg_logic_problem_data_type(tables, node, arena);

    for (size_t i = 0; type && i < KG_COUNT(words); i++) {
        if (strcmp(words[i][0], type->code) == 0)
            return words[i][1];
    }
    return type ? type->name : kg_logic_value_describe(node, arena);
}

static const char *words_of(const struct reader *reader, const char *key)
{
    const struct kg_node *node = kg_node_get(reader->problem_type, key);

    return type_in_words(
        reader->tables, node ? node : kg_node_get(reader->problem_type, "DataType"), reader->arena);
}

const char *kg_logic_problem_types_in_words(const struct kg_logic_tables *tables,
                                            const struct kg_node *problem_type,
                                            struct kg_arena *arena)
{
    struct reader reader = { tables, problem_type, arena };
    const char *a = words_of(&reader, "DataTypeA"), *b = words_of(&reader, "DataTypeB"),
               *result = words_of(&reader, "DestDataType");
    const char *types = strcmp(a, b) == 0 ? a : kg_arena_printf(arena, "%s/%s", a, b);

    if (strcmp(types, result) != 0)
        types = kg_arena_printf(arena, "%s to %s", types, result);
    return kg_arena_printf(arena, "%s %s%s", types,
                           transpose_of(problem_type, "TransposeA", "ComplexConjugateA"),
                           transpose_of(problem_type, "TransposeB", "ComplexConjugateB"));
}

const char *kg_logic_problem_features_in_words(const struct kg_node *problem_type,
                                               struct kg_arena *arena)
{
    struct kg_texts words = { 0 };

    for (size_t i = 0; i < KG_COUNT(features); i++) {
        if (features[i].words && kg_node_truthy(kg_node_get(problem_type, features[i].key)))
            KG_PUSH(arena, &words, features[i].words);
    }
    if (words.count < 2)
        return kg_text_join(arena, &words, "");
    const char *last = words.items[--words.count];
    return kg_arena_printf(arena, "%s and %s", kg_text_join(arena, &words, ", "), last);
}

const char *kg_logic_problem_value_in_words(const struct kg_logic_tables *tables, const char *key,
                                            const struct kg_node *value, struct kg_arena *arena)
{
    struct kg_texts types = { 0 };

    if (!strstr(key, "DataType") && strcmp(key, "F32XdlMathOp") != 0)
        return kg_logic_value_describe(value, arena);
    for (size_t i = 0; kg_node_item(value, i); i++)
        KG_PUSH(arena, &types, type_in_words(tables, &value->items[i], arena));
    kg_text_sort_unique(&types);
    return types.count ? kg_text_join(arena, &types, ", ") : type_in_words(tables, value, arena);
}
