#ifndef KG_NKI_DATASET_CHECKER_H
#define KG_NKI_DATASET_CHECKER_H

#include "validators/engine/checker.h"

extern const struct kg_checker kg_nki_checker;

/* The absolute path of the registry folder that an operator's hygiene file names, so that a
 * confined worker can be let into it. NULL if the file names none, or cannot be read. */
const char *kg_nki_operator_registry(const char *hygiene_file, struct kg_arena *arena);

#endif
