/* Opens the files of the architecture folders, and follows what the runtime will load. */
#ifndef KG_DEVICE_LIBRARY_LAYOUT_CONTENTS_H
#define KG_DEVICE_LIBRARY_LAYOUT_CONTENTS_H

#include "validators/checkers/device_library/layout/arch_dir.h"

/* Returns how many solutions the catalogs hold. */
uint64_t kg_layout_check_contents(struct kg_check *check, const struct kg_arch_dirs *dirs,
                                  uint64_t max_decoded);

#endif
