#include "gpu/shader.h"

#include "base/numbers.h"

#include <pthread.h>
#include <shaderc/shaderc.h>
#include <stdlib.h>
#include <string.h>

// glslang recurses once for each term of an expression, and the caller's stack may be small.
#define COMPILER_STACK (64 * MIB)

// One compiler serves the process and is never released: its symbol tables take 60 ms to build, and are
// global.
static shaderc_compiler_t compiler;
static pthread_once_t compiler_once = PTHREAD_ONCE_INIT;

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
  pthread_once(&compiler_once, create_compiler);
}

static void *run_warm_up(void *unused) {
  shader_await_warm_up();
  return unused;
}

void shader_warm_up(void) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, run_warm_up, NULL) == 0)
    pthread_detach(thread);
}

static void run_on_large_stack(Job *job) {
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) != 0)
    return;
  pthread_attr_setstacksize(&attributes, COMPILER_STACK);
  if (pthread_create(&thread, &attributes, run_job, job) == 0)
    pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
}

// SPIR-V's numbers for the capabilities that need an optional feature.
static const struct {
  uint32_t capability;
  Feature feature;
} NEEDS[] = {
    {10, FEATURE_FLOAT64},
    {12, FEATURE_INT64_ATOMICS},
    {22, FEATURE_INT16},
    {39, FEATURE_INT8},
    {62, FEATURE_SUBGROUP_VOTE},
    {63, FEATURE_SUBGROUP_ARITHMETIC},
    {64, FEATURE_SUBGROUP_BALLOT},
    {65, FEATURE_SUBGROUP_SHUFFLE},
    {66, FEATURE_SUBGROUP_SHUFFLE_RELATIVE},
    {67, FEATURE_SUBGROUP_CLUSTERED},
    {68, FEATURE_SUBGROUP_QUAD},
    {4433, FEATURE_INT16},
    {4448, FEATURE_INT8},
};

static bool check_capabilities(const uint32_t *words, size_t count, const GpuInfo *device, Error *error) {
  enum { HEADER_WORDS = 5, OP_CAPABILITY = 2 << 16 | 17 };
  for (size_t at = HEADER_WORDS; at + 1 < count && words[at] == OP_CAPABILITY; at += 2)
    for (size_t i = 0; i < COUNT_OF(NEEDS); i++)
      if (NEEDS[i].capability == words[at + 1] && !device->features[NEEDS[i].feature])
        return FAIL(error, ERROR_LIMIT, "this kernel needs %s, which %s lacks",
                    FEATURE_NAMES[NEEDS[i].feature], device->name);
  return true;
}

static bool take_result(shaderc_compilation_result_t result, const GpuInfo *device, Spirv *spirv,
                        Error *error) {
  if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success)
    return FAIL(error, ERROR_COMPILE, "%s", shaderc_result_get_error_message(result));
  size_t size = shaderc_result_get_length(result);
  const uint32_t *words = (const uint32_t *)(const void *)shaderc_result_get_bytes(result);
  if (!check_capabilities(words, size / sizeof *words, device, error))
    return false;
  *spirv = (Spirv){malloc(size), size / sizeof *words};
  if (!spirv->words)
    return FAIL_HOST_MEMORY(error);
  memcpy(spirv->words, words, size);
  return true;
}

bool shader_compile(const char *glsl, const GpuInfo *device, Spirv *spirv, Error *error) {
  shader_await_warm_up();
  Job job = {.glsl = glsl};
  if (compiler)
    run_on_large_stack(&job);
  if (!job.result)
    return FAIL_HOST_MEMORY(error);
  bool compiled = take_result(job.result, device, spirv, error);
  shaderc_result_release(job.result);
  return compiled;
}
