#include "io/checksum.h"

#include <inttypes.h>
#include <zlib.h>

static uint32_t rotate_left(uint32_t word, unsigned count) { return word << count | word >> (-count & 31); }

static checksum rotated(uint32_t word, uint64_t index)
{
    return (checksum){rotate_left(word, (unsigned)(index % 29)), rotate_left(word, (unsigned)(index % 31)),
                      0};
}

static checksum milc_term(byte_order order, uint64_t site, const unsigned char *bytes)
{
    checksum total = {0};
    for (size_t i = 0; i < SITE_REALS; i++)
        total = checksum_combine(total, rotated(decode_uint32(bytes + 4 * i, order), site * SITE_REALS + i));
    return total;
}

static checksum nersc_term(byte_order order, const unsigned char *bytes, size_t count)
{
    checksum total = {0};
    for (size_t at = 0; at < count; at += 4) total.sum += decode_uint32(bytes + at, order);
    return total;
}

checksum checksum_of_site(checksum_kind kind, link_encoding encoding, int64_t site,
                          const unsigned char *bytes)
{
    const size_t count = encoded_site_bytes(encoding);
    switch (kind) {
    case CHECKSUM_MILC: return milc_term(encoding.order, (uint64_t)site, bytes);
    case CHECKSUM_NERSC: return nersc_term(encoding.order, bytes, count);
    case CHECKSUM_SCIDAC: return rotated((uint32_t)crc32_z(0, bytes, count), (uint64_t)site);
    default: return (checksum){0};
    }
}

short_text checksum_text(checksum_kind kind, checksum value)
{
    if (kind == CHECKSUM_NERSC) return text_print("%08" PRIx32, value.sum);
    return text_print("%08" PRIx32 " %08" PRIx32, value.xor29, value.xor31);
}
