#include "server/store/ledger.h"

#include <string.h>

#include "server/store/content.h"
#include "server/store/sql.h"

/* As in the table: last_run is 0 while it is the current run. first_run is 0 until it is seen. */
struct state {
    int64_t finding, open, first_run, last_run, reopened;
};

struct entry {
    int64_t id; /* 0 until it is stored */
    const char *fingerprint;
    struct state now, stored;
    int64_t seen_by;
};

struct event {
    const struct entry *entry;
    int64_t run;
    const char *kind;
};

/* What decides how a run moves the ledger. */
struct step {
    int64_t run, time, truncated, findings, coverage;
};

struct ledger {
    struct kg_store *store;
    int64_t scope;
    struct step current;
    bool loaded; /* it holds every violation of the scope */
    struct kg_arena arena;
    struct kg_map by_fingerprint;
    KG_VECTOR(struct entry *) entries;
    KG_VECTOR(struct event) events;
};

#define SELECT_STEP                                                                                \
    "SELECT id, time, truncated, findings, coverage FROM run JOIN report ON report.run = id"
#define SELECT_ENTRY                                                                               \
    "SELECT id, fingerprint, finding, open, first_run, last_run, reopened FROM violation"

static struct step step_from(struct kg_query *row)
{
    struct step step = { .run = kg_sql_int(row) };

    step.time = kg_sql_int(row);
    step.truncated = kg_sql_int(row);
    step.findings = kg_sql_int(row);
    step.coverage = kg_sql_int(row);
    return step;
}

static struct step step_of(struct kg_store *store, int64_t run)
{
    struct kg_query row = KG_QUERY(store, SELECT_STEP " WHERE id = ?", INT(run));
    struct step step = { 0 };

    while (kg_sql_next(&row))
        step = step_from(&row);
    return step;
}

static struct entry *add_entry(struct ledger *ledger, const char *fingerprint)
{
    struct entry *entry = kg_arena_alloc(&ledger->arena, 1, sizeof *entry);

    entry->fingerprint = kg_arena_strdup(&ledger->arena, fingerprint);
    kg_map_put(&ledger->by_fingerprint, &ledger->arena, fingerprint, entry);
    KG_PUSH(&ledger->arena, &ledger->entries, entry);
    return entry;
}

static void load_entries(struct ledger *ledger, struct kg_query rows)
{
    while (kg_sql_next(&rows)) {
        int64_t id = kg_sql_int(&rows);
        struct entry *entry = add_entry(ledger, kg_sql_text(&rows, NULL));
        entry->id = id;
        entry->stored.finding = kg_sql_int(&rows);
        entry->stored.open = kg_sql_int(&rows);
        entry->stored.first_run = kg_sql_int(&rows);
        entry->stored.last_run = kg_sql_int(&rows);
        entry->stored.reopened = kg_sql_int(&rows);
        entry->now = entry->stored;
    }
}

/* Fixed violations only pile up, so each is fetched when a finding asks for it. */
static struct entry *entry_for(struct ledger *ledger, const char *fingerprint)
{
    struct entry *entry = kg_map_get(&ledger->by_fingerprint, fingerprint);

    if (!entry && !ledger->loaded) {
        load_entries(ledger,
                     KG_QUERY(ledger->store, SELECT_ENTRY " WHERE fingerprint = ? AND scope = ?",
                              TEXT(fingerprint), INT(ledger->scope)));
        entry = kg_map_get(&ledger->by_fingerprint, fingerprint);
    }
    return entry ? entry : add_entry(ledger, fingerprint);
}

static void note_seen(struct ledger *ledger, struct entry *entry, int64_t run, int64_t finding)
{
    if (!entry->now.first_run) {
        entry->now.first_run = run;
    } else if (!entry->now.open) {
        entry->now.reopened++;
        KG_PUSH(&ledger->arena, &ledger->events, (struct event){ entry, run, "reopened" });
    }
    entry->now.finding = finding;
    entry->now.open = true;
    entry->now.last_run = 0;
    entry->seen_by = run;
}

static bool could_see(struct ledger *ledger, const struct kg_coverage *coverage,
                      const struct entry *entry, struct kg_arena *arena)
{
    struct kg_finding finding;

    return coverage->marks.count == 0 ||
           (kg_store_get_finding(ledger->store, entry->now.finding, arena, &finding) &&
            kg_coverage_reaches(coverage, &finding));
}

static void apply(struct ledger *ledger, const struct step *step,
                  const struct kg_stored_findings *findings)
{
    struct kg_arena arena = { 0 };
    struct kg_coverage coverage =
        kg_coverage_decode(kg_content_get(ledger->store, step->coverage, &arena, NULL), &arena);

    for (size_t i = 0; i < findings->list.count; i++)
        note_seen(ledger, entry_for(ledger, findings->list.items[i].fingerprint), step->run,
                  findings->ids[i]);
    for (size_t i = 0; i < ledger->entries.count; i++) {
        struct entry *entry = ledger->entries.items[i];
        if (!entry->now.open || entry->seen_by == step->run)
            continue;
        if (!entry->now.last_run)
            entry->now.last_run = ledger->current.run;
        if (!step->truncated && could_see(ledger, &coverage, entry, &arena)) {
            entry->now.open = false;
            KG_PUSH(&ledger->arena, &ledger->events, (struct event){ entry, step->run, "fixed" });
        }
    }
    kg_arena_free(&arena);
}

static bool is_late(const struct ledger *ledger, const struct step *step)
{
    const struct step *current = &ledger->current;
    return step->time < current->time || (step->time == current->time && step->run < current->run);
}

static bool changes_nothing(const struct ledger *ledger, const struct step *step)
{
    const struct step *current = &ledger->current;
    return step->findings == current->findings && step->coverage == current->coverage &&
           step->truncated == current->truncated;
}

static void save_entry(struct ledger *ledger, struct entry *entry)
{
    const struct state *now = &entry->now;

    if (!now->first_run)
        KG_EXECUTE(ledger->store, "DELETE FROM violation WHERE id = ?", INT(entry->id));
    else if (!entry->id)
        entry->id =
            KG_INSERT(ledger->store,
                      "INSERT INTO violation (finding, open, first_run, last_run, reopened,"
                      " scope, fingerprint) VALUES (?, ?, ?, ?, ?, ?, ?)",
                      INT(now->finding), INT(now->open), INT(now->first_run), ID(now->last_run),
                      INT(now->reopened), INT(ledger->scope), TEXT(entry->fingerprint));
    else if (memcmp(now, &entry->stored, sizeof *now) != 0)
        KG_EXECUTE(ledger->store,
                   "UPDATE violation SET finding = ?, open = ?, first_run = ?, last_run = ?,"
                   " reopened = ? WHERE id = ?",
                   INT(now->finding), INT(now->open), INT(now->first_run), ID(now->last_run),
                   INT(now->reopened), INT(entry->id));
}

static void save(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->entries.count; i++)
        save_entry(ledger, ledger->entries.items[i]);
    for (size_t i = 0; i < ledger->events.count; i++) {
        const struct event *event = &ledger->events.items[i];
        KG_EXECUTE(ledger->store, "INSERT INTO event (violation, run, kind) VALUES (?, ?, ?)",
                   INT(event->entry->id), INT(event->run), TEXT(event->kind));
    }
    KG_EXECUTE(ledger->store, "UPDATE scope SET current_run = ? WHERE id = ?",
               ID(ledger->current.run), INT(ledger->scope));
    kg_arena_free(&ledger->arena);
}

void kg_ledger_advance(struct kg_store *store, int64_t scope, int64_t run,
                       const struct kg_stored_findings *findings)
{
    int64_t current =
        KG_SELECT_INT(store, "SELECT current_run FROM scope WHERE id = ?", INT(scope));
    /* A scope with no current run has no violations to fetch. */
    struct ledger ledger = { store, scope, step_of(store, current), .loaded = !current };
    struct step step = step_of(store, run);

    if (is_late(&ledger, &step))
        return;
    if (!changes_nothing(&ledger, &step)) {
        load_entries(&ledger,
                     KG_QUERY(store, SELECT_ENTRY " WHERE scope = ? AND open = 1", INT(scope)));
        apply(&ledger, &step, findings);
    }
    ledger.current = step;
    save(&ledger);
}

void kg_ledger_replay(struct kg_store *store, int64_t scope)
{
    struct ledger ledger = { .store = store, .scope = scope, .loaded = true };
    struct kg_arena arena = { 0 };

    KG_EXECUTE(store,
               "DELETE FROM event WHERE violation IN (SELECT id FROM violation WHERE scope = ?)",
               INT(scope));
    load_entries(&ledger, KG_QUERY(store, SELECT_ENTRY " WHERE scope = ?", INT(scope)));
    for (size_t i = 0; i < ledger.entries.count; i++)
        ledger.entries.items[i]->now = (struct state){ 0 };

    struct kg_query rows = KG_QUERY(
        store, SELECT_STEP " WHERE scope = ? AND NOT excluded ORDER BY arrival", INT(scope));
    while (kg_sql_next(&rows)) {
        struct step step = step_from(&rows);
        if (is_late(&ledger, &step))
            continue;
        if (!changes_nothing(&ledger, &step)) {
            kg_arena_reset(&arena);
            struct kg_stored_findings findings = kg_store_get_findings(store, step.run, &arena);
            apply(&ledger, &step, &findings);
        }
        ledger.current = step;
    }
    kg_arena_free(&arena);
    save(&ledger);
}
