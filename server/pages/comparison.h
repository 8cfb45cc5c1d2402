/* A run's times on its page. */
#ifndef KG_PAGES_COMPARISON_H
#define KG_PAGES_COMPARISON_H

#include "server/pages/view.h"

/* Its comparison with the base branch; or for a run that has none, its machine factor. */
void kg_comparison_write_section(const struct kg_view *view, const struct kg_html *html);

#endif
