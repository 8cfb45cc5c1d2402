/* A dataset's five schemas, each compiled once. */
#ifndef KG_NKI_DATASET_SCHEMAS_H
#define KG_NKI_DATASET_SCHEMAS_H

#include "validators/engine/run/check.h"
#include "validators/formats/json_schema/schema.h"

enum kg_nki_kind {
    KG_NKI_KIND_FAMILY,
    KG_NKI_KIND_MANIFEST,
    KG_NKI_KIND_PARITY,
    KG_NKI_KIND_TIMING,
    KG_NKI_KIND_MULTICORE,
    KG_NKI_KINDS,
};

struct kg_nki_schemas;

/* A built-in schema stands in for each that is absent or bad, with a finding. */
struct kg_nki_schemas *kg_nki_schemas_new(struct kg_check *check, const struct kg_tree *folder);
/* "tree", "builtin" or "mixed". */
const char *kg_nki_schemas_origin(const struct kg_nki_schemas *schemas);

/* False if the schema proved unusable part of the way. May be called from several threads. */
bool kg_nki_schemas_validate(struct kg_nki_schemas *schemas, enum kg_nki_kind kind,
                             const struct kg_node *instance, kg_schema_item_fn *fn, void *context);
/* Reports each schema that proved unusable, and frees them all. */
void kg_nki_schemas_finish(struct kg_nki_schemas *schemas);

#endif
