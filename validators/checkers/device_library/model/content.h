/* Judges what one file of a device library holds. */
#ifndef KG_DEVICE_LIBRARY_MODEL_CONTENT_H
#define KG_DEVICE_LIBRARY_MODEL_CONTENT_H

#include "validators/checkers/device_library/catalog/catalog.h"
#include "validators/checkers/device_library/catalog/extop.h"
#include "validators/checkers/device_library/catalog/mapping.h"
#include "validators/formats/binary/code_object.h"

enum kg_content_kind {
    KG_CONTENT_NONE, /* it is no library file, and is not opened */
    KG_CONTENT_YAML, /* any bytes will do */
    KG_CONTENT_MSGPACK,
    KG_CONTENT_SHARD,
    KG_CONTENT_MASTER,
    KG_CONTENT_EXTOP,
    KG_CONTENT_MAPPING,
    KG_CONTENT_CODE_OBJECT,
};

/* These are the ways in which a whole file can be unusable. It has the first that applies. */
enum kg_damage {
    KG_DAMAGE_NONE,
    KG_DAMAGE_UNREADABLE,
    KG_DAMAGE_EMPTY,
    KG_DAMAGE_TOO_LARGE,
    KG_DAMAGE_ZLIB,
    KG_DAMAGE_MSGPACK,
    KG_DAMAGE_CATALOG,
    KG_DAMAGE_MAPPING,
    KG_DAMAGE_CATALOG_ARCH,
    KG_DAMAGE_CODE_OBJECT,
    KG_DAMAGE_CODE_OBJECT_ARCH,
    KG_DAMAGE_COUNT,
};

/* What a file's name promises. */
struct kg_expectation {
    enum kg_content_kind kind;
    bool zlib;
    const char *arch;       /* that it must serve, or NULL */
    const char *arch_alias; /* that a catalog may name instead, or NULL */
};

/* The kind says which member is filled. */
struct kg_content {
    struct kg_catalog catalog;
    struct kg_extop_catalog extop;
    struct kg_mapping mapping;
    struct kg_code_object code;
    bool is_zstd;
    struct kg_loader_notes notes; /* of a catalog or an ExtOp catalog */
};

/* An open file. Any seekable descriptor will do, a memfd too. */
struct kg_content_source {
    int fd;
    uint64_t size, max_decoded;
    const struct kg_expectation *expected;
    enum kg_runtime runtime;
    struct kg_decoder_cache *cache; /* or NULL */
};

/* Its bytes, decoded as its name and its first bytes ask. */
struct kg_byte_source kg_content_bytes(const struct kg_content_source *source);
/* *content is in the arena and means something only for KG_DAMAGE_NONE; else *err says why not. */
enum kg_damage kg_content_read(const struct kg_content_source *source, struct kg_scratch *scratch,
                               struct kg_arena *arena, struct kg_content *content,
                               struct kg_error *err);
/* The runtime that a catalog's solutions are for, or 0 if it has none that tells. */
enum kg_runtime kg_content_runtime(const struct kg_content_source *source);
/* Reads a solution's kernel name from its catalog again. NULL if it is no longer there. */
const char *kg_content_kernel_name(const struct kg_content_source *source,
                                   const struct kg_solution *solution, struct kg_arena *arena);

#endif
