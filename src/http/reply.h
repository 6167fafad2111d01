/* Puts an answer on the wire. Every answer has a known length. */
#ifndef HTTP_REPLY_H
#define HTTP_REPLY_H

#include "http/request.h"

/* Each of these fails only for want of memory. Those that take a response take NULL too. */

/* Borrows the bytes until the request ends. */
struct MHD_Response *reply_bytes(struct request *request, const char *type, const void *bytes,
                                 size_t length);
/* What the request's call has as its answer, or as its problem. */
struct MHD_Response *reply_answer(struct request *request, const char *type);
struct MHD_Response *reply_problem(struct request *request);
struct MHD_Response *reply_header(struct MHD_Response *response, const char *name,
                                  const char *value);
bool reply_queue(struct request *request, struct MHD_Response *response);

/* The last resort: a whole 503, written straight to the socket. */
void reply_overloaded(int socket, const char *request_id);

#endif
