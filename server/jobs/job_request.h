/* What a request asked a worker to check. It is kept in the spool, not in the database, because
 * a target or an option may hold a secret that only the checker can mask. */
#ifndef KG_JOBS_JOB_REQUEST_H
#define KG_JOBS_JOB_REQUEST_H

#include "validators/base/text.h"
#include "validators/engine/model/option.h"

struct kg_job_request {
    const char *checker;
    struct kg_settings settings; /* for an upload, no place is set yet */
    const char *target;          /* normalised, or NULL */
    const char *suite, *testbed; /* each may be NULL */
    struct kg_setting path;      /* a server-side path; its value is NULL for an upload */
    struct kg_texts files;       /* each uploaded file's name, or "" */
};

/* False with errno set. */
bool kg_job_request_save(const struct kg_job_request *request, const char *path,
                         struct kg_arena *arena);
enum kg_result kg_job_request_load(struct kg_job_request *request, const char *path,
                                   struct kg_arena *arena, struct kg_error *err);

/* The server-side path and the target joined, as far as they are given; else "". */
const char *kg_job_request_target_name(const struct kg_job_request *request,
                                       struct kg_arena *arena);
/* Its options that narrow the check, in one spelling; "" for none. */
const char *kg_job_request_narrowing(const struct kg_job_request *request, struct kg_arena *arena);
/* A number that is the same for each attempt at one job on that branch. */
int64_t kg_job_request_identity(const struct kg_job_request *request, const char *project,
                                const char *branch, struct kg_arena *arena);

#endif
