#include "../support/ask.h"
#include "runtime/budget.h"
#include "unit.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct fault {
    const char *code;
    const char *where; /* an offset if it starts with a digit, else a pointer */
    const char *detail;
};

struct bad_body {
    const char *body;
    struct fault fault;
};

static const struct bad_body bad_games[] = {
    {"", {"malformed_json", "0", "empty"}},
    {" \n", {"malformed_json", "2", "empty"}},
    {"[1,2", {"malformed_json", "4", "cut short"}},
    {"[1,", {"malformed_json", "3", "cut short"}},
    {"{\"stoneValue\":[1]", {"malformed_json", "17", "closing bracket"}},
    {"{\"stoneValue", {"malformed_json", "1", "never closed"}},
    {"[1]x", {"malformed_json", "3", "x is not JSON"}},
    {"[1] [2]", {"malformed_json", "4", "more text"}},
    {"1,2,3", {"malformed_json", "1", "square brackets"}},
    {"[1,2,]", {"malformed_json", "5", "trailing comma"}},
    {"{\"stoneValue\":[1],}", {"malformed_json", "18", "trailing comma"}},
    {"[1,,2]", {"malformed_json", "3", ", is out of place"}},
    {"[,1]", {"malformed_json", "1", ", is out of place"}},
    {"[1 2]", {"malformed_json", "3", "missing comma"}},
    {"{\"stoneValue\" [1]}", {"malformed_json", "14", "[ is out of place"}},
    {"{\"stoneValue\":[1}", {"malformed_json", "16", "} is out of place"}},
    {"]", {"malformed_json", "0", "] is out of place"}},
    {"{1,2,3}", {"malformed_json", "1", "square brackets"}},
    {"{\"stoneValue\"=[1]}", {"malformed_json", "13", "a colon"}},
    {"{\"stoneValue\":\"1,\\u0000\"}", {"invalid_request", "/stoneValue", "a string"}},
    {"[1,\"\\u0000\"]", {"invalid_stone", "/1", "a string"}},
    {"[5,01]", {"malformed_json", "3", "leading zero"}},
    {"[1,000]", {"malformed_json", "3", "digit grouping"}},
    {"[5,1.]", {"malformed_json", "3", "1. is not JSON"}},
    {"[+1]", {"malformed_json", "1", "plus sign"}},
    {"[- 1]", {"malformed_json", "1", "- is not JSON"}},
    {"[1-2]", {"malformed_json", "1", "1-2 is not JSON"}},
    {"[NaN]", {"malformed_json", "1", "NaN is not JSON"}},
    {"{stoneValue:[1]}", {"malformed_json", "1", "double quotes"}},
    {"{'stoneValue':[1]}", {"malformed_json", "1", "double quotes"}},
    {"{\"stoneValue\":[1],\"includeDp\":True}", {"malformed_json", "30", "True is not JSON"}},
    {"[1] // row", {"malformed_json", "4", "comments"}},
    {"```json\n[1]\n```", {"malformed_json", "0", "Markdown fence"}},
    {"row.json", {"malformed_json", "0", "@FILE"}},
    {"[1;2]", {"malformed_json", "2", "commas between"}},
    {"[\xE2\x88\x92"
     "1]",
     {"malformed_json", "1", "U+2212"}},
    {"[1,\xC2\xA0"
     "2]",
     {"malformed_json", "3", "U+00A0"}},
    {"\xFF\xFE[", {"malformed_json", "0", "UTF-16"}},
    {" \xEF\xBB\xBF[1]", {"malformed_json", "1", "U+FEFF"}},
    {"[1,\x0B"
     "2]",
     {"malformed_json", "3", "0x0B"}},
    {"{\"caf\xE9\":1}", {"malformed_json", "5", "not UTF-8"}},
    {"{\"a\nb\":1}", {"malformed_json", "3", "0x0A"}},
    {"{\"\\uZZZZ\":1}", {"malformed_json", "2", "escape"}},
    {"{\"\\ud800\":1}", {"malformed_json", "1", "surrogate"}},
    {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", {"malformed_json", "32", "nested"}},
    {"{\"stoneValue\\u0000x\":[1]}", {"invalid_request", "1", "\\u0000"}},
    {"{}", {"invalid_request", "", "no stoneValue"}},
    {"7", {"invalid_request", "", "a number"}},
    {"null", {"invalid_request", "", "null"}},
    {"\"[1,2]\"", {"invalid_request", "", "a string"}},
    {"{\"includeDp\":true}", {"invalid_request", "", "no stoneValue"}},
    {"{\"stoneValue\":null}", {"invalid_request", "/stoneValue", "must be an array"}},
    {"{\"stoneValue\":\"1,2\"}", {"invalid_request", "/stoneValue", "is a string"}},
    {"{\"stoneValue\":[1],\"includeDp\":\"true\"}",
     {"invalid_request", "/includeDp", "true or false"}},
    {"{\"includeMoves\":[1],\"stoneValue\":[1]}",
     {"invalid_request", "/includeMoves", "is an array"}},
    {"{\"stoneValue\":[1],\"includeDp\":1}", {"invalid_request", "/includeDp", "is a number"}},
    {"{\"stoneValue\":[1],\"STONEvalue\":[2]}", {"invalid_request", "/STONEvalue", "twice"}},
    {"{\"stones\":[\"a\"],\"stoneValue\":[2.5]}",
     {"invalid_request", "/stones", "not a known member"}},
    {"{\"a/b~\\\"\xC3\xA9\":1}", {"invalid_request", "/a~1b~0\"\xC3\xA9", "not a known member"}},
    {"{\"games\":[[1]]}", {"invalid_request", "/games", "not a known member"}},
    {"{\"weights\":[9],\"stoneValue\":[1,2,3,7]}", {"invalid_request", "/weights", "not a known"}},
    {"{\"stoneValues\":[1]}", {"invalid_request", "/stoneValues", "not a known"}},
    {"{\"stoneValue\":[1,2,\"includeDp\":true}", {"malformed_json", "30", ": is out of place"}},
    {"{\"stoneValue\":[1,2]\\u}", {"malformed_json", "19", "double quotes"}},
    {"{\"stoneValue\":[],\"includeDp\":01}", {"malformed_json", "29", "leading zero"}},
    {"{\"stoneValue\":[1,2],\x0B\"includeDp\":true}", {"malformed_json", "20", "0x0B"}},
    {"{\"x\":{\"stoneValue\":[2.5]}}", {"invalid_request", "/x", "not a known"}},
    {"{\"stoneValue\"::[1,2.5]}", {"malformed_json", "14", ": is out of place"}},
    {"[{\"stoneValue\":[2.5]}]", {"invalid_stone", "/0", "an object"}},
    {"7{\"stoneValue\":[1,2]}", {"malformed_json", "1", "out of place"}},
    {"[1,12.5]", {"invalid_stone", "/1", "stoneValue[1] is 12.5;"}},
    {"{\"StoneValue\":[1,2,\"3\",2.5],\"x\":1}",
     {"invalid_stone", "/StoneValue/2", "without quotes"}},
    {"[null]", {"invalid_stone", "/0", "is null"}},
    {"[1,true]", {"invalid_stone", "/1", "a boolean"}},
    {"[[1,2]]", {"invalid_stone", "/0", "an array"}},
    {"[1,{\"a\":[2.5]}]", {"invalid_stone", "/1", "an object"}},
    {"[1,1e999]", {"out_of_range", "/1", "is 1e999;"}},
    {"[-9223372036854775808]", {"out_of_range", "/0", "must lie between"}},
    {"[9223372036854775807,1]", {"out_of_range", "", "sum to more"}},
    {"{\"stoneValue\":[5e18,-5e18]}", {"out_of_range", "/stoneValue", "sum to more"}},
    {"{\"id\":true,\"stoneValue\":[1]}", {"invalid_request", "/id", "a string or a number"}},
    {"{\"stoneValue\":[1],\"ID\":[1]}", {"invalid_request", "/ID", "is an array"}},
    {"{\"id\":1,\"stoneValue\":[1],\"Id\":2}", {"invalid_request", "/Id", "twice"}},
    {"{\"id\":007,\"stoneValue\":[1]}", {"malformed_json", "6", "leading zero"}},
    {"{\"id\":\"\\udc00\",\"stoneValue\":[1]}", {"malformed_json", "6", "surrogate"}},
    /* Offsets count the id and the row, which cJSON never sees. */
    {"{\"id\":\"a,long,name\"5}", {"malformed_json", "19", "out of place"}},
    {"{\"id\":1 \"stoneValue\":[1,2]}", {"malformed_json", "8", "missing comma"}},
    {"{\"id\":123456789,\"stoneValue\":[1,2] 5}", {"malformed_json", "35", "out of place"}},
    {"{\"stoneValue\":[1,2] \"id\":123456789}", {"malformed_json", "20", "out of place"}},
    {"{\"stoneValue\":[1,2],\"id\":123456789 5}", {"malformed_json", "35", "out of place"}},
};

static const struct bad_body bad_batches[] = {
    {"", {"malformed_json", "0", "games"}},
    {"7", {"invalid_request", "", "is a number"}},
    {"[[1],[2,2.5]]", {"invalid_stone", "/1/1", "games[1]: stoneValue[1] is 2.5"}},
    {"{\"games\"1,0:[0]}", {"malformed_json", "8", "out of place"}},
    {"{\"games\":[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", {"malformed_json", "40", "nested"}},
    {"[[1],]", {"malformed_json", "5", "trailing comma"}},
    {"[[1],", {"malformed_json", "5", "cut short"}},
    {"{\"games\":[[1]}", {"malformed_json", "13", "} is out of place"}},
    {"{\"games\":[[1]] x}", {"malformed_json", "15", "x is not JSON"}},
    {"[[1],{\"stoneValue\":[1,2],\"includeDp\":tru}]", {"malformed_json", "37", "tru is not JSON"}},
    {"{}", {"invalid_request", "", "no games"}},
    {"{\"stoneValue\":[1]}", {"invalid_request", "/stoneValue", "not a known"}},
    {"[[1,]]", {"malformed_json", "4", "games[0]: a trailing comma"}},
    {"{\"games\":{}}", {"invalid_request", "/games", "must be an array"}},
    {"{\"games\":[],\"includeDp\":true}", {"invalid_request", "/includeDp", "inside each game"}},
    {"{\"games\":[],\"games\":[]}", {"invalid_request", "/games", "twice"}},
    {"{\"games\"::[1,2]}", {"malformed_json", "9", ": is out of place"}},
    {"{\"games\":[1,2]}", {"invalid_request", "/games/0", "a number"}},
    {"{\"games\":[[1],{}]}", {"invalid_request", "/games/1", "no stoneValue"}},
    {"{\"GAMES\":[[1],[2,2.5]]}", {"invalid_stone", "/GAMES/1/1", "2.5"}},
    {"{\"games\":[[],{\"stoneValue\":[1,[]]}]}",
     {"invalid_stone", "/games/1/stoneValue/1", "an array"}},
    {"{\"games\":[[5e18],[5e18,5e18]]}", {"out_of_range", "/games/1", "sum to more"}},
    {"{\"games\":[[1,2],[3] [4]]}", {"malformed_json", "20", "[ is out of place"}},
    /* After games whose layout is known. */
    {"{\"games\":[[1],[2],[3],[4],[5,2.5],[6]]}", {"invalid_stone", "/games/4/1", "2.5"}},
    {"{\"games\":[[1],[2],[3],[4],[5e18,5e18],[6]]}", {"out_of_range", "/games/4", "sum to more"}},
    {"{\"games\":[[1],[2],[3],[4],[5,],[6]]}", {"malformed_json", "29", "trailing comma"}},
    {"{\"games\":[[1],[2],[3],[4],{},[5],[6]]}", {"invalid_request", "/games/4", "no stoneValue"}},
    {"{\"games\":[[0],[1],{\"x\":[2]},{\"x\":[3]},[4]]}",
     {"invalid_request", "/games/2/x", "not a known"}},
    {"{\"games\":[[0],[1],[2]],\"x\":{\"y\":1,[3]],\"x\":{\"y\":1,\x01}}",
     {"invalid_request", "/x", "not a known"}},
};

static void assert_refused(struct question question, struct fault fault)
{
    char *text = ask(question);
    cJSON *problem = cJSON_Parse(text);
    const cJSON *offset = cJSON_GetObjectItem(problem, "offset");
    const char *pointer = cJSON_GetStringValue(cJSON_GetObjectItem(problem, "pointer"));
    const char *code = cJSON_GetStringValue(cJSON_GetObjectItem(problem, "code"));
    const char *detail = cJSON_GetStringValue(cJSON_GetObjectItem(problem, "detail"));
    const bool located =
        *fault.where >= '0' && *fault.where <= '9'
            ? !pointer && offset && offset->valueint == strtol(fault.where, NULL, 10)
            : !offset && pointer && strcmp(pointer, fault.where) == 0;
    ck_assert_msg(located && code && strcmp(code, fault.code) == 0 && strstr(detail, fault.detail),
                  "%.80s gave %s", question.body, text);
    cJSON_Delete(problem);
    free(text);
}

START_TEST(a_bad_game_is_named_and_located_however_it_is_split)
{
    for (size_t piece = 0; piece < 8; piece++)
        assert_refused((struct question){bad_games[_i].body, .piece = piece}, bad_games[_i].fault);
}
END_TEST

START_TEST(a_bad_batch_is_named_and_located_however_it_is_split)
{
    const char *body = bad_batches[_i].body;
    for (size_t piece = 1; piece <= strlen(body); piece++)
        assert_refused((struct question){body, .format = FORMAT_BATCH, .piece = piece},
                       bad_batches[_i].fault);
}
END_TEST

static const struct {
    const char *before, *repeated, *after;
    size_t times;
    enum format format;
    struct fault fault;
} long_bodies[] = {
    {"[", "-17,", "12.5,4]", 99999, FORMAT_GAME, {"invalid_stone", "/99999", "is 12.5"}},
    {"[", "-17,", "4 4]", 99999, FORMAT_GAME, {"malformed_json", "399999", "missing comma"}},
    {"{\"stoneValue\":[",
     "1,",
     "1] 5}",
     99999,
     FORMAT_GAME,
     {"malformed_json", "200016", "out of place"}},
    {"[1,", "\"a\",", "1]", 999999, FORMAT_GAME, {"invalid_stone", "/1", "a string"}},
    {"[", "{},", "{}]", 999999, FORMAT_GAME, {"invalid_stone", "/0", "an object"}},
    {"[", "{}", "]", 999999, FORMAT_GAME, {"invalid_stone", "/0", "an object"}},
    {"{",
     "\"includeDp\":true,",
     "\"stoneValue\":[]}",
     99999,
     FORMAT_GAME,
     {"invalid_request", "/includeDp", "twice"}},
    {"", "[", "", 999999, FORMAT_GAME, {"malformed_json", "32", "nested"}},
    {"{\"", "k", "\":1}", 999999, FORMAT_GAME, {"invalid_request", "1", "over 128 bytes"}},
    {"{\"", "~", "\":1}", 129, FORMAT_GAME, {"invalid_request", "1", "over 128 bytes"}},
    {"{\"stoneValue\":\"",
     "1,",
     "\"}",
     999999,
     FORMAT_GAME,
     {"invalid_request", "/stoneValue", "is a string"}},
    {"{\"id\":\"", "k", "\"}", 129, FORMAT_GAME, {"invalid_request", "/id", "longer than 128"}},
    {"{\"id\":", "9", "}", 129, FORMAT_GAME, {"invalid_request", "/id", "longer than 128"}},
    {"\n", "1,2\n", "[1]", 1000, FORMAT_LINES, {"malformed_json", "1", "were all refused"}},
    {"[1,\"", "k", "\"]", 200, FORMAT_GAME, {"invalid_stone", "/1", "a string"}},
    {"{\"includeDp\":",
     "9",
     "}",
     999999,
     FORMAT_GAME,
     {"invalid_request", "/includeDp", "a number"}},
    {"{\"stoneValue\":[],\"",
     "k",
     "\"1}",
     128,
     FORMAT_GAME,
     {"malformed_json", "147", "missing comma or colon"}},
    {"{", ":", "}", 3000000, FORMAT_GAME, {"malformed_json", "1", "double quotes"}},
    {"[", "9", "]", 999999, FORMAT_GAME, {"out_of_range", "/0", "9999...;"}},
    {"[", "[],", "[]]", 1000000, FORMAT_BATCH, {"too_large", "", "1000000"}},
    {"{\"games\":[", "[1],", "[1]]}", 1999999, FORMAT_BATCH, {"too_large", "/games", "1000000"}},
    {"{\"games\":[",
     "{},",
     "{}]}",
     999999,
     FORMAT_BATCH,
     {"invalid_request", "/games/0", "no stoneValue"}},
    {"{\"games\":[[1],[",
     "null,",
     "1]]}",
     999999,
     FORMAT_BATCH,
     {"invalid_stone", "/games/1/0", "null"}},
};

static char *repeat_between(const char *before, const char *repeated, size_t times,
                            const char *after)
{
    char *body;
    size_t length;
    FILE *out = open_memstream(&body, &length);
    fputs(before, out);
    for (size_t i = 0; i < times; i++)
        fputs(repeated, out);
    fputs(after, out);
    fclose(out);
    return body;
}

START_TEST(a_long_bad_body_is_refused_in_little_memory)
{
    char *body = repeat_between(long_bodies[_i].before, long_bodies[_i].repeated,
                                long_bodies[_i].times, long_bodies[_i].after);
    budget_set_limit(long_bodies[_i].format == FORMAT_BATCH ? 80 * MIB : 8 * MIB);
    assert_refused((struct question){body, .format = long_bodies[_i].format},
                   long_bodies[_i].fault);
    free(body);
}
END_TEST

/* Each has a row at its %s. */
static const struct bad_body shapes[] = {
    {"[1,2.5%s", {"invalid_stone", "/1", "2.5"}},
    {"[1,\"2\",1%s", {"invalid_stone", "/1", "a string"}},
    {"[[1%s]", {"invalid_stone", "/0", "an array"}},
    {"{\"stones\":[1%s]}", {"invalid_request", "/stones", "not a known"}},
    {"{\"stones\":[1%s],}", {"invalid_request", "/stones", "not a known"}},
    {"{\"includeDp\":[1%s]}", {"invalid_request", "/includeDp", "an array"}},
    {"{\"stoneValue\":\"1%s\"}", {"invalid_request", "/stoneValue", "a string"}},
    {"{\"stoneValue\":[1%s],\"x\":1}", {"invalid_request", "/x", "not a known"}},
    {"{\"stoneValue\":[],\"stoneValue\":[1%s]}", {"invalid_request", "/stoneValue", "twice"}},
    {"{\"stoneValue\":1,1%s]}", {"malformed_json", "16", "out of place"}},
    {"{\"stoneValue\" [1%s]}", {"malformed_json", "14", "out of place"}},
};

START_TEST(the_fault_does_not_depend_on_the_length_of_a_row)
{
    const char *shape = shapes[_i].body, *place = strstr(shape, "%s");
    char *before = strndup(shape, (size_t)(place - shape));
    for (size_t stones = 0; stones < 100000; stones = 3 * stones + 1) {
        char *body = repeat_between(before, ",1", stones, place + 2);
        assert_refused((struct question){.body = body}, shapes[_i].fault);
        free(body);
    }
    free(before);
}
END_TEST

static const struct {
    enum format format;
    const char *body, *advice;
} misdirected[] = {
    {FORMAT_GAME, "[[1,2],[3]]", "goes to /solve/batch"},
    {FORMAT_GAME, "{\"games\":[[1]]}", "goes to /solve/batch"},
    {FORMAT_GAME, "[1,2]\n[3]\n", "goes to /solve/lines"},
    {FORMAT_BATCH, "[1,2]\n[3]\n", "to /solve/lines"},
    {FORMAT_BATCH, "{\"stoneValue\":[1]}\n{\"stoneValue\":[2]}\n", "to /solve/lines"},
    {FORMAT_BATCH, "[1,2]", "One game goes to /solve"},
    {FORMAT_BATCH, "[{\"stoneValue\":[1],\"x\":1}]", NULL},
    {FORMAT_BATCH, "[{\"stones\":[1]}]", NULL},
    {FORMAT_LINES, "[1,2][3]", "--data-binary"},
    {FORMAT_LINES, "[[1,2],[3]]", "goes to /solve/batch"},
    {FORMAT_LINES, "{\n", "jq -c"},
    {FORMAT_GAME, "{\n  \"stoneValue\": [1]\n}\n{\n", "jq -c"},
    {FORMAT_GAME, "{\"stones\":[1]}", NULL},
    {FORMAT_GAME, "1,2,3\n4,5,6\n", "looks like CSV"},
    {FORMAT_BATCH, ",0,1\n0,5,6\n", "looks like CSV"},
    {FORMAT_BATCH, "\"a\";\"b\"\n5;6\n", "looks like CSV"},
    {FORMAT_LINES, "a,b\n", "looks like CSV"},
    {FORMAT_LINES, "7\n", "For CSV"},
};

START_TEST(a_body_for_another_route_is_told_where_to_go)
{
    const char *advice = misdirected[_i].advice;
    char *got = ask((struct question){misdirected[_i].body, .format = misdirected[_i].format});
    ck_assert_msg(strstr(got, "\"status\":400") &&
                      (advice ? !!strstr(got, advice) : !strstr(got, "/solve")),
                  "%s", got);
    free(got);
}
END_TEST

/* The route that a refusal of the body sends it to first; or FORMAT_NONE. */
static enum format advised_format(const char *body, enum format format)
{
    char *got = ask((struct question){body, .format = format});
    const char *route = strstr(got, "goes to /solve");
    enum format advised = route ? FORMAT_GAME : FORMAT_NONE;
    if (route && strstr(route, "goes to /solve/batch") == route)
        advised = FORMAT_BATCH;
    if (route && strstr(route, "goes to /solve/lines") == route)
        advised = FORMAT_LINES;
    if (strstr(got, "in a request of its own")) /* so the body does not go there as it is */
        advised = FORMAT_NONE;
    free(got);
    return advised;
}

START_TEST(advice_never_leads_in_a_circle)
{
    static const char *const parts[] = {"[1]",
                                        "[[1]]",
                                        "[[[1]]]",
                                        "[1,[2]]",
                                        "[[1],2]",
                                        "[{}]",
                                        "{\"stoneValue\":[[1]]}",
                                        "{\"x\":1}",
                                        "{\"games\":[1]}",
                                        "{\"games\":[],\"includeDp\":true}",
                                        "{\"stoneValue\":[1],\"games\":[]}",
                                        "{\"games\":[],\"stoneValue\":[1]}",
                                        "{\n\"stoneValue\":[1]\n}",
                                        "[\n[1]\n]",
                                        ""};
    for (int i = 0; i < COUNT(parts) * COUNT(parts); i++) {
        char body[128];
        sprintf(body, "%s\n%s", parts[i / COUNT(parts)], parts[i % COUNT(parts)]);
        enum format format = (enum format)_i;
        for (int step = 0; step < 3 && format != FORMAT_NONE; step++)
            format = advised_format(body, format);
        ck_assert_msg(format == FORMAT_NONE, "%s", body);
    }
}
END_TEST

static const struct {
    enum format format;
    const char *body, *start_of_last_line;
} named_faults[] = {
    {FORMAT_GAME, "{\"id\":\"a,b\",\"stoneValue\":[2.5]}", "{\"id\":\"a,b\",\"status\":400"},
    {FORMAT_GAME, "{\"stoneValue\":[2.5],\"id\":1}", "{\"status\":400"},
    {FORMAT_GAME, "{\"stoneValue\":[1],\"id\":1.50,\"x\":1}", "{\"id\":1.50,\"status\":400"},
    {FORMAT_BATCH, "[{\"id\":1,\"stoneValue\":[1]},{\"id\":2}]", "{\"id\":2,\"status\":400"},
    {FORMAT_BATCH, "[{\"id\":1,\"stoneValue\":[1]},[x]]", "{\"status\":400"},
    {FORMAT_BATCH, "{\"id\":1,\"games\":[]}", "{\"status\":400"},
    {FORMAT_LINES, "{\"id\":1,\"stoneValue\":[1]}\n{\"id\":2,\"stoneValue\":[5e18,5e18]}",
     "{\"id\":2,\"status\":400"},
    {FORMAT_LINES, "{\"id\":1,\"stoneValue\":[1]}\n{\"id\":2,\"stoneValue\":[1]}x",
     "{\"id\":2,\"status\":400"},
    {FORMAT_LINES, "{\"id\":1,\"stoneValue\":[x]}\n[x]", "{\"status\":400"},
};

START_TEST(a_problem_carries_the_id_of_its_own_game)
{
    for (size_t piece = 0; piece < 8; piece++) {
        char *got = ask((struct question){named_faults[_i].body, .format = named_faults[_i].format,
                                          .piece = piece});
        const char *earlier_break = memrchr(got, '\n', strlen(got) - 1);
        const char *line = earlier_break ? earlier_break + 1 : got;
        ck_assert_msg(strstr(line, named_faults[_i].start_of_last_line) == line, "%s", line);
        free(got);
    }
}
END_TEST

START_TEST(one_good_game_in_the_first_thousand_saves_the_file)
{
    char *body = repeat_between("", "x\n", 999, "[1]\nx\nx\n");
    char *got = ask((struct question){body, .format = FORMAT_LINES});
    ck_assert_ptr_nonnull(strstr(got, "\"winner\""));
    ck_assert_ptr_nonnull(strstr(got, "\"line\":1002}"));
    free(got);
    free(body);
}
END_TEST

START_TEST(a_nul_does_not_end_the_body)
{
    assert_refused((struct question){"[1]\0x", .length = 5},
                   (struct fault){"malformed_json", "3", "0x00"});
    assert_refused((struct question){"[1\0,2]", .length = 6},
                   (struct fault){"malformed_json", "2", "0x00"});
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_bad_game_is_named_and_located_however_it_is_split, 0,
                        COUNT(bad_games));
    tcase_add_loop_test(tests, a_bad_batch_is_named_and_located_however_it_is_split, 0,
                        COUNT(bad_batches));
    tcase_add_loop_test(tests, a_long_bad_body_is_refused_in_little_memory, 0, COUNT(long_bodies));
    tcase_add_loop_test(tests, the_fault_does_not_depend_on_the_length_of_a_row, 0, COUNT(shapes));
    tcase_add_loop_test(tests, a_body_for_another_route_is_told_where_to_go, 0, COUNT(misdirected));
    tcase_add_loop_test(tests, advice_never_leads_in_a_circle, FORMAT_GAME, FORMAT_LINES + 1);
    tcase_add_loop_test(tests, a_problem_carries_the_id_of_its_own_game, 0, COUNT(named_faults));
    tcase_add_test(tests, one_good_game_in_the_first_thousand_saves_the_file);
    tcase_add_test(tests, a_nul_does_not_end_the_body);
}
