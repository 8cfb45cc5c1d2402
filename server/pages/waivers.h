#ifndef KG_PAGES_WAIVERS_H
#define KG_PAGES_WAIVERS_H

#include "server/pages/view.h"
#include "server/store/violations.h"

/* A violation's waivers, and the form for another if the caller may add one. */
void kg_waivers_write_card(const struct kg_view *view, const struct kg_violation *violation);

/* For an admin, a form that waives many findings of a run at once. */
void kg_waivers_write_run_form(const struct kg_view *view, const struct kg_report *report);

#endif
