/* Things that last until a test ends, however it ends. They are released in reverse order. */
#pragma once

#include <stddef.h>

/* Returns `object`. */
void *keep(void *object, void (*release)(void *object));

/* Zeroed. */
void *kept_memory(size_t count, size_t size);

__attribute__((format(printf, 1, 2))) char *kept_text(const char *format, ...);

/* The path of a new empty folder, which is removed with all that it then holds. */
const char *kept_folder(void);

/* Lets a loop release early what one of its rounds has kept. */
size_t keep_mark(void);
void release_since(size_t mark);
