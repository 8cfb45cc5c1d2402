#ifndef KG_PAGES_WAIVERS_H
#define KG_PAGES_WAIVERS_H

#include "server/pages/view.h"
#include "server/store/runs/findings.h"
#include "server/store/runs/violations.h"

/* A violation's waivers, and the form for another if the caller may add one. */
void kg_waivers_write_card(const struct kg_view *view, const struct kg_violation *violation);

/* For an admin, a form that waives the findings that the filters of a run's page have left. It
 * posts those filters too. */
void kg_waivers_write_run_form(const struct kg_view *view, const struct kg_run *run,
                               const struct kg_findings *findings);
struct kg_reply kg_waivers_take_run_form(struct kg_request *req,
                                         const struct kg_finding_filter *filter);

#endif
