/* Usage: render FORMAT [PATH-PREFIX] < REPORT.json
 * Writes a report in another format, so that tests can use reports that no small tree gives. */
#include <stdio.h>

#include "validators/base/process.h"
#include "validators/report/format.h"
#include "validators/report/json.h"

int main(int argc, char **argv)
{
    struct kg_format_options options = { .path_prefix = argc > 2 ? argv[2] : NULL };
    struct kg_buffer text = { 0 };
    struct kg_error err;

    kg_process_init();
    const struct kg_format *format = kg_format_find(argc > 1 ? argv[1] : "", &err);
    for (int byte; (byte = getchar()) != EOF;)
        kg_buffer_putc(&text, (char)byte);
    struct kg_report *report = format ? kg_json_report_read(text.data, text.length, &err) : NULL;
    kg_buffer_free(&text);
    if (!report) {
        fprintf(stderr, "%s\n", err.message);
        return 2;
    }
    format->write(report, &options, &text);
    if (text.length)
        fwrite(text.data, text.length, 1, stdout);
    kg_buffer_free(&text);
    kg_report_free(report);
    return 0;
}
