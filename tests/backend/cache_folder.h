/* Folders for kernel caches, and ways to damage them. */
#pragma once

#include "support/harness.h"

/* The current back end, with a cache of its own that is still empty. */
trefoil_context_options with_empty_cache(void);

/* Calls `action` on each file in or below the folder, which must not be empty. */
void for_each_cache_file(const char *folder, void (*action)(const char *path));

void truncate_file(const char *path);
void flip_a_bit(const char *path);
void write_foreign_text(const char *path);
