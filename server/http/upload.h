/* Saves a request's body in the spool: as one file, or as a file for each multipart part. */
#ifndef KG_HTTP_UPLOAD_H
#define KG_HTTP_UPLOAD_H

#include "server/http/reply.h"
#include "validators/base/digest.h"

struct kg_upload {
    const char *spool; /* the name of its folder */
    int64_t bytes;
    struct kg_texts parts; /* each one's file name, or "" */
    bool kept;             /* set once the queue owns the folder; else it goes with the request */
    char digest[KG_SHA256_HEX_SIZE]; /* of the parts, if asked for */
    struct kg_upload_state *state;
};

/* Each gives a reply with a status to refuse the request. */

/* Sets req->upload. `filename` names a body that is not multipart, and may be NULL. */
struct kg_reply kg_upload_begin(struct kg_request *req, const char *filename, bool with_digest);
struct kg_reply kg_upload_receive(struct kg_request *req, const char *bytes, size_t size);
/* The parts are then on disk. */
struct kg_reply kg_upload_finish(struct kg_request *req);

/* Sets req->upload to NULL. */
void kg_upload_release(struct kg_request *req);

/* What Content-Length says; 0 for none, and -1 for a chunked body. */
int64_t kg_upload_declared_bytes(const struct kg_request *req);

#endif
