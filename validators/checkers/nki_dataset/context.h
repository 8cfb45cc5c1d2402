/* What the rules of one family work with. One thread checks a family. A `name` is relative to
 * the family's folder. */
#ifndef KG_NKI_DATASET_CONTEXT_H
#define KG_NKI_DATASET_CONTEXT_H

#include "validators/checkers/nki_dataset/rules.h"
#include "validators/checkers/nki_dataset/schemas.h"
#include "validators/checkers/nki_dataset/secrets/secrets.h"
#include "validators/engine/run/check.h"
#include "validators/formats/node.h"

struct kg_nki_file {
    struct kg_entry entry;
    bool visited;    /* read once, and so scanned for identifiers */
    bool unreadable; /* and reported as such */
    bool parsed;     /* as Python */
    bool bad_syntax; /* and reported as such */
    bool listed;     /* as a dependency */
    const char *digest;
    struct kg_nki_module *module; /* once an import has reached it */
};

/* What a family adds to the run's summary. */
struct kg_nki_counts {
    size_t versions, results, scanned;
};

/* The patterns and schemas that ran past their limit of work. They are not tried again. */
struct kg_nki_runaways {
    bool *patterns; /* by confidential pattern */
    bool schemas[KG_NKI_KINDS];
};

struct kg_nki_family {
    struct kg_check *check;
    struct kg_nki_schemas *schemas;
    struct kg_nki_secrets *secrets;

    const char *path; /* from the target */
    bool is_loose;    /* it stands for files that lie in no family, and its path is "." */
    struct kg_tree tree;
    struct kg_arena *arena; /* lives as long as the family's check */
    struct kg_buffer *text; /* the file read last */
    struct kg_nki_file *files;
    size_t file_count;
    struct kg_nki_runaways runaways;

    const char *name;      /* as its manifests must give it; NULL if that is not known */
    struct kg_map *shapes; /* by equality key; NULL if they are not known */
    struct kg_map orders;  /* the first version with each */
    bool bad_syntax;       /* in any file */
    struct kg_nki_counts counts;
};

struct kg_where kg_nki_where(struct kg_nki_family *family, const char *name,
                             const struct kg_node *node);
/* At a node of the file, or with NULL at the file or folder as a whole. */
KG_PRINTF(5)
void kg_nki_report(struct kg_nki_family *family, enum kg_nki_rule rule, const char *name,
                   const struct kg_node *node, const char *format, ...);
/* Tells history that the rules from `first` to `last` were not applied at or below a name. */
void kg_nki_skip(struct kg_nki_family *family, const char *name, enum kg_nki_rule first,
                 enum kg_nki_rule last);

/* Not a collection, and so usable as a key. An absent node is null. */
bool kg_nki_is_scalar(const struct kg_node *node);
/* Looks a scalar up by Python's equality; the slot is as from kg_map_slot. */
void **kg_nki_slot(struct kg_nki_family *family, struct kg_map *map, const struct kg_node *scalar);

#endif
