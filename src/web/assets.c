#include "web/assets.h"

#include <string.h>

/* C11 has no #embed, so the assembler reads the file. The Makefile knows that it does. */
#define EMBED(name, file)                                                                          \
    extern const char name##_start[], name##_end[];                                                \
    __asm__(".pushsection .rodata\n.globl " #name "_start, " #name "_end\n" #name                  \
            "_start: .incbin \"" file "\"\n" #name "_end:\n.popsection")

EMBED(spec, "openapi.yaml");
EMBED(page, "src/web/index.html");
EMBED(style, "src/web/style.css");
EMBED(icon, "src/web/icon.svg");
EMBED(app, "src/web/app.js");
EMBED(row, "src/web/row.js");
EMBED(row_link, "src/web/link.js");
EMBED(game, "src/web/game.js");
EMBED(draw, "src/web/draw.js");
EMBED(outcome, "src/web/outcome.js");
EMBED(table, "src/web/table.js");
EMBED(play, "src/web/play.js");

#define SCRIPT "text/javascript; charset=utf-8"

static const struct asset assets[] = {
    {"/openapi.yaml", "application/yaml", spec_start, spec_end},
    {"/", "text/html; charset=utf-8", page_start, page_end},
    {"/style.css", "text/css; charset=utf-8", style_start, style_end},
    {"/icon.svg", "image/svg+xml", icon_start, icon_end},
    {"/app.js", SCRIPT, app_start, app_end},
    {"/row.js", SCRIPT, row_start, row_end},
    {"/link.js", SCRIPT, row_link_start, row_link_end},
    {"/game.js", SCRIPT, game_start, game_end},
    {"/draw.js", SCRIPT, draw_start, draw_end},
    {"/outcome.js", SCRIPT, outcome_start, outcome_end},
    {"/table.js", SCRIPT, table_start, table_end},
    {"/play.js", SCRIPT, play_start, play_end},
};

const struct asset *asset_find(const char *path)
{
    for (size_t i = 0; i < sizeof assets / sizeof *assets; i++)
        if (strcmp(path, assets[i].path) == 0)
            return &assets[i];
    return NULL;
}
