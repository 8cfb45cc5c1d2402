/* A branch's state as a small SVG, for a README. */
#include "server/api/projects.h"
#include "server/store/state/state.h"
#include "validators/report/markup.h"

static const char *const colours[] = {
    [KG_STATE_NO_RUNS] = "#666",
    [KG_STATE_PASSING] = "#1a7f37",
    [KG_STATE_ERROR] = "#9a6700",
    [KG_STATE_FAILING] = "#cf222e",
};

static enum kg_state state_of_checker(const struct kg_branch_state *current, const char *checker)
{
    for (size_t i = 0; i < current->causes.count; i++) {
        if (kg_text_equal(current->causes.items[i].checker, checker))
            return current->causes.items[i].state;
    }
    return KG_STATE_NO_RUNS;
}

static struct kg_reply get_badge(struct kg_request *req)
{
    const char *project = kg_projects_named(req), *checker = kg_request_text(req, "checker");
    struct kg_buffer svg = { 0 };

    if (!project)
        return kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is no such project");
    struct kg_branch_state current =
        kg_store_get_state(req->store, project, kg_request_text(req, "branch"), req->arena);
    enum kg_state state = checker ? state_of_checker(&current, checker) : current.state;
    kg_markup(
        &svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"130\" height=\"20\" role=\"img\">"
        "<title>kernelgate: %s</title><rect width=\"130\" height=\"20\" rx=\"3\" fill=\"%s\"/>"
        "<path d=\"M3 0h71v20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3\" fill=\"#444\"/>"
        "<g fill=\"#fff\" font-family=\"Verdana,sans-serif\" font-size=\"11\" "
        "text-anchor=\"middle\">"
        "<text x=\"37\" y=\"14\">kernelgate</text><text x=\"102\" y=\"14\">%s</text></g></svg>\n",
        kg_state_name(state), colours[state], kg_state_name(state));
    return kg_reply_body(200, "image/svg+xml", &svg);
}

static const struct kg_option parameters[] = {
    { "branch", .help = "Default: the project's default branch." },
    { "checker", .help = "Only this checker." },
    { 0 },
};

const struct kg_route kg_badge_routes[] = {
    { "GET", "/badge/{project}.svg", KG_READ, "A status badge", parameters,
      .answers = { { 200, NULL, "The branch's state: passing, failing, error or no runs." } },
      .other_media_type = "image/svg+xml", .handle = get_badge },
    { 0 },
};
