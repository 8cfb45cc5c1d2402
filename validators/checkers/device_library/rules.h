/* The rules about one file's content, which both checkers have under their own prefix. Each hides
 * its path, since nothing further can be learnt from a file that breaks one. */
#ifndef KG_DEVICE_LIBRARY_RULES_H
#define KG_DEVICE_LIBRARY_RULES_H

#include "validators/engine/rule.h"

#define KG_CONTENT_RULE(rule_id, rule_summary, rule_remedy)                                        \
    {                                                                                              \
        .id = rule_id, .severity = KG_WARNING, .summary = rule_summary, .remedy = rule_remedy,     \
        .extra = true, .hides_path = true                                                          \
    }

#define KG_RULE_EMPTY_FILE(prefix)                                                                 \
    KG_CONTENT_RULE(                                                                               \
        prefix "empty-file", "A library file is empty.",                                           \
        "Look for a failed compiler step or a full disk in the build log, and rebuild.")

#define KG_RULE_TOO_LARGE(prefix)                                                                  \
    KG_CONTENT_RULE(prefix "too-large", "A file decompresses to more than the limit.",             \
                    "If the file is meant to be this large, raise max-decoded-bytes.")

#define KG_RULE_BAD_MSGPACK(prefix)                                                                \
    KG_CONTENT_RULE(prefix "bad-msgpack", "A .dat file is not one whole MessagePack value.",       \
                    "Install it again from the build; look for a cut-short copy or a Git LFS "     \
                    "pointer.")

#define KG_RULE_BAD_CATALOG(prefix)                                                                \
    KG_CONTENT_RULE(prefix "bad-catalog", "A catalog does not have the shape the runtime reads.",  \
                    "Generate it again with the Tensile version that the host library uses.")

#define KG_RULE_CATALOG_ARCH_MISMATCH(prefix)                                                      \
    KG_CONTENT_RULE(prefix "catalog-arch-mismatch",                                                \
                    "A catalog is for another architecture than its name says.",                   \
                    "Build the library for this architecture; a renamed or linked catalog of "     \
                    "another selects no kernel.")

#define KG_RULE_BAD_CODE_OBJECT(prefix)                                                            \
    KG_CONTENT_RULE(prefix "bad-code-object",                                                      \
                    "A code object is not a whole AMD GPU ELF file or offload bundle.",            \
                    "Install it again from the build; look for a cut-short copy, or a packaging "  \
                    "step that rewrites binaries.")

#define KG_RULE_CODE_OBJECT_ARCH_MISMATCH(prefix)                                                  \
    KG_CONTENT_RULE(prefix "code-object-arch-mismatch",                                            \
                    "A code object holds no code for the architecture it is installed for.",       \
                    "Compile it for this architecture; renaming another's file does not work.")

#endif
