#include "validators/report/format.h"

#include <string.h>

#include "validators/report/html.h"
#include "validators/report/json.h"
#include "validators/report/private.h"
#include "validators/report/text.h"

const struct kg_format kg_formats[] = {
    { "text", "text/plain; charset=utf-8", "txt", kg_text_report_write, "For terminals and logs." },
    { "json", "application/json", "json", kg_json_report_write,
      "For scripts. It holds the whole run." },
    { "sarif", "application/sarif+json", "sarif", kg_sarif_report_write,
      "For GitHub code scanning." },
    { "junit", "application/xml", "xml", kg_junit_report_write,
      "For the test reports of Jenkins and GitLab." },
    { "codequality", "application/json", "json", kg_codequality_report_write,
      "For GitLab's merge requests." },
    { "github", "text/plain; charset=utf-8", "txt", kg_github_report_write,
      "Annotations, for the output of a GitHub Actions step." },
    { "markdown", "text/markdown; charset=utf-8", "md", kg_markdown_report_write,
      "For a job summary or a comment." },
    { "html", "text/html; charset=utf-8", "html", kg_html_report_write,
      "One page that needs no other file." },
    { 0 },
};

const struct kg_format *kg_format_find(const char *name, struct kg_error *err)
{
    kg_error_set(err, "unknown format '%s': expected one of", name);
    for (const struct kg_format *format = kg_formats; format->name; format++) {
        if (strcmp(format->name, name) == 0)
            return format;
        kg_error_set(err, "%s %s%s", err->message, format->name, format[1].name ? "," : "");
    }
    return NULL;
}
