/* The nodes of a catalog's selection tree. */
#include "validators/checkers/device_library/loader/private.h"

#define NODE (&kg_loader_node)
#define SELECTED_INDEX TYPE(KG_LOAD_INT32, .role = KG_ROLE_SELECTED_INDEX)
#define SELECTED_INDICES TYPE(KG_LOAD_LIST, KG_ROLE_SELECTED_INDICES, .item = SELECTED_INDEX)
#define INDEX_ONLY(type) RECORD(REQUIRED(BOTH, "index", type))
#define KEYS(table) TYPE(KG_LOAD_RECORD, .rows = table)
#define PROPERTY TYPE(KG_LOAD_CHOICE, .noun = "property", .rows = properties)
#define FEATURE TYPE(KG_LOAD_CHOICE, .noun = "feature", .rows = features)
#define DISTANCE TYPE(KG_LOAD_NAME, KG_ROLE_DISTANCE, "distance", .rows = distances)
#define PLACEHOLDER TYPE(KG_LOAD_RECORD, KG_ROLE_PLACEHOLDER, .rows = placeholder)
#define ROW_OF(table) TYPE(KG_LOAD_RECORD, KG_ROLE_ROW, .rows = table)

/* A GEMM has one size of each of these kinds. */
#define SIZES                                                                                      \
    NAME(BOTH, "FreeSizeA", INDEX_ONLY(INDEX_BELOW(1))),                                           \
        NAME(BOTH, "FreeSizeB", INDEX_ONLY(INDEX_BELOW(1))),                                       \
        NAME(BOTH, "BatchSize", INDEX_ONLY(INDEX_BELOW(1))),                                       \
        NAME(BOTH, "BoundSize", INDEX_ONLY(INDEX_BELOW(1)))

static const struct kg_loader_row properties[] = {
    SIZES,
    NAME(BOTH, "AStride", INDEX_ONLY(INDEX_BELOW(3))),
    NAME(BOTH, "BStride", INDEX_ONLY(INDEX_BELOW(3))),
    NAME(BOTH, "CStride", INDEX_ONLY(INDEX_BELOW(3))),
    NAME(BOTH, "DStride", INDEX_ONLY(INDEX_BELOW(3))),
    NAME(BOTH, "OperationIdentifier", NULL),
    { 0 },
};

static const struct kg_loader_row distances[] = {
    NAME(BOTH, "Euclidean", NULL),      NAME(BOTH, "Equality", NULL),
    NAME(BOTH, "GridBased", NULL),      NAME(BOTH, "JSD", NULL),
    NAME(BOTH, "Manhattan", NULL),      NAME(BOTH, "Ratio", NULL),
    NAME(BOTH, "Random", NULL),         NAME(HIPBLASLT, "Range", NULL),
    NAME(HIPBLASLT, "MeshBased", NULL), { 0 },
};

/* A row selects by its index, or by its node if that is absent or -1. */
static const struct kg_loader_row table_row[] = {
    REQUIRED(BOTH, "key", TYPE(KG_LOAD_LIST, KG_ROLE_TABLE_KEY, .item = INT64)),
    OPTIONAL(BOTH, "index", TYPE(KG_LOAD_INT32, .role = KG_ROLE_TABLE_INDEX)),
    OPTIONAL(BOTH, "speed", NUMBER),
    OPTIONAL(BOTH, "value",
             TYPE(KG_LOAD_CHOICE, KG_ROLE_TABLE_NODE, "node", .rows = kg_loader_nodes)),
    { 0 },
};

#define TABLE_ROW TYPE(KG_LOAD_RECORD, KG_ROLE_TABLE_ROW, .rows = table_row)

/* It needs `table`, or else `table_bin` with `table_count`. */
static const struct kg_loader_row matching[] = {
    REQUIRED(BOTH, "properties",
             TYPE(KG_LOAD_LIST, KG_ROLE_PROPERTIES, .item = PROPERTY,
                  NOT_EMPTY(BOTH, KG_EFFECT_REFUSAL))),
    OPTIONAL(BOTH, "table", TYPE(KG_LOAD_LIST, KG_ROLE_TABLE, .item = TABLE_ROW)),
    OPTIONAL(HIPBLASLT, "table_bin", TYPE(KG_LOAD_BINARY, .role = KG_ROLE_TABLE_BIN)),
    OPTIONAL(HIPBLASLT, "table_count", TYPE(KG_LOAD_INT32, .role = KG_ROLE_TABLE_COUNT)),
    REQUIRED(BOTH, "distance", DISTANCE),
    OPTIONAL(HIPBLASLT, "useKdTree", BOOLEAN),
    { 0 },
};

static const struct kg_loader_row hardware_row[] = {
    REQUIRED(BOTH, "predicate", &kg_loader_hardware_predicate),
    REQUIRED(BOTH, "library", NODE),
    { 0 },
};

static const struct kg_loader_row problem_row[] = {
    REQUIRED(BOTH, "predicate", &kg_loader_problem_predicate),
    REQUIRED(BOTH, "library", NODE),
    { 0 },
};

static const struct kg_loader_row hardware[] = {
    REQUIRED(
        BOTH, "rows",
        TYPE(KG_LOAD_LIST, .item = ROW_OF(hardware_row), NOT_EMPTY(BOTH, KG_EFFECT_NO_SOLUTION))),
    { 0 },
};

/* Where there is no row, rocBLAS goes on to its fallback kernels. */
static const struct kg_loader_row problem[] = {
    REQUIRED(BOTH, "rows",
             TYPE(KG_LOAD_LIST, .item = ROW_OF(problem_row),
                  NOT_EMPTY(HIPBLASLT, KG_EFFECT_NO_SOLUTION))),
    { 0 },
};

static const struct kg_loader_row problem_map[] = {
    REQUIRED(BOTH, "property", PROPERTY),
    REQUIRED(BOTH, "map", TYPE(KG_LOAD_MAP, .item = NODE)),
    { 0 },
};

static const struct kg_loader_row placeholder[] = {
    REQUIRED(BOTH, "value", TYPE(KG_LOAD_STRING, .role = KG_ROLE_SHARD_NAME)),
    { 0 },
};

static const struct kg_loader_row granularity[] = {
    REQUIRED(BOTH, "indices", SELECTED_INDICES),
    REQUIRED(BOTH, "exact",
             LIST(RECORD(REQUIRED(BOTH, "key", LIST(UINT64)), REQUIRED(BOTH, "value", INT32)))),
    { 0 },
};

static const struct kg_loader_row cu_scales[] = {
    REQUIRED(BOTH, "mt0", NUMBER),
    REQUIRED(BOTH, "mt1", NUMBER),
    REQUIRED(BOTH, "cus", NUMBER),
    { 0 },
};

static const struct kg_loader_row wave_scales[] = {
    REQUIRED(BOTH, "mt0", NUMBER),
    REQUIRED(BOTH, "mt1", NUMBER),
    REQUIRED(BOTH, "cus", NUMBER),
    REQUIRED(BOTH, "ws", NUMBER),
    { 0 },
};

static const struct kg_loader_row features[] = {
    SIZES,
    NAME(BOTH, "Tile0Granularity", VALUE(NUMBER)),
    NAME(BOTH, "Tile1Granularity", VALUE(NUMBER)),
    NAME(BOTH, "CUGranularity", VALUE(KEYS(cu_scales))),
    NAME(BOTH, "WavesPerSIMD", VALUE(KEYS(wave_scales))),
    { 0 },
};

static const struct kg_loader_row decision[] = {
    REQUIRED(BOTH, "featureIdx", INT32),
    REQUIRED(BOTH, "threshold", NUMBER),
    REQUIRED(BOTH, "nextIdxLTE", INT32),
    REQUIRED(BOTH, "nextIdxGT", INT32),
    { 0 },
};

static const struct kg_loader_row decision_tree[] = {
    REQUIRED(BOTH, "features",
             TYPE(KG_LOAD_LIST, .item = FEATURE, NOT_EMPTY(BOTH, KG_EFFECT_REFUSAL))),
    REQUIRED(
        BOTH, "trees",
        LIST(RECORD(REQUIRED(BOTH, "tree", LIST(KEYS(decision))), REQUIRED(BOTH, "value", NODE)))),
    BY_RELEASE(BOTH, "nullValue", NODE),
    { 0 },
};

const struct kg_loader_row kg_loader_nodes[] = {
    NAME(BOTH, "Problem", KEYS(problem)),
    NAME(BOTH, "Placeholder", PLACEHOLDER),
    NAME(BOTH, "Matching", TYPE(KG_LOAD_RECORD, KG_ROLE_MATCHING, .rows = matching)),
    NAME(BOTH, "Single", INDEX_ONLY(SELECTED_INDEX)),
    NAME(BOTH, "Hardware", KEYS(hardware)),
    NAME(BOTH, "ProblemMap", KEYS(problem_map)),
    NAME(BOTH, "GranularitySelection", KEYS(granularity)),
    NAME(ROCBLAS, "DecisionTree", KEYS(decision_tree)),
    NAME(HIPBLASLT, "FreeSize", RECORD(REQUIRED(BOTH, "table", LIST(INDEX_ONLY(SELECTED_INDEX))))),
    NAME(HIPBLASLT, "Prediction", RECORD(REQUIRED(BOTH, "table", SELECTED_INDICES))),
    NAME(HIPBLASLT, "MLPClassification", RECORD(REQUIRED(BOTH, "table", SELECTED_INDICES))),
    { 0 },
};

const struct kg_loader_type kg_loader_node = { KG_LOAD_CHOICE, .noun = "node",
                                               .rows = kg_loader_nodes };

const struct kg_loader_row kg_loader_shard_and_processor[] = {
    NAME(BOTH, "Placeholder", PLACEHOLDER),
    NAME(BOTH, "Processor", PROCESSOR),
    { 0 },
};
