#include "ask.h"

#include "numbers/print.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

__attribute__((constructor)) static void set_up(void)
{
    budget_set_limit(512 * MIB);
}

/* Each piece has an allocation of its exact size, so that ASan sees any over-read. */
static struct result feed_and_finish(struct call *call, struct question question)
{
    for (size_t at = 0; at < question.length; at += question.piece) {
        const size_t length = MIN(question.piece, question.length - at);
        char *piece = calloc(length, 1);
        assert(piece);
        memcpy(piece, question.body + at, length);
        /* With pieces of an odd size, the last is not announced, as in a chunked body. */
        const bool last = question.piece % 2 == 0 && at + length == question.length;
        const struct result result = call_feed(call, piece, length, last);
        free(piece);
        if (failed(result))
            return result;
    }
    return call_finish(call);
}

static char *read_answer(struct answer *answer, size_t piece)
{
    const size_t length = answer_length(answer);
    if (!answer_has_deferred_tables(answer))
        return strndup(length ? answer->text.data : "", length);
    char *text = calloc(length + 1, 1);
    assert(text);
    for (size_t at = 0, got; at < length; at += got) {
        const size_t room = MIN(MAX(piece, NUMBER_ROOM), length - at);
        got = answer_next_piece(answer, text + at, room);
        assert(got > 0 && got <= room);
    }
    char beyond;
    const size_t extra = answer_next_piece(answer, &beyond, 1);
    assert(extra == 0 && text[length] == '\0');
    return text;
}

char *ask(struct question question)
{
    question.length = question.length ? question.length : strlen(question.body);
    question.piece = question.piece ? question.piece : 16 * KIB;
    struct call call;
    call_init(&call, row_reader_find(question.reader ? question.reader : "auto"),
              question.format ? question.format : FORMAT_GAME);

    const struct result result = feed_and_finish(&call, question);
    if (failed(result)) {
        call_fail(&call, result);
        const bool written = problem_write(&call.problem, &call.answer.text);
        assert(written);
    }
    /* A slow reader holds no more than its answer. */
    assert(answer_has_deferred_tables(&call.answer) ||
           call.account.held == call.answer.text.capacity);
    char *text = read_answer(&call.answer, question.piece);
    call_free(&call);
    assert(text && call.account.held == 0);
    return text;
}
