#include "validators/report/changes.h"

#include "validators/base/path.h"
#include "validators/engine/model/checker.h"
#include "validators/engine/model/parts.h"

/* In a whole, each line and title says which part it is about. */
static void name_part(struct kg_change_tables *tables, const char *folder, struct kg_arena *arena)
{
    if (tables->totals)
        tables->totals = kg_arena_printf(arena, "In %s: %s", folder, tables->totals);
    for (size_t i = 0; i < tables->count; i++) {
        struct kg_change_table *table = &tables->items[i];
        table->title = kg_arena_printf(arena, "%s, in %s", table->title, folder);
        for (struct kg_change_row *row = table->rows.items;
             row && row < table->rows.items + table->rows.count; row++)
            row->path = row->path ? kg_path_join(arena, folder, row->path) : NULL;
    }
}

struct kg_change_tables kg_changes_tables(const struct kg_report *report, struct kg_arena *arena)
{
    struct kg_change_tables all = { 0 };

    for (size_t i = 0; i < kg_parts_count(report); i++) {
        const struct kg_report *part = kg_parts_at(report, i);
        const struct kg_checker *checker = kg_checker_named(part->checker);
        struct kg_change_tables own = { 0 };
        if (checker && checker->describe_changes)
            checker->describe_changes(part->changes, &own, arena);
        if (report->parts.count && !kg_text_equal(part->folder, "."))
            name_part(&own, part->folder, arena);
        for (size_t j = 0; j < own.count; j++)
            KG_PUSH(arena, &all, own.items[j]);
        all.totals = all.totals && own.totals
                         ? kg_arena_printf(arena, "%s %s", all.totals, own.totals)
                         : kg_text_or(all.totals, own.totals);
    }
    return all;
}

static bool has_table(const struct kg_change_tables *tables, const struct kg_group *group)
{
    for (size_t i = 0; i < tables->count; i++) {
        if (group->rule && tables->items[i].rule == group->rule)
            return true;
    }
    return false;
}

void kg_changes_drop_groups(const struct kg_change_tables *tables, struct kg_groups *groups)
{
    size_t kept = 0;

    for (size_t i = 0; i < groups->count; i++) {
        struct kg_group *group = &groups->items[i];
        group->is_beside_diff = tables->totals && !group->findings[0]->is_new;
        if (group->findings[0]->severity == KG_ERROR || !has_table(tables, group))
            groups->items[kept++] = *group;
    }
    groups->count = kept;
}

size_t kg_changes_column_count(const struct kg_change_table *table)
{
    size_t count = 0;

    while (count < KG_MAX_CHANGE_COLUMNS && table->columns[count])
        count++;
    return count;
}
