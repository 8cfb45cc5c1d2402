#ifndef KG_ENGINE_DETECT_H
#define KG_ENGINE_DETECT_H

#include "validators/engine/checker.h"

struct kg_match {
    const struct kg_checker *checker;
    const char *folder; /* relative to the top */
};

struct kg_matches {
    struct kg_match *items;
    size_t count, capacity;
};

/* Settles what to check. A given match->checker gets the top if it recognises that, else with
 * `search` the only folder that it recognises, else the top. A NULL one becomes the first that
 * recognises the top or, with `search`, a folder; none, or several folders, is a failure. What else
 * such a search finds is added to *left_out. */
enum kg_result kg_detect(const struct kg_tree *top, const struct kg_settings *settings, bool search,
                         struct kg_arena *arena, struct kg_match *match,
                         struct kg_matches *left_out, struct kg_error *err);

#endif
