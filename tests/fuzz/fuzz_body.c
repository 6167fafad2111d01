/* From body to answer. The first byte picks the route, and the second how the body is split. */
#include "../support/ask.h"
#include "oracle.h"

#include <assert.h>
#include <cJSON.h>
#include <stdlib.h>
#include <unistr.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A valid request gets the oracle's very bytes, and any other a problem that is true of it. */
static void check_against_oracle(struct question question, const char *got)
{
    const struct ruling ruling =
        oracle_rule(question.body, question.length, question.format == FORMAT_BATCH);
    if (ruling.answer) {
        assert(strcmp(got, ruling.answer) == 0);
        free(ruling.answer);
        return;
    }
    cJSON *problem = cJSON_Parse(got);
    const cJSON *offset = cJSON_GetObjectItem(problem, "offset");
    const char *code = cJSON_GetStringValue(cJSON_GetObjectItem(problem, "code"));
    assert(code && cJSON_GetNumberValue(cJSON_GetObjectItem(problem, "status")) == 400);
    assert(!ruling.is_json || strcmp(code, "malformed_json") != 0);
    assert(!offset != !cJSON_HasObjectItem(problem, "pointer"));
    assert(!offset || offset->valuedouble <= (double)question.length);
    cJSON_Delete(problem);
}

/* Takes the next line of `got`, which must be what /solve gives, but for `detail` and `line`. */
static const char *check_line(struct question line, size_t number, const char *got)
{
    char *alone = ask(line);
    check_against_oracle(line, alone);
    const char *end = strchr(got, '\n');
    assert(end);
    cJSON *wanted = cJSON_Parse(alone), *actual = cJSON_ParseWithLength(got, (size_t)(end - got));
    if (cJSON_HasObjectItem(wanted, "code")) {
        /* Up to its status, a problem has only its id, which cJSON would round. */
        assert(strncmp(got, alone, (size_t)(strstr(alone, "\"status\":400") - alone) + 1) == 0);
        cJSON_DeleteItemFromObject(wanted, "id");
        cJSON_DeleteItemFromObject(actual, "id");
        cJSON_AddNumberToObject(wanted, "line", (double)number);
        cJSON_DeleteItemFromObject(wanted, "detail");
        cJSON_DeleteItemFromObject(actual, "detail");
        assert(cJSON_Compare(wanted, actual, true));
    } else {
        assert(strncmp(got, alone, strlen(alone)) == 0);
    }
    cJSON_Delete(actual);
    cJSON_Delete(wanted);
    free(alone);
    return end + 1;
}

static void check_lines(struct question question, const char *got)
{
    if (strstr(got, "games were all refused")) /* the unit tests cover a file in another format */
        return;
    const char *at = question.body, *const end = at + question.length;
    for (size_t number = 1; at < end; number++) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        const char *last = newline ? newline - (newline > at && newline[-1] == '\r') : end;
        const char *first = last - at >= 3 && !memcmp(at, "\xEF\xBB\xBF", 3) ? at + 3 : at;
        while (first < last && (*first == ' ' || *first == '\t' || *first == '\r'))
            first++;
        if (first < last)
            got = check_line((struct question){at, .length = (size_t)(last - at)}, number, got);
        at = newline ? newline + 1 : end;
    }
    assert(!*got);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3 || size > ORACLE_BYTES)
        return 0;
    struct question question = {(const char *)data + 2, size - 2, FORMAT_GAME + data[0] % 3,
                                "portable", 0};
    char *got = ask(question);
    assert(!u8_check((const uint8_t *)got, strlen(got)));
    (question.format == FORMAT_LINES ? check_lines : check_against_oracle)(question, got);

    const char *const readers[] = {"avx2", "avx512", "auto"};
    for (size_t i = 0; i < 3; i++) {
        question.reader = readers[i];
        question.piece = i == 2 ? data[1] % 128 + 1U : 0;
        if (!row_reader_find(question.reader))
            continue;
        char *again = ask(question);
        assert(strcmp(again, got) == 0);
        free(again);
    }
    free(got);
    return 0;
}
