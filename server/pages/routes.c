/* The dashboard's routes. */
#include "server/pages/private.h"

/* clang-format off */
#define PARAMETERS(...) ((const struct kg_option[]){ __VA_ARGS__, { 0 } })
#define TEXT(its_name) { .name = its_name }
#define OF_KIND(its_name, its_kind) { .name = its_name, .kind = KG_OPTION_##its_kind }
#define NEEDED(its_name, its_kind) { .name = its_name, .kind = KG_OPTION_##its_kind, .required = true }
#define CHOICE(its_name, list) { .name = its_name, .kind = KG_OPTION_CHOICE, .value_name = list }
#define CURSOR KG_CURSOR_PARAMETER
#define PROJECT OF_KIND("project", LABEL)
#define BRANCH OF_KIND("branch", LABEL)
#define NEXT TEXT("next")
#define FINDING_FILTERS \
    CHOICE("state", "new|known|waived|fixed"), TEXT("rule"), CHOICE("severity", "error|warning"), \
    TEXT("path"), TEXT("q"), TEXT("fingerprint")

#define PAGE(path, role, handler, list) \
    { "GET", path, role, .parameters = list, .is_page = true, .handle = kg_pages_##handler }
#define FORM(path, role, handler, list) \
    { "POST", path, role, .parameters = list, .body = KG_FORM_BODY, .is_page = true, \
      .handle = kg_pages_##handler }

const struct kg_route kg_page_routes[] = {
    PAGE("/", KG_READ, overview, PARAMETERS(PROJECT, BRANCH, CURSOR)),

    FORM("/default-branch", KG_ADMIN, choose_default_branch,
         PARAMETERS(NEEDED("project", LABEL), OF_KIND("choice", LABEL), NEXT)),
    PAGE("/runs", KG_READ, runs,
         PARAMETERS(PROJECT, BRANCH, TEXT("checker"), TEXT("suite"), TEXT("commit"), TEXT("testbed"),
                    CHOICE("status", "passed|failed|error|queued|running"),
                    OF_KIND("from", TIME), OF_KIND("to", TIME), CURSOR)),
    PAGE("/runs/{id}", KG_READ, run, PARAMETERS(FINDING_FILTERS, OF_KIND("against", INTEGER), CURSOR)),
    PAGE("/runs/{id}/comparison", KG_READ, comparison,
         PARAMETERS(CHOICE("verdict", "slower|faster|same|new"), CURSOR)),
    FORM("/runs/{id}/exclude", KG_ADMIN, exclude_run, PARAMETERS(NEEDED("excluded", BOOLEAN), NEXT)),

    PAGE("/runs/{id}/violation", KG_READ, violation_of_run, PARAMETERS(NEEDED("fingerprint", TEXT))),
    PAGE("/violations", KG_READ, violations,
         PARAMETERS(PROJECT, BRANCH, TEXT("checker"), TEXT("suite"), TEXT("rule"), TEXT("path"),
                    TEXT("testbed"), TEXT("fingerprint"), CHOICE("severity", "error|warning"),
                    CHOICE("state", "open|fixed|all"), CURSOR)),
    PAGE("/violations/{id}", KG_READ, violation, NULL),
    FORM("/violations/{id}/waive", KG_ADMIN, waive,
         PARAMETERS(NEEDED("reason", TEXT), OF_KIND("expires", TIME), NEXT)),
    PAGE("/waivers", KG_READ, waivers,
         PARAMETERS(PROJECT, OF_KIND("group", INTEGER), OF_KIND("already", INTEGER), CURSOR)),
    FORM("/waivers/{id}/withdraw", KG_ADMIN, withdraw_waivers, PARAMETERS(NEXT)),
    FORM("/waivers/withdraw", KG_ADMIN, withdraw_waivers, PARAMETERS(NEEDED("group", INTEGER), NEXT)),
    FORM("/runs/{id}/waive", KG_ADMIN, waive_run,
         PARAMETERS(NEEDED("reason", TEXT), OF_KIND("expires", TIME), FINDING_FILTERS, NEXT)),

    PAGE("/noise", KG_READ, noise, PARAMETERS(PROJECT, BRANCH, TEXT("testbed"), CURSOR)),
    PAGE("/series", KG_READ, series_list,
         PARAMETERS(PROJECT, BRANCH, TEXT("testbed"), TEXT("benchmark"), TEXT("q"),
                    CHOICE("sort", "noise|time|name"), CURSOR)),
    PAGE("/series/{id}", KG_READ, series,
         PARAMETERS(OF_KIND("from", TIME), OF_KIND("to", TIME), OF_KIND("at", TIME),
                    CHOICE("across", "testbeds|branches"), CHOICE("format", "csv"))),
    FORM("/series/{id}/exclude", KG_ADMIN, exclude_points,
         PARAMETERS(NEEDED("excluded", BOOLEAN), NEEDED("time", TIME), OF_KIND("run", INTEGER), NEXT)),
    PAGE("/alerts", KG_READ, alerts,
         PARAMETERS(PROJECT, BRANCH, TEXT("testbed"), TEXT("benchmark"),
                    CHOICE("state", "open|acknowledged|resolved|all"), CURSOR)),
    PAGE("/alerts/{id}", KG_READ, alert, PARAMETERS(TEXT("testbed"), TEXT("benchmark"), CURSOR)),
    FORM("/alerts/{id}/state", KG_ADMIN, set_alert_state,
         PARAMETERS({ "state", KG_OPTION_CHOICE, .value_name = "open|acknowledged", .required = true },
                    TEXT("testbed"), TEXT("benchmark"), NEXT)),

    PAGE("/rules", KG_READ, rules, NULL),
    PAGE("/api", KG_READ, api, NULL),
    PAGE("/upload", KG_READ, upload, PARAMETERS(PROJECT, BRANCH)),

    PAGE("/sign-in", KG_ANYONE, sign_in_form, PARAMETERS(NEXT)),
    FORM("/sign-in", KG_ANYONE, sign_in, PARAMETERS(NEXT)),
    FORM("/sign-out", KG_ANYONE, sign_out, PARAMETERS(NEXT)),
    PAGE("/static/{name}", KG_ANYONE, static_file, NULL),
    { 0 },
};
/* clang-format on */
