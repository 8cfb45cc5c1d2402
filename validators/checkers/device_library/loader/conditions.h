/* What a predicate's row says that it means: which fact of a problem it asks for, and how that must
 * relate to the predicate's value. */
#ifndef KG_DEVICE_LIBRARY_LOADER_CONDITIONS_H
#define KG_DEVICE_LIBRARY_LOADER_CONDITIONS_H

/* Each is a number, 0 or 1, or a word of selection/problem.h. */
enum kg_fact {
    KG_FACT_NONE,

    /* These make up the kind of a problem. */
    KG_FACT_A,
    KG_FACT_B,
    KG_FACT_C,
    KG_FACT_D,
    KG_FACT_COMPUTE,
    KG_FACT_TRANS_A, /* 'N', 'T' or 'C' */
    KG_FACT_TRANS_B,
    /* So do these features, each of which is 0 in a plain GEMM. */
    KG_FACT_ACTIVATION,
    KG_FACT_BIAS,    /* its type */
    KG_FACT_BIAS_OF, /* 'A' or 'B' for the gradient of that matrix's bias */
    KG_FACT_GRADIENT,
    KG_FACT_AUX, /* its type */
    KG_FACT_SCALE_AB,
    KG_FACT_SCALE_CD,
    KG_FACT_ALPHA_VECTOR,
    KG_FACT_AMAX,
    KG_FACT_SWIZZLE_A,
    KG_FACT_SWIZZLE_B,
    KG_FACT_SPARSE,
    KG_FACT_POINTER_ARRAY,
    KG_FACT_ALTERNATE_F16,
    KG_FACT_ALTERNATE_ROUNDING,
    KG_FACT_STOCHASTIC_ROUNDING,
    KG_FACT_CU_EFFICIENCY,

    /* The sizes are in the order of a predicate's `index`. */
    KG_FACT_M,
    KG_FACT_N,
    KG_FACT_BATCH,
    KG_FACT_K,
    KG_FACT_LDA,
    KG_FACT_LDB,
    KG_FACT_LDC,
    KG_FACT_LDD,
    KG_FACT_ALPHA,
    KG_FACT_BETA,
    KG_FACT_WORKSPACE,
    KG_FACT_ATOMICS,
    KG_FACT_IN_PLACE,
    KG_FACT_OTHER_STRIDES, /* C and D have different batch strides */
    KG_FACTS_OF_CALL,

    /* The runtime works these out. */
    KG_FACT_OPERATION = KG_FACTS_OF_CALL,
    KG_FACT_INPUT, /* the type in which A and B are multiplied */
    KG_FACT_ACTIVATION_TYPE,
    KG_FACT_WIDE_ACCUMULATOR,
    KG_FACT_MATH,
    KG_FACT_LARGEST_SIZE,
    KG_FACT_UNIT_STRIDE,
    KG_FACT_SAME_LD,
    KG_FACT_SAME_STRIDES,
    KG_FACT_CU_COUNT,
    KG_FACTS,
};

enum kg_relation {
    KG_CANNOT_TELL, /* a problem that meets it is unjudged */
    KG_ALWAYS,
    KG_NEVER,
    KG_ALL_OF,
    KG_ANY_OF,
    KG_NONE_OF,

    KG_EQUALS,
    KG_IS_SET,  /* the fact is not 0 */
    KG_AGREES,  /* the value says whether the fact is set */
    KG_OPPOSES, /* it says whether the fact is not set */
    KG_OFFERS,  /* if the fact is set, so is the value's lowest bit */
    KG_LISTS,   /* if the fact is set, the value is or holds it, or stands for all */
    KG_IS_ZERO, /* of alpha and beta */
    KG_IS_ONE,
    KG_AT_LEAST,
    KG_ABOVE,
    KG_BELOW,
    KG_MULTIPLE_OF,
    KG_IN_RANGE,

    /* Each of these is a formula of selection/predicate.c. */
    KG_TEST_PROCESSOR,
    KG_TEST_TYPES,
    KG_TEST_BIAS_SOURCE,
    KG_TEST_SPLIT_K,
    KG_TEST_LOAD_OFFSETS,
    KG_TEST_C_OFFSETS,
    KG_TEST_D_OFFSETS,
    KG_TEST_WORK_GROUPS,
    KG_TEST_SYNCHRONIZER,
    KG_TEST_CHIPLETS,
    KG_TEST_WORKSPACE,
};

#endif
