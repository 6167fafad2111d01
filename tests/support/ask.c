#include "ask.h"

#include "numbers/print.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

__attribute__((constructor)) static void set_up(void)
{
    budget.limit = 512 * MIB;
}

/* Each piece has an allocation of its exact size, so that ASan sees any over-read. */
static bool feed(struct call *call, struct question question)
{
    bool accepted = true;
    for (size_t at = 0; accepted && at < question.length; at += question.piece) {
        const size_t length = MIN(question.piece, question.length - at);
        char *piece = calloc(length, 1);
        assert(piece);
        accepted = call_feed(call, memcpy(piece, question.body + at, length), length,
                             question.piece % 2 == 0 && at + length == question.length);
        free(piece);
    }
    return accepted;
}

static char *read_answer(struct answer *answer, size_t piece)
{
    const size_t length = answer->text.length + answer->gap_bytes;
    if (!answer->gap_bytes)
        return strndup(length ? answer->text.data : "", length);
    char *text = calloc(length + 1, 1);
    assert(text);
    for (size_t at = 0, got; at < length; at += got) {
        const size_t room = MIN(MAX(piece, NUMBER_ROOM), length - at);
        got = answer_read(answer, text + at, room);
        assert(got > 0 && got <= room);
    }
    char beyond;
    const size_t extra = answer_read(answer, &beyond, 1);
    assert(extra == 0 && text[length] == '\0');
    return text;
}

char *ask(struct question question)
{
    question.length = question.length ? question.length : strlen(question.body);
    question.piece = question.piece ? question.piece : 16 * KIB;
    struct call call;
    call_init(&call, kernel_find(question.kernel ? question.kernel : "auto"),
              question.format ? question.format : FORMAT_GAME);

    if (!feed(&call, question) || !call_finish(&call)) {
        call_refuse(&call);
        const bool written = problem_write(&call.problem, &call.answer.text);
        assert(written);
    }
    /* A slow reader holds no more than its answer. */
    assert(call.answer.gaps.length || call.account.held == call.answer.text.capacity);
    char *text = read_answer(&call.answer, question.piece);
    call_free(&call);
    assert(text && call.account.held == 0);
    return text;
}
