#include "server/store/state/events.h"

#include "server/store/db/sql.h"

#define NEEDED                                                                                     \
    " FROM notice WHERE id > ?1 AND (?2 IS NULL OR project IN (SELECT value FROM json_each(?2)))"

void kg_store_add_webhook_event(struct kg_store *store, const struct kg_webhook_event *event)
{
    KG_EXECUTE(store,
               "INSERT INTO notice (created, project, branch, state, alert, run, detail)"
               " VALUES (?, ?, ?, ?, ?, ?, ?)",
               INT(kg_clock_now()), TEXT(event->project), TEXT(event->branch), TEXT(event->state),
               ID(event->alert), ID(event->run), TEXT(event->detail));
    store->wakes_webhooks = true;
}

bool kg_store_next_webhook_event(struct kg_store *store,
                                 const struct kg_webhook_event_filter *filter,
                                 struct kg_arena *arena, struct kg_webhook_event *event)
{
    struct kg_query row = KG_QUERY(
        store,
        "SELECT id, created, alert, run, project, branch, state, detail" NEEDED " ORDER BY id",
        INT(filter->after), TEXT(filter->projects));
    int64_t *numbers[] = { &event->id, &event->created, &event->alert, &event->run };
    const char **texts[] = { &event->project, &event->branch, &event->state, &event->detail };

    if (!kg_sql_next(&row))
        return false;
    for (size_t i = 0; i < KG_COUNT(numbers); i++)
        *numbers[i] = kg_sql_int(&row);
    for (size_t i = 0; i < KG_COUNT(texts); i++)
        *texts[i] = kg_sql_text(&row, arena);
    kg_sql_close(&row);
    return true;
}

int64_t kg_store_count_webhook_events(struct kg_store *store,
                                      const struct kg_webhook_event_filter *filter)
{
    return KG_SELECT_INT(store, "SELECT count(*)" NEEDED, INT(filter->after),
                         TEXT(filter->projects));
}

int64_t kg_store_get_served(struct kg_store *store, const char *receiver)
{
    return KG_SELECT_INT(store,
                         "SELECT coalesce((SELECT served FROM receiver WHERE digest = ?),"
                         " (SELECT max(id) FROM notice))",
                         TEXT(receiver));
}

/* It looks before it writes, so that a daemon with nothing to change starts on a full disk. */
static void change_if(struct kg_store *store, const char *question, const char *change,
                      const struct kg_value *values)
{
    if (!kg_sql_select_int(store, question, values))
        return;
    kg_store_begin_write(store);
    kg_sql_execute(store, change, values);
    kg_store_commit(store);
}

void kg_store_set_served(struct kg_store *store, const char *receiver, int64_t event)
{
    change_if(store, "SELECT NOT EXISTS (SELECT 1 FROM receiver WHERE digest = ? AND served = ?)",
              "REPLACE INTO receiver VALUES (?, ?)", KG_VALUES(TEXT(receiver), INT(event)));
}

#define UNKNOWN " FROM receiver WHERE NOT instr(?, digest)"

void kg_store_forget_receivers(struct kg_store *store, const char *kept)
{
    change_if(store, "SELECT 1" UNKNOWN, "DELETE" UNKNOWN, KG_VALUES(TEXT(kept)));
}

void kg_store_drop_webhook_events(struct kg_store *store, int64_t before)
{
    change_if(store, "SELECT 1 FROM notice WHERE created < ?",
              "DELETE FROM notice WHERE created < ?", KG_VALUES(INT(before)));
}
