// compile SOURCE [OPTION...]
// Prints the GLSL of a source's first kernel, for a made-up GPU. With an error, it prints that and fails.
//   after=PASS   the IR as that pass leaves it instead, validated after each pass so far
//   shader       the source is a plain shader; with `linear`, for workgroups that are all in one row
//   signature    some of what the runtime is told instead
//   cpu          for lavapipe in Mesa 22
//   bare         with no optional feature
//   proved       as if the host had proved every claim
//   debug        as for run_debug
//   rehearsal    as for counting its updates
//   combined     by the first strategy that suits arrays of 256 elements
//   emulate, fast_math, reproducible   the kernel options
#include "no_device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *after;
  bool shader, linear, signature, cpu, bare, proved, debug, rehearsal, combined, emulate, fast_math,
      reproducible;
} Options;

static bool read_option(Options *options, const char *word) {
  const struct {
    const char *name;
    bool *is_set;
  } flags[] = {{"signature", &options->signature},
               {"shader", &options->shader},
               {"linear", &options->linear},
               {"bare", &options->bare},
               {"cpu", &options->cpu},
               {"proved", &options->proved},
               {"debug", &options->debug},
               {"rehearsal", &options->rehearsal},
               {"combined", &options->combined},
               {"emulate", &options->emulate},
               {"fast_math", &options->fast_math},
               {"reproducible", &options->reproducible}};
  for (size_t i = 0; i < COUNT_OF(flags); i++)
    if (strcmp(word, flags[i].name) == 0)
      return *flags[i].is_set = true;
  if (strncmp(word, "after=", strlen("after=")) != 0)
    return false;
  options->after = word + strlen("after=");
  return true;
}

static void print_parameter(const Parameter *parameter) {
  if (parameter->obstacle)
    printf("%s: %s\n", parameter->name, parameter->obstacle);
  printf("%s has %u strands%s\n", parameter->name, parameter->gatherable.strands,
         parameter->used.rank_bytes ? ", and ranks" : "");
}

static void print_signature(const Signature *signature) {
  uint32_t claims = 0;
  for (uint32_t i = 0; i < signature->formula.count; i++)
    claims += signature->formula.steps[i].kind >= STEP_INDEXES;
  printf("claims %u\n%s%s", claims, signature->whole_tiles ? "whole_tiles\n" : "",
         signature->crosses_rows ? "crosses_rows\n" : "");
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    print_parameter(&signature->parameters[i]);
}

static Code *generate(Program *program, const GpuInfo *device, const Options *options, Error *error) {
  uint32_t kernel = 0;
  if (options->linear && !arrange_in_a_row(program, false, &kernel, error))
    return NULL;
  const Signature *signature = program_signature(program, kernel);
  Shape shape = shape_for(signature,
                          options->debug       ? PLAN_DEBUG
                          : options->rehearsal ? PLAN_REHEARSAL
                          : options->combined  ? PLAN_COMBINED
                                               : PLAN_PLAIN,
                          1);
  shape.proved = options->proved ? UINT64_MAX : 0;
  if (options->combined)
    combine_in(&shape, signature, device, 256);
  return program_generate(program, kernel, &shape, options->after, error);
}

int main(int count, char **words) {
  Options options = {0};
  bool is_understood = count >= 2;
  for (int i = 2; i < count; i++)
    is_understood &= read_option(&options, words[i]);
  if (!is_understood) {
    fputs("usage: compile SOURCE [OPTION...], with the options of spec/native/compile.c\n", stderr);
    return 2;
  }
  GpuInfo device = made_up_device(options.cpu);
  if (options.bare)
    memset(device.features, 0, sizeof device.features);
  SourceRequest request = {.text = words[1],
                           .size = strlen(words[1]),
                           .includes = INCLUDE_NOTHING,
                           .is_shader = options.shader,
                           .emulate = options.emulate,
                           .fast_math = options.fast_math,
                           .reproducible = options.reproducible};
  TypeTable types = {0};
  Error error;
  Program *program = program_load(&request, &types, &device, &error);
  Code *code = program ? generate(program, &device, &options, &error) : NULL;
  int status = code ? EXIT_SUCCESS : EXIT_FAILURE;
  if (code && options.signature)
    print_signature(program_signature(program, 0));
  else
    fputs(code ? code->text : error.message, stdout);
  free(code);
  program_release(program);
  type_table_free(&types);
  return status;
}
