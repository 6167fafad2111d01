#include "web/assets.h"

#include <string.h>

/* C11 has no #embed, so the assembler reads the file. The Makefile knows that it does. */
#define EMBED(name, file)                                                                          \
    extern const char name##_start[], name##_end[];                                                \
    __asm__(".pushsection .rodata\n" #name "_start: .incbin \"" file "\"\n" #name                  \
            "_end:\n.popsection")

EMBED(spec, "openapi.yaml");

static const struct asset assets[] = {
    {"/openapi.yaml", "application/yaml", spec_start, spec_end},
};

const struct asset *asset_find(const char *path)
{
    for (size_t i = 0; i < sizeof assets / sizeof *assets; i++)
        if (strcmp(path, assets[i].path) == 0)
            return &assets[i];
    return NULL;
}
