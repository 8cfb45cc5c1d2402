/* The handlers of the dashboard's routes. */
#ifndef KG_PAGES_PAGES_H
#define KG_PAGES_PAGES_H

#include "server/routes.h"

struct kg_reply kg_pages_overview(struct kg_request *req);
struct kg_reply kg_pages_choose_default_branch(struct kg_request *req);

struct kg_reply kg_pages_runs(struct kg_request *req);
struct kg_reply kg_pages_run(struct kg_request *req);
struct kg_reply kg_pages_comparison(struct kg_request *req);
struct kg_reply kg_pages_exclude_run(struct kg_request *req);

struct kg_reply kg_pages_violations(struct kg_request *req);
struct kg_reply kg_pages_violation(struct kg_request *req);
/* Leads from a finding of a run to its violation. */
struct kg_reply kg_pages_violation_of_run(struct kg_request *req);
struct kg_reply kg_pages_waive(struct kg_request *req);
struct kg_reply kg_pages_waivers(struct kg_request *req);
struct kg_reply kg_pages_waive_run(struct kg_request *req);
struct kg_reply kg_pages_withdraw_waivers(struct kg_request *req);

struct kg_reply kg_pages_noise(struct kg_request *req);
struct kg_reply kg_pages_series_list(struct kg_request *req);
struct kg_reply kg_pages_series(struct kg_request *req);
struct kg_reply kg_pages_exclude_points(struct kg_request *req);
struct kg_reply kg_pages_alerts(struct kg_request *req);
struct kg_reply kg_pages_alert(struct kg_request *req);
struct kg_reply kg_pages_set_alert_state(struct kg_request *req);

struct kg_reply kg_pages_rules(struct kg_request *req);
struct kg_reply kg_pages_api(struct kg_request *req);

struct kg_reply kg_pages_upload(struct kg_request *req);

struct kg_reply kg_pages_sign_in_form(struct kg_request *req);
struct kg_reply kg_pages_sign_in(struct kg_request *req);
struct kg_reply kg_pages_sign_out(struct kg_request *req);

struct kg_reply kg_pages_static_file(struct kg_request *req);

#endif
