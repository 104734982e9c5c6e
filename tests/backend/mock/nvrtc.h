/* A library that has NVRTC's names and compiles nothing. */
#pragma once

#define MOCK_NVRTC_LIBRARY "libmock_nvrtc.so"

void mock_nvrtc_set_version(int major, int minor);
