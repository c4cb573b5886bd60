// GLSL to SPIR-V, through shaderc.
#pragma once

#include "gpu/spirv.h"

// Starts shaderc's one-time set-up in the background, where it overlaps with opening a device.
void shader_warm_up(void);

// Blocks until that set-up is over.
void shader_await_warm_up(void);

// Fails with ERROR_COMPILE and shaderc's own log, or with ERROR_LIMIT if the code needs what `device` lacks.
bool shader_compile(const char *glsl, const GpuInfo *device, Spirv *spirv, Error *error);
