/* Tells logic from the other YAML of a repository. It goes by the text, which may be broken. */
#ifndef KG_TENSILE_LOGIC_SELECTION_RECOGNITION_H
#define KG_TENSILE_LOGIC_SELECTION_RECOGNITION_H

#include "validators/base/buffer.h"

enum kg_logic_look {
    KG_LOOKS_LIKE_LOGIC,
    KG_LOOKS_UNCLEAR, /* empty, garbled, or a piece of a logic file */
    KG_LOOKS_LIKE_OTHER,
};

enum kg_logic_look kg_logic_recognition_look(const struct kg_buffer *text);

#endif
