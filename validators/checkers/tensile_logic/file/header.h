/* The build reads the architecture and the devices of a file as lines of text, so valid YAML can
 * fail here. */
#ifndef KG_TENSILE_LOGIC_FILE_HEADER_H
#define KG_TENSILE_LOGIC_FILE_HEADER_H

#include "validators/base/text.h"
#include "validators/checkers/tensile_logic/rules.h"

struct kg_logic_header {
    const char *architecture;
    struct kg_texts chip_ids; /* in lower case */
    uint32_t devices_line;
};

struct kg_logic_fault kg_logic_header_read(const struct kg_buffer *text, struct kg_arena *arena,
                                           struct kg_logic_header *header);

#endif
