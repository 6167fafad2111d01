#include "http/request.h"

#include "ids.h"
#include "reply.h"
#include "routes.h"
#include "runtime/log.h"

#include <inttypes.h>
#include <stdio.h>

/*
 * A refused body is read to its end and thrown away. Otherwise a client that is still sending sees
 * a broken pipe instead of the refusal, and nginx makes a 502 of it. This is how far past
 * --max-body we are willing to read for that.
 */
#define MOST_DISCARDED_BYTES (256 * MIB)

void request_begin(struct request *request, const struct request_context *context,
                   struct MHD_Connection *handle)
{
    request->context = context;
    request->handle = handle;
    request->has_head = false;
    request->replied = false;
    metrics_add(context->shard, METRIC_REQUESTS_IN_FLIGHT, 1);
}

static struct result check_length(struct request *request, uint64_t length)
{
    const size_t limit = request->context->settings->max_body_bytes;
    if (length <= limit)
        return ok();
    return refuse(&request->call.problem, PROBLEM_TOO_LARGE,
                  "the body is over the limit of %zu bytes; send less, or raise --max-body", limit);
}

static bool is_worth_reading(const struct request *request, uint64_t length)
{
    return length <= request->context->settings->max_body_bytes + MOST_DISCARDED_BYTES;
}

/* A browser asks with OPTIONS before it lets a page on another origin send a POST. */
static bool is_preflight(const struct request *request)
{
    return strcmp(request->method, "OPTIONS") == 0 && route_allows(request->route, "POST");
}

static struct result check_encoding(const struct head *head, struct problem *problem)
{
    if (head->encoding)
        return refuse(problem, PROBLEM_UNSUPPORTED_ENCODING,
                      "Content-Encoding \"%s\" is not supported; drop the header, and send the "
                      "body uncompressed",
                      excerpt(head->encoding, strlen(head->encoding), LONGEST_STRING).text);
    if (head->is_form_upload)
        return refuse(problem, PROBLEM_UNSUPPORTED_ENCODING,
                      "the body is a form upload; send the file itself, as curl does with "
                      "--data-binary @FILE in place of -F");
    return ok();
}

static struct result check_head(struct request *request)
{
    const struct head *head = &request->head;
    struct problem *problem = &request->call.problem;
    if (head->ambiguity)
        return refuse(problem, PROBLEM_INVALID_REQUEST, "the HTTP framing is ambiguous; %s",
                      head->ambiguity);
    if (request->route == unknown_route)
        return refuse(problem, PROBLEM_NOT_FOUND,
                      "there is no route \"%s\"; POST to /solve, or see /openapi.yaml",
                      excerpt(request->path, strlen(request->path), LONGEST_STRING).text);
    if (!route_allows(request->route, request->method))
        return refuse(problem, PROBLEM_METHOD_NOT_ALLOWED, "this route takes only %s",
                      request->route->methods);
    if (request->call.format != FORMAT_NONE) {
        const struct result result = check_encoding(head, problem);
        if (failed(result))
            return result;
    }
    return check_length(request, head->declared_length);
}

/*
 * libmicrohttpd closes the connection after a reply to the head alone. So a refusal waits for the
 * body's end, unless that end cannot be found, will not be sent, or is too far away.
 */
static bool must_refuse_at_once(const struct request *request)
{
    const struct head *head = &request->head;
    return head->ambiguity || head->expects_continue ||
           !is_worth_reading(request, head->declared_length);
}

enum request_next request_take_head(struct request *request, const char *target, const char *method,
                                    const char *version)
{
    const struct settings *settings = request->context->settings;
    head_read(&request->head, request->handle, version);
    request->has_head = true;
    request->method = method;
    request->path = route_path(target);
    request->route = route_find(request->path);
    request->bytes_in = 0;
    request->refused = false;
    call_init(&request->call, settings->reader,
              is_preflight(request) ? FORMAT_NONE : request->route->format);
    if (settings->access_log) {
        request->logged_method = excerpt(method, strlen(method), 16);
        request->logged_path = excerpt(request->path, strlen(request->path), EXCERPT_BYTES);
    }

    const struct result result = check_head(request);
    if (!failed(result))
        return REQUEST_READ_ON;
    reply_note_failure(request, result);
    return must_refuse_at_once(request) ? REQUEST_REPLY_NOW : REQUEST_READ_ON;
}

/* The bytes within the limit are read first, so that a fault in them wins however they arrive. */
static struct result feed(struct request *request, const char *piece, size_t length)
{
    const size_t limit = request->context->settings->max_body_bytes;
    const size_t excess = request->bytes_in > limit ? request->bytes_in - limit : 0;
    const bool last = request->bytes_in == request->head.declared_length;
    const struct result result = call_feed(&request->call, piece, length - excess, last);
    if (failed(result))
        return result;
    return check_length(request, request->bytes_in);
}

enum request_next request_take_piece(struct request *request, const char *piece, size_t length)
{
    request->bytes_in += length;
    if (!request->refused) {
        const struct result result = feed(request, piece, length);
        if (failed(result))
            reply_note_failure(request, result);
    }
    return is_worth_reading(request, request->bytes_in) ? REQUEST_READ_ON : REQUEST_HANG_UP;
}

static struct reply make_reply(struct request *request)
{
    if (request->refused)
        return reply_with_problem(request);
    if (!is_preflight(request))
        return request->route->handler(request);
    struct reply reply = reply_with_no_content();
    reply_add_header(&reply, "Allow", request->route->methods);
    return reply;
}

size_t request_prepare_reply(struct request *request)
{
    request->reply = make_reply(request);
    if (strcmp(request->method, "HEAD") == 0)
        request->reply.length = 0; /* libmicrohttpd leaves the body out */

    struct shard *shard = request->context->shard;
    metrics_add(shard, METRIC_GAMES_SOLVED, (int64_t)request->call.games_solved);
    metrics_add(shard, METRIC_GAMES_REFUSED, (int64_t)request->call.games_refused);
    metrics_add(shard, METRIC_STONES_SOLVED, (int64_t)request->call.stones_solved);
    return request->reply.length;
}

bool request_send_reply(struct request *request, bool keep_alive)
{
    request->replied = reply_send(request, keep_alive);
    return request->replied;
}

/* A request that never got a reply has 0 for its status and for what the reply would have held. */
static void log_access(const struct request *request, bool answered, int64_t duration_ns)
{
    const struct call *call = &request->call;
    const bool replied = request->replied;
    log_event(
        "info", answered ? "request" : "request aborted",
        "\"method\":%s,\"path\":%s,\"status\":%u,\"code\":\"%s\",\"duration_us\":%" PRId64
        ",\"bytes_in\":%" PRIu64 ",\"bytes_out\":%zu,\"games_solved\":%zu,"
        "\"games_refused\":%zu,\"request_id\":\"%s\",\"trace_id\":\"%s\"",
        log_quote(request->logged_method.text).json, log_quote(request->logged_path.text).json,
        replied ? statuses[request->reply.status].number : 0,
        request->refused ? problems[call->problem.code].name : "", duration_ns / 1000,
        request->bytes_in, replied ? request->reply.length : 0, replied ? call->games_solved : 0,
        replied ? call->games_refused : 0, request->head.request_id, request->head.trace_id);
}

void request_end(struct request *request, bool reply_was_sent, int64_t duration_ns)
{
    /* A reply that was sent may be libmicrohttpd's own, to broken HTTP. */
    const bool answered = reply_was_sent && request->replied;
    struct shard *shard = request->context->shard;
    metrics_add(shard, METRIC_REQUESTS_IN_FLIGHT, -1);
    if (answered)
        metrics_count_answer(shard, request->route, request->reply.status, duration_ns);
    else
        metrics_add(shard, METRIC_REQUESTS_ABORTED, 1);
    if (!request->has_head)
        return;
    call_free(&request->call);
    budget_hold(&request->call.account, 0); /* the block of a streamed answer may be left */
    if (request->context->settings->access_log)
        log_access(request, answered, duration_ns);
}

bool request_is_probe(const char *text)
{
    const bool head_is_whole = strstr(text, "\r\n\r\n") || strstr(text, "\n\n");
    char target[128];
    if (!head_is_whole || sscanf(text, "%*s %127[^ ?]", target) != 1)
        return false;
    return route_find(route_path(target))->is_probe;
}

void request_turn_away(const struct request_context *context, int socket, const char *text)
{
    char id[REQUEST_ID_SIZE];
    request_id_from_unparsed_head(id, text);
    reply_overloaded(socket, id, context->settings->cors_origin);
    metrics_count_answer(context->shard, unknown_route, STATUS_503, 0);
}
