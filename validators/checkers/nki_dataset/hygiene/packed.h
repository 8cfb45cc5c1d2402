/* Scans the text inside the archives and compressed files that a dataset would publish. Nothing is
 * written to disk. */
#ifndef KG_NKI_DATASET_HYGIENE_PACKED_H
#define KG_NKI_DATASET_HYGIENE_PACKED_H

#include "validators/checkers/nki_dataset/context.h"

/* The start of the content is enough. */
bool kg_nki_is_packed(const struct kg_buffer *content);
/* It is a finding if the file cannot be read to its end. */
void kg_nki_scan_packed(struct kg_nki_family *family, const char *name);

#endif
