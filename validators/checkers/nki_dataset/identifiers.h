/* The generic patterns: internal addresses and ids that must not be published. */
#ifndef KG_NKI_DATASET_IDENTIFIERS_H
#define KG_NKI_DATASET_IDENTIFIERS_H

#include "validators/checkers/nki_dataset/clues.h"
#include "validators/checkers/nki_dataset/rules.h"

enum { KG_NKI_IDENTIFIER_KINDS = 7 };

struct kg_nki_identifier {
    enum kg_nki_rule rule;
    const char *what; /* "an ARN" */
    const char *pattern;
    enum kg_nki_clue clue; /* every match holds it */
};

extern const struct kg_nki_identifier kg_nki_identifiers[KG_NKI_IDENTIFIER_KINDS];

/* Twelve digits are reported as an account id only if this follows on their line. As a lookahead
 * it would cost quadratic time. */
#define KG_NKI_ACCOUNT_WORDS "(?i)arn|account"

#endif
