/*
 * The games of a batch or a file are nearly always written alike, and differ only in their stones
 * and ids. A layout is the outline of a game that cJSON and the schema have passed. A later game
 * with that very text around its stones and id would pass too, and would have the same options, so
 * it is read by comparing bytes. Nothing is refused here: whatever differs is read the long way.
 */
#include "steps.h"

enum {
    MOST_LAYOUTS = 32,
    LONGEST_OUTLINE = 208, /* holds an indented game with every member */
};

struct layout {
    struct options options;
    char row_name[ARRAY_NAME_SIZE];
    /* Positions in the outline. */
    uint16_t row_cut;  /* where the stones were cut out: between the row's brackets */
    uint16_t after_id; /* of the byte after the id's placeholder; 0 if there is no id */
    uint16_t length;
    char outline[LONGEST_OUTLINE];
};

static size_t layout_count(const struct call *call)
{
    return call->layouts.length / sizeof(struct layout);
}

static bool is_layout_of(const struct layout *layout, const struct document *document)
{
    return layout->length == document->outline.length &&
           layout->after_id == document->id_cut.position &&
           memcmp(layout->outline, document->outline.data, layout->length) == 0;
}

struct result layouts_remember(struct call *call)
{
    const struct document *document = &call->game_document;
    if (document->outline.length > LONGEST_OUTLINE || layout_count(call) == MOST_LAYOUTS)
        return ok();
    const struct layout *known = call->layouts.data;
    for (size_t i = 0; i < layout_count(call); i++)
        if (is_layout_of(&known[i], document))
            return ok();

    struct layout layout = {.options = document->options,
                            .row_cut = (uint16_t)document->array_cut.position,
                            .after_id = (uint16_t)document->id_cut.position,
                            .length = (uint16_t)document->outline.length};
    memcpy(layout.row_name, document->array.name, sizeof layout.row_name);
    memcpy(layout.outline, document->outline.data, layout.length);
    return buffer_append(&call->layouts, &layout, sizeof layout) ? ok() : out_of_memory();
}

/* Returns the text after the outline's bytes from..to, or NULL if the text at `at` differs. */
static const char *match_bytes(const struct layout *layout, size_t from, size_t to, const char *at,
                               const char *end)
{
    const size_t length = to - from;
    if (length > (size_t)(end - at) || memcmp(at, layout->outline + from, length) != 0)
        return NULL;
    return at + length;
}

/* Like match_bytes, but any valid id matches the placeholder, and is put in *id. */
static const char *match_part(const struct layout *layout, size_t from, size_t to, const char *at,
                              const char *end, struct span *id)
{
    const bool has_id = layout->after_id > from && layout->after_id <= to;
    if (!has_id)
        return match_bytes(layout, from, to, at, end);

    const size_t id_position = layout->after_id - strlen(ID_PLACEHOLDER);
    const char *id_start = match_bytes(layout, from, id_position, at, end);
    if (!id_start)
        return NULL;
    const char *after_id = id_end(id_start, end);
    if (!after_id)
        return NULL;
    *id = (struct span){id_start, (size_t)(after_id - id_start)};
    return match_bytes(layout, layout->after_id, to, after_id, end);
}

/* Returns the row's closing bracket, or NULL unless all of the row is here and is good. */
static const char *read_whole_row(struct call *call, const char *at, size_t *count)
{
    struct row_cursor cursor = {.at = at, .end = call->text.end};
    if (!call->text.last && !memchr(at, ']', (size_t)(cursor.end - at)))
        return NULL; /* so that the start of a long row is not read twice */
    enum row_status status;
    *count = 0;
    const struct result result = row_read(call, &cursor, count, &status);
    return failed(result) || status != ROW_CLOSED ? NULL : cursor.at;
}

bool layouts_read(struct call *call, struct game *game)
{
    struct text *text = &call->text;
    const char *start = skip_json_space(text->at);
    const struct layout *layouts = call->layouts.data;

    /* The row starts at the same place for every layout that matches up to it, so is read once. */
    const char *row_end = NULL;
    size_t stone_count = 0;
    for (size_t i = 0; i < layout_count(call); i++) {
        const struct layout *layout = &layouts[i];
        struct span id = {0};
        const char *row = match_part(layout, 0, layout->row_cut, start, text->end, &id);
        if (!row)
            continue;
        if (!row_end)
            row_end = read_whole_row(call, row, &stone_count);
        if (!row_end)
            return false;
        const char *end =
            match_part(layout, layout->row_cut, layout->length, row_end, text->end, &id);
        if (!end)
            continue;
        *game = (struct game){id, layout->options, layout->row_name, stone_count};
        text->at = skip_json_space(end);
        return true;
    }
    return false;
}
