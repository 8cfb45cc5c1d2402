/* JSON Schema, draft 2020-12, over the shared document model. Nothing is ever fetched. */
#ifndef KG_FORMATS_JSON_SCHEMA_SCHEMA_H
#define KG_FORMATS_JSON_SCHEMA_SCHEMA_H

#include "validators/base/error.h"
#include "validators/formats/node.h"

/* A document that a reference can name, by file name or by an $id in it. */
struct kg_schema_file {
    const char *name;           /* such as "common.json" */
    const struct kg_node *root; /* NULL if it did not load, which matters only if it is named */
};

/* Immutable, so threads may share one. */
struct kg_schema;

/* Compiles files[index] and what it refers to among the others. Their nodes must outlive the
 * schema. NULL on failure, which includes a cycle of $refs; err's line and column are then in
 * files[index], and where the fault is in another file the message gives that file's name and line.
 */
struct kg_schema *kg_schema_new(const struct kg_schema_file *files, size_t count, size_t index,
                                struct kg_error *err);
void kg_schema_free(struct kg_schema *schema);

/* One violation. It and its texts last only as long as the call that is given it. */
struct kg_schema_item {
    const char *path;           /* $.shapes[0].id */
    const char *keyword;        /* "false" for the schema false */
    const char *absent;         /* the name that required or dependentRequired misses, or NULL */
    const struct kg_node *node; /* the value at path; for propertyNames, the key */
    const char *message;        /* starts with the path, and quotes values whole or not at all */
};

typedef void kg_schema_item_fn(void *context, const struct kg_schema_item *item);

/* Calls fn for each violation; the instance is valid if there is none and the result is KG_OK.
 * KG_FAILED means that the schema is unusable: its $dynamicRefs form a cycle, it takes too
 * much work, or a pattern gave up. The items given until then are true but not all, and err is
 * located as by kg_schema_new. */
enum kg_result kg_schema_validate(const struct kg_schema *schema, const struct kg_node *instance,
                                  kg_schema_item_fn *fn, void *context, struct kg_error *err);

#endif
