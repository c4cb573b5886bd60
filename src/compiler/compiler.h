// The kernel compiler: a pure function of a source, options, a device's description and a shape. It needs no
// Lua state and no device.
#pragma once

#include "compiler/source.h"
#include "gpu/device.h"
#include "model/shape.h"

// A source that has been parsed and checked, with the signature of each kernel.
typedef struct Program Program;

// Fails unless the source has a kernel, and the device can run them all. The types of parameters are added to
// `types`, which holds the request's structs. It and `device` must outlive the program.
Program *program_load(const SourceRequest *request, TypeTable *types, const GpuInfo *device, Error *error);

// A program starts with one reference. Its signatures last as long as it does. NULL is ignored.
void program_retain(Program *program);
void program_release(Program *program);

bool program_is_builtin(const Program *program);
uint32_t program_kernel_count(const Program *program);
const Signature *program_signature(const Program *program, uint32_t kernel);
// Where it is declared, as messages show that.
const char *program_place(const Program *program, uint32_t kernel);

// Of a plain shader.
const Interface *program_interface(const Program *program);

// Finds the number of the kernel that a shader is under this arrangement, and adds that kernel if it is new.
bool program_arrange(Program *program, const Arrangement *arrangement, uint32_t *kernel, Error *error);

// One block of memory, for `free`.
typedef struct {
  const char *text;
  bool is_exact; // the driver may neither fuse nor rearrange its arithmetic
  uint32_t site_count;
  Site sites[]; // numbered from 1
} Code;

// The GLSL of one kernel in one shape. If `dump_after` names a pass, the text is instead the IR as that pass
// leaves it.
Code *program_generate(const Program *program, uint32_t kernel, const Shape *shape, const char *dump_after,
                       Error *error);

// The structs that a source declares, in order, added to `types`. The list ends with NULL, and is for `free`.
// Fails if there is none.
const Type **compiler_read_structs(const SourceRequest *request, TypeTable *types, Error *error);
