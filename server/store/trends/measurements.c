#include "server/store/trends/measurements.h"

#include <math.h>
#include <string.h>

#include "server/store/db/sql.h"
#include "server/store/trends/series.h"
#include "validators/base/statistics.h"

/* When a series is due: after twice its longest recent gap, but no sooner than this. A new one
 * has shown no rhythm yet, so it gets a weekend. */
enum { LEAST_PATIENCE = 3600, FIRST_PATIENCE = 3 * 86400, POINTS_FOR_RHYTHM = 5 };

/* What one run gives to one benchmark for one time: a row of the trend table. */
struct batch {
    int64_t benchmark, time, first_result;
    int64_t noisy, total;
    KG_VECTOR(double) noise;
};

/* What one file gives to one benchmark under one threshold: a row of the result table. With no
 * batch, the benchmark has that file already. */
struct source {
    int64_t result;
    struct batch *batch;
};

struct arrival {
    int64_t series;
    const struct source *source;
    const struct kg_measurement *measurement;
};

struct intake {
    struct kg_store *store;
    const struct kg_queued *request;
    const struct kg_run *run;
    struct kg_arena arena;
    int64_t last_result; /* before the file that is being taken */
    struct kg_buffer key;
    struct kg_map series, batches_by_key;
    KG_VECTOR(struct batch *) batches;
    KG_VECTOR(struct arrival) arrivals;
    KG_VECTOR(int64_t) known_results; /* of the files that had been sent before */
};

void kg_store_refresh_series(struct kg_store *store, int64_t series, int64_t added)
{
    struct kg_arena arena = { 0 };
    struct kg_span span = kg_span_last(KG_RECENT_POINTS);
    struct kg_samples recent = kg_store_list_samples(store, series, &span, &arena);
    int64_t patience = recent.count < POINTS_FOR_RHYTHM ? FIRST_PATIENCE : LEAST_PATIENCE;
    double noise[KG_RECENT_POINTS];
    size_t measured = 0;

    for (size_t i = 0; i < recent.count; i++) {
        const struct kg_sample *sample = &recent.items[i];
        if (i > 0 && 2 * (sample->time - sample[-1].time) > patience)
            patience = 2 * (sample->time - sample[-1].time);
        if (!isnan(sample->values[KG_NOISE_PERCENT]))
            noise[measured++] = sample->values[KG_NOISE_PERCENT];
    }
    KG_EXECUTE(store,
               "UPDATE series SET points = points + ?, median_noise = ?, due = ?,"
               " revision = revision + 1 WHERE id = ?",
               INT(added), REAL(kg_statistics_median(noise, measured)),
               TIME(recent.count ? recent.items[recent.count - 1].time + patience : KG_NO_TIME),
               INT(series));
    kg_arena_free(&arena);
}

void kg_store_refresh_benchmark(struct kg_store *store, int64_t benchmark)
{
    KG_EXECUTE(store,
               "UPDATE benchmark SET last_time = (SELECT time FROM trend"
               "  WHERE benchmark = ?1 AND NOT excluded ORDER BY time DESC) WHERE id = ?1",
               INT(benchmark));
}

/* The id of the row that `select` finds, else of the one that `insert` adds. */
static int64_t row_for(struct kg_store *store, const char *select, const char *insert,
                       const struct kg_value *values)
{
    int64_t id = kg_sql_select_int(store, select, values);
    return id ? id : kg_sql_insert(store, insert, values);
}

static int64_t environment_of(struct kg_store *store, const struct kg_result_file *file)
{
    struct kg_value values[KG_ATTRIBUTES + 1] = { 0 };

    for (size_t i = 0; i < KG_ATTRIBUTES; i++)
        values[i] = TEXT(file->attributes[i] ? file->attributes[i] : "");
    return row_for(store,
                   "SELECT id FROM environment WHERE host = ? AND architecture = ? AND pci_id = ?"
                   " AND runtime = ? AND driver = ? AND compiler = ?",
                   "INSERT INTO environment (host, architecture, pci_id, runtime, driver, compiler)"
                   " VALUES (?, ?, ?, ?, ?, ?)",
                   values);
}

static struct batch *batch_for(struct intake *intake, int64_t benchmark, int64_t time,
                               int64_t result)
{
    const int64_t key[] = { benchmark, time };
    void **slot = kg_map_slot(&intake->batches_by_key, &intake->arena, key, sizeof key);

    if (!*slot) {
        struct batch batch = { .benchmark = benchmark, .time = time, .first_result = result };
        *slot = kg_arena_copy(&intake->arena, &batch, sizeof batch);
        KG_PUSH(&intake->arena, &intake->batches, *slot);
    }
    return *slot;
}

static struct source add_source(struct intake *intake, const struct kg_result_file *file,
                                const struct kg_measurement *measurement)
{
    const struct kg_queued *request = intake->request;
    const struct kg_run *run = intake->run;
    const char *branch = !request->branch_given && file->branch ? file->branch : run->branch;
    /* Not the run's commit, which may be that of another night's file. */
    const char *commit = request->run.commit ? request->run.commit : file->commit;
    int64_t time = !request->time_given && file->time != KG_NO_TIME ? file->time : run->time;
    int64_t benchmark = row_for(
        intake->store,
        "SELECT id FROM benchmark WHERE project = ? AND branch = ? AND testbed = ? AND name = ?",
        "INSERT INTO benchmark (project, branch, testbed, name) VALUES (?, ?, ?, ?)",
        KG_VALUES(TEXT(run->project), TEXT(branch), TEXT(measurement->testbed),
                  TEXT(measurement->benchmark)));

    int64_t known =
        KG_SELECT_INT(intake->store,
                      "SELECT id FROM result WHERE benchmark = ? AND digest = ?"
                      " AND time BETWEEN ? AND ? AND id <= ? ORDER BY time DESC",
                      INT(benchmark), BLOB(file->digest, sizeof file->digest),
                      INT(request->time_given ? time : INT64_MIN),
                      INT(request->time_given ? time : INT64_MAX), INT(intake->last_result));
    if (known) {
        KG_PUSH(&intake->arena, &intake->known_results, known);
        return (struct source){ 0 };
    }
    int64_t environment = environment_of(intake->store, file);
    int64_t result =
        KG_INSERT(intake->store,
                  "INSERT INTO result (run, benchmark, digest, time, commit_id, format, threshold,"
                  " environment) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                  INT(run->id), INT(benchmark), BLOB(file->digest, sizeof file->digest), INT(time),
                  TEXT(commit), TEXT(file->format), REAL(measurement->threshold), INT(environment));
    return (struct source){ result, batch_for(intake, benchmark, time, result) };
}

static void **slot_for(struct intake *intake, struct kg_map *map, int64_t id, const char *first,
                       const char *second)
{
    intake->key.length = 0;
    kg_buffer_append(&intake->key, &id, sizeof id);
    kg_buffer_append(&intake->key, first, strlen(first) + 1);
    kg_buffer_puts(&intake->key, second);
    return kg_map_slot(map, &intake->arena, intake->key.data, intake->key.length);
}

static int64_t series_of(struct intake *intake, int64_t benchmark, const struct kg_measurement *of)
{
    void **slot = slot_for(intake, &intake->series, benchmark, of->variant, of->specialization);

    if (!*slot) {
        int64_t id = row_for(
            intake->store,
            "SELECT id FROM series WHERE benchmark = ? AND variant = ? AND specialization = ?",
            "INSERT INTO series (benchmark, variant, specialization) VALUES (?, ?, ?)",
            KG_VALUES(INT(benchmark), TEXT(of->variant), TEXT(of->specialization)));
        *slot = kg_arena_copy(&intake->arena, &id, sizeof id);
    }
    return *(const int64_t *)*slot;
}

static void take_file(struct intake *intake, const struct kg_result_file *file)
{
    struct kg_map sources = { 0 };

    intake->last_result = KG_SELECT_INT(intake->store, "SELECT max(id) FROM result", { 0 });
    for (size_t i = 0; i < file->measurements.count; i++) {
        const struct kg_measurement *measurement = &file->measurements.items[i];
        int64_t threshold_bits;
        memcpy(&threshold_bits, &measurement->threshold, sizeof threshold_bits);
        void **slot = slot_for(intake, &sources, threshold_bits, measurement->testbed,
                               measurement->benchmark);
        if (!*slot) {
            struct source added = add_source(intake, file, measurement);
            *slot = kg_arena_copy(&intake->arena, &added, sizeof added);
        }
        const struct source *source = *slot;
        if (!source->batch)
            continue;
        int64_t series = series_of(intake, source->batch->benchmark, measurement);
        KG_PUSH(&intake->arena, &intake->arrivals, (struct arrival){ series, source, measurement });
    }
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int in_key_order(const void *left, const void *right)
{
    const struct arrival *a = left, *b = right;
    int order = compare(a->series, b->series);

    order = order ? order : compare(a->source->batch->time, b->source->batch->time);
    order = order ? order : compare(a->source->result, b->source->result);
    return order ? order : (a->measurement > b->measurement) - (a->measurement < b->measurement);
}

/* False if the run has given the series a measurement for that time already. */
static bool insert(struct intake *intake, const struct arrival *arrival)
{
    const struct kg_measurement *measurement = arrival->measurement;
    const double *values = measurement->values;
    struct batch *batch = arrival->source->batch;

    if (!KG_EXECUTE(intake->store,
                    "INSERT INTO measurement VALUES (?, ?, ?, ?, false, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                    " ON CONFLICT DO NOTHING",
                    INT(arrival->series), INT(batch->time), INT(intake->run->id),
                    INT(arrival->source->result), REAL(values[KG_NOISE_PERCENT]),
                    REAL(values[KG_TIME_SECONDS]), REAL(values[KG_BYTES_PER_SECOND]),
                    REAL(values[KG_ITEMS_PER_SECOND]), ID(measurement->samples),
                    INT(measurement->noisy), INT(measurement->timed_out),
                    REAL(measurement->start_celsius), REAL(measurement->end_celsius)))
        return false;
    batch->total++;
    batch->noisy += measurement->noisy;
    if (!isnan(values[KG_NOISE_PERCENT]))
        KG_PUSH(&intake->arena, &batch->noise, values[KG_NOISE_PERCENT]);
    return true;
}

/* In key order, so that a backfill writes each page once. */
static void insert_arrivals(struct intake *intake)
{
    int64_t added = 0;

    KG_SORT(&intake->arrivals, in_key_order);
    for (size_t i = 0; i < intake->arrivals.count; i++) {
        const struct arrival *arrival = &intake->arrivals.items[i];
        added += insert(intake, arrival);
        if (i + 1 == intake->arrivals.count || arrival[1].series != arrival->series) {
            kg_store_refresh_series(intake->store, arrival->series, added);
            added = 0;
        }
    }
}

static void insert_trend(struct intake *intake, struct batch *batch)
{
    struct kg_spread noise = kg_statistics_spread(batch->noise.items, batch->noise.count);

    KG_EXECUTE(intake->store,
               "INSERT INTO trend (benchmark, time, run, result, excluded, noisy, total, mean,"
               " median, max) VALUES (?, ?, ?, ?, false, ?, ?, ?, ?, ?)",
               INT(batch->benchmark), INT(batch->time), INT(intake->run->id),
               INT(batch->first_result), INT(batch->noisy), INT(batch->total), REAL(noise.mean),
               REAL(noise.median), REAL(noise.max));
    kg_store_refresh_benchmark(intake->store, batch->benchmark);
}

/* A run that brings something new stands for that alone, so that one which sends the whole of a
 * growing folder does not take the past with it. */
static void note_resends(struct intake *intake)
{
    for (size_t i = 0; i < intake->known_results.count && !intake->batches.count; i++)
        KG_EXECUTE(intake->store,
                   "INSERT OR IGNORE INTO resend SELECT same.id, ? FROM result AS known"
                   " CROSS JOIN result AS same USING (benchmark, digest, time) WHERE known.id = ?",
                   INT(intake->run->id), INT(intake->known_results.items[i]));
}

void kg_store_add_measurements(struct kg_store *store, const struct kg_queued *request,
                               const struct kg_run *run, const struct kg_result_files *files)
{
    struct intake intake = { .store = store, .request = request, .run = run };

    for (size_t i = 0; i < files->count; i++)
        take_file(&intake, &files->items[i]);
    insert_arrivals(&intake);
    for (size_t i = 0; i < intake.batches.count; i++)
        insert_trend(&intake, intake.batches.items[i]);
    note_resends(&intake);
    kg_buffer_free(&intake.key);
    kg_arena_free(&intake.arena);
}
