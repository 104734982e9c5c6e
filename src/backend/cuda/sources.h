/* The files under kernels/, which the build embeds for NVRTC. */
#pragma once

extern const int kernel_source_count;
extern const char *const kernel_source_names[], *const kernel_source_texts[];

/* Changes with any of them. */
extern const char kernel_source_digest[];
