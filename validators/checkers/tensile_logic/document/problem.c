#include "validators/checkers/tensile_logic/document/problem.h"

#include <strings.h>

#include "validators/checkers/tensile_logic/document/value.h"

const char *const kg_logic_problem_features[] = { "UseBias", "UseScaleAlphaVec" };

struct reader {
    const struct kg_logic_tables *tables;
    const struct kg_node *problem_type;
    struct kg_arena *arena;
};

static const struct kg_logic_data_type *data_type_of(const struct reader *reader,
                                                     const struct kg_node *node)
{
    const char *text = kg_node_string(reader->arena, node);
    int64_t index;
    bool is_index = kg_logic_value_integer(node, &index);

    for (size_t i = 0; i < reader->tables->data_types.count; i++) {
        const struct kg_logic_data_type *type = &reader->tables->data_types.items[i];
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
        *type = data_type_of(reader, node);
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
    const struct kg_logic_data_type *type = data_type_of(reader, node);
    return type ? type->code : kg_node_describe(reader->arena, node);
}

const char *kg_logic_problem_name(const struct kg_logic_tables *tables,
                                  const struct kg_node *problem_type, struct kg_arena *arena)
{
    static const char *const features[][2] = {
        { "HighPrecisionAccumulate", "HPA" },
        { "F32XdlMathOp", "Xdl" },
        { "UseBias", "Bias" },
        { "Gradient", "Grad" },
        { "UseE", "Aux" },
        { "Activation", "Act" },
        { "UseScaleAB", "SAB" },
        { "UseScaleCD", "SCD" },
        { "UseScaleAlphaVec", "SAV" },
        { "OutputAmaxD", "Amax" },
        { "GroupedGemm", "GG" },
        { "Sparse", "Sparse" },
        { "MXBlockA", "MXA" },
        { "MXBlockB", "MXB" },
        { "SwizzleTensorA", "STA" },
        { "SwizzleTensorB", "STB" },
    };
    struct reader reader = { tables, problem_type, arena };
    struct kg_buffer name = { 0 };

    kg_buffer_printf(&name, "%s%s_%s%s%s%s",
                     transpose_of(problem_type, "TransposeA", "ComplexConjugateA"),
                     transpose_of(problem_type, "TransposeB", "ComplexConjugateB"),
                     code_of(&reader, "DataTypeA"), code_of(&reader, "DataTypeB"),
                     code_of(&reader, "DestDataType"), code_of(&reader, "ComputeDataType"));
    for (size_t i = 0; i < KG_COUNT(features); i++) {
        if (kg_node_truthy(kg_node_get(problem_type, features[i][0])))
            kg_buffer_printf(&name, "_%s", features[i][1]);
    }
    return kg_buffer_finish(&name, arena);
}
