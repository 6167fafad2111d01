/* The leanest libmicrohttpd server: one thread in all, and no limits, request ids or metrics. */
#include "peer.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct request {
    struct bytes body;
    struct bytes answer;
    struct request *next_spare;
};

static struct request *spares;

char *bytes_reserve(struct bytes *bytes, size_t extra)
{
    if (bytes->capacity - bytes->length < extra) {
        bytes->capacity = 2 * (bytes->length + extra);
        char *grown = realloc(bytes->data, bytes->capacity);
        if (!grown)
            abort();
        bytes->data = grown;
    }
    return bytes->data + bytes->length;
}

static enum peer_route route_of(const char *path)
{
    if (strcmp(path, "/solve") == 0)
        return PEER_GAME;
    return strcmp(path, "/solve/batch") == 0 ? PEER_BATCH : PEER_LINES;
}

static enum MHD_Result on_step(void *unused, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *piece,
                               size_t *piece_length, void **slot)
{
    (void)unused, (void)method, (void)version;
    struct request *request = *slot;
    if (!request) {
        *slot = request = spares ? spares : calloc(1, sizeof *request);
        if (!request)
            return MHD_NO;
        spares = request->next_spare;
        request->body.length = request->answer.length = 0;
        return MHD_YES;
    }
    if (*piece_length) {
        if (peer_keeps_body) {
            memcpy(bytes_reserve(&request->body, *piece_length + PEER_PADDING), piece,
                   *piece_length);
            request->body.length += *piece_length;
        }
        *piece_length = 0;
        return MHD_YES;
    }
    const bool solved = peer_answer(&request->body, route_of(path), &request->answer);
    struct MHD_Response *response = MHD_create_response_from_buffer(
        solved ? request->answer.length : 0, request->answer.data, MHD_RESPMEM_PERSISTENT);
    MHD_add_response_header(response, "Content-Type", "application/json");
    const enum MHD_Result queued = MHD_queue_response(connection, solved ? 200 : 400, response);
    MHD_destroy_response(response);
    return queued;
}

static void on_end(void *unused, struct MHD_Connection *connection, void **slot,
                   enum MHD_RequestTerminationCode how)
{
    (void)unused, (void)connection, (void)how;
    struct request *request = *slot;
    if (request) {
        request->next_spare = spares;
        spares = request;
    }
}

int main(void)
{
    const struct sockaddr_in loopback = {.sin_family = AF_INET,
                                         .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct MHD_Daemon *daemon =
        MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, on_step, NULL, MHD_OPTION_SOCK_ADDR,
                         &loopback, MHD_OPTION_NOTIFY_COMPLETED, on_end, NULL, MHD_OPTION_END);
    if (!daemon)
        return EXIT_FAILURE;
    fprintf(stderr, "{\"port\":%u,\"version\":\"%s\"}\n",
            MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port, peer_version());
    while (MHD_run_wait(daemon, -1) == MHD_YES)
        continue;
    return EXIT_FAILURE;
}
