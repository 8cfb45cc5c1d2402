#ifndef KG_HIPBLASLT_LAYOUT_CHECKER_H
#define KG_HIPBLASLT_LAYOUT_CHECKER_H

#include "validators/engine/checker.h"

extern const struct kg_checker kg_layout_checker;

#endif
