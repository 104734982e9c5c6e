/* Usage: fuzz --reader=NAME CORPUS_FOLDER [libFuzzer's options]
 * The reader's seeds are written into the folder first. Files in its place are only run. */
#include "fuzz/mutation.h"
#include "fuzz/readers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_GROWTH = 64 };

size_t LLVMFuzzerMutate(unsigned char *data, size_t size, size_t capacity);

static const file_reader *reader;

static const file_reader *reader_named(const char *option)
{
    for (int i = 0; i < COUNT(file_readers); i++)
        if (!strcmp(option, kept_text("--reader=%s", file_readers[i]->name))) return file_readers[i];
    print_error("The first argument must be one of these:\n");
    for (int i = 0; i < COUNT(file_readers); i++) print_error("  --reader=%s\n", file_readers[i]->name);
    exit(EXIT_FAILURE);
}

static void release_all(void) { release_since(0); }

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    setenv("CMOCKA_TEST_ABORT", "1", 1); /* so that a failed assertion saves its input */
    reader = reader_named(*argc > 1 ? (*argv)[1] : "");
    use_portable_context();
    const seed_list seeds = reader->prepare();
    assert_that(seeds.count > 0, "this build cannot read %s", reader->name);
    struct stat corpus;
    if (*argc > 2 && !stat((*argv)[2], &corpus) && S_ISDIR(corpus.st_mode))
        for (int i = 0; i < seeds.count; i++)
            blob_write(seeds.files[i], kept_text("%s/seed-%d", (*argv)[2], i));
    return atexit(release_all);
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    const size_t mark = keep_mark();
    reader->read((blob){(unsigned char *)data, size});
    release_since(mark);
    return 0;
}

static blob change_as_guided(blob bytes, uint64_t *state)
{
    if (*state % 4 == 0) return change_at_random(bytes, state);
    const blob room = blob_join(bytes, blob_zeros(MOST_GROWTH));
    return blob_slice(room, 0, LLVMFuzzerMutate(room.data, bytes.size, room.size));
}

size_t LLVMFuzzerCustomMutator(unsigned char *data, size_t size, size_t capacity, unsigned seed)
{
    const size_t mark = keep_mark();
    const blob changed = mutated((blob){data, size}, change_as_guided, &(uint64_t){seed});
    size = changed.size < capacity ? changed.size : capacity;
    memcpy(data, changed.data, size);
    release_since(mark);
    return size;
}
