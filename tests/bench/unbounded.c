/*
 * Preloaded into stonegame, this ignores whatever it sets about socket buffers. Linux then sizes
 * them as it would for any server, which gives the speed to compare with.
 */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BUFFER_LOCK = 72 }; /* SO_BUF_LOCK, which older headers lack */

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int setsockopt(int socket, int level, int name, const void *value, socklen_t size)
{
    const bool sizes_buffer =
        name == SO_RCVBUF || name == SO_SNDBUF || name == SO_RCVLOWAT || name == BUFFER_LOCK;
    if ((level == SOL_SOCKET && sizes_buffer) || (level == IPPROTO_TCP && name == TCP_WINDOW_CLAMP))
        return 0;
    return (int)syscall(SYS_setsockopt, socket, level, name, value, size);
}
