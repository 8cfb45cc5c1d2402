/* The tags that PyYAML's safe loader knows. */
#ifndef KG_FORMATS_YAML_TAG_H
#define KG_FORMATS_YAML_TAG_H

#include "validators/base/error.h"
#include "validators/formats/node.h"

/* Gives a scalar, list or mapping the type that its full tag asks for. Fails, at the node's
 * position, for any other tag and for a value that is not of that type. */
enum kg_result kg_yaml_tag_apply(struct kg_node *node, const char *tag, struct kg_arena *arena,
                                 struct kg_error *err);

#endif
