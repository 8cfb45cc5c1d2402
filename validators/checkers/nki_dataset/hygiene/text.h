/* Looks for identifiers, credentials and confidential names. No finding says more than the class
 * and the place. */
#ifndef KG_NKI_DATASET_HYGIENE_TEXT_H
#define KG_NKI_DATASET_HYGIENE_TEXT_H

#include "validators/checkers/nki_dataset/context.h"

/* Scans family->text as upstream does: each match is a finding, lookalikes included. */
void kg_nki_hygiene_scan(struct kg_nki_family *family, const char *name);

/* Below, `member` is a path inside the file if that is an archive, and otherwise ".". */

/* Scans text that upstream does not read. Each credential is a finding, and all other matches are
 * one. */
void kg_nki_hygiene_scan_further(struct kg_nki_family *family, const char *name, const char *member,
                                 const struct kg_buffer *content);
/* Scans the member's path, or with "." the last component of the name. */
void kg_nki_hygiene_scan_name(struct kg_nki_family *family, const char *name, const char *member);

#endif
