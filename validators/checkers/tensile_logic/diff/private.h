/* What only the files of this folder use. */
#ifndef KG_TENSILE_LOGIC_DIFF_PRIVATE_H
#define KG_TENSILE_LOGIC_DIFF_PRIVATE_H

#include "validators/checkers/tensile_logic/diff/diff.h"
#include "validators/checkers/tensile_logic/document/document.h"

/* side.c: the files of OLD or of NEW, and the reading of one. */

struct kg_logic_side_file {
    const char *path, *name; /* as in struct kg_logic_file */
    uint64_t content;
    bool was_read;
    struct kg_logic_side_file *partner; /* the same file on the other side, or NULL */
};

struct kg_logic_side {
    struct kg_tree target;
    const struct kg_logic_tables *tables;
    const struct kg_masks *masks;
    KG_VECTOR(struct kg_logic_side_file) files; /* in byte order */
};

/* Empties the scratch, and loads the whole file into it. False if it is broken. */
bool kg_logic_side_load(const struct kg_logic_side *side, const struct kg_logic_side_file *file,
                        struct kg_scratch *scratch, struct kg_logic_document *document);

/* One file on both sides. Where a side lacks it, that document is zeroed. */
struct kg_logic_pair {
    const struct kg_logic_side *old_side, *new_side;
    struct kg_logic_document old, new;
    struct kg_arena *arena; /* lasts as long as the documents */
};

/* A new JSON string of any text from the files. NULL gives null. */
json_t *kg_logic_side_text(const struct kg_logic_pair *pair, const char *text);

/* pairing.c: tells which file of OLD is which of NEW. */

/* Sets the partners, one to one: by path, and then as renames. */
void kg_logic_pairing_find(struct kg_logic_side *old, struct kg_logic_side *new);

/* header.c: the changes above the solutions, each as {"key", "before", "after", "line"}. These give
 * new lists. */

json_t *kg_logic_header_changes(const struct kg_logic_pair *pair);
json_t *kg_logic_problem_type_changes(const struct kg_logic_pair *pair);

/* kernels.c: whether two solutions are the same kernel. */

/* The pairs of solutions that have been compared. */
struct kg_logic_kernel_pairs {
    const struct kg_logic_pair *pair;
    struct kg_map by_positions;
    json_t *differences; /* a list that owns the map's values */
};

/* The parameters in which the solutions at these positions differ, as {"KEY": [BEFORE, AFTER]}
 * with the most telling first. It is borrowed, and empty for the same kernel. */
json_t *kg_logic_kernel_differences(struct kg_logic_kernel_pairs *kernels, int64_t old_position,
                                    int64_t new_position);
/* A new {"added", "removed"}: how many solutions of one side are no kernel of the other. */
json_t *kg_logic_kernel_counts(const struct kg_logic_pair *pair);
/* NULL if there is no solution at that position. */
const char *kg_logic_kernel_name(const struct kg_logic_document *document, int64_t position,
                                 struct kg_arena *arena);

/* rows.c: pairs the rows of two size tables. */

/* From worst to best. A slower row may have another kernel too. */
enum kg_logic_row_change {
    KG_ROW_SLOWER,
    KG_ROW_REMOVED,
    KG_ROW_OTHER_KERNEL,
    KG_ROW_ADDED,
    KG_ROW_UNMEASURED, /* its speed has become 0 */
    KG_ROW_CHANGES
};

extern const char *const kg_logic_row_change_names[KG_ROW_CHANGES];

/* A diff counts every row, and lists this many for each kind of change. That bounds its memory. */
enum { KG_LOGIC_MAX_LISTED_ROWS = 20000 };

/* Gives a new list of the changed rows. `counts` gets the file's, and `listed` goes on counting the
 * rows that the diff has listed, each under its worst change. */
json_t *kg_logic_rows_compare(const struct kg_logic_pair *pair, size_t counts[KG_ROW_CHANGES],
                              size_t listed[KG_ROW_CHANGES]);

/* words.c: words an item of a file's `rows` or `header`, for findings and for tables. */

/* "8192 x 2048 x 1 x 8192" */
const char *kg_logic_words_size(const json_t *row, struct kg_arena *arena);
/* `side` is "before" or "after". */
const char *kg_logic_words_speed(const json_t *row, const char *side, struct kg_arena *arena);
/* By how many percent the speed has changed; NaN unless both were measured. */
double kg_logic_words_gain(const json_t *row);
/* "DepthU 32 → 64, StaggerU 0 → 4, and 20 more" */
const char *kg_logic_words_differences(const json_t *row, size_t most, struct kg_arena *arena);
/* The new value, with its consequence where that is not plain. */
const char *kg_logic_words_new_value(const json_t *change);
bool kg_logic_words_row_is(const json_t *row, enum kg_logic_row_change change);

/* "" unless the member is a string, and 0 unless it is an integer. */
const char *kg_logic_words_text(const json_t *object, const char *key);
size_t kg_logic_words_count(const json_t *object, const char *key);

#endif
