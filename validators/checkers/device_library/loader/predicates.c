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

#define LOGIC(predicate)                                                                           \
    NAME(BOTH, "And", VALUE(LIST(predicate))), NAME(BOTH, "TruePred", NULL),                       \
        NAME(BOTH, "FalsePred", NULL), NAME(BOTH, "Or", VALUE(LIST(predicate))),                   \
        NAME(BOTH, "Not", VALUE(predicate))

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
    NAME(BOTH, "OperationIdentifierEqual", VALUE(STRING)),
    NAME(HIPBLASLT, "TypesEqual", VALUE(FIXED_LIST(DATA_TYPE, 5))),
    NAME(ROCBLAS, "TypesEqual", VALUE(FIXED_LIST(DATA_TYPE, 4))),
    NAME(BOTH, "HighPrecisionAccumulate", VALUE(BOOLEAN)),
    NAME(BOTH, "StridedBatched", VALUE(BOOLEAN)),
    NAME(BOTH, "DeterministicMode", VALUE(BOOLEAN)),
    NAME(BOTH, "F32XdlMathOp", VALUE(DATA_TYPE)),
    NAME(BOTH, "KernelLanguageCompatible", VALUE(LANGUAGE)),
    NAME(BOTH, "AlphaValue", VALUE(SCALAR)),
    NAME(BOTH, "BetaValue", VALUE(SCALAR)),
    NAME(BOTH, "BetaZero", NULL),
    NAME(BOTH, "BetaOne", NULL),
    NAME(ROCBLAS, "ArithmeticUnitCompatible", VALUE(UNIT)),
    NAME(ROCBLAS, "StochasticRounding", VALUE(BOOLEAN)),
    NAME(ROCBLAS, "Fp16AltImpl", NULL),
    NAME(ROCBLAS, "Fp16AltImplRound", NULL),
    NAME(HIPBLASLT, "GroupedGemm", VALUE(BOOLEAN)),
    NAME(HIPBLASLT, "SupportDeviceUserArguments", VALUE(BOOLEAN)),
    NAME(HIPBLASLT, "SwizzleTensorA", VALUE(BOOLEAN)),
    NAME(HIPBLASLT, "SwizzleTensorB", VALUE(BOOLEAN)),
    NAME(HIPBLASLT, "Sparse", VALUE(INT32)),

    /* These ask for an epilogue. */
    NAME(HIPBLASLT, "Activation", VALUE(ACTIVATION)),
    NAME(HIPBLASLT, "ActivationEnumWhiteList", VALUE(LIST(ACTIVATION))),
    NAME(HIPBLASLT, "ActivationComputeType", VALUE(DATA_TYPE)),
    NAME(HIPBLASLT, "DataTypeE", VALUE(DATA_TYPE)),
    NAME(HIPBLASLT, "ActivationNoGuard", VALUE(BOOLEAN)),
    NAME(HIPBLASLT, "UseGradient", VALUE(BOOLEAN)),
    NAME(HIPBLASLT, "UseE", VALUE(BOOLEAN)),
    NAME(HIPBLASLT, "UseScaleCD", VALUE(BOOLEAN)),
    NAME(HIPBLASLT, "AmaxDCheck", VALUE(BOOLEAN)),
    NAME(HIPBLASLT, "UseBias", VALUE(INT32)),
    NAME(HIPBLASLT, "UseScaleAlphaVec", VALUE(INT32)),
    NAME(HIPBLASLT, "UseScaleAB", VALUE(STRING)),
    NAME(HIPBLASLT, "BiasDataTypeWhiteList", VALUE(LIST(DATA_TYPE))),
    NAME(HIPBLASLT, "BiasSrcWhiteList", VALUE(LIST(INT32))),

    /* These ask for sizes and strides. */
    NAME(BOTH, "LeadingFree0SizesGreaterOrEqual", VALUE(UINT64)),
    NAME(BOTH, "LeadingFree1SizesGreaterOrEqual", VALUE(UINT64)),
    NAME(BOTH, "MaxProblemSizeGreaterThan", VALUE(UINT64)),
    NAME(BOTH, "Free0SizeMultiple", INDEXED(INDEX_BELOW(1), DIVISOR(BOTH))),
    NAME(BOTH, "Free1SizeMultiple", INDEXED(INDEX_BELOW(1), DIVISOR(BOTH))),
    NAME(BOTH, "BatchSizeMultiple", INDEXED(INDEX_BELOW(1), DIVISOR(BOTH))),
    NAME(BOTH, "BoundSizeMultiple", INDEXED(BOUND_INDEX, DIVISOR(BOTH))),
    NAME(BOTH, "BatchSizeEqual", INDEXED(INDEX_BELOW(1), UINT64)),
    NAME(BOTH, "SizeMultiple", INDEXED(SIZE_INDEX, DIVISOR(BOTH))),
    NAME(BOTH, "SizeEqual", INDEXED(SIZE_INDEX, UINT64)),
    NAME(BOTH, "SizeGreaterThan", INDEXED(SIZE_INDEX, UINT64)),
    NAME(BOTH, "SizeLessThan", INDEXED(SIZE_INDEX, UINT64)),
    NAME(BOTH, "SizeInRange", INDEXED(SIZE_INDEX, TYPE(KG_LOAD_RECORD, .rows = size_range))),
    NAME(BOTH, "StrideAEqual", INDEXED(STRIDE_INDEX, UINT64)),
    NAME(BOTH, "StrideBEqual", INDEXED(STRIDE_INDEX, UINT64)),
    NAME(BOTH, "StrideCEqual", INDEXED(STRIDE_INDEX, UINT64)),
    NAME(BOTH, "StrideDEqual", INDEXED(STRIDE_INDEX, UINT64)),
    NAME(BOTH, "CDStridesEqual", NULL),
    NAME(BOTH, "LDCEqualsLDD", NULL),
    NAME(BOTH, "CEqualsD", NULL),
    NAME(BOTH, "AIGreaterThanEqual", VALUE(NUMBER)),
    NAME(BOTH, "AILessThanEqual", VALUE(NUMBER)),

    /* These keep a problem within a kernel's limits. */
    NAME(BOTH, "BufferLoadOffsetLimitCheck", VALUE(TYPE(KG_LOAD_RECORD, .rows = load_offsets))),
    NAME(HIPBLASLT, "BufferLoadOffsetLimitCheck_Beta", VALUE(UINT64)),
    NAME(BOTH, "BufferStoreOffsetLimitCheck", VALUE(UINT64)),
    NAME(HIPBLASLT, "GlobalSplitUCheckMinK", VALUE(FIXED_LIST(INT32, 2))),
    NAME(ROCBLAS, "GlobalSplitUCheckMinK", VALUE(UINT64)),
    NAME(HIPBLASLT, "WorkgroupMappingXCCCheck", VALUE(FIXED_LIST(INT32, 2))),
    NAME(HIPBLASLT, "WorkgroupNumberCheck", INDEXED(UINT64, FIXED_LIST(INT32, 3))),
    NAME(HIPBLASLT, "SynchronizerSizeCheck", INDEXED(UINT64, FIXED_LIST(INT32, 6))),
    NAME(BOTH, "PersistentKernelCheck", NULL),
    /* Later releases have this one as a task predicate. */
    NAME(HIPBLASLT, "WorkspaceCheck", INDEXED(UINT64, LIST(UINT64))),
    NAME(ROCBLAS, "WorkspaceCheck", INDEXED(UINT64, UINT64)),

    /* These label a way of selecting. */
    NAME(BOTH, "EqualityMatching", NULL),
    NAME(BOTH, "CUEfficiency", NULL),
    NAME(HIPBLASLT, "RangeMatching", NULL),
    NAME(HIPBLASLT, "FreeSizeMatching", NULL),
    NAME(HIPBLASLT, "PredictionMatching", NULL),
    NAME(HIPBLASLT, "GridBasedMatching", NULL),
    NAME(HIPBLASLT, "ExperimentalMLP", NULL),
    NAME(HIPBLASLT, "ExperimentalStreamK", NULL),
    NAME(ROCBLAS, "Experimental", NULL),
    NAME(ROCBLAS, "ExperimentalDTree", NULL),
    NAME(ROCBLAS, "ExperimentalGrid", NULL),
    { 0 },
};

const struct kg_loader_type kg_loader_problem_predicate = { KG_LOAD_CHOICE,
                                                            .noun = "problem predicate",
                                                            .rows = problem_predicates };

static const struct kg_loader_row task_predicates[] = {
    NAME(BOTH, "WorkspaceCheck", NULL),
    NAME(HIPBLASLT, "LaunchLimits", NULL),
    LOGIC(&kg_loader_task_predicate),
    { 0 },
};

const struct kg_loader_type kg_loader_task_predicate = { KG_LOAD_CHOICE, .noun = "task predicate",
                                                         .rows = task_predicates };

static const struct kg_loader_type gpu_predicate;

static const struct kg_loader_row gpu_predicates[] = {
    NAME(BOTH, "Processor", PROCESSOR),
    NAME(BOTH, "CUCount", VALUE(TYPE(KG_LOAD_INT32, .role = KG_ROLE_CU_COUNT))),
    NAME(BOTH, "TargetProcessor", VALUE(TYPE(KG_LOAD_PROCESSOR, .noun = "processor"))),
    NAME(ROCBLAS, "IsAPU", VALUE(INT32)),
    NAME(HIPBLASLT, "PciChipId", VALUE(INT32)),
    NAME(HIPBLASLT, "PciChipID", VALUE(INT32)),
    LOGIC(&gpu_predicate),
    { 0 },
};

static const struct kg_loader_type gpu_predicate = { KG_LOAD_CHOICE, .noun = "GPU predicate",
                                                     .rows = gpu_predicates };

static const struct kg_loader_row hardware_predicates[] = {
    NAME(BOTH, "AMDGPU", VALUE(&gpu_predicate)),
    LOGIC(&kg_loader_hardware_predicate),
    { 0 },
};

const struct kg_loader_type kg_loader_hardware_predicate = { KG_LOAD_CHOICE,
                                                             .noun = "hardware predicate",
                                                             .rows = hardware_predicates };
