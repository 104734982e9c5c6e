#include "io/frame.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

unsigned char *frame_extend(frame_part *part, size_t count)
{
    part->size += count;
    return part->bytes + part->size - count;
}

void frame_print(frame_part *part, const char *format, ...)
{
    char *end = (char *)part->bytes + part->size;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(end, sizeof part->bytes - part->size, format, arguments);
    va_end(arguments);
    part->size += strlen(end);
}
