/* Makes replies and sends them. Every reply has a known length. */
#ifndef HTTP_REPLY_H
#define HTTP_REPLY_H

#include "http/request.h"

/* These three have status 200. The first borrows its bytes until the request ends. */
struct reply reply_with_bytes(const char *type, const void *bytes, size_t length);
struct reply reply_with_allocated_text(const char *type, char *text);      /* frees it when done */
struct reply reply_with_answer(struct request *request, const char *type); /* the call's */

struct reply reply_with_no_content(void);

/* Marks the request as refused, frees its memory, and leaves the reason in its call's problem. */
void reply_note_failure(struct request *request, struct result failure);

/* The problem of a request that is marked as refused. */
struct reply reply_with_problem(struct request *request);

/* Both of the above in one. */
struct reply reply_with_failure(struct request *request, struct result failure);

/* For want of memory, the reply may lose its response. reply_send deals with that. */
void reply_add_header(struct reply *reply, const char *name, const char *value);

/* Adds the headers that every reply has, and hands the request's reply to libmicrohttpd. */
bool reply_send(struct request *request, bool keep_alive);

/* The last resort: writes a whole 503 straight to the socket, with no allocation. */
void reply_overloaded(int socket, const char *request_id, const char *cors_origin);

#endif
