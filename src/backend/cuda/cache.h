/* A folder of compiled kernels and tuning results. Each entry is one checksummed file that is written by
 * rename, so processes share the folder without locks. A damaged or unwritable cache only costs time. */
#pragma once

#include <limits.h>
#include <stddef.h>

typedef struct {
    char folder[PATH_MAX]; /* empty if there is none */
} disk_cache;

/* If `folder` is null, the environment decides. */
void cache_open(disk_cache *cache, const char *folder);

/* Returns the entry's bytes, to be freed, or null. */
void *cache_read(const disk_cache *cache, const char *key, size_t *bytes);
void cache_write(const disk_cache *cache, const char *key, const void *data, size_t bytes);
