#include "ids.h"

#include "numbers/print.h"
#include "runtime/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

static void copy_id(char *id, const char *text, size_t length)
{
    memcpy(id, text, length);
    id[length] = '\0';
}

void request_id_from_header(char id[REQUEST_ID_SIZE], struct span value)
{
    if (value.length >= REQUEST_ID_SIZE)
        return;
    for (size_t i = 0; i < value.length; i++) {
        const char c = value.start[i];
        if (c <= ' ' || c > '~' || c == '"' || c == '\\')
            return;
    }
    copy_id(id, value.start, value.length);
}

/* A traceparent is VERSION-TRACE-PARENT-FLAGS, in 2, 32, 16 and 2 lower-case hex digits. */
enum { TRACE_AT = 3, PARENT_AT = 36, FLAGS_AT = 53, TRACEPARENT_LENGTH = 55 };

static bool has_traceparent_form(const char *text)
{
    for (size_t i = 0; i < TRACEPARENT_LENGTH; i++) {
        const bool before_field = i + 1 == TRACE_AT || i + 1 == PARENT_AT || i + 1 == FLAGS_AT;
        if (!strchr(before_field ? "-" : "0123456789abcdef", text[i]))
            return false;
    }
    return true;
}

static bool field_is_zero(const char *field)
{
    return field[strspn(field, "0")] == '-';
}

void trace_id_from_header(char id[TRACE_ID_SIZE], struct span traceparent)
{
    const char *text = traceparent.start;
    if (traceparent.length < TRACEPARENT_LENGTH || !has_traceparent_form(text))
        return;
    if (strncmp(text, "ff", 2) == 0) /* the one invalid version */
        return;
    /* Versions after 00 may add fields. */
    const bool goes_on = traceparent.length > TRACEPARENT_LENGTH;
    if (goes_on && (strncmp(text, "00", 2) == 0 || text[TRACEPARENT_LENGTH] != '-'))
        return;
    if (!field_is_zero(text + TRACE_AT) && !field_is_zero(text + PARENT_AT))
        copy_id(id, text + TRACE_AT, TRACE_ID_SIZE - 1);
}

static uint64_t random_bits(void)
{
    uint64_t bits;
    if (getrandom(&bits, sizeof bits, 0) < 0)
        bits = (uint64_t)clock_now_ns();
    return bits;
}

/* The id is 16 random hex digits, which a thread draws once, and then 16 digits that count. */
void request_id_make(char id[REQUEST_ID_SIZE])
{
    static _Thread_local char prefix[17];
    static _Thread_local int64_t count = 1000000000000000;
    if (!prefix[0])
        sprintf(prefix, "%016" PRIx64, random_bits());
    memcpy(id, prefix, 16);
    char *end = number_print(id + 16, count);
    *end = '\0';
    count++;
}

void request_id_from_unparsed_head(char id[REQUEST_ID_SIZE], const char *text)
{
    static const char name[] = "\r\nX-Request-ID:";
    const char *header = strcasestr(text, name);
    const char *head_end = strstr(text, "\r\n\r\n");
    id[0] = '\0';
    if (header && head_end && header < head_end) {
        const char *value = header + strlen(name);
        value += strspn(value, " \t");
        request_id_from_header(id, (struct span){value, strcspn(value, "\r")});
    }
    if (!id[0])
        request_id_make(id);
}
