#include "reply.h"

#include <stdio.h>

#define PROBLEM_TYPE "application/problem+json"
#define RETRY_SECONDS "1"
#define STREAM_BLOCK_BYTES (64 * KIB) /* libmicrohttpd allocates this for a streamed answer */

struct MHD_Response *reply_header(struct MHD_Response *response, const char *name,
                                  const char *value)
{
    if (!response || MHD_add_response_header(response, name, value))
        return response;
    MHD_destroy_response(response);
    return NULL;
}

struct MHD_Response *reply_bytes(struct request *request, const char *type, const void *bytes,
                                 size_t length)
{
    request->bytes_out = length;
    return reply_header(
        MHD_create_response_from_buffer(length, (void *)bytes, MHD_RESPMEM_PERSISTENT),
        "Content-Type", type);
}

static ssize_t read_answer(void *answer, uint64_t position, char *out, size_t room)
{
    (void)position;
    return (ssize_t)answer_read(answer, out, room);
}

struct MHD_Response *reply_answer(struct request *request, const char *type)
{
    struct answer *answer = &request->call.answer;
    if (!answer->gap_bytes)
        return reply_bytes(request, type, answer->text.data, answer->text.length);
    if (!budget_hold(&request->call.account, request->call.account.held + STREAM_BLOCK_BYTES))
        return NULL;
    request->bytes_out = answer->text.length + answer->gap_bytes;
    return reply_header(MHD_create_response_from_callback(request->bytes_out, STREAM_BLOCK_BYTES,
                                                          read_answer, answer, NULL),
                        "Content-Type", type);
}

struct MHD_Response *reply_problem(struct request *request)
{
    const struct problem *problem = &request->call.problem;
    if (!problem_write(problem, &request->call.answer.text))
        return NULL;
    struct MHD_Response *response = reply_answer(request, PROBLEM_TYPE);
    if (problem->code == PROBLEM_METHOD_NOT_ALLOWED)
        return reply_header(response, "Allow", routes[request->route].methods);
    if (problem->code == PROBLEM_UNSUPPORTED_ENCODING)
        return reply_header(response, "Accept-Encoding", "identity");
    if (problem->code == PROBLEM_OVERLOADED)
        return reply_header(response, "Retry-After", RETRY_SECONDS);
    return response;
}

bool reply_queue(struct request *request, struct MHD_Response *response)
{
    if (service_wants_room())
        response = reply_header(response, "Connection", "close");
    if (!(response = reply_header(response, "X-Request-ID", request->head.request_id)))
        return false;
    const enum status status = problems[request->call.problem.code].status;
    const bool queued = MHD_queue_response(request->connection, statuses[status].number, response);
    MHD_destroy_response(response);
    return queued;
}

void reply_overloaded(int socket, const char *request_id)
{
    static const char body[] =
        "{\"status\":503,\"title\":\"Service Unavailable\",\"code\":\"overloaded\","
        "\"detail\":\"the server has no room for this request; try again shortly\"}\n";
    char text[512];
    const int length = snprintf(text, sizeof text,
                                "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n"
                                "Retry-After: " RETRY_SECONDS "\r\nContent-Type: " PROBLEM_TYPE
                                "\r\nX-Request-ID: %s\r\nContent-Length: %zu\r\n\r\n%s",
                                request_id, sizeof body - 1, body);
    send(socket, text, (size_t)length, 0);
}
