/* Keeps secrets out of the report. Each match is replaced along with the word around it, or in a
 * path the component. A text that cannot be searched to its end is replaced whole. */
#ifndef KG_NKI_DATASET_SECRETS_MASK_H
#define KG_NKI_DATASET_SECRETS_MASK_H

#include "validators/checkers/nki_dataset/secrets/secrets.h"

/* Loads the secrets, and masks the report with all that could be read, even after a failure. The
 * check owns *secrets. */
enum kg_result kg_nki_mask_install(struct kg_check *check, const struct kg_tree *root,
                                   struct kg_nki_secrets **secrets, struct kg_error *err);

/* A pattern such as `customer: \w+` matches in a file, but not in a message that quotes the value
 * alone. This notes the words of each match in a folder's YAML, JSON and Python, which are all
 * that messages quote, for the mask to hide. Call it before any of them is quoted. */
void kg_nki_mask_collect_words(struct kg_nki_secrets *secrets, const struct kg_tree *folder);

#endif
