#include "backend/cuda/cache.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { MOST_ENTRY_BYTES = 64 << 20, PATH_BYTES = PATH_MAX + 32 };

static const char MAGIC[16] = "Trefoil cache 1";

/* The data follow this, and then the key. */
typedef struct {
    char magic[sizeof MAGIC];
    uint32_t data_bytes, checksum;
} entry_header;

void cache_open(disk_cache *cache, const char *folder)
{
    const char *const places[][2] = {{folder, ""},
                                     {getenv("TREFOIL_CACHE"), ""},
                                     {getenv("XDG_CACHE_HOME"), "/trefoil"},
                                     {getenv("HOME"), "/.cache/trefoil"}};
    cache->folder[0] = '\0';
    for (size_t k = 0; k < sizeof places / sizeof *places; k++) {
        if (!places[k][0] || !*places[k][0]) continue;
        if (snprintf(cache->folder, PATH_MAX, "%s%s", places[k][0], places[k][1]) >= PATH_MAX)
            cache->folder[0] = '\0';
        return;
    }
}

static void entry_path(char path[PATH_BYTES], const disk_cache *cache, const char *key)
{
    const Bytef *bytes = (const Bytef *)key;
    snprintf(path, PATH_BYTES, "%s/%08lx%08lx", cache->folder, crc32_z(0, bytes, strlen(key)),
             adler32_z(1, bytes, strlen(key)));
}

static bool read_whole(int file, void *data, size_t bytes)
{
    return read(file, data, bytes) == (ssize_t)bytes;
}

static void *read_entry(int file, const char *key, size_t *bytes)
{
    entry_header header;
    if (!read_whole(file, &header, sizeof header) || memcmp(header.magic, MAGIC, sizeof MAGIC) != 0 ||
        header.data_bytes > MOST_ENTRY_BYTES)
        return NULL;
    const size_t key_bytes = strlen(key) + 1;
    unsigned char *data = malloc(header.data_bytes + key_bytes);
    *bytes = header.data_bytes;
    if (data && read_whole(file, data, *bytes + key_bytes) && memcmp(data + *bytes, key, key_bytes) == 0 &&
        crc32_z(0, data, *bytes) == header.checksum)
        return data;
    free(data);
    return NULL;
}

void *cache_read(const disk_cache *cache, const char *key, size_t *bytes)
{
    char path[PATH_BYTES];
    entry_path(path, cache, key);
    /* Without O_NONBLOCK, opening a pipe would wait for its writer. */
    const int file = cache->folder[0] ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0) return NULL;
    void *data = read_entry(file, key, bytes);
    close(file);
    return data;
}

static void make_folders(const char *folder)
{
    char path[PATH_MAX];
    for (size_t end = 1; end <= strlen(folder); end++) {
        if (folder[end] != '/' && folder[end] != '\0') continue;
        memcpy(path, folder, end);
        path[end] = '\0';
        mkdir(path, 0777);
    }
}

static bool write_whole(int file, const void *data, size_t bytes)
{
    return write(file, data, bytes) == (ssize_t)bytes;
}

void cache_write(const disk_cache *cache, const char *key, const void *data, size_t bytes)
{
    if (!cache->folder[0] || bytes > MOST_ENTRY_BYTES) return;
    char path[PATH_BYTES], temporary[PATH_BYTES + 8];
    entry_path(path, cache, key);
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    make_folders(cache->folder);
    const int file = mkstemp(temporary);
    if (file < 0) return;
    entry_header header = {.data_bytes = bytes, .checksum = crc32_z(0, data, bytes)};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    fchmod(file, 0644);
    const bool written = write_whole(file, &header, sizeof header) && write_whole(file, data, bytes) &&
                         write_whole(file, key, strlen(key) + 1);
    if (close(file) != 0 || !written || rename(temporary, path) != 0) unlink(temporary);
}
