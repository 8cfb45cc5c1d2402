/* What a run gives to the history of benchmarks, and its way from a worker to the daemon.
 * Every text is valid UTF-8 of at most KG_MAX_NAME_BYTES. */
#ifndef KG_ENGINE_MODEL_MEASUREMENT_H
#define KG_ENGINE_MODEL_MEASUREMENT_H

#include <stdio.h>

#include "validators/base/clock.h"
#include "validators/base/digest.h"
#include "validators/base/error.h"

/* Room for a C++ template's name. Each series stores its names, so they must have an end. */
enum { KG_MAX_NAME_BYTES = 4096 };

/* A time further ahead comes from a wrong clock, and would stay "the latest" for good. */
enum { KG_MAX_SECONDS_AHEAD = 3600 };

enum kg_metric {
    KG_NOISE_PERCENT,
    KG_TIME_SECONDS,
    KG_BYTES_PER_SECOND,
    KG_ITEMS_PER_SECOND,
    KG_METRICS,
};

/* What a result file says of the machine and the build. */
enum kg_attribute {
    KG_HOST,
    KG_ARCHITECTURE,
    KG_PCI_ID,
    KG_RUNTIME,
    KG_DRIVER,
    KG_COMPILER,
    KG_LIBRARY,
    KG_KERNEL, /* each measurement has its own, so a result file has none */
    KG_ATTRIBUTES,
};

extern const char *const kg_metric_names[KG_METRICS];
extern const char *const kg_attribute_names[KG_ATTRIBUTES];

bool kg_metric_named(const char *name, enum kg_metric *metric);
/* "1.25 ms", "3.1 GB/s", "0.52%"; a dash for NaN. */
const char *kg_metric_format(struct kg_arena *arena, enum kg_metric metric, double value);
/* Formats a ratio as "+12.0%" or "×2.1"; a dash for NaN. */
const char *kg_metric_format_change(struct kg_arena *arena, double ratio);
/* "415.3 GFLOPS"; a dash for NaN. */
const char *kg_metric_format_flops(struct kg_arena *arena, double value);
/* The name of the unit in which `seconds` reads best, and how many of it make a second. */
const char *kg_metric_time_unit(double seconds, double *factor);

/* Shortens a kernel's name, which has hundreds of bytes, to the words that the other's lacks. */
const char *kg_kernel_difference(struct kg_arena *arena, const char *kernel, const char *other);

struct kg_measurement {
    const char *testbed, *benchmark, *variant, *specialization; /* never NULL */
    const char *kernel;                                         /* or NULL */
    double values[KG_METRICS];                                  /* NaN for none */
    double start_celsius, end_celsius;                          /* NaN for none */
    double threshold;                                           /* what its noise was held to */
    int64_t samples;                                            /* 0 for none */
    bool noisy, timed_out;
};

struct kg_measurements {
    struct kg_measurement *items;
    size_t count, capacity;
};

/* "benchmark / variant / specialization", without what is empty. */
const char *kg_measurement_name(const struct kg_measurement *of, struct kg_arena *arena);

struct kg_result_file {
    uint8_t digest[KG_SHA256_BYTES];
    const char *format;
    int64_t time;                          /* or KG_NO_TIME */
    const char *branch, *commit;           /* or NULL */
    const char *attributes[KG_ATTRIBUTES]; /* each may be NULL */
    bool counts_flops;                     /* its items are floating-point operations */
    struct kg_measurements measurements;
};

struct kg_result_files {
    struct kg_result_file *items;
    size_t count, capacity;
};

/* For a reader on the same machine. `files` may be NULL. The caller checks ferror. */
void kg_measurements_write(const struct kg_result_files *files, FILE *out);
/* Reads exactly what one write gave, and trusts none of it. */
enum kg_result kg_measurements_read(FILE *in, struct kg_arena *arena,
                                    struct kg_result_files **files, struct kg_error *err);

/* What the run takes where the request gave none: the latest file's, else NULL and KG_NO_TIME.
 * A file with no date is measured now, so it is the latest. `files` may be NULL. */
void kg_measurements_labels(const struct kg_result_files *files, const char **branch,
                            const char **commit, int64_t *time);

/* Gives the latest measurement of each entry that has a time. `files` may be NULL. */
struct kg_measurements kg_measurements_latest_times(const struct kg_result_files *files,
                                                    struct kg_arena *arena);

#endif
