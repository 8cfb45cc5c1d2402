#include "server/store/runs/runs.h"

#include <inttypes.h>

#include "server/store/db/content.h"
#include "server/store/db/sql.h"
#include "validators/base/clock.h"

#define SELECT_RUN                                                                                 \
    "SELECT id, project, branch, suite, checker, target, commit_id, testbed, build_url, base,"     \
    " base_commit, error, time, created, finished, status, gate_on, excluded, truncated,"          \
    " gate_passed, baseline_exact, checker_named, errors, warnings, new_count, fixed_count,"       \
    " waived_count, baseline, scope, part_count, part_of, folder, baseline_note"                   \
    " FROM run WHERE NOT retired"

static struct kg_run run_from(struct kg_query *row, struct kg_arena *arena)
{
    struct kg_run run = { .id = kg_sql_int(row) };
    const char **texts[] = { &run.project, &run.branch,      &run.suite,   &run.checker,
                             &run.target,  &run.commit,      &run.testbed, &run.build_url,
                             &run.base,    &run.base_commit, &run.error };
    bool *flags[] = { &run.excluded, &run.truncated, &run.gate_passed, &run.baseline_exact,
                      &run.checker_named };
    size_t *counts[] = { &run.errors, &run.warnings, &run.new_count, &run.fixed_count,
                         &run.waived_count };

    for (size_t i = 0; i < KG_COUNT(texts); i++)
        *texts[i] = kg_sql_text(row, arena);
    run.time = kg_sql_time(row);
    run.created = kg_sql_time(row);
    run.finished = kg_sql_time(row);
    if (!kg_status_named(kg_sql_text(row, NULL), &run.status) ||
        !kg_gate_named(kg_sql_text(row, NULL), &run.gate_on))
        kg_sql_corrupt(row->store, "a run has an unknown status or gate");
    for (size_t i = 0; i < KG_COUNT(flags); i++)
        *flags[i] = kg_sql_int(row);
    for (size_t i = 0; i < KG_COUNT(counts); i++)
        *counts[i] = (size_t)kg_sql_int(row);
    run.baseline = kg_sql_int(row);
    run.scope = kg_sql_int(row);
    run.part_count = (size_t)kg_sql_int(row);
    run.part_of = kg_sql_int(row);
    run.folder = kg_sql_text(row, arena);
    run.baseline_note = kg_sql_text(row, arena);
    run.url = kg_arena_printf(arena, "/runs/%" PRId64, run.id);
    return run;
}

static struct kg_runs runs_from(struct kg_query query, struct kg_arena *arena)
{
    struct kg_runs runs = { 0 };

    while (kg_sql_next(&query))
        KG_PUSH(arena, &runs, run_from(&query, arena));
    return runs;
}

bool kg_store_get_run(struct kg_store *store, int64_t id, const char *project,
                      struct kg_arena *arena, struct kg_run *run)
{
    struct kg_runs runs =
        runs_from(KG_QUERY(store, SELECT_RUN " AND id = ? AND project = coalesce(?, project)",
                           INT(id), TEXT(project)),
                  arena);

    if (runs.count)
        *run = runs.items[0];
    return runs.count;
}

struct kg_runs kg_store_list_parts(struct kg_store *store, int64_t whole, struct kg_arena *arena)
{
    return runs_from(KG_QUERY(store, SELECT_RUN " AND part_of = ? ORDER BY id", INT(whole)), arena);
}

struct kg_runs kg_store_list_runs(struct kg_store *store, const struct kg_run_filter *filter,
                                  const struct kg_page *page, struct kg_arena *arena)
{
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses, SELECT_RUN, NO_VALUES);
    KG_CLAUSE(&clauses, " AND project = ?", TEXT(filter->project));
    KG_CLAUSE(&clauses, " AND branch = ?", TEXT(filter->branch));
    KG_CLAUSE(&clauses, " AND checker = ?", TEXT(filter->checker));
    KG_CLAUSE(&clauses, " AND suite = ?", TEXT(filter->suite));
    KG_CLAUSE(&clauses, " AND names_commit(?, commit_id)", TEXT(filter->commit));
    KG_CLAUSE(&clauses, " AND testbed = ?", TEXT(filter->testbed));
    if (filter->by_gate)
        KG_CLAUSE(&clauses,
                  " AND iif(status IN ('passed', 'failed'), iif(gate_passed, 'passed', 'failed'), "
                  "status) = ?",
                  TEXT(filter->status));
    else
        KG_CLAUSE(&clauses, " AND status = ?", TEXT(filter->status));
    KG_CLAUSE(&clauses, " AND time >= ?", TIME(filter->from));
    KG_CLAUSE(&clauses, " AND time <= ?", TIME(filter->to));
    if (page->has_cursor)
        KG_CLAUSE(&clauses, " AND (time, id) < (?, ?)", INT(page->cursor[0]), INT(page->cursor[1]));
    KG_CLAUSE(&clauses, " ORDER BY time DESC, id DESC LIMIT ?", INT(page->limit + 1));
    return runs_from(kg_sql_query_clauses(store, &clauses), arena);
}

void kg_store_put_verdict(struct kg_store *store, const struct kg_run *run,
                          const struct kg_report *report, bool holds_difference)
{
    KG_EXECUTE(store,
               "UPDATE run SET checker = ?, target = ?, branch = ?, commit_id = ?, suite = ?,"
               " time = ?, finished = ?, status = ?, error = ?, errors = ?, warnings = ?,"
               " truncated = ?, new_count = ?, fixed_count = ?, waived_count = ?, gate_passed = ?,"
               " baseline = ?, baseline_exact = ?, baseline_note = ?, relative = ?, part_count = ?,"
               " folder = ? WHERE id = ?",
               TEXT(report->checker), TEXT(report->target), TEXT(run->branch), TEXT(run->commit),
               TEXT(run->suite), INT(run->time), INT(kg_clock_now()),
               TEXT(kg_status_name(report->status)), TEXT(report->error), INT(report->errors),
               INT(report->warnings), INT(report->truncated), INT(report->new_count),
               INT(report->fixed_count), INT(report->waived_count), INT(run->gate_passed),
               ID(run->baseline), INT(run->baseline_exact), TEXT(run->baseline_note),
               INT(holds_difference), INT(report->parts.count), TEXT(report->folder), INT(run->id));
}

bool kg_store_set_excluded(struct kg_store *store, int64_t run, bool excluded)
{
    return KG_EXECUTE(store, "UPDATE run SET excluded = ?1 WHERE id = ?2 AND excluded != ?1",
                      INT(excluded), INT(run));
}

void kg_store_delete_run(struct kg_store *store, const struct kg_run *run)
{
    /* A part that retention has hidden stays, as a label in its own history. */
    KG_EXECUTE(store, "UPDATE run SET part_of = NULL WHERE part_of = ?", INT(run->id));
    KG_EXECUTE(store, "DELETE FROM run WHERE id = ?", INT(run->id));
    KG_EXECUTE(store,
               "DELETE FROM violation WHERE first_run = 0 AND +scope = ?1"
               " AND NOT EXISTS (SELECT 1 FROM run WHERE scope = ?1 AND excluded)",
               INT(run->scope));
    KG_EXECUTE(store,
               "DELETE FROM scope WHERE id = ?1"
               " AND NOT EXISTS (SELECT 1 FROM run WHERE scope = ?1)",
               INT(run->scope));
}

struct kg_coverage kg_store_get_coverage(struct kg_store *store, int64_t run,
                                         struct kg_arena *arena)
{
    int64_t content = KG_SELECT_INT(store, "SELECT coverage FROM report WHERE run = ?", INT(run));
    return kg_coverage_decode(kg_content_get(store, content, arena, NULL), arena);
}
