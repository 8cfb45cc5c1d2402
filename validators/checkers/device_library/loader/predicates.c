/* The predicates, and the names that their values take. */
#include "validators/checkers/device_library/loader/private.h"

const struct kg_loader_row kg_loader_data_types[] = {
    NAME(BOTH, "Float", NULL),
    NAME(BOTH, "Double", NULL),
    NAME(BOTH, "ComplexFloat", NULL),
    NAME(BOTH, "ComplexDouble", NULL),
    NAME(BOTH, "Half", NULL),
    NAME(BOTH, "Int8x4", NULL),
    NAME(BOTH, "Int32", NULL),
    NAME(BOTH, "BFloat16", NULL),
    NAME(BOTH, "Int8", NULL),
    NAME(BOTH, "XFloat32", NULL),
    NAME(BOTH, "Float8", NULL),
    NAME(BOTH, "BFloat8", NULL),
    NAME(HIPBLASLT, "Int64", NULL),
    NAME(HIPBLASLT, "Float8BFloat8", NULL),
    NAME(HIPBLASLT, "BFloat8Float8", NULL),
    NAME(HIPBLASLT, "Float8_fnuz", NULL),
    NAME(HIPBLASLT, "BFloat8_fnuz", NULL),
    NAME(HIPBLASLT, "Float8BFloat8_fnuz", NULL),
    NAME(HIPBLASLT, "BFloat8Float8_fnuz", NULL),
    NAME(KG_HIPBLASLT_NEWER, "Float6", NULL),
    NAME(KG_HIPBLASLT_NEWER, "BFloat6", NULL),
    NAME(KG_HIPBLASLT_NEWER, "Float4", NULL),
    NAME(KG_HIPBLASLT_NEWER, "E8", NULL),
    NAME(KG_HIPBLASLT_NEWER, "E5M3", NULL),
    { 0 },
};

static const struct kg_loader_row activations[] = {
    NAME(HIPBLASLT, "None", NULL),
    NAME(HIPBLASLT, "Abs", NULL),
    NAME(HIPBLASLT, "Clippedrelu", NULL),
    NAME(HIPBLASLT, "Gelu", NULL),
    NAME(HIPBLASLT, "Geluscaling", NULL),
    NAME(HIPBLASLT, "Leakyrelu", NULL),
    NAME(HIPBLASLT, "Relu", NULL),
    NAME(HIPBLASLT, "Sigmoid", NULL),
    NAME(HIPBLASLT, "Tanh", NULL),
    NAME(HIPBLASLT, "Dgelu", NULL),
    NAME(HIPBLASLT, "Silu", NULL),
    NAME(HIPBLASLT, "Swish", NULL),
    NAME(HIPBLASLT, "Clamp", NULL),
    NAME(HIPBLASLT, "All", NULL),
    NAME(HIPBLASLT, "Hipblaslt_all", NULL),
    NAME(HIPBLASLT, "Exp", NULL),
    { 0 },
};

#define NAMES(noun_, ...) TYPE(KG_LOAD_NAME, .noun = noun_, .rows = ROWS(__VA_ARGS__))
#define ACTIVATION TYPE(KG_LOAD_NAME, .noun = "activation", .rows = activations)
#define LANGUAGE                                                                                   \
    NAMES("kernel language", NAME(BOTH, "Any", NULL), NAME(BOTH, "Assembly", NULL),                \
          NAME(BOTH, "Source", NULL))
#define UNIT                                                                                       \
    NAMES("arithmetic unit", NAME(BOTH, "Any", NULL), NAME(BOTH, "VALU", NULL),                    \
          NAME(BOTH, "MFMA", NULL))
#define SCALAR                                                                                     \
    NAMES("scalar value", NAME(BOTH, "Any", NULL), NAME(BOTH, "1", NULL), NAME(BOTH, "-1", NULL))

/* A problem's sizes are m, n, batch and k, and each matrix has three strides. */
#define SIZE_INDEX INDEX_BELOW(4)
#define STRIDE_INDEX INDEX_BELOW(3)
/* Here -1 stands for the last bound size. */
#define BOUND_INDEX TYPE(KG_LOAD_INT64, .range = { BOTH, -1, 0, KG_EFFECT_BAD_ACCESS })

/* A predicate's row also says what it means; see conditions.h. A mere NAME cannot be evaluated. The
 * fact NONE is never set, and stands for what no log shows. */
#define ASKS(runtimes, name, keys, fact, relation)                                                 \
    {                                                                                              \
        name, sizeof name - 1, runtimes, KG_NEED_NAME, KG_FACT_##fact, KG_##relation, keys         \
    }
#define MEANS(runtimes, name, keys, relation) ASKS(runtimes, name, keys, NONE, relation)

#define LOGIC(predicate)                                                                           \
    MEANS(BOTH, "And", VALUE(LIST(predicate)), ALL_OF), MEANS(BOTH, "TruePred", NULL, ALWAYS),     \
        MEANS(BOTH, "FalsePred", NULL, NEVER), MEANS(BOTH, "Or", VALUE(LIST(predicate)), ANY_OF),  \
        MEANS(BOTH, "Not", VALUE(predicate), NONE_OF)

static const struct kg_loader_row size_range[] = {
    OPTIONAL(BOTH, "min", UINT64),
    OPTIONAL(BOTH, "max", UINT64),
    { 0 },
};

static const struct kg_loader_row load_offsets[] = {
    REQUIRED(BOTH, "ShiftPtrElemB", UINT64),
    REQUIRED(BOTH, "ShiftPtrElemA", UINT64),
    REQUIRED(BOTH, "DUorMT1", UINT64),
    REQUIRED(BOTH, "DUorMT0", UINT64),
    { 0 },
};

static const struct kg_loader_row problem_predicates[] = {
    LOGIC(&kg_loader_problem_predicate),

    /* These ask for the types and the operation. */
    ASKS(BOTH, "OperationIdentifierEqual", VALUE(STRING), OPERATION, EQUALS),
    MEANS(HIPBLASLT, "TypesEqual", VALUE(FIXED_LIST(DATA_TYPE, 5)), TEST_TYPES),
    MEANS(ROCBLAS, "TypesEqual", VALUE(FIXED_LIST(DATA_TYPE, 4)), TEST_TYPES),
    ASKS(BOTH, "HighPrecisionAccumulate", VALUE(BOOLEAN), WIDE_ACCUMULATOR, AGREES),
    ASKS(BOTH, "StridedBatched", VALUE(BOOLEAN), POINTER_ARRAY, OPPOSES),
    ASKS(BOTH, "DeterministicMode", VALUE(BOOLEAN), ATOMICS, OPPOSES),
    ASKS(BOTH, "F32XdlMathOp", VALUE(DATA_TYPE), MATH, EQUALS),
    MEANS(BOTH, "KernelLanguageCompatible", VALUE(LANGUAGE), ALWAYS),
    ASKS(BOTH, "AlphaValue", VALUE(SCALAR), ALPHA, LISTS),
    ASKS(BOTH, "BetaValue", VALUE(SCALAR), BETA, LISTS),
    ASKS(BOTH, "BetaZero", NULL, BETA, IS_ZERO),
    ASKS(BOTH, "BetaOne", NULL, BETA, IS_ONE),
    MEANS(ROCBLAS, "ArithmeticUnitCompatible", VALUE(UNIT), ALWAYS),
    ASKS(ROCBLAS, "StochasticRounding", VALUE(BOOLEAN), STOCHASTIC_ROUNDING, AGREES),
    ASKS(ROCBLAS, "Fp16AltImpl", NULL, ALTERNATE_F16, IS_SET),
    ASKS(ROCBLAS, "Fp16AltImplRound", NULL, ALTERNATE_ROUNDING, IS_SET),
    ASKS(HIPBLASLT, "GroupedGemm", VALUE(BOOLEAN), NONE, AGREES),
    MEANS(HIPBLASLT, "SupportDeviceUserArguments", VALUE(BOOLEAN), ALWAYS),
    ASKS(HIPBLASLT, "SwizzleTensorA", VALUE(BOOLEAN), SWIZZLE_A, AGREES),
    ASKS(HIPBLASLT, "SwizzleTensorB", VALUE(BOOLEAN), SWIZZLE_B, AGREES),
    ASKS(HIPBLASLT, "Sparse", VALUE(INT32), SPARSE, EQUALS),

    /* These ask for an epilogue. */
    ASKS(HIPBLASLT, "Activation", VALUE(ACTIVATION), ACTIVATION, LISTS),
    ASKS(HIPBLASLT, "ActivationEnumWhiteList", VALUE(LIST(ACTIVATION)), ACTIVATION, LISTS),
    ASKS(HIPBLASLT, "ActivationComputeType", VALUE(DATA_TYPE), ACTIVATION_TYPE, LISTS),
    ASKS(HIPBLASLT, "DataTypeE", VALUE(DATA_TYPE), AUX, LISTS),
    ASKS(HIPBLASLT, "ActivationNoGuard", VALUE(BOOLEAN), NONE, AGREES),
    ASKS(HIPBLASLT, "UseGradient", VALUE(BOOLEAN), GRADIENT, AGREES),
    ASKS(HIPBLASLT, "UseE", VALUE(BOOLEAN), AUX, AGREES),
    ASKS(HIPBLASLT, "UseScaleCD", VALUE(BOOLEAN), SCALE_CD, OFFERS),
    ASKS(HIPBLASLT, "AmaxDCheck", VALUE(BOOLEAN), AMAX, AGREES),
    ASKS(HIPBLASLT, "UseBias", VALUE(INT32), BIAS, OFFERS),
    ASKS(HIPBLASLT, "UseScaleAlphaVec", VALUE(INT32), ALPHA_VECTOR, OFFERS),
    ASKS(HIPBLASLT, "UseScaleAB", VALUE(STRING), SCALE_AB, LISTS),
    ASKS(HIPBLASLT, "BiasDataTypeWhiteList", VALUE(LIST(DATA_TYPE)), BIAS, LISTS),
    ASKS(HIPBLASLT, "BiasSrcWhiteList", VALUE(LIST(INT32)), BIAS_OF, TEST_BIAS_SOURCE),

    /* These ask for sizes and strides. */
    ASKS(BOTH, "LeadingFree0SizesGreaterOrEqual", VALUE(UINT64), M, AT_LEAST),
    ASKS(BOTH, "LeadingFree1SizesGreaterOrEqual", VALUE(UINT64), N, AT_LEAST),
    ASKS(BOTH, "MaxProblemSizeGreaterThan", VALUE(UINT64), LARGEST_SIZE, ABOVE),
    ASKS(BOTH, "Free0SizeMultiple", INDEXED(INDEX_BELOW(1), DIVISOR(BOTH)), M, MULTIPLE_OF),
    ASKS(BOTH, "Free1SizeMultiple", INDEXED(INDEX_BELOW(1), DIVISOR(BOTH)), N, MULTIPLE_OF),
    ASKS(BOTH, "BatchSizeMultiple", INDEXED(INDEX_BELOW(1), DIVISOR(BOTH)), BATCH, MULTIPLE_OF),
    ASKS(BOTH, "BoundSizeMultiple", INDEXED(BOUND_INDEX, DIVISOR(BOTH)), K, MULTIPLE_OF),
    ASKS(BOTH, "BatchSizeEqual", INDEXED(INDEX_BELOW(1), UINT64), BATCH, EQUALS),
    ASKS(BOTH, "SizeMultiple", INDEXED(SIZE_INDEX, DIVISOR(BOTH)), M, MULTIPLE_OF),
    ASKS(BOTH, "SizeEqual", INDEXED(SIZE_INDEX, UINT64), M, EQUALS),
    ASKS(BOTH, "SizeGreaterThan", INDEXED(SIZE_INDEX, UINT64), M, ABOVE),
    ASKS(BOTH, "SizeLessThan", INDEXED(SIZE_INDEX, UINT64), M, BELOW),
    ASKS(BOTH, "SizeInRange", INDEXED(SIZE_INDEX, TYPE(KG_LOAD_RECORD, .rows = size_range)), M,
         IN_RANGE),
    ASKS(BOTH, "StrideAEqual", INDEXED(STRIDE_INDEX, UINT64), LDA, EQUALS),
    ASKS(BOTH, "StrideBEqual", INDEXED(STRIDE_INDEX, UINT64), LDB, EQUALS),
    ASKS(BOTH, "StrideCEqual", INDEXED(STRIDE_INDEX, UINT64), LDC, EQUALS),
    ASKS(BOTH, "StrideDEqual", INDEXED(STRIDE_INDEX, UINT64), LDD, EQUALS),
    ASKS(BOTH, "CDStridesEqual", NULL, SAME_STRIDES, IS_SET),
    ASKS(BOTH, "LDCEqualsLDD", NULL, SAME_LD, IS_SET),
    ASKS(BOTH, "CEqualsD", NULL, IN_PLACE, IS_SET),
    NAME(BOTH, "AIGreaterThanEqual", VALUE(NUMBER)),
    NAME(BOTH, "AILessThanEqual", VALUE(NUMBER)),

    /* These keep a problem within a kernel's limits. */
    MEANS(BOTH, "BufferLoadOffsetLimitCheck", VALUE(TYPE(KG_LOAD_RECORD, .rows = load_offsets)),
          TEST_LOAD_OFFSETS),
    MEANS(HIPBLASLT, "BufferLoadOffsetLimitCheck_Beta", VALUE(UINT64), TEST_C_OFFSETS),
    MEANS(BOTH, "BufferStoreOffsetLimitCheck", VALUE(UINT64), TEST_D_OFFSETS),
    ASKS(HIPBLASLT, "GlobalSplitUCheckMinK", VALUE(FIXED_LIST(INT32, 2)), K, TEST_SPLIT_K),
    ASKS(ROCBLAS, "GlobalSplitUCheckMinK", VALUE(UINT64), K, TEST_SPLIT_K),
    MEANS(HIPBLASLT, "WorkgroupMappingXCCCheck", VALUE(FIXED_LIST(INT32, 2)), TEST_CHIPLETS),
    MEANS(HIPBLASLT, "WorkgroupNumberCheck", INDEXED(UINT64, FIXED_LIST(INT32, 3)),
          TEST_WORK_GROUPS),
    MEANS(HIPBLASLT, "SynchronizerSizeCheck", INDEXED(UINT64, FIXED_LIST(INT32, 6)),
          TEST_SYNCHRONIZER),
    MEANS(BOTH, "PersistentKernelCheck", NULL, ALWAYS),
    /* Later releases have this one as a task predicate. */
    MEANS(HIPBLASLT, "WorkspaceCheck", INDEXED(UINT64, LIST(UINT64)), TEST_WORKSPACE),
    MEANS(ROCBLAS, "WorkspaceCheck", INDEXED(UINT64, UINT64), TEST_WORKSPACE),

    /* These label a way of selecting. */
    MEANS(BOTH, "EqualityMatching", NULL, ALWAYS),
    ASKS(BOTH, "CUEfficiency", NULL, CU_EFFICIENCY, IS_SET),
    MEANS(HIPBLASLT, "RangeMatching", NULL, ALWAYS),
    MEANS(HIPBLASLT, "FreeSizeMatching", NULL, ALWAYS),
    MEANS(HIPBLASLT, "PredictionMatching", NULL, ALWAYS),
    MEANS(HIPBLASLT, "GridBasedMatching", NULL, ALWAYS),
    MEANS(HIPBLASLT, "ExperimentalMLP", NULL, NEVER),
    MEANS(HIPBLASLT, "ExperimentalStreamK", NULL, NEVER),
    MEANS(ROCBLAS, "Experimental", NULL, NEVER),
    MEANS(ROCBLAS, "ExperimentalDTree", NULL, NEVER),
    MEANS(ROCBLAS, "ExperimentalGrid", NULL, NEVER),
    { 0 },
};

const struct kg_loader_type kg_loader_problem_predicate = { KG_LOAD_CHOICE,
                                                            .noun = "problem predicate",
                                                            .rows = problem_predicates };

static const struct kg_loader_row task_predicates[] = {
    MEANS(BOTH, "WorkspaceCheck", NULL, TEST_WORKSPACE),
    NAME(HIPBLASLT, "LaunchLimits", NULL),
    LOGIC(&kg_loader_task_predicate),
    { 0 },
};

const struct kg_loader_type kg_loader_task_predicate = { KG_LOAD_CHOICE, .noun = "task predicate",
                                                         .rows = task_predicates };

static const struct kg_loader_type gpu_predicate;

static const struct kg_loader_row gpu_predicates[] = {
    MEANS(BOTH, "Processor", PROCESSOR, TEST_PROCESSOR),
    ASKS(BOTH, "CUCount", VALUE(TYPE(KG_LOAD_INT32, .role = KG_ROLE_CU_COUNT)), CU_COUNT, EQUALS),
    MEANS(BOTH, "TargetProcessor", VALUE(TYPE(KG_LOAD_PROCESSOR, .noun = "processor")),
          TEST_PROCESSOR),
    ASKS(ROCBLAS, "IsAPU", VALUE(INT32), NONE, AGREES),
    NAME(HIPBLASLT, "PciChipId", VALUE(INT32)),
    NAME(HIPBLASLT, "PciChipID", VALUE(INT32)),
    LOGIC(&gpu_predicate),
    { 0 },
};

static const struct kg_loader_type gpu_predicate = { KG_LOAD_CHOICE, .noun = "GPU predicate",
                                                     .rows = gpu_predicates };

static const struct kg_loader_row hardware_predicates[] = {
    MEANS(BOTH, "AMDGPU", VALUE(&gpu_predicate), ALL_OF),
    LOGIC(&kg_loader_hardware_predicate),
    { 0 },
};

const struct kg_loader_type kg_loader_hardware_predicate = { KG_LOAD_CHOICE,
                                                             .noun = "hardware predicate",
                                                             .rows = hardware_predicates };

const struct kg_loader_row *const kg_loader_predicates[] = { problem_predicates, gpu_predicates,
                                                             hardware_predicates, task_predicates,
                                                             NULL };
