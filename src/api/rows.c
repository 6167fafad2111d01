#include "api/rows.h"

#include <sys/param.h>

enum { STONES_AT_ONCE = 8192 }; /* what one piece from the server can hold */

void rows_init(struct rows *rows, struct account *account, const struct kernel *kernel)
{
    *rows = (struct rows){.kernel = kernel, .stones.account = account, .ended.account = account};
}

void rows_free(struct rows *rows)
{
    buffer_free(&rows->stones);
    buffer_free(&rows->ended);
}

bool rows_read(struct rows *rows, const char **at, const char *end, enum row_status *status)
{
    const size_t most = (size_t)(end - *at) / 2 + 1;
    int64_t *out = buffer_reserve(&rows->stones, MIN(most, STONES_AT_ONCE) * sizeof *out);
    if (!out)
        return false;
    const size_t room = (rows->stones.capacity - rows->stones.length) / sizeof *out;
    struct row_cursor cursor = {*at, end, out, out + room};
    *status = rows->kernel->read_row(&cursor);
    buffer_commit(&rows->stones, cursor.out);
    rows->open_length += (size_t)(cursor.out - out);
    *at = cursor.at;
    return true;
}

bool rows_end(struct rows *rows, bool repeat)
{
    const int64_t spare_slot = 0;
    const struct row row = {rows->open_length, repeat};
    rows->open_length = 0;
    rows->repeat_count += repeat;
    return buffer_append(&rows->stones, &spare_slot, sizeof spare_slot) &&
           buffer_append(&rows->ended, &row, sizeof row);
}

void rows_drop_open(struct rows *rows)
{
    rows->stones.length -= rows->open_length * sizeof(int64_t);
    rows->open_length = 0;
}
