/* How a report's `changes` are shown to people. A checker gives the words, and an output format
 * lays them out. */
#ifndef KG_ENGINE_MODEL_CHANGE_TABLES_H
#define KG_ENGINE_MODEL_CHANGE_TABLES_H

#include "validators/base/text.h"
#include "validators/engine/model/rule.h"

enum { KG_MAX_CHANGE_COLUMNS = 4 };

struct kg_change_row {
    const char *cells[KG_MAX_CHANGE_COLUMNS];
    const char *path;        /* as in a finding */
    uint32_t line;           /* 0 for none */
    struct kg_texts details; /* further lines, for a format that has the room */
};

struct kg_change_table {
    const char *title;
    const char *columns[KG_MAX_CHANGE_COLUMNS]; /* the unused ones are NULL */
    KG_VECTOR(struct kg_change_row) rows;       /* the worst first */
    size_t total;                               /* with the rows that are not listed */
    /* The rows say what this rule's findings do, so its warnings need no list of their own. */
    const struct kg_rule *rule;
    bool is_folded;   /* few readers need it */
    bool is_of_files; /* each row is about its path */
};

struct kg_change_tables {
    struct kg_change_table *items; /* the worst first */
    size_t count, capacity;
    const char *totals; /* one line, or NULL */
};

#endif
