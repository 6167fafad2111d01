/* One request's life: begin, a step for its head, for each piece of its body and for its end; end.
 */
#ifndef HTTP_REQUEST_H
#define HTTP_REQUEST_H

#include "exchange.h"

/* The caller has set the exchange's service, metrics and connection. */
void request_begin(struct exchange *exchange);

/* Takes the arguments of libmicrohttpd's handler. MHD_NO closes the connection. */
enum MHD_Result request_step(struct exchange *exchange, const char *target, const char *method,
                             const char *version, const char *piece, size_t *piece_length);

/* Counts and logs the request, and frees all that it holds. */
void request_end(struct exchange *exchange, bool answered, int64_t duration_ns);

#endif
