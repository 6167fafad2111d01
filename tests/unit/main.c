#include "unit.h"

#include <errno.h>
#include <stdlib.h>

uint64_t random_bits(void)
{
    static uint64_t state = 0x5EED5EED5EED5EED;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

int64_t random_between(int64_t least, int64_t most)
{
    return least + (int64_t)((random_bits() >> 1) % (uint64_t)(most - least + 1));
}

int64_t random_stone(int most_digits)
{
    int64_t top = 1;
    for (int64_t digits = random_between(1, most_digits); digits > 0; digits--)
        top *= 10;
    return random_between(1 - top, top - 1);
}

int main(void)
{
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 60); /* for sanitizers and emulators */
    add_tests(tests);
    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
