/* Entries of the GPU's kernel cache, which can be read without a GPU. */
#include "backend/cuda/cache.h"
#include "readers.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { SIZE_AT = 16, CHECKSUM_AT = 20, DATA_AT = 24 };

static const char key[] = "cubin 12.4 -arch=sm_90";
static disk_cache cache;
static const char *entry_path;

static seed_list prepare_entries(void)
{
    cache_open(&cache, kept_folder());
    seed_list seeds = {0};
    for (size_t bytes = 0; bytes <= 64; bytes += 32) {
        cache_write(&cache, key, kept_text("%64d", 1), bytes);
        glob_t found;
        assert_int_equal(glob(kept_text("%s/*", cache.folder), 0, NULL, &found), 0);
        entry_path = kept_text("%s", found.gl_pathv[0]);
        globfree(&found);
        seeds.files[seeds.count++] = blob_load(entry_path);
    }
    return seeds;
}

/* Null unless the entry is as long as it says. */
static blob stated_data(blob entry)
{
    const size_t size = entry.size < DATA_AT ? 0 : get_number(entry.data + SIZE_AT, 4, LITTLE);
    return entry.size < DATA_AT + size ? (blob){0} : blob_slice(entry, DATA_AT, DATA_AT + size);
}

static blob checksum_of(blob data) { return blob_number(crc32_z(0, data.data, data.size), 4, LITTLE); }

static bool find_entry(blob entry)
{
    blob_write(entry, entry_path);
    blob found = {0};
    found.data = keep(cache_read(&cache, key, &found.size), free);
    if (!found.data) return false;
    assert_blobs_equal(found, stated_data(entry));
    assert_blobs_equal(checksum_of(found), blob_slice(entry, CHECKSUM_AT, DATA_AT));
    assert_memory_equal(entry.data + DATA_AT + found.size, key, sizeof key);
    return true;
}

static bool read_entry(blob entry)
{
    const blob data = stated_data(entry);
    return find_entry(entry) ||
           (data.data && find_entry(blob_patched(entry, CHECKSUM_AT, checksum_of(data))));
}

const file_reader cache_reader = {"cache", prepare_entries, read_entry};
