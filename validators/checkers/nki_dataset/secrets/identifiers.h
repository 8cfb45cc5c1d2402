/* The generic patterns: internal addresses, ids and credentials that must not be published. */
#ifndef KG_NKI_DATASET_SECRETS_IDENTIFIERS_H
#define KG_NKI_DATASET_SECRETS_IDENTIFIERS_H

#include "validators/checkers/nki_dataset/rules.h"
#include "validators/checkers/nki_dataset/secrets/prefilter.h"

enum { KG_NKI_IDENTIFIER_KINDS = 11 };

struct kg_nki_identifier {
    enum kg_nki_rule rule;
    const char *what; /* "an ARN" */
    const char *pattern;
    enum kg_nki_fragment fragment; /* every match contains it */
};

extern const struct kg_nki_identifier kg_nki_identifiers[KG_NKI_IDENTIFIER_KINDS];

/* Upstream takes twelve digits for an account id only if this follows on their line. As a
 * lookahead it would cost quadratic time. */
#define KG_NKI_ACCOUNT_WORDS "(?i)arn|account"

/* A message must also hide the secret that a credential's pattern only announces: all that follows
 * the header of a private key, and whatever has the form of an AWS secret key. */
#define KG_NKI_KEY_MATERIAL                                                                        \
    "(?s)-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY.*|"                                                 \
    "(?<![\\w/+])(?=[0-9a-z/+]{0,39}[A-Z])(?=[0-9A-Z/+]{0,39}[a-z])[A-Za-z0-9/+]{40}(?![\\w/+])"

#endif
