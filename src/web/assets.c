#include "web/assets.h"

#include <string.h>

#define SCRIPT "text/javascript; charset=utf-8"

#define ASSETS(ASSET)                                                                              \
    ASSET(spec, "openapi.yaml", "/openapi.yaml", "application/yaml")                               \
    ASSET(page, "src/web/index.html", "/", "text/html; charset=utf-8")                             \
    ASSET(style, "src/web/style.css", "/style.css", "text/css; charset=utf-8")                     \
    ASSET(icon, "src/web/icon.svg", "/icon.svg", "image/svg+xml")                                  \
    ASSET(app, "src/web/app.js", "/app.js", SCRIPT)                                                \
    ASSET(row, "src/web/row.js", "/row.js", SCRIPT)                                                \
    ASSET(row_label, "src/web/label.js", "/label.js", SCRIPT)                                      \
    ASSET(row_list, "src/web/list.js", "/list.js", SCRIPT)                                         \
    ASSET(row_literal, "src/web/literal.js", "/literal.js", SCRIPT)                                \
    ASSET(row_pile, "src/web/pile.js", "/pile.js", SCRIPT)                                         \
    ASSET(row_quote, "src/web/quote.js", "/quote.js", SCRIPT)                                      \
    ASSET(row_scanner, "src/web/scanner.js", "/scanner.js", SCRIPT)                                \
    ASSET(row_wrappers, "src/web/wrappers.js", "/wrappers.js", SCRIPT)                             \
    ASSET(row_link, "src/web/link.js", "/link.js", SCRIPT)                                         \
    ASSET(game, "src/web/game.js", "/game.js", SCRIPT)                                             \
    ASSET(draw, "src/web/draw.js", "/draw.js", SCRIPT)                                             \
    ASSET(outcome, "src/web/outcome.js", "/outcome.js", SCRIPT)                                    \
    ASSET(table, "src/web/table.js", "/table.js", SCRIPT)                                          \
    ASSET(play, "src/web/play.js", "/play.js", SCRIPT)

/* C11 has no #embed, so the assembler reads the file. The Makefile knows that it does. */
#define EMBED(name, file, ...)                                                                     \
    extern const char name##_start[], name##_end[];                                                \
    __asm__(".pushsection .rodata\n.globl " #name "_start, " #name "_end\n" #name                  \
            "_start: .incbin \"" file "\"\n" #name "_end:\n.popsection");
ASSETS(EMBED)

#define ASSET(name, file, path, type) {path, type, name##_start, name##_end},
static const struct asset assets[] = {ASSETS(ASSET)};

const struct asset *asset_find(const char *path)
{
    for (size_t i = 0; i < sizeof assets / sizeof *assets; i++)
        if (strcmp(path, assets[i].path) == 0)
            return &assets[i];
    return NULL;
}
