/* Looks for identifiers, credentials and confidential names. A finding gives only the class and the
 * place of a match. */
#ifndef KG_NKI_DATASET_HYGIENE_HYGIENE_H
#define KG_NKI_DATASET_HYGIENE_HYGIENE_H

#include "validators/checkers/nki_dataset/context.h"

/* This many of a file's first bytes decide whether it is text. */
enum { KG_NKI_SNIFFED_BYTES = 8192 };

/* Whether upstream's script scans this file too. */
bool kg_nki_upstream_scans(const struct kg_nki_family *family, const char *name);
/* Whether a file that starts like this is binary or packed, and so may be of any size. */
bool kg_nki_is_scanned_in_pieces(const struct kg_buffer *start);

/* Scans the file that is in family->text. If it is scanned in pieces, its start is enough. */
void kg_nki_scan_content(struct kg_nki_family *family, const char *name);
/* Scans the path of a member of an archive, or with "." the last component of the name. */
void kg_nki_scan_name(struct kg_nki_family *family, const char *name, const char *member);

#endif
