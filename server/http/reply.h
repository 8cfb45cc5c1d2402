/* What a handler answers. A reply owns its body. */
#ifndef KG_HTTP_REPLY_H
#define KG_HTTP_REPLY_H

#include "server/http/request.h"

enum kg_problem {
    KG_NO_PROBLEM,
    KG_BAD_REQUEST,
    KG_UNAUTHORIZED,
    KG_FORBIDDEN,
    KG_UNKNOWN_RESOURCE,
    KG_WRONG_METHOD,
    KG_CONFLICT,
    KG_TOO_LARGE,
    KG_INTERNAL_FAILURE,
    KG_UNAVAILABLE,
    KG_DISK_FULL,
};

struct kg_reply {
    unsigned status; /* 0: no answer yet */
    const char *media_type;
    struct kg_buffer body;
    /* A problem gets its body last: RFC 9457 JSON, or for a page, HTML. */
    enum kg_problem problem;
    const char *detail;
};

struct kg_reply kg_reply_empty(unsigned status);
/* Takes the buffer. */
struct kg_reply kg_reply_body(unsigned status, const char *media_type, struct kg_buffer *body);
/* Takes the reference. */
struct kg_reply kg_reply_json(unsigned status, json_t *json);
/* {"items": ..., "next": ...}; takes the reference. `next` is NULL on the last page. */
struct kg_reply kg_reply_list(json_t *items, const char *next);

/* The detail tells the client what to correct. */
KG_PRINTF(3)
struct kg_reply kg_reply_problem(struct kg_request *req, enum kg_problem problem,
                                 const char *format, ...);
/* For a failed system call: logs what was being done and errno. The client is told only whether
 * the disk is full. */
struct kg_reply kg_reply_failure(struct kg_request *req, const char *doing);

const char *kg_reply_title(const struct kg_reply *reply);
void kg_reply_write_problem(const struct kg_request *req, struct kg_reply *reply);

/* Values for JSON replies, null when there is none. */
json_t *kg_reply_id(int64_t id);
json_t *kg_reply_time(int64_t seconds);

#endif
