#ifndef KG_PAGES_VIOLATIONS_H
#define KG_PAGES_VIOLATIONS_H

#include "server/pages/view.h"
#include "server/store/runs/violations.h"

void kg_violations_write_state(const struct kg_view *view, const struct kg_violation *violation);
const char *kg_violations_place(const struct kg_view *view, const struct kg_finding *finding);
/* For a table's cell: the message as a link to the violation, above its rule and place. */
void kg_violations_write_link(const struct kg_view *view, const struct kg_violation *violation);

#endif
