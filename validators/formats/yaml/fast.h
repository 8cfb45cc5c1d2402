/* A reader for the YAML that programs write, many times as fast as libyaml: block and flow
 * collections, plain scalars, quoted ones without escapes, comments, LF or CRLF.
 *
 * It never reports an error. It gives up on whatever it is unsure of, and the caller then turns to
 * kg_yaml_load. What it does read is what that gives in the Tensile dialect with `keeps_repeats`.
 */
#ifndef KG_FORMATS_YAML_FAST_H
#define KG_FORMATS_YAML_FAST_H

#include "validators/formats/node.h"

/* The text must be followed by this many zero bytes. */
enum { KG_YAML_FAST_PADDING = 64 };

/* A file is mostly the items of a few long lists just below its root. A sink gets them one by one,
 * while they are in the cache, and keeps what it needs; so they never take memory all at once. */
struct kg_yaml_sink {
    /* Whether to divert the items of the block list under this key of the root or, with a NULL key,
     * at this position in it. The list is then empty in the document. */
    bool (*wants)(void *context, const struct kg_node *key, size_t position);
    /* The item's nodes are good during the call only; their texts last as the document does. */
    void (*take)(void *context, const struct kg_node *item);
    void *context;
};

/* The root, or NULL for giving up. The sink may be NULL. A value points at its own place in the
 * text, and a key at any place that has the same bytes. */
const struct kg_node *kg_yaml_fast_load(const char *text, size_t length,
                                        const struct kg_yaml_sink *sink, struct kg_arena *arena);

#endif
