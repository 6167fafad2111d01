/* The types that a setting can have, and how the text of each is read. */
#ifndef RUNTIME_SETTING_TYPES_H
#define RUNTIME_SETTING_TYPES_H

#include "runtime/settings.h"

/* The values that a number may take, in its own unit. A double holds each of them exactly. */
struct range {
    double least;
    double most;
};

/* Each of these stores the value of `text` in `field`, or fails if the text is not of its type. */
typedef bool setting_parser(const char *text, struct range range, void *field);
setting_parser parse_count, parse_size, parse_seconds, parse_switch, parse_host, parse_origin,
    parse_reader;

/* Where a setting is stored, and how it is read. Make one with a macro below. */
struct setting_field {
    size_t offset; /* in struct settings */
    setting_parser *parse;
    const char *placeholder; /* stands for the value in --help */
};

/* Does not compile unless the member of struct settings has exactly the type that is stored. */
// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in parentheses
#define OFFSET_OF(type, name) _Generic(&((struct settings *)0)->name, type *: offsetof(struct settings, name))

#define COUNT_FIELD(name)   {OFFSET_OF(size_t, name), parse_count, "N"}
#define SIZE_FIELD(name)    {OFFSET_OF(size_t, name), parse_size, "SIZE"}
#define SECONDS_FIELD(name) {OFFSET_OF(int64_t, name), parse_seconds, "SECONDS"} /* stored in ns */
#define SWITCH_FIELD(name)  {OFFSET_OF(bool, name), parse_switch, "[on|off]"}
#define HOST_FIELD(name)    {OFFSET_OF(struct host, name), parse_host, "ADDRESS"}
#define ORIGIN_FIELD(name)  {OFFSET_OF(const char *, name), parse_origin, "ORIGIN"}
#define READER_FIELD(name)  {OFFSET_OF(const struct row_reader *, name), parse_reader, "NAME"}
// clang-format on

#endif
