/* Walks the target, and sorts what it holds into families and the rest. */
#ifndef KG_NKI_DATASET_DISCOVERY_H
#define KG_NKI_DATASET_DISCOVERY_H

#include "validators/engine/run/check.h"

/* Paths are relative to the target. */
struct kg_nki_contents {
    struct kg_texts families;
    /* The files and folders that lie in no family, the families' own folders among them. A link to
     * a folder has `is_link` only if what lies behind it goes unchecked. */
    struct kg_entries loose;
};

/* Reports what may hide a family. */
struct kg_nki_contents kg_nki_discover(struct kg_check *check, const struct kg_tree *root);

#endif
