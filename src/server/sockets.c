#include "sockets.h"

#include "runtime/log.h"
#include "runtime/machine.h"

#include <errno.h>
#include <linux/sockios.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static void set_option(int socket, int level, int name, int value)
{
    setsockopt(socket, level, name, &value, sizeof value);
}

/* The kernel doubles each size that it is given, and locks it. */
void socket_keep_narrow(int socket)
{
    set_option(socket, SOL_SOCKET, SO_RCVBUF, WAITING_BUFFER_BYTES / 2);
}

static bool start_listening(int socket, const struct addrinfo *address)
{
    set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
    if (address->ai_family == AF_INET6)
        set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    /* Connections inherit this. Left locked, it would rule out windows over 64 KiB for good. */
    socket_keep_narrow(socket);
    set_option(socket, SOL_SOCKET, SO_BUF_LOCK, 0);
    return bind(socket, address->ai_addr, address->ai_addrlen) == 0 &&
           listen(socket, SOMAXCONN) == 0;
}

static bool start_connecting(int socket, const struct addrinfo *address)
{
    const struct timeval patience = {.tv_sec = 2};
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    return connect(socket, address->ai_addr, address->ai_addrlen) == 0;
}

/* Returns the socket, or -1 and the reason. */
static int open_at(const char *host, size_t port, bool listening, const char **reason)
{
    char service[8];
    snprintf(service, sizeof service, "%zu", port);
    struct addrinfo *addresses;
    const int lookup =
        getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses);
    if (lookup != 0) {
        *reason = gai_strerror(lookup);
        return -1;
    }
    int opened = -1;
    errno = 0;
    for (const struct addrinfo *at = addresses; at && opened < 0 && errno != EADDRINUSE;
         at = at->ai_next) {
        opened = socket(at->ai_family, SOCK_STREAM | (listening ? SOCK_NONBLOCK : 0), 0);
        if (opened >= 0 && !(listening ? start_listening : start_connecting)(opened, at)) {
            close(opened);
            opened = -1;
        }
    }
    *reason = strerror(errno);
    freeaddrinfo(addresses);
    return opened;
}

static int open_socket(const char *host, size_t port, bool listening)
{
    const char *reason;
    int opened = open_at(host, port, listening, &reason);
    /* A container may have no IPv6 at all, or none on its loopback. */
    if (opened < 0 && strcmp(host, "::") == 0 && errno != EADDRINUSE)
        opened = open_at("0.0.0.0", port, listening, &reason);
    if (opened < 0)
        log_error(listening ? "cannot listen" : "unhealthy", "host %s, port %zu: %s", host, port,
                  reason);
    return opened;
}

int socket_listen(const char *host, size_t *port)
{
    const int listener = open_socket(host, *port, true);
    struct sockaddr_in6 bound = {0}; /* an IPv4 address keeps its port in the same place */
    socklen_t size = sizeof bound;
    if (listener >= 0 && getsockname(listener, (struct sockaddr *)&bound, &size) == 0)
        *port = ntohs(bound.sin6_port);
    return listener;
}

int socket_connect(const char *host, size_t port)
{
    return open_socket(host, port, false);
}

void socket_widen(int socket, const struct settings *settings)
{
    set_option(socket, SOL_SOCKET, SO_SNDBUF, (int)settings->send_buffer_bytes / 2);
    set_option(socket, SOL_SOCKET, SO_RCVBUF, (int)settings->receive_buffer_bytes / 2);
    set_option(socket, IPPROTO_TCP, TCP_WINDOW_CLAMP, (int)settings->receive_buffer_bytes);
}

bool socket_is_delivering(int socket)
{
    int unacknowledged; /* counts a FIN as one byte, and stays as it was after a reset */
    struct tcp_info info;
    socklen_t size = sizeof info;
    return ioctl(socket, SIOCOUTQ, &unacknowledged) == 0 && unacknowledged > 1 &&
           getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
           info.tcpi_state != TCP_CLOSE;
}

void socket_abandon(int socket)
{
    const struct linger never = {.l_onoff = 1, .l_linger = 0};
    setsockopt(socket, SOL_SOCKET, SO_LINGER, &never, sizeof never);
}
