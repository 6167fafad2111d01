/* The whole document through cJSON, and then the frozen solver. */
#include "game/solver.h"
#include "peer.h"

#include <cJSON.h>
#include <inttypes.h>
#include <stdio.h>

const bool peer_keeps_body = true;

const char *peer_version(void)
{
    return cJSON_Version();
}

bool peer_answer(const struct bytes *body, enum peer_route route, struct bytes *answer)
{
    static struct bytes storage;
    int64_t *stones = (void *)bytes_reserve(&storage, (body->length / 2 + 1) * sizeof *stones);
    size_t count = 0;
    cJSON *root = cJSON_ParseWithLength(body->data, body->length);
    const cJSON *row = cJSON_GetObjectItem(root, "stoneValue"), *stone;
    bool valid = route == PEER_GAME && cJSON_IsArray(row);
    cJSON_ArrayForEach (stone, row) {
        valid = valid && cJSON_IsNumber(stone);
        stones[count++] = (int64_t)stone->valuedouble;
    }
    cJSON_Delete(root);

    struct solution best;
    if (!valid || !game_solve(stones, count, NULL, NULL, &best))
        return false;
    const char *loser_or_tie = best.lead < 0 ? "Bob" : "Tie";
    answer->length =
        (size_t)sprintf(bytes_reserve(answer, 256),
                        "{\"winner\":\"%s\",\"scoreDifference\":%" PRId64
                        ",\"scores\":{\"alice\":%" PRId64 ",\"bob\":%" PRId64 "}}\n",
                        best.lead > 0 ? "Alice" : loser_or_tie, best.lead, best.alice, best.bob);
    return true;
}
