#include "io/transfer.h"

#include "base/memory.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

/* 2.4 MB of links. It is even, so that no piece parts the two sites that share openQCD's eight links. */
enum { PIECE_SITES = 4096 };

typedef enum { FROM_FILE, TO_FILE } file_direction;

typedef struct {
    file_direction direction;
    const open_file *file;
    const file_description *description;
    const link_order *order;
    gauge *gauge;
    box global, local;
    size_t site_bytes;
    /* One box each: as the file has it, decoded, and in the field's order. */
    unsigned char *bytes;
    double *file_links, *field_links;
    transfer_summary *summary;
} transfer;

#pragma omp declare reduction(combine:checksum : omp_out = checksum_combine(omp_out, omp_in))

static bool move_bytes(const transfer *transfer, const box *part)
{
    const axis_order axes = transfer->order->axes;
    const int64_t run = box_run_length(&transfer->global, part, axes), size = (int64_t)transfer->site_bytes;
    bool moved = true;
    for (int64_t done = 0; moved && done < box_sites(part); done += run) {
        const int64_t offset =
            transfer->description->offset + size * box_index_in_whole(&transfer->global, part, axes, done);
        unsigned char *bytes = transfer->bytes + size * done;
        moved = transfer->direction == FROM_FILE
                    ? file_read(transfer->file, offset, bytes, (size_t)(size * run))
                    : file_write(transfer->file, offset, bytes, (size_t)(size * run));
    }
    return moved;
}

/* Decodes or encodes, and adds to the checksum. */
static void convert_bytes(const transfer *transfer, const box *part)
{
    const file_description *description = transfer->description;
    const int64_t sites = box_sites(part);
    checksum total = {0};
#pragma omp parallel for reduction(combine : total)
    for (int64_t i = 0; i < sites; i++) {
        unsigned char *bytes = transfer->bytes + (size_t)i * transfer->site_bytes;
        if (transfer->direction == FROM_FILE)
            decode_site(description->encoding, bytes, transfer->file_links + i * SITE_REALS);
        else
            encode_site(description->encoding, bytes, transfer->file_links + i * SITE_REALS);
        const int64_t site = box_index_in_whole(&transfer->global, part, transfer->order->axes, i);
        total = checksum_combine(
            total, checksum_of_site(description->checksum_kind, description->encoding, site, bytes));
    }
    transfer->summary->checksum = checksum_combine(transfer->summary->checksum, total);
}

static bool move_field_links(const transfer *transfer, const box *part)
{
    const int64_t run = box_run_length(&transfer->local, part, natural_axes);
    bool moved = true;
    for (int64_t done = 0; moved && done < box_sites(part); done += run) {
        const int64_t first = box_index_in_whole(&transfer->local, part, natural_axes, done);
        double *links = transfer->field_links + done * SITE_REALS;
        moved = transfer->direction == FROM_FILE ? gauge_import_sites(transfer->gauge, first, run, links)
                                                 : gauge_export_sites(transfer->gauge, first, run, links);
    }
    return moved;
}

/* Copies those links of `field_part` whose places are in `file_part`. */
static void reorder(const transfer *transfer, const box *field_part, const box *file_part)
{
    if (!transfer->order->place) return;
    const int64_t sites = box_sites(field_part);
#pragma omp parallel for
    for (int64_t i = 0; i < sites; i++) {
        int x[4];
        box_coordinates(field_part, natural_axes, i, x);
        for (int mu = 0; mu < 4; mu++) {
            const link_place place = transfer->order->place(transfer->global.extent, x, mu);
            const int64_t holder = box_index(file_part, transfer->order->axes, place.x);
            if (holder < 0) continue;
            double *in_field = transfer->field_links + (4 * i + mu) * LINK_REALS;
            double *in_file = transfer->file_links + (4 * holder + place.slot) * LINK_REALS;
            if (transfer->direction == FROM_FILE)
                memcpy(in_field, in_file, LINK_REALS * sizeof(double));
            else
                memcpy(in_file, in_field, LINK_REALS * sizeof(double));
        }
    }
}

/* The boxes that a piece is made from: itself, and the faces that its links reach across, which are ahead
 * of a piece of the field and behind a piece of the file. Returns how many there are. */
static int sources_of(const transfer *transfer, const box *piece, box sources[5])
{
    int count = 0;
    sources[count++] = *piece;
    for (int mu = 0; mu < 4; mu++) {
        const int reach = transfer->order->reach[mu], period = transfer->global.extent[mu];
        if (!reach || piece->extent[mu] == period) continue;
        const int step = transfer->direction == FROM_FILE ? piece->extent[mu] : period - reach;
        box face = *piece;
        face.origin[mu] = (piece->origin[mu] + step) % period;
        face.extent[mu] = reach;
        sources[count++] = face;
    }
    return count;
}

static bool require_finite(const transfer *transfer, const box *part)
{
    const bool narrowing = transfer->direction == TO_FILE && transfer->description->encoding.bits == 32;
    const double largest = narrowing ? FLT_MAX : DBL_MAX;
    const int64_t reals = box_sites(part) * SITE_REALS;
    int64_t sound = 0;
    while (sound < reals && fabs(transfer->field_links[sound]) <= largest) sound++;
    if (sound == reals) return true;
    int x[4];
    box_coordinates(part, natural_axes, sound / SITE_REALS, x);
    return file_failure(transfer->file, "the link in %c at site (%d, %d, %d, %d) is not finite%s",
                        direction_name((int)(sound % SITE_REALS / LINK_REALS)), x[0], x[1], x[2], x[3],
                        narrowing ? " in 32 bits" : "");
}

static void count_negated_links(const transfer *transfer, const box *piece)
{
    if (piece->origin[3] + piece->extent[3] < transfer->global.extent[3]) return;
    const int64_t sites = box_sites(piece);
    for (int64_t i = sites - sites / piece->extent[3]; i < sites; i++)
        transfer->summary->negated_links +=
            cabs(link_determinant(transfer->field_links + (4 * i + 3) * LINK_REALS) + 1) < 1e-3;
}

static bool read_piece(const transfer *transfer, const box *piece, const box *sources, int count)
{
    for (int i = 0; i < count; i++) {
        if (!move_bytes(transfer, &sources[i])) return false;
        convert_bytes(transfer, &sources[i]);
        reorder(transfer, piece, &sources[i]);
    }
    count_negated_links(transfer, piece);
    return require_finite(transfer, piece) && move_field_links(transfer, piece);
}

static bool write_piece(const transfer *transfer, const box *piece, const box *sources, int count)
{
    for (int i = 0; i < count; i++) {
        if (!move_field_links(transfer, &sources[i]) || !require_finite(transfer, &sources[i])) return false;
        reorder(transfer, &sources[i], piece);
    }
    convert_bytes(transfer, piece);
    return move_bytes(transfer, piece);
}

static bool move_pieces(const transfer *transfer, const box *first)
{
    const bool reading = transfer->direction == FROM_FILE;
    box piece = *first, sources[5];
    int64_t done = 0;
    do {
        const int count = sources_of(transfer, &piece, sources);
        if (!(reading ? read_piece : write_piece)(transfer, &piece, sources, count)) return false;
        done += box_sites(&piece);
    } while (report_progress(transfer->file->report, reading ? "reading links" : "writing links",
                             (double)done / (double)box_sites(&transfer->local)) &&
             box_next_piece(&transfer->local, first, &piece));
    return report_ok(transfer->file->report);
}

static bool move_with_buffers(transfer *transfer)
{
    report *report = transfer->file->report;
    const box first = box_first_piece(&transfer->local, transfer->order->growth, PIECE_SITES);
    const size_t sites = (size_t)box_sites(&first), copies = transfer->order->place ? 2 : 1;
    const char *purpose = "a piece of a gauge file";
    transfer->bytes = host_allocate(report, sites, transfer->site_bytes, purpose);
    transfer->file_links = host_allocate(report, copies * sites, SITE_REALS * sizeof(double), purpose);
    if (transfer->bytes && transfer->file_links) {
        transfer->field_links = transfer->file_links + (copies - 1) * sites * SITE_REALS;
        move_pieces(transfer, &first);
    }
    free(transfer->bytes);
    free(transfer->file_links);
    return report_ok(report);
}

static bool move_links(file_direction direction, const open_file *file, const file_description *description,
                       gauge *gauge, transfer_summary *summary)
{
    const link_order natural = {.axes = natural_axes, .growth = natural_axes};
    transfer transfer = {.direction = direction,
                         .file = file,
                         .description = description,
                         .order = description->order ? description->order : &natural,
                         .gauge = gauge,
                         .site_bytes = encoded_site_bytes(description->encoding),
                         .summary = summary};
    const lattice *lattice = gauge_lattice(gauge);
    memcpy(transfer.global.extent, lattice->global, sizeof lattice->global);
    memcpy(transfer.local.origin, lattice->origin, sizeof lattice->origin);
    memcpy(transfer.local.extent, lattice->extent, sizeof lattice->extent);
    *summary = (transfer_summary){0};
    return move_with_buffers(&transfer);
}

bool transfer_from_file(const open_file *file, const file_description *description, gauge *gauge,
                        transfer_summary *summary)
{
    return move_links(FROM_FILE, file, description, gauge, summary);
}

bool transfer_to_file(const open_file *file, const file_description *description, gauge *gauge,
                      transfer_summary *summary)
{
    return move_links(TO_FILE, file, description, gauge, summary);
}
