/* Which top-level packages a family's inputs and reference may import. */
#ifndef KG_NKI_DATASET_IMPORTS_PACKAGES_H
#define KG_NKI_DATASET_IMPORTS_PACKAGES_H

#include "validators/base/memory.h"

/* Separated by spaces. */
extern const char kg_nki_forbidden_packages[];

bool kg_nki_package_is_forbidden(const char *name);
/* Known not to load a forbidden one. */
bool kg_nki_package_is_harmless(const char *name);

#endif
