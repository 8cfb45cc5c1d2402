/* The rules that compare a manifest's fields with each other, the folders and the kernel. */
#ifndef KG_NKI_DATASET_FAMILY_MANIFEST_H
#define KG_NKI_DATASET_FAMILY_MANIFEST_H

#include "validators/checkers/nki_dataset/context.h"
#include "validators/formats/python/scan.h"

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

#endif
