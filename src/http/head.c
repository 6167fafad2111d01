#include "http/head.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

static const char hex_digits[] = "0123456789abcdef";

struct reading {
    struct head *head;
    unsigned framings; /* Content-Length and Transfer-Encoding headers */
    unsigned hosts;
    bool http_1_0;
};

/* Visible ASCII that a JSON string takes as it is. */
static bool is_id_character(char c)
{
    return c > ' ' && c <= '~' && c != '"' && c != '\\';
}

static void keep_request_id(struct head *head, const char *value)
{
    size_t length = 0;
    while (is_id_character(value[length]))
        length++;
    if (!value[length] && length < REQUEST_ID_SIZE)
        memcpy(head->request_id, value, length + 1);
}

/* A random start for each thread, and then a count: unique, though not secret. */
void head_make_request_id(char id[REQUEST_ID_SIZE])
{
    static _Thread_local char latest[33];
    if (!*latest) {
        uint64_t words[2] = {0};
        if (getrandom(words, sizeof words, 0) < 0)
            words[0] = (uintptr_t)latest;
        sprintf(latest, "%016" PRIx64 "%016" PRIx64, words[0], words[1]);
    }
    memcpy(id, latest, sizeof latest);
    for (char *digit = latest + 31; digit >= latest; digit--) {
        *digit = (char)(*digit == '9' ? 'a' : (*digit == 'f' ? '0' : *digit + 1));
        if (*digit != '0')
            break;
    }
}

/* VERSION-TRACE-PARENT-FLAGS in 2, 32, 16 and 2 hex digits. Only later versions may have more. */
static void keep_trace_id(struct head *head, const char *value)
{
    static const size_t widths[] = {2, 32, 16, 2};
    const char *field = value;
    for (size_t i = 0; i < 4; field += widths[i++] + 1) {
        if (strspn(field, hex_digits) != widths[i] ||
            (widths[i] > 2 && strspn(field, "0") == widths[i]))
            return;
        const bool more = i < 3 || (field[2] && strncmp(value, "00", 2) != 0);
        if (field[widths[i]] != (more ? '-' : '\0'))
            return;
    }
    if (strncmp(value, "ff", 2) != 0)
        *(char *)mempcpy(head->trace_id, value + 3, TRACE_ID_SIZE - 1) = '\0';
}

/* 0.9.75 leaves blanks at the end of a value. One too long for the copy is no value that we use. */
static const char *trimmed(const char *raw, size_t raw_length, char copy[REQUEST_ID_SIZE])
{
    size_t length = raw_length;
    while (length > 0 && (raw[length - 1] == ' ' || raw[length - 1] == '\t'))
        length--;
    if (length == raw_length || length >= REQUEST_ID_SIZE)
        return raw;
    *(char *)mempcpy(copy, raw, length) = '\0';
    return copy;
}

static enum MHD_Result read_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   size_t name_length, const char *raw, size_t raw_length)
{
#define NAME_IS(text) (name_length == sizeof(text) - 1 && strcasecmp(name, text) == 0)
    (void)kind;
    struct reading *reading = context;
    struct head *head = reading->head;
    char copy[REQUEST_ID_SIZE];
    const char *value = trimmed(raw, raw_length, copy);
    if (!*name || strpbrk(name, " \t\r") || memchr(raw, '\r', raw_length)) {
        head->ambiguity = "a header has no name, a space in its name, or a bare carriage return";
    } else if (NAME_IS("Host")) {
        reading->hosts++;
    } else if (NAME_IS("Content-Length")) {
        reading->framings++;
        head->declared_length = strtoull(value, NULL, 10);
    } else if (NAME_IS("Transfer-Encoding")) {
        reading->framings++;
        if (reading->http_1_0 || strcasecmp(raw, "chunked") != 0) /* as libmicrohttpd sees it */
            head->ambiguity = "the only Transfer-Encoding is chunked, on HTTP/1.1";
    } else if (NAME_IS("Content-Encoding")) {
        if (*value && strcasecmp(value, "identity") != 0)
            head->encoding = raw;
    } else if (NAME_IS("Expect")) {
        head->expects_continue = !reading->http_1_0 && strcasecmp(value, "100-continue") == 0;
    } else if (NAME_IS("X-Request-ID")) {
        keep_request_id(head, value);
    } else if (NAME_IS("traceparent")) {
        keep_trace_id(head, value);
    }
    return MHD_YES;
#undef NAME_IS
}

/* libmicrohttpd 0.9.75 lets through framing that later versions refuse, so it is checked here. */
void head_read(struct head *head, struct MHD_Connection *connection, const char *version)
{
    head->ambiguity = head->encoding = NULL;
    head->declared_length = 0;
    head->expects_continue = false;
    head->request_id[0] = head->trace_id[0] = '\0';
    struct reading reading = {.head = head, .http_1_0 = strcmp(version, MHD_HTTP_VERSION_1_0) == 0};
    MHD_get_connection_values_n(connection, MHD_HEADER_KIND, read_header, &reading);
    if (reading.framings > 1)
        head->ambiguity = "send one Content-Length or one Transfer-Encoding";
    if (reading.hosts > 1)
        head->ambiguity = "send one Host header";
    if (!head->request_id[0])
        head_make_request_id(head->request_id);
}
