/* Older versions of libmicrohttpd accept framing that newer ones refuse, so it is checked here. */
#include "http/head.h"

#include "ids.h"

#include <stdlib.h>
#include <strings.h>

static inline bool starts_with(struct span text, const char *word)
{
    return text.length >= strlen(word) && strncasecmp(text.start, word, strlen(word)) == 0;
}

/* Like starts_with, this ignores letter case. */
static inline bool equals(struct span text, const char *word)
{
    return text.length == strlen(word) && starts_with(text, word);
}

/* libmicrohttpd 0.9.75 leaves white space at the end of a value. */
static struct span trimmed(const char *value, size_t length)
{
    while (length > 0 && (value[length - 1] == ' ' || value[length - 1] == '\t'))
        length--;
    return (struct span){value, length};
}

/* By RFC 9110, a name is one or more letters, digits and a few marks. */
static bool is_valid_name(struct span name)
{
    for (size_t i = 0; i < name.length; i++) {
        const char c = name.start[i];
        const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
        if (!is_letter && c != '-' && !strchr("0123456789!#$%&'*+.^_`|~", c))
            return false;
    }
    return name.length > 0;
}

static void read_known_header(struct head *head, struct span name, struct span value)
{
    if (equals(name, "Host")) {
        head->host_headers++;
    } else if (equals(name, "Content-Length")) {
        head->framing_headers++;
        head->declared_length = strtoull(value.start, NULL, 10);
    } else if (equals(name, "Transfer-Encoding")) {
        head->framing_headers++;
        /* The value is compared untrimmed, because libmicrohttpd does so when it reads the body. */
        if (head->http_1_0 || strcasecmp(value.start, "chunked") != 0)
            head->ambiguity = "the only Transfer-Encoding is chunked, on HTTP/1.1";
    } else if (equals(name, "Content-Type")) {
        head->is_form_upload =
            starts_with(value, "multipart/form-data") && strcasestr(value.start, "boundary=");
    } else if (equals(name, "Content-Encoding")) {
        if (value.length > 0 && !equals(value, "identity"))
            head->encoding = value.start;
    } else if (equals(name, "Expect")) {
        head->expects_continue = !head->http_1_0 && equals(value, "100-continue");
    } else if (equals(name, "X-Request-ID")) {
        request_id_from_header(head->request_id, value);
    } else if (equals(name, "traceparent")) {
        trace_id_from_header(head->trace_id, value);
    }
}

static enum MHD_Result on_header(void *context, enum MHD_ValueKind kind, const char *name_start,
                                 size_t name_length, const char *value_start, size_t value_length)
{
    (void)kind;
    struct head *head = context;
    const struct span name = {name_start, name_length};
    const struct span value = trimmed(value_start, value_length);
    if (!is_valid_name(name) || memchr(value.start, '\r', value.length))
        head->ambiguity = "a header has a bad name, or a bare carriage return in its value";
    else
        read_known_header(head, name, value);
    return MHD_YES;
}

void head_read(struct head *head, struct MHD_Connection *connection, const char *version)
{
    *head = (struct head){.http_1_0 = strcmp(version, MHD_HTTP_VERSION_1_0) == 0};
    MHD_get_connection_values_n(connection, MHD_HEADER_KIND, on_header, head);
    if (head->host_headers > 1)
        head->ambiguity = "send one Host header";
    if (head->framing_headers > 1)
        head->ambiguity = "send one Content-Length or one Transfer-Encoding";
    if (!head->request_id[0])
        request_id_make(head->request_id);
}
