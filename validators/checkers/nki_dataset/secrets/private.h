/* What only the files of this folder use. */
#ifndef KG_NKI_DATASET_SECRETS_PRIVATE_H
#define KG_NKI_DATASET_SECRETS_PRIVATE_H

#include "validators/base/text.h"
#include "validators/input/tree.h"

/* registry.c: the registry: a folder of Markdown files, each of which names a customer. */

/* Adds regular expressions that between them match every forbidden name. If a file cannot be
 * read it fails, but still adds the others' names. The message names no file. */
enum kg_result kg_nki_registry_read(const struct kg_tree *folder, struct kg_arena *arena,
                                    struct kg_texts *patterns, struct kg_error *err);

#endif
