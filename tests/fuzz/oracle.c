#include "oracle.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistr.h>

enum kind { OBJECT, ARRAY, STRING, STONE, OTHER_NUMBER, YES, NO, NOTHING };

/* A value's children follow it in `nodes`. */
static struct node {
    enum kind kind;
    int length;    /* of the text at `start` */
    char name[24]; /* what is too long or not ASCII has a ? in it */
    int64_t stone;
    const char *start; /* of a string's or a number's text */
    struct node *after;
} nodes[ORACLE_BYTES + 2], *next_node;

static char text[ORACLE_BYTES + 1];
static const char *at;

static bool take(const char *word)
{
    const bool found = strncmp(at, word, strlen(word)) == 0;
    at += found ? strlen(word) : 0;
    return found;
}

static bool take_mark(const char *mark)
{
    at += strspn(at, " \t\r\n");
    return take(mark);
}

static long take_unit(void)
{
    char digits[5] = "";
    if (!take("\\u") || strspn(at, "0123456789abcdefABCDEF") < 4)
        return -1;
    at += 4;
    return strtol(memcpy(digits, at - 4, 4), NULL, 16);
}

/* The next character of a string, or -1. */
static long take_character(void)
{
    if (*at != '\\')
        return (uint8_t)*at < ' ' ? -1 : (uint8_t)*at++;
    if (at[1] && strchr("\"\\/bfnrt", at[1])) {
        at += 2;
        return '?';
    }
    const long unit = take_unit();
    if (unit >> 10 == 0xD800 >> 10)
        return take_unit() >> 10 == 0xDC00 >> 10 ? '?' : -1;
    return unit >> 10 == 0xDC00 >> 10 ? -1 : unit;
}

static bool take_string(char name[24])
{
    size_t length = 0;
    if (!take_mark("\""))
        return false;
    while (!take("\"")) {
        const long character = take_character();
        if (character < 0)
            return false;
        if (length < 23)
            name[length++] = (char)(character > 0 && character < 0x80 ? character : '?');
    }
    name[length] = '\0';
    return true;
}

static size_t take_digits(void)
{
    const size_t count = strspn(at, "0123456789");
    at += count;
    return count;
}

/* Moves the decimal point along the digits, and looks at what is left on either side. */
static bool take_number(struct node *node)
{
    const bool negative = take("-");
    const char *digit = at;
    long point = (long)take_digits();
    if (point == 0 || (*digit == '0' && point > 1) || (take(".") && !take_digits()))
        return false;
    const char *const end = at;
    if (take("e") || take("E")) {
        const long sign = take("+") || !take("-") ? 1 : -1, exponent = strtol(at, NULL, 10);
        if (!take_digits())
            return false;
        point += sign * (exponent < 2L * ORACLE_BYTES ? exponent : 2L * ORACLE_BYTES);
    }
    bool fits = true;
    int64_t value = 0;
    for (; digit < end || (point > 0 && value && fits); point--) {
        digit += digit < end && *digit == '.';
        const int next = digit < end ? *digit++ - '0' : 0;
        fits = fits && (point > 0 ? !__builtin_mul_overflow(value, 10, &value) &&
                                        !__builtin_add_overflow(value, next, &value)
                                  : next == 0);
    }
    node->kind = fits ? STONE : OTHER_NUMBER;
    node->stone = fits && negative ? -value : value;
    return true;
}

static bool take_value(int depth);

static bool take_children(const struct node *node, int depth) // NOLINT(misc-no-recursion)
{
    const char *closer = node->kind == OBJECT ? "}" : "]";
    if (take_mark(closer))
        return true;
    do {
        *next_node->name = '\0';
        if (node->kind == OBJECT && !(take_string(next_node->name) && take_mark(":")))
            return false;
        if (!take_value(depth + 1))
            return false;
    } while (take_mark(","));
    return take_mark(closer);
}

static bool take_value(int depth) // NOLINT(misc-no-recursion)
{
    static const char *const starts[] = {
        [OBJECT] = "{", [ARRAY] = "[", [YES] = "true", [NO] = "false", [NOTHING] = "null"};
    struct node *node = next_node++;
    char ignored[24];
    node->kind = STRING;
    for (enum kind kind = OBJECT; kind <= NOTHING && node->kind == STRING; kind++)
        if (starts[kind] && take_mark(starts[kind]))
            node->kind = kind;
    bool good = true;
    node->start = at;
    if (node->kind <= ARRAY)
        good = depth < 32 && take_children(node, depth);
    else if (node->kind == STRING)
        good = *at == '"' ? take_string(ignored) : take_number(node);
    node->length = (int)(at - node->start);
    node->after = next_node;
    return good;
}

/* Finds each of the names among a node's members. A bare array stands for the first. */
static bool find_members(const struct node *node, const char *const *names, size_t count,
                         const struct node **found)
{
    if (node->kind == ARRAY)
        found[0] = node;
    for (const struct node *member = node + 1; node->kind == OBJECT && member < node->after;
         member = member->after) {
        size_t i = 0;
        while (i < count && strcasecmp(member->name, names[i]) != 0)
            i++;
        if (i == count || found[i])
            return false;
        found[i] = member;
    }
    return found[0] && found[0]->kind == ARRAY;
}

static int64_t dp[ORACLE_BYTES];

static int64_t worth(const struct node *row, size_t pile, size_t piles_taken)
{
    int64_t sum = 0;
    for (size_t i = 0; i < piles_taken; i++)
        sum += row[pile + i].stone;
    return sum - dp[pile + piles_taken];
}

static size_t best_take(const struct node *row, size_t count, size_t pile)
{
    size_t best = 1;
    for (size_t other = 2; other <= 3 && pile + other <= count; other++)
        best = worth(row, pile, other) > worth(row, pile, best) ? other : best;
    return best;
}

enum { ROW, ID, INCLUDE_DP, INCLUDE_MOVES, INCLUDE_OPENINGS, MEMBER_COUNT };

static const char *const game_members[MEMBER_COUNT] = {"stoneValue", "id", "includeDp",
                                                       "includeMoves", "includeOpenings"};

static bool is_absent(const struct node *member)
{
    return !member || member->kind == NOTHING;
}

static bool is_id(const struct node *member)
{
    if (member->kind == STRING)
        return member->length <= 128 + 2;
    return (member->kind == STONE || member->kind == OTHER_NUMBER) && member->length <= 128;
}

static bool members_have_their_types(const struct node *const found[MEMBER_COUNT])
{
    for (size_t i = INCLUDE_DP; i <= INCLUDE_OPENINGS; i++)
        if (!is_absent(found[i]) && found[i]->kind != YES && found[i]->kind != NO)
            return false;
    return is_absent(found[ID]) || is_id(found[ID]);
}

static void print_extras(FILE *out, const struct node *row, size_t count,
                         const bool wanted[MEMBER_COUNT])
{
    for (size_t i = 0; wanted[INCLUDE_DP] && i <= count; i++)
        fprintf(out, "%s%" PRId64 "%s", i ? "," : ",\"dp\":[", dp[i], i < count ? "" : "]");
    fputs(wanted[INCLUDE_MOVES] ? ",\"moves\":[" : "", out);
    for (size_t i = 0; wanted[INCLUDE_MOVES] && i < count; i += best_take(row, count, i))
        fprintf(out, "%s%zu", i ? "," : "", best_take(row, count, i));
    fprintf(out, "%s%s", wanted[INCLUDE_MOVES] ? "]" : "",
            wanted[INCLUDE_OPENINGS] ? ",\"openings\":[" : "");
    for (size_t k = 1; wanted[INCLUDE_OPENINGS] && k <= 3 && k <= count; k++)
        fprintf(out, "%s{\"take\":%zu,\"scoreDifference\":%" PRId64 "}", k > 1 ? "," : "", k,
                worth(row, 0, k));
    fputs(wanted[INCLUDE_OPENINGS] ? "]}" : "}", out);
}

static bool print_game(FILE *out, const struct node *game)
{
    static const char *const winners[] = {"Bob", "Tie", "Alice"};
    const struct node *found[MEMBER_COUNT] = {0};
    if (!find_members(game, game_members, MEMBER_COUNT, found) || !members_have_their_types(found))
        return false;
    const struct node *row = found[0] + 1;
    const size_t count = (size_t)(found[0]->after - row);
    int64_t magnitudes = 0;
    __int128 total = 0;
    for (size_t i = 0; i < count; total += row[i++].stone)
        if (row[i].kind != STONE ||
            __builtin_add_overflow(magnitudes, imaxabs(row[i].stone), &magnitudes))
            return false;
    dp[count] = 0;
    for (size_t i = count; i-- > 0;)
        dp[i] = worth(row, i, best_take(row, count, i));

    fputc('{', out);
    if (!is_absent(found[ID]))
        fprintf(out, "\"id\":%.*s,", found[ID]->length, found[ID]->start);
    fprintf(out,
            "\"winner\":\"%s\",\"scoreDifference\":%" PRId64 ",\"scores\":{\"alice\":%" PRId64
            ",\"bob\":%" PRId64 "}",
            winners[(dp[0] >= 0) + (dp[0] > 0)], dp[0], (int64_t)((total + dp[0]) / 2),
            (int64_t)((total - dp[0]) / 2));
    bool wanted[MEMBER_COUNT];
    for (size_t i = 0; i < MEMBER_COUNT; i++)
        wanted[i] = found[i] && found[i]->kind == YES;
    print_extras(out, row, count, wanted);
    return true;
}

static bool print_batch(FILE *out)
{
    static const char *const name = "games";
    const struct node *games = NULL;
    if (!find_members(nodes, &name, 1, &games))
        return false;
    fputs("{\"results\":[", out);
    for (const struct node *game = games + 1; game < games->after; game = game->after) {
        fputs(game > games + 1 ? "," : "", out);
        if (!print_game(out, game))
            return false;
    }
    fputs("]}", out);
    return true;
}

struct ruling oracle_rule(const char *body, size_t length, bool batch)
{
    *(char *)mempcpy(text, body, length) = '\0';
    at = text;
    next_node = nodes;
    take("\xEF\xBB\xBF");
    struct ruling ruling = {!u8_check((const uint8_t *)text, length) && take_value(0) &&
                                take_mark("") && at == text + length,
                            NULL};
    size_t answer_length;
    FILE *out = open_memstream(&ruling.answer, &answer_length);
    const bool valid = ruling.is_json && (batch ? print_batch(out) : print_game(out, nodes));
    fputc('\n', out);
    fclose(out);
    if (!valid) {
        free(ruling.answer);
        ruling.answer = NULL;
    }
    return ruling;
}
