/* Scans binary content of any size, in pieces, for identifiers that stand in it as text. */
#ifndef KG_NKI_DATASET_HYGIENE_BINARY_H
#define KG_NKI_DATASET_HYGIENE_BINARY_H

#include "validators/checkers/nki_dataset/context.h"

enum { KG_NKI_PIECE_BYTES = 64 * 1024 };

/* Set the first three members and zero the rest. */
struct kg_nki_binary_scan {
    struct kg_nki_family *family;
    const char *name;
    const char *member; /* the path inside the file if that is an archive, and otherwise "." */
    size_t from;        /* in the piece: earlier matches belong to the piece before */
    bool reported[KG_NKI_RULES];
};

/* Scans the next piece, and leaves its end in the buffer for the caller to append to. Each kind of
 * credential is one finding, and the first other match is one. */
void kg_nki_scan_binary_piece(struct kg_nki_binary_scan *scan, struct kg_buffer *piece,
                              bool is_last);

#endif
