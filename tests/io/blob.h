/* Strings of bytes, kept until the test ends. None is changed once it is made. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    unsigned char *data;
    size_t size;
} blob;

typedef enum { LITTLE, BIG } endianness;

void put_number(unsigned char *bytes, uint64_t value, int size, endianness order);
uint64_t get_number(const unsigned char *bytes, int size, endianness order);

blob blob_zeros(size_t size);
blob blob_text(const char *text);
blob blob_number(uint64_t value, int size, endianness order);

blob blob_join_all(const blob *parts, size_t count);
#define blob_join(...) blob_join_all((blob[]){__VA_ARGS__}, sizeof((blob[]){__VA_ARGS__}) / sizeof(blob))

blob blob_slice(blob whole, size_t begin, size_t end);
blob blob_patched(blob whole, size_t at, blob patch);

/* These fail the test unless `whole` holds what is sought. */
size_t blob_find(blob whole, blob sought);
blob blob_replaced(blob whole, const char *sought, const char *replacement);

void blob_write(blob content, const char *path);

/* Returns the path of a new file in a folder of its own. */
const char *blob_save(blob content);
blob blob_load(const char *path);

void assert_blobs_equal(blob actual, blob expected);
