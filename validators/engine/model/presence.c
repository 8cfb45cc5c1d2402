#include "validators/engine/model/presence.h"

#include <stdlib.h>
#include <string.h>

/* The hash has no secret key, since a worker and the daemon must agree on it. A collision only
 * makes something seem present, so that a moved finding counts as new. */
static uint64_t mix(uint64_t hash, const char *text)
{
    size_t length = strlen(text);

    for (size_t at = 0; at <= length; at += sizeof hash) {
        uint64_t word = 0;
        if (length - at >= sizeof word)
            memcpy(&word, text + at, sizeof word);
        else
            memcpy(&word, text + at, length - at);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    return hash;
}

uint64_t kg_presence_key(const char *path, const char *subject)
{
    uint64_t hash = mix(1, path);
    return subject ? mix(hash, subject) : hash;
}

static int by_value(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool has(struct kg_presence *presence, uint64_t key)
{
    if (!presence->sorted)
        KG_SORT(presence, by_value);
    presence->sorted = true;
    return presence->count && bsearch(&key, presence->items, presence->count, sizeof key, by_value);
}

bool kg_presence_has_file(struct kg_presence *presence, const char *path)
{
    return has(presence, kg_presence_key(path, NULL));
}

bool kg_presence_may_have_subject(struct kg_presence *presence, const char *path,
                                  const char *subject)
{
    return !*subject || !has(presence, kg_presence_key(path, "")) ||
           has(presence, kg_presence_key(path, subject));
}
