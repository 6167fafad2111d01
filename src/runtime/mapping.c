#include "mapping.h"

#include "runtime/budget.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/queue.h>

/* The borrower touches only the bytes before `used`, so any thread may unmap those after. */
struct mapping {
    LIST_ENTRY(mapping) link;
    char *data;
    size_t size;
    size_t used;      /* 0 unless it is lent */
    size_t peak_used; /* since the last trim */
};

LIST_HEAD(mapping_list, mapping);

/* The lock guards both lists, and every change to a mapping. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct mapping_list lent;
static struct mapping_list returned; /* the latest comes first, and is likely to be in the cache */
static atomic_size_t spare_bytes;    /* the sum of size - used */

static void set_sizes(struct mapping *mapping, size_t size, size_t used)
{
    const size_t others_spare = spare_bytes - (mapping->size - mapping->used);
    spare_bytes = others_spare + (size - used);
    mapping->size = size;
    mapping->used = used;
    mapping->peak_used = MAX(mapping->peak_used, used);
}

static void move_to(struct mapping_list *list, struct mapping *mapping)
{
    LIST_REMOVE(mapping, link);
    LIST_INSERT_HEAD(list, mapping, link);
}

/* Marks the first `bytes` as used, and maps more if the mapping is shorter than that. */
static bool use(struct mapping *mapping, size_t bytes)
{
    if (bytes > mapping->size) {
        void *data = mapping->data ? mremap(mapping->data, mapping->size, bytes, MREMAP_MAYMOVE)
                                   : mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (data == MAP_FAILED)
            return false;
        if (bytes >= HUGE_PAGE_BYTES)
            madvise(data, bytes, MADV_HUGEPAGE);
        mapping->data = data;
    }
    set_sizes(mapping, MAX(mapping->size, bytes), bytes);
    move_to(&lent, mapping);
    return true;
}

/* A buffer does not know how far it will grow, so it does best with the largest. */
static struct mapping *largest_returned(void)
{
    struct mapping *largest = NULL;
    struct mapping *mapping;
    LIST_FOREACH (mapping, &returned, link) {
        if (!largest || mapping->size > largest->size)
            largest = mapping;
    }
    return largest;
}

struct mapping *mapping_borrow(size_t bytes)
{
    pthread_mutex_lock(&lock);
    struct mapping *mapping = largest_returned();
    if (!mapping) {
        mapping = calloc(1, sizeof *mapping);
        if (mapping)
            LIST_INSERT_HEAD(&returned, mapping, link);
    }
    const bool usable = mapping && use(mapping, bytes);
    pthread_mutex_unlock(&lock);
    return usable ? mapping : NULL;
}

/* A move to another mapping costs a copy, so that one must have plenty of room to grow into. */
static struct mapping *best_for_growth(struct mapping *own, size_t bytes)
{
    if (bytes <= own->size)
        return own;
    struct mapping *other = largest_returned();
    return other && other->size >= 2 * bytes ? other : own;
}

struct mapping *mapping_grow(struct mapping *mapping, size_t bytes)
{
    pthread_mutex_lock(&lock);
    const size_t content_bytes = mapping->used;
    struct mapping *grown = best_for_growth(mapping, bytes);
    const bool usable = use(grown, bytes);
    pthread_mutex_unlock(&lock);
    if (!usable)
        return NULL;
    if (grown != mapping) {
        memcpy(grown->data, mapping->data, content_bytes);
        mapping_return(mapping);
    }
    return grown;
}

void *mapping_data(const struct mapping *mapping)
{
    return mapping->data;
}

void mapping_return(struct mapping *mapping)
{
    pthread_mutex_lock(&lock);
    set_sizes(mapping, mapping->size, 0);
    move_to(&returned, mapping);
    pthread_mutex_unlock(&lock);
}

/* Unmaps all after the first `size` bytes. A mapping with nothing left is freed. */
static void shorten(struct mapping *mapping, size_t size)
{
    if (size < mapping->size) {
        munmap(mapping->data + size, mapping->size - size);
        set_sizes(mapping, size, mapping->used);
    }
    if (size == 0) {
        LIST_REMOVE(mapping, link);
        free(mapping);
    }
}

static bool spare_memory_fits(void)
{
    const size_t spare = spare_bytes;
    return spare == 0 || budget_used() + spare <= budget_limit();
}

static void shorten_until_it_fits(struct mapping_list *list)
{
    struct mapping *next = LIST_FIRST(list);
    while (next && !spare_memory_fits()) {
        struct mapping *mapping = next;
        next = LIST_NEXT(mapping, link);
        shorten(mapping, mapping->used);
    }
}

void mappings_fit_budget(void)
{
    if (spare_memory_fits())
        return;
    pthread_mutex_lock(&lock);
    shorten_until_it_fits(&returned);
    shorten_until_it_fits(&lent);
    pthread_mutex_unlock(&lock);
}

static void shorten_to_peaks(struct mapping_list *list)
{
    struct mapping *next = LIST_FIRST(list);
    while (next) {
        struct mapping *mapping = next;
        next = LIST_NEXT(mapping, link);
        const size_t needed = MIN(mapping->peak_used, mapping->size);
        mapping->peak_used = mapping->used;
        shorten(mapping, needed);
    }
}

void mappings_trim(void)
{
    pthread_mutex_lock(&lock);
    shorten_to_peaks(&returned);
    shorten_to_peaks(&lent);
    pthread_mutex_unlock(&lock);
}
