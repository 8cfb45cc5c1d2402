/* Upstream's patterns also match versions, public links and measurements. Wherever upstream does
 * not scan, and so its verdict need not be kept, those are told from real identifiers. */
#ifndef KG_NKI_DATASET_SECRETS_LOOKALIKES_H
#define KG_NKI_DATASET_SECRETS_LOOKALIKES_H

#include "validators/checkers/nki_dataset/rules.h"
#include "validators/formats/regex/regex.h"

/* Whether the latest match of a search for this rule's pattern is harmless. */
bool kg_nki_is_lookalike(enum kg_nki_rule rule, const struct kg_regex_search *search);

#endif
