/* The rules for the parts of a family, which family.c applies in order. */
#ifndef KG_NKI_DATASET_FAMILY_PRIVATE_H
#define KG_NKI_DATASET_FAMILY_PRIVATE_H

#include "validators/checkers/nki_dataset/context.h"
#include "validators/checkers/nki_dataset/files.h"
#include "validators/formats/python/scan.h"

/* documents.c: loads a family's YAML and JSON files, and validates each against its schema. */

/* For family.yaml or a manifest. NULL, after a finding, unless it loads and is a mapping. */
const struct kg_node *kg_nki_load_mapping(struct kg_nki_family *family, struct kg_nki_file *file,
                                          enum kg_nki_kind kind, struct kg_arena *arena);
/* Schema items are findings of `rule`. */
void kg_nki_check_result(struct kg_nki_family *family, struct kg_nki_file *file,
                         enum kg_nki_kind kind, enum kg_nki_rule rule, struct kg_arena *arena);

/* version.c */

/* Call it for a family's versions in bytewise order. */
void kg_nki_check_version(struct kg_nki_family *family, const char *folder);

/* manifest.c: the rules that compare a manifest's fields with each other, the folders and the
 * kernel. */
struct kg_nki_manifest {
    struct kg_nki_family *family;
    const char *version, *name;            /* the folder, and the manifest's file */
    const struct kg_node *root;            /* a mapping */
    const char *kernel_digest;             /* NULL if kernel.py was not read */
    const struct kg_python_module *kernel; /* NULL also if it does not parse */
};

void kg_nki_check_manifest(const struct kg_nki_manifest *manifest);

/* Reports that a field does not have the form expected. */
void kg_nki_report_malformed(const struct kg_nki_manifest *manifest, const char *field,
                             const struct kg_node *found, const char *expected);

/* deps.c */

/* Compares a manifest's `deps` with the version's deps/ folder. */
void kg_nki_check_deps(const struct kg_nki_manifest *manifest);

#endif
