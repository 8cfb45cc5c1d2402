#include "server/trends/alerts_thread.h"

#include "server/log.h"
#include "server/trends/private.h"

/* A batch is small, so that an upload hardly waits for its commit, nor a shutdown for its end. */
enum { SERIES_AT_ONCE = 200, RETRY_SECONDS = 30 };

/* Returns the last series analysed, or 0 when there was none after that one. */
static int64_t analyse_after(struct kg_store *store, int64_t series)
{
    struct kg_arena arena = { 0 };

    kg_store_begin_read(store);
    struct kg_analyses analyses = kg_store_list_unanalysed(store, series, SERIES_AT_ONCE, &arena);
    for (size_t i = 0; i < analyses.count; i++)
        kg_review_series(store, &analyses.items[i], &arena);
    bool has_work = analyses.count || kg_store_has_unsettled_alerts(store);
    kg_store_commit(store);
    if (has_work)
        kg_store_keep_analyses(store, &analyses);
    series = analyses.count ? analyses.items[analyses.count - 1].series : 0;
    kg_arena_free(&arena);
    return series;
}

double kg_alerts_thread_round(struct kg_background *thread, void *database)
{
    struct kg_store *store = kg_store_acquire(database);
    struct kg_error err;
    int64_t series = 0;

    do
        series = analyse_after(store, series);
    while (series && kg_background_pause(thread, 0));
    if (kg_store_release(store, &err) == KG_OK)
        return KG_UNTIL_WOKEN;
    kg_log("looking for change points: %s", err.message);
    return RETRY_SECONDS;
}
