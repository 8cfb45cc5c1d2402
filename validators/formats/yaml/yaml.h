/* YAML 1.1 as PyYAML's safe loader reads it, on libyaml's events. Aliases share their anchor's
 * nodes, merges are resolved, and each mapping has one member per key. */
#ifndef KG_FORMATS_YAML_YAML_H
#define KG_FORMATS_YAML_YAML_H

#include "validators/base/error.h"
#include "validators/formats/builder.h"
#include "validators/formats/yaml/scalar.h"

/* A few hundred bytes of aliases can stand for billions of nodes. */
enum { KG_YAML_MAX_NODES = 1000000 };
/* Or for gigabytes of text, so each time an alias repeats this much of a scalar counts as a node.
 */
enum { KG_YAML_NODE_BYTES = 64 };

struct kg_yaml_options {
    enum kg_yaml_dialect dialect;
    uint64_t max_nodes; /* with aliases expanded; 0 means KG_YAML_MAX_NODES */
    bool all_documents; /* the root is then the list of the stream's documents */
    /* A mapping below the root keeps each key as often as it is written; the last counts. */
    bool keeps_repeats;

    /* To read only the start of one document: a root mapping ends with the value of last_key, and a
     * root list after max_items. Whatever follows may be broken. Give both or neither. */
    const char *last_key;
    size_t max_items;
};

/* A stream with no document gives null. On failure *err has the line and column. */
enum kg_result kg_yaml_load(const char *text, size_t length, struct kg_yaml_options options,
                            struct kg_arena *arena, struct kg_document *document,
                            struct kg_error *err);

#endif
