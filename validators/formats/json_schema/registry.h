/* What a reference can name: the files, and the $ids and anchors in them. */
#ifndef KG_FORMATS_JSON_SCHEMA_REGISTRY_H
#define KG_FORMATS_JSON_SCHEMA_REGISTRY_H

#include "validators/base/map.h"
#include "validators/formats/json_schema/schema.h"

struct kg_schema_anchor {
    const struct kg_node *node;
    bool is_dynamic, is_ambiguous;
    const struct kg_subschema *compiled; /* the compiler's, for a dynamic one */
};

/* A file, or a schema with an $id inside one. */
struct kg_schema_resource {
    const char *uri; /* NULL if it is too long */
    const char *file_name, *file_uri;
    bool in_main_file;
    const struct kg_node *root;    /* NULL for a file that did not load */
    const struct kg_node *dialect; /* the $schema in force, or NULL */
    struct kg_map anchors;
    KG_VECTOR(struct kg_schema_anchor *) dynamic_anchors;
    bool is_entered;       /* the compiler's, */
    unsigned vocabularies; /* as is this: a bit for each one in use */
};

/* Set arena, zero the rest. */
struct kg_schema_registry {
    struct kg_arena *arena;
    struct kg_map by_uri;
    struct kg_map by_root;
    struct kg_map members; /* of the mappings that pointers have gone through */
};

struct kg_schema_target {
    const struct kg_node *node;
    struct kg_schema_resource *resource;
    const char *dynamic_anchor; /* its name, if the reference named one */
};

/* Takes in the files, whatever their faults, and returns the resource of files[index]. */
struct kg_schema_resource *kg_schema_registry_fill(struct kg_schema_registry *registry,
                                                   const struct kg_schema_file *files, size_t count,
                                                   size_t index);

/* The resource that a subschema belongs to, given that of the schema around it. */
struct kg_schema_resource *kg_schema_registry_owner(const struct kg_schema_registry *registry,
                                                    const struct kg_node *node,
                                                    struct kg_schema_resource *outer);

/* NULL on success; otherwise why the reference does not resolve. */
const char *kg_schema_registry_resolve(struct kg_schema_registry *registry,
                                       struct kg_schema_resource *from, const char *reference,
                                       struct kg_schema_target *target);

#endif
