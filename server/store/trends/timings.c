#include "server/store/trends/timings.h"

#include <endian.h>
#include <string.h>

#include "server/store/db/content.h"
#include "server/store/trends/private.h"

void kg_store_put_slowdown(struct kg_store *store, int64_t run, const struct kg_finding *finding,
                           double seconds, double least_seconds)
{
    KG_EXECUTE(store,
               "INSERT INTO slowdown (run, fingerprint, message, seconds, least_seconds)"
               " VALUES (?, ?, ?, ?, ?)",
               INT(run), TEXT(finding->fingerprint), TEXT(finding->message), REAL(seconds),
               REAL(least_seconds));
}

/* A stored series is these 64-bit little-endian words, and then its four names, each with a NUL.
 * With OTHER_KERNEL, the names of both kernels follow. */
enum { VERDICT, FLAGS, HISTORY, RUNS, BASE_SERIES, BEFORE, AFTER, LIMIT, WORDS };

enum { FALLBACK = 1, OTHER_KERNEL = 2, NAMES = 4 };

union word {
    int64_t integer;
    double real;
    uint64_t bits;
};

static void encode(struct kg_buffer *out, const struct kg_timed_series *series)
{
    const char *names[] = { series->testbed,        series->benchmark,     series->variant,
                            series->specialization, series->kernel_before, series->kernel_after };
    bool has_other_kernel = kg_timing_has_other_kernel(series);
    union word words[WORDS] = {
        [VERDICT].integer = series->judgement.verdict,
        [FLAGS].integer = series->judgement.fallback * FALLBACK + has_other_kernel * OTHER_KERNEL,
        [HISTORY].integer = series->judgement.history,
        [RUNS].integer = series->runs,
        [BASE_SERIES].integer = series->base_series,
        [BEFORE].real = series->before,
        [AFTER].real = series->after,
        [LIMIT].real = series->judgement.limit,
    };

    for (size_t i = 0; i < WORDS; i++)
        words[i].bits = htole64(words[i].bits);
    kg_buffer_append(out, words, sizeof words);
    for (size_t i = 0; i < (has_other_kernel ? KG_COUNT(names) : NAMES); i++)
        kg_buffer_append(out, names[i], strlen(names[i]) + 1);
}

/* Moves *at past the series. False if the bytes, which end with a NUL at `end`, hold none. */
static bool decode(const char **at, const char *end, struct kg_timed_series *series)
{
    const char **names[] = {
        &series->testbed,        &series->benchmark,     &series->variant,
        &series->specialization, &series->kernel_before, &series->kernel_after
    };
    union word words[WORDS];

    if ((size_t)(end - *at) < sizeof words)
        return false;
    memcpy(words, *at, sizeof words);
    *at += sizeof words;
    for (size_t i = 0; i < WORDS; i++)
        words[i].bits = le64toh(words[i].bits);
    *series = (struct kg_timed_series){
        .base_series = words[BASE_SERIES].integer,
        .runs = words[RUNS].integer,
        .before = words[BEFORE].real,
        .after = words[AFTER].real,
        .judgement = { (enum kg_verdict)words[VERDICT].integer, words[LIMIT].real,
                       words[HISTORY].integer, words[FLAGS].bits & FALLBACK },
    };
    size_t count = words[FLAGS].bits & OTHER_KERNEL ? KG_COUNT(names) : NAMES;
    for (size_t i = 0; i < count && *at <= end; i++) {
        *names[i] = *at;
        *at += strlen(*at) + 1;
    }
    return *at <= end && words[VERDICT].bits < KG_VERDICTS;
}

int64_t kg_store_put_timed_series(struct kg_store *store, const struct kg_timing *timing)
{
    struct kg_buffer bytes = { 0 };

    if (!timing)
        return 0;
    for (size_t i = 0; i < timing->series.count; i++)
        encode(&bytes, &timing->series.items[i]);
    int64_t id = kg_content_put(store, bytes.data, bytes.length);
    kg_buffer_free(&bytes);
    return id;
}

struct kg_timed_list kg_store_list_timed_series(struct kg_store *store, int64_t run,
                                                enum kg_verdict verdict, struct kg_arena *arena)
{
    struct kg_query row = KG_QUERY(store,
                                   "SELECT timed_series FROM run JOIN report ON report.run = id"
                                   " WHERE (id = ?1 OR part_of = ?1) AND timed_series IS NOT NULL",
                                   INT(run));
    struct kg_timed_list list = { 0 };
    struct kg_timed_series series;
    size_t size, lists = 0;

    for (; kg_sql_next(&row); lists++) {
        const char *at = kg_content_get(store, kg_sql_int(&row), arena, &size), *end = at + size;
        bool is_sound = true;
        while (at < end && (is_sound = decode(&at, end, &series))) {
            if (verdict == KG_VERDICTS || series.judgement.verdict == verdict)
                KG_PUSH(arena, &list, series);
        }
        if (!is_sound)
            kg_sql_corrupt(store, "a run's comparison in time is damaged");
    }
    if (lists > 1)
        kg_timing_sort(&list);
    return list;
}
