#include "server/http/upload.h"

#include <fcntl.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <openssl/evp.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "server/files.h"
#include "server/jobs/spool.h"
#include "validators/base/descriptor.h"
#include "validators/base/path.h"

/* The number of parts is limited because each costs a flush to disk. An archive has no such cost.
 */
enum { MAX_PARTS = 10000, MULTIPART_BUFFER_BYTES = 64 * 1024 };

struct kg_upload_state {
    const char *filename;
    struct MHD_PostProcessor *multipart;
    EVP_MD_CTX *digest;
    int fd; /* the part being written, or -1 */
    uint64_t part_bytes;
    struct kg_map names;
    struct kg_reply refusal;
};

int64_t kg_upload_declared_bytes(const struct kg_request *req)
{
    const char *header = kg_request_header(req, "Content-Length");
    int64_t bytes = INT64_MAX;

    if (kg_request_header(req, "Transfer-Encoding"))
        return -1;
    if (header)
        kg_text_to_integer(header, 0, INT64_MAX, &bytes);
    return header ? bytes : 0;
}

static bool refuse(struct kg_request *req, struct kg_reply refusal)
{
    req->upload->state->refusal = refusal;
    return false;
}

static bool end_part(struct kg_request *req)
{
    struct kg_upload_state *state = req->upload->state;
    int fd = state->fd;

    state->fd = -1;
    if (state->digest)
        EVP_DigestUpdate(state->digest, &state->part_bytes, sizeof state->part_bytes);
    state->part_bytes = 0;
    return fd < 0 || kg_files_close(fd) || refuse(req, kg_reply_failure(req, "saving the upload"));
}

static bool begin_part(struct kg_request *req, const char *name)
{
    struct kg_upload *upload = req->upload;
    struct kg_error unused;

    if (!end_part(req))
        return false;
    if (upload->parts.count == MAX_PARTS)
        return refuse(req,
                      kg_reply_problem(req, KG_TOO_LARGE,
                                       "more than %d files; send them as an archive", MAX_PARTS));
    if (!kg_path_stays_below(name) || kg_text_require_utf8(name, strlen(name), &unused) != KG_OK)
        return refuse(req, kg_reply_problem(req, KG_BAD_REQUEST,
                                            "a filename must be relative UTF-8, with no '..'"));
    /* Of two files with one name, the second would replace the first, which would go unchecked. */
    if (!kg_map_add(&upload->state->names, req->arena, kg_path_normalise(req->arena, name)))
        return refuse(
            req, kg_reply_problem(req, KG_BAD_REQUEST,
                                  "two files are called %.200s; give each its own filename", name));
    const char *folder = kg_spool_folder(req->daemon->spool, upload->spool, req->arena);
    upload->state->fd = open(kg_spool_file(folder, upload->parts.count, req->arena),
                             O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (upload->state->fd < 0)
        return refuse(req, kg_reply_failure(req, "saving the upload"));
    KG_PUSH(req->arena, &upload->parts, kg_arena_strdup(req->arena, name));
    if (upload->state->digest)
        EVP_DigestUpdate(upload->state->digest, name, strlen(name) + 1);
    return true;
}

static bool write_part(struct kg_request *req, const char *bytes, size_t size)
{
    struct kg_upload_state *state = req->upload->state;

    state->part_bytes += size;
    if (state->digest)
        EVP_DigestUpdate(state->digest, bytes, size);
    return kg_descriptor_write(state->fd, bytes, size) ||
           refuse(req, kg_reply_failure(req, "saving the upload"));
}

static enum MHD_Result receive_part(void *context, enum MHD_ValueKind kind, const char *key,
                                    const char *filename, const char *content_type,
                                    const char *encoding, const char *bytes, uint64_t offset,
                                    size_t size)
{
    struct kg_request *req = context;
    const struct kg_upload *upload = req->upload;

    (void)kind, (void)content_type, (void)encoding;
    if (!filename)
        return refuse(req,
                      kg_reply_problem(req, KG_BAD_REQUEST,
                                       "the part '%.100s' is no file; parameters go in the query",
                                       key ? key : ""));
    /* libmicrohttpd may announce one part twice, the first time with no bytes. */
    bool announced = upload->parts.count > 0 && upload->state->part_bytes == 0 &&
                     strcmp(upload->parts.items[upload->parts.count - 1], filename) == 0;
    if (offset == 0 && !announced && !begin_part(req, filename))
        return MHD_NO;
    return write_part(req, bytes, size);
}

static struct kg_reply too_large(struct kg_request *req)
{
    return kg_reply_problem(req, KG_TOO_LARGE,
                            "an upload may have %" PRId64 " bytes (--max-upload-bytes)",
                            req->daemon->config->max_upload_bytes);
}

static struct kg_reply spool_full(struct kg_request *req)
{
    return kg_reply_problem(req, KG_UNAVAILABLE, "the spool is full (--max-spool-bytes)");
}

/* The worker tells a compressed body by its content. A multipart body is taken apart here, where
 * nothing is decompressed. */
static struct kg_reply check_encoding(struct kg_request *req, bool is_multipart)
{
    const char *encoding = kg_request_header(req, "Content-Encoding");

    if (!encoding || !*encoding || strcasecmp(encoding, "identity") == 0)
        return kg_reply_empty(0);
    if (is_multipart)
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "a multipart body cannot have a "
                                "Content-Encoding; compress its files instead");
    if (strcasecmp(encoding, "gzip") == 0 || strcasecmp(encoding, "x-gzip") == 0 ||
        strcasecmp(encoding, "zstd") == 0)
        return kg_reply_empty(0);
    return kg_reply_problem(req, KG_BAD_REQUEST, "Content-Encoding must be gzip or zstd");
}

struct kg_reply kg_upload_begin(struct kg_request *req, const char *filename, bool with_digest)
{
    static const char multipart[] = MHD_HTTP_POST_ENCODING_MULTIPART_FORMDATA;
    const struct kg_config *config = req->daemon->config;
    const char *type = kg_request_header(req, "Content-Type");
    int64_t declared = kg_upload_declared_bytes(req);
    bool is_multipart = type && strncasecmp(type, multipart, strlen(multipart)) == 0;
    struct kg_reply refusal = check_encoding(req, is_multipart);

    if (refusal.status)
        return refusal;
    if (declared > config->max_upload_bytes)
        return too_large(req);
    if (declared > config->max_spool_bytes - kg_spool_used(req->daemon->spool))
        return spool_full(req);
    const char *spool = kg_spool_disk_has_room(req->daemon->spool, declared)
                            ? kg_spool_add(req->daemon->spool, req->arena)
                            : NULL;
    if (!spool)
        return kg_reply_failure(req, "saving the upload");

    struct kg_upload_state *state = kg_arena_alloc(req->arena, 1, sizeof *state);
    *state = (struct kg_upload_state){ .filename = filename, .fd = -1 };
    req->upload = kg_arena_alloc(req->arena, 1, sizeof *req->upload);
    *req->upload = (struct kg_upload){ .spool = spool, .state = state };
    if (with_digest &&
        (!(state->digest = EVP_MD_CTX_new()) || !EVP_DigestInit(state->digest, EVP_sha256())))
        kg_memory_exhausted();
    if (!is_multipart)
        return kg_reply_empty(0);
    state->multipart =
        MHD_create_post_processor(req->connection, MULTIPART_BUFFER_BYTES, receive_part, req);
    return state->multipart
               ? kg_reply_empty(0)
               : kg_reply_problem(req, KG_BAD_REQUEST, "the multipart body has no boundary");
}

static struct kg_reply multipart_fault(struct kg_request *req)
{
    const struct kg_reply *refusal = &req->upload->state->refusal;

    return refusal->status ? *refusal
                           : kg_reply_problem(req, KG_BAD_REQUEST,
                                              "the multipart body is malformed or cut short");
}

struct kg_reply kg_upload_receive(struct kg_request *req, const char *bytes, size_t size)
{
    struct kg_upload *upload = req->upload;
    struct kg_upload_state *state = upload->state;

    if ((int64_t)size > req->daemon->config->max_upload_bytes - upload->bytes)
        return too_large(req);
    if (!kg_spool_disk_has_room(req->daemon->spool, (int64_t)size))
        return kg_reply_failure(req, "saving the upload");
    if (!kg_spool_take(req->daemon->spool, (int64_t)size))
        return spool_full(req);
    upload->bytes += (int64_t)size;
    if (state->multipart)
        return MHD_post_process(state->multipart, bytes, size) ? state->refusal
                                                               : multipart_fault(req);
    if (upload->parts.count > 0 || begin_part(req, state->filename ? state->filename : ""))
        write_part(req, bytes, size);
    return state->refusal;
}

struct kg_reply kg_upload_finish(struct kg_request *req)
{
    struct kg_upload *upload = req->upload;
    struct kg_upload_state *state = upload->state;
    struct MHD_PostProcessor *multipart = state->multipart;
    uint8_t digest[KG_SHA256_BYTES] = { 0 };

    state->multipart = NULL;
    if (multipart && !MHD_destroy_post_processor(multipart))
        return multipart_fault(req);
    /* An empty file is a file too. */
    if (!multipart && upload->parts.count == 0 && state->filename &&
        !begin_part(req, state->filename))
        return state->refusal;
    end_part(req);
    if (state->digest)
        EVP_DigestFinal(state->digest, digest, NULL);
    kg_text_hex(upload->digest, digest, sizeof digest);
    return state->refusal;
}

void kg_upload_release(struct kg_request *req)
{
    struct kg_upload *upload = req->upload;

    if (!upload)
        return;
    if (upload->state->multipart)
        MHD_destroy_post_processor(upload->state->multipart);
    if (upload->state->fd >= 0)
        close(upload->state->fd);
    EVP_MD_CTX_free(upload->state->digest);
    if (!upload->kept)
        kg_spool_remove(req->daemon->spool, upload->spool, upload->bytes);
    req->upload = NULL;
}
