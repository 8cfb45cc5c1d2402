/* The rules of tensile-logic. */
#ifndef KG_TENSILE_LOGIC_RULES_H
#define KG_TENSILE_LOGIC_RULES_H

#include "validators/engine/model/rule.h"

enum kg_logic_rule {
    KG_LOGIC_HEADER,
    KG_LOGIC_CHIP_ID,
    KG_LOGIC_CHIP_ID_PLACEMENT,
    KG_LOGIC_STRUCTURE,
    KG_LOGIC_MI_MALFORMED,
    KG_LOGIC_MI_ENABLE,
    KG_LOGIC_UNSUPPORTED_ISA,
    KG_LOGIC_MI_MISMATCH,
    KG_LOGIC_MI_UNKNOWN,
    KG_LOGIC_MI_UNSUPPORTED,
    KG_LOGIC_MI_BF16_1K,
    KG_LOGIC_MI_BLOCK,
    KG_LOGIC_MI_WAVE_GROUP,
    KG_LOGIC_MI_INPUT_PER_THREAD,
    KG_LOGIC_WORK_GROUP,
    KG_LOGIC_XCC,
    KG_LOGIC_MARKED_INVALID,
    KG_LOGIC_CUSTOM_UNRESOLVED,
    KG_LOGIC_KNOWN_BUGS_MISSING,
    KG_LOGIC_STALE_KNOWN_BUG,
    KG_LOGIC_SIBLING_DEVICE_NAMES,
    KG_LOGIC_DUPLICATE_INDEX,
    KG_LOGIC_DANGLING_INDEX,
    KG_LOGIC_ISA_MISMATCH,
    KG_LOGIC_VALUE_TYPE,
    KG_LOGIC_XCC_HEADER,
    KG_LOGIC_XCC_POWER,
    KG_LOGIC_SIZE_TABLE,
    KG_LOGIC_RANGE_BOUNDS,
    KG_LOGIC_REPEATED_SIZE,
    KG_LOGIC_UNUSED_SOLUTION,
    KG_LOGIC_MISNUMBERED,
    KG_LOGIC_REPEATED_KEY,
    KG_LOGIC_ASSERT_KEY,
    KG_LOGIC_ARCHITECTURE_FOLDER,
    KG_LOGIC_SCHEDULE,
    KG_LOGIC_TYPE_FOLDER,
    KG_LOGIC_OVERLAY,
    KG_LOGIC_RANGE_SIBLING,
    KG_LOGIC_SOLUTION_UID,
    KG_LOGIC_CUSTOM_CONFIG,
    KG_LOGIC_CUSTOM_PROBLEM_TYPE,
    KG_LOGIC_MI_MNEMONIC,
    KG_LOGIC_YML_SUFFIX,
    KG_LOGIC_ARCHITECTURE_ABSENT,
    KG_LOGIC_COPIED_FILE,
    KG_LOGIC_BIAS_TYPES,
    KG_LOGIC_CU_FOLDER,
    KG_LOGIC_RULE_COUNT,
};

extern const struct kg_rule kg_logic_rules[KG_LOGIC_RULE_COUNT + 1];

enum kg_logic_change_rule { KG_LOGIC_SLOWER_SIZE, KG_LOGIC_DROPPED_SIZE, KG_LOGIC_CHANGED_HEADER };

/* Only `kernelgate diff` reports these. */
extern const struct kg_rule kg_logic_change_rules[];

/* A broken rule that is not reported yet: a known bug may still excuse it. */
struct kg_logic_fault {
    enum kg_logic_rule rule;
    const char *message; /* NULL when there is no fault */
    uint32_t line;       /* of a fault in a whole file */
};

#endif
