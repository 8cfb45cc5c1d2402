/* Finding a series by a part of its name, as the pages, the command or a finding show it. */
#ifndef KG_STORE_TRENDS_SERIES_SEARCH_H
#define KG_STORE_TRENDS_SERIES_SEARCH_H

#include "validators/base/text.h"

struct kg_series_names {
    const char *testbed, *benchmark, *variant, *specialization;
};

struct kg_series_search {
    struct kg_texts pieces; /* of the text that is sought, between its ellipses */
    struct kg_buffer name;
};

/* Letter case does not count, and neither does the punctuation that is shown between names. */
struct kg_series_search kg_series_search_begin(const char *text, struct kg_arena *arena);
bool kg_series_search_finds(struct kg_series_search *search, const struct kg_series_names *series);
void kg_series_search_end(struct kg_series_search *search);

#endif
