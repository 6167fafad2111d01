/* One line for each request, never with its body. Both calls do nothing unless the log is on. */
#ifndef HTTP_ACCESS_LOG_H
#define HTTP_ACCESS_LOG_H

#include "exchange.h"

void access_log_remember(struct exchange *exchange, const char *method, const char *path);
void access_log_write(const struct exchange *exchange, bool answered, int64_t duration_ns);

#endif
