#include "io/format.h"

static const file_format *const formats[] = {
    [TREFOIL_FORMAT_ILDG] = &ildg_format,     [TREFOIL_FORMAT_MILC] = &milc_format,
    [TREFOIL_FORMAT_NERSC] = &nersc_format,   [TREFOIL_FORMAT_OPENQCD] = &openqcd_format,
    [TREFOIL_FORMAT_SCIDAC] = &scidac_format, [TREFOIL_FORMAT_DDALPHAAMG] = &ddalphaamg_format,
};

enum { FORMAT_COUNT = sizeof formats / sizeof formats[0] };

const file_format *format_by_number(trefoil_format number)
{
    return (unsigned)number < FORMAT_COUNT ? formats[number] : NULL;
}

const file_format *format_of_file(const open_file *file)
{
    unsigned char signature[SIGNATURE_BYTES] = {0};
    if (!file_read(file, 0, signature, file->size < SIGNATURE_BYTES ? (size_t)file->size : SIGNATURE_BYTES))
        return NULL;
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (formats[i]->recognises && formats[i]->recognises(signature)) return formats[i];
    if (file->size == 0)
        file_failure(file, "the file is empty");
    else
        file_failure(file,
                     "not a gauge file in a known format (ILDG, SciDAC, MILC, NERSC, openQCD, DDalphaAMG)");
    return NULL;
}
