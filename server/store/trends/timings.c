#include "server/store/trends/timings.h"

#include <endian.h>
#include <math.h>
#include <string.h>

#include "server/store/db/content.h"
#include "server/store/db/sql.h"
#include "server/store/trends/tracks.h"
#include "validators/engine/compare/change.h"

/* How slow a finding is, which bounds a waiver of it. */
struct slowdown {
    double seconds, limit;
};

struct hearing {
    struct kg_report *report;
    struct kg_arena arena;
    struct kg_findings findings;
    struct kg_map slowdowns; /* by subject */
};

static void remember(struct hearing *hearing, const char *subject, struct slowdown slowdown)
{
    kg_map_put(&hearing->slowdowns, &hearing->arena, subject,
               kg_arena_copy(&hearing->arena, &slowdown, sizeof slowdown));
}

static void add_series(struct hearing *hearing, const struct kg_track *track)
{
    const struct kg_timed_series *series = &track->timed;
    struct kg_report *report = hearing->report;
    struct kg_timing *timing = report->timing;

    timing->series.items[timing->series.count++] = *series;
    timing->counts[series->ruling.pace]++;
    timing->fallbacks += series->ruling.fallback;
    timing->runs = series->runs > timing->runs ? series->runs : timing->runs;
    if (!track->stands_out)
        return;
    kg_timing_note_series(report, &hearing->findings, series);
    remember(hearing, kg_timing_subject(series, &hearing->arena),
             (struct slowdown){ series->after, series->ruling.limit });
}

static double geometric_mean_time(const struct kg_tracks *tracks)
{
    double sum = 0;

    for (size_t i = 0; i < tracks->count; i++)
        sum += log(tracks->items[i].timed.after);
    return exp(sum / (double)tracks->count);
}

static void judge_testbed(struct hearing *hearing, struct kg_tracks *tracks)
{
    struct kg_report *report = hearing->report;
    struct kg_arena scratch = { 0 };
    struct kg_timed_suite suite = kg_judge(tracks, &scratch);

    kg_arena_free(&scratch);
    suite.testbed = tracks->items[0].timed.testbed;
    for (size_t i = 0; i < tracks->count; i++)
        add_series(hearing, &tracks->items[i]);
    if (!isnan(suite.factor))
        KG_PUSH(&report->arena, &report->timing->suites, suite);
    if (suite.ruling.pace != KG_PACE_SLOWER)
        return;
    kg_timing_note_suite(report, &hearing->findings, &suite);
    remember(hearing, suite.testbed,
             (struct slowdown){ geometric_mean_time(tracks), suite.ruling.limit });
}

static void keep_slowdowns(struct kg_store *store, int64_t run, const struct hearing *hearing)
{
    for (size_t i = 0; i < hearing->findings.count; i++) {
        const struct kg_finding *finding = &hearing->findings.items[i];
        const struct slowdown *slowdown = kg_map_get(&hearing->slowdowns, finding->subject);
        KG_EXECUTE(store,
                   "INSERT INTO slowdown (run, fingerprint, message, seconds, least_seconds)"
                   " VALUES (?, ?, ?, ?, ?)",
                   INT(run), TEXT(finding->fingerprint), TEXT(finding->message),
                   REAL(slowdown->seconds), REAL(slowdown->seconds / slowdown->limit));
    }
}

void kg_store_compare_times(struct kg_store *store, const struct kg_queued *request,
                            const struct kg_run *run, struct kg_report *report)
{
    struct hearing hearing = { .report = report };
    size_t total = 0;

    if (!report->result_files || !run->base || strcmp(run->base, run->branch) == 0)
        return;
    struct kg_testbed_tracks testbeds =
        kg_store_gather_tracks(store, request, run, report->result_files, &hearing.arena);
    for (size_t i = 0; i < testbeds.count; i++)
        total += testbeds.items[i].count;
    if (total) {
        struct kg_timing timing = {
            .base = kg_arena_strdup(&report->arena, run->base),
            .series = { kg_arena_alloc(&report->arena, total, sizeof(struct kg_timed_series)),
                        .capacity = total },
        };
        report->timing = kg_arena_copy(&report->arena, &timing, sizeof timing);
        for (size_t i = 0; i < testbeds.count; i++)
            judge_testbed(&hearing, &testbeds.items[i]);
        kg_timing_sort(&report->timing->series);
        kg_change_add(report, &hearing.findings);
        keep_slowdowns(store, run->id, &hearing);
    }
    kg_arena_free(&hearing.arena);
}

/* A stored series is these 64-bit little-endian words, and then its four names, each with a NUL. */
enum { PACE, FALLBACK, HISTORY, RUNS, BASE_SERIES, BEFORE, AFTER, LIMIT, WORDS };

union word {
    int64_t integer;
    double real;
    uint64_t bits;
};

static void encode(struct kg_buffer *out, const struct kg_timed_series *series)
{
    const char *names[] = { series->testbed, series->benchmark, series->variant,
                            series->specialization };
    union word words[WORDS] = {
        [PACE].integer = series->ruling.pace,
        [FALLBACK].integer = series->ruling.fallback,
        [HISTORY].integer = series->ruling.history,
        [RUNS].integer = series->runs,
        [BASE_SERIES].integer = series->base_series,
        [BEFORE].real = series->before,
        [AFTER].real = series->after,
        [LIMIT].real = series->ruling.limit,
    };

    for (size_t i = 0; i < WORDS; i++)
        words[i].bits = htole64(words[i].bits);
    kg_buffer_append(out, words, sizeof words);
    for (size_t i = 0; i < KG_COUNT(names); i++)
        kg_buffer_append(out, names[i], strlen(names[i]) + 1);
}

/* Moves *at past the series. False if the bytes, which end with a NUL at `end`, hold none. */
static bool decode(const char **at, const char *end, struct kg_timed_series *series)
{
    const char **names[] = { &series->testbed, &series->benchmark, &series->variant,
                             &series->specialization };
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
        .ruling = { (enum kg_pace)words[PACE].integer, words[LIMIT].real, words[HISTORY].integer,
                    words[FALLBACK].integer },
    };
    for (size_t i = 0; i < KG_COUNT(names) && *at <= end; i++) {
        *names[i] = *at;
        *at += strlen(*at) + 1;
    }
    return *at <= end && words[PACE].bits < KG_PACES;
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
                                                enum kg_pace pace, struct kg_arena *arena)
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
            if (pace == KG_PACES || series.ruling.pace == pace)
                KG_PUSH(arena, &list, series);
        }
        if (!is_sound)
            kg_sql_corrupt(store, "a run's comparison in time is damaged");
    }
    if (lists > 1)
        kg_timing_sort(&list);
    return list;
}
