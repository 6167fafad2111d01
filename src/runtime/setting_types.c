#include "setting_types.h"

#include "numbers/read.h"
#include "runtime/clock.h"

#include <ctype.h>
#include <netdb.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

/*
 * Reads a number that has only the `allowed` characters, since strtod alone would take "1e3" or
 * "nan". Returns the text after it, or NULL.
 */
static const char *read_number(const char *text, const char *allowed, double *number)
{
    char *end;
    *number = strtod(text, &end);
    const bool plain = end > text && end == text + strspn(text, allowed);
    return plain ? end : NULL;
}

static bool is_within(struct range range, double number)
{
    return number >= range.least && number <= range.most;
}

bool parse_count(const char *text, struct range range, void *field)
{
    double count;
    const char *after = read_number(text, DIGITS, &count);
    if (!after || *after || !is_within(range, count))
        return false;
    *(size_t *)field = (size_t)count;
    return true;
}

/* The bytes in a unit such as "K" or "Mi"; 1 for none, and 0 for text that is no unit. */
static double unit_bytes(const char *unit)
{
    if (!*unit)
        return 1;
    if (unit[1] && strcmp(unit + 1, "i") != 0)
        return 0;
    switch (toupper((unsigned char)*unit)) {
    case 'K':
        return 1 << 10;
    case 'M':
        return 1 << 20;
    case 'G':
        return 1 << 30;
    default:
        return 0;
    }
}

bool parse_size(const char *text, struct range range, void *field)
{
    double number;
    const char *unit = read_number(text, DIGITS ".", &number);
    if (!unit || unit_bytes(unit) == 0)
        return false;
    const double bytes = number * unit_bytes(unit);
    if (!is_within(range, bytes))
        return false;
    *(size_t *)field = (size_t)bytes;
    return true;
}

bool parse_seconds(const char *text, struct range range, void *field)
{
    double seconds;
    const char *after = read_number(text, DIGITS ".", &seconds);
    if (!after || *after || !is_within(range, seconds))
        return false;
    *(int64_t *)field = (int64_t)(seconds * SECOND_NS);
    return true;
}

bool parse_switch(const char *text, struct range range, void *field)
{
    (void)range;
    static const struct {
        const char *word;
        bool on;
    } words[] = {{"on", true},  {"off", false}, {"true", true}, {"false", false},
                 {"yes", true}, {"no", false},  {"1", true},    {"0", false}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(text, words[i].word) == 0) {
            *(bool *)field = words[i].on;
            return true;
        }
    }
    return false;
}

bool parse_host(const char *text, struct range range, void *field)
{
    (void)range;
    struct host *host = field;
    const struct addrinfo tcp = {.ai_socktype = SOCK_STREAM};
    host->name = text;
    return getaddrinfo(text, NULL, &tcp, &host->addresses) == 0;
}

static bool matches(const char *pattern, const char *text)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    const bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

/* A browser compares origins byte for byte, so only its own spelling of one could ever work. */
bool parse_origin(const char *text, struct range range, void *field)
{
    (void)range;
    static const char origin[] =
        "^[a-z][a-z0-9+.-]{0,31}://([a-z0-9._-]{1,253}|\\[[0-9a-f:]{2,39}\\])(:[0-9]{1,5})?$";
    static const char with_default_port[] = "^(http://.*:80|https://.*:443)$";
    const bool is_origin = matches(origin, text) && !matches(with_default_port, text);
    if (!is_origin && strcmp(text, "*") != 0)
        return false;
    *(const char **)field = text;
    return true;
}

bool parse_reader(const char *text, struct range range, void *field)
{
    (void)range;
    const struct row_reader *reader = row_reader_find(text);
    *(const struct row_reader **)field = reader;
    return reader != NULL;
}
