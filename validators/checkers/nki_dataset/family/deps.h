#ifndef KG_NKI_DATASET_FAMILY_DEPS_H
#define KG_NKI_DATASET_FAMILY_DEPS_H

#include "validators/checkers/nki_dataset/family/manifest.h"

/* Compares a manifest's `deps` with the version's deps/ folder. */
void kg_nki_check_deps(const struct kg_nki_manifest *manifest);

#endif
