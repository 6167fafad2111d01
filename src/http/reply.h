/* Puts an answer on the wire. Every answer has a known length. */
#ifndef HTTP_REPLY_H
#define HTTP_REPLY_H

#include "http/request.h"
#include "numbers/print.h"

/* libmicrohttpd allocates this much for an answer that is printed as it is sent. */
#define STREAM_BLOCK_BYTES (64 * KIB)

struct reply {
    const char *type;
    const void *bytes; /* borrowed until the request ends; NULL streams its call's answer */
    size_t length;
    const char *headers[3][2]; /* more names and values */
    char digits[NUMBER_ROOM];  /* for a value that is a number */
};

static inline enum status reply_status(const struct request *request)
{
    return request->refused ? problem_status(&request->problem) : STATUS_200;
}

/* These two fail only for want of memory. */
bool reply_describe_problem(struct request *request, struct reply *reply);
bool reply_queue(struct request *request, const struct reply *reply);

/* The last resort: a whole 503, written straight to the socket. */
void reply_overloaded(int socket, const char *request_id);

#endif
