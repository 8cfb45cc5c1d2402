/* The rules that both checkers have. */
#ifndef KG_DEVICE_LIBRARY_RULES_H
#define KG_DEVICE_LIBRARY_RULES_H

#include "validators/engine/model/rule.h"

enum kg_library_rule {
    KG_LIBRARY_NO_MASTER,
    KG_LIBRARY_UNREACHED_SHARD,
    KG_LIBRARY_MISSING_FILE,
    KG_LIBRARY_YAML_CATALOG,
    KG_LIBRARY_FIELD_TYPE,
    KG_LIBRARY_DUPLICATE_INDEX,
    KG_LIBRARY_DANGLING_INDEX,
    KG_LIBRARY_KEY_ARITY,
    KG_LIBRARY_UNKNOWN_NODE,
    KG_LIBRARY_UNKNOWN_NAME,
    KG_LIBRARY_MAPPING_ROUTE,
    KG_LIBRARY_GENERIC,
    KG_LIBRARY_STRIPPED,
    KG_LIBRARY_XNACK,
    KG_LIBRARY_LDS_SIZE,
    KG_LIBRARY_WAVEFRONT_SIZE,
    KG_LIBRARY_MISSING_KERNEL,
    KG_LIBRARY_WORK_GROUP_SIZE,
    KG_LIBRARY_MISSING_EXTOP_KERNEL,
    KG_LIBRARY_TRANSFORM_ARCH,
    KG_LIBRARY_COMPRESSED_CATALOG,
    KG_LIBRARY_BAD_HOST,
    KG_LIBRARY_HOST_RELEASE,
    KG_LIBRARY_HOST_LACKS_GPU,
    KG_LIBRARY_HOST_EXTRA_GPU,
    KG_LIBRARY_HOST_WITHOUT_KERNELS,
    KG_LIBRARY_MISPLACED_MASTER,
    KG_WORKLOAD_UNSERVED,
    KG_WORKLOAD_UNJUDGED,
    KG_WORKLOAD_BAD_LINE,
};

extern const struct kg_rule kg_library_rules[];

/* Each checker has the rules below under its own prefix. Each hides its path, since nothing further
 * can be learnt from a file that breaks one. */
#define KG_CONTENT_RULE(rule_id, rule_summary, rule_remedy)                                        \
    {                                                                                              \
        .id = rule_id, .severity = KG_ERROR, .summary = rule_summary, .remedy = rule_remedy,       \
        .extra = true, .hides_path = true                                                          \
    }

#define KG_RULE_EMPTY_FILE(prefix)                                                                 \
    KG_CONTENT_RULE(                                                                               \
        prefix "empty-file", "A library file is empty.",                                           \
        "Look for a failed compiler step or a full disk in the build log, and rebuild.")

#define KG_RULE_TOO_LARGE(prefix)                                                                  \
    KG_CONTENT_RULE(prefix "too-large", "A file decompresses to more than the limit.",             \
                    "If the file is meant to be this large, raise max-decoded-bytes.")

#define KG_RULE_BAD_ZLIB(prefix)                                                                   \
    KG_CONTENT_RULE(prefix "bad-zlib", "A .dat.zlib file is not one whole zlib stream.",           \
                    "Install it again from the build; the runtime reads neither gzip nor raw "     \
                    "deflate.")

#define KG_RULE_BAD_MAPPING(prefix)                                                                \
    KG_CONTENT_RULE(prefix "bad-mapping",                                                          \
                    "A Mapping file is not a map from solution indices to shard names.",           \
                    "Generate it again, together with its master and shards.")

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
