/* The keys of a solution, and of a kernel in the ExtOp catalog. */
#include "validators/checkers/device_library/loader/private.h"

#define KERNEL_NAME TYPE(KG_LOAD_STRING, .role = KG_ROLE_KERNEL_NAME)
/* A solution whose index is too large is still a solution. */
#define SOLUTION_INDEX                                                                             \
    TYPE(KG_LOAD_INT64, KG_ROLE_SOLUTION_INDEX,                                                    \
         .range = { BOTH, INT32_MIN, INT32_MAX, KG_EFFECT_BAD_CAST })
#define WORK_GROUP_SIZE                                                                            \
    TYPE(KG_LOAD_UINT64, KG_ROLE_WORK_GROUP_SIZE,                                                  \
         .range = { BOTH, 1, INT64_MAX, KG_EFFECT_FAILED_LAUNCH })
#define WORK_GROUP                                                                                 \
    TYPE(KG_LOAD_LIST, KG_ROLE_WORK_GROUP, .item = WORK_GROUP_SIZE,                                \
         .range = { BOTH, 3, INT64_MAX, KG_EFFECT_FAILED_LAUNCH })
#define MACRO_TILE                                                                                 \
    TYPE(KG_LOAD_LIST, .item = DIVISOR(BOTH),                                                      \
         .range = { BOTH, 2, INT64_MAX, KG_EFFECT_DIVISION_BY_ZERO })
#define CUSTOM_KERNEL TYPE(KG_LOAD_RECORD, .rows = custom_kernel)

static const struct kg_loader_row custom_kernel[] = {
    OPTIONAL(HIPBLASLT, "name", TYPE(KG_LOAD_STRING, .role = KG_ROLE_CUSTOM_NAME)),
    OPTIONAL(HIPBLASLT, "generated", TYPE(KG_LOAD_BOOLEAN, .role = KG_ROLE_IS_GENERATED)),
    { 0 },
};

static const struct kg_loader_row size_mapping[] = {
    BY_RELEASE(HIPBLASLT, "waveNum", TYPE(KG_LOAD_UINT64, .role = KG_ROLE_WAVES)),
    REQUIRED(BOTH, "workGroup", WORK_GROUP),
    REQUIRED(BOTH, "macroTile", MACRO_TILE),
    REQUIRED(BOTH, "threadTile", LIST(UINT64)),
    BY_RELEASE(HIPBLASLT, "matrixInstruction", FIXED_LIST(INT32, 4)),
    BY_RELEASE(HIPBLASLT, "grvwA", UINT64),
    BY_RELEASE(HIPBLASLT, "grvwB", UINT64),
    BY_RELEASE(HIPBLASLT, "gwvwC", UINT64),
    BY_RELEASE(HIPBLASLT, "gwvwD", UINT64),
    REQUIRED(BOTH, "depthU", DIVISOR(ROCBLAS)),
    REQUIRED(BOTH, "staggerU", UINT64),
    BY_RELEASE(HIPBLASLT, "staggerUMapping", UINT64),
    BY_RELEASE(HIPBLASLT, "globalSplitUPGR", UINT64),
    REQUIRED(HIPBLASLT, "globalSplitU", INT32),
    REQUIRED(ROCBLAS, "globalSplitU", DIVISOR(ROCBLAS)),
    REQUIRED(BOTH, "staggerStrideShift", UINT64),
    REQUIRED(BOTH, "workGroupMapping", INT32),
    OPTIONAL(BOTH, "packSummationDims", INT32),
    OPTIONAL(BOTH, "packBatchDims", UINT64),
    OPTIONAL(BOTH, "magicDivAlg", INT32),
    OPTIONAL(BOTH, "streamK", INT32),
    OPTIONAL(BOTH, "streamKAtomic", INT32),
    BY_RELEASE(ROCBLAS, "persistentKernel", INT32),
    BY_RELEASE(ROCBLAS, "persistentKernelAlongBatch", BOOLEAN),
    OPTIONAL(HIPBLASLT, "persistentKernel", INT32),
    OPTIONAL(HIPBLASLT, "persistentKernelAlongBatch", BOOLEAN),
    REQUIRED(BOTH, "sourceKernel", TYPE(KG_LOAD_BOOLEAN, .role = KG_ROLE_IS_SOURCE)),
    REQUIRED(BOTH, "globalAccumulation", INT32),
    REQUIRED(BOTH, "workspaceSizePerElemC", UINT64),
    OPTIONAL(ROCBLAS, "preloadKernargs", INT32),
    BY_RELEASE(HIPBLASLT, "workspaceSizePerElemBias", UINT64),
    OPTIONAL(HIPBLASLT, "activationFused", BOOLEAN),
    OPTIONAL(HIPBLASLT, "CustomKernelName", STRING),
    BY_RELEASE(HIPBLASLT, "workGroupMappingXCC", INT32),
    BY_RELEASE(HIPBLASLT, "workGroupMappingXCCGroup", INT32),
    BY_RELEASE(HIPBLASLT, "globalSplitUCoalesced", BOOLEAN),
    BY_RELEASE(HIPBLASLT, "globalSplitUWorkGroupMappingRoundRobin", BOOLEAN),
    BY_RELEASE(HIPBLASLT, "CUOccupancy", INT32),
    BY_RELEASE(HIPBLASLT, "PrefetchGlobalRead", INT32),
    BY_RELEASE(HIPBLASLT, "MathClocksUnrolledLoop", INT32),
    BY_RELEASE(HIPBLASLT, "synchronizerSizePerWG", UINT64),
    BY_RELEASE(HIPBLASLT, "nonTemporalA", INT32),
    BY_RELEASE(HIPBLASLT, "nonTemporalB", INT32),

    /* These came after 7.2, and the types of some are not known. */
    OPTIONAL(HIPBLASLT, "customKernel", CUSTOM_KERNEL),
    OPTIONAL(HIPBLASLT, "SourceSwap", BOOLEAN),
    BY_RELEASE(HIPBLASLT, "DirectToVgprA", BOOLEAN),
    BY_RELEASE(HIPBLASLT, "DirectToVgprB", BOOLEAN),
    BY_RELEASE(HIPBLASLT, "DirectToLdsA", BOOLEAN),
    BY_RELEASE(HIPBLASLT, "DirectToLdsB", BOOLEAN),
    BY_RELEASE(HIPBLASLT, "customMainLoopScheduling", ANYTHING),
    BY_RELEASE(HIPBLASLT, "NonTemporalD", ANYTHING),
    BY_RELEASE(HIPBLASLT, "WaveSeparateGlobalReadA", ANYTHING),
    BY_RELEASE(HIPBLASLT, "WaveSeparateGlobalReadB", ANYTHING),
    BY_RELEASE(HIPBLASLT, "UnrollLoopSwapGlobalReadOrder", ANYTHING),
    BY_RELEASE(HIPBLASLT, "NumLoadsCoalescedA", ANYTHING),
    BY_RELEASE(HIPBLASLT, "NumLoadsCoalescedB", ANYTHING),
    BY_RELEASE(HIPBLASLT, "WaveGroup", ANYTHING),
    BY_RELEASE(HIPBLASLT, "VectorWidthA", ANYTHING),
    BY_RELEASE(HIPBLASLT, "VectorWidthB", ANYTHING),
    BY_RELEASE(HIPBLASLT, "LocalSplitU", ANYTHING),
    { 0 },
};

_Static_assert(KG_COUNT(size_mapping) - 1 <= 64, "the loader has a bit for each key");

/* The loader takes any name in the optional keys that hold a data type or an activation. */
static const struct kg_loader_row problem_type[] = {
    REQUIRED(BOTH, "operationIdentifier", TYPE(KG_LOAD_STRING, .role = KG_ROLE_OPERATION)),
    BY_RELEASE(HIPBLASLT, "transA", BOOLEAN),
    BY_RELEASE(HIPBLASLT, "transB", BOOLEAN),
    BY_RELEASE(KG_HIPBLASLT_7, "computeInputType", DATA_TYPE),
    BY_RELEASE(HIPBLASLT, "computeInputTypeA", DATA_TYPE),
    BY_RELEASE(HIPBLASLT, "computeInputTypeB", DATA_TYPE),
    REQUIRED(BOTH, "aType", DATA_TYPE_AS(KG_ROLE_INPUT_TYPE)),
    REQUIRED(BOTH, "bType", DATA_TYPE),
    REQUIRED(BOTH, "cType", DATA_TYPE),
    REQUIRED(BOTH, "dType", DATA_TYPE_AS(KG_ROLE_OUTPUT_TYPE)),
    OPTIONAL(HIPBLASLT, "eType", STRING),
    BY_RELEASE(HIPBLASLT, "computeType", DATA_TYPE),
    REQUIRED(BOTH, "useBeta", BOOLEAN),
    OPTIONAL(HIPBLASLT, "useBias", INT32),
    OPTIONAL(HIPBLASLT, "biasSrcWhiteList", LIST(INT32)),
    OPTIONAL(HIPBLASLT, "useE", BOOLEAN),
    OPTIONAL(HIPBLASLT, "useScaleAB", STRING),
    OPTIONAL(HIPBLASLT, "useScaleCD", BOOLEAN),
    OPTIONAL(HIPBLASLT, "useScaleAlphaVec", INT32),
    OPTIONAL(HIPBLASLT, "biasDataTypeWhiteList", LIST(STRING)),
    REQUIRED(BOTH, "highPrecisionAccumulate", BOOLEAN),
    OPTIONAL(BOTH, "useInitialStridesAB", BOOLEAN),
    OPTIONAL(BOTH, "useInitialStridesCD", BOOLEAN),
    OPTIONAL(BOTH, "stridedBatched", BOOLEAN),
    OPTIONAL(HIPBLASLT, "groupedGemm", BOOLEAN),
    OPTIONAL(HIPBLASLT, "useGradient", BOOLEAN),
    OPTIONAL(HIPBLASLT, "activationType", STRING),
    OPTIONAL(HIPBLASLT, "activationArgLength", INT32),
    OPTIONAL(HIPBLASLT, "activationComputeDataType", STRING),
    OPTIONAL(HIPBLASLT, "activationNoGuard", BOOLEAN),
    OPTIONAL(HIPBLASLT, "sparse", INT32),
    OPTIONAL(BOTH, "f32XdlMathOp", STRING),
    OPTIONAL(ROCBLAS, "stochasticRounding", BOOLEAN),
    OPTIONAL(HIPBLASLT, "supportDeviceUserArguments", BOOLEAN),
    OPTIONAL(HIPBLASLT, "outputAmaxD", BOOLEAN),
    OPTIONAL(HIPBLASLT, "swizzleTensorA", BOOLEAN),
    OPTIONAL(HIPBLASLT, "swizzleTensorB", BOOLEAN),
    { 0 },
};

static const struct kg_loader_row internal_args[] = {
    BY_RELEASE(HIPBLASLT, "version", INT32),
    BY_RELEASE(HIPBLASLT, "gsu", BOOLEAN),
    BY_RELEASE(HIPBLASLT, "wgm", BOOLEAN),
    BY_RELEASE(HIPBLASLT, "staggerU", BOOLEAN),
    BY_RELEASE(HIPBLASLT, "useUniversalArgs", BOOLEAN),
    BY_RELEASE(HIPBLASLT, "useSFC", TYPE(KG_LOAD_BOOLEAN, .role = KG_ROLE_RECENT_KEY)),
    { 0 },
};

static const struct kg_loader_row linear_model[] = {
    OPTIONAL(BOTH, "slope", NUMBER),
    OPTIONAL(BOTH, "intercept", NUMBER),
    OPTIONAL(BOTH, "max", NUMBER),
    { 0 },
};

static const struct kg_loader_row solution[] = {
    REQUIRED(ROCBLAS, "name", KERNEL_NAME),
    REQUIRED(HIPBLASLT, "name", STRING),
    REQUIRED(HIPBLASLT, "kernelName", KERNEL_NAME),
    REQUIRED(BOTH, "problemType", TYPE(KG_LOAD_RECORD, .rows = problem_type)),
    REQUIRED(BOTH, "hardwarePredicate", &kg_loader_hardware_predicate),
    REQUIRED(BOTH, "problemPredicate", &kg_loader_problem_predicate),
    BY_RELEASE(BOTH, "taskPredicate", &kg_loader_task_predicate),
    REQUIRED(BOTH, "sizeMapping", TYPE(KG_LOAD_RECORD, .rows = size_mapping)),
    OPTIONAL(HIPBLASLT, "customKernel", CUSTOM_KERNEL),
    BY_RELEASE(HIPBLASLT, "internalArgsSupport", TYPE(KG_LOAD_RECORD, .rows = internal_args)),
    REQUIRED(BOTH, "debugKernel", BOOLEAN),
    OPTIONAL(BOTH, "libraryLogicIndex", INT32),
    REQUIRED(BOTH, "index", SOLUTION_INDEX),
    OPTIONAL(BOTH, "ideals", TYPE(KG_LOAD_MAP, .item = NUMBER)),
    OPTIONAL(BOTH, "linearModel", TYPE(KG_LOAD_RECORD, .rows = linear_model)),
    { 0 },
};

const struct kg_loader_type kg_loader_solution = { KG_LOAD_RECORD, .rows = solution };

/* The proof reports an entry that names no kernel or no file under a rule of its own. */
#define EXTOP_KERNEL                                                                               \
    OPTIONAL(BOTH, "func_name", TYPE(KG_LOAD_ANYTHING, .role = KG_ROLE_EXTOP_KERNEL)),             \
        OPTIONAL(BOTH, "co_path", TYPE(KG_LOAD_ANYTHING, .role = KG_ROLE_EXTOP_FILE))
#define EXTOP_TYPE TYPE(KG_LOAD_NAME, .noun = "ExtOp data type", .rows = extop_types)

static const struct kg_loader_row extop_types[] = {
    NAME(BOTH, "S", NULL),
    NAME(BOTH, "H", NULL),
    NAME(BOTH, "F8", NULL),
    NAME(BOTH, "B8", NULL),
    NAME(BOTH, "F8N", NULL),
    NAME(BOTH, "B8N", NULL),
    { 0 },
};

static const struct kg_loader_row softmax[] = {
    EXTOP_KERNEL,
    BY_RELEASE(BOTH, "io_type", EXTOP_TYPE),
    BY_RELEASE(BOTH, "num_workitems", UINT64),
    BY_RELEASE(BOTH, "num_rows", UINT64),
    BY_RELEASE(BOTH, "num_cols", UINT64),
    { 0 },
};

static const struct kg_loader_row layer_norm[] = {
    EXTOP_KERNEL,
    BY_RELEASE(BOTH, "io_type", EXTOP_TYPE),
    BY_RELEASE(BOTH, "num_workitems", UINT64),
    BY_RELEASE(BOTH, "limit", UINT64),
    { 0 },
};

static const struct kg_loader_row amax[] = {
    EXTOP_KERNEL,
    BY_RELEASE(BOTH, "io_type", EXTOP_TYPE),
    BY_RELEASE(BOTH, "num_workitems", UINT64),
    BY_RELEASE(BOTH, "o_type", EXTOP_TYPE),
    BY_RELEASE(BOTH, "scale_type", EXTOP_TYPE),
    BY_RELEASE(BOTH, "is_scale", BOOLEAN),
    { 0 },
};

const struct kg_loader_row kg_loader_extop_operations[] = {
    NAME(BOTH, "Softmax", TYPE(KG_LOAD_RECORD, .rows = softmax)),
    NAME(BOTH, "LayerNorm", TYPE(KG_LOAD_RECORD, .rows = layer_norm)),
    NAME(BOTH, "AMax", TYPE(KG_LOAD_RECORD, .rows = amax)),
    { 0 },
};

const struct kg_loader_type kg_loader_other_extop_kernel = { KG_LOAD_RECORD,
                                                             .rows = ROWS(EXTOP_KERNEL) };
