/* Runs that have not ended. Each function that changes something is one transaction. */
#ifndef KG_STORE_STATE_QUEUE_H
#define KG_STORE_STATE_QUEUE_H

#include "server/store/runs/runs.h"

struct kg_queued {
    struct kg_run run;
    const char *spool; /* the name of its folder */
    int64_t spool_bytes, attempts;
    /* Whether the request gave the label, which otherwise holds a default that may yet change. */
    bool branch_given, suite_given, time_given;
    const char *default_branch; /* as the request named it, or NULL */
    bool finds_suite;           /* see kg_store_find_suite */
    /* What tells its job from others; see kg_job_request_identity. Only kg_store_enqueue reads
     * them.
     */
    int64_t job;
    const char *narrowing;
};

struct kg_queued_runs {
    struct kg_queued *items;
    size_t count, capacity;
};

/* Both are digests; NULL when the request has no Idempotency-Key. */
struct kg_idempotency {
    const char *key, *request;
};

enum kg_admission {
    KG_ADMITTED,
    KG_REPEATED,     /* the same key and request came before */
    KG_KEY_CONFLICT, /* the same key came with another request */
    KG_QUEUE_FULL,
    KG_PROJECT_CLOSED, /* it is being removed */
};

/* Sets queued->run.id, for KG_REPEATED and KG_KEY_CONFLICT to the first run's. */
enum kg_admission kg_store_enqueue(struct kg_store *store, struct kg_queued *queued,
                                   struct kg_idempotency idempotency, int64_t max_queue);
bool kg_store_knows_key(struct kg_store *store, const char *project, const char *key);

/* Queued and running. */
int64_t kg_store_queue_length(struct kg_store *store);
int64_t kg_store_count_running(struct kg_store *store);

/* Marks the next queued run as running, and counts the attempt. Projects take turns. */
bool kg_store_claim(struct kg_store *store, struct kg_arena *arena, struct kg_queued *queued);

/* Inside the transaction that ends it. False if the run has been cancelled. */
bool kg_store_dequeue(struct kg_store *store, int64_t run);
/* At start: what was running is queued again. */
bool kg_store_requeue(struct kg_store *store);
/* Of each `run`, only the id is set. */
struct kg_queued_runs kg_store_list_queue(struct kg_store *store, struct kg_arena *arena);

/* Fills in all but `run` for a run in the queue. */
bool kg_store_get_queued(struct kg_store *store, int64_t run, struct kg_arena *arena,
                         struct kg_queued *queued);

#endif
