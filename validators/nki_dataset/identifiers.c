#include "validators/nki_dataset/identifiers.h"

#include <string.h>

/* \d takes the digits of every script, so any byte past ASCII might be part of one. */
static bool may_be_digit(char byte)
{
    return (byte >= '0' && byte <= '9') || (byte & 0x80);
}

static bool has_nine_digits(struct kg_regex_text text)
{
    enum { RUN = 9 };

    /* Such a run covers one of every nine bytes. */
    for (size_t at = RUN - 1; at < text.length; at += RUN) {
        size_t run = 0;
        while (run < RUN && may_be_digit(text.bytes[at - run]))
            run++;
        if (run == RUN)
            return true;
        at -= run;
    }
    return false;
}

static bool has_digits_between_dots(struct kg_regex_text text)
{
    const char *end = text.bytes + text.length;

    for (const char *at = text.bytes; (at = memchr(at, '.', (size_t)(end - at)));) {
        const char *digits = ++at;
        while (at < end && may_be_digit(*at))
            at++;
        if (at > digits && at < end && *at == '.')
            return true;
    }
    return false;
}

static bool has_domain_ending(struct kg_regex_text text)
{
    const char *end = text.bytes + text.length;

    for (const char *at = text.bytes; (at = memchr(at, '.', (size_t)(end - at))); at++) {
        if (end - at >= 4 && (memcmp(at, ".com", 4) == 0 || memcmp(at, ".dev", 4) == 0))
            return true;
    }
    return false;
}

const struct kg_nki_identifier kg_nki_identifiers[KG_NKI_IDENTIFIER_KINDS] = {
    { KG_NKI_INTERNAL_URL, "an internal URL",
      "git\\.amazon\\.com|code\\.amazon\\.com|gitlab\\.aws\\.dev|\\.corp\\.amazon\\.com|"
      "amazon\\.com/",
      has_domain_ending },
    { KG_NKI_INSTANCE_ID, "an instance id", "\\bi-0[0-9a-f]{8,16}\\b", NULL },
    { KG_NKI_RESERVATION_ID, "a capacity reservation id", "\\bcr-0[0-9a-f]{8,16}\\b", NULL },
    { KG_NKI_ACCOUNT_ID, "an account id", "\\b\\d{12}\\b", has_nine_digits },
    { KG_NKI_ARN, "an ARN", "\\barn:aws:", NULL },
    { KG_NKI_IP_ADDRESS, "an IP address", "\\b(?:\\d{1,3}\\.){3}\\d{1,3}\\b(?<!0\\.0\\.0\\.0)",
      has_digits_between_dots },
    { KG_NKI_TICKET_ID, "a ticket id", "\\b[VPT]\\d{9,10}\\b", has_nine_digits },
};
