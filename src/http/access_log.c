#include "access_log.h"

#include "numbers/print.h"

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

static char *put_number(char *out, const char *before, int64_t number)
{
    return number_print(stpcpy(out, before), number);
}

/* Written piece by piece, since printf would add about 5% to a small request. */
void access_log_write(const struct exchange *exchange, bool answered, int64_t duration_ns)
{
    if (!exchange->service->settings->access_log)
        return;
    struct quoted quoted;
    char members[LOG_MEMBERS_SIZE];
    char *out = stpcpy(stpcpy(members, "\"method\":"), log_quote(&quoted, exchange->method));
    out = stpcpy(stpcpy(out, ",\"path\":"), log_quote(&quoted, exchange->path));
    out = put_number(out, ",\"status\":", exchange->status);
    out = stpcpy(stpcpy(out, ",\"code\":\""),
                 exchange->refused ? problem_name(&exchange->problem) : "");
    out = put_number(out, "\",\"duration_us\":", duration_ns / 1000);
    out = put_number(out, ",\"bytes_in\":", (int64_t)exchange->bytes_in);
    out = put_number(out, ",\"bytes_out\":", (int64_t)exchange->bytes_out);
    out = stpcpy(stpcpy(out, ",\"request_id\":\""), exchange->head.request_id);
    out = stpcpy(stpcpy(out, "\",\"trace_id\":\""), exchange->head.trace_id);
    stpcpy(out, "\"");
    log_line("info", answered ? "request" : "request aborted", members);
}
