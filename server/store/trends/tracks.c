#include "server/store/trends/tracks.h"

#include <math.h>
#include <string.h>

#include "server/store/db/sql.h"
#include "validators/engine/model/measurement.h"

/* This bounds the search of a series whose points are nearly all passed over. */
enum { MOST_POINTS_READ = 1000 };

/* In a run that backfills history, files this close belong to one night. */
enum { SECONDS_IN_OCCASION = 12 * 3600 };

/* A noise figure with no count of samples is taken to be of this many. Past the second number, more
 * samples in one process say no more about the next process. */
enum { USUAL_SAMPLES = 5, MOST_TELLING_SAMPLES = 10 };

#define OF_INCLUDED_RUN " AND NOT (SELECT excluded FROM run WHERE run.id = result.run)"

/* A result file of the base branch. */
struct source {
    int64_t run, time;
    int64_t
        place; /* when its commit was first measured, so that a repeated old job moves nothing */
    const char *commit;
    int64_t first_series; /* tells a later night of one file from another file of the same night */
    uint32_t index;
    struct occasion *occasion;
};

/* The files that one machine wrote in one go. */
struct occasion {
    const struct source *first;
    uint32_t rank;
};

/* Where the series of one benchmark on one testbed are to be found. */
struct origin {
    size_t testbed;
    int64_t base;                  /* its benchmark on the base branch, or 0 */
    int64_t last_time, last_place; /* later points are no ancestors of the run */
    int64_t own;                   /* its benchmark on the run's branch, or 0 */
    KG_VECTOR(struct try) tries;   /* earlier runs of the commit, newest first */
};

struct
try {
    int64_t result, run, time;
};

struct testbed {
    struct kg_tracks tracks;
    KG_VECTOR(struct source *) sources;
};

struct gathering {
    struct kg_store *store;
    const struct kg_queued *request;
    const struct kg_run *run;
    const struct kg_result_files *files;
    struct kg_arena *arena;
    struct kg_buffer key;
    struct kg_map testbed_by_name, origins, track_by_name, sources;
    KG_VECTOR(struct testbed) testbeds;
    /* What was found for each of the series before, which usually shares its files with the next.
     */
    struct {
        int64_t result;
        struct source *source;
    } recent[KG_JUDGED_HISTORY];
};

/* The slot for the first `count` of a measurement's names. */
static void **slot_for(struct gathering *gathering, struct kg_map *map,
                       const struct kg_measurement *of, size_t count)
{
    const char *names[] = { of->testbed, of->benchmark, of->variant, of->specialization };

    gathering->key.length = 0;
    for (size_t i = 0; i < count; i++)
        kg_buffer_append(&gathering->key, names[i], strlen(names[i]) + 1);
    return kg_map_slot(map, gathering->arena, gathering->key.data, gathering->key.length);
}

static int64_t benchmark_on(const struct gathering *gathering, const char *branch,
                            const struct kg_measurement *of)
{
    return KG_SELECT_INT(
        gathering->store,
        "SELECT id FROM benchmark WHERE project = ? AND name = ? AND testbed = ? AND branch = ?",
        TEXT(gathering->run->project), TEXT(of->benchmark), TEXT(of->testbed), TEXT(branch));
}

static int64_t series_in(struct kg_store *store, int64_t benchmark, const struct kg_measurement *of)
{
    return KG_SELECT_INT(
        store, "SELECT id FROM series WHERE benchmark = ? AND variant = ? AND specialization = ?",
        INT(benchmark), TEXT(of->variant), TEXT(of->specialization));
}

/* History ends at the base commit if that was measured, and else at the run's own time. A time
 * that leaves too little is more likely a file's stale date, and is not heeded. */
static void bound_history(const struct gathering *gathering, struct origin *origin)
{
    struct kg_store *store = gathering->store;
    const struct kg_run *run = gathering->run;
    struct kg_query row = KG_QUERY(store,
                                   "SELECT min(time), max(time) FROM result"
                                   " WHERE benchmark = ? AND commit_id = ?" OF_INCLUDED_RUN,
                                   INT(origin->base), TEXT(run->base_commit));

    while (kg_sql_next(&row)) {
        origin->last_place = kg_sql_time(&row);
        origin->last_time = kg_sql_time(&row);
    }
    if (origin->last_place == KG_NO_TIME)
        origin->last_time = origin->last_place =
            KG_SELECT_INT(store,
                          "SELECT 1 FROM trend WHERE benchmark = ? AND time <= ? AND NOT excluded"
                          " LIMIT 1 OFFSET ?",
                          INT(origin->base), INT(run->time), INT(KG_FEWEST_FOR_SCATTER - 1))
                ? run->time
                : INT64_MAX;
}

/* As for history, a file that is sent again is the same measurement unless it has a new time. */
static bool is_sent_again(const struct gathering *gathering, const void *digest, int64_t time)
{
    if (gathering->request->time_given && time != gathering->run->time)
        return false;
    for (size_t i = 0; i < gathering->files->count; i++) {
        if (memcmp(gathering->files->items[i].digest, digest, KG_SHA256_BYTES) == 0)
            return true;
    }
    return false;
}

static void find_tries(const struct gathering *gathering, struct origin *origin)
{
    struct kg_query row =
        KG_QUERY(gathering->store,
                 "SELECT id, run, time, digest FROM result WHERE benchmark = ?"
                 " AND commit_id = ? ORDER BY time DESC, id DESC LIMIT ?",
                 INT(origin->own), TEXT(gathering->run->commit), INT(MOST_POINTS_READ));

    while (kg_sql_next(&row)) {
        struct try try = { .result = kg_sql_int(&row) };
        size_t size;
        try.run = kg_sql_int(&row);
        try.time = kg_sql_int(&row);
        const void *digest = kg_sql_blob(&row, &size);
        if (size == KG_SHA256_BYTES && !is_sent_again(gathering, digest, try.time))
            KG_PUSH(gathering->arena, &origin->tries, try);
    }
}

static size_t testbed_of(struct gathering *gathering, const struct kg_measurement *of)
{
    void **slot = slot_for(gathering, &gathering->testbed_by_name, of, 1);

    if (!*slot) {
        *slot = kg_arena_copy(gathering->arena, &gathering->testbeds.count, sizeof(size_t));
        KG_PUSH(gathering->arena, &gathering->testbeds, (struct testbed){ 0 });
    }
    return *(const size_t *)*slot;
}

static const struct origin *origin_of(struct gathering *gathering, const struct kg_measurement *of)
{
    void **slot = slot_for(gathering, &gathering->origins, of, 2);

    if (!*slot) {
        struct origin origin = { .testbed = testbed_of(gathering, of) };
        origin.base = benchmark_on(gathering, gathering->run->base, of);
        origin.own = benchmark_on(gathering, gathering->run->branch, of);
        bound_history(gathering, &origin);
        find_tries(gathering, &origin);
        *slot = kg_arena_copy(gathering->arena, &origin, sizeof origin);
    }
    return *slot;
}

static struct source *read_source(struct gathering *gathering, const struct origin *origin,
                                  int64_t result, int64_t series)
{
    struct testbed *testbed = &gathering->testbeds.items[origin->testbed];
    struct source source = { .first_series = series, .index = (uint32_t)testbed->sources.count };
    struct kg_query row = KG_QUERY(
        gathering->store,
        "SELECT run, time, commit_id, coalesce((SELECT min(time) FROM result WHERE benchmark ="
        " own.benchmark AND commit_id = own.commit_id" OF_INCLUDED_RUN
        "), time) FROM result AS own WHERE id = ?",
        INT(result));

    while (kg_sql_next(&row)) {
        source.run = kg_sql_int(&row);
        source.time = kg_sql_int(&row);
        source.commit = kg_sql_text(&row, gathering->arena);
        source.place = kg_sql_int(&row);
    }
    if (source.place > origin->last_place)
        return NULL;
    KG_PUSH(gathering->arena, &testbed->sources,
            kg_arena_copy(gathering->arena, &source, sizeof source));
    return testbed->sources.items[source.index];
}

/* NULL for a result that is no part of the history. `age` counts the series' points so far. */
static const struct source *source_of(struct gathering *gathering, const struct origin *origin,
                                      int64_t result, int64_t series, size_t age)
{
    if (gathering->recent[age].result != result) {
        void **slot = kg_map_slot(&gathering->sources, gathering->arena, &result, sizeof result);
        if (!*slot) {
            struct source *source = read_source(gathering, origin, result, series);
            *slot = kg_arena_copy(gathering->arena, &source, sizeof(struct source *));
        }
        gathering->recent[age].result = result;
        gathering->recent[age].source = *(struct source **)*slot;
    }
    return gathering->recent[age].source;
}

static double standard_error(double noise_percent, int64_t samples)
{
    samples = samples < 1 ? USUAL_SAMPLES : samples;
    samples = samples > MOST_TELLING_SAMPLES ? MOST_TELLING_SAMPLES : samples;
    return isnan(noise_percent) ? 0 : noise_percent / 100 / sqrt((double)samples);
}

static double error_of_point(struct kg_store *store, int64_t series, const struct source *source)
{
    struct kg_query row = KG_QUERY(
        store,
        "SELECT noise_percent, samples FROM measurement WHERE series = ? AND time = ? AND run = ?",
        INT(series), INT(source->time), INT(source->run));
    double error = 0;

    while (kg_sql_next(&row)) {
        double noise = kg_sql_real(&row);
        error = standard_error(noise, kg_sql_int(&row));
    }
    return error;
}

/* Each value's `occasion` is the index of its source, until rank_occasions. */
static void read_history(struct gathering *gathering, const struct origin *origin,
                         struct kg_track *track)
{
    int64_t series = track->timed.base_series;
    struct kg_past_value values[KG_JUDGED_HISTORY], *oldest = values + KG_COUNT(values);
    const struct source *latest = NULL;
    struct kg_query row =
        KG_QUERY(gathering->store,
                 "SELECT result, time_seconds FROM measurement"
                 " WHERE series = ? AND time <= ? AND NOT excluded ORDER BY time DESC, run DESC",
                 INT(series), INT(origin->last_time));

    for (size_t read = 0; read < MOST_POINTS_READ && oldest > values && kg_sql_next(&row); read++) {
        const struct source *source =
            source_of(gathering, origin, kg_sql_int(&row), series, track->count);
        double seconds = kg_sql_real(&row);
        if (!source || !(seconds > 0 && isfinite(seconds)))
            continue;
        *--oldest = (struct kg_past_value){ (float)log(seconds), source->index };
        if (track->count++ == 0)
            latest = source;
    }
    kg_sql_close(&row);
    if (latest && track->count < KG_FEWEST_FOR_SCATTER)
        track->base_error = error_of_point(gathering->store, series, latest);
    track->history = kg_arena_copy(gathering->arena, oldest, track->count * sizeof *oldest);
}

static void add_try(struct kg_track *track, double seconds)
{
    if (track->timed.runs < KG_MAX_TRIES && seconds > 0 && isfinite(seconds))
        track->tries[track->timed.runs++] = seconds;
}

static void read_tries(struct kg_store *store, const struct origin *origin,
                       const struct kg_measurement *of, struct kg_track *track)
{
    int64_t series = origin->tries.count ? series_in(store, origin->own, of) : 0;

    for (size_t i = 0; series && i < origin->tries.count && track->timed.runs < KG_MAX_TRIES; i++) {
        const struct try *try = &origin->tries.items[i];
        struct kg_query row =
            KG_QUERY(store,
                     "SELECT time_seconds FROM measurement WHERE series = ?"
                     " AND time = ? AND run = ? AND result = ? AND NOT excluded",
                     INT(series), INT(try->time), INT(try->run), INT(try->result));
        while (kg_sql_next(&row))
            add_try(track, kg_sql_real(&row));
    }
}

/* A series that is in several of the run's files has a try from each, ahead of the earlier runs'.
 */
static void take(struct gathering *gathering, const struct kg_measurement *of)
{
    const struct origin *origin = origin_of(gathering, of);
    struct kg_tracks *tracks = &gathering->testbeds.items[origin->testbed].tracks;
    void **slot = slot_for(gathering, &gathering->track_by_name, of, 4);

    if (!*slot) {
        struct kg_track added = { .timed = { of->testbed, of->benchmark, of->variant,
                                             of->specialization,
                                             series_in(gathering->store, origin->base, of) } };
        read_history(gathering, origin, &added);
        read_tries(gathering->store, origin, of, &added);
        *slot = kg_arena_copy(gathering->arena, &tracks->count, sizeof tracks->count);
        KG_PUSH(gathering->arena, tracks, added);
    }
    struct kg_track *track = &tracks->items[*(const size_t *)*slot];

    memmove(track->tries + 1, track->tries, sizeof track->tries - sizeof *track->tries);
    track->tries[0] = of->values[KG_TIME_SECONDS];
    track->timed.runs += track->timed.runs < KG_MAX_TRIES;
    track->own_error = standard_error(of->values[KG_NOISE_PERCENT], of->samples);
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_run_and_time(const void *left, const void *right)
{
    const struct source *a = *(struct source *const *)left, *b = *(struct source *const *)right;
    int order = compare(a->run, b->run);

    order = order ? order : compare(a->time, b->time);
    return order ? order : compare(a->index, b->index);
}

static int by_place(const void *left, const void *right)
{
    const struct source *a = (*(struct occasion *const *)left)->first,
                        *b = (*(struct occasion *const *)right)->first;
    int order = compare(a->place, b->place);

    order = order ? order : compare(a->time, b->time);
    return order ? order : by_run_and_time(&a, &b);
}

/* Gives each source its occasion, and counts those. */
static size_t rank_occasions(const struct testbed *testbed, struct kg_arena *arena)
{
    size_t count = testbed->sources.count;
    struct source **sources =
        kg_arena_copy(arena, testbed->sources.items, count * sizeof(struct source *));
    KG_VECTOR(struct occasion *) occasions = { 0 };
    struct kg_map last_occasions = { 0 };
    struct occasion *current = NULL;

    kg_arena_sort(sources, count, sizeof(struct source *), by_run_and_time);
    for (size_t i = 0; i < count; i++) {
        struct source *source = sources[i];
        void **last =
            kg_map_slot(&last_occasions, arena, &source->first_series, sizeof source->first_series);
        if (!current || *last == current || source->run != current->first->run ||
            source->time - current->first->time > SECONDS_IN_OCCASION ||
            !kg_text_equal(source->commit, current->first->commit)) {
            current = kg_arena_copy(arena, &(struct occasion){ source, 0 }, sizeof *current);
            KG_PUSH(arena, &occasions, current);
        }
        *last = source->occasion = current;
    }
    kg_arena_sort(occasions.items, occasions.count, sizeof(struct occasion *), by_place);
    for (size_t i = 0; i < occasions.count; i++)
        occasions.items[i]->rank = (uint32_t)i;
    return occasions.count;
}

/* An insertion sort, since only a repeated old job is out of order. */
static void order_history(const struct testbed *testbed, struct kg_track *track)
{
    for (size_t i = 0; i < track->count; i++) {
        struct kg_past_value value = track->history[i];
        size_t at = i;
        value.occasion = testbed->sources.items[value.occasion]->occasion->rank;
        for (; at > 0 && track->history[at - 1].occasion > value.occasion; at--)
            track->history[at] = track->history[at - 1];
        track->history[at] = value;
    }
}

struct kg_testbed_tracks kg_store_gather_tracks(struct kg_store *store,
                                                const struct kg_queued *request,
                                                const struct kg_run *run,
                                                const struct kg_result_files *files,
                                                struct kg_arena *arena)
{
    struct gathering gathering = { store, request, run, files, .arena = arena };
    struct kg_testbed_tracks all = { 0 };

    for (const struct kg_result_file *file = files->items; file < files->items + files->count;
         file++) {
        /* An upload may hold the results of the branch's earlier commits too. */
        if (!request->run.commit && file->commit && !kg_text_equal(file->commit, run->commit))
            continue;
        for (size_t i = 0; i < file->measurements.count; i++) {
            double seconds = file->measurements.items[i].values[KG_TIME_SECONDS];
            if (seconds > 0 && isfinite(seconds))
                take(&gathering, &file->measurements.items[i]);
        }
    }
    for (size_t i = 0; i < gathering.testbeds.count; i++) {
        struct testbed *testbed = &gathering.testbeds.items[i];
        testbed->tracks.occasions = rank_occasions(testbed, arena);
        for (size_t j = 0; j < testbed->tracks.count; j++)
            order_history(testbed, &testbed->tracks.items[j]);
        KG_PUSH(arena, &all, testbed->tracks);
    }
    kg_buffer_free(&gathering.key);
    return all;
}
