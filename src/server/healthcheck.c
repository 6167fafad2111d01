#include "server/server.h"

#include "runtime/log.h"
#include "sockets.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

bool server_healthcheck(const struct settings *settings)
{
    static const char request[] = "GET /healthz HTTP/1.0\r\n\r\n";
    const int socket = socket_connect(settings);
    if (socket < 0)
        return false;
    char answer[1024] = "";
    if (send(socket, request, sizeof request - 1, 0) > 0)
        recv(socket, answer, sizeof answer - 1, MSG_WAITALL);
    close(socket);

    answer[strcspn(answer, "\r")] = '\0';
    const bool healthy = strstr(answer, " 200 ");
    if (!healthy)
        log_error("unhealthy", "/healthz gave %s", *answer ? answer : "no answer");
    return healthy;
}
