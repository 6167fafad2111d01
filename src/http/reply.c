#include "reply.h"

#include "web/assets.h"

#define JSON_TYPE "application/json"
#define PROBLEM_TYPE "application/problem+json"
#define RETRY_SECONDS "1"
#define PAGE_POLICY                                                                                \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

/* libmicrohttpd allocates this much for an answer that is printed as it is sent. */
#define STREAM_BLOCK_BYTES (64 * KIB)

static struct MHD_Response *out_of_memory;

/* The bytes stay put until the exchange ends, after which libmicrohttpd reads none. */
static struct MHD_Response *borrow(const void *bytes, size_t length)
{
    return MHD_create_response_from_buffer(length, (void *)bytes, MHD_RESPMEM_PERSISTENT);
}

/* Passes a failure on as NULL, so that calls can be chained. */
static struct MHD_Response *with_header(struct MHD_Response *response, const char *name,
                                        const char *value)
{
    if (!response || MHD_add_response_header(response, name, value) == MHD_YES)
        return response;
    MHD_destroy_response(response);
    return NULL;
}

bool reply_set_up(void)
{
    static const char text[] =
        "{\"status\":503,\"title\":\"Service Unavailable\",\"code\":\"overloaded\","
        "\"detail\":\"the server is out of memory; try again shortly\"}\n";
    out_of_memory = with_header(borrow(text, sizeof text - 1), "Content-Type", PROBLEM_TYPE);
    out_of_memory = with_header(out_of_memory, "Retry-After", RETRY_SECONDS);
    out_of_memory = with_header(out_of_memory, "Connection", "close");
    return out_of_memory;
}

void reply_tear_down(void)
{
    MHD_destroy_response(out_of_memory);
}

static enum MHD_Result queue(struct exchange *exchange, unsigned status, const char *type,
                             struct MHD_Response *response)
{
    response = with_header(response, "Content-Type", type);
    response = with_header(response, "X-Request-ID", exchange->head.request_id);
    if (atomic_load(&exchange->service->draining))
        response = with_header(response, "Connection", "close");

    exchange->status = response ? status : MHD_HTTP_SERVICE_UNAVAILABLE;
    const enum MHD_Result queued = MHD_queue_response(exchange->connection, exchange->status,
                                                      response ? response : out_of_memory);
    if (response)
        MHD_destroy_response(response);
    return queued;
}

static struct MHD_Response *respond_with(struct exchange *exchange, const void *bytes,
                                         size_t length)
{
    exchange->bytes_out = length;
    return borrow(bytes, length);
}

static enum MHD_Result reply_problem(struct exchange *exchange)
{
    const struct problem *problem = &exchange->problem;
    struct buffer *text = &exchange->text;
    exchange->refused = true;
    call_free(&exchange->call);
    buffer_free(text);
    struct MHD_Response *response =
        problem_write(problem, text) ? respond_with(exchange, text->data, text->length) : NULL;
    if (problem->code == PROBLEM_METHOD_NOT_ALLOWED)
        response = with_header(response, "Allow", route_methods(exchange->route));
    if (problem->code == PROBLEM_UNSUPPORTED_ENCODING)
        response = with_header(response, "Accept-Encoding", "identity");
    if (problem->code == PROBLEM_OVERLOADED)
        response = with_header(response, "Retry-After", RETRY_SECONDS);
    return queue(exchange, problem_status(problem), PROBLEM_TYPE, response);
}

static enum MHD_Result reply_no_memory(struct exchange *exchange)
{
    refuse_for_memory(&exchange->problem, &exchange->account);
    return reply_problem(exchange);
}

static ssize_t read_answer(void *answer, uint64_t position, char *out, size_t room)
{
    (void)position;
    return (ssize_t)answer_read(answer, out, room);
}

static enum MHD_Result reply_solution(struct exchange *exchange)
{
    struct call *call = &exchange->call;
    if (!call_finish(call, &exchange->problem))
        return reply_problem(exchange);
    metrics_add(exchange->metrics, METRIC_GAMES, (int64_t)call->games_solved);
    metrics_add(exchange->metrics, METRIC_STONES, (int64_t)call->stones_solved);

    const char *whole = answer_whole(&call->answer);
    if (!whole && !budget_take(&exchange->account, STREAM_BLOCK_BYTES))
        return reply_no_memory(exchange);
    exchange->bytes_out = answer_length(&call->answer);
    return queue(exchange, MHD_HTTP_OK, JSON_TYPE,
                 whole ? borrow(whole, exchange->bytes_out)
                       : MHD_create_response_from_callback(exchange->bytes_out, STREAM_BLOCK_BYTES,
                                                           read_answer, &call->answer, NULL));
}

static enum MHD_Result reply_probe(struct exchange *exchange)
{
    static const char ok[] = "{\"status\":\"ok\"}\n";
    if (exchange->route == ROUTE_HEALTH || !atomic_load(&exchange->service->draining))
        return queue(exchange, MHD_HTTP_OK, JSON_TYPE, respond_with(exchange, ok, sizeof ok - 1));
    refuse(&exchange->problem, PROBLEM_SHUTTING_DOWN,
           "this server is shutting down; send new requests to another");
    return reply_problem(exchange);
}

static enum MHD_Result reply_metrics(struct exchange *exchange)
{
    const struct service *service = exchange->service;
    struct buffer *text = &exchange->text;
    /* Taken in one step, this stays within what a full budget still grants. */
    if (!buffer_reserve(text, BUDGET_FREE_BYTES) ||
        !metrics_write(service->shards, service->settings->threads, service->kernel->name, text))
        return reply_no_memory(exchange);
    return queue(exchange, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
                 respond_with(exchange, text->data, text->length));
}

static enum MHD_Result reply_asset(struct exchange *exchange, const struct asset *asset)
{
    struct MHD_Response *response =
        respond_with(exchange, asset->start, (size_t)(asset->end - asset->start));
    response = with_header(response, "Content-Security-Policy", PAGE_POLICY);
    response = with_header(response, "X-Content-Type-Options", "nosniff");
    response = with_header(response, "Cache-Control", "no-cache");
    return queue(exchange, MHD_HTTP_OK, asset->content_type, response);
}

enum MHD_Result reply(struct exchange *exchange, const char *path)
{
    if (exchange->refused)
        return reply_problem(exchange);
    if (route_solves(exchange->route))
        return reply_solution(exchange);
    if (exchange->route == ROUTE_METRICS)
        return reply_metrics(exchange);
    if (exchange->route == ROUTE_STATIC)
        return reply_asset(exchange, asset_find(path));
    return reply_probe(exchange);
}
