#include "validators/report/private.h"

#include <string.h>

#include "validators/formats/number.h"

/* The escapes are those that jansson writes for the rest of the report. */
void kg_json_text_write(const char *start, const char *text, struct kg_buffer *out)
{
    static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";

    kg_buffer_puts(out, start);
    kg_buffer_putc(out, '"');
    for (;; text++) {
        size_t plain = strcspn(text, "\"\\\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17"
                                     "\20\21\22\23\24\25\26\27\30\31\32\33\34\35\36\37");
        kg_buffer_append(out, text, plain);
        if (!*(text += plain))
            break;
        const char *known = strchr(special, *text);
        if (known)
            kg_buffer_printf(out, "\\%c", letters[known - special]);
        else
            kg_buffer_printf(out, "\\u%04X", (unsigned)*text);
    }
    kg_buffer_putc(out, '"');
}

static void write_position(const char *start, uint32_t value, struct kg_buffer *out)
{
    kg_buffer_puts(out, start);
    if (value)
        kg_buffer_printf(out, "%u", value);
    else
        kg_buffer_puts(out, "null");
}

void kg_json_finding_write(const struct kg_finding *finding, bool compared, struct kg_buffer *out)
{
    kg_json_text_write("{\"rule\":", finding->rule, out);
    kg_json_text_write(",\"severity\":", kg_severity_name(finding->severity), out);
    kg_json_text_write(",\"path\":", finding->path, out);
    write_position(",\"line\":", finding->line, out);
    write_position(",\"column\":", finding->column, out);
    kg_buffer_printf(out, ",\"count\":%u", finding->count);
    kg_json_text_write(",\"subject\":", finding->subject, out);
    kg_json_text_write(",\"message\":", finding->message, out);
    kg_json_text_write(",\"fingerprint\":", finding->fingerprint, out);
    if (finding->places) {
        struct kg_arena arena = { 0 };
        kg_json_text_write(",\"places\":", kg_places_encode(finding->places, &arena), out);
        kg_arena_free(&arena);
    }
    if (finding->part)
        kg_buffer_printf(out, ",\"part\":%d", finding->part - 1);
    if (compared) {
        kg_buffer_puts(out, finding->is_new ? ",\"new\":true" : ",\"new\":false");
        kg_buffer_puts(out, finding->waived ? ",\"waived\":true" : ",\"waived\":false");
    }
    kg_buffer_putc(out, '}');
}

static uint32_t integer_at(const struct kg_node *map, const char *key)
{
    int64_t value;

    return kg_number_int64(kg_node_get(map, key), &value) ? (uint32_t)value : 0;
}

enum kg_result kg_json_finding_read(const struct kg_node *node, struct kg_report *report,
                                    struct kg_error *err)
{
    struct kg_finding finding = { .line = integer_at(node, "line"),
                                  .column = integer_at(node, "column"),
                                  .count = integer_at(node, "count"),
                                  .is_new = kg_node_truthy(kg_node_get(node, "new")),
                                  .waived = kg_node_truthy(kg_node_get(node, "waived")) };
    const char *severity, *fingerprint;
    const struct {
        const char *key, **text;
    } texts[] = {
        { "rule", &finding.rule },       { "severity", &severity },
        { "path", &finding.path },       { "subject", &finding.subject },
        { "message", &finding.message }, { "fingerprint", &fingerprint },
    };

    for (size_t i = 0; i < KG_COUNT(texts); i++) {
        if (!(*texts[i].text = kg_node_string(&report->arena, kg_node_get(node, texts[i].key))))
            return kg_error_set(err, "a finding is malformed: it has no text for %s", texts[i].key);
    }
    finding.places = kg_places_decode(kg_node_string(&report->arena, kg_node_get(node, "places")),
                                      &report->arena);
    finding.severity = kg_severity_named(severity);
    if (finding.severity == KG_OFF || strlen(fingerprint) != sizeof finding.fingerprint - 1)
        return kg_error_set(err, "a finding has a bad severity or fingerprint");
    if (report->parts.count && integer_at(node, "part") >= report->parts.count)
        return kg_error_set(err, "a finding belongs to no part");
    finding.part = (uint16_t)(report->parts.count ? integer_at(node, "part") + 1 : 0);
    memcpy(finding.fingerprint, fingerprint, sizeof finding.fingerprint);
    KG_PUSH(&report->arena, &report->findings, finding);
    return KG_OK;
}
