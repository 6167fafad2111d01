#include "reply.h"

#include "routes.h"
#include "runtime/log.h"

#include <stdio.h>
#include <stdlib.h>

#define PROBLEM_TYPE "application/problem+json"
#define RETRY_SECONDS "1"

/* What a page on another origin may send, and what it may read. */
#define CORS_REQUEST_HEADERS "Content-Type, Content-Encoding, X-Request-ID, traceparent, tracestate"
#define CORS_RESPONSE_HEADERS "X-Request-ID, X-Refused-Games, Retry-After"
#define CORS_PREFLIGHT_SECONDS "7200"

/* libmicrohttpd allocates a block of this size for an answer that is printed as it is sent. */
#define STREAM_BLOCK_BYTES (64 * KIB)

void reply_add_header(struct reply *reply, const char *name, const char *value)
{
    if (!reply->response)
        return;
    if (MHD_add_response_header(reply->response, name, value) == MHD_NO) {
        MHD_destroy_response(reply->response);
        reply->response = NULL;
    }
}

static struct reply make_reply(struct MHD_Response *response, const char *type, size_t length)
{
    struct reply reply = {response, STATUS_200, length};
    reply_add_header(&reply, "Content-Type", type);
    return reply;
}

struct reply reply_with_bytes(const char *type, const void *bytes, size_t length)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(length, (void *)bytes, MHD_RESPMEM_PERSISTENT);
    return make_reply(response, type, length);
}

struct reply reply_with_allocated_text(const char *type, char *text)
{
    const size_t length = strlen(text);
    struct MHD_Response *response =
        MHD_create_response_from_buffer_with_free_callback(length, text, free);
    if (!response)
        free(text);
    return make_reply(response, type, length);
}

struct reply reply_with_no_content(void)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    return (struct reply){response, STATUS_204, 0};
}

static ssize_t on_answer_wanted(void *answer, uint64_t position, char *out, size_t room)
{
    (void)position;
    return (ssize_t)answer_next_piece(answer, out, room);
}

struct reply reply_with_answer(struct request *request, const char *type)
{
    struct answer *answer = &request->call.answer;
    const size_t length = answer_length(answer);
    if (!answer_has_deferred_tables(answer))
        return reply_with_bytes(type, answer->text.data, length);

    struct account *account = &request->call.account;
    if (!account_set_total(account, account->held + STREAM_BLOCK_BYTES))
        return reply_with_failure(request, out_of_memory());
    struct MHD_Response *response = MHD_create_response_from_callback(
        length, STREAM_BLOCK_BYTES, on_answer_wanted, answer, NULL);
    return make_reply(response, type, length);
}

void reply_note_failure(struct request *request, struct result failure)
{
    static struct log_throttle throttle;
    request->refused = true;
    call_fail(&request->call, failure);
    if (request->call.problem.code == PROBLEM_OVERLOADED)
        log_warning(&throttle, "request shed", "other requests hold --max-memory");
}

struct reply reply_with_problem(struct request *request)
{
    const struct problem *problem = &request->call.problem;
    struct buffer *text = &request->call.answer.text;
    struct reply reply = {0};
    if (problem_write(problem, text))
        reply = reply_with_bytes(PROBLEM_TYPE, text->data, text->length);
    reply.status = problems[problem->code].status;

    if (problem->code == PROBLEM_METHOD_NOT_ALLOWED)
        reply_add_header(&reply, "Allow", request->route->methods);
    if (problem->code == PROBLEM_UNSUPPORTED_ENCODING && request->head.encoding)
        reply_add_header(&reply, "Accept-Encoding", "identity");
    if (problem->code == PROBLEM_OVERLOADED)
        reply_add_header(&reply, "Retry-After", RETRY_SECONDS);
    return reply;
}

struct reply reply_with_failure(struct request *request, struct result failure)
{
    reply_note_failure(request, failure);
    return reply_with_problem(request);
}

/* The browser checks the origin. The headers are the same for all, so no Vary is needed. */
static void add_cors_headers(struct request *request, const char *origin)
{
    struct reply *reply = &request->reply;
    reply_add_header(reply, "Access-Control-Allow-Origin", origin);
    reply_add_header(reply, "Access-Control-Expose-Headers", CORS_RESPONSE_HEADERS);
    if (strcmp(request->method, "OPTIONS") == 0 && !request->refused) {
        reply_add_header(reply, "Access-Control-Allow-Methods", request->route->methods);
        reply_add_header(reply, "Access-Control-Allow-Headers", CORS_REQUEST_HEADERS);
        reply_add_header(reply, "Access-Control-Max-Age", CORS_PREFLIGHT_SECONDS);
    }
}

static bool queue(struct request *request)
{
    struct reply *reply = &request->reply;
    if (!reply->response)
        return false;
    const enum MHD_Result queued =
        MHD_queue_response(request->handle, statuses[reply->status].number, reply->response);
    MHD_destroy_response(reply->response); /* libmicrohttpd keeps a reference of its own */
    reply->response = NULL;
    return queued == MHD_YES;
}

bool reply_send(struct request *request, bool keep_alive)
{
    const char *cors_origin = request->context->settings->cors_origin;
    reply_add_header(&request->reply, "X-Request-ID", request->head.request_id);
    if (!keep_alive)
        reply_add_header(&request->reply, "Connection", "close");
    if (cors_origin)
        add_cors_headers(request, cors_origin);
    if (queue(request))
        return true;

    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(request->handle, MHD_CONNECTION_INFO_CONNECTION_FD);
    reply_overloaded(info->connect_fd, request->head.request_id, cors_origin);
    return false;
}

void reply_overloaded(int socket, const char *request_id, const char *cors_origin)
{
    static const char body[] =
        "{\"status\":503,\"title\":\"Service Unavailable\",\"code\":\"overloaded\","
        "\"detail\":\"the server has no room for this request; try again shortly\"}\n";
    char cors_headers[512] = "";
    if (cors_origin)
        snprintf(cors_headers, sizeof cors_headers,
                 "Access-Control-Allow-Origin: %s\r\n"
                 "Access-Control-Expose-Headers: " CORS_RESPONSE_HEADERS "\r\n",
                 cors_origin);
    char text[1024];
    snprintf(text, sizeof text,
             "HTTP/1.1 503 Service Unavailable\r\n"
             "Connection: close\r\n"
             "Retry-After: " RETRY_SECONDS "\r\n"
             "Content-Type: " PROBLEM_TYPE "\r\n"
             "X-Request-ID: %s\r\n"
             "Content-Length: %zu\r\n"
             "%s\r\n%s",
             request_id, strlen(body), cors_headers, body);
    send(socket, text, strlen(text), 0);
}
