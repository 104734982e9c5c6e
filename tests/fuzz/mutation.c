#include "mutation.h"

#include "reference/random.h"
#include "support/harness.h"

#include <string.h>

enum { LIME_MAGIC = 0x456789ab, LIME_LENGTH_AT = 8, LIME_HEADER_BYTES = 144, MOST_RECORDS = 16 };

static const uint64_t hard_numbers[] = {0,          1,          2,          3,
                                        4,          8192,       0x7f7fffff, 0x7f800000,
                                        0x7fffffff, 0x80000000, 0xffffffff, 0x7fefffffffffffff,
                                        INT64_MAX,  UINT64_MAX};

static const char *const hard_words[] = {"",
                                         "0",
                                         "1",
                                         "2",
                                         "4",
                                         "-2",
                                         "64",
                                         "8192",
                                         "16384",
                                         "2147483648",
                                         "1e308",
                                         "1e999",
                                         "nan",
                                         "null",
                                         "[]",
                                         "{}",
                                         "[[",
                                         "\"",
                                         "\\n",
                                         "\\u0000",
                                         "/",
                                         ".",
                                         "%s%n",
                                         "<",
                                         "\n",
                                         "\xff",
                                         "F",
                                         "half",
                                         "double",
                                         "both",
                                         "parameters",
                                         "first",
                                         "IEEE32LITTLE",
                                         "4D_SU3_GAUGE",
                                         "99999999999999999999"};

static size_t below(size_t limit, uint64_t *state)
{
    return (size_t)((creal(reference_random(state)) + 1) / 2 * (double)limit);
}

static size_t at_most(size_t value, size_t limit) { return value < limit ? value : limit; }

/* Removes no more than there is. */
static blob spliced(blob bytes, size_t at, size_t removed, blob inserted)
{
    return blob_join(blob_slice(bytes, 0, at), inserted,
                     blob_slice(bytes, at_most(at + removed, bytes.size), bytes.size));
}

static bool is_in_word(unsigned char byte)
{
    return byte > ' ' && byte <= '~' && !strchr("<>[]{}\",:=/", byte);
}

static blob with_other_word(blob bytes, size_t at, uint64_t *state)
{
    size_t end = at;
    while (at > 0 && is_in_word(bytes.data[at - 1])) at--;
    while (end < bytes.size && is_in_word(bytes.data[end])) end++;
    return spliced(bytes, at, end - at, blob_text(hard_words[below(COUNT(hard_words), state)]));
}

static blob with_other_number(blob bytes, size_t at, uint64_t *state)
{
    const size_t size = below(2, state) ? 4 : 8;
    const uint64_t number = hard_numbers[below(COUNT(hard_numbers), state)];
    return spliced(bytes, at / size * size, size,
                   blob_number(number, (int)size, below(2, state) ? BIG : LITTLE));
}

blob change_at_random(blob bytes, uint64_t *state)
{
    if (bytes.size == 0) return with_other_word(bytes, 0, state);
    const size_t at = below(bytes.size, state), span = at_most(1 + below(32, state), bytes.size - at);
    switch (below(10, state)) {
    case 0: return blob_slice(bytes, 0, at);
    case 1: return spliced(bytes, at, span, blob_zeros(0));
    case 2: return spliced(bytes, below(bytes.size, state), 0, blob_slice(bytes, at, at + span));
    case 3:
    case 4: return spliced(bytes, at, 1, blob_number(bytes.data[at] ^ 1U << below(8, state), 1, BIG));
    case 5:
    case 6: return with_other_number(bytes, at, state);
    default: return with_other_word(bytes, at, state);
    }
}

static size_t padded(size_t size) { return (size + 7) / 8 * 8; }

static size_t record_length(blob file, size_t at)
{
    return get_number(file.data + at + LIME_LENGTH_AT, 8, BIG);
}

/* Of the whole LIME records with which the file begins. */
static size_t find_records(blob file, size_t starts[MOST_RECORDS])
{
    size_t count = 0;
    for (size_t at = 0; count < MOST_RECORDS && at + LIME_HEADER_BYTES <= file.size &&
                        get_number(file.data + at, 4, BIG) == LIME_MAGIC &&
                        record_length(file, at) <= file.size - at - LIME_HEADER_BYTES;
         at += LIME_HEADER_BYTES + padded(record_length(file, at)))
        starts[count++] = at;
    return count;
}

static blob with_changed_record(blob file, size_t start, blob_change *change, uint64_t *state)
{
    const size_t at = start + LIME_HEADER_BYTES, length = record_length(file, start);
    if (below(8, state) == 0) return spliced(file, start, LIME_HEADER_BYTES + padded(length), blob_zeros(0));
    const blob payload = change(blob_slice(file, at, at + length), state);
    file = blob_patched(file, start + LIME_LENGTH_AT, blob_number(payload.size, 8, BIG));
    return spliced(file, at, padded(length),
                   blob_join(payload, blob_zeros(padded(payload.size) - payload.size)));
}

blob mutated(blob file, blob_change *change, uint64_t *state)
{
    size_t starts[MOST_RECORDS];
    const size_t records = find_records(file, starts);
    if (records && below(4, state))
        return with_changed_record(file, starts[below(records, state)], change, state);
    const size_t head = below(3, state) ? at_most((size_t)32 << below(5, state), file.size) : file.size;
    return spliced(file, 0, head, change(blob_slice(file, 0, head), state));
}
