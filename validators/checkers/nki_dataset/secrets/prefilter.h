/* One quick pass that tells which generic patterns could match in a text. Most files have no clue,
 * and need no regular expression. */
#ifndef KG_NKI_DATASET_SECRETS_PREFILTER_H
#define KG_NKI_DATASET_SECRETS_PREFILTER_H

#include "validators/formats/regex/regex.h"

enum kg_nki_clue {
    KG_NKI_CLUE_DOMAIN = 1,         /* .com or .dev */
    KG_NKI_CLUE_ID_PREFIX = 2,      /* i-0 or r-0 */
    KG_NKI_CLUE_ARN = 4,            /* rn:a */
    KG_NKI_CLUE_LONG_NUMBER = 8,    /* nine digits */
    KG_NKI_CLUE_DOTTED_NUMBER = 16, /* a digit, then one to three digits between dots */
    KG_NKI_CLUE_KEY = 32,   /* AKIA, ASIA, the middle of PRIVATE KEY, or cret in either case */
    KG_NKI_CLUE_TOKEN = 64, /* hf_, gh?_ or b_pa */
};

struct kg_nki_clues {
    unsigned kinds;
    size_t first, end; /* every clue starts between these offsets */
};

/* It may find a clue that is not there, but misses none. */
struct kg_nki_clues kg_nki_clues_in(struct kg_regex_text text);

#endif
