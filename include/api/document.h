/*
 * A document is one JSON value, a game or a batch, that is read as it arrives.
 *
 * Its outline is its text with two things cut out: the elements of its one array, and its id.
 * The outline is short however long the row is, and it is all that cJSON is given to parse.
 *
 *     text:     {"id":"a-17","stoneValue":[1,2,3,7], "includeDp":true}
 *     outline:  {"id":null ,"stoneValue":[], "includeDp":true}
 */
#ifndef API_DOCUMENT_H
#define API_DOCUMENT_H

#include "api/schema.h"
#include "api/text.h"

enum { MAX_DEPTH = 32 };

/* Stands in the outline for an id. The space keeps it apart from whatever follows. */
#define ID_PLACEHOLDER "null "

enum document_state {
    DOCUMENT_OUTLINING, /* document_read is copying its text to the outline */
    DOCUMENT_IN_ARRAY,  /* the caller reads the array's elements, and then calls document_resume */
    DOCUMENT_ENDED,
};

/* A place where text was cut out of the outline. */
struct cut {
    size_t position; /* in the outline, of the first byte that follows; 0 if there is no cut */
    size_t offset;   /* of that same byte, in the body or line */
};

struct document {
    const struct schema *schema;
    size_t outer_depth; /* how many of a batch's brackets are open around it */
    enum document_state state;

    struct buffer outline;
    size_t start_offset; /* of the outline's first byte, in the body or line */
    size_t token_bytes;  /* of the outline, white space aside; 0 until the document starts */
    struct array array;
    struct cut array_cut;
    struct cut id_cut;
    size_t id_length;
    char id[ID_SIZE];       /* as it was sent, with its quotes */
    struct options options; /* set by outline_check */

    char first_byte;
    bool resembles_csv;

    /* How far the JSON grammar has come. */
    size_t depth;
    char closers[MAX_DEPTH]; /* the bracket that closes each level */
    char previous_token;     /* its first byte */
    enum { IN_OTHER_MEMBER, IN_ARRAY_MEMBER, IN_ID_MEMBER } member;
    bool check_early; /* it holds what no valid document has; see check_outline_now */
};

/* Readies it for the next value. Keeps its schema, its outer depth and its outline's memory. */
static inline void document_reset(struct document *document)
{
    document->state = DOCUMENT_OUTLINING;
    document->outline.length = 0;
    document->token_bytes = 0;
    document->array = (struct array){0};
    document->array_cut.position = 0;
    document->id_cut.position = 0;
    document->id_length = 0;
    document->first_byte = '\0';
    document->resembles_csv = false;
    document->depth = 0;
    document->check_early = false;
}

static inline bool document_has_started(const struct document *document)
{
    return document->token_bytes > 0;
}

/*
 * Reads on while the document is DOCUMENT_OUTLINING. If it still is afterwards, the text has run
 * out, and whatever is left of it must be put in front of the next text.
 */
struct result document_read(struct document *document, struct text *text);

/* Ends DOCUMENT_IN_ARRAY. The text is at the closing bracket, or at an element that is bad. */
void document_resume(struct document *document, const struct text *text);

#endif
