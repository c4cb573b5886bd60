#include "gpu/shader.h"

#include "os/thread.h"

#include <shaderc/shaderc.h>
#include <stdlib.h>
#include <string.h>

// One compiler serves the process and is never released: its symbol tables take 60 ms to build, and are
// global.
static shaderc_compiler_t compiler;
static Once compiler_once = NOT_YET;

typedef struct {
  const char *glsl;
  shaderc_compilation_result_t result;
} Job;

static void *run_job(void *data) {
  Job *job = data;
  shaderc_compile_options_t options = shaderc_compile_options_initialize();
  if (!options)
    return NULL;
  shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  shaderc_compile_options_set_suppress_warnings(options);
  job->result = shaderc_compile_into_spv(compiler, job->glsl, strlen(job->glsl), shaderc_compute_shader,
                                         "glsl", "main", options);
  shaderc_compile_options_release(options);
  return NULL;
}

static void create_compiler(void) {
  compiler = shaderc_compiler_initialize();
  Job first = {.glsl = "#version 460\nvoid main() {}"};
  if (compiler)
    run_job(&first);
  shaderc_result_release(first.result);
}

void shader_await_warm_up(void) {
  run_once(&compiler_once, create_compiler);
}

static void *run_warm_up(void *unused) {
  shader_await_warm_up();
  return unused;
}

void shader_warm_up(void) {
  start_detached_thread(run_warm_up, NULL);
}

static bool take_result(shaderc_compilation_result_t result, const GpuInfo *device, Spirv *spirv,
                        Error *error) {
  if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success)
    return FAIL(error, ERROR_COMPILE, "%s", shaderc_result_get_error_message(result));
  size_t size = shaderc_result_get_length(result);
  *spirv = (Spirv){malloc(size), size / sizeof *spirv->words};
  if (!spirv->words)
    return FAIL_HOST_MEMORY(error);
  memcpy(spirv->words, shaderc_result_get_bytes(result), size);
  if (spirv_check_features(spirv, device, error))
    return true;
  free(spirv->words);
  return false;
}

bool shader_compile(const char *glsl, const GpuInfo *device, Spirv *spirv, Error *error) {
  shader_await_warm_up();
  Job job = {.glsl = glsl};
  if (compiler) // glslang recurses once for each term of an expression
    run_on_large_stack(run_job, &job);
  if (!job.result)
    return FAIL_HOST_MEMORY(error);
  bool compiled = take_result(job.result, device, spirv, error);
  shaderc_result_release(job.result);
  return compiled;
}
