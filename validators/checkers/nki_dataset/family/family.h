#ifndef KG_NKI_DATASET_FAMILY_FAMILY_H
#define KG_NKI_DATASET_FAMILY_FAMILY_H

#include "validators/checkers/nki_dataset/context.h"

/* Applies every rule to one family. Fails only if `execute` is set and the sandbox is not
 * working. */
enum kg_result kg_nki_check_family(struct kg_nki_family *family, bool execute,
                                   struct kg_error *err);

#endif
