#include "../support/ask.h"
#include "runtime/buffer.h"
#include "unit.h"

#include <cJSON.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* The linker sends this program's calls here (--wrap), so that a test can fail the n-th. */
static int until_failure = -1;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*)
__typeof__(realloc) __real_realloc, __wrap_realloc;
__typeof__(mmap) __real_mmap, __wrap_mmap;
void *__real_mremap(void *old, size_t old_size, size_t size, int flags);
__typeof__(__real_mremap) __wrap_mremap;

void *__wrap_realloc(void *old, size_t size)
{
    return until_failure-- == 0 ? NULL : __real_realloc(old, size);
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
    budget.limit = 15 * MIB; /* too little for slabs, whose failure has a fallback */
    for (bool failed = true; failed; failures++) {
        until_failure = failures;
        char *answer = ask((struct question){body, .format = FORMAT_BATCH});
        failed = until_failure < 0;
        until_failure = -1;
        ck_assert_msg(strstr(answer, failed ? "\"overloaded\"" : "\"results\""), "%.200s", answer);
        ck_assert_uint_eq(budget.used, 0);
        free(answer);
    }
    ck_assert_int_gt(failures, 10);
    free(body);
}
END_TEST

static void *failing_malloc(size_t size)
{
    if (until_failure-- != 0)
        return malloc(size);
    errno = ENOMEM;
    return NULL;
}

START_TEST(
    an_allocation_that_fails_in_cjson_is_no_bad_syntax) /* _i: the root, a member, its name */
{
    cJSON_InitHooks(&(cJSON_Hooks){failing_malloc, free});
    until_failure = 3 + _i; /* after the text's, the rest's and the stones' */
    char *answer = ask((struct question){.body = "{\"stoneValue\":[1]}"});
    ck_assert_msg(strstr(answer, "\"overloaded\""), "%s", answer);
    free(answer);
}
END_TEST

START_TEST(a_refusal_that_cjson_has_no_memory_to_confirm_is_503)
{
    cJSON_InitHooks(&(cJSON_Hooks){failing_malloc, free});
    until_failure = 3;
    char *answer = ask((struct question){.body = "[2.5]"});
    ck_assert_msg(strstr(answer, "\"overloaded\""), "%s", answer);
    free(answer);
}
END_TEST

START_TEST(what_can_never_fit_is_413_and_what_must_wait_is_503)
{
    char *body = long_batch();
    budget.limit = 2 * MIB;
    char *answer = ask((struct question){body, .format = FORMAT_BATCH});
    ck_assert_ptr_nonnull(strstr(answer, "\"too_large\",\"detail\":\"the request does not fit"));
    ck_assert_ptr_nonnull(strstr(answer, "2097152"));
    free(answer);

    budget.limit = 64 * MIB;
    struct account rival = {0};
    ck_assert(budget_hold(&rival, 63 * MIB));
    answer = ask((struct question){body, .format = FORMAT_BATCH});
    ck_assert_ptr_nonnull(strstr(answer, "\"overloaded\""));
    free(answer);
    free(body);
}
END_TEST

START_TEST(a_request_is_refused_only_when_the_budget_is_full)
{
    enum { RIVALS = 12 };
    budget.limit = 64 * MIB;
    struct account accounts[RIVALS] = {{0}};
    size_t charged = 0;
    for (int i = 0; i < RIVALS; i++)
        ck_assert(budget_hold(&accounts[i], BUDGET_FREE_BYTES));
    for (int step = 0; step < 100000; step++) {
        struct account *account = &accounts[random_between(0, RIVALS - 1)];
        const size_t bytes = (size_t)random_between(1, 1 << random_between(0, 24));
        const bool fits = charged + bytes <= budget.limit;
        if (budget_hold(account, account->held + bytes) != fits)
            ck_abort_msg("taking at step %d", step);
        charged = fits ? charged + bytes : charged - (account->held - BUDGET_FREE_BYTES);
        if (!fits)
            budget_hold(account, BUDGET_FREE_BYTES);
        if (budget.used != charged)
            ck_abort_msg("counting at step %d", step);
    }
}
END_TEST

/* The longest that docs/operations.md promises: wide, deeply indented, and with every option. */
START_TEST(a_game_of_400_stones_is_served_when_the_budget_is_full)
{
    struct account rival = {0};
    ck_assert(budget_hold(&rival, budget.limit + BUDGET_FREE_BYTES) &&
              !budget_hold(&rival, rival.held + 1));
    char *body;
    size_t length;
    FILE *out = open_memstream(&body, &length);
    fputs("{\"includeDp\":true,\"includeMoves\":true,\"includeOpenings\":true,\"stoneValue\":[",
          out);
    for (int i = 0; i < 400; i++)
        fprintf(out, "%s\n%*s%s", i ? "," : "", _i * 40, "", i % 4 ? "-23e15" : "23e15");
    fputs("]}", out);
    fclose(out);
    char *answer = ask((struct question){.body = body});
    ck_assert_msg(strstr(answer, "\"openings\""), "%.200s", answer);
    free(answer);
    free(body);
}
END_TEST

START_TEST(a_buffer_keeps_its_contents_through_every_kind_of_growth) /* _i: are there slabs? */
{
    struct account account = {0};
    budget.limit = _i ? 512 * MIB : 15 * MIB;
    struct buffer buffer = {.account = &account};
    for (uint32_t i = 0; i < 2000000; i++)
        if (!buffer_append(&buffer, &i, sizeof i) || account.held != buffer.capacity)
            ck_abort_msg("appending %u", i);
    for (uint32_t i = 0; i < 2000000; i++)
        if (((uint32_t *)buffer.data)[i] != i)
            ck_abort_msg("reading %u", i);
    buffer_free(&buffer);
    ck_assert_uint_eq(budget.used, 0);
}
END_TEST

START_TEST(a_trim_empties_the_slabs_that_are_free_and_no_other)
{
    struct account account = {0};
    struct buffer kept = {.account = &account}, freed = kept;
    char *in_use = buffer_reserve(&kept, 100 * KIB), *spare = buffer_reserve(&freed, 100 * KIB);
    ck_assert(kept.in_slab && freed.in_slab && in_use != spare);
    *in_use = *spare = 7;
    buffer_free(&freed);
    buffer_trim();
    ck_assert_ptr_eq(buffer_reserve(&freed, 100 * KIB), spare);
    ck_assert(*in_use == 7 && *spare == 0);
}
END_TEST

START_TEST(slabs_are_a_sixteenth_of_the_budget)
{
    struct account account = {0};
    budget.limit = 32 * MIB;
    for (int i = 0; i < 3; i++) {
        struct buffer buffer = {.account = &account};
        ck_assert(buffer_reserve(&buffer, 100 * KIB) && buffer.in_slab == (i < 2));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, whichever_allocation_fails_the_answer_is_503);
    tcase_add_loop_test(tests, an_allocation_that_fails_in_cjson_is_no_bad_syntax, 0, 3);
    tcase_add_test(tests, a_refusal_that_cjson_has_no_memory_to_confirm_is_503);
    tcase_add_test(tests, a_trim_empties_the_slabs_that_are_free_and_no_other);
    tcase_add_test(tests, slabs_are_a_sixteenth_of_the_budget);
    tcase_add_test(tests, what_can_never_fit_is_413_and_what_must_wait_is_503);
    tcase_add_test(tests, a_request_is_refused_only_when_the_budget_is_full);
    tcase_add_loop_test(tests, a_game_of_400_stones_is_served_when_the_budget_is_full, 0, 3);
    tcase_add_loop_test(tests, a_buffer_keeps_its_contents_through_every_kind_of_growth, 0, 2);
}
