/* The hygiene config: a regular expression a line, and a line that names a registry. */
#ifndef KG_NKI_DATASET_SECRETS_CONFIG_H
#define KG_NKI_DATASET_SECRETS_CONFIG_H

#include "validators/input/tree.h"

struct kg_nki_config_line {
    const char *pattern;
    uint32_t number;
};

struct kg_nki_config {
    KG_VECTOR(struct kg_nki_config_line) lines;
    const char *registry; /* as written; NULL if no line names one */
    uint32_t registry_line;
};

enum kg_result kg_nki_config_read(const struct kg_tree *file, struct kg_arena *arena,
                                  struct kg_nki_config *config, struct kg_error *err);

/* Where the registry line leads. False if there is none, or it leaves the file's boundary. `~`
 * is expanded only in a trusted config. */
bool kg_nki_config_registry(const struct kg_nki_config *config, const struct kg_tree *file,
                            bool trusted, struct kg_arena *arena, struct kg_tree *registry);

#endif
