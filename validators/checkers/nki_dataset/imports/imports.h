#ifndef KG_NKI_DATASET_IMPORTS_IMPORTS_H
#define KG_NKI_DATASET_IMPORTS_IMPORTS_H

#include "validators/checkers/nki_dataset/context.h"

/* Judges inputs.py and reference.py, after the versions' kernels have been parsed. Fails only if
 * `execute` is set and the sandbox is not working. */
enum kg_result kg_nki_check_imports(struct kg_nki_family *family, bool execute,
                                    struct kg_error *err);

#endif
