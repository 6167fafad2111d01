#include "http/request.h"

#include "reply.h"

#include <inttypes.h>
#include <stdio.h>

/*
 * A refused body is read to its end and thrown away, since a client that is still sending sees a
 * broken pipe instead of the refusal, and nginx makes a 502 of it. Only this far past the limit.
 */
#define DISCARD_BYTES (256 * MIB)

struct service service; /* the server fills it in */

void request_begin(struct request *request, struct MHD_Connection *connection)
{
    request->connection = connection;
    request->has_head = request->replied = false;
    metrics_add(request->shard, METRIC_IN_FLIGHT, 1);
}

static bool is_refused(const struct request *request)
{
    return request->call.problem.code != PROBLEM_NONE;
}

/* Every verdict on a request passes through here, so that a refusal frees its memory at once. */
static void judge(struct request *request, bool accepted)
{
    if (accepted)
        return;
    call_refuse(&request->call);
    static struct log_throttle throttle;
    if (request->call.problem.code == PROBLEM_OVERLOADED)
        log_warning(&throttle, "request shed", "other requests hold --max-memory");
}

static enum MHD_Result answer(struct request *request)
{
    struct MHD_Response *response = NULL;
    if (!is_refused(request))
        judge(request, (response = routes[request->route].handler(request)));
    request->replied =
        reply_queue(request, is_refused(request) ? reply_problem(request) : response);
    if (!request->replied)
        reply_overloaded(
            MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                ->connect_fd,
            request->head.request_id);
    if (!request->replied || strcmp(request->method, "HEAD") == 0)
        request->bytes_out = 0;
    return request->replied ? MHD_YES : MHD_NO;
}

static bool check_length(struct request *request, uint64_t length)
{
    const size_t limit = service.settings->max_body_bytes;
    return length <= limit ||
           refuse(&request->call.problem, PROBLEM_TOO_LARGE,
                  "the body is over the limit of %zu bytes; send less, or raise --max-body", limit);
}

static bool worth_discarding(uint64_t length)
{
    return length <= service.settings->max_body_bytes + DISCARD_BYTES;
}

static bool check_head(struct request *request)
{
    const struct head *head = &request->head;
    struct problem *problem = &request->call.problem;
    if (head->ambiguity)
        return refuse(problem, PROBLEM_INVALID_REQUEST, "the HTTP framing is ambiguous; %s",
                      head->ambiguity);
    if (request->route == ROUTE_UNKNOWN)
        return refuse(problem, PROBLEM_NOT_FOUND,
                      "there is no route \"%s\"; POST to /solve, or see /openapi.yaml",
                      excerpt(request->path, strlen(request->path), QUOTED_BYTES).text);
    if (!route_allows(request->route, request->method))
        return refuse(problem, PROBLEM_METHOD_NOT_ALLOWED, "this route takes only %s",
                      routes[request->route].methods);
    if (head->encoding)
        return refuse(problem, PROBLEM_UNSUPPORTED_ENCODING,
                      "Content-Encoding \"%s\" is not supported; drop the header, and send the "
                      "body uncompressed",
                      excerpt(head->encoding, strlen(head->encoding), QUOTED_BYTES).text);
    return check_length(request, head->declared_length);
}

/* An answer to the head alone closes the connection, so all others wait for the last step. */
static bool must_answer_now(const struct request *request)
{
    const struct head *head = &request->head;
    return request->spare || (is_refused(request) && (head->ambiguity || head->expects_continue ||
                                                      !worth_discarding(head->declared_length)));
}

static enum MHD_Result take_head(struct request *request, const char *path, const char *method,
                                 const char *version)
{
    head_read(&request->head, request->connection, version);
    request->has_head = true;
    request->method = method;
    request->path = path;
    request->route = route_find(path);
    request->bytes_in = request->bytes_out = 0;
    call_init(&request->call, service.settings->kernel, routes[request->route].format);
    if (service.settings->access_log) {
        request->logged_method = excerpt(method, strlen(method), 16);
        request->logged_path = excerpt(path, strlen(path), EXCERPT_BYTES);
    }
    judge(request, check_head(request));
    return must_answer_now(request) ? answer(request) : MHD_YES;
}

static enum MHD_Result take_piece(struct request *request, const char *piece, size_t length)
{
    request->bytes_in += length;
    if (!is_refused(request))
        judge(request, check_length(request, request->bytes_in) &&
                           call_feed(&request->call, piece, length,
                                     request->bytes_in == request->head.declared_length));
    return worth_discarding(request->bytes_in) ? MHD_YES : MHD_NO;
}

enum MHD_Result request_step(struct request *request, const char *target, const char *method,
                             const char *version, const char *piece, size_t *piece_length)
{
    const size_t length = *piece_length;
    *piece_length = 0;
    if (!request->has_head)
        return take_head(request, route_path(target), method, version);
    return length ? take_piece(request, piece, length) : answer(request);
}

static void log_access(const struct request *request, bool answered, int64_t duration_ns)
{
    const struct problem_entry *verdict = &problems[request->call.problem.code];
    log_event(
        "info", answered ? "request" : "request aborted",
        "\"method\":%s,\"path\":%s,\"status\":%u,\"code\":\"%s\",\"duration_us\":%" PRId64
        ",\"bytes_in\":%" PRIu64 ",\"bytes_out\":%zu,\"request_id\":\"%s\",\"trace_id\":\"%s\"",
        log_quote(request->logged_method.text).json, log_quote(request->logged_path.text).json,
        request->replied ? statuses[verdict->status].number : 0, verdict->name, duration_ns / 1000,
        request->bytes_in, request->bytes_out, request->head.request_id, request->head.trace_id);
}

void request_end(struct request *request, bool answered, int64_t duration_ns)
{
    answered = answered && request->replied;
    metrics_add(request->shard, METRIC_IN_FLIGHT, -1);
    if (answered)
        metrics_count_answer(request->shard, request->route,
                             problems[request->call.problem.code].status, duration_ns);
    else
        metrics_add(request->shard, METRIC_ABORTED, 1);
    if (!request->has_head)
        return;
    call_free(&request->call);
    budget_hold(&request->call.account, 0); /* all that is left is a streamed answer's block */
    if (service.settings->access_log)
        log_access(request, answered, duration_ns);
}

bool request_is_probe(const char *text)
{
    char target[128];
    if (sscanf(text, "%*s %127[^ ?]", target) != 1 ||
        !(strstr(text, "\r\n\r\n") || strstr(text, "\n\n")))
        return false;
    const enum route route = route_find(route_path(target));
    return route == ROUTE_HEALTH || route == ROUTE_READY;
}

void request_turn_away(int socket, struct shard *shard)
{
    char id[REQUEST_ID_SIZE];
    head_make_request_id(id);
    reply_overloaded(socket, id);
    metrics_count_answer(shard, ROUTE_UNKNOWN, STATUS_503, 0);
}
