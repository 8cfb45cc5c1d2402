/* Loads a family's YAML and JSON files, and validates each against its schema. */
#ifndef KG_NKI_DATASET_FAMILY_DOCUMENTS_H
#define KG_NKI_DATASET_FAMILY_DOCUMENTS_H

#include "validators/checkers/nki_dataset/files.h"

/* For family.yaml or a manifest. NULL, after a finding, unless it loads and is a mapping. */
const struct kg_node *kg_nki_load_mapping(struct kg_nki_family *family, struct kg_nki_file *file,
                                          enum kg_nki_kind kind, struct kg_arena *arena);
/* Schema items are findings of `rule`. */
void kg_nki_check_result(struct kg_nki_family *family, struct kg_nki_file *file,
                         enum kg_nki_kind kind, enum kg_nki_rule rule, struct kg_arena *arena);

#endif
