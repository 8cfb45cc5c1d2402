#ifndef KG_NKI_DATASET_SECRETS_MASK_H
#define KG_NKI_DATASET_SECRETS_MASK_H

#include "validators/checkers/nki_dataset/secrets/secrets.h"

/* A kg_mask over struct kg_nki_secrets. Each match is replaced along with the word around it, or
 * in a path the component. A text that cannot be searched to its end is replaced whole. */
const char *kg_nki_mask(void *context, const char *text, bool is_path, struct kg_arena *arena);

/* A pattern such as `customer: \w+` matches in a file, but not in a message that quotes the value
 * alone. This notes the words of each match in a folder's YAML, JSON and Python, which are all
 * that messages quote, for the mask to hide. Call it before any of them is quoted. */
void kg_nki_mask_learn(struct kg_nki_secrets *secrets, const struct kg_tree *folder);

#endif
