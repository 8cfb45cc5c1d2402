#ifndef KG_DEVICE_LIBRARY_LAYOUT_CHECKER_H
#define KG_DEVICE_LIBRARY_LAYOUT_CHECKER_H

#include "validators/engine/checker.h"

extern const struct kg_checker kg_layout_checker;

#endif
