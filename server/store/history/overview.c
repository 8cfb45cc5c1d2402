#include "server/store/history/overview.h"

#include "server/branch.h"
#include "server/store/db/sql.h"

struct kg_open_counts kg_store_list_open_counts(struct kg_store *store, const char *project,
                                                const char *branch, struct kg_arena *arena)
{
    static const char sql[] =
        "WITH own AS NOT MATERIALIZED (SELECT v.id, first_run FROM scope"
        "  CROSS JOIN violation AS v ON v.scope = scope.id WHERE project = ?1 AND branch = ?2),"
        " steps AS (SELECT first_run AS run, count(*) AS step FROM own GROUP BY first_run"
        "  UNION ALL SELECT run, sum(iif(kind = 'fixed', -1, 1)) FROM own"
        "  CROSS JOIN event ON event.violation = own.id GROUP BY run)"
        " SELECT time / 86400 * 86400 AS day, sum(sum(step)) OVER (ORDER BY time / 86400)"
        " FROM steps CROSS JOIN run ON run.id = steps.run GROUP BY time / 86400 ORDER BY day";
    struct kg_open_counts counts = { 0 };

    for (struct kg_query row = KG_QUERY(store, sql, TEXT(project), TEXT(branch));
         kg_sql_next(&row);) {
        struct kg_open_count count = { .day = kg_sql_int(&row) };
        count.count = kg_sql_int(&row);
        KG_PUSH(arena, &counts, count);
    }
    return counts;
}

int64_t kg_store_find_violation(struct kg_store *store, const struct kg_run *run,
                                const char *fingerprint)
{
    return KG_SELECT_INT(
        store,
        "SELECT id FROM violation WHERE (fingerprint = ?1 OR alias = ?1) AND +first_run"
        " AND +scope IN (?2, (SELECT scope FROM run WHERE id = ?3))"
        " ORDER BY scope != ?2, coalesce(alias, fingerprint) != ?1",
        TEXT(fingerprint), INT(run->scope), INT(run->baseline));
}

const char *kg_store_latest_measured_project(struct kg_store *store, struct kg_arena *arena)
{
    return kg_sql_first_text(KG_QUERY(store,
                                      "SELECT project FROM benchmark WHERE last_time IS NOT NULL"
                                      " ORDER BY last_time DESC, project LIMIT 1",
                                      NO_VALUES),
                             arena);
}

struct kg_texts kg_store_list_measured_branches(struct kg_store *store, const char *project,
                                                struct kg_arena *arena)
{
    static const char sql[] =
        "SELECT branch FROM benchmark AS b WHERE project = ? AND last_time IS NOT NULL"
        " GROUP BY branch ORDER BY branch" KG_IS_PULL_REQUEST ","
        " max(last_time - (SELECT min(time) FROM trend WHERE benchmark = b.id)) DESC, branch";

    return kg_sql_texts(KG_QUERY(store, sql, TEXT(project)), arena);
}

struct kg_texts kg_store_list_testbeds(struct kg_store *store, const char *project,
                                       const char *branch, struct kg_arena *arena)
{
    return kg_sql_texts(KG_QUERY(store,
                                 "SELECT DISTINCT testbed FROM benchmark WHERE project = ?"
                                 " AND branch = ? AND last_time IS NOT NULL ORDER BY testbed",
                                 TEXT(project), TEXT(branch)),
                        arena);
}
