/* Finds a dataset's root and its families. */
#ifndef KG_NKI_DATASET_DISCOVERY_H
#define KG_NKI_DATASET_DISCOVERY_H

#include "validators/engine/check.h"

#define KG_NKI_SCHEMA_FOLDER "schema"
#define KG_NKI_HYGIENE_FILE ".nkb_hygiene"

/* The folder that holds the schemas and the hygiene config. For the top of an archive, it may be
 * a folder that wraps all the rest. */
struct kg_tree kg_nki_root(const struct kg_tree *target, bool is_archive, struct kg_arena *arena);

/* What a report calls a place: "." if it lies outside the target. */
const char *kg_nki_path_of(const struct kg_check *check, const struct kg_tree *place);

/* The families' folders, relative to the target. Reports what may hide one. */
struct kg_texts kg_nki_find_families(struct kg_check *check, const struct kg_tree *root);

#endif
