/* What every format says about a comparison in time, worded once. */
#ifndef KG_REPORT_TIMING_TEXT_H
#define KG_REPORT_TIMING_TEXT_H

#include "validators/engine/model/timing.h"

/* What limits the comparison, such as little history; or NULL. */
const char *kg_timing_note(const struct kg_timing *timing, struct kg_arena *arena);

/* The sentences above the table: the counts, the note, and each testbed's machine factor. */
struct kg_texts kg_timing_sentences(const struct kg_timing *timing, struct kg_arena *arena);

/* The figures of a table's row. Each is a dash where there is none. */
struct kg_timing_cells {
    const char *before, *after, *ratio, *limit;
};

struct kg_timing_cells kg_timing_cells(const struct kg_timed_series *series,
                                       struct kg_arena *arena);

/* How many series a table of that many rows leaves out. */
int64_t kg_timing_left_out(const struct kg_timing *timing, size_t rows);

#endif
