#include "../support/ask.h"
#include "game/solver.h"
#include "unit.h"

#include <cJSON.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BOB "{\"winner\":\"Bob\",\"scoreDifference\":-1,\"scores\":{\"alice\":6,\"bob\":7}"
#define NOBODY "{\"winner\":\"Tie\",\"scoreDifference\":0,\"scores\":{\"alice\":0,\"bob\":0}"
#define EVERYTHING "\"includeOpenings\":true,\"includeMoves\":true,\"includeDp\":true"

static const struct {
    const char *body, *answer;
    enum format format;
} examples[] = {
    {"{\"stoneValue\":[1,2,3,7]}", BOB "}\n", FORMAT_GAME},
    {"{\"stoneValue\": [1, 2, 3, 7]}", BOB "}\n", FORMAT_GAME},
    {"[1,2,3,7]", BOB "}\n", FORMAT_GAME},
    {"\xEF\xBB\xBF[1,2,3,7]", BOB "}\n", FORMAT_GAME},
    {"{\"STONEVALUE\":[1.0,0.2e1,300E-2,7]}", BOB "}\n", FORMAT_GAME},
    {"{\"\\u0073toneValue\":[1,2,3,7],\"includeDp\":false}", BOB "}\n", FORMAT_GAME},
    {"\r\n{ \"includeDp\" : null ,\r\n\t\"stoneValue\" : [ 1 ,2\n, 3,7 ] }\r\n\n", BOB "}\n",
     FORMAT_GAME},
    {"{" EVERYTHING ",\"stoneValue\":[1,2,3,7]}",
     BOB
     ",\"dp\":[-1,12,10,7,0],\"moves\":[3,1],\"openings\":[{\"take\":1,\"scoreDifference\":-11},"
     "{\"take\":2,\"scoreDifference\":-7},{\"take\":3,\"scoreDifference\":-1}]}\n",
     FORMAT_GAME},
    {"[ ]", NOBODY "}\n", FORMAT_GAME},
    {"{\"id\":null,\"stoneValue\":[]}", NOBODY "}\n", FORMAT_GAME},
    {"{\"stoneValue\":[]," EVERYTHING "}", NOBODY ",\"dp\":[0],\"moves\":[],\"openings\":[]}\n",
     FORMAT_GAME},
    {"[9223372036854775807]",
     "{\"winner\":\"Alice\",\"scoreDifference\":9223372036854775807,"
     "\"scores\":{\"alice\":9223372036854775807,\"bob\":0}}\n",
     FORMAT_GAME},
    {"{\"games\":[[],[0],[0,0],[1,2,3,7],[],[0],[0]]}",
     "{\"results\":[" NOBODY "}," NOBODY "}," NOBODY "}," BOB "}," NOBODY "}," NOBODY "}," NOBODY
     "}]}\n",
     FORMAT_BATCH},
    {"{\"games\":[]}", "{\"results\":[]}\n", FORMAT_BATCH},
    {"{\"Games\":[[],{\"stoneValue\":[1,2,3,7],\"includeMoves\":true}]}",
     "{\"results\":[" NOBODY "}," BOB ",\"moves\":[3,1]}]}\n", FORMAT_BATCH},
    {"[[1,2,3,7] , {\"stoneValue\":[]}]", "{\"results\":[" BOB "}," NOBODY "}]}\n", FORMAT_BATCH},
    {"[ ]", "{\"results\":[]}\n", FORMAT_BATCH},
    {"\xEF\xBB\xBF[1,2,3,7]\r\n \r\n\n\xEF\xBB\xBF{\"stoneValue\":[]}", BOB "}\n" NOBODY "}\n",
     FORMAT_LINES},
    {" \n", "", FORMAT_LINES},
    {"\n[1,\r\n[2.5,1,1]\n[]\n",
     "{\"status\":400,\"title\":\"Bad Request\",\"code\":\"malformed_json\",\"detail\":\"the text "
     "is cut short; look for a missing closing bracket. A line break ends a game; if the file is "
     "indented, pass it through jq -c . first\",\"offset\":3,\"line\":2}\n"
     "{\"status\":400,\"title\":\"Bad "
     "Request\",\"code\":\"invalid_stone\",\"detail\":\"stoneValue[0] is "
     "2.5; a stone must be a whole number\",\"pointer\":\"/0\",\"line\":3}\n" NOBODY "}\n",
     FORMAT_LINES},
};

START_TEST(examples_however_they_are_split)
{
    for (size_t piece = 1; piece <= strlen(examples[_i].body); piece++) {
        char *answer = ask(
            (struct question){examples[_i].body, .format = examples[_i].format, .piece = piece});
        ck_assert_str_eq(answer, examples[_i].answer);
        free(answer);
    }
}
END_TEST

/*
 * Returns a game, for the caller to free, whose sums doubles hold exactly. It is a bare array, or
 * has the options that `shape` picks; shapes below 9 have a table.
 */
enum { BARE_ARRAY = 18 };
static char *random_game(int count, int shape)
{
    static const char *const booleans[] = {"true", "false", "null"};
    static const char *const endings[] = {"", "", "", "", "", ".0", "e1", ".5e1"};
    static const char *const id_members[] = {"",          "",          "\"id\":null,",
                                             "\"id\":2,", "\"id\":5,", "\"id\":\"a],\","};
    const char *id = id_members[random_between(0, COUNT(id_members) - 1)];
    const bool id_comes_first = random_between(0, 1);
    const int digits = (int)random_between(1, 9);
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (shape != BARE_ARRAY)
        fprintf(out, "{%s\"includeMoves\":%s,\"stoneValue\":", id_comes_first ? id : "",
                booleans[shape % 3]);
    fputc('[', out);
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%" PRId64 "%s", i ? "," : "", random_stone(digits),
                endings[digits % 2 ? random_between(0, 7) : 0]);
    fputc(']', out);
    if (shape != BARE_ARRAY)
        fprintf(out, ",%s\"includeDp\":%s,\"includeOpenings\":%s}", id_comes_first ? "" : id,
                booleans[shape / 9], booleans[shape / 3 % 3]);
    fclose(out);
    return text;
}

static void assert_agrees_with_cjson(int count, size_t piece)
{
    char *body = random_game(count, count % 9),
         *text = ask((struct question){body, .piece = piece});
    cJSON *request = cJSON_Parse(body), *answer = cJSON_Parse(text);
    int64_t *table = calloc((size_t)count + 1, sizeof *table), *at = table;
    const cJSON *number;
    cJSON_ArrayForEach (number, cJSON_GetObjectItem(request, "stoneValue"))
        *at++ = (int64_t)number->valuedouble;
    struct solution best;
    ck_assert(game_solve(table, (size_t)count, table, NULL, &best));

    const cJSON *dp = cJSON_GetObjectItem(answer, "dp");
    ck_assert_int_eq(cJSON_GetArraySize(dp), count + 1);
    at = table;
    cJSON_ArrayForEach (number, dp)
        if ((int64_t)number->valuedouble != *at++)
            ck_abort_msg("dp[%td] of %d stones", at - table - 1, count);
    cJSON_Delete(answer);
    cJSON_Delete(request);
    free(table);
    free(text);
    free(body);
}

START_TEST(the_table_is_that_of_the_row_that_cjson_reads)
{
    for (int count = 0; count < 300; count++)
        assert_agrees_with_cjson(count, (size_t)random_between(1, 2000));
}
END_TEST

START_TEST(a_streamed_table_is_whole_in_pieces_of_any_size)
{
    const size_t pieces[] = {24, 25, 47, 1000, 65536};
    assert_agrees_with_cjson(400000, pieces[_i]);
}
END_TEST

START_TEST(many_games_get_what_each_gets_alone) /* _i is the format */
{
    const bool batch = _i == FORMAT_BATCH;
    char *body, *wanted;
    size_t body_length, wanted_length;
    FILE *games = open_memstream(&body, &body_length),
         *results = open_memstream(&wanted, &wanted_length);
    fputs(batch ? "{\"games\":[" : "", games);
    fputs(batch ? "{\"results\":[" : "", results);
    for (int i = 0; i < 12000; i++) {
        const bool streamed = i % 5000 == 1;
        char *game =
            streamed ? random_game(140000, 0)
                     : random_game((int)random_between(0, 40), (int)random_between(0, BARE_ARRAY));
        char *answer = ask((struct question){.body = game});
        const char *separator = batch ? "," : "\n";
        /* The spaces help to make more layouts than are kept. */
        fprintf(games, "%s%c%*s%s", i ? separator : "", *game, i % 7, "", game + 1);
        fprintf(results, "%s%.*s", i ? separator : "", (int)strlen(answer) - 1, answer);
        free(answer);
        free(game);
    }
    fputs(batch ? "]}" : "", games);
    fputs(batch ? "]}\n" : "\n", results);
    fclose(games);
    fclose(results);

    char *got = ask((struct question){body, .format = (enum format)_i});
    ck_assert_msg(strcmp(got, wanted) == 0, "they gave %.200s", got);
    free(got);
    free(wanted);
    free(body);
}
END_TEST

#define SIXTEEN "0123456789abcdef"
static const char *const ids[] = {
    "0",
    "-1.50E+3",
    "9007199254740993",
    "1e999",
    "\"\"",
    "\"null \"",
    "\"a,b]\\\"\\u00e9 \xC3\xA9\\ud83d\\ude00\"",
    "\"\\u0000,\\u0000\"",
    "\"" SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN "\""};

/* The first of each pair is read token by token, and the second by its layout. */
START_TEST(an_id_comes_back_byte_for_byte)
{
    char *body, *wanted;
    const char *id = ids[_i];
    ck_assert_int_gt(
        asprintf(&body,
                 "{\"id\":%s,\"stoneValue\":[]}\n{\"id\":%s,\"stoneValue\":[]}\n"
                 "{\"stoneValue\":[], \"ID\" : 7 }\n{\"stoneValue\":[], \"ID\" : %s }\n"
                 "{\"id\":null ,\"stoneValue\":[]}",
                 id, id, id),
        0);
    const char *rest = strchr(NOBODY "}\n", '"');
    ck_assert_int_gt(asprintf(&wanted, "{\"id\":%s,%s{\"id\":%s,%s{\"id\":7,%s{\"id\":%s,%s{%s", id,
                              rest, id, rest, rest, id, rest, rest),
                     0);
    for (size_t piece = 1; piece <= strlen(body); piece++) {
        char *answer = ask((struct question){body, .format = FORMAT_LINES, .piece = piece});
        ck_assert_str_eq(answer, wanted);
        free(answer);
    }
    free(wanted);
    free(body);
}
END_TEST

/* Under ASan, this shows that an answer has room wherever in its buffer it starts. */
START_TEST(the_widest_answer_fits_behind_any_other)
{
    char body[4096];
    for (size_t before = 0; before < 1000; before++) {
        sprintf(body + 3 * before,
                "{\"id\":%s,\"includeOpenings\":true,\"stoneValue\":[-3e18,-2e18,-4e18]}",
                ids[COUNT(ids) - 1]);
        char *answer = ask((struct question){body, .format = FORMAT_LINES});
        ck_assert_ptr_nonnull(
            strstr(answer, "{\"take\":3,\"scoreDifference\":-9000000000000000000}]}\n"));
        free(answer);
        stpcpy(body + 3 * before, "[]\n");
    }
}
END_TEST

START_TEST(white_space_of_any_length_is_no_fault)
{
    char *body;
    ck_assert_int_gt(asprintf(&body, "%*s{%*s\"stoneValue\":[1,2%*s,3,7],%*s\"includeDp\":null}%*s",
                              99999, "", 99999, "", 99999, "", 99999, "", 99999, ""),
                     0);
    char *answer = ask((struct question){.body = body});
    ck_assert_str_eq(answer, BOB "}\n");
    free(answer);
    free(body);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, examples_however_they_are_split, 0, COUNT(examples));
    tcase_add_test(tests, the_table_is_that_of_the_row_that_cjson_reads);
    tcase_add_loop_test(tests, a_streamed_table_is_whole_in_pieces_of_any_size, 0, 5);
    tcase_add_loop_test(tests, many_games_get_what_each_gets_alone, FORMAT_BATCH, FORMAT_LINES + 1);
    tcase_add_loop_test(tests, an_id_comes_back_byte_for_byte, 0, COUNT(ids));
    tcase_add_test(tests, the_widest_answer_fits_behind_any_other);
    tcase_add_test(tests, white_space_of_any_length_is_no_fault);
}
