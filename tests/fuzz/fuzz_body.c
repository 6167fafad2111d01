/* From body to answer. The first byte picks the route and how the body is split. */
#include "../support/ask.h"
#include "numbers/read.h"

#include <assert.h>
#include <cJSON.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_json(const char *text, size_t length)
{
    cJSON *tree = cJSON_ParseWithLength(text, length);
    const bool parsed = tree;
    cJSON_Delete(tree);
    return parsed && !u8_check((const uint8_t *)text, length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    struct question question = {(const char *)data + 1, size - 1, data[0] & 1, "portable", 0};
    char *wanted = ask(question);
    assert(is_json(wanted, strlen(wanted)));
    if (strncmp(wanted, "{\"status\":", 10) != 0)
        assert(is_json(question.body, question.length));

    const char *const kernels[] = {"avx2", "avx512", "auto"};
    for (size_t i = 0; i < 3; i++) {
        question.kernel = kernels[i];
        question.piece = i == 2 ? data[0] / 2 + 1U : 0;
        if (!kernel_find(question.kernel))
            continue;
        char *got = ask(question);
        assert(strcmp(got, wanted) == 0);
        free(got);
    }
    free(wanted);
    return 0;
}
