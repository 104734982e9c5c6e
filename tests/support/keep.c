#include "support/keep.h"

#include "support/checks.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_KEPT = 1 << 14, MOST_OPEN_FOLDERS = 8 };

static struct {
    void *object;
    void (*release)(void *object);
} kept[MOST_KEPT];
static size_t kept_count;

void *keep(void *object, void (*release)(void *object))
{
    assert_that(kept_count < MOST_KEPT, "the test keeps too much: use release_since()");
    kept[kept_count].object = object;
    kept[kept_count++].release = release;
    return object;
}

size_t keep_mark(void) { return kept_count; }

void release_since(size_t mark)
{
    while (kept_count > mark) {
        kept_count--;
        kept[kept_count].release(kept[kept_count].object);
    }
}

void *kept_memory(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    assert_that(memory, "no memory for %zu elements of %zu bytes", count, size);
    return keep(memory, free);
}

char *kept_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_that(length >= 0, "no memory for a text");
    return keep(text, free);
}

static int unlock_entry(const char *path, __attribute__((unused)) const struct stat *status, int kind,
                        __attribute__((unused)) struct FTW *place)
{
    return kind == FTW_D ? chmod(path, S_IRWXU) : 0;
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *place)
{
    return remove(path);
}

static void remove_folder(void *path)
{
    nftw(path, unlock_entry, MOST_OPEN_FOLDERS, FTW_PHYS);
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *kept_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *path = kept_text("%s/trefoil-test-XXXXXX", parent ? parent : "/tmp");
    assert_that(mkdtemp(path), "cannot make the folder %s", path);
    return keep(path, remove_folder);
}
