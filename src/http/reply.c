#include "reply.h"

#include <stdio.h>

#define PROBLEM_TYPE "application/problem+json"
#define RETRY_SECONDS "1"

bool reply_describe_problem(struct request *request, struct reply *reply)
{
    const enum problem_code code = request->problem.code;
    if (!problem_write(&request->problem, &request->text))
        return false;
    *reply = (struct reply){
        .type = PROBLEM_TYPE,
        .bytes = request->text.data,
        .length = request->text.length,
        .headers = {
            {"Allow", code == PROBLEM_METHOD_NOT_ALLOWED ? routes[request->route].methods : NULL},
            {"Accept-Encoding", code == PROBLEM_UNSUPPORTED_ENCODING ? "identity" : NULL},
            {"Retry-After", code == PROBLEM_OVERLOADED ? RETRY_SECONDS : NULL}}};
    return true;
}

static ssize_t read_answer(void *answer, uint64_t position, char *out, size_t room)
{
    (void)position;
    return (ssize_t)answer_read(answer, out, room);
}

/* Leaves out a header that has no value. */
static bool add_header(struct MHD_Response *response, const char *name, const char *value)
{
    return !value || MHD_add_response_header(response, name, value) == MHD_YES;
}

bool reply_queue(struct request *request, const struct reply *reply)
{
    struct MHD_Response *response =
        reply->bytes ? MHD_create_response_from_buffer(reply->length, (void *)reply->bytes,
                                                       MHD_RESPMEM_PERSISTENT)
                     : MHD_create_response_from_callback(reply->length, STREAM_BLOCK_BYTES,
                                                         read_answer, &request->call.answer, NULL);
    if (!response)
        return false;
    bool whole = true;
    for (size_t i = 0; i < sizeof reply->headers / sizeof *reply->headers; i++)
        whole = whole && add_header(response, reply->headers[i][0], reply->headers[i][1]);
    const bool queued =
        whole && add_header(response, "Content-Type", reply->type) &&
        add_header(response, "X-Request-ID", request->head.request_id) &&
        add_header(response, "Connection", service_wants_room(request->service) ? "close" : NULL) &&
        MHD_queue_response(request->connection, status_number(reply_status(request)), response);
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
