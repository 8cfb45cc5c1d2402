#include "server/metrics.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/clock.h"
#include "validators/base/map.h"
#include "validators/engine/model/checker.h"

static const double bucket_seconds[] = { 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300 };

struct histogram {
    const char *labels;
    uint64_t buckets[KG_COUNT(bucket_seconds)], count;
    double sum;
};

struct family {
    const char *name, *help;
    KG_VECTOR(struct histogram *) histograms;
    struct kg_map by_labels;
};

struct kg_metrics {
    int64_t started;
    pthread_mutex_t lock; /* guards the rest */
    struct kg_arena arena;
    struct family requests, runs;
};

struct kg_metrics *kg_metrics_new(void)
{
    struct kg_metrics *metrics = kg_memory_alloc(1, sizeof *metrics);

    *metrics = (struct kg_metrics){
        .started = kg_clock_now(),
        .requests = { "kernelgate_http_request_duration_seconds",
                      .help = "From a request's head to its answer." },
        .runs = { "kernelgate_run_duration_seconds",
                  .help = "From the start of a run's worker until its verdict is stored." },
    };
    pthread_mutex_init(&metrics->lock, NULL);
    return metrics;
}

void kg_metrics_free(struct kg_metrics *metrics)
{
    pthread_mutex_destroy(&metrics->lock);
    kg_arena_free(&metrics->arena);
    free(metrics);
}

/* Frees the labels. */
static void observe(struct kg_metrics *metrics, struct family *family, struct kg_buffer *labels,
                    double seconds)
{
    pthread_mutex_lock(&metrics->lock);
    struct histogram *histogram = kg_map_get(&family->by_labels, labels->data);
    if (!histogram) {
        histogram = kg_arena_alloc(&metrics->arena, 1, sizeof *histogram);
        histogram->labels = kg_arena_strdup(&metrics->arena, labels->data);
        kg_map_put(&family->by_labels, &metrics->arena, labels->data, histogram);
        KG_PUSH(&metrics->arena, &family->histograms, histogram);
    }
    for (size_t i = 0; i < KG_COUNT(bucket_seconds); i++)
        histogram->buckets[i] += seconds <= bucket_seconds[i];
    histogram->count++;
    histogram->sum += seconds;
    pthread_mutex_unlock(&metrics->lock);
    kg_buffer_free(labels);
}

void kg_metrics_count_request(struct kg_metrics *metrics, const char *method, const char *route,
                              unsigned status, double seconds)
{
    struct kg_buffer labels = { 0 };

    kg_buffer_printf(&labels, "method=\"%s\",route=\"%s\",code=\"%u\"", method, route, status);
    observe(metrics, &metrics->requests, &labels, seconds);
}

void kg_metrics_count_run(struct kg_metrics *metrics, const char *checker, const char *status,
                          double seconds)
{
    struct kg_buffer labels = { 0 };

    /* The name came from a worker. */
    kg_buffer_printf(&labels, "checker=\"%s\",status=\"%s\"",
                     kg_checker_named(checker) ? checker : "auto", status);
    observe(metrics, &metrics->runs, &labels, seconds);
}

static void write_head(struct kg_buffer *out, const char *name, const char *help, const char *type)
{
    int length = (int)strcspn(name, "{");

    kg_buffer_printf(out, "# HELP %.*s %s\n# TYPE %.*s %s\n", length, name, help, length, name,
                     type);
}

static void write_family(const struct family *family, struct kg_buffer *out)
{
    const char *name = family->name;

    write_head(out, name, family->help, "histogram");
    for (size_t i = 0; i < family->histograms.count; i++) {
        const struct histogram *histogram = family->histograms.items[i];
        const char *labels = histogram->labels;
        for (size_t bucket = 0; bucket < KG_COUNT(bucket_seconds); bucket++)
            kg_buffer_printf(out, "%s_bucket{%s,le=\"%g\"} %" PRIu64 "\n", name, labels,
                             bucket_seconds[bucket], histogram->buckets[bucket]);
        kg_buffer_printf(out, "%s_bucket{%s,le=\"+Inf\"} %" PRIu64 "\n", name, labels,
                         histogram->count);
        kg_buffer_printf(out, "%s_sum{%s} %.6f\n", name, labels, histogram->sum);
        kg_buffer_printf(out, "%s_count{%s} %" PRIu64 "\n", name, labels, histogram->count);
    }
}

void kg_metrics_begin_gauge(struct kg_buffer *out, const char *name, const char *help)
{
    write_head(out, name, help, "gauge");
}

void kg_metrics_append_label(struct kg_buffer *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\n')
            kg_buffer_puts(out, "\\n");
        else
            kg_buffer_printf(out, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    }
}

void kg_metrics_write_gauge(struct kg_buffer *out, const char *name, const char *help,
                            int64_t value)
{
    kg_metrics_begin_gauge(out, name, help);
    kg_buffer_printf(out, "%s %" PRId64 "\n", name, value);
}

void kg_metrics_write(struct kg_metrics *metrics, struct kg_buffer *out)
{
    kg_metrics_write_gauge(out, "process_start_time_seconds", "When the daemon started.",
                           metrics->started);
    pthread_mutex_lock(&metrics->lock);
    write_family(&metrics->requests, out);
    write_family(&metrics->runs, out);
    pthread_mutex_unlock(&metrics->lock);
}
