/* One quick pass that finds short fragments of the generic patterns. Most files have none, and
 * need no regular expression. */
#ifndef KG_NKI_DATASET_SECRETS_PREFILTER_H
#define KG_NKI_DATASET_SECRETS_PREFILTER_H

#include "validators/formats/regex/regex.h"

enum kg_nki_fragment {
    KG_NKI_FRAGMENT_DOMAIN = 1,         /* .com or .dev */
    KG_NKI_FRAGMENT_ID_PREFIX = 2,      /* i-0 or r-0 */
    KG_NKI_FRAGMENT_ARN = 4,            /* rn:a */
    KG_NKI_FRAGMENT_LONG_NUMBER = 8,    /* nine digits */
    KG_NKI_FRAGMENT_DOTTED_NUMBER = 16, /* a digit, then one to three digits between dots */
    KG_NKI_FRAGMENT_KEY = 32,   /* AKIA, ASIA, the middle of PRIVATE KEY, or cret in either case */
    KG_NKI_FRAGMENT_TOKEN = 64, /* hf_, gh?_ or b_pa */
};

struct kg_nki_fragments {
    unsigned kinds;
    size_t first, end; /* every fragment starts between these offsets */
};

/* It may find a fragment that is not there, but misses none. */
struct kg_nki_fragments kg_nki_prefilter(struct kg_regex_text text);

#endif
