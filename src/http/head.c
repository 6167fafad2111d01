#include "http/head.h"

#include "numbers/print.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

/* Only visible ASCII that a JSON string takes as it is. */
static void keep_request_id(struct head *head, const char *value, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (value[i] <= ' ' || value[i] > '~' || value[i] == '"' || value[i] == '\\')
            return;
    if (length < REQUEST_ID_SIZE)
        *(char *)mempcpy(head->request_id, value, length) = '\0';
}

/* 16 random digits for each thread, and 16 that count: unique, though not secret. */
void head_make_request_id(char id[REQUEST_ID_SIZE])
{
    static _Thread_local char thread[17];
    static _Thread_local int64_t count = 1000000000000000;
    uint64_t bits;
    if (!*thread)
        sprintf(thread, "%016" PRIx64,
                getrandom(&bits, sizeof bits, 0) > 0 ? bits : (uintptr_t)&bits);
    *number_print(mempcpy(id, thread, 16), count++) = '\0';
}

/* VERSION-TRACE-PARENT-FLAGS in 2, 32, 16 and 2 hex digits. Only later versions may have more. */
static void keep_trace_id(struct head *head, const char *value, size_t length)
{
    for (size_t at = 0; at < 55 && at < length; at++)
        if (!strchr(at == 2 || at == 35 || at == 52 ? "-" : "0123456789abcdef", value[at]))
            return;
    const bool ends =
        length == 55 || (length > 55 && value[55] == '-' && strncmp(value, "00", 2) != 0);
    if (ends && strncmp(value, "ff", 2) != 0 && strspn(value + 3, "0") < 32 &&
        strspn(value + 36, "0") < 16)
        *(char *)mempcpy(head->trace_id, value + 3, TRACE_ID_SIZE - 1) = '\0';
}

#define IS(text, length, word)                                                                     \
    ((length) == sizeof(word) - 1 && strncasecmp(text, word, length) == 0)

static enum MHD_Result read_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   size_t name_length, const char *value, size_t length)
{
    (void)kind;
    struct head *head = context;
    while (length > 0 && (value[length - 1] == ' ' || value[length - 1] == '\t'))
        length--; /* 0.9.75 leaves them in */
    if (!*name || strpbrk(name, " \t\r") || memchr(value, '\r', length)) {
        head->ambiguity = "a header has no name, a space in its name, or a bare carriage return";
    } else if (IS(name, name_length, "Host")) {
        if (head->hosts++)
            head->ambiguity = "send one Host header";
    } else if (IS(name, name_length, "Content-Length")) {
        head->framings++;
        head->declared_length = strtoull(value, NULL, 10);
    } else if (IS(name, name_length, "Transfer-Encoding")) {
        head->framings++;
        if (head->http_1_0 || strcasecmp(value, "chunked") != 0) /* as libmicrohttpd sees it */
            head->ambiguity = "the only Transfer-Encoding is chunked, on HTTP/1.1";
    } else if (IS(name, name_length, "Content-Encoding")) {
        if (length && !IS(value, length, "identity"))
            head->encoding = value;
    } else if (IS(name, name_length, "Expect")) {
        head->expects_continue = !head->http_1_0 && IS(value, length, "100-continue");
    } else if (IS(name, name_length, "X-Request-ID")) {
        keep_request_id(head, value, length);
    } else if (IS(name, name_length, "traceparent")) {
        keep_trace_id(head, value, length);
    }
    return MHD_YES;
}

/* libmicrohttpd 0.9.75 lets through framing that later versions refuse, so it is checked here. */
void head_read(struct head *head, struct MHD_Connection *connection, const char *version)
{
    memset(head, 0, offsetof(struct head, request_id) + 1); /* clearing the whole is slower */
    head->http_1_0 = strcmp(version, MHD_HTTP_VERSION_1_0) == 0;
    MHD_get_connection_values_n(connection, MHD_HEADER_KIND, read_header, head);
    if (head->framings > 1)
        head->ambiguity = "send one Content-Length or one Transfer-Encoding";
    if (!head->request_id[0])
        head_make_request_id(head->request_id);
}
