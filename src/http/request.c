#include "request.h"

#include "access_log.h"
#include "reply.h"

/*
 * A refused body is read to its end and thrown away, since a client that is still sending sees a
 * broken pipe instead of the refusal, and nginx makes a 502 of it. Only this far past the limit.
 */
#define DISCARD_BYTES (256 * MIB)

void request_begin(struct exchange *exchange)
{
    exchange->has_head = false;
    metrics_add(exchange->metrics, METRIC_IN_FLIGHT, 1);
}

static bool check_length(struct exchange *exchange, uint64_t length)
{
    const size_t limit = exchange->service->settings->max_body_bytes;
    return length <= limit ||
           refuse(&exchange->problem, PROBLEM_TOO_LARGE,
                  "the body is over the limit of %zu bytes; send less, or raise --max-body", limit);
}

static bool worth_discarding(const struct exchange *exchange, uint64_t length)
{
    return length <= exchange->service->settings->max_body_bytes + DISCARD_BYTES;
}

static bool check_head(struct exchange *exchange, const char *method)
{
    const struct head *head = &exchange->head;
    struct problem *problem = &exchange->problem;
    if (head->ambiguity)
        return refuse(problem, PROBLEM_INVALID_REQUEST, "the HTTP framing is ambiguous; %s",
                      head->ambiguity);
    if (exchange->route == ROUTE_UNKNOWN)
        return refuse(problem, PROBLEM_NOT_FOUND,
                      "there is no such route; POST to /solve, or see /openapi.yaml");
    if (!route_allows(exchange->route, method))
        return refuse(problem, PROBLEM_METHOD_NOT_ALLOWED, "this route takes only %s",
                      route_methods(exchange->route));
    if (head->encoded)
        return refuse(problem, PROBLEM_UNSUPPORTED_ENCODING,
                      "no Content-Encoding is supported; send the body uncompressed");
    return check_length(exchange, head->declared_length);
}

static enum MHD_Result take_head(struct exchange *exchange, const char *path, const char *method,
                                 const char *version)
{
    const struct head *head = &exchange->head;
    head_read(&exchange->head, exchange->connection, version);
    exchange->has_head = true;
    exchange->route = route_find(path);
    exchange->bytes_in = exchange->bytes_out = exchange->status = 0;
    exchange->account = (struct account){0};
    exchange->text = (struct buffer){.account = &exchange->account};
    call_init(&exchange->call, &exchange->account, exchange->service->kernel,
              exchange->route == ROUTE_BATCH);
    access_log_remember(exchange, method, path);

    /* An answer at this step closes the connection, so all others wait for the last step. */
    exchange->refused = !check_head(exchange, method);
    if (exchange->refused && (head->ambiguity || head->expects_continue ||
                              !worth_discarding(exchange, head->declared_length)))
        return reply(exchange, path);
    return MHD_YES;
}

static enum MHD_Result take_piece(struct exchange *exchange, const char *piece, size_t length)
{
    exchange->bytes_in += length;
    if (!exchange->refused) {
        exchange->refused = !check_length(exchange, exchange->bytes_in) ||
                            (route_solves(exchange->route) &&
                             !call_feed(&exchange->call, piece, length, &exchange->problem));
        if (exchange->refused)
            call_free(&exchange->call);
    }
    return worth_discarding(exchange, exchange->bytes_in) ? MHD_YES : MHD_NO;
}

enum MHD_Result request_step(struct exchange *exchange, const char *target, const char *method,
                             const char *version, const char *piece, size_t *piece_length)
{
    const size_t length = *piece_length;
    *piece_length = 0;
    if (!exchange->has_head)
        return take_head(exchange, route_path(target), method, version);
    return length ? take_piece(exchange, piece, length) : reply(exchange, route_path(target));
}

void request_end(struct exchange *exchange, bool answered, int64_t duration_ns)
{
    answered = answered && exchange->has_head && exchange->status;
    metrics_add(exchange->metrics, METRIC_IN_FLIGHT, -1);
    if (answered)
        metrics_count_answer(exchange->metrics, exchange->route, exchange->status, duration_ns);
    else
        metrics_add(exchange->metrics, METRIC_ABORTED, 1);
    if (!exchange->has_head)
        return;

    access_log_write(exchange, answered, duration_ns);
    call_free(&exchange->call);
    buffer_free(&exchange->text);
    /* All that is left on the account is a streamed answer's block, which libmicrohttpd frees. */
    budget_give_back(&exchange->account, exchange->account.held);
}
