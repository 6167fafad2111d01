#include "../support/ask.h"
#include "runtime/buffer.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* The linker sends this program's calls here (--wrap), so that a test can fail the n-th. */
static int until_failure = -1;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*)
__typeof__(malloc) __real_malloc, __wrap_malloc;
__typeof__(mmap) __real_mmap, __wrap_mmap;
void *__real_mremap(void *old, size_t old_size, size_t size, int flags);
__typeof__(__real_mremap) __wrap_mremap;

void *__wrap_malloc(size_t size)
{
    return until_failure-- == 0 ? NULL : __real_malloc(size);
}

void *__wrap_mmap(void *where, size_t size, int protection, int flags, int file, off_t offset)
{
    return until_failure-- == 0 ? MAP_FAILED
                                : __real_mmap(where, size, protection, flags, file, offset);
}

void *__wrap_mremap(void *old, size_t old_size, size_t size, int flags)
{
    return until_failure-- == 0 ? MAP_FAILED : __real_mremap(old, old_size, size, flags);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*)

static char *long_batch(void)
{
    char *body;
    size_t length;
    FILE *out = open_memstream(&body, &length);
    fputs("{\"games\":[[],{\"includeDp\":true,\"includeMoves\":true,\"stoneValue\":[", out);
    for (int i = 0; i < 300000; i++)
        fprintf(out, "%d,", (int)random_between(-1000, 1000));
    fputs("0]}]}", out);
    fclose(out);
    return body;
}

START_TEST(whichever_allocation_fails_the_answer_is_503)
{
    char *body = long_batch();
    int failures = 0;
    for (bool failed = true; failed; failures++) {
        until_failure = failures;
        char *answer = ask((struct question){body, .batch = true});
        failed = until_failure < 0;
        until_failure = -1;
        ck_assert_msg(strstr(answer, failed ? "\"overloaded\"" : "\"results\""), "%.200s", answer);
        ck_assert_uint_eq(budget_used(), 0);
        free(answer);
    }
    ck_assert_int_gt(failures, 10);
    free(body);
}
END_TEST

START_TEST(what_can_never_fit_is_413_and_what_must_wait_is_503)
{
    char *body = long_batch();
    budget_set_limit(2 * MIB);
    char *answer = ask((struct question){body, .batch = true});
    ck_assert_ptr_nonnull(strstr(answer, "\"too_large\",\"detail\":\"the request does not fit"));
    ck_assert_ptr_nonnull(strstr(answer, "2097152"));
    free(answer);

    budget_set_limit(64 * MIB);
    struct account rival = {0};
    ck_assert(budget_take(&rival, 59 * MIB));
    answer = ask((struct question){body, .batch = true});
    ck_assert_ptr_nonnull(strstr(answer, "\"overloaded\""));
    free(answer);
    free(body);
}
END_TEST

START_TEST(small_requests_are_served_when_large_ones_are_not)
{
    budget_set_limit(64 * MIB);
    struct account large = {0}, other = {0}, small[3] = {{0}}, tiny = {0};
    ck_assert(budget_take(&large, 60 * MIB));
    ck_assert(!budget_take(&other, 3 * MIB) && !other.never_fits);
    ck_assert(budget_take(&small[0], 2 * MIB) && budget_take(&small[1], 2 * MIB));
    ck_assert(!budget_take(&small[2], MIB));
    ck_assert(budget_take(&tiny, BUDGET_FREE_BYTES));
    ck_assert_uint_eq(budget_used(), 64 * MIB);
}
END_TEST

START_TEST(the_largest_upload_is_never_refused)
{
    enum { RIVALS = 12, NEEDED_MIB = 100 };
    budget_set_limit(256 * MIB);
    struct account accounts[RIVALS] = {{0}};
    int finished = 0, refused = 0;
    for (int step = 0; step < 400000; step++) {
        struct account *account = &accounts[random_between(0, RIVALS - 1)];
        bool largest = true;
        for (int i = 0; i < RIVALS; i++)
            largest = largest && accounts[i].held <= account->held;
        const bool granted = budget_take(account, MIB);
        if ((largest && !granted) || budget_used() > budget_limit())
            ck_abort_msg("at step %d", step);
        refused += !granted;
        finished += account->held == NEEDED_MIB * MIB;
        if (!granted || account->held == NEEDED_MIB * MIB)
            budget_give_back(account, account->held);
    }
    ck_assert(finished > 100 && refused > 100);
}
END_TEST

START_TEST(a_buffer_keeps_its_contents_through_every_kind_of_growth) /* _i: is memory scarce? */
{
    struct account account = {0}, rival = {0};
    ck_assert(budget_take(&rival, _i ? budget_limit() / 2 : 0));
    struct buffer buffer = {.account = &account};
    for (uint32_t i = 0; i < 2000000; i++)
        if (!buffer_append(&buffer, &i, sizeof i) || account.held != buffer.capacity)
            ck_abort_msg("appending %u", i);
    for (uint32_t i = 0; i < 2000000; i++)
        if (((uint32_t *)buffer.data)[i] != i)
            ck_abort_msg("reading %u", i);
    buffer_free(&buffer);
    ck_assert_uint_eq(budget_used(), rival.held);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, whichever_allocation_fails_the_answer_is_503);
    tcase_add_test(tests, what_can_never_fit_is_413_and_what_must_wait_is_503);
    tcase_add_test(tests, small_requests_are_served_when_large_ones_are_not);
    tcase_add_test(tests, the_largest_upload_is_never_refused);
    tcase_add_loop_test(tests, a_buffer_keeps_its_contents_through_every_kind_of_growth, 0, 2);
}
