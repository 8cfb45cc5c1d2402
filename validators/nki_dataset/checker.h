#ifndef KG_NKI_DATASET_CHECKER_H
#define KG_NKI_DATASET_CHECKER_H

#include "validators/engine/checker.h"

extern const struct kg_checker kg_nki_checker;

#endif
