#include "server/store/trends/base_history.h"

#include <math.h>
#include <string.h>

#include "server/store/trends/private.h"
#include "validators/engine/compare/times.h"

/* This bounds the search of a series whose points are nearly all passed over. */
enum { MOST_POINTS_READ = 1000 };

#define OF_INCLUDED_RUN " AND NOT (SELECT excluded FROM run WHERE run.id = result.run)"

/* A result file of the base branch. */
struct base_file {
    int64_t run, time;
    /* When its commit was first measured. History is in this order, so that a repeated job of an
     * old commit moves nothing. */
    int64_t commit_time;
    const char *commit;
    int64_t first_series; /* tells a later night of one file from another file of the same night */
    uint32_t index;
    int64_t latest_for; /* how many of the run's series have their latest point in it */
    int64_t last_time;  /* where the history of its benchmark ends */
    struct base_run *base_run;
};

/* The files that one machine wrote in one go. */
struct base_run {
    const struct base_file *first;
    uint32_t rank;
    int64_t latest_for;
};

/* An earlier result of the run's own commit. */
struct repeat {
    int64_t result, run, time;
};

/* Where the series of one benchmark on one testbed are to be found. */
struct benchmark {
    size_t testbed;
    int64_t base, own;                   /* its id on the base branch and on the run's, or 0 */
    int64_t last_time, last_commit_time; /* later points are no ancestors of the run */
    KG_VECTOR(struct repeat) repeats;    /* newest first */
};

struct testbed {
    struct kg_testbed_times times;
    KG_VECTOR(struct base_file *) base_files;
};

struct gathering {
    struct kg_store *store;
    const struct kg_queued *request;
    const struct kg_run *run;
    const struct kg_result_files *files;
    struct kg_arena *arena;
    struct kg_buffer key;
    struct kg_map testbed_by_name, benchmarks, series_by_name, base_files;
    KG_VECTOR(struct testbed) testbeds;
    /* The files of the last series, by age. The next series usually has the same. */
    struct {
        int64_t result;
        struct base_file *base_file;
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
static void bound_history(const struct gathering *gathering, struct benchmark *benchmark)
{
    struct kg_store *store = gathering->store;
    const struct kg_run *run = gathering->run;
    struct kg_query row = KG_QUERY(store,
                                   "SELECT min(time), max(time) FROM result"
                                   " WHERE benchmark = ? AND commit_id = ?" OF_INCLUDED_RUN,
                                   INT(benchmark->base), TEXT(run->base_commit));

    while (kg_sql_next(&row)) {
        benchmark->last_commit_time = kg_sql_time(&row);
        benchmark->last_time = kg_sql_time(&row);
    }
    if (benchmark->last_commit_time == KG_NO_TIME)
        benchmark->last_time = benchmark->last_commit_time =
            KG_SELECT_INT(store,
                          "SELECT 1 FROM trend WHERE benchmark = ? AND time <= ? AND NOT excluded"
                          " LIMIT 1 OFFSET ?",
                          INT(benchmark->base), INT(run->time), INT(KG_FEWEST_FOR_SCATTER - 1))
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

static void find_repeats(const struct gathering *gathering, struct benchmark *benchmark)
{
    struct kg_query row =
        KG_QUERY(gathering->store,
                 "SELECT id, run, time, digest FROM result WHERE benchmark = ?"
                 " AND commit_id = ? ORDER BY time DESC, id DESC LIMIT ?",
                 INT(benchmark->own), TEXT(gathering->run->commit), INT(MOST_POINTS_READ));

    while (kg_sql_next(&row)) {
        struct repeat repeat = { .result = kg_sql_int(&row) };
        size_t size;
        repeat.run = kg_sql_int(&row);
        repeat.time = kg_sql_int(&row);
        const void *digest = kg_sql_blob(&row, &size);
        if (size == KG_SHA256_BYTES && !is_sent_again(gathering, digest, repeat.time))
            KG_PUSH(gathering->arena, &benchmark->repeats, repeat);
    }
}

static size_t testbed_of(struct gathering *gathering, const struct kg_measurement *of)
{
    void **slot = slot_for(gathering, &gathering->testbed_by_name, of, 1);

    if (!*slot) {
        *slot = kg_arena_copy(gathering->arena, &gathering->testbeds.count, sizeof(size_t));
        KG_PUSH(gathering->arena, &gathering->testbeds,
                (struct testbed){ .times.name = of->testbed });
    }
    return *(const size_t *)*slot;
}

static const struct benchmark *benchmark_of(struct gathering *gathering,
                                            const struct kg_measurement *of)
{
    void **slot = slot_for(gathering, &gathering->benchmarks, of, 2);

    if (!*slot) {
        struct benchmark benchmark = { .testbed = testbed_of(gathering, of) };
        benchmark.base = benchmark_on(gathering, gathering->run->base, of);
        benchmark.own = benchmark_on(gathering, gathering->run->branch, of);
        bound_history(gathering, &benchmark);
        find_repeats(gathering, &benchmark);
        *slot = kg_arena_copy(gathering->arena, &benchmark, sizeof benchmark);
    }
    return *slot;
}

static struct base_file *read_base_file(struct gathering *gathering,
                                        const struct benchmark *benchmark, int64_t result,
                                        int64_t series)
{
    struct testbed *testbed = &gathering->testbeds.items[benchmark->testbed];
    struct base_file base_file = { .first_series = series,
                                   .last_time = benchmark->last_time,
                                   .index = (uint32_t)testbed->base_files.count };
    struct kg_query row = KG_QUERY(
        gathering->store,
        "SELECT run, time, commit_id, coalesce((SELECT min(time) FROM result WHERE benchmark ="
        " own.benchmark AND commit_id = own.commit_id" OF_INCLUDED_RUN
        "), time) FROM result AS own WHERE id = ?",
        INT(result));

    while (kg_sql_next(&row)) {
        base_file.run = kg_sql_int(&row);
        base_file.time = kg_sql_int(&row);
        base_file.commit = kg_sql_text(&row, gathering->arena);
        base_file.commit_time = kg_sql_int(&row);
    }
    if (base_file.commit_time > benchmark->last_commit_time)
        return NULL;
    KG_PUSH(gathering->arena, &testbed->base_files,
            kg_arena_copy(gathering->arena, &base_file, sizeof base_file));
    return testbed->base_files.items[base_file.index];
}

/* Gives NULL for a result that is no part of the history. `age` counts the series' points so far.
 */
static struct base_file *base_file_of(struct gathering *gathering,
                                      const struct benchmark *benchmark, int64_t result,
                                      int64_t series, size_t age)
{
    if (gathering->recent[age].result != result) {
        void **slot = kg_map_slot(&gathering->base_files, gathering->arena, &result, sizeof result);
        if (!*slot) {
            struct base_file *base_file = read_base_file(gathering, benchmark, result, series);
            *slot = kg_arena_copy(gathering->arena, &base_file, sizeof(struct base_file *));
        }
        gathering->recent[age].result = result;
        gathering->recent[age].base_file = *(struct base_file **)*slot;
    }
    return gathering->recent[age].base_file;
}

static void read_latest_point(struct gathering *gathering, const struct base_file *file,
                              struct kg_series_times *series)
{
    struct kg_query row =
        KG_QUERY(gathering->store,
                 "SELECT noise_percent, samples, (SELECT name FROM kernel WHERE id = kernel)"
                 " FROM measurement WHERE series = ? AND time = ? AND run = ?",
                 INT(series->timed.base_series), INT(file->time), INT(file->run));

    while (kg_sql_next(&row)) {
        double noise = kg_sql_real(&row);
        series->base_error = kg_time_judge_error(noise, kg_sql_int(&row));
        series->timed.kernel_before = kg_sql_text(&row, gathering->arena);
    }
}

/* Until order_history, each value's `base_run` holds the index of its file. */
static void read_history(struct gathering *gathering, const struct benchmark *benchmark,
                         struct kg_series_times *series)
{
    int64_t id = series->timed.base_series;
    struct kg_past_value values[KG_JUDGED_HISTORY], *oldest = values + KG_COUNT(values);
    struct base_file *latest = NULL;
    struct kg_query row =
        KG_QUERY(gathering->store,
                 "SELECT result, time_seconds FROM measurement"
                 " WHERE series = ? AND time <= ? AND NOT excluded ORDER BY time DESC, run DESC",
                 INT(id), INT(benchmark->last_time));

    for (size_t read = 0; read < MOST_POINTS_READ && oldest > values && kg_sql_next(&row); read++) {
        struct base_file *base_file =
            base_file_of(gathering, benchmark, kg_sql_int(&row), id, series->count);
        double seconds = kg_sql_real(&row);
        if (!base_file || !(seconds > 0 && isfinite(seconds)))
            continue;
        *--oldest = (struct kg_past_value){ (float)log(seconds), base_file->index };
        if (series->count++ == 0)
            latest = base_file;
    }
    kg_sql_close(&row);
    if (latest && (series->count < KG_FEWEST_FOR_SCATTER || series->timed.kernel_after))
        read_latest_point(gathering, latest, series);
    if (latest)
        latest->latest_for++;
    series->history = kg_arena_copy(gathering->arena, oldest, series->count * sizeof *oldest);
}

static void add_repeat(struct kg_series_times *series, double seconds)
{
    if (series->timed.runs < KG_MAX_REPEATS && seconds > 0 && isfinite(seconds))
        series->repeats[series->timed.runs++] = seconds;
}

static void read_repeats(struct kg_store *store, const struct benchmark *benchmark,
                         const struct kg_measurement *of, struct kg_series_times *series)
{
    int64_t id = benchmark->repeats.count ? series_in(store, benchmark->own, of) : 0;

    for (size_t i = 0; id && i < benchmark->repeats.count && series->timed.runs < KG_MAX_REPEATS;
         i++) {
        const struct repeat *repeat = &benchmark->repeats.items[i];
        struct kg_query row =
            KG_QUERY(store,
                     "SELECT time_seconds FROM measurement WHERE series = ?"
                     " AND time = ? AND run = ? AND result = ? AND NOT excluded",
                     INT(id), INT(repeat->time), INT(repeat->run), INT(repeat->result));
        while (kg_sql_next(&row))
            add_repeat(series, kg_sql_real(&row));
    }
}

/* A series that is in several of the run's files has a repeat from each, ahead of the earlier
 * runs'.
 */
static void add_measurement(struct gathering *gathering, const struct kg_measurement *of)
{
    const struct benchmark *benchmark = benchmark_of(gathering, of);
    struct kg_testbed_times *testbed = &gathering->testbeds.items[benchmark->testbed].times;
    void **slot = slot_for(gathering, &gathering->series_by_name, of, 4);

    if (!*slot) {
        struct kg_series_times added = {
            .timed = { of->testbed, of->benchmark, of->variant, of->specialization,
                       series_in(gathering->store, benchmark->base, of) }
        };
        added.timed.kernel_after = of->kernel;
        read_history(gathering, benchmark, &added);
        read_repeats(gathering->store, benchmark, of, &added);
        *slot = kg_arena_copy(gathering->arena, &testbed->count, sizeof testbed->count);
        KG_PUSH(gathering->arena, testbed, added);
    }
    kg_series_times_add(&testbed->items[*(const size_t *)*slot], of);
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_run_and_time(const void *left, const void *right)
{
    const struct base_file *a = *(struct base_file *const *)left,
                           *b = *(struct base_file *const *)right;
    int order = compare(a->run, b->run);

    order = order ? order : compare(a->time, b->time);
    return order ? order : compare(a->index, b->index);
}

static int by_commit_time(const void *left, const void *right)
{
    const struct base_file *a = (*(struct base_run *const *)left)->first,
                           *b = (*(struct base_run *const *)right)->first;
    int order = compare(a->commit_time, b->commit_time);

    order = order ? order : compare(a->time, b->time);
    return order ? order : by_run_and_time(&a, &b);
}

/* Gives each file its base run, and returns how many of those there are. */
static size_t rank_base_runs(const struct testbed *testbed, struct kg_arena *arena)
{
    size_t count = testbed->base_files.count;
    struct base_file **base_files =
        kg_arena_copy(arena, testbed->base_files.items, count * sizeof(struct base_file *));
    KG_VECTOR(struct base_run *) base_runs = { 0 };
    struct kg_map last_base_runs = { 0 };
    struct base_run *current = NULL;

    kg_arena_sort(base_files, count, sizeof(struct base_file *), by_run_and_time);
    for (size_t i = 0; i < count; i++) {
        struct base_file *base_file = base_files[i];
        void **last = kg_map_slot(&last_base_runs, arena, &base_file->first_series,
                                  sizeof base_file->first_series);
        if (!current || *last == current || base_file->run != current->first->run ||
            base_file->time - current->first->time > KG_NIGHT ||
            !kg_text_equal(base_file->commit, current->first->commit)) {
            current =
                kg_arena_copy(arena, &(struct base_run){ .first = base_file }, sizeof *current);
            KG_PUSH(arena, &base_runs, current);
        }
        current->latest_for += base_file->latest_for;
        *last = base_file->base_run = current;
    }
    kg_arena_sort(base_runs.items, base_runs.count, sizeof(struct base_run *), by_commit_time);
    for (size_t i = 0; i < base_runs.count; i++)
        base_runs.items[i]->rank = (uint32_t)i;
    return base_runs.count;
}

/* This is an insertion sort, since only a repeated old job is out of order. */
static void order_history(const struct testbed *testbed, struct kg_series_times *series)
{
    for (size_t i = 0; i < series->count; i++) {
        struct kg_past_value value = series->history[i];
        size_t at = i;
        value.base_run = testbed->base_files.items[value.base_run]->base_run->rank;
        for (; at > 0 && series->history[at - 1].base_run > value.base_run; at--)
            series->history[at] = series->history[at - 1];
        series->history[at] = value;
    }
}

#define OF_BASE_RUN                                                                                \
    " WHERE t.run = ?1 AND abs(t.time - ?2) <= ?3 AND NOT t.excluded AND b.branch = ?4"            \
    " AND b.testbed = ?5"

/* Adds the series that a base run was the last to measure, and that the run lacks. */
static void find_missing_of(struct gathering *gathering, const struct base_run *base_run,
                            struct kg_testbed_times *times)
{
    const struct base_file *first = base_run->first;
    int64_t total = KG_SELECT_INT(gathering->store,
                                  "SELECT sum(total) FROM trend AS t CROSS JOIN benchmark AS b ON "
                                  "b.id = t.benchmark" OF_BASE_RUN,
                                  INT(first->run), INT(first->time), INT(KG_NIGHT),
                                  TEXT(gathering->run->base), TEXT(times->name));

    if (total == base_run->latest_for)
        return;
    struct kg_query row = KG_QUERY(
        gathering->store,
        "SELECT b.name, variant, specialization FROM trend AS t"
        " CROSS JOIN benchmark AS b ON b.id = t.benchmark CROSS JOIN series AS s ON s.benchmark = "
        "b.id"
        " CROSS JOIN measurement AS m ON m.series = s.id AND m.time = t.time AND m.run = "
        "t.run" OF_BASE_RUN
        " AND NOT m.excluded AND time_seconds AND NOT EXISTS (SELECT 1 FROM measurement"
        "  WHERE series = s.id AND (time, run) > (m.time, m.run) AND time <= ?6 AND NOT excluded)"
        " ORDER BY s.id",
        INT(first->run), INT(first->time), INT(KG_NIGHT), TEXT(gathering->run->base),
        TEXT(times->name), INT(first->last_time));
    while (kg_sql_next(&row)) {
        struct kg_measurement of = { times->name, .benchmark = kg_sql_text(&row, NULL) };
        of.variant = kg_sql_text(&row, NULL);
        of.specialization = kg_sql_text(&row, NULL);
        void **slot = slot_for(gathering, &gathering->series_by_name, &of, 4);
        if (!*slot)
            KG_PUSH(gathering->arena, &times->missing, kg_measurement_name(&of, gathering->arena));
        *slot = gathering;
    }
}

/* Only the base runs that last measured one of the run's series count, so that a shard does not
 * miss another's. */
static void find_missing(struct gathering *gathering, struct testbed *testbed)
{
    for (size_t i = 0; i < testbed->base_files.count; i++) {
        const struct base_file *file = testbed->base_files.items[i];
        if (file->base_run->first == file && file->base_run->latest_for)
            find_missing_of(gathering, file->base_run, &testbed->times);
    }
}

struct kg_testbeds_times kg_store_gather_times(struct kg_store *store,
                                               const struct kg_queued *request,
                                               const struct kg_run *run,
                                               const struct kg_result_files *files,
                                               struct kg_arena *arena)
{
    struct gathering gathering = { store, request, run, files, .arena = arena };
    struct kg_testbeds_times all = { 0 };

    for (const struct kg_result_file *file = files->items; file < files->items + files->count;
         file++) {
        /* An upload may hold the results of the branch's earlier commits too. */
        if (!request->run.commit && file->commit && !kg_text_equal(file->commit, run->commit))
            continue;
        for (size_t i = 0; i < file->measurements.count; i++) {
            double seconds = file->measurements.items[i].values[KG_TIME_SECONDS];
            if (seconds > 0 && isfinite(seconds))
                add_measurement(&gathering, &file->measurements.items[i]);
        }
    }
    for (size_t i = 0; i < gathering.testbeds.count; i++) {
        struct testbed *testbed = &gathering.testbeds.items[i];
        testbed->times.base_runs = rank_base_runs(testbed, arena);
        for (size_t j = 0; j < testbed->times.count; j++)
            order_history(testbed, &testbed->times.items[j]);
        find_missing(&gathering, testbed);
        KG_PUSH(arena, &all, testbed->times);
    }
    kg_buffer_free(&gathering.key);
    return all;
}
