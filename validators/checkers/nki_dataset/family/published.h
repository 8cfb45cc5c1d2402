/* What is checked in every file that would be published, whether or not a rule reads it: its name,
 * its text, and for Python its syntax. */
#ifndef KG_NKI_DATASET_FAMILY_PUBLISHED_H
#define KG_NKI_DATASET_FAMILY_PUBLISHED_H

#include "validators/checkers/nki_dataset/context.h"

/* Does for each of family->files whatever the other rules have left undone. */
void kg_nki_check_published(struct kg_nki_family *family);

#endif
