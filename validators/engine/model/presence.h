/* Which files and subjects a run met, whether or not they had findings. It tells a finding that
 * has moved from one that was fixed while another was added. It is never stored. */
#ifndef KG_ENGINE_MODEL_PRESENCE_H
#define KG_ENGINE_MODEL_PRESENCE_H

#include "validators/base/arena.h"

/* Only hashes are kept, since a tree has a million subjects. A zeroed struct knows nothing. */
struct kg_presence {
    uint64_t *items;
    size_t count, capacity;
    bool sorted;
};

/* With a NULL subject it stands for the file or folder, and with "" for the fact that all of the
 * file's subjects are listed. */
uint64_t kg_presence_key(const char *path, const char *subject);

bool kg_presence_has_file(struct kg_presence *presence, const char *path);
/* True unless that file's subjects are listed, and this is not among them. */
bool kg_presence_may_have_subject(struct kg_presence *presence, const char *path,
                                  const char *subject);

#endif
