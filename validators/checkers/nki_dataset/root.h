/* Finds a dataset's root: the folder that holds its schemas and its hygiene config. */
#ifndef KG_NKI_DATASET_ROOT_H
#define KG_NKI_DATASET_ROOT_H

#include "validators/engine/run/check.h"
#include "validators/engine/run/search.h"

#define KG_NKI_SCHEMA_FOLDER "schema"
#define KG_NKI_DATASET_FOLDER "dataset"
#define KG_NKI_HYGIENE_FILE ".nkb_hygiene"
#define KG_NKI_FAMILY_FILE "family.yaml"

/* It is the target, a folder above it, or a folder in it that holds all its families. */
struct kg_tree kg_nki_root(const struct kg_tree *target, struct kg_arena *arena);

/* Claims the top, or each root if the families below it have several. */
void kg_nki_claim(struct kg_search *search);

/* What a report calls a place: "." if it lies outside the target. */
const char *kg_nki_path_of(const struct kg_check *check, const struct kg_tree *place);

#endif
