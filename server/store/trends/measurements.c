#include "server/store/trends/measurements.h"

#include <math.h>
#include <string.h>

#include "server/store/trends/private.h"
#include "validators/base/statistics.h"

/* A series is due again after twice its longest recent gap, and no sooner than an hour. A new one
 * has shown no interval yet, so it gets a weekend. */
enum { LEAST_GRACE = 3600, FIRST_GRACE = 3 * 86400, POINTS_FOR_INTERVAL = 5 };

/* What one run gives to one benchmark for one time: a row of the trend table. */
struct trend_row {
    int64_t benchmark, time, first_result;
    int64_t noisy, total;
    KG_VECTOR(double) noise;
};

/* What one file gives to one benchmark under one threshold: a row of the result table. With no
 * trend row, the benchmark has that file already. */
struct result_row {
    int64_t id;
    struct trend_row *trend;
};

struct new_point {
    int64_t series;
    const struct result_row *result;
    const struct kg_measurement *measurement;
};

struct insertion {
    struct kg_store *store;
    const struct kg_queued *request;
    const struct kg_run *run;
    struct kg_arena arena;
    int64_t last_result; /* before the file that is being taken */
    struct kg_buffer key;
    struct kg_map series, trend_rows_by_key;
    KG_VECTOR(struct trend_row *) trend_rows;
    KG_VECTOR(struct new_point) points;
    KG_VECTOR(int64_t) known_results; /* of the files that had been sent before */
};

void kg_store_refresh_series(struct kg_store *store, int64_t series, int64_t added)
{
    struct kg_arena arena = { 0 };
    struct kg_span span = kg_span_last(KG_RECENT_POINTS);
    struct kg_samples recent = kg_store_list_samples(store, series, &span, &arena);
    int64_t grace = recent.count < POINTS_FOR_INTERVAL ? FIRST_GRACE : LEAST_GRACE;
    double noise[KG_RECENT_POINTS], times[KG_RECENT_POINTS];
    size_t measured = 0, timed = 0;

    for (size_t i = 0; i < recent.count; i++) {
        const struct kg_sample *sample = &recent.items[i];
        if (i > 0 && 2 * (sample->time - sample[-1].time) > grace)
            grace = 2 * (sample->time - sample[-1].time);
        if (!isnan(sample->values[KG_NOISE_PERCENT]))
            noise[measured++] = sample->values[KG_NOISE_PERCENT];
        if (!isnan(sample->values[KG_TIME_SECONDS]))
            times[timed++] = sample->values[KG_TIME_SECONDS];
    }
    double change = timed > 1 ? times[timed - 1] / kg_statistics_median(times, timed - 1) : NAN;
    KG_EXECUTE(store,
               "UPDATE series SET points = points + ?, median_noise = ?, time_change = ?, due = ?,"
               " revision = revision + 1 WHERE id = ?",
               INT(added), REAL(kg_statistics_median(noise, measured)),
               REAL(isfinite(change) ? change : NAN),
               TIME(recent.count ? recent.items[recent.count - 1].time + grace : KG_NO_TIME),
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
    struct kg_value values[KG_KERNEL + 1] = { 0 };

    for (size_t i = 0; i < KG_KERNEL; i++)
        values[i] = TEXT(file->attributes[i] ? file->attributes[i] : "");
    return row_for(store,
                   "SELECT id FROM environment WHERE host = ? AND architecture = ? AND pci_id = ?"
                   " AND runtime = ? AND driver = ? AND compiler = ? AND library = ?",
                   "INSERT INTO environment (host, architecture, pci_id, runtime, driver, compiler,"
                   " library) VALUES (?, ?, ?, ?, ?, ?, ?)",
                   values);
}

static struct trend_row *trend_row_for(struct insertion *insertion, int64_t benchmark, int64_t time,
                                       int64_t result)
{
    const int64_t key[] = { benchmark, time };
    void **slot = kg_map_slot(&insertion->trend_rows_by_key, &insertion->arena, key, sizeof key);

    if (!*slot) {
        struct trend_row trend = { .benchmark = benchmark, .time = time, .first_result = result };
        *slot = kg_arena_copy(&insertion->arena, &trend, sizeof trend);
        KG_PUSH(&insertion->arena, &insertion->trend_rows, *slot);
    }
    return *slot;
}

static struct result_row add_result(struct insertion *insertion, const struct kg_result_file *file,
                                    const struct kg_measurement *measurement)
{
    const struct kg_queued *request = insertion->request;
    const struct kg_run *run = insertion->run;
    const char *branch = !request->branch_given && file->branch ? file->branch : run->branch;
    /* Not the run's commit, which may be that of another night's file. */
    const char *commit = request->run.commit ? request->run.commit : file->commit;
    int64_t time = !request->time_given && file->time != KG_NO_TIME ? file->time : run->time;
    int64_t benchmark = row_for(
        insertion->store,
        "SELECT id FROM benchmark WHERE project = ? AND branch = ? AND testbed = ? AND name = ?",
        "INSERT INTO benchmark (project, branch, testbed, name) VALUES (?, ?, ?, ?)",
        KG_VALUES(TEXT(run->project), TEXT(branch), TEXT(measurement->testbed),
                  TEXT(measurement->benchmark)));

    KG_EXECUTE(insertion->store,
               "UPDATE benchmark SET counts_flops = ?1 WHERE id = ?2 AND counts_flops != ?1",
               INT(file->counts_flops), INT(benchmark));
    int64_t known =
        KG_SELECT_INT(insertion->store,
                      "SELECT id FROM result WHERE benchmark = ? AND digest = ?"
                      " AND time BETWEEN ? AND ? AND id <= ? ORDER BY time DESC",
                      INT(benchmark), BLOB(file->digest, sizeof file->digest),
                      INT(request->time_given ? time : INT64_MIN),
                      INT(request->time_given ? time : INT64_MAX), INT(insertion->last_result));
    if (known) {
        KG_PUSH(&insertion->arena, &insertion->known_results, known);
        return (struct result_row){ 0 };
    }
    int64_t environment = environment_of(insertion->store, file);
    int64_t result =
        KG_INSERT(insertion->store,
                  "INSERT INTO result (run, benchmark, digest, time, commit_id, format, threshold,"
                  " environment) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                  INT(run->id), INT(benchmark), BLOB(file->digest, sizeof file->digest), INT(time),
                  TEXT(commit), TEXT(file->format), REAL(measurement->threshold), INT(environment));
    return (struct result_row){ result, trend_row_for(insertion, benchmark, time, result) };
}

static void **slot_for(struct insertion *insertion, struct kg_map *map, int64_t id,
                       const char *first, const char *second)
{
    insertion->key.length = 0;
    kg_buffer_append(&insertion->key, &id, sizeof id);
    kg_buffer_append(&insertion->key, first, strlen(first) + 1);
    kg_buffer_puts(&insertion->key, second);
    return kg_map_slot(map, &insertion->arena, insertion->key.data, insertion->key.length);
}

static int64_t series_of(struct insertion *insertion, int64_t benchmark,
                         const struct kg_measurement *of)
{
    void **slot =
        slot_for(insertion, &insertion->series, benchmark, of->variant, of->specialization);

    if (!*slot) {
        int64_t id = row_for(
            insertion->store,
            "SELECT id FROM series WHERE benchmark = ? AND variant = ? AND specialization = ?",
            "INSERT INTO series (benchmark, variant, specialization) VALUES (?, ?, ?)",
            KG_VALUES(INT(benchmark), TEXT(of->variant), TEXT(of->specialization)));
        *slot = kg_arena_copy(&insertion->arena, &id, sizeof id);
    }
    return *(const int64_t *)*slot;
}

static void add_file(struct insertion *insertion, const struct kg_result_file *file)
{
    struct kg_map result_rows = { 0 };

    insertion->last_result = KG_SELECT_INT(insertion->store, "SELECT max(id) FROM result", { 0 });
    for (size_t i = 0; i < file->measurements.count; i++) {
        const struct kg_measurement *measurement = &file->measurements.items[i];
        int64_t threshold_bits;
        memcpy(&threshold_bits, &measurement->threshold, sizeof threshold_bits);
        void **slot = slot_for(insertion, &result_rows, threshold_bits, measurement->testbed,
                               measurement->benchmark);
        if (!*slot) {
            struct result_row added = add_result(insertion, file, measurement);
            *slot = kg_arena_copy(&insertion->arena, &added, sizeof added);
        }
        const struct result_row *result = *slot;
        if (!result->trend)
            continue;
        int64_t series = series_of(insertion, result->trend->benchmark, measurement);
        KG_PUSH(&insertion->arena, &insertion->points,
                (struct new_point){ series, result, measurement });
    }
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int in_key_order(const void *left, const void *right)
{
    const struct new_point *a = left, *b = right;
    int order = compare(a->series, b->series);

    order = order ? order : compare(a->result->trend->time, b->result->trend->time);
    order = order ? order : compare(a->result->id, b->result->id);
    return order ? order : (a->measurement > b->measurement) - (a->measurement < b->measurement);
}

static int64_t kernel_of(struct kg_store *store, const char *name)
{
    return name ? row_for(store, "SELECT id FROM kernel WHERE name = ?",
                          "INSERT INTO kernel (name) VALUES (?)", KG_VALUES(TEXT(name)))
                : 0;
}

/* False if the run has given the series a measurement for that time already. */
static bool insert(struct insertion *insertion, const struct new_point *point)
{
    const struct kg_measurement *measurement = point->measurement;
    const double *values = measurement->values;
    struct trend_row *trend = point->result->trend;

    if (!KG_EXECUTE(
            insertion->store,
            "INSERT INTO measurement VALUES (?, ?, ?, ?, false, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT DO NOTHING",
            INT(point->series), INT(trend->time), INT(insertion->run->id), INT(point->result->id),
            REAL(values[KG_NOISE_PERCENT]), REAL(values[KG_TIME_SECONDS]),
            REAL(values[KG_BYTES_PER_SECOND]), REAL(values[KG_ITEMS_PER_SECOND]),
            ID(measurement->samples), INT(measurement->noisy), INT(measurement->timed_out),
            REAL(measurement->start_celsius), REAL(measurement->end_celsius),
            ID(kernel_of(insertion->store, measurement->kernel))))
        return false;
    trend->total++;
    trend->noisy += measurement->noisy;
    if (!isnan(values[KG_NOISE_PERCENT]))
        KG_PUSH(&insertion->arena, &trend->noise, values[KG_NOISE_PERCENT]);
    return true;
}

/* In key order, so that a backfill writes each page once. */
static void insert_points(struct insertion *insertion)
{
    int64_t added = 0;

    KG_SORT(&insertion->points, in_key_order);
    for (size_t i = 0; i < insertion->points.count; i++) {
        const struct new_point *point = &insertion->points.items[i];
        added += insert(insertion, point);
        if (i + 1 == insertion->points.count || point[1].series != point->series) {
            kg_store_refresh_series(insertion->store, point->series, added);
            added = 0;
        }
    }
}

static void insert_trend(struct insertion *insertion, struct trend_row *trend)
{
    struct kg_spread noise = kg_statistics_spread(trend->noise.items, trend->noise.count);

    KG_EXECUTE(insertion->store,
               "INSERT INTO trend (benchmark, time, run, result, excluded, noisy, total, mean,"
               " median, max) VALUES (?, ?, ?, ?, false, ?, ?, ?, ?, ?)",
               INT(trend->benchmark), INT(trend->time), INT(insertion->run->id),
               INT(trend->first_result), INT(trend->noisy), INT(trend->total), REAL(noise.mean),
               REAL(noise.median), REAL(noise.max));
    kg_store_refresh_benchmark(insertion->store, trend->benchmark);
}

/* A run that brings something new stands for that alone, so that one which sends the whole of a
 * growing folder does not take the past with it. */
static void note_resends(struct insertion *insertion)
{
    for (size_t i = 0; i < insertion->known_results.count && !insertion->trend_rows.count; i++)
        KG_EXECUTE(insertion->store,
                   "INSERT OR IGNORE INTO resend SELECT same.id, ? FROM result AS known"
                   " CROSS JOIN result AS same USING (benchmark, digest, time) WHERE known.id = ?",
                   INT(insertion->run->id), INT(insertion->known_results.items[i]));
}

void kg_store_add_measurements(struct kg_store *store, const struct kg_queued *request,
                               const struct kg_run *run, const struct kg_result_files *files)
{
    struct insertion insertion = { .store = store, .request = request, .run = run };

    for (size_t i = 0; i < files->count; i++)
        add_file(&insertion, &files->items[i]);
    insert_points(&insertion);
    for (size_t i = 0; i < insertion.trend_rows.count; i++)
        insert_trend(&insertion, insertion.trend_rows.items[i]);
    note_resends(&insertion);
    kg_buffer_free(&insertion.key);
    kg_arena_free(&insertion.arena);
}
