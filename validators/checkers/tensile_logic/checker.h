#ifndef KG_TENSILE_LOGIC_CHECKER_H
#define KG_TENSILE_LOGIC_CHECKER_H

#include "validators/engine/checker.h"

extern const struct kg_checker kg_logic_checker;

#endif
