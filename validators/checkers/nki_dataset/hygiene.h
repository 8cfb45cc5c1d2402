/* Looks for identifiers and confidential names in the file that a family read last. No finding
 * says more than the class and the place. */
#ifndef KG_NKI_DATASET_HYGIENE_H
#define KG_NKI_DATASET_HYGIENE_H

#include "validators/checkers/nki_dataset/context.h"

/* An error for each match. */
void kg_nki_hygiene_scan(struct kg_nki_family *family, const char *name);
/* For a file that upstream does not scan: one warning for them all. */
void kg_nki_hygiene_scan_further(struct kg_nki_family *family, const char *name);

#endif
