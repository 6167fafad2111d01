#include "tree.h"

#include <stdalign.h>
#include <stdlib.h>

enum { ALIGNMENT = alignof(cJSON) };

/* While it is set, cJSON allocates from this. Its hooks are process-wide and take no argument. */
static _Thread_local struct buffer *arena;

static void *allocate(size_t size)
{
    if (!arena)
        return malloc(size);
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->capacity - arena->length)
        return NULL;
    arena->length += size;
    return (char *)arena->data + arena->length - size;
}

static void release(void *memory)
{
    if (!arena)
        free(memory);
}

void tree_install_hooks(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, release});
}

/* cJSON may point a byte late, which the space after each token of the outline absorbs. */
static void refuse_syntax(const struct outline *outline, size_t position, struct problem *problem)
{
    const char *text = outline->text.data;
    const struct origin *first = outline->origins.data;
    const struct origin *origin = first + outline->origins.length / sizeof *first - 1;
    while (origin->in_outline > position)
        origin--;

    const char found = text[origin->in_outline];
    const char *before = origin > first ? &text[origin[-1].in_outline] : "";
    if (*before == '{' && found != '"')
        refuse_at(problem, origin->in_body, PROBLEM_MALFORMED_JSON,
                  "a name in double quotes must follow {; a row goes in square brackets");
    else if (*before == ',' && (found == ']' || found == '}'))
        refuse_at(problem, origin->in_body, PROBLEM_MALFORMED_JSON,
                  "a trailing comma comes before %c; remove it", found);
    else if (strchr("{}[],:", found))
        refuse_at(problem, origin->in_body, PROBLEM_MALFORMED_JSON,
                  "%c is out of place; look for a missing or extra value, comma or bracket", found);
    else
        refuse_at(problem, origin->in_body, PROBLEM_MALFORMED_JSON,
                  "a value is out of place; look for a missing comma or colon before it%s",
                  found == '"' ? ", or half of a surrogate pair in it" : "");
}

const cJSON *tree_parse(const struct outline *outline, struct buffer *nodes,
                        struct problem *problem)
{
    /*
     * cJSON reports a failed allocation as bad syntax, so it gets all that it could need first: for
     * each value, and one that it finds missing, a node and a padded copy of the text.
     */
    const size_t most =
        (outline->value_count + 1) * (sizeof(cJSON) + ALIGNMENT) + outline->text.length;
    if (!buffer_reserve(nodes, most)) {
        refuse_for_memory(problem, nodes->account);
        return NULL;
    }
    const char *text = outline->text.data, *stop = text;
    arena = nodes;
    const cJSON *root = cJSON_ParseWithLengthOpts(text, outline->text.length, &stop, false);
    arena = NULL;
    if (!root)
        refuse_syntax(outline, (size_t)(stop - text), problem);
    return root;
}
