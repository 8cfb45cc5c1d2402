#include "validators/checkers/tensile_logic/document/keys.h"

static const char *const fixed_names[KG_KEY_FIXED_COUNT] = {
    [KG_KEY_BF16_1K] = "MFMA_BF16_1K",
    [KG_KEY_BLOCK] = "MIBlock",
    [KG_KEY_CUSTOM_KERNEL] = "CustomKernel",
    [KG_KEY_CUSTOM_NAME] = "CustomKernelName",
    [KG_KEY_ENABLE] = "EnableMatrixInstruction",
    [KG_KEY_ENABLE_XDL] = "EnableF32XdlMathOp",
    [KG_KEY_INDEX] = "SolutionIndex",
    [KG_KEY_INPUTS] = "MIInputPerThread",
    [KG_KEY_INPUTS_METADATA] = "MIInputPerThreadMetadata",
    [KG_KEY_INSTRUCTION] = "MatrixInstruction",
    [KG_KEY_ISA] = "ISA",
    [KG_KEY_LANGUAGE] = "KernelLanguage",
    [KG_KEY_LOAD_WIDTH] = "GlobalLoadVectorWidthA",
    [KG_KEY_M] = "MatrixInstM",
    [KG_KEY_N] = "MatrixInstN",
    [KG_KEY_K] = "MatrixInstK",
    [KG_KEY_B] = "MatrixInstB",
    [KG_KEY_BM] = "MatrixInstBM",
    [KG_KEY_NAME] = "SolutionNameMin",
    [KG_KEY_NO_REJECT] = "NoReject",
    [KG_KEY_PROBLEM_TYPE] = "ProblemType",
    [KG_KEY_SOURCE_SWAP] = "SourceSwap",
    [KG_KEY_UID] = "SolutionUID",
    [KG_KEY_VALID] = "Valid",
    [KG_KEY_WAVE_GROUP] = "MIWaveGroup",
    [KG_KEY_WAVE_TILE] = "MIWaveTile",
    [KG_KEY_WAVEFRONT] = "WavefrontSize",
    [KG_KEY_WORK_GROUP] = "WorkGroup",
    [KG_KEY_XCC] = "WorkGroupMappingXCC",
};

static inline size_t bucket_of(const struct kg_logic_keys *keys, const char *text, size_t length)
{
    return kg_logic_keys_bucket(keys, kg_logic_keys_hash(text, length), text, length);
}

bool kg_logic_keys_add(struct kg_logic_keys *keys, const char *name, size_t *slot)
{
    uint16_t *bucket = &keys->buckets[bucket_of(keys, name, strlen(name))];

    if (!*bucket) {
        if (keys->count == KG_LOGIC_MAX_KEYS)
            return false;
        keys->names[keys->count].text = name;
        keys->names[keys->count].length = strlen(name);
        *bucket = (uint16_t)++keys->count;
    }
    *slot = *bucket - 1U;
    return true;
}

void kg_logic_keys_init(struct kg_logic_keys *keys)
{
    size_t slot;

    for (size_t i = 0; i < KG_KEY_FIXED_COUNT; i++)
        kg_logic_keys_add(keys, fixed_names[i], &slot);
}

void kg_logic_keys_gather(const struct kg_logic_keys *keys, const struct kg_node *map,
                          const struct kg_node **values)
{
    size_t count = kg_node_is_map(map) ? map->size : 0;

    for (size_t i = 0; i < count; i++) {
        const struct kg_node *key = &map->members[i].key;
        if (key->tag != KG_UNTYPED && key->tag != KG_STRING)
            continue;
        size_t found = keys->buckets[bucket_of(keys, key->text, key->size)];
        if (found)
            values[found - 1] = &map->members[i].value;
    }
}

void kg_logic_keys_overlay(const struct kg_logic_keys *keys, const struct kg_node *const *layer,
                           const struct kg_node **values)
{
    for (size_t slot = 0; slot < keys->count; slot++)
        values[slot] = layer[slot] ? layer[slot] : values[slot];
}

static uint64_t size_of(const struct kg_node *node)
{
    uint64_t bytes = 1;

    if (!kg_node_is_collection(node))
        return bytes + node->size;
    for (size_t i = 0; i < kg_node_child_count(node); i++)
        bytes += size_of(&node->items[i]);
    return bytes;
}

uint64_t kg_logic_keys_value_bytes(const struct kg_logic_keys *keys,
                                   const struct kg_node *const *values)
{
    uint64_t bytes = 0;

    for (size_t slot = 0; slot < keys->count; slot++)
        bytes += values[slot] ? size_of(values[slot]) : 0;
    return bytes;
}
