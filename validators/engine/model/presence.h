/* Which files and subjects a run met, whether or not they had findings. It is the evidence that a
 * finding has moved, and was not fixed while another was added. */
#ifndef KG_ENGINE_MODEL_PRESENCE_H
#define KG_ENGINE_MODEL_PRESENCE_H

#include "validators/engine/model/finding.h"

/* Only hashes are kept, since a tree has a million subjects. A collision makes something seem
 * present, so that a moved finding counts as new. A zeroed struct knows nothing. */
struct kg_presence {
    uint64_t *items;
    size_t count, capacity;
    bool sorted;
};

/* In place of a subject's hash, these stand for the file or folder itself, and for the fact that
 * all of its subjects are listed. */
enum { KG_PRESENCE_FILE, KG_PRESENCE_LISTED };

/* A subject is given by its kg_digest_short. */
uint64_t kg_presence_key(const char *path, uint32_t subject);

bool kg_presence_has(struct kg_presence *presence, const char *path, uint32_t subject);
/* True only if the files are known, or that file's subjects are, and this is not among them. */
bool kg_presence_lacks_file(struct kg_presence *presence, const char *path);
bool kg_presence_lacks_subject(struct kg_presence *presence, const char *path, uint32_t subject);
/* False if the other's files are not known. */
bool kg_presence_has_files_of(struct kg_presence *presence, const struct kg_presence *other);

/* What a later comparison needs of it: all files, and the subjects of those that have errors, less
 * the subjects that the findings name. Reports and the database hold this form. */
const char *kg_presence_encode(const struct kg_presence *presence,
                               const struct kg_findings *findings, struct kg_arena *arena);
/* Adds what that text says, which may be NULL. A malformed text says nothing. */
void kg_presence_decode(struct kg_presence *presence, const char *text, struct kg_arena *arena);
/* A copy that has the findings' subjects again. */
struct kg_presence kg_presence_complete(const struct kg_presence *decoded,
                                        const struct kg_findings *findings, struct kg_arena *arena);

#endif
