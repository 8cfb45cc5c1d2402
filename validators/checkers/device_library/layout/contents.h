/* The rules of hipblaslt-layout about what the files hold, beyond those of the library model. */
#ifndef KG_DEVICE_LIBRARY_LAYOUT_CONTENTS_H
#define KG_DEVICE_LIBRARY_LAYOUT_CONTENTS_H

#include "validators/checkers/device_library/model/library.h"

extern const struct kg_library_naming kg_layout_naming;

/* The library has been read. */
void kg_layout_check_contents(struct kg_library *library, const struct kg_library_folder *folder);

#endif
