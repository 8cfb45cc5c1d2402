/* A run as the API shows it; the pages use these too. */
#ifndef KG_API_RUNS_H
#define KG_API_RUNS_H

#include "server/routes.h"
#include "server/store/history/reports.h"
#include "validators/report/format.h"

enum { KG_MAX_WAIT_SECONDS = 86400 };

/* clang-format off */
#define KG_FORMAT_PARAMETERS \
    { "format", KG_OPTION_CHOICE, "The report's format. Default: json.", .value_name = KG_FORMAT_NAMES }, \
    { "path-prefix", .help = "Put before each path, to make it repository-relative." }
#define KG_FINDING_PARAMETERS \
    { "rule", .help = "Only this rule. `xcc` and `logic` also find `logic.xcc`." }, \
    { "severity", KG_OPTION_CHOICE, "Only this severity.", .value_name = "error|warning" }, \
    { "path", .help = "Only this file or folder, at any depth. Start with `./` to mean the top." }
/* clang-format on */

/* False for a run that does not exist or is another project's; *refusal is then the 404. */
bool kg_runs_find(struct kg_request *req, int64_t id, struct kg_run *run, struct kg_reply *refusal);

/* The same, but a run that has not ended is a 409: its lack of findings would read as clean. */
bool kg_runs_find_ended(struct kg_request *req, int64_t id, struct kg_run *run,
                        struct kg_reply *refusal);

/* Waits for a run to end (see kg_dispatcher_wait); req->store then sees the newest state. */
void kg_runs_wait(struct kg_request *req, int64_t run, int64_t seconds);

/* The whole run in the format that the request asks for. */
struct kg_reply kg_runs_reply(struct kg_request *req, unsigned status, const struct kg_run *run);

/* From the parameters of GET /runs. */
struct kg_run_filter kg_runs_filter(const struct kg_request *req);

#endif
