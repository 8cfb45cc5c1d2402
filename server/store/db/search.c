#include "server/store/db/search.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "validators/base/text.h"

#define ELLIPSIS "…"
#define HEX_DIGITS "0123456789abcdefABCDEF"

/* Git takes no fewer digits, and a number that is shorter than a digest is a name of its own. */
enum { LEAST_DIGITS_WANTED = 4, LEAST_DIGITS_OF_DIGEST = 11 };

struct span {
    const char *start;
    size_t length;
};

static struct span trimmed(const char *text)
{
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ')
        length--;
    return (struct span){ text, length };
}

static bool starts(const char *text, struct span wanted)
{
    return strncmp(text, wanted.start, wanted.length) == 0;
}

/* Whether `wanted` is the text up to its end, or up to a separator in it. */
static bool leads(const char *text, struct span wanted, char separator)
{
    return starts(text, wanted) && (!text[wanted.length] || text[wanted.length] == separator);
}

static bool is_cut_from(const char *text, struct span wanted)
{
    const char *gap = memmem(wanted.start, wanted.length, ELLIPSIS, strlen(ELLIPSIS));

    if (!gap)
        return false;
    struct span head = { wanted.start, (size_t)(gap - wanted.start) };
    struct span tail = { gap + strlen(ELLIPSIS), wanted.length - head.length - strlen(ELLIPSIS) };
    size_t length = strlen(text);
    return length >= head.length + tail.length && starts(text, head) &&
           starts(text + length - tail.length, tail);
}

bool kg_filter_names_commit(const char *wanted, const char *commit)
{
    struct span name = trimmed(wanted);
    size_t digits = strspn(commit, HEX_DIGITS);

    return strcmp(wanted, commit) == 0 || leads(commit, name, '\0') || is_cut_from(commit, name) ||
           (name.length >= LEAST_DIGITS_WANTED && digits >= LEAST_DIGITS_OF_DIGEST &&
            !commit[digits] && strncasecmp(commit, name.start, name.length) == 0);
}

bool kg_filter_names_rule(const char *wanted, const char *rule)
{
    const char *dot = strchr(rule, '.');

    return leads(rule, trimmed(wanted), '.') || (dot && leads(dot + 1, trimmed(wanted), '\0'));
}

static bool is_in_path(const char *path, struct span wanted)
{
    if (wanted.length > 2 && kg_text_starts_with(wanted.start, "./"))
        return leads(path, (struct span){ wanted.start + 2, wanted.length - 2 }, '/');
    if (leads(path, wanted, '/') || is_cut_from(path, wanted))
        return true;
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        if (leads(slash + 1, wanted, '/'))
            return true;
    }
    return false;
}

/* Cuts a colon and digits from the end, if they are there. */
static bool cut_number(struct span *name)
{
    size_t length = name->length;

    while (length && isdigit((unsigned char)name->start[length - 1]))
        length--;
    if (length == name->length || length < 2 || name->start[length - 1] != ':')
        return false;
    name->length = length - 1;
    return true;
}

bool kg_filter_names_path(const char *wanted, const char *path)
{
    struct span name = trimmed(wanted);
    bool found =
        is_in_path(path, (struct span){ wanted, strlen(wanted) }) || is_in_path(path, name);

    while (!found && cut_number(&name))
        found = is_in_path(path, name);
    return found;
}

static const struct function {
    const char *name;
    bool (*test)(const char *wanted, const char *text);
} functions[] = {
    { "names_commit", kg_filter_names_commit },
    { "names_rule", kg_filter_names_rule },
    { "names_path", kg_filter_names_path },
};

static void call(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const struct function *function = sqlite3_user_data(context);
    const char *wanted = (const char *)sqlite3_value_text(arguments[0]);
    const char *text = (const char *)sqlite3_value_text(arguments[1]);

    (void)count;
    sqlite3_result_int(context, wanted && text && function->test(wanted, text));
}

int kg_filter_register(sqlite3 *db)
{
    int code = SQLITE_OK;

    for (size_t i = 0; i < KG_COUNT(functions) && code == SQLITE_OK; i++)
        code = sqlite3_create_function(db, functions[i].name, 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                       (void *)&functions[i], call, NULL, NULL);
    return code;
}
