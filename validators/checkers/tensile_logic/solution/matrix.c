#include "validators/checkers/tensile_logic/solution/private.h"

#include <inttypes.h>
#include <string.h>

#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/formats/equality.h"

enum { M, N, K, B };
enum { BLOCK_PARTS = 6, WAVE_PARTS = 4 };
/* A sparse operand has one item of metadata for this many inputs. */
enum { INPUTS_PER_METADATA = 8 };

/* Holds the product of any two values of a file. */
typedef __int128 wide;

/* What the steps so far have established. A step returns whether to go on. */
struct steps {
    const struct kg_logic_solution *solution;
    const struct kg_node *const *values;
    const struct kg_logic_problem *problem;
    struct kg_logic_fault fault;

    const struct kg_logic_isa *isa;
    const struct kg_logic_operands *operands;
    int64_t shape[KG_LOGIC_SHAPE_PARTS];
    int64_t bm, wave_group[2], blocks, inputs;
};

#define FAIL(steps, ...)                                                                           \
    ((steps)->fault = kg_logic_solution_fault((steps)->solution, __VA_ARGS__), false)

static bool malformed(struct steps *steps, enum kg_logic_key key, const char *form)
{
    return FAIL(steps, KG_LOGIC_MI_MALFORMED, key, "%s", form);
}

static bool needs(struct steps *steps, enum kg_logic_key key, const char *form)
{
    return steps->values[key] || malformed(steps, key, form);
}

static bool is_list_of(const struct kg_node *node, size_t count)
{
    return kg_node_is_list(node) && node->size == count;
}

/* This rounds down, as Python's // does. */
static wide floor_divide(wide a, wide b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static wide smaller(wide a, wide b)
{
    return a < b ? a : b;
}

/* A value that no real file has is clamped, so that a message can show it. */
static int64_t shown(wide value)
{
    return value < INT64_MIN ? INT64_MIN : (int64_t)smaller(value, INT64_MAX);
}

static bool has_shape(const struct kg_logic_shapes *shapes, const int64_t *shape)
{
    for (size_t i = 0; i < shapes->count; i++) {
        if (memcmp(shapes->items[i], shape, sizeof shapes->items[i]) == 0)
            return true;
    }
    return false;
}

static const char *spell_shape(const struct steps *steps, const int64_t *shape)
{
    return kg_logic_value_spell(steps->solution->arena, shape, KG_LOGIC_SHAPE_PARTS);
}

static bool switched_on_without_instruction(struct steps *steps)
{
    return FAIL(steps, KG_LOGIC_MI_ENABLE, KG_KEY_ENABLE, "false, as %s",
                kg_logic_solution_quote(steps->solution, KG_KEY_INSTRUCTION));
}

static bool check_enable(struct steps *steps)
{
    if (!needs(steps, KG_KEY_INSTRUCTION, "[M, N, K, B] or []") ||
        !needs(steps, KG_KEY_ENABLE, "true or false"))
        return false;
    if (is_list_of(steps->values[KG_KEY_INSTRUCTION], 0) &&
        kg_logic_value_equals(steps->values[KG_KEY_ENABLE], true))
        return switched_on_without_instruction(steps);
    return true;
}

static bool check_isa(struct steps *steps)
{
    const struct kg_logic_tables *tables = steps->solution->tables;
    int64_t version[KG_LOGIC_ISA_PARTS];

    if (!is_list_of(steps->values[KG_KEY_ISA], KG_LOGIC_ISA_PARTS))
        return malformed(steps, KG_KEY_ISA, "a list of 3 numbers");
    bool is_whole = kg_logic_value_wholes(steps->values[KG_KEY_ISA], KG_LOGIC_ISA_PARTS, version);
    for (size_t i = 0; is_whole && i < tables->isas.count; i++) {
        steps->isa = &tables->isas.items[i];
        if (memcmp(steps->isa->version, version, sizeof version) == 0)
            return true;
    }
    bool is_dropped = is_whole && version[0] == 9 && version[1] == 4 && version[2] < 2;
    return FAIL(steps, KG_LOGIC_UNSUPPORTED_ISA, KG_KEY_ISA, "that of a supported GPU%s",
                is_dropped ? "" : " (for a new one, pass newer tables with --tables)");
}

static bool check_data_types(struct steps *steps)
{
    bool xdl = kg_node_truthy(steps->values[KG_KEY_ENABLE_XDL]);

    steps->operands = xdl ? &steps->problem->xdl : &steps->problem->plain;
    steps->fault = (struct kg_logic_fault){ .rule = KG_LOGIC_MI_MALFORMED,
                                            .message = steps->operands->malformed };
    return !steps->fault.message;
}

static bool check_length(struct steps *steps)
{
    const struct kg_node *instruction = steps->values[KG_KEY_INSTRUCTION];

    if (is_list_of(instruction, KG_LOGIC_SHAPE_PARTS))
        return true;
    if (!is_list_of(instruction, 0))
        return malformed(steps, KG_KEY_INSTRUCTION, "[M, N, K, B] or []");
    if (!kg_logic_value_equals(steps->values[KG_KEY_ENABLE], false))
        return switched_on_without_instruction(steps);
    return false;
}

static bool check_parts(struct steps *steps)
{
    const struct kg_node *items = steps->values[KG_KEY_INSTRUCTION]->items;
    bool swapped = kg_node_truthy(steps->values[KG_KEY_SOURCE_SWAP]);

    for (size_t part = M; part <= B; part++) {
        const struct kg_node *value = steps->values[KG_KEY_M + part];
        bool exchanged = swapped && part <= N;
        const struct kg_node *expected = &items[exchanged ? N - part : part];
        if (!value || !kg_equality_holds(value, expected, KG_AS_PYTHON))
            return FAIL(steps, value ? KG_LOGIC_MI_MISMATCH : KG_LOGIC_MI_MALFORMED,
                        KG_KEY_M + part, "%s, as %s%s",
                        kg_node_describe(steps->solution->arena, expected),
                        kg_logic_solution_quote(steps->solution, KG_KEY_INSTRUCTION),
                        exchanged ? " and SourceSwap is on" : "");
    }
    return true;
}

static bool check_known(struct steps *steps)
{
    if (kg_logic_value_wholes(steps->values[KG_KEY_INSTRUCTION], KG_LOGIC_SHAPE_PARTS,
                              steps->shape) &&
        has_shape(&steps->solution->tables->known_shapes, steps->shape))
        return true;
    return FAIL(steps, KG_LOGIC_MI_UNKNOWN, KG_KEY_INSTRUCTION, "a shape that some GPU has");
}

static bool check_wave_lists(struct steps *steps)
{
    const struct kg_node *tile = steps->values[KG_KEY_WAVE_TILE];
    const struct kg_node *group = steps->values[KG_KEY_WAVE_GROUP];

    if (!needs(steps, KG_KEY_BM, "a whole number"))
        return false;
    if (!kg_node_is_list(tile) || (is_list_of(group, 2) && tile->size != 2))
        return malformed(steps, KG_KEY_WAVE_TILE, "a list of 2 numbers");
    if (!kg_node_is_list(group) || tile->size + group->size != WAVE_PARTS)
        return malformed(steps, KG_KEY_WAVE_GROUP, "a list of 2 numbers");
    return kg_node_truthy(steps->values[KG_KEY_ENABLE]);
}

static bool check_wave_numbers(struct steps *steps)
{
    if (!needs(steps, KG_KEY_WAVEFRONT, "a whole number") ||
        !needs(steps, KG_KEY_BLOCK, "a list of 6 numbers"))
        return false;
    if (!kg_logic_value_wholes(steps->values[KG_KEY_WAVE_GROUP], 2, steps->wave_group))
        return malformed(steps, KG_KEY_WAVE_GROUP, "a list of 2 whole numbers");
    return kg_logic_value_whole(steps->values[KG_KEY_BM], &steps->bm) ||
           malformed(steps, KG_KEY_BM, "a whole number");
}

/* NULL when the GPU has no matrix unit for this kind of problem, which sets no limit. */
static const struct kg_logic_shapes *hardware_shapes(const struct steps *steps)
{
    const struct kg_logic_tables *tables = steps->solution->tables;
    const struct kg_logic_isa *isa = steps->isa;

    if (steps->problem->sparse)
        return isa->smfma ? &steps->operands->smfma : isa->swmmac ? &tables->swmmac : NULL;
    return isa->mfma ? &steps->operands->mfma : isa->wmma ? &tables->wmma : NULL;
}

static bool unsupported(struct steps *steps, const struct kg_logic_shapes *shapes)
{
    struct kg_arena *arena = steps->solution->arena;
    struct kg_texts spelt = { 0 };

    for (size_t i = 0; i < shapes->count; i++)
        KG_PUSH(arena, &spelt, spell_shape(steps, shapes->items[i]));
    return FAIL(steps, KG_LOGIC_MI_UNSUPPORTED, KG_KEY_INSTRUCTION,
                "a shape that %s has for %s %s by %s: %s", steps->isa->name,
                steps->problem->sparse ? "sparse" : "dense", steps->operands->a->name,
                steps->operands->b->name,
                spelt.count ? kg_text_join(arena, &spelt, ", ") : "it has none");
}

static bool check_hardware(struct steps *steps)
{
    const struct kg_logic_shapes *shapes = hardware_shapes(steps);
    const struct kg_node *one_k = steps->values[KG_KEY_BF16_1K];

    if (!shapes || has_shape(shapes, steps->shape))
        return true;
    if (shapes == &steps->operands->mfma && strcmp(steps->operands->main->name, "BFloat16") == 0 &&
        has_shape(&steps->solution->tables->mfma_bf16_1k, steps->shape))
        return kg_node_truthy(one_k) ||
               FAIL(steps, one_k ? KG_LOGIC_MI_BF16_1K : KG_LOGIC_MI_MALFORMED, KG_KEY_BF16_1K,
                    "true for the BFloat16 shape %s", spell_shape(steps, steps->shape));
    return kg_node_truthy(steps->values[KG_KEY_NO_REJECT]) ? false : unsupported(steps, shapes);
}

static bool check_block(struct steps *steps)
{
    const struct kg_node *block = steps->values[KG_KEY_BLOCK];
    const int64_t *shape = steps->shape;
    wide blocks = smaller((wide)steps->bm * steps->wave_group[0], shape[B]);
    int64_t expected[BLOCK_PARTS] = {
        shape[M], shape[N],      shape[K],
        shape[B], shown(blocks), blocks ? shown(floor_divide(shape[B], blocks)) : 0
    };
    size_t same = 0;

    if (!kg_node_is_list(block) || block->size < BLOCK_PARTS)
        return malformed(steps, KG_KEY_BLOCK, "a list of 6 numbers");
    while (same < BLOCK_PARTS && kg_logic_value_equals(&block->items[same], expected[same]))
        same++;
    if (blocks == 0 && same >= BLOCK_PARTS - 1)
        return malformed(steps, steps->bm ? KG_KEY_WAVE_GROUP : KG_KEY_BM,
                         "no 0, as B is divided by MatrixInstBM * MIWaveGroup[0]");
    steps->blocks = shown(blocks);
    return same == BLOCK_PARTS ||
           FAIL(steps, KG_LOGIC_MI_BLOCK, KG_KEY_BLOCK,
                "%s, from MatrixInstruction, MatrixInstBM and MIWaveGroup",
                kg_logic_value_spell(steps->solution->arena, expected, BLOCK_PARTS));
}

static bool check_wave_group(struct steps *steps)
{
    wide first = steps->wave_group[0];
    wide expected =
        smaller(floor_divide(steps->bm * first, steps->blocks), first * steps->wave_group[1]);

    return first == expected ||
           FAIL(steps, KG_LOGIC_MI_WAVE_GROUP, KG_KEY_WAVE_GROUP, "%" PRId64 " first, as %s",
                shown(expected), kg_logic_solution_quote(steps->solution, KG_KEY_BM));
}

static bool check_inputs(struct steps *steps)
{
    const struct kg_node *inputs = steps->values[KG_KEY_INPUTS];
    const int64_t *shape = steps->shape;
    int64_t generation = steps->isa->version[0], wavefront;

    if (!needs(steps, KG_KEY_INPUTS, "a whole number"))
        return false;
    if (generation == 10 || generation == 11) {
        steps->inputs = shape[K];
        return kg_logic_value_equals(inputs, steps->inputs) ||
               FAIL(steps, KG_LOGIC_MI_INPUT_PER_THREAD, KG_KEY_INPUTS,
                    "%" PRId64 ", which is K, on %s", steps->inputs, steps->isa->name);
    }
    if (!kg_logic_value_whole(steps->values[KG_KEY_WAVEFRONT], &wavefront) || wavefront == 0)
        return malformed(steps, KG_KEY_WAVEFRONT, "a whole number other than 0");
    steps->inputs = shown(floor_divide((wide)shape[M] * shape[K] * shape[B], wavefront));
    return kg_logic_value_equals(inputs, steps->inputs) ||
           FAIL(steps, KG_LOGIC_MI_INPUT_PER_THREAD, KG_KEY_INPUTS,
                "%" PRId64 ", which is M * K * B / WavefrontSize, where the shape is %s and %s",
                steps->inputs, spell_shape(steps, shape),
                kg_logic_solution_quote(steps->solution, KG_KEY_WAVEFRONT));
}

static bool check_metadata(struct steps *steps)
{
    const struct kg_node *metadata = steps->values[KG_KEY_INPUTS_METADATA];

    if (!metadata)
        return true;
    /* Upstream never compares the value of a sparse problem's metadata. */
    if (steps->problem->sparse)
        return floor_divide(steps->inputs, INPUTS_PER_METADATA) != 0 ||
               FAIL(steps, KG_LOGIC_MI_INPUT_PER_THREAD, KG_KEY_INPUTS,
                    "at least %d for a sparse problem's metadata", INPUTS_PER_METADATA);
    return kg_logic_value_equals(metadata, steps->inputs) ||
           FAIL(steps, KG_LOGIC_MI_INPUT_PER_THREAD, KG_KEY_INPUTS_METADATA,
                "%" PRId64 ", the same as MIInputPerThread", steps->inputs);
}

struct kg_logic_fault kg_logic_matrix_check(const struct kg_logic_solution *solution,
                                            const struct kg_logic_problem *problem)
{
    static bool (*const in_order[])(struct steps *) = {
        check_enable,     check_isa,        check_data_types,   check_length,   check_parts,
        check_known,      check_wave_lists, check_wave_numbers, check_hardware, check_block,
        check_wave_group, check_inputs,     check_metadata,
    };
    struct steps steps = { .solution = solution, .values = solution->values, .problem = problem };

    for (size_t i = 0; i < KG_COUNT(in_order) && in_order[i](&steps);)
        i++;
    return steps.fault;
}
