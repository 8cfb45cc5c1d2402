/* Writes a list of files, folders and links as a tar.zst. */
#ifndef KG_INPUT_TAR_H
#define KG_INPUT_TAR_H

#include <sys/stat.h>

#include "validators/base/watcher.h"
#include "validators/input/tree.h"

struct kg_tar_entry {
    const char *name;
    struct kg_tree source;
    mode_t type;         /* S_IFREG, S_IFDIR or S_IFLNK */
    const char *link;    /* where a link leads */
    const char *content; /* if not NULL, a file has these bytes and not those of its source */
    size_t content_length;
};

struct kg_tar_entries {
    struct kg_tar_entry *items;
    size_t count, capacity;
};

/* fd stays the caller's. */
enum kg_result kg_tar_write(struct kg_tar_entries entries, const struct kg_watcher *watcher, int fd,
                            struct kg_error *err);
/* Adds the entry's name to the failure in *err. */
enum kg_result kg_tar_cannot_read(const struct kg_tar_entry *entry, struct kg_error *err);

#endif
