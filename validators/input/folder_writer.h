/* Fills a folder from names that cannot be trusted. Links are made last, after every folder
 * that any entry needs, so nothing is ever written through one. */
#ifndef KG_INPUT_FOLDER_WRITER_H
#define KG_INPUT_FOLDER_WRITER_H

#include "validators/base/error.h"
#include "validators/base/watcher.h"
#include "validators/input/file_sink.h"

struct kg_unpack_limits {
    int64_t max_bytes;
    int64_t max_entries;
};

#define KG_DEFAULT_MAX_UNPACKED_BYTES (INT64_C(32) << 30)
#define KG_DEFAULT_MAX_ENTRIES 1000000

/* What all the folders of one job share, so that the limits hold for them together. */
struct kg_unpacking {
    struct kg_unpack_limits limits;
    /* A name may be a secret, and the patterns that would tell may be in the archive itself. */
    bool withholds_names;
    struct kg_watcher watcher;
    const struct kg_file_sink *sink; /* for the folder that is being filled, or NULL */
    int64_t bytes, entries;          /* counted so far */
};

struct kg_writer;

/* The folder must exist and be empty, and `unpacking` must outlive the writer. NULL on failure. */
struct kg_writer *kg_writer_new(const char *folder, struct kg_unpacking *unpacking,
                                struct kg_error *err);
const struct kg_unpacking *kg_writer_unpacking(const struct kg_writer *writer);
/* The entries that follow come from another archive or file than those before. */
void kg_writer_begin_source(struct kg_writer *writer);
/* The first file or link that two sources gave, or NULL. It lives as long as the writer. */
const char *kg_writer_clash(const struct kg_writer *writer);
/* What a message may call an entry. */
const char *kg_writer_show(const struct kg_writer *writer, const char *name);
/* Makes the links. */
enum kg_result kg_writer_finish(struct kg_writer *writer, struct kg_error *err);
void kg_writer_free(struct kg_writer *writer);

/* Counts bytes or entries against the limits; the functions below count their own entries. */
enum kg_result kg_writer_count(struct kg_writer *writer, int64_t bytes, int64_t entries,
                               struct kg_error *err);
/* Fails as kg_writer_count would, but counts nothing. */
enum kg_result kg_writer_require_room(const struct kg_writer *writer, int64_t bytes,
                                      int64_t entries, struct kg_error *err);

enum kg_result kg_writer_folder(struct kg_writer *writer, const char *name, struct kg_error *err);
/* An absolute target is taken from the top of the folder, as if that were installed at /. */
enum kg_result kg_writer_symlink(struct kg_writer *writer, const char *name, const char *target,
                                 struct kg_error *err);
/* Creates a file, or with `same_as` a hard link, and opens it to write. The caller closes *fd. */
enum kg_result kg_writer_file(struct kg_writer *writer, const char *name, const char *same_as,
                              int *fd, struct kg_error *err);
/* The same for a file whose text is in the sink's buffer. *fd is -1 if the sink has taken it.
 */
enum kg_result kg_writer_offer(struct kg_writer *writer, const char *name, int *fd,
                               struct kg_error *err);
/* Writes the whole of one file to another, and counts its bytes. */
enum kg_result kg_writer_copy(struct kg_writer *writer, int from, int to, struct kg_error *err);
/* A file with no name, for an archive inside an archive. The caller closes *fd. */
enum kg_result kg_writer_temporary(struct kg_writer *writer, int *fd, struct kg_error *err);

/* Removes a folder and all below it, following no link. */
void kg_writer_remove(const char *folder);

#endif
