#include "../../src/server/pace.h"
#include "runtime/clock.h"
#include "unit.h"

#define ALLOWANCE_NS (60 * SECOND_NS)

/* Reports four times a second, and returns the second at which the transfer is late; or -1. */
static int64_t late_after(uint64_t head_start_bytes, uint64_t bytes_per_second)
{
    struct pace pace = {0};
    pace_start(&pace, ALLOWANCE_NS, 0);
    for (uint64_t quarter = 0; quarter < 4 * 3600; quarter++) {
        const int64_t now_ns = (int64_t)quarter * SECOND_NS / 4;
        pace_update(&pace, head_start_bytes + quarter * bytes_per_second / 4, now_ns);
        if (now_ns >= pace.deadline_ns)
            return now_ns / SECOND_NS;
    }
    return -1;
}

START_TEST(a_transfer_is_late_once_it_is_a_minute_behind_64_kib_a_second)
{
    ck_assert_int_eq(late_after(0, 65536), -1);
    ck_assert_int_eq(late_after(0, 32768), 120);
    ck_assert_int_eq(late_after(0, 4), 60);
    ck_assert_int_eq(late_after(0, 0), 60);
}
END_TEST

START_TEST(speed_earns_no_credit)
{
    ck_assert_int_eq(late_after(UINT64_C(1) << 60, 0), 60);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_transfer_is_late_once_it_is_a_minute_behind_64_kib_a_second);
    tcase_add_test(tests, speed_earns_no_credit);
}
