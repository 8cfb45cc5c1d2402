#ifndef KG_TENSILE_INDEX_CHECKER_H
#define KG_TENSILE_INDEX_CHECKER_H

#include "validators/engine/checker.h"

extern const struct kg_checker kg_index_checker;

#endif
