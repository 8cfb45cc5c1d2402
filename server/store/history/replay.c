#include "server/store/history/replay.h"

#include <string.h>

#include "server/store/db/sql.h"
#include "server/store/runs/findings.h"

#define SELECT_VIOLATION                                                                           \
    "SELECT v.id, fingerprint, finding, open, first_run, last_run, reopened, last.id, arrival"     \
    " FROM violation AS v LEFT JOIN run AS last ON last.id = coalesce(last_run, ?1)"

static const char *const event_kinds[] = { [KG_FIXED] = "fixed", [KG_REOPENED] = "reopened" };

static void **slot_of(struct kg_replay *replay, struct kg_map *map, int64_t id)
{
    return kg_map_slot(map, &replay->arena, &id, sizeof id);
}

static struct kg_replayed_violation *add_violation(struct kg_replay *replay, const char *identity)
{
    struct kg_replayed_violation *violation = kg_arena_alloc(&replay->arena, 1, sizeof *violation);

    violation->identity = kg_arena_strdup(&replay->arena, identity);
    kg_map_put(&replay->by_identity, &replay->arena, identity, violation);
    KG_PUSH(&replay->arena, &replay->all, violation);
    return violation;
}

/* Gives the last that it loaded, or NULL. */
static struct kg_replayed_violation *load_rows(struct kg_replay *replay, struct kg_query rows)
{
    struct kg_replayed_violation *violation = NULL;

    while (kg_sql_next(&rows)) {
        int64_t id = kg_sql_int(&rows);
        violation = add_violation(replay, kg_sql_text(&rows, NULL));
        violation->id = id;
        violation->stored_last.finding = violation->stored.finding = kg_sql_int(&rows);
        violation->stored.open = kg_sql_int(&rows);
        violation->open = violation->open_at_start = violation->was_open = violation->stored.open;
        violation->first_run = violation->stored.first_run = kg_sql_int(&rows);
        violation->stored.last_run = kg_sql_int(&rows);
        violation->reopened = violation->stored.reopened = kg_sql_int(&rows);
        violation->stored_last.run = kg_sql_int(&rows);
        violation->stored_last.arrival = kg_sql_int(&rows);
        if (!violation->first_run)
            violation->stored_last = (struct kg_last_seen){ 0 };
        *slot_of(replay, &replay->by_id, id) = violation;
        *slot_of(replay, &replay->by_finding, violation->stored.finding) = violation;
    }
    return violation;
}

static struct kg_replayed_violation *violation_with_id(struct kg_replay *replay, int64_t id)
{
    struct kg_replayed_violation *violation = kg_map_find(&replay->by_id, &id, sizeof id);

    return violation
               ? violation
               : load_rows(replay, KG_QUERY(replay->store, SELECT_VIOLATION " WHERE v.id = ?2",
                                            INT(replay->current_run), INT(id)));
}

static void load_events(struct kg_replay *replay)
{
    struct kg_query rows = KG_QUERY(
        replay->store,
        "SELECT v.id, run.id, arrival, ?3 FROM run CROSS JOIN violation AS v ON first_run = run.id"
        "  WHERE run.scope = ?1 AND arrival >= ?2"
        " UNION ALL SELECT violation, run.id, arrival, iif(kind = 'fixed', ?4, ?5) FROM run"
        "  CROSS JOIN event ON event.run = run.id WHERE scope = ?1 AND arrival >= ?2 ORDER BY 3",
        INT(replay->scope), INT(replay->start), INT(KG_OPENED), INT(KG_FIXED), INT(KG_REOPENED));

    while (kg_sql_next(&rows)) {
        struct kg_replay_event event = { .violation =
                                             violation_with_id(replay, kg_sql_int(&rows)) };
        event.run = kg_sql_int(&rows);
        event.arrival = kg_sql_int(&rows);
        event.kind = kg_sql_int(&rows);
        if (event.violation)
            KG_PUSH(&replay->arena, &replay->stored_events, event);
    }
}

static void undo(const struct kg_replay_event *event)
{
    struct kg_replayed_violation *violation = event->violation;

    violation->open = violation->open_at_start = violation->was_open = event->kind == KG_FIXED;
    violation->reopened -= event->kind == KG_REOPENED;
    if (event->kind == KG_OPENED)
        violation->first_run = 0;
}

void kg_replay_load(struct kg_replay *replay, struct kg_store *store, int64_t scope, int64_t start)
{
    *replay = (struct kg_replay){
        .store = store,
        .scope = scope,
        .start = start,
        .current_run =
            KG_SELECT_INT(store, "SELECT current_run FROM scope WHERE id = ?", INT(scope)),
        .scope_is_empty =
            !KG_SELECT_INT(store, "SELECT 1 FROM violation WHERE scope = ?", INT(scope)),
    };
    load_rows(replay, KG_QUERY(store, SELECT_VIOLATION " WHERE v.scope = ?2 AND open = 1",
                               INT(replay->current_run), INT(scope)));
    load_events(replay);
    for (size_t i = replay->stored_events.count; i-- > 0;)
        undo(&replay->stored_events.items[i]);
}

/* Fixed violations only pile up, so each is fetched when a finding asks for it. */
static struct kg_replayed_violation *violation_of(struct kg_replay *replay, const char *identity)
{
    struct kg_replayed_violation *violation = kg_map_get(&replay->by_identity, identity);

    if (!violation && !replay->scope_is_empty)
        violation = load_rows(
            replay,
            KG_QUERY(replay->store, SELECT_VIOLATION " WHERE fingerprint = ?2 AND v.scope = ?3",
                     INT(replay->current_run), TEXT(identity), INT(replay->scope)));
    return violation ? violation : add_violation(replay, identity);
}

struct kg_replayed_violation *kg_replay_violation_of(struct kg_replay *replay, int64_t finding)
{
    struct kg_replayed_violation *violation =
        kg_map_find(&replay->by_finding, &finding, sizeof finding);

    if (violation)
        return violation;
    struct kg_query row =
        KG_QUERY(replay->store, "SELECT coalesce(origin, fingerprint) FROM finding WHERE id = ?",
                 INT(finding));
    while (kg_sql_next(&row))
        violation = violation_of(replay, kg_sql_text(&row, NULL));
    if (!violation)
        kg_sql_corrupt(replay->store, "a finding is missing");
    return *slot_of(replay, &replay->by_finding, finding) = violation;
}

static void flip(struct kg_replay *replay, struct kg_replayed_violation *violation, bool *state)
{
    *state = !*state;
    replay->differing += violation->open != violation->was_open ? 1 : -1;
}

/* Gives the kind of event. */
static int record(struct kg_replayed_violation *violation, int64_t run, bool opens)
{
    if (!opens)
        return KG_FIXED;
    if (!violation->first_run) {
        violation->first_run = run;
        return KG_OPENED;
    }
    violation->reopened++;
    return KG_REOPENED;
}

static void add_event(struct kg_replay *replay, struct kg_replayed_violation *violation,
                      int64_t run, int kind)
{
    if (kind != KG_OPENED)
        KG_PUSH(&replay->arena, &replay->new_events,
                (struct kg_replay_event){ violation, run, 0, kind });
}

static void remove_event(struct kg_replay *replay, const struct kg_replay_event *event)
{
    if (event->kind != KG_OPENED)
        KG_EXECUTE(replay->store, "DELETE FROM event WHERE violation = ? AND +run = ?",
                   INT(event->violation->id), INT(event->run));
}

void kg_replay_toggle(struct kg_replay *replay, struct kg_replayed_violation *violation,
                      int64_t run)
{
    flip(replay, violation, &violation->open);
    add_event(replay, violation, run, record(violation, run, violation->open));
}

void kg_replay_advance(struct kg_replay *replay, int64_t arrival)
{
    for (; replay->events_passed < replay->stored_events.count; replay->events_passed++) {
        const struct kg_replay_event *event = &replay->stored_events.items[replay->events_passed];
        if (event->arrival > arrival)
            return;
        flip(replay, event->violation, &event->violation->was_open);
        remove_event(replay, event);
    }
}

/* What was a reopening may now be the first opening, and the reverse. */
void kg_replay_finish(struct kg_replay *replay)
{
    for (size_t i = replay->events_passed; i < replay->stored_events.count; i++) {
        const struct kg_replay_event *event = &replay->stored_events.items[i];
        event->violation->open = event->kind != KG_FIXED;
        int kind = record(event->violation, event->run, event->violation->open);
        if (kind == (int)event->kind)
            continue;
        remove_event(replay, event);
        add_event(replay, event->violation, event->run, kind);
    }
}

#define ALIAS "(SELECT iif(origin IS NULL, NULL, fingerprint) FROM finding WHERE id = ?1)"

static void save_violation(struct kg_replay *replay, struct kg_replayed_violation *violation,
                           int64_t current_run)
{
    struct kg_violation_row row = { .finding = violation->stored.finding },
                            redated = violation->stored;

    if (violation->first_run)
        row = (struct kg_violation_row){
            violation->last.finding, violation->open, violation->first_run,
            violation->open && violation->last.run == current_run ? 0 : violation->last.run,
            violation->reopened
        };
    redated.first_run = row.first_run;
    if (memcmp(&row, &violation->stored, sizeof row) == 0)
        return;
    /* Excluding a branch's first run changes only this, but in every row, and SQLite rewrites the
     * index of each column that is named. */
    if (violation->id && memcmp(&row, &redated, sizeof row) == 0)
        KG_EXECUTE(replay->store, "UPDATE violation SET first_run = ? WHERE id = ?",
                   INT(row.first_run), INT(violation->id));
    else if (violation->id)
        KG_EXECUTE(replay->store,
                   "UPDATE violation SET finding = ?1, open = ?2, first_run = ?3, last_run = ?4,"
                   " reopened = ?5, alias = " ALIAS " WHERE id = ?6",
                   INT(row.finding), INT(row.open), INT(row.first_run), ID(row.last_run),
                   INT(row.reopened), INT(violation->id));
    else
        violation->id =
            KG_INSERT(replay->store,
                      "INSERT INTO violation (finding, open, first_run, last_run, reopened,"
                      " scope, fingerprint, alias) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, " ALIAS ")",
                      INT(row.finding), INT(row.open), INT(row.first_run), ID(row.last_run),
                      INT(row.reopened), INT(replay->scope), TEXT(violation->identity));
}

void kg_replay_save(struct kg_replay *replay, int64_t current_run)
{
    for (size_t i = 0; i < replay->all.count; i++)
        save_violation(replay, replay->all.items[i], current_run);
    for (size_t i = 0; i < replay->new_events.count; i++) {
        const struct kg_replay_event *event = &replay->new_events.items[i];
        KG_EXECUTE(replay->store, "INSERT INTO event (violation, run, kind) VALUES (?, ?, ?)",
                   INT(event->violation->id), INT(event->run), TEXT(event_kinds[event->kind]));
    }
    kg_arena_free(&replay->arena);
}
