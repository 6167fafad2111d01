#include "sockets.h"

#include "runtime/log.h"
#include "socket_buffers.h"

#include <errno.h>
#include <linux/sockios.h>
#include <linux/tcp.h> /* the struct tcp_info of <netinet/tcp.h> lacks the count of bytes */
#include <netdb.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { TCP_STATE_CLOSED = 7 }; /* TCP_CLOSE in <netinet/tcp.h>, which clashes with <linux/tcp.h> */

/* Binds or connects a new socket. */
typedef bool socket_starter(int socket, const struct addrinfo *address);

static bool start_listening(int socket, const struct addrinfo *address)
{
    const int on = 1;
    const int off = 0;
    ioctl(socket, FIONBIO, &on);
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (address->ai_family == AF_INET6)
        setsockopt(socket, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
    socket_buffers_for_listener(socket);
    if (bind(socket, address->ai_addr, address->ai_addrlen) != 0)
        return false;
    return listen(socket, SOMAXCONN) == 0;
}

static bool start_connecting(int socket, const struct addrinfo *address)
{
    const struct timeval timeout = {.tv_sec = 2};
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    return connect(socket, address->ai_addr, address->ai_addrlen) == 0;
}

static int open_at(const struct addrinfo *address, size_t port, socket_starter *start)
{
    /* An IPv6 address keeps its port in the same place as an IPv4 one. */
    ((struct sockaddr_in *)address->ai_addr)->sin_port = htons((uint16_t)port);
    const int opened = socket(address->ai_family, SOCK_STREAM, 0);
    if (opened < 0)
        return -1;
    if (start(opened, address))
        return opened;
    close(opened);
    return -1;
}

/* Tries each of the host's addresses in turn. A port that is in use ends the search. */
static int open_at_host(const struct settings *settings, socket_starter *start)
{
    for (const struct addrinfo *at = settings->host.addresses; at; at = at->ai_next) {
        const int opened = open_at(at, settings->port, start);
        if (opened >= 0 || errno == EADDRINUSE)
            return opened;
    }
    if (strcmp(settings->host.name, "::") != 0)
        return -1;

    /* "::" stands for every interface, but a container may have no IPv6. */
    struct sockaddr_in any = {.sin_family = AF_INET};
    const struct addrinfo any_ipv4 = {
        .ai_family = AF_INET, .ai_addr = (struct sockaddr *)&any, .ai_addrlen = sizeof any};
    return open_at(&any_ipv4, settings->port, start);
}

static int open_or_log(const struct settings *settings, socket_starter *start, const char *message)
{
    const int opened = open_at_host(settings, start);
    if (opened < 0)
        log_error(message, "host %s, port %zu: %s", settings->host.name, settings->port,
                  strerror(errno));
    return opened;
}

int socket_listen(const struct settings *settings)
{
    return open_or_log(settings, start_listening, "cannot listen");
}

int socket_connect(const struct settings *settings)
{
    return open_or_log(settings, start_connecting, "unhealthy");
}

unsigned socket_port(int socket)
{
    struct sockaddr_in bound = {0}; /* also takes enough of an IPv6 address to hold its port */
    socklen_t size = sizeof bound;
    getsockname(socket, (struct sockaddr *)&bound, &size);
    return ntohs(bound.sin_port);
}

static struct tcp_info tcp_info_of(int socket)
{
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size);
    return info;
}

size_t socket_undelivered_bytes(int socket)
{
    int bytes = 0;
    ioctl(socket, SIOCOUTQ, &bytes);
    /* That count takes our FIN for a byte, and stays as it was when the peer resets. */
    if (bytes <= 1 || tcp_info_of(socket).tcpi_state == TCP_STATE_CLOSED)
        return 0;
    return (size_t)bytes;
}

struct traffic socket_traffic(int socket)
{
    const struct tcp_info info = tcp_info_of(socket);
    return (struct traffic){info.tcpi_bytes_received, info.tcpi_bytes_acked};
}

bool socket_has_input(int socket)
{
    char first;
    return recv(socket, &first, 1, MSG_PEEK | MSG_DONTWAIT) > 0;
}

bool socket_peer_has_hung_up(int socket)
{
    struct pollfd watched = {.fd = socket, .events = POLLRDHUP};
    return poll(&watched, 1, 0) > 0;
}

void socket_reset_on_close(int socket)
{
    const struct linger no_linger = {.l_onoff = 1, .l_linger = 0};
    setsockopt(socket, SOL_SOCKET, SO_LINGER, &no_linger, sizeof no_linger);
}
