#include "access_log.h"

#include <inttypes.h>

static void copy_start(char *out, size_t size, const char *text)
{
    *(char *)mempcpy(out, text, strnlen(text, size - 1)) = '\0';
}

void access_log_remember(struct exchange *exchange, const char *method, const char *path)
{
    if (!exchange->service->settings->access_log)
        return;
    copy_start(exchange->method, sizeof exchange->method, method);
    copy_start(exchange->path, sizeof exchange->path, path);
}

void access_log_write(const struct exchange *exchange, bool answered, int64_t duration_ns)
{
    if (!exchange->service->settings->access_log)
        return;
    struct quoted method, path;
    log_event("info", answered ? "request" : "request aborted",
              "\"method\":%s,\"path\":%s,\"status\":%u,\"code\":\"%s\",\"duration_us\":%" PRId64
              ",\"bytes_in\":%" PRIu64
              ",\"bytes_out\":%zu,\"request_id\":\"%s\",\"trace_id\":\"%s\"",
              log_quote(&method, exchange->method), log_quote(&path, exchange->path),
              exchange->status, exchange->refused ? problem_name(&exchange->problem) : "",
              duration_ns / 1000, exchange->bytes_in, exchange->bytes_out,
              exchange->head.request_id, exchange->head.trace_id);
}
