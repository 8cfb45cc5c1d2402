/* Reads a MessagePack value as a runtime's loader would, by the tables of table.h. It notes what
 * every release refuses, and what only some do, which the proof then settles by the evidence. */
#ifndef KG_DEVICE_LIBRARY_LOADER_LOADER_H
#define KG_DEVICE_LIBRARY_LOADER_LOADER_H

#include "validators/checkers/device_library/faults.h"
#include "validators/checkers/device_library/loader/table.h"
#include "validators/formats/binary/msgpack.h"

/* This says how a file uses a name, or a key that only some releases require. */
struct kg_loader_use {
    const struct kg_loader_row *row;
    bool is_present;
    struct kg_faults absences; /* of a key; the text is the map's place */
};

/* This is a name that the tables lack in its place. */
struct kg_unknown_name {
    const char *name;
    const struct kg_loader_type *type;
    struct kg_faults places;
};

/* A file with more unknown names is at fault, so that they cannot fill the memory. */
enum { KG_MAX_UNKNOWN_NAMES = 256 };

struct kg_loader_notes {
    struct kg_faults faults; /* in every release */
    enum kg_effect effect;   /* of the first of those */
    KG_VECTOR(struct kg_loader_use) uses;
    KG_VECTOR(struct kg_unknown_name) unknown_names;
};

/* The tables have under half as many rows. */
enum { KG_LOADER_SLOTS = 1021 };

/* Set the first five members, and zero the rest. */
struct kg_loader {
    struct kg_msgpack *reader;
    struct kg_arena *arena;
    enum kg_runtime runtime;
    /* This gets each value that has a role, and the right type. It must read the content of an
     * array, a map or binary data, as kg_loader_read_content does. */
    void (*keep)(struct kg_loader *loader, const struct kg_loader_type *type,
                 struct kg_msgpack_token token);
    void *context;

    struct kg_loader_notes notes;
    uint64_t name_at; /* where the last kernel name began */
    unsigned depth;   /* the arrays and maps around the next value */
    struct kg_loader_step {
        const char *key;    /* NULL in an array */
        const char *choice; /* the map's `type`, or NULL */
        uint32_t index;
    } path[KG_MSGPACK_MAX_DEPTH + 1];
    uint16_t use_in_slot[KG_LOADER_SLOTS]; /* from 1 */
};

/* Reads one whole value. */
void kg_loader_read(struct kg_loader *loader, const struct kg_loader_type *type);
void kg_loader_read_content(struct kg_loader *loader, const struct kg_loader_type *type,
                            struct kg_msgpack_token token);
/* Reads the value at this key, or with NULL at this index, of the map or array that is open. */
void kg_loader_read_at(struct kg_loader *loader, const char *key, uint32_t index,
                       const struct kg_loader_type *type);

/* The message follows the place of the present value. */
KG_PRINTF(3)
void kg_loader_fault(struct kg_loader *loader, enum kg_effect effect, const char *format, ...);
/* The index of the present value, or of the nearest one around it that lies in an array. */
uint32_t kg_loader_index(const struct kg_loader *loader);
/* The row of that name for one of those runtimes, or NULL. */
const struct kg_loader_row *kg_loader_find(const struct kg_loader_row *rows, unsigned runtimes,
                                           struct kg_msgpack_token name);

struct kg_loader_notes kg_loader_copy_notes(const struct kg_loader *loader, struct kg_arena *arena);

#endif
