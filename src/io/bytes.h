/* Numbers in a given byte order, at any alignment. */
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>

typedef enum { ORDER_LITTLE_ENDIAN, ORDER_BIG_ENDIAN } byte_order;

static inline uint32_t decode_uint32(const unsigned char *bytes, byte_order order)
{
    uint32_t stored;
    memcpy(&stored, bytes, sizeof stored);
    return order == ORDER_BIG_ENDIAN ? be32toh(stored) : le32toh(stored);
}

static inline uint64_t decode_uint64(const unsigned char *bytes, byte_order order)
{
    uint64_t stored;
    memcpy(&stored, bytes, sizeof stored);
    return order == ORDER_BIG_ENDIAN ? be64toh(stored) : le64toh(stored);
}

static inline void encode_uint32(unsigned char *bytes, byte_order order, uint32_t value)
{
    const uint32_t stored = order == ORDER_BIG_ENDIAN ? htobe32(value) : htole32(value);
    memcpy(bytes, &stored, sizeof stored);
}

static inline void encode_uint64(unsigned char *bytes, byte_order order, uint64_t value)
{
    const uint64_t stored = order == ORDER_BIG_ENDIAN ? htobe64(value) : htole64(value);
    memcpy(bytes, &stored, sizeof stored);
}

typedef union {
    uint32_t bits;
    float value;
} float_bits;

typedef union {
    uint64_t bits;
    double value;
} double_bits;

static inline float decode_float(const unsigned char *bytes, byte_order order)
{
    return (float_bits){.bits = decode_uint32(bytes, order)}.value;
}

static inline double decode_double(const unsigned char *bytes, byte_order order)
{
    return (double_bits){.bits = decode_uint64(bytes, order)}.value;
}

static inline void encode_float(unsigned char *bytes, byte_order order, float value)
{
    encode_uint32(bytes, order, (float_bits){.value = value}.bits);
}

static inline void encode_double(unsigned char *bytes, byte_order order, double value)
{
    encode_uint64(bytes, order, (double_bits){.value = value}.bits);
}
