/*
 * Usage: relay DEVICE DEVICE MICROSECONDS. Copies each packet from one TUN device to the other
 * after that delay, which gives the path between them a round trip of twice as long.
 */
#include "runtime/clock.h"

#include <fcntl.h>
#include <linux/if.h>
#include <linux/if_tun.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PACKET_BYTES = 1500, QUEUE_PACKETS = 65536, READS_PER_TURN = 64 };

struct packet {
    int64_t due_ns;
    size_t length;
    char bytes[PACKET_BYTES];
};

/* One direction. The counts only ever rise. */
static struct lane {
    int from;
    int to;
    size_t received;
    size_t sent;
    struct packet queue[QUEUE_PACKETS];
} lanes[2];

static int attach(const char *device)
{
    struct ifreq request = {.ifr_flags = IFF_TUN | IFF_NO_PI};
    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", device);
    const int tun = open("/dev/net/tun", O_RDWR | O_NONBLOCK);
    if (tun < 0 || ioctl(tun, TUNSETIFF, &request) != 0) {
        perror(device);
        exit(EXIT_FAILURE);
    }
    return tun;
}

static void receive(struct lane *lane, int64_t delay_ns)
{
    for (int i = 0; i < READS_PER_TURN && lane->received - lane->sent < QUEUE_PACKETS; i++) {
        struct packet *packet = &lane->queue[lane->received % QUEUE_PACKETS];
        const ssize_t length = read(lane->from, packet->bytes, sizeof packet->bytes);
        if (length <= 0)
            return;
        packet->length = (size_t)length;
        packet->due_ns = clock_now_ns() + delay_ns;
        lane->received++;
    }
}

/* Returns how long it is until the next packet is due; a second if there is none. */
static int64_t send_due(struct lane *lane)
{
    const int64_t now_ns = clock_now_ns();
    for (; lane->sent < lane->received; lane->sent++) {
        const struct packet *packet = &lane->queue[lane->sent % QUEUE_PACKETS];
        if (packet->due_ns > now_ns)
            return packet->due_ns - now_ns;
        if (write(lane->to, packet->bytes, packet->length) < 0)
            continue; /* the other device is not up yet */
    }
    return SECOND_NS;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return EXIT_FAILURE;
    const int64_t delay_ns = strtoll(argv[3], NULL, 10) * 1000;
    for (int i = 0; i < 2; i++) {
        lanes[i].from = attach(argv[1 + i]);
        lanes[1 - i].to = lanes[i].from;
    }
    puts("ready");
    fflush(stdout);

    for (;;) {
        struct pollfd watched[2];
        int64_t wait_ns = SECOND_NS;
        for (int i = 0; i < 2; i++) {
            receive(&lanes[i], delay_ns);
            const int64_t until_due_ns = send_due(&lanes[i]);
            wait_ns = until_due_ns < wait_ns ? until_due_ns : wait_ns;
            watched[i] = (struct pollfd){.fd = lanes[i].from, .events = POLLIN};
        }
        ppoll(watched, 2, &(struct timespec){wait_ns / SECOND_NS, wait_ns % SECOND_NS}, NULL);
    }
}
