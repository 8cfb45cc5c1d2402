/* What the files of benchmark-noise share. To add a format, see KG_NOISE_FORMATS. */
#ifndef KG_BENCHMARK_NOISE_PRIVATE_H
#define KG_BENCHMARK_NOISE_PRIVATE_H

#include <pthread.h>

#include "validators/base/map.h"
#include "validators/base/parallel.h"
#include "validators/engine/model/measurement.h"
#include "validators/engine/model/rule.h"
#include "validators/engine/run/check.h"
#include "validators/formats/builder.h"
#include "validators/formats/number.h"
#include "validators/input/tree.h"

/* rules.c */
enum kg_noise_rule {
    KG_NOISE_UNKNOWN_FORMAT,
    KG_NOISE_MALFORMED,
    KG_NOISE_NO_SPECIALIZATIONS,
    KG_NOISE_TOO_NOISY,
    KG_NOISE_UNMEASURED,
    KG_NOISE_BENCHMARK_FAILED,
    KG_NOISE_DUPLICATE_NAME,
    KG_NOISE_NOTHING_JUDGED,
    KG_NOISE_SMALL_SIZE,
    KG_NOISE_DRY_RUN,
    KG_NOISE_DEBUG_BUILD,
    KG_NOISE_COUNT_MISMATCH,
    KG_NOISE_TIMEOUT,
    KG_NOISE_CPU_SCALING,
    KG_NOISE_LEFT_OUT,
    KG_NOISE_RULES,
};

extern const struct kg_rule kg_noise_rules[KG_NOISE_RULES + 1];

/* thresholds.c: the file that the noise-thresholds option names: a YAML mapping from a name, or a
 * pattern in which * stands for any text, to a percentage. */
struct kg_noise_pattern {
    struct kg_texts pieces; /* the texts before, between and after the stars */
    double percent;
};

/* A zeroed struct matches nothing. */
struct kg_noise_thresholds {
    struct kg_map by_name; /* to a double */
    KG_VECTOR(struct kg_noise_pattern) patterns;
};

/* Reads a decimal number of 0 or more that has no sign or unit. NaN for any other text. */
double kg_noise_threshold_parse(const char *text);

/* The thresholds live in the arena. */
enum kg_result kg_noise_thresholds_load(const struct kg_tree *file, struct kg_arena *arena,
                                        struct kg_noise_thresholds *thresholds,
                                        struct kg_error *err);

/* The threshold of an entry that goes by these names, the most specific first; NaN if it has none.
 * An exact name wins over the patterns, of which the first that matches counts. */
double kg_noise_thresholds_find(const struct kg_noise_thresholds *thresholds,
                                const char *const *names, size_t count);

/* fields.c: the fields of result files, where a value of the wrong type counts as absent. */

/* NaN when absent. */
double kg_field_number(const struct kg_node *map, const char *key);
bool kg_field_is_true(const struct kg_node *map, const char *key);
/* NULL when absent or empty; else as kg_field_name gives it. */
const char *kg_field_text(struct kg_arena *arena, const struct kg_node *map, const char *key);

/* The seconds in "ns", "us", "ms" or "s"; NaN for any other node. */
double kg_field_seconds_per_unit(const struct kg_node *unit);

/* The text itself, or past KG_MAX_NAME_BYTES its start and a digest of the whole. */
const char *kg_field_name(struct kg_arena *arena, const char *text);
/* Appends a mapping as "a=1, b=2", sorted by key. */
void kg_field_append_pairs(struct kg_buffer *out, struct kg_arena *arena,
                           const struct kg_node *map);

static inline const char *kg_field_or(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

/* file.c: one result file while it is judged. A format's reader fills in what the file says of
 * itself, and hands over its entries one by one. */

/* This percentage applies where neither an option nor the file gives one. */
enum { KG_NOISE_DEFAULT_THRESHOLD = 10 };

struct kg_noise_file {
    struct kg_check *check;
    struct kg_arena *arena; /* lasts while this file is judged */
    const char *path, *stem;
    const char *testbed; /* replaces the file's own; or NULL */
    const struct kg_noise_thresholds *by_name;
    double threshold; /* the option's, else the file's own, else NaN */
    const struct kg_noise_format *format;
    const struct kg_buffer *text;
    /* These three are NULL unless the format is JSON. */
    const struct kg_node *top;
    const char *list_key;
    const struct kg_node *list;

    struct kg_result_file record;
    double size; /* NaN for none */
    bool is_dry;
    bool has_vague_names; /* an entry of the same name in another file may be another problem */
    size_t noisy, unmeasured, skipped;
    size_t judged;                                  /* entries that were held to a threshold */
    KG_VECTOR(struct kg_noise_entry) without_noise; /* these are reported at the end */
    size_t timed_once;         /* entries that have no noise, as is usual in their format */
    bool asks_for_noise;       /* one of those has a threshold that someone gave */
    size_t without_time;       /* entries whose mean time is 0, negative or infinite */
    size_t faulty;             /* entries that failed or are malformed */
    size_t noisiest;           /* which measurement; the first on a tie */
    double most_noise;         /* negative until one is measured */
    struct kg_map occurrences; /* by subject */
};

/* Where an entry stands in the file. */
struct kg_noise_position {
    const struct kg_node *node;
    size_t index;          /* in the entry list */
    const char *inner_key; /* for an entry in a list of that item; else NULL */
    size_t inner_index;
};

struct kg_noise_entry {
    struct kg_noise_position position;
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
                                        struct kg_noise_position position, const char *testbed,
                                        const char *benchmark, const char *specialization);
void kg_noise_entry_set_samples(struct kg_noise_entry *entry, double samples);

/* The threshold of the entries that have none by their name. */
double kg_noise_file_threshold(const struct kg_noise_file *file);
/* Whether more than the noise of such an entry will be used. */
bool kg_noise_file_wants_figures(const struct kg_noise_file *file, double noise);

/* Each entry ends in one of these three, or in file->skipped. */
void kg_noise_file_judge(struct kg_noise_file *file, struct kg_noise_entry *entry);
void kg_noise_file_failed(struct kg_noise_file *file, const struct kg_noise_entry *entry,
                          const char *how);
/* Blames the field `key`, or the entry itself if that is no object. */
void kg_noise_file_malformed(struct kg_noise_file *file, struct kg_noise_position position,
                             const char *key, const char *expected);

/* Gives how often the map has met the key, this time included. */
size_t kg_noise_count(struct kg_map *counts, struct kg_arena *arena, const char *key);

/* Reports the entries that have no noise figure. */
void kg_noise_file_finish(struct kg_noise_file *file);

/* A finding about the whole file, at `node` if there is one. */
KG_PRINTF(4)
void kg_noise_file_report(struct kg_noise_file *file, enum kg_noise_rule rule,
                          const struct kg_node *node, const char *format, ...);
/* The end of a message that offers accept-high-noise, or "" if the rule fails nothing as it is. */
const char *kg_noise_file_accept_hint(const struct kg_noise_file *file, enum kg_noise_rule rule);
/* Takes the time of measurement from a text, which may be NULL, if it is a date. */
void kg_noise_file_set_date(struct kg_noise_file *file, const char *date);

/* format.c: the tools whose result files are read. */
struct kg_noise_format {
    const char *name;  /* in reports and the database */
    const char *title; /* the tool's name, for messages; NULL if the format is no tool's */
    /* A format that is not JSON has this, and no keys. Its `read` gives the record its name. */
    bool (*recognises)(const struct kg_buffer *text, struct kg_arena *arena);
    bool times_once; /* the tool prints one time for an entry, so to have no noise is no fault */
    /* A file is of this format when its top has the list key, and the header key too if other
     * formats share the list key. The header key may be NULL. */
    const char *list_key, *header_key;
    bool shares_list_key;
    /* These tell it from unrelated JSON: two keys of an entry, and the key that opens a file. */
    const char *entry_keys[2], *first_key;
    const char *how_to_repeat; /* advice for a file in which no entry has a noise figure */
    /* Optional. False, after one finding, when nothing in the file can be used. */
    bool (*accept)(struct kg_noise_file *file);
    /* For a file whose entry list has items. */
    void (*read)(struct kg_noise_file *file);
};

/* A row for each format, in the order in which they are tried. NAME.c defines kg_noise_NAME. The
 * text is the format's part of the remedy of noise.unmeasured. */
#define KG_NOISE_FORMATS(ROW)                                                                      \
    ROW(primbench, "")                                                                             \
    ROW(nvbench, " NVBench takes --min-samples.")                                                  \
    ROW(google, " Google Benchmark takes --benchmark_repetitions.")                                \
    ROW(pytest, " pytest-benchmark takes --benchmark-min-rounds.")                                 \
    ROW(hyperfine, " hyperfine takes --runs.")                                                     \
    ROW(timings, "")                                                                               \
    ROW(rocm, " hipblaslt-bench and rocblas-bench must be called again, into the same file.")

#define KG_NOISE_DECLARE(name, remedy) extern const struct kg_noise_format kg_noise_##name;
KG_NOISE_FORMATS(KG_NOISE_DECLARE)

/* The same rows, and then NULL. */
extern const struct kg_noise_format *const kg_noise_formats[];

/* Parses the dialect of JSON that result files are in. */
enum kg_result kg_noise_format_parse(const struct kg_buffer *text, struct kg_arena *arena,
                                     struct kg_document *document, struct kg_error *err);
/* Whether a document has more of a format than a list key, which unrelated JSON may have too. */
bool kg_noise_format_is_certain(const struct kg_node *top);

/* Gives the format of a text that is not JSON, or NULL. A text in UTF-16 is changed to ASCII. */
const struct kg_noise_format *kg_noise_format_of_log(struct kg_buffer *text,
                                                     struct kg_arena *arena);
/* This leaves the ASCII of a text in UTF-16, and nothing of a file that a crash has zeroed. */
void kg_noise_drop_zero_bytes(struct kg_buffer *text);

/* Judges file->text if the format is known already, and else file->top. False, after one finding,
 * when nothing in the file can be used. */
bool kg_noise_format_read(struct kg_noise_file *file);

/* detect.c: tells result files from the other files of a tree, by their content. */
enum kg_noise_detection {
    KG_NOISE_UNRELATED,
    /* It is broken, and shows no sign of being a result file. Only its neighbours can tell. */
    KG_NOISE_DOUBTFUL,
    /* It is empty or cannot be read. In a tree with results, a killed run may have left it. */
    KG_NOISE_EMPTY,
    /* It is a result file, whole or damaged. */
    KG_NOISE_RESULTS,
};

/* A file is parsed whole, into several times its size. Real ones reach a few MiB. */
enum { KG_NOISE_MAX_FILE_BYTES = 256 << 20 };

/* Both use the scratch. `name` leads to the file in the tree, and the user calls it `path`. If the
 * file has been parsed, that sets *top, unless `top` is NULL. */
enum kg_noise_detection kg_noise_detect(const struct kg_tree *tree, const char *name,
                                        const char *path, struct kg_scratch *scratch,
                                        const struct kg_node **top);
/* Whether it is of a format that is not JSON. */
bool kg_noise_detect_log(const struct kg_tree *tree, const char *name, struct kg_scratch *scratch);

/* selection.c: which files are checked. */

/* Whether it ends in .json, in any letter case. */
bool kg_noise_is_json_name(const char *name);
void kg_noise_find(struct kg_search *search);
/* Lists the files to check in a folder, and the folders that could not be listed. */
enum kg_result kg_noise_select(struct kg_check *check, bool recursive, struct kg_entries *files,
                               struct kg_error *err);

/* compare.c: the change rules. */
void kg_noise_compare(struct kg_changes *changes, const struct kg_report *before,
                      const struct kg_report *after);
/* Each run is compared with its base afresh, so it never inherits a loss. */
bool kg_noise_has_again(const struct kg_report *report, const char *subject);

/* pool.c: keeps the measurements of files that several threads have judged. Names repeat from day
 * to day, so each is kept once. */
struct kg_noise_pool {
    pthread_mutex_t lock;
    struct kg_arena arena;
    struct kg_map texts;
};

/* Each gives a copy that is wholly in the pool's arena. */
const char *kg_noise_pool_text(struct kg_noise_pool *pool, const char *text);
struct kg_result_file *kg_noise_pool_copy(struct kg_noise_pool *pool,
                                          const struct kg_result_file *file);

/* summary.c: the report's summary, and the table that upstream's script prints from the same
 * figures. */

/* A new reference: the file's item of `per_file`. */
json_t *kg_noise_summary_of_file(const struct kg_noise_file *file);
/* Takes the reference to per_file. */
void kg_noise_summary_fill(json_t *summary, size_t files, json_t *per_file);

void kg_noise_summary_table(const struct kg_report *report, struct kg_buffer *out);

#endif
