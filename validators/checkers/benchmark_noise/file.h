/* One result file while it is judged. A format's reader fills in what the file says of itself,
 * and hands over its entries one by one. */
#ifndef KG_BENCHMARK_NOISE_FILE_H
#define KG_BENCHMARK_NOISE_FILE_H

#include "validators/checkers/benchmark_noise/fields.h"
#include "validators/checkers/benchmark_noise/rules.h"
#include "validators/checkers/benchmark_noise/thresholds.h"
#include "validators/engine/model/measurement.h"
#include "validators/engine/run/check.h"

/* This percentage applies where neither an option nor the file gives one. */
enum { KG_NOISE_DEFAULT_THRESHOLD = 10 };

struct kg_noise_file {
    struct kg_check *check;
    struct kg_arena *arena; /* lasts while this file is judged */
    const char *path, *stem;
    const char *testbed; /* replaces the file's own; or NULL */
    const struct kg_noise_thresholds *by_name;
    double threshold; /* the option's, else the file's own, else NaN */
    const struct kg_node *top;
    const char *list_key;
    const struct kg_node *list;

    struct kg_result_file record;
    double size; /* NaN for none */
    bool is_dry;
    size_t noisy, unmeasured, skipped;
    size_t judged;             /* entries that were held to a threshold */
    size_t timeless;           /* entries whose mean time is 0, negative or infinite */
    size_t faulty;             /* entries that failed or are malformed */
    size_t noisiest;           /* which measurement; the first on a tie */
    double most_noise;         /* negative until one is measured */
    struct kg_map occurrences; /* by subject */
};

/* Where an entry stands in the file. */
struct kg_noise_place {
    const struct kg_node *node;
    size_t index;          /* in the entry list */
    const char *inner_key; /* for an entry in a list of that item; else NULL */
    size_t inner_index;
};

struct kg_noise_entry {
    struct kg_noise_place place;
    struct kg_measurement measurement; /* as read: the figures may be any number */
    const char *if_unmeasured;         /* the likely cause, for when the noise is NaN */
    bool infinity_is_noisy;
    /* Judging sets this. Upstream's script has no default, so extra-checks governs the verdict. */
    bool has_default_threshold;
};

/* NaN unless the mean is above 0. */
double kg_noise_percent(double deviation, double mean);

/* An entry with no figures yet. `testbed` may be NULL. */
struct kg_noise_entry kg_noise_entry_at(const struct kg_noise_file *file,
                                        struct kg_noise_place place, const char *testbed,
                                        const char *benchmark, const char *specialization);
void kg_noise_entry_set_samples(struct kg_noise_entry *entry, double samples);

/* The threshold of the entries that have none by their name. */
double kg_noise_file_threshold(const struct kg_noise_file *file);
/* Whether more than the noise of such an entry will be used. The command keeps no history. */
bool kg_noise_file_wants_figures(const struct kg_noise_file *file, double noise);

/* Each entry ends in one of these three, or in file->skipped. */
void kg_noise_file_judge(struct kg_noise_file *file, struct kg_noise_entry *entry);
void kg_noise_file_failed(struct kg_noise_file *file, const struct kg_noise_entry *entry,
                          const char *how);
/* Blames the field `key`, or the entry itself if that is no object. */
void kg_noise_file_malformed(struct kg_noise_file *file, struct kg_noise_place place,
                             const char *key, const char *expected);

/* A finding about the whole file, at `node` if there is one. */
KG_PRINTF(4)
void kg_noise_file_report(struct kg_noise_file *file, enum kg_noise_rule rule,
                          const struct kg_node *node, const char *format, ...);
/* The end of a message that offers accept-high-noise, or "" if the rule fails nothing as it is. */
const char *kg_noise_file_way_out(const struct kg_noise_file *file, enum kg_noise_rule rule);
/* Takes the time of measurement from a text, which may be NULL, if it is a date. */
void kg_noise_file_set_date(struct kg_noise_file *file, const char *date);

#endif
