/* Text as the hygiene rules see it. */
#ifndef KG_NKI_DATASET_SECRETS_PLAIN_TEXT_H
#define KG_NKI_DATASET_SECRETS_PLAIN_TEXT_H

#include "validators/formats/regex/regex.h"
#include "validators/input/tree.h"

/* Drops the bytes that are not UTF-8, and turns CRLF and CR into LF. Copies only if it must. */
struct kg_regex_text kg_nki_plain_text(struct kg_arena *arena, const char *bytes, size_t length);

/* A config or registry file as such text, without a BOM. NULL if it cannot be read or holds a
 * NUL: no name in a UTF-16 file would ever match. */
char *kg_nki_read_plain_text(const struct kg_tree *tree, const char *name, struct kg_arena *arena,
                             struct kg_error *err);

/* A copy with spaces for underscores, so that \b in a pattern matches between the words of a name.
 */
char *kg_nki_split_words(struct kg_arena *arena, const char *text);

/* Cuts white space of any script off both ends. */
char *kg_nki_trim(char *text);

#endif
