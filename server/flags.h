/* Reads a command line into a struct, by a table of flags. */
#ifndef KG_SERVER_FLAGS_H
#define KG_SERVER_FLAGS_H

#include "validators/base/text.h"

enum kg_flag_kind {
    KG_FLAG_SWITCH, /* bool */
    KG_FLAG_TEXT,   /* const char * */
    KG_FLAG_TEXTS,  /* struct kg_texts; may be repeated */
    KG_FLAG_NUMBER, /* int64_t, from 1 */
    KG_FLAG_BYTES,  /* int64_t, from 1; may have a unit */
};

/* A list ends with a NULL name. */
struct kg_flag {
    const char *name;
    enum kg_flag_kind kind;
    size_t field; /* its offset in the struct */
    const char *value_name, *default_value, *help;
};

/* argv[0] is not read. Words that are no flags go to `operands`, or with NULL are refused. */
enum kg_result kg_flags_parse(const struct kg_flag *flags, void *target, int argc, char **argv,
                              struct kg_texts *operands, struct kg_arena *arena,
                              struct kg_error *err);
void kg_flags_describe(const struct kg_flag *flags, struct kg_buffer *out);

#endif
