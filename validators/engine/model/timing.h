/* How a run's times compare with those of its base. compare/time_judge.h is the method. */
#ifndef KG_ENGINE_MODEL_TIMING_H
#define KG_ENGINE_MODEL_TIMING_H

#include "validators/engine/model/report.h"

enum kg_verdict {
    KG_VERDICT_SLOWER,
    KG_VERDICT_FASTER,
    KG_VERDICT_SAME,
    KG_VERDICT_NEW,
    KG_VERDICTS
};

extern const char *const kg_verdict_names[KG_VERDICTS];

/* KG_VERDICTS for any other name. */
enum kg_verdict kg_verdict_named(const char *name);

/* What is said of one series, or of a whole suite. */
struct kg_judgement {
    enum kg_verdict verdict;
    double limit;    /* the ratio above which it is slower; NaN if it is new */
    int64_t history; /* how many of the base's values it was judged by */
    bool fallback;   /* they were too few to show their scatter */
};

struct kg_timed_series {
    const char *testbed, *benchmark, *variant, *specialization;
    int64_t base_series;                      /* or 0 */
    int64_t runs;                             /* how many runs of the commit measured it */
    double before, after;                     /* in seconds; `before` is NaN if it is new */
    const char *kernel_before, *kernel_after; /* each may be NULL */
    struct kg_judgement judgement;
};

/* Whether both of its kernels are known, and they differ. */
bool kg_timing_has_other_kernel(const struct kg_timed_series *series);

/* All the series of one testbed. */
struct kg_timed_suite {
    const char *testbed;
    double factor; /* the median ratio */
    struct kg_judgement judgement;
};

struct kg_timed_list {
    struct kg_timed_series *items;
    size_t count, capacity;
};

struct kg_timed_suites {
    struct kg_timed_suite *items;
    size_t count, capacity;
};

/* The base of a comparison with another report. */
#define KG_TIMING_BASELINE "the baseline"

struct kg_timing {
    const char *base;
    bool base_lacks_times; /* it is a report that was saved without them */
    int64_t counts[KG_VERDICTS];
    int64_t fallbacks;             /* how many series had little history */
    int64_t runs;                  /* the most that any series has */
    struct kg_timed_suites suites; /* those with enough series for a machine factor */
    struct kg_timed_list series;   /* slowest first; a report that was read has only the digest */
};

/* Sorts the series: the slower ones, then the others by falling ratio, then the new ones. */
void kg_timing_sort(struct kg_timed_list *series);
/* The few of a sorted list that a report shows: its start, and the fastest of the faster ones. */
struct kg_timed_list kg_timing_digest(const struct kg_timed_list *series, struct kg_arena *arena);

/* Adds a part's timing, which may be NULL, to its whole's. It borrows the part's texts. */
void kg_timing_add(struct kg_report *whole, const struct kg_timing *part);

/* "testbed / benchmark / variant / specialization", without what is empty. */
const char *kg_timing_subject(const struct kg_timed_series *series, struct kg_arena *arena);

#endif
