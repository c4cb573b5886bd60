// What enki reads from a compiled shader, and what it adds.
#pragma once

#include "gpu/device.h"

#include <stddef.h>

typedef struct {
  uint32_t *words; // the owner frees them
  size_t count;
} Spirv;

// Fails with ERROR_LIMIT if the code needs a feature that `device` lacks.
bool spirv_check_features(const Spirv *spirv, const GpuInfo *device, Error *error);

bool spirv_uses_subgroups(const Spirv *spirv);

// The workgroup's extent along x.
uint32_t spirv_threads(const Spirv *spirv);

// Forbids the driver to fuse or to rearrange any arithmetic on floats. GLSL's `precise` says the same, but
// shaderc can run out of memory following it through a struct. Returns false if the host has no memory.
bool spirv_keep_arithmetic(Spirv *spirv);

// What a driver does with floats only if a shader asks.
typedef struct {
  bool keeps_specials; // NaN, infinities and signed zeros
  bool defines_halves; // it has all these modes for them
  // From 16 bits up to these, floats keep subnormals; and round to the nearest even. 0 if none do.
  uint32_t widest_subnormal, widest_rounded;
} FloatModes;

// Asks for those. Returns false if the host has no memory.
bool spirv_keep_floats(Spirv *spirv, FloatModes modes);
