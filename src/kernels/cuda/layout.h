/* Where a site's words lie on a GPU: [cell][packet][site of the cell][word of the packet]. Packets have
 * 16 bytes, and a smaller last one takes what is left, so that a warp reads whole cache lines. */
#pragma once

#include "kernels/cuda/sweep.h"

enum { PACKET_BYTES = 16 };

INLINE int packet_size(int packet, int site_bytes)
{
    return min((int)PACKET_BYTES, site_bytes - packet * PACKET_BYTES);
}

INLINE unsigned long long packet_offset(unsigned index, int packet, int size, int site_bytes)
{
    return (unsigned long long)(index / CELL_SITES) * (CELL_SITES * site_bytes) + index % CELL_SITES * size +
           packet * (CELL_SITES * PACKET_BYTES);
}

/* The offset of one of a site's bytes. */
INLINE unsigned long long byte_offset(unsigned index, int byte, int site_bytes)
{
    const int packet = byte / PACKET_BYTES;
    return packet_offset(index, packet, packet_size(packet, site_bytes), site_bytes) + byte % PACKET_BYTES;
}
