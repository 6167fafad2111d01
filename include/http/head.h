/* What the service needs from a request's headers. */
#ifndef HTTP_HEAD_H
#define HTTP_HEAD_H

#include <microhttpd.h>
#include <stdbool.h>

enum { REQUEST_ID_SIZE = 129, TRACE_ID_SIZE = 33 };

struct head {
    bool http_1_0;
    unsigned framing_headers; /* how many are Content-Length or Transfer-Encoding */
    unsigned host_headers;
    const char *ambiguity;    /* why a proxy might see the request end elsewhere; or NULL */
    uint64_t declared_length; /* 0 for a chunked body */
    const char *encoding;     /* any but identity, in libmicrohttpd's memory; or NULL */
    bool is_form_upload;
    bool expects_continue;
    char trace_id[TRACE_ID_SIZE];     /* empty without a valid traceparent */
    char request_id[REQUEST_ID_SIZE]; /* the caller's if it is safe, else a new one */
};

void head_read(struct head *head, struct MHD_Connection *connection, const char *version);

#endif
