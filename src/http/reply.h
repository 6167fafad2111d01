/* Queues an exchange's answer with libmicrohttpd. Every answer has a known length. */
#ifndef HTTP_REPLY_H
#define HTTP_REPLY_H

#include "exchange.h"

/* Makes the answer that needs no memory when it is sent. Call before any other thread starts. */
bool reply_set_up(void);
void reply_tear_down(void);

/* What the exchange's route gives at `path`, or its problem if it is refused. */
enum MHD_Result reply(struct exchange *exchange, const char *path);

#endif
