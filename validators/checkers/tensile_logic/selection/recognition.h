/* Tells logic from the other YAML of a repository. It goes by the text, which may be broken. */
#ifndef KG_TENSILE_LOGIC_SELECTION_RECOGNITION_H
#define KG_TENSILE_LOGIC_SELECTION_RECOGNITION_H

#include "validators/input/tree.h"

/* Every form of logic has a line of its header within this many bytes. */
enum { KG_LOGIC_RECOGNISED_BYTES = 1 << 20 };

enum kg_logic_look {
    KG_LOOKS_LIKE_LOGIC,
    KG_LOOKS_UNCLEAR, /* empty, garbled, or a piece of a logic file */
    KG_LOOKS_LIKE_OTHER,
};

enum kg_logic_look kg_logic_recognition_look(const struct kg_buffer *text);
/* The same for the start of a file, which is read into *text. */
enum kg_logic_look kg_logic_recognition_look_at(const struct kg_tree *target, const char *name,
                                                struct kg_buffer *text);
/* Whether the file's name has the indices of a GEMM, as every name that the tuning tools give. */
bool kg_logic_recognition_is_named_so(const char *path);

#endif
