#include "../support/ask.h"
#include "runtime/buffer.h"
#include "unit.h"

#include <cJSON.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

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
    for (bool has_failed = true; has_failed; failures++) {
        buffers_trim(); /* twice, so that no mapping is left to reuse */
        buffers_trim();
        until_failure = failures;
        char *answer = ask((struct question){body, .format = FORMAT_BATCH});
        has_failed = until_failure < 0;
        until_failure = -1;
        ck_assert_msg(strstr(answer, has_failed ? "\"overloaded\"" : "\"results\""), "%.200s",
                      answer);
        ck_assert_uint_eq(budget_used(), 0);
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
    until_failure = 3 + _i; /* after the text's, the outline's and the stones' */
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
    budget_set_limit(2 * MIB);
    char *answer = ask((struct question){body, .format = FORMAT_BATCH});
    ck_assert_ptr_nonnull(strstr(answer, "\"too_large\",\"detail\":\"the request does not fit"));
    ck_assert_ptr_nonnull(strstr(answer, "2097152"));
    free(answer);

    budget_set_limit(64 * MIB);
    struct account rival = {0};
    ck_assert(budget_hold(&rival, 59 * MIB));
    answer = ask((struct question){body, .format = FORMAT_BATCH});
    ck_assert_ptr_nonnull(strstr(answer, "\"overloaded\""));
    free(answer);
    free(body);
}
END_TEST

START_TEST(only_giants_are_refused_before_the_budget_is_full)
{
    enum { RIVALS = 40 };
    budget_set_limit(64 * MIB);
    struct account accounts[RIVALS] = {{0}};
    size_t charged = 0;
    for (int step = 0; step < 100000; step++) {
        struct account *account = &accounts[random_between(0, RIVALS - 1)];
        const size_t bytes = (size_t)random_between(1, 1 << random_between(10, 24));
        const size_t others = charged - (account->held > 32 * KIB ? account->held : 0);
        const size_t charge = bytes > 32 * KIB ? bytes : 0;
        const size_t ceiling = bytes > 2 * MIB ? 60 * MIB : 64 * MIB;
        const bool fits = bytes <= account->held || others + charge <= ceiling;
        if (budget_hold(account, bytes) != fits)
            ck_abort_msg("holding at step %d", step);
        charged = fits ? others + charge : charged;
        if (budget_used() != charged)
            ck_abort_msg("counting at step %d", step);
    }
}
END_TEST

/* With the widest table that fits 64 bits, and every option. */
START_TEST(a_row_of_50000_stones_is_served_beside_any_giant) /* _i: the budget in MiB */
{
    budget_set_limit((size_t)_i * MIB);
    struct account giant = {0};
    while (budget_hold(&giant, MAX(giant.held, ORDINARY_REQUEST_BYTES) + 64 * KIB))
        continue;
    char *body;
    size_t length;
    FILE *out = open_memstream(&body, &length);
    fputs("{\"includeDp\":true,\"includeMoves\":true,\"includeOpenings\":true,\"stoneValue\":[",
          out);
    for (int i = 1; i < 50000; i++)
        fputs("0,", out);
    fputs("-9e18]}", out);
    fclose(out);
    char *answer = ask((struct question){.body = body});
    ck_assert_msg(strstr(answer, "\"openings\""), "%.200s", answer);
    ck_assert_uint_gt(strlen(answer), 1000000);
    free(answer);
    free(body);
}
END_TEST

START_TEST(sockets_take_only_what_is_spare_and_refuse_no_request)
{
    budget_set_limit(64 * MIB);
    ck_assert(!budget_take_for_socket(8 * MIB + 1));
    ck_assert(budget_take_for_socket(8 * MIB));
    ck_assert_uint_eq(budget_used(), 8 * MIB);

    struct account request = {0};
    ck_assert(budget_hold(&request, 60 * MIB));
    budget_return_from_socket(8 * MIB);
    ck_assert_uint_eq(budget_room_for_sockets(), 4 * MIB);
    ck_assert(!budget_take_for_socket(4 * MIB + 1));
}
END_TEST

/* The longest that docs/operations.md promises: wide, deeply indented, and with every option. */
START_TEST(a_game_of_400_stones_is_served_when_the_budget_is_full)
{
    struct account rival = {0};
    budget_set_limit(MIB);
    ck_assert(budget_hold(&rival, MIB) && !budget_hold(&rival, MIB + 1));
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

static void fill(struct buffer *buffer, size_t bytes)
{
    char *room = buffer_reserve(buffer, bytes);
    ck_assert_ptr_nonnull(room);
    memset(room, 7, bytes);
    buffer->length += bytes;
}

/* Leaves a spare mapping of that size, full of sevens, and returns where it lies. */
static char *leave_spare(size_t bytes)
{
    struct account account = {0};
    struct buffer buffer = {.account = &account};
    fill(&buffer, bytes);
    char *data = buffer.data;
    buffer_free(&buffer);
    return data;
}

static bool is_mapped(char *page)
{
    return msync(page, 1, MS_ASYNC) == 0;
}

START_TEST(a_buffer_keeps_its_contents_through_every_kind_of_growth) /* _i: is there a spare? */
{
    struct account account = {0};
    struct buffer buffer = {.account = &account};
    for (uint32_t i = 0; i < 2000000; i++) {
        if (_i && i == 100000)
            leave_spare(4 * MIB);
        if (!buffer_append(&buffer, &i, sizeof i) || account.held != buffer.capacity)
            ck_abort_msg("appending %u", i);
    }
    for (uint32_t i = 0; i < 2000000; i++)
        if (((uint32_t *)buffer.data)[i] != i)
            ck_abort_msg("reading %u", i);
    buffer_free(&buffer);
    ck_assert_uint_eq(budget_used(), 0);
}
END_TEST

START_TEST(a_buffer_of_any_size_reuses_pages_but_pays_only_for_its_own) /* _i: log2 of the size */
{
    const char *spare = leave_spare((size_t)1 << _i);
    struct account account = {0};
    struct buffer buffer = {.account = &account};
    ck_assert_ptr_eq(buffer_reserve(&buffer, 64 * KIB), spare);
    ck_assert_int_eq(spare[((size_t)1 << _i) - 1], 7);
    ck_assert_uint_eq(budget_used(), 64 * KIB);
}
END_TEST

START_TEST(a_trim_unmaps_only_what_has_lain_unused_since_the_last)
{
    char *data = leave_spare(MIB);
    buffers_trim();
    ck_assert(is_mapped(data + 512 * KIB));

    ck_assert_ptr_eq(leave_spare(128 * KIB), data);
    buffers_trim();
    ck_assert(is_mapped(data + 64 * KIB) && !is_mapped(data + 128 * KIB));
    buffers_trim();
    ck_assert(!is_mapped(data));
}
END_TEST

START_TEST(spare_memory_is_unmapped_when_the_budget_needs_the_room)
{
    budget_set_limit(32 * MIB);
    char *data = leave_spare(20 * MIB);
    struct account account = {0};
    struct buffer small = {.account = &account};
    struct buffer large = small;
    fill(&small, 64 * KIB);
    fill(&large, 4 * MIB);
    ck_assert(small.data == data && is_mapped(data + 10 * MIB));

    ck_assert_ptr_nonnull(buffer_reserve(&large, 12 * MIB));
    ck_assert(!is_mapped(data + 10 * MIB));
    ck_assert_int_eq(data[64 * KIB - 1], 7);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, whichever_allocation_fails_the_answer_is_503);
    tcase_add_loop_test(tests, an_allocation_that_fails_in_cjson_is_no_bad_syntax, 0, 3);
    tcase_add_test(tests, a_refusal_that_cjson_has_no_memory_to_confirm_is_503);
    tcase_add_test(tests, what_can_never_fit_is_413_and_what_must_wait_is_503);
    tcase_add_test(tests, only_giants_are_refused_before_the_budget_is_full);
    tcase_add_loop_test(tests, a_row_of_50000_stones_is_served_beside_any_giant, 2, 40);
    tcase_add_test(tests, sockets_take_only_what_is_spare_and_refuse_no_request);
    tcase_add_loop_test(tests, a_game_of_400_stones_is_served_when_the_budget_is_full, 0, 3);
    tcase_add_loop_test(tests, a_buffer_keeps_its_contents_through_every_kind_of_growth, 0, 2);
    tcase_add_loop_test(tests, a_buffer_of_any_size_reuses_pages_but_pays_only_for_its_own, 16, 27);
    tcase_add_test(tests, a_trim_unmaps_only_what_has_lain_unused_since_the_last);
    tcase_add_test(tests, spare_memory_is_unmapped_when_the_budget_needs_the_room);
}
