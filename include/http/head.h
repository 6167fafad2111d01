/* What the service needs from a request's headers. */
#ifndef HTTP_HEAD_H
#define HTTP_HEAD_H

#include <microhttpd.h>
#include <stdbool.h>

enum { REQUEST_ID_SIZE = 129, TRACE_ID_SIZE = 33 };

struct head {
    bool http_1_0;
    unsigned framings; /* Content-Length and Transfer-Encoding headers */
    unsigned hosts;
    const char *ambiguity; /* why a proxy might frame the request otherwise; or NULL */
    uint64_t declared_length;
    const char *encoding; /* any but identity, in libmicrohttpd's memory; or NULL */
    bool expects_continue;
    char trace_id[TRACE_ID_SIZE];     /* empty without a valid traceparent */
    char request_id[REQUEST_ID_SIZE]; /* the caller's if it is safe, else a new one */
};

void head_read(struct head *head, struct MHD_Connection *connection, const char *version);

void head_make_request_id(char id[REQUEST_ID_SIZE]);

#endif
