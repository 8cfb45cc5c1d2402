#include "server/store/history/stories.h"

#include <string.h>

#include "server/store/db/sql.h"
#include "server/store/runs/findings.h"

#define SELECT_STORY                                                                               \
    "SELECT v.id, fingerprint, finding, open, first_run, last_run, reopened, last.id, arrival"     \
    " FROM violation AS v LEFT JOIN run AS last ON last.id = coalesce(last_run, ?1)"

static const char *const event_kinds[] = { [KG_FIXED] = "fixed", [KG_REOPENED] = "reopened" };

static void **slot_of(struct kg_stories *stories, struct kg_map *map, int64_t id)
{
    return kg_map_slot(map, &stories->arena, &id, sizeof id);
}

static struct kg_story *add_story(struct kg_stories *stories, const char *identity)
{
    struct kg_story *story = kg_arena_alloc(&stories->arena, 1, sizeof *story);

    story->identity = kg_arena_strdup(&stories->arena, identity);
    kg_map_put(&stories->by_identity, &stories->arena, identity, story);
    KG_PUSH(&stories->arena, &stories->all, story);
    return story;
}

/* Gives the last that it loaded, or NULL. */
static struct kg_story *load_rows(struct kg_stories *stories, struct kg_query rows)
{
    struct kg_story *story = NULL;

    while (kg_sql_next(&rows)) {
        int64_t id = kg_sql_int(&rows);
        story = add_story(stories, kg_sql_text(&rows, NULL));
        story->id = id;
        story->stored_last.finding = story->stored.finding = kg_sql_int(&rows);
        story->stored.open = kg_sql_int(&rows);
        story->open = story->open_at_start = story->was_open = story->stored.open;
        story->first_run = story->stored.first_run = kg_sql_int(&rows);
        story->stored.last_run = kg_sql_int(&rows);
        story->reopened = story->stored.reopened = kg_sql_int(&rows);
        story->stored_last.run = kg_sql_int(&rows);
        story->stored_last.arrival = kg_sql_int(&rows);
        if (!story->first_run)
            story->stored_last = (struct kg_sighting){ 0 };
        *slot_of(stories, &stories->by_id, id) = story;
        *slot_of(stories, &stories->by_finding, story->stored.finding) = story;
    }
    return story;
}

static struct kg_story *story_with_id(struct kg_stories *stories, int64_t id)
{
    struct kg_story *story = kg_map_find(&stories->by_id, &id, sizeof id);

    return story ? story
                 : load_rows(stories, KG_QUERY(stories->store, SELECT_STORY " WHERE v.id = ?2",
                                               INT(stories->current_run), INT(id)));
}

static void load_turns(struct kg_stories *stories)
{
    struct kg_query rows = KG_QUERY(
        stories->store,
        "SELECT v.id, run.id, arrival, ?3 FROM run CROSS JOIN violation AS v ON first_run = run.id"
        "  WHERE run.scope = ?1 AND arrival >= ?2"
        " UNION ALL SELECT violation, run.id, arrival, iif(kind = 'fixed', ?4, ?5) FROM run"
        "  CROSS JOIN event ON event.run = run.id WHERE scope = ?1 AND arrival >= ?2 ORDER BY 3",
        INT(stories->scope), INT(stories->start), INT(KG_OPENED), INT(KG_FIXED), INT(KG_REOPENED));

    while (kg_sql_next(&rows)) {
        struct kg_turn turn = { .story = story_with_id(stories, kg_sql_int(&rows)) };
        turn.run = kg_sql_int(&rows);
        turn.arrival = kg_sql_int(&rows);
        turn.kind = kg_sql_int(&rows);
        if (turn.story)
            KG_PUSH(&stories->arena, &stories->stored_turns, turn);
    }
}

static void undo(const struct kg_turn *turn)
{
    struct kg_story *story = turn->story;

    story->open = story->open_at_start = story->was_open = turn->kind == KG_FIXED;
    story->reopened -= turn->kind == KG_REOPENED;
    if (turn->kind == KG_OPENED)
        story->first_run = 0;
}

void kg_stories_load(struct kg_stories *stories, struct kg_store *store, int64_t scope,
                     int64_t start)
{
    *stories = (struct kg_stories){
        .store = store,
        .scope = scope,
        .start = start,
        .current_run =
            KG_SELECT_INT(store, "SELECT current_run FROM scope WHERE id = ?", INT(scope)),
        .scope_is_empty =
            !KG_SELECT_INT(store, "SELECT 1 FROM violation WHERE scope = ?", INT(scope)),
    };
    load_rows(stories, KG_QUERY(store, SELECT_STORY " WHERE v.scope = ?2 AND open = 1",
                                INT(stories->current_run), INT(scope)));
    load_turns(stories);
    for (size_t i = stories->stored_turns.count; i-- > 0;)
        undo(&stories->stored_turns.items[i]);
}

/* Fixed violations only pile up, so each is fetched when a finding asks for it. */
static struct kg_story *story_of(struct kg_stories *stories, const char *identity)
{
    struct kg_story *story = kg_map_get(&stories->by_identity, identity);

    if (!story && !stories->scope_is_empty)
        story = load_rows(stories,
                          KG_QUERY(stories->store,
                                   SELECT_STORY " WHERE fingerprint = ?2 AND v.scope = ?3",
                                   INT(stories->current_run), TEXT(identity), INT(stories->scope)));
    return story ? story : add_story(stories, identity);
}

struct kg_story *kg_stories_of_finding(struct kg_stories *stories, int64_t finding)
{
    struct kg_story *story = kg_map_find(&stories->by_finding, &finding, sizeof finding);

    if (story)
        return story;
    struct kg_query row =
        KG_QUERY(stories->store, "SELECT coalesce(origin, fingerprint) FROM finding WHERE id = ?",
                 INT(finding));
    while (kg_sql_next(&row))
        story = story_of(stories, kg_sql_text(&row, NULL));
    if (!story)
        kg_sql_corrupt(stories->store, "a finding is missing");
    return *slot_of(stories, &stories->by_finding, finding) = story;
}

static void flip(struct kg_stories *stories, struct kg_story *story, bool *state)
{
    *state = !*state;
    stories->differing += story->open != story->was_open ? 1 : -1;
}

/* Gives the kind of turn that it was. */
static int tell(struct kg_story *story, int64_t run, bool opens)
{
    if (!opens)
        return KG_FIXED;
    if (!story->first_run) {
        story->first_run = run;
        return KG_OPENED;
    }
    story->reopened++;
    return KG_REOPENED;
}

static void add_event(struct kg_stories *stories, struct kg_story *story, int64_t run, int kind)
{
    if (kind != KG_OPENED)
        KG_PUSH(&stories->arena, &stories->new_turns, (struct kg_turn){ story, run, 0, kind });
}

static void remove_event(struct kg_stories *stories, const struct kg_turn *turn)
{
    if (turn->kind != KG_OPENED)
        KG_EXECUTE(stories->store, "DELETE FROM event WHERE violation = ? AND +run = ?",
                   INT(turn->story->id), INT(turn->run));
}

void kg_stories_turn(struct kg_stories *stories, struct kg_story *story, int64_t run)
{
    flip(stories, story, &story->open);
    add_event(stories, story, run, tell(story, run, story->open));
}

void kg_stories_pass(struct kg_stories *stories, int64_t arrival)
{
    for (; stories->turns_passed < stories->stored_turns.count; stories->turns_passed++) {
        const struct kg_turn *turn = &stories->stored_turns.items[stories->turns_passed];
        if (turn->arrival > arrival)
            return;
        flip(stories, turn->story, &turn->story->was_open);
        remove_event(stories, turn);
    }
}

/* What was a reopening may now be the first opening, and the reverse. */
void kg_stories_join(struct kg_stories *stories)
{
    for (size_t i = stories->turns_passed; i < stories->stored_turns.count; i++) {
        const struct kg_turn *turn = &stories->stored_turns.items[i];
        turn->story->open = turn->kind != KG_FIXED;
        int kind = tell(turn->story, turn->run, turn->story->open);
        if (kind == (int)turn->kind)
            continue;
        remove_event(stories, turn);
        add_event(stories, turn->story, turn->run, kind);
    }
}

#define ALIAS "(SELECT iif(origin IS NULL, NULL, fingerprint) FROM finding WHERE id = ?1)"

static void save_story(struct kg_stories *stories, struct kg_story *story, int64_t current_run)
{
    struct kg_story_row row = { .finding = story->stored.finding }, redated = story->stored;

    if (story->first_run)
        row = (struct kg_story_row){
            story->last.finding, story->open, story->first_run,
            story->open && story->last.run == current_run ? 0 : story->last.run, story->reopened
        };
    redated.first_run = row.first_run;
    if (memcmp(&row, &story->stored, sizeof row) == 0)
        return;
    /* Excluding a branch's first run changes only this, but in every row, and SQLite rewrites the
     * index of each column that is named. */
    if (story->id && memcmp(&row, &redated, sizeof row) == 0)
        KG_EXECUTE(stories->store, "UPDATE violation SET first_run = ? WHERE id = ?",
                   INT(row.first_run), INT(story->id));
    else if (story->id)
        KG_EXECUTE(stories->store,
                   "UPDATE violation SET finding = ?1, open = ?2, first_run = ?3, last_run = ?4,"
                   " reopened = ?5, alias = " ALIAS " WHERE id = ?6",
                   INT(row.finding), INT(row.open), INT(row.first_run), ID(row.last_run),
                   INT(row.reopened), INT(story->id));
    else
        story->id =
            KG_INSERT(stories->store,
                      "INSERT INTO violation (finding, open, first_run, last_run, reopened,"
                      " scope, fingerprint, alias) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, " ALIAS ")",
                      INT(row.finding), INT(row.open), INT(row.first_run), ID(row.last_run),
                      INT(row.reopened), INT(stories->scope), TEXT(story->identity));
}

void kg_stories_save(struct kg_stories *stories, int64_t current_run)
{
    for (size_t i = 0; i < stories->all.count; i++)
        save_story(stories, stories->all.items[i], current_run);
    for (size_t i = 0; i < stories->new_turns.count; i++) {
        const struct kg_turn *turn = &stories->new_turns.items[i];
        KG_EXECUTE(stories->store, "INSERT INTO event (violation, run, kind) VALUES (?, ?, ?)",
                   INT(turn->story->id), INT(turn->run), TEXT(event_kinds[turn->kind]));
    }
    kg_arena_free(&stories->arena);
}
