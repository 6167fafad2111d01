#include "sockets.h"

#include "runtime/log.h"
#include "runtime/machine.h"

#include <errno.h>
#include <linux/sockios.h>
#include <netdb.h>
#include <netinet/tcp.h>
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

/* Tries each address in turn. An IPv6 one keeps its port in the same place as an IPv4 one. */
static int open_at(const struct addrinfo *at, size_t port, bool listening)
{
    for (errno = 0; at && errno != EADDRINUSE; at = at->ai_next) {
        ((struct sockaddr_in *)at->ai_addr)->sin_port = htons((uint16_t)port);
        const int opened = socket(at->ai_family, SOCK_STREAM | (listening ? SOCK_NONBLOCK : 0), 0);
        if (opened < 0)
            continue;
        if ((listening ? start_listening : start_connecting)(opened, at))
            return opened;
        close(opened);
    }
    return -1;
}

int socket_open(const struct settings *settings, bool listening)
{
    int opened = open_at(settings->addresses, settings->port, listening);
    /* A container may have no IPv6 at all, or none on its loopback. */
    struct sockaddr_in any = {.sin_family = AF_INET};
    const struct addrinfo ipv4 = {
        .ai_family = AF_INET, .ai_addr = (void *)&any, .ai_addrlen = sizeof any};
    if (opened < 0 && strcmp(settings->host, "::") == 0 && errno != EADDRINUSE)
        opened = open_at(&ipv4, settings->port, listening);
    if (opened < 0)
        log_error(listening ? "cannot listen" : "unhealthy", "host %s, port %zu: %s",
                  settings->host, settings->port, strerror(errno));
    return opened;
}

unsigned socket_port(int socket)
{
    struct sockaddr_in bound = {0}; /* as much of an IPv6 address as holds its port */
    getsockname(socket, (struct sockaddr *)&bound, &(socklen_t){sizeof bound});
    return ntohs(bound.sin_port);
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
