/* The checker table: the one place outside a checker's folder that names it. */
#include "validators/engine/model/checker.h"

/* Where two checkers recognise the same files, `auto` gives them to the earlier one. */
#define CHECKERS(ROW)                                                                              \
    ROW(kg_nki_checker)                                                                            \
    ROW(kg_layout_checker)                                                                         \
    ROW(kg_index_checker)                                                                          \
    ROW(kg_noise_checker)                                                                          \
    ROW(kg_logic_checker)

#define DECLARE(checker) extern const struct kg_checker checker;
#define ADDRESS(checker) &checker,

CHECKERS(DECLARE)

const struct kg_checker *const kg_checkers[] = { CHECKERS(ADDRESS) NULL };
