/* What a body must get, by a strict and slow reading that shares no code with the service. */
#ifndef FUZZ_ORACLE_H
#define FUZZ_ORACLE_H

#include <stdbool.h>
#include <stddef.h>

struct ruling {
    bool is_json; /* RFC 8259, at most 32 deep, with no lone surrogate */
    char *answer; /* for the caller to free; NULL if the request must be refused */
};

/* For bodies of up to ORACLE_BYTES. */
struct ruling oracle_rule(const char *body, size_t length, bool batch);

enum { ORACLE_BYTES = 16384 };

#endif
