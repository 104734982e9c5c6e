#include "blob.h"

#include "support/harness.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

void put_number(unsigned char *bytes, uint64_t value, int size, endianness order)
{
    for (int i = 0; i < size; i++) bytes[order == BIG ? size - 1 - i : i] = (unsigned char)(value >> 8 * i);
}

uint64_t get_number(const unsigned char *bytes, int size, endianness order)
{
    uint64_t value = 0;
    for (int i = 0; i < size; i++) value = value << 8 | bytes[order == BIG ? i : size - 1 - i];
    return value;
}

blob blob_zeros(size_t size) { return (blob){kept_memory(size + 1, 1), size}; }

blob blob_text(const char *text) { return (blob){(unsigned char *)kept_text("%s", text), strlen(text)}; }

blob blob_number(uint64_t value, int size, endianness order)
{
    blob number = blob_zeros((size_t)size);
    put_number(number.data, value, size, order);
    return number;
}

blob blob_join_all(const blob *parts, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += parts[i].size;
    blob whole = blob_zeros(size);
    for (size_t i = 0, at = 0; i < count; at += parts[i++].size)
        memcpy(whole.data + at, parts[i].data, parts[i].size);
    return whole;
}

blob blob_slice(blob whole, size_t begin, size_t end)
{
    assert_true(begin <= end && end <= whole.size);
    return (blob){whole.data + begin, end - begin};
}

static blob spliced(blob whole, size_t at, size_t removed, blob inserted)
{
    return blob_join(blob_slice(whole, 0, at), inserted, blob_slice(whole, at + removed, whole.size));
}

blob blob_patched(blob whole, size_t at, blob patch) { return spliced(whole, at, patch.size, patch); }

size_t blob_find(blob whole, blob sought)
{
    const unsigned char *found = memmem(whole.data, whole.size, sought.data, sought.size);
    assert_that(found, "the file lacks '%.*s'", (int)(sought.size < 80 ? sought.size : 80),
                (char *)sought.data);
    return (size_t)(found - whole.data);
}

blob blob_replaced(blob whole, const char *sought, const char *replacement)
{
    return spliced(whole, blob_find(whole, blob_text(sought)), strlen(sought), blob_text(replacement));
}

void blob_write(blob content, const char *path)
{
    FILE *file = fopen(path, "wb");
    assert_that(file, "cannot create %s", path);
    assert_int_equal(fwrite(content.data, 1, content.size, file), content.size);
    assert_int_equal(fclose(file), 0);
}

const char *blob_save(blob content)
{
    const char *path = kept_text("%s/links", kept_folder());
    blob_write(content, path);
    return path;
}

blob blob_load(const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    assert_that(file && !stat(path, &status), "cannot open %s", path);
    blob content = blob_zeros((size_t)status.st_size);
    assert_int_equal(fread(content.data, 1, content.size, file), content.size);
    assert_int_equal(fclose(file), 0);
    return content;
}

void assert_blobs_equal(blob actual, blob expected)
{
    assert_int_equal(actual.size, expected.size);
    for (size_t i = 0; i < actual.size; i++)
        assert_that(actual.data[i] == expected.data[i], "byte %zu differs", i);
}
