/* The webhooks that the operator has named. A URL is a secret, so no message quotes one. */
#ifndef KG_WEBHOOKS_RECEIVERS_H
#define KG_WEBHOOKS_RECEIVERS_H

#include "validators/base/digest.h"
#include "validators/base/text.h"

struct kg_receiver {
    const char *url, *host;
    char digest[KG_SHA256_HEX_SIZE]; /* of the URL; the database knows it by this */
    bool takes_all;
    struct kg_texts projects; /* those that it is for, unless it takes all */
};

struct kg_receivers {
    struct kg_receiver *items;
    size_t count, capacity;
};

/* For an option row: checks [PROJECT=]URL. */
const char *kg_receivers_normalise(const char *value, struct kg_arena *arena, struct kg_error *err);

/* Those of --webhook, then those of the file unless it is NULL. A URL that is named twice is one
 * receiver. */
enum kg_result kg_receivers_read(const struct kg_texts *flags, const char *file,
                                 struct kg_arena *arena, struct kg_receivers *receivers,
                                 struct kg_error *err);

#endif
