#include "nvrtc.h"

static int version[2];

void mock_nvrtc_set_version(int major, int minor)
{
    version[0] = major;
    version[1] = minor;
}

int nvrtcVersion(int *major, int *minor);
int nvrtcVersion(int *major, int *minor)
{
    *major = version[0];
    *minor = version[1];
    return 0;
}

/* These are looked up, and never called. */
char nvrtcCreateProgram, nvrtcCompileProgram, nvrtcDestroyProgram, nvrtcGetProgramLogSize, nvrtcGetProgramLog,
    nvrtcGetCUBINSize, nvrtcGetCUBIN;
