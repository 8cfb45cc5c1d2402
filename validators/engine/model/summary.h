/* How a checker's summary is shown to people. The summary itself is JSON of the checker's own. */
#ifndef KG_ENGINE_MODEL_SUMMARY_H
#define KG_ENGINE_MODEL_SUMMARY_H

#include "validators/base/text.h"

/* A count, a yes or no, or a list of names. A table of them ends with a NULL key. */
struct kg_figure {
    const char *key, *label;
    bool unless_zero;
};

/* A count, or the length of a list, for the sentences that say what was checked and what was passed
 * over. A table of them ends with a NULL key. */
struct kg_counted {
    const char *key, *one, *several;
    const char *preposition; /* joins it to the count before, as in "9 solutions in 2 files" */
    bool is_passed_over;
};

/* The engine lists the archives that it did not open under this key of a run's summary. */
#define KG_UNOPENED_KEY "unopened_archives"

/* A percentage; or, with `out_of`, a count of faults and the key of its total. */
struct kg_summary_column {
    const char *key, *label, *out_of;
};

/* The object at `key`, a row for each member, with the highest first column first. */
struct kg_summary_table {
    const char *key, *title, *name_label;
    const struct kg_summary_column *columns; /* ends with a NULL key */
};

enum kg_cell_tone { KG_CELL_PLAIN, KG_CELL_FAINT, KG_CELL_GOOD, KG_CELL_BAD };

struct kg_cell {
    const char *text;
    enum kg_cell_tone tone;
};

/* A table whose first column names its rows. */
struct kg_grid {
    const char *title;
    const char *note; /* how to read it, or NULL */
    struct kg_texts columns;
    KG_VECTOR(struct kg_cell) cells; /* row by row */
    bool is_folded;                  /* a comment has little room for it */
};

/* What a target holds: lines for a terminal, and the same in more detail for a page. */
struct kg_contents {
    struct kg_texts lines;
    KG_VECTOR(struct kg_grid) grids;
};

#endif
