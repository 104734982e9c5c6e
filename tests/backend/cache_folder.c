#include "cache_folder.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

trefoil_context_options with_empty_cache(void)
{
    trefoil_context_options options = backend_options();
    options.cache = kept_folder();
    return options;
}

static void release_paths(void *paths) { globfree(paths); }

static struct stat file_status(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status;
}

void for_each_cache_file(const char *folder, void (*action)(const char *path))
{
    glob_t *paths = keep(kept_memory(1, sizeof *paths), release_paths);
    const char *pattern = kept_text("%s/*", folder);
    assert_that(!glob(pattern, 0, NULL, paths), "nothing was saved in %s", folder);
    do pattern = kept_text("%s/*", pattern);
    while (!glob(pattern, GLOB_APPEND, NULL, paths));
    for (size_t p = 0; p < paths->gl_pathc; p++)
        if (S_ISREG(file_status(paths->gl_pathv[p]).st_mode)) action(paths->gl_pathv[p]);
}

void truncate_file(const char *path) { assert_int_equal(truncate(path, file_status(path).st_size / 2), 0); }

void flip_a_bit(const char *path)
{
    long middle = file_status(path).st_size / 2;
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    assert_int_equal(fseek(file, middle, SEEK_SET), 0);
    int flipped = fgetc(file) ^ 1;
    assert_int_equal(fseek(file, middle, SEEK_SET), 0);
    assert_int_equal(fputc(flipped, file), flipped);
    assert_int_equal(fclose(file), 0);
}

void write_foreign_text(const char *path)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs("Some other program once kept its own notes under this name.\n", file) >= 0);
    assert_int_equal(fclose(file), 0);
}
