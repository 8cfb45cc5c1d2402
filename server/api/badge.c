/* A branch's standing as a small SVG, for a README. */
#include <string.h>

#include "server/routes.h"
#include "server/store/runs.h"
#include "validators/report/markup.h"

/* From best to worst. */
enum standing { NO_RUNS, PASSING, UNCHECKED, FAILING };

static const struct {
    const char *text, *colour;
} looks[] = {
    [NO_RUNS] = { "no runs", "#666" },
    [PASSING] = { "passing", "#1a7f37" },
    [UNCHECKED] = { "error", "#9a6700" },
    [FAILING] = { "failing", "#cf222e" },
};

/* A gate on new findings passes with old errors, so it is not what a badge should show. */
static enum standing standing_of(const struct kg_run *run)
{
    if (run->status == KG_STATUS_ERROR)
        return UNCHECKED;
    return run->status == KG_STATUS_PASSED || (run->gate_passed && run->gate_on != KG_GATE_NEW)
               ? PASSING
               : FAILING;
}

static struct kg_reply get_badge(struct kg_request *req)
{
    const char *branch = kg_request_text(req, "branch"), *checker = kg_request_text(req, "checker");
    enum standing worst = NO_RUNS;
    struct kg_buffer svg = { 0 };

    if (req->caller.project && strcmp(req->caller.project, req->name) != 0)
        return kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is no such project");
    struct kg_runs runs =
        kg_store_latest_runs(req->store, req->name, branch ? branch : "main", req->arena);
    for (size_t i = 0; i < runs.count; i++) {
        if ((!checker || strcmp(checker, runs.items[i].checker) == 0) &&
            standing_of(&runs.items[i]) > worst)
            worst = standing_of(&runs.items[i]);
    }
    kg_markup(
        &svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"130\" height=\"20\" role=\"img\">"
        "<title>kernelgate: %s</title><rect width=\"130\" height=\"20\" rx=\"3\" fill=\"%s\"/>"
        "<path d=\"M3 0h71v20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3\" fill=\"#444\"/>"
        "<g fill=\"#fff\" font-family=\"Verdana,sans-serif\" font-size=\"11\" "
        "text-anchor=\"middle\">"
        "<text x=\"37\" y=\"14\">kernelgate</text><text x=\"102\" y=\"14\">%s</text></g></svg>\n",
        looks[worst].text, looks[worst].colour, looks[worst].text);
    return kg_reply_body(200, "image/svg+xml", &svg);
}

static const struct kg_option parameters[] = {
    { "branch", .help = "Default: `main`." },
    { "checker", .help = "Only this checker." },
    { 0 },
};

const struct kg_route kg_badge_routes[] = {
    { "GET", "/badge/{project}.svg", KG_READ, "A status badge", parameters,
      .answers = { { 200, NULL, "The worst of each scope's latest run." } },
      .other_media_type = "image/svg+xml", .handle = get_badge },
    { 0 },
};
