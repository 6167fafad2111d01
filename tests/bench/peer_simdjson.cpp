// The fastest service that libraries can make: simdjson On-Demand built for this very CPU, reused
// buffers, to_chars, and the frozen solver.
extern "C" {
#include "game/solver.h"
#include "peer.h"
}

#include <charconv>
#include <cmath>
#include <simdjson.h>
#include <string>
#include <vector>

namespace
{

namespace json = simdjson::ondemand;

json::parser parser;
std::vector<int64_t> stones;
std::vector<uint8_t> moves;

char *put(char *out, std::string_view text)
{
    return std::copy(text.begin(), text.end(), out);
}

char *put(char *out, int64_t number)
{
    return std::to_chars(out, out + 20, number).ptr;
}

void append(bytes *answer, std::string_view text)
{
    put(bytes_reserve(answer, text.size()), text);
    answer->length += text.size();
}

template <typename Number> char *put_list(char *out, const Number *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        out = put(out, numbers[i]);
        *out++ = ',';
    }
    return put(count ? out - 1 : out, "]");
}

// Once a stone needs the float parser, the rest go straight to it rather than fail as integers
// first.
bool read_row(json::array row, size_t &count)
{
    int64_t *out = stones.data();
    bool floats = false;
    for (auto element : row) {
        if (floats || element.get_int64().get(*out) != simdjson::SUCCESS) {
            double value = 0;
            if (element.get_double().get(value) || value != std::trunc(value) ||
                std::fabs(value) > 0x1p53)
                return false;
            *out = static_cast<int64_t>(value);
            floats = true;
        }
        out++;
    }
    count = static_cast<size_t>(out - stones.data());
    return true;
}

bool answer_game(json::object game, bytes *answer)
{
    size_t count = 0;
    bool with_table = false, with_moves = false;
    std::string_view id;
    for (auto member : game) {
        const json::raw_json_string name = member.key();
        if (name == "stoneValue") {
            if (!read_row(member.value(), count))
                return false;
        } else if (name == "id")
            id = member.value().raw_json_token(); // echoed unparsed, which is the fastest way
        else if (name == "includeDp")
            with_table = member.value();
        else if (name == "includeMoves")
            with_moves = member.value();
        else
            return false;
    }
    solution best;
    if (!game_solve(stones.data(), count, with_table ? stones.data() : nullptr,
                    with_moves ? moves.data() : nullptr, &best))
        return false;

    char *out = bytes_reserve(answer, 256 + id.size() + (with_table ? 21 * count : 0) +
                                          2 * best.move_count);
    const char *loser_or_tie = best.lead < 0 ? "Bob" : "Tie";
    out = put(out, "{");
    if (!id.empty())
        out = put(put(put(out, R"("id":)"), id), ",");
    out = put(put(out, R"("winner":")"), best.lead > 0 ? "Alice" : loser_or_tie);
    out = put(put(out, R"(","scoreDifference":)"), best.lead);
    out = put(put(out, R"(,"scores":{"alice":)"), best.alice);
    out = put(put(put(out, R"(,"bob":)"), best.bob), "}");
    if (with_table)
        out = put_list(put(out, R"(,"dp":[)"), stones.data(), count + 1);
    if (with_moves)
        out = put_list(put(out, R"(,"moves":[)"), moves.data(), best.move_count);
    answer->length = static_cast<size_t>(put(out, "}") - answer->data);
    return true;
}

bool answer_batch(json::array games, bytes *answer)
{
    append(answer, R"({"results":[)");
    bool first = true;
    for (json::object game : games) {
        if (!std::exchange(first, false))
            append(answer, ",");
        if (!answer_game(game, answer))
            return false;
    }
    append(answer, "]}");
    return true;
}

bool answer_lines(const bytes *body, bytes *answer)
{
#ifdef SIMDJSON_THREADS_ENABLED
    parser.threaded = false; // it has one core, as stonegame does
#endif
    json::document_stream games =
        parser.iterate_many(body->data, body->length, json::DEFAULT_BATCH_SIZE);
    for (auto game : games) {
        if (!answer_game(game.get_object(), answer))
            return false;
        append(answer, "\n");
    }
    return true;
}

} // namespace

const bool peer_keeps_body = true;

const char *peer_version()
{
    static const std::string version =
        SIMDJSON_VERSION " (" + simdjson::get_active_implementation()->name() + ")";
    return version.c_str();
}

bool peer_answer(const bytes *body, peer_route route, bytes *answer)
try {
    if (stones.size() < body->length / 2 + 2) {
        stones.resize(body->length / 2 + 2);
        moves.resize(stones.size());
    }
    if (route == PEER_LINES)
        return answer_lines(body, answer);
    const bool batch = route == PEER_BATCH;
    json::document document = parser.iterate(body->data, body->length, body->capacity);
    const bool solved =
        batch ? answer_batch(document["games"], answer) : answer_game(document, answer);
    append(answer, "\n");
    return solved && (batch || document.at_end());
} catch (const simdjson::simdjson_error &) {
    return false;
}
