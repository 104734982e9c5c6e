# The reference LAPACK and BLAS are linked into the library. Tuned ones start threads of their own, and their
# last bits change with the number of those. The matrices are small, so the reference is fast enough.

find_library(LAPACKE_ARCHIVE liblapacke.a REQUIRED)
find_library(LAPACK_ARCHIVE liblapack.a PATH_SUFFIXES lapack REQUIRED)
find_library(BLAS_ARCHIVE libblas.a PATH_SUFFIXES blas REQUIRED)
find_library(FORTRAN_RUNTIME libgfortran.so.5 REQUIRED)
set(lapack_archives ${LAPACKE_ARCHIVE} ${LAPACK_ARCHIVE} ${BLAS_ARCHIVE})
