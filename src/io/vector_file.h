/* What the files of spinors and of multigrid set-ups share. They are LIME: a header with a version, perhaps
 * the caller's text, the vectors, and a checksum. */
#pragma once

#include "field/field.h"
#include "io/lime.h"

typedef struct {
    const char *name; /* for messages */
    int version;
    const char *root; /* the XML element of the header */
    const char *header_type, *vectors_type;
    const char *text_type; /* null if there is no text; otherwise the checksum covers it and the header too */
} vector_format;

enum { VECTOR_HEADER, VECTOR_DATA, VECTOR_CHECKSUM, VECTOR_TEXT, VECTOR_RECORDS };

typedef struct {
    const vector_format *format;
    comm *comm;
    open_file file;
    lime_record records[VECTOR_RECORDS];
    int dims[4];
    checksum checksum;
    char *text; /* once it has been read: the caller's to free() */
} vector_reader;

/* Reads the version and the extents, which must be `dims` unless that is null. Close it even if this fails.
 */
bool vector_reader_open(vector_reader *reader, const vector_format *format, comm *comm, const char *path,
                        const int *dims);

/* A whole number from the header. */
bool vector_reader_integer(const vector_reader *reader, const char *tag, int least, int most, int *value);

/* Collective. Whether the file has all its records, the size for that shape, and is the same on all ranks. */
bool vector_reader_expect(vector_reader *reader, field_shape shape);

/* Collective. Reads the vectors and any text, and verifies the checksum. */
bool vector_reader_read(vector_reader *reader, field vectors);

/* Collective. After a failure on any rank, puts the path before its message, and is false. */
bool vector_reader_close(vector_reader *reader);

/* Collective, and names the path in a failure. The header has the version, the extents and then `tags`. */
bool vector_file_write(const vector_format *format, const char *path, const char *tags, const char *text,
                       field vectors);
