#include "comm/comm.h"

#include <limits.h>
#include <mpi.h>
#include <string.h>
#include <sys/param.h>

_Static_assert(sizeof(MPI_File) == sizeof(comm_file *), "a comm_file pointer is an MPI_File");

/* Open MPI 4 builds names from the path in buffers of 256 bytes, and does not check their length. */
enum { LONGEST_PATH = 200 };

/* To MPI, what comes before a colon is the name of a file system. */
static bool suits_mpi(const char *path) { return strlen(path) <= LONGEST_PATH && !strchr(path, ':'); }

comm_file *comm_file_open(const comm *comm, const char *path, bool for_writing)
{
    MPI_File file;
    const int mode = for_writing ? MPI_MODE_WRONLY : MPI_MODE_RDONLY;
    if (comm->size == 1 || !suits_mpi(path) ||
        MPI_File_open(MPI_COMM_SELF, path, mode, MPI_INFO_NULL, &file) != MPI_SUCCESS)
        return NULL;
    MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
    return (comm_file *)file;
}

static int within_int(size_t count) { return (int)MIN(count, INT_MAX); }

static size_t bytes_moved(int result, const MPI_Status *status)
{
    int count = 0;
    if (result == MPI_SUCCESS) MPI_Get_count(status, MPI_BYTE, &count);
    return count > 0 ? (size_t)count : 0;
}

size_t comm_file_read(comm_file *file, int64_t offset, void *bytes, size_t count)
{
    MPI_Status status;
    const int result = MPI_File_read_at((MPI_File)file, offset, bytes, within_int(count), MPI_BYTE, &status);
    return bytes_moved(result, &status);
}

size_t comm_file_write(comm_file *file, int64_t offset, const void *bytes, size_t count)
{
    MPI_Status status;
    const int result = MPI_File_write_at((MPI_File)file, offset, bytes, within_int(count), MPI_BYTE, &status);
    return bytes_moved(result, &status);
}

bool comm_file_close(comm_file *file)
{
    MPI_File handle = (MPI_File)file;
    return MPI_File_close(&handle) == MPI_SUCCESS;
}
