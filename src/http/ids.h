/* The ids by which a request is found in logs. Each is safe in a header and in a JSON string. */
#ifndef HTTP_IDS_H
#define HTTP_IDS_H

#include "api/text.h"
#include "http/head.h"

/* These two copy the id from a header's value, unless it is invalid. */
void request_id_from_header(char id[REQUEST_ID_SIZE], struct span value);
void trace_id_from_header(char id[TRACE_ID_SIZE], struct span traceparent);

/* Finds the caller's id in the start of a request that libmicrohttpd has not seen, or makes one. */
void request_id_from_unparsed_head(char id[REQUEST_ID_SIZE], const char *text);

/* Makes an id that is unique, though not secret. */
void request_id_make(char id[REQUEST_ID_SIZE]);

#endif
