/* Every pattern of what must not be published, gathered for one target. */
#ifndef KG_NKI_DATASET_SECRETS_SECRETS_H
#define KG_NKI_DATASET_SECRETS_SECRETS_H

#include <stdatomic.h>

#include "validators/base/map.h"
#include "validators/checkers/nki_dataset/secrets/identifiers.h"
#include "validators/engine/run/check.h"

/* A place in a config, as a report may give it. */
struct kg_nki_origin {
    const char *path;  /* "." outside the target */
    const char *label; /* "hygiene-file" */
    uint32_t line;     /* 0 for the whole */
};

struct kg_nki_pattern {
    struct kg_regex *regex;
    struct kg_nki_origin origin;
    bool is_from_registry;
    atomic_bool gave_up;
};

struct kg_nki_config_fault {
    const struct kg_rule *rule;
    struct kg_nki_origin origin;
    const char *problem;
};

struct kg_nki_secrets {
    struct kg_arena arena;
    struct kg_regex *identifiers[KG_NKI_IDENTIFIER_KINDS], *account_words, *key_material;
    KG_VECTOR(struct kg_nki_pattern) confidential;
    KG_VECTOR(struct kg_nki_config_fault) faults;
    struct kg_map configs, registries; /* their absolute paths */
    struct kg_map matched_words;       /* see kg_nki_mask_collect_words */
};

/* Reads the operator's config and registry, and the request's or else the root's. The caller frees
 * *loaded. After a failure it holds all that could be read. */
enum kg_result kg_nki_secrets_load(struct kg_check *check, const struct kg_tree *root,
                                   struct kg_nki_secrets **loaded, struct kg_error *err);
void kg_nki_secrets_free(struct kg_nki_secrets *secrets);

/* Whether a file is a hygiene config or belongs to a registry, and so holds secrets on purpose. */
bool kg_nki_secrets_are_listed_in(const struct kg_nki_secrets *secrets, const struct kg_tree *file,
                                  struct kg_arena *arena);

/* After the scan: reports the faults of the configs, and the patterns that gave up. */
void kg_nki_secrets_report(struct kg_check *check, struct kg_nki_secrets *secrets);

#endif
