/* Each of the library's file readers, as something to throw bytes at. They use test_context(). */
#pragma once

#include "io/blob.h"
#include "support/harness.h"

enum { MOST_SEEDS = 5 };

typedef struct {
    blob files[MOST_SEEDS];
    int count;
} seed_list;

typedef struct {
    const char *name;
    /* Has the library write sound files, and keeps whatever `read` needs. */
    seed_list (*prepare)(void);
    /* Asserts that the bytes are read or refused as the interface promises, both as they are and with their
     * checksums out of the way. Returns whether they were taken in either form. */
    bool (*read)(blob file);
} file_reader;

extern const file_reader ildg_reader, milc_reader, nersc_reader, openqcd_reader;
extern const file_reader setup_reader, spinor_reader;
extern const file_reader results_reader, journal_reader;
extern const file_reader cache_reader;

static const file_reader *const file_readers[] = {&ildg_reader,    &milc_reader,    &nersc_reader,
                                                  &openqcd_reader, &setup_reader,   &spinor_reader,
                                                  &results_reader, &journal_reader, &cache_reader};
