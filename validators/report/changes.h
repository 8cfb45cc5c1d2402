/* A report's change tables, for the formats that people read. */
#ifndef KG_REPORT_CHANGES_H
#define KG_REPORT_CHANGES_H

#include "validators/engine/model/change_tables.h"
#include "validators/report/groups.h"

/* Those of all its parts, with paths from the top. */
struct kg_change_tables kg_changes_tables(const struct kg_report *report, struct kg_arena *arena);

/* Takes out the groups of findings that a table stands for, and marks those beside a diff. */
void kg_changes_drop_groups(const struct kg_change_tables *tables, struct kg_groups *groups);

size_t kg_changes_column_count(const struct kg_change_table *table);

#endif
