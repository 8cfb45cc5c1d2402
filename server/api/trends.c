/* The routes of benchmark history. */
#include "server/api/alerts.h"
#include "server/api/series.h"

/* clang-format off */
#define FILTER_PARAMETERS KG_PROJECT_PARAMETER, FILTERS_IN_A_PROJECT
#define FILTERS_IN_A_PROJECT \
    { "branch", .help = "Only this branch." }, \
    { "testbed", .help = "Only this testbed." }, \
    { "benchmark", .help = "Only this benchmark." }, \
    { "pull-requests", KG_OPTION_BOOLEAN, .help = "With false, pull requests are left out." }
#define CHOSEN_POINT_PARAMETERS \
    { "from", KG_OPTION_TIME, .help = "Measured at or after this.", .required = true }, \
    { "to", KG_OPTION_TIME, .help = "Measured at or before this.", .required = true }, \
    { "run", KG_OPTION_INTEGER, "Only the points that this run gave.", .min = 1, .max = INT64_MAX }
#define SPAN_PARAMETERS \
    { "from", KG_OPTION_TIME, .help = "Measured at or after this." }, \
    { "to", KG_OPTION_TIME, .help = "Measured at or before this." }, \
    { "excluded", KG_OPTION_BOOLEAN, .help = "With true, only what has been excluded." }, \
    { "last", KG_OPTION_INTEGER, "Only the newest, this many.", .min = 1, .max = KG_MAX_LIMIT }
#define METRIC_PARAMETER(help) \
    { "metric", KG_OPTION_CHOICE, help " Default: noise_percent.", \
      .value_name = "noise_percent|time_seconds|bytes_per_second|items_per_second" }
#define DISTINCT_PARAMETER \
    { "distinct", KG_OPTION_BOOLEAN, \
      .help = "Leave out changes of throughput that only repeat a change of time." }
/* clang-format on */

static const struct kg_option series_parameters[] = {
    FILTER_PARAMETERS,
    { "q", .help = "A part of the name as it is shown, in any letter case." },
    { "sort", KG_OPTION_CHOICE,
      "By name (the default), or the highest median_noise or time_change first.",
      .value_name = "name|noise|time" },
    { "timed", KG_OPTION_BOOLEAN,
      .help = "With true, only those that count FLOPS or have no recent noise figure." },
    { "excluded", KG_OPTION_BOOLEAN,
      .help = "With true, only those whose points are all excluded." },
    KG_LIMIT_PARAMETER,
    KG_CURSOR_PARAMETER,
    { 0 },
};

static const struct kg_option point_parameters[] = {
    SPAN_PARAMETERS,
    { "bucket", KG_OPTION_CHOICE, "Statistics for each period in UTC, in place of points.",
      .value_name = "day|week|month" },
    METRIC_PARAMETER("What the buckets are of."),
    { "format", KG_OPTION_CHOICE, "CSV gives the whole range, unless there is a limit.",
      .value_name = "json|csv" },
    { "across", KG_OPTION_CHOICE, "For CSV: the same entry on each testbed, or each branch, too.",
      .value_name = "testbeds|branches" },
    KG_LIMIT_PARAMETER,
    KG_CURSOR_PARAMETER,
    { 0 },
};

static const struct kg_option change_parameters[] = {
    METRIC_PARAMETER("What to look for changes in."),
    { "to", KG_OPTION_TIME, .help = "Those among the 1,000 points up to this, not the latest." },
    KG_LIMIT_PARAMETER,
    KG_CURSOR_PARAMETER,
    { 0 },
};

static const struct kg_option trend_parameters[] = {
    FILTER_PARAMETERS, SPAN_PARAMETERS, KG_LIMIT_PARAMETER, KG_CURSOR_PARAMETER, { 0 },
};

static const struct kg_option chosen_point_parameters[] = { CHOSEN_POINT_PARAMETERS, { 0 } };

static const struct kg_option chosen_trend_parameters[] = {
    { "project", .help = "The project.", .required = true },
    FILTERS_IN_A_PROJECT,
    CHOSEN_POINT_PARAMETERS,
    { 0 },
};

static const struct kg_option alert_parameters[] = {
    FILTER_PARAMETERS,
    { "state", KG_OPTION_CHOICE, "Only alerts in this state.",
      .value_name = "open|acknowledged|resolved" },
    DISTINCT_PARAMETER,
    { "wait", KG_OPTION_INTEGER, "Most seconds to wait for pending analysis. Default: 2.",
      .max = 60 },
    KG_LIMIT_PARAMETER,
    KG_CURSOR_PARAMETER,
    { 0 },
};

static const struct kg_option one_alert_parameters[] = {
    { "testbed", .help = "Only its changes on this testbed." },
    { "benchmark", .help = "Only its changes in this benchmark." },
    DISTINCT_PARAMETER,
    { 0 },
};

static const struct kg_option alert_change_parameters[] = {
    FILTER_PARAMETERS, DISTINCT_PARAMETER, KG_LIMIT_PARAMETER, KG_CURSOR_PARAMETER, { 0 },
};

const struct kg_route kg_trend_routes[] = {
    { "GET", KG_API "/series", KG_READ, "List benchmark series", series_parameters,
      .answers = { { 200, "Series", "Those that have points.", true } }, .handle = kg_series_list },
    { "GET", KG_API "/series/{id}", KG_READ, "Read a series",
      .answers = { { 200, "Series", "The series." } }, .handle = kg_series_get },
    { "GET", KG_API "/series/{id}/points", KG_READ, "List a series' measurements", point_parameters,
      .answers = { { 200, "PointOrBucket", "Oldest first.", true } },
      .other_media_type = "text/csv", .handle = kg_series_points },
    { "PATCH", KG_API "/series/{id}/points", KG_ADMIN,
      "Exclude points of a series, or take them back", chosen_point_parameters,
      .body = KG_JSON_BODY, .body_schema = "RunPatch",
      .answers = { { 200, "PointsChanged", "How many points left or returned." } },
      .handle = kg_series_patch_points },
    { "GET", KG_API "/series/{id}/changes", KG_READ, "Find a series' change points",
      change_parameters, .answers = { { 200, "Change", "Oldest first.", true } },
      .handle = kg_series_changes },
    { "GET", KG_API "/trends", KG_READ, "The noise table through time", trend_parameters,
      .answers = { { 200, "Trend", "Oldest first.", true } }, .handle = kg_series_trends },
    { "PATCH", KG_API "/trends", KG_ADMIN,
      "Exclude a project's measurements of a night, or take them back", chosen_trend_parameters,
      .body = KG_JSON_BODY, .body_schema = "RunPatch",
      .answers = { { 200, "PointsChanged", "How many points left or returned." } },
      .handle = kg_series_patch_trends },
    { "GET", KG_API "/alerts", KG_READ, "List changes for the worse, grouped by run",
      alert_parameters, .answers = { { 200, "Alerts", "The latest raised first." } },
      .handle = kg_alerts_list },
    { "GET", KG_API "/alerts/{id}", KG_READ, "Read an alert", one_alert_parameters,
      .answers = { { 200, "Alert", "The alert." } }, .handle = kg_alerts_get },
    { "GET", KG_API "/alerts/{id}/changes", KG_READ, "List all of an alert's changes",
      alert_change_parameters,
      .answers = { { 200, "AlertChange", "Largest first, and those that have recovered last.",
                     true } },
      .handle = kg_alerts_changes },
    { "PATCH", KG_API "/alerts/{id}", KG_ADMIN, "Acknowledge or reopen an alert",
      one_alert_parameters, .body = KG_JSON_BODY, .body_schema = "AlertUpdate",
      .answers = { { 200, "Alert", "The alert." } }, .handle = kg_alerts_patch },
    { 0 },
};
