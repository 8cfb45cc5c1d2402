/* The one reader of command lines, for both programs. */
#ifndef KG_ENGINE_RUN_FLAGS_H
#define KG_ENGINE_RUN_FLAGS_H

#include "validators/engine/model/option.h"

struct kg_flag_tables {
    const struct kg_option **items;
    size_t count, capacity;
};

struct kg_command_line {
    /* In the order given, and not yet validated. A flag that stands for another has that name. */
    struct kg_settings flags;
    struct kg_texts words;
    /* The first mistake, or NULL. Reading goes on, so that it can be told in the format asked. */
    const char *mistake;
};

/* argv[0] is not read. Where two tables have a name, the earlier one's row counts. */
struct kg_command_line kg_flags_read(const struct kg_flag_tables *tables, int argc, char **argv,
                                     struct kg_arena *arena);

/* Fails for its mistake, or for a word more than `max_words`. */
enum kg_result kg_flags_require_no_mistake(const struct kg_command_line *line, size_t max_words,
                                           struct kg_error *err);

/* Validates the table's flags, and puts their values or defaults in the fields of *target: a bool
 * for a switch, an int64_t for an integer or a size, and otherwise a text. */
enum kg_result kg_flags_fill(const struct kg_option *table, const struct kg_settings *flags,
                             void *target, struct kg_arena *arena, struct kg_error *err);

/* Reads and fills by one table. With NULL for `words`, any word that is no flag is refused. */
enum kg_result kg_flags_parse(const struct kg_option *table, void *target, int argc, char **argv,
                              struct kg_texts *words, struct kg_arena *arena, struct kg_error *err);

/* Appends a line of help for each row. The table may be NULL. */
void kg_flags_describe(const struct kg_option *table, struct kg_buffer *out);

#endif
