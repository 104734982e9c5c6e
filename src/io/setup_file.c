#include "io/setup_file.h"

#include "io/vector_file.h"

static const vector_format format = {.name = "multigrid set-up",
                                     .version = 1,
                                     .root = "trefoilMultigrid",
                                     .header_type = "trefoil-multigrid-format",
                                     .vectors_type = "trefoil-multigrid-vectors"};

static bool parse_vector_count(const vector_reader *reader, int *count)
{
    return vector_reader_integer(reader, "vectors", 4, TREFOIL_MAX_NULL_VECTORS, count) &&
           (*count % 4 == 0 ||
            lime_bad_tag(&reader->file, &reader->records[VECTOR_HEADER], "vectors", "a multiple of 4"));
}

field setup_file_read(domain *domain, const char *path)
{
    vector_reader reader;
    field_shape shape = reshaped(spinor_shape(4, 1), STORAGE_HALF, PARITY_EVEN, 0);
    field vectors = {0};
    if (vector_reader_open(&reader, &format, domain->device->comm, path, domain->lattice.global) &&
        parse_vector_count(&reader, &shape.columns) && vector_reader_expect(&reader, shape)) {
        vectors = field_create(domain, shape, "near-null vectors");
        vector_reader_read(&reader, vectors);
    }
    if (!vector_reader_close(&reader)) field_release(&vectors);
    return vectors;
}

bool setup_file_write(field vectors, const char *path)
{
    return vector_file_write(&format, path, text_print("<vectors>%d</vectors>", vectors.shape.columns).text,
                             NULL, vectors);
}
