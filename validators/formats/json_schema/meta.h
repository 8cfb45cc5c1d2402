/* The draft's meta-schemas, made from the table of keywords, for a $ref that names one. */
#ifndef KG_FORMATS_JSON_SCHEMA_META_H
#define KG_FORMATS_JSON_SCHEMA_META_H

#include "validators/formats/node.h"

/* NULL unless `uri` is the address of the meta-schema or of one vocabulary's. */
const struct kg_node *kg_schema_meta(struct kg_arena *arena, const char *uri);

#endif
