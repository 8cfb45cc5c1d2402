#ifndef KG_ENGINE_MODEL_FINDING_H
#define KG_ENGINE_MODEL_FINDING_H

#include "validators/base/arena.h"
#include "validators/base/digest.h"
#include "validators/engine/model/places.h"
#include "validators/engine/model/rule.h"

/* More would help nobody, and each is kept in memory. Errors are kept first. */
enum { KG_MAX_FINDINGS = 100000 };

/* The texts are valid UTF-8, never NULL, and may hold control characters. */
struct kg_finding {
    const char *rule, *path, *subject, *message;
    enum kg_severity severity;
    uint32_t line, column; /* 0 for none */
    uint32_t count;
    struct kg_places *places; /* of an error that counts them; else NULL */
    uint16_t part;            /* in a whole, which of its parts found it, from 1; else 0 */
    char fingerprint[KG_SHA256_HEX_SIZE];
    /* The fingerprint that it had before it first moved; NULL if that is its own. */
    const char *origin;
    int64_t row;         /* in a daemon's database, or 0 */
    bool is_new, waived; /* meaningful once the report is `compared` */
};

struct kg_findings {
    struct kg_finding *items;
    size_t count, capacity;
};

/* What history knows the finding by, wherever it moves. */
const char *kg_finding_identity(const struct kg_finding *finding);

/* Whether a comparison gave it, and no checker. */
bool kg_finding_is_change(const struct kg_finding *finding);
/* Whether it is a `change.lost-*` error. Of a branch's change findings, only those are violations.
 */
bool kg_finding_is_loss(const struct kg_finding *finding);

/* A copy whose texts are in the arena. */
struct kg_finding kg_finding_copy(const struct kg_finding *finding, struct kg_arena *arena);

/* Sorts into report order and cuts to KG_MAX_FINDINGS. The outcome does not depend on the order
 * of arrival, nor on whether the list was cut before. */
void kg_findings_sort(struct kg_findings *findings);
/* For a sorted list. */
void kg_findings_fingerprint(struct kg_findings *findings, unsigned threads);

#endif
