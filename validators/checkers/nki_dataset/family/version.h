#ifndef KG_NKI_DATASET_FAMILY_VERSION_H
#define KG_NKI_DATASET_FAMILY_VERSION_H

#include "validators/checkers/nki_dataset/context.h"

/* Call it for a family's versions in bytewise order. */
void kg_nki_check_version(struct kg_nki_family *family, const char *folder);

#endif
