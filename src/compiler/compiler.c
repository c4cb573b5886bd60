// A program keeps only its syntax and its signatures. Each shape is compiled from the syntax, in an arena of
// its own.
#include "compiler/compiler.h"

#include "compiler/check/check.h"
#include "compiler/front/front.h"
#include "compiler/lower/lower.h"
#include "compiler/pipeline.h"

#include <stdlib.h>

struct Program {
  uint32_t references;
  Compilation source;
  TypeTable *types;
  const GpuInfo *device;
  SourceRequest options; // with none of the request's pointers
  Declarations *declarations;
  NodeList kernels;
  Signature *signatures;
};

typedef struct {
  const Program *program;
  uint32_t kernel;
  const Shape *shape;
  const char *dump_after;
  bool is_loading;
  Unit unit;
  const char *text;
} Job;

static void compile_kernel(Compilation *c, void *data) {
  Job *job = data;
  const Program *program = job->program;
  job->unit = (Unit){.c = c,
                     .device = program->device,
                     .options = &program->options,
                     .shape = job->shape,
                     .is_exact = !program->options.fast_math};
  lower_kernel(&job->unit,
               check_kernel(c, program->declarations, program->kernels.items[job->kernel], job->is_loading));
  if (job->is_loading) {
    Shape *shape = NEW(c, Shape);
    *shape = simple_shape(job->unit.signature, PLAN_PLAIN);
    job->unit.shape = shape;
  }
  job->text = run_passes(&job->unit, job->dump_after);
}

static const char *keep_text(Compilation *c, const char *text) {
  return text ? format(c, "%s", text) : NULL;
}

static void keep_signature(Compilation *c, Program *program, const Job *job) {
  Signature *signature = &program->signatures[job->kernel];
  *signature = *job->unit.signature;
  Parameter *parameters = NEW_ARRAY(c, Parameter, signature->parameter_count);
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    parameters[i] = signature->parameters[i];
    parameters[i].obstacle = keep_text(c, parameters[i].obstacle);
    parameters[i].type = or_no_memory(c, type_import(program->types, parameters[i].type));
  }
  signature->obstacle = keep_text(c, signature->obstacle);
  signature->parameters = parameters;
  Formula *formula = &signature->formula;
  formula->steps = memcpy(NEW_ARRAY(c, Step, formula->count), formula->steps, formula->count * sizeof(Step));
}

// A compilation that the program's own has started, and that is freed however that one ends.
typedef struct {
  Program *program;
  const SourceRequest *request;
  Compilation inner;
} Loader;

static void run_inner(Compilation *c, Loader *loader, void (*work)(Compilation *c, void *data), void *data) {
  compilation_free(&loader->inner);
  loader->inner = (Compilation){.types.outer = loader->program->types};
  if (!compilation_run(&loader->inner, work, data, c->error))
    longjmp(c->escape, 1);
}

static void check_unreached(Compilation *c, void *declarations) {
  check_rest(c, declarations);
}

static void refuse_no_kernel(Compilation *c, const Syntax *syntax) {
  const SourceFile *file = syntax->end.file;
  const char *dot = strrchr(file->text, '.');
  bool is_path = dot && dot[1] && !strpbrk(file->text, "\n;");
  fail(c,
       syntax->declarations.count ? syntax->declarations.items[syntax->declarations.count - 1]->at
                                  : syntax->end,
       is_path ? "enki.load reads a file" : "write `kernel void name(in float x, out float y) { ... }`",
       "this source has no kernel");
}

// The kernel as written finds its signature, and whatever the device would refuse in any shape.
static void load(Compilation *c, void *data) {
  Loader *loader = data;
  Program *program = loader->program;
  const Syntax *syntax = read_source(c, loader->request);
  program->declarations = declarations_of(c, syntax, loader->request);
  for (uint32_t i = 0; i < syntax->declarations.count; i++) {
    const Node *node = syntax->declarations.items[i];
    if (node->kind == NODE_KERNEL)
      PUSH(c, program->kernels, node);
    check_limit(c, node->at, LIMIT_KERNELS, program->kernels.count);
  }
  if (program->kernels.count == 0)
    refuse_no_kernel(c, syntax);
  program->signatures = NEW_ARRAY(c, Signature, program->kernels.count);
  for (uint32_t i = 0; i < program->kernels.count; i++) {
    Job job = {.program = program, .kernel = i, .is_loading = true};
    run_inner(c, loader, compile_kernel, &job);
    keep_signature(c, program, &job);
  }
  run_inner(c, loader, check_unreached, program->declarations);
}

Program *program_load(const SourceRequest *request, TypeTable *types, const GpuInfo *device, Error *error) {
  Program *program = calloc(1, sizeof *program);
  if (!program) {
    (void)FAIL_HOST_MEMORY(error);
    return NULL;
  }
  *program = (Program){.references = 1,
                       .source.types.outer = types,
                       .types = types,
                       .device = device,
                       .options = {.as_written = request->as_written,
                                   .emulate = request->emulate,
                                   .fast_math = request->fast_math,
                                   .reproducible = request->reproducible}};
  Loader loader = {.program = program, .request = request};
  bool is_loaded = compilation_run(&program->source, load, &loader, error);
  compilation_free(&loader.inner);
  if (is_loaded)
    return program;
  program_release(program);
  return NULL;
}

void program_retain(Program *program) {
  if (program)
    program->references++;
}

void program_release(Program *program) {
  if (!program || --program->references > 0)
    return;
  compilation_free(&program->source);
  free(program);
}

uint32_t program_kernel_count(const Program *program) {
  return program->kernels.count;
}

const Signature *program_signature(const Program *program, uint32_t kernel) {
  return &program->signatures[kernel];
}

static Code *pack_code(const Job *job, Error *error) {
  uint32_t count = job->unit.sites.count;
  const Site *sites = job->unit.sites.items;
  size_t size = sizeof(Code) + count * sizeof(Site) + strlen(job->text) + 1;
  for (uint32_t i = 0; i < count; i++)
    size += strlen(sites[i].text) + 1;
  Code *code = malloc(size);
  if (!code) {
    (void)FAIL_HOST_MEMORY(error);
    return NULL;
  }
  char *text = (char *)&code->sites[count];
  *code = (Code){text, job->unit.is_exact, count};
  text = stpcpy(text, job->text) + 1;
  for (uint32_t i = 0; i < count; i++) {
    code->sites[i] = (Site){sites[i].kind, text};
    text = stpcpy(text, sites[i].text) + 1;
  }
  return code;
}

Code *program_generate(const Program *program, uint32_t kernel, const Shape *shape, const char *dump_after,
                       Error *error) {
  Compilation c = {.types.outer = program->types};
  Job job = {.program = program, .kernel = kernel, .shape = shape, .dump_after = dump_after};
  Code *code = compilation_run(&c, compile_kernel, &job, error) ? pack_code(&job, error) : NULL;
  compilation_free(&c);
  return code;
}

typedef struct {
  const SourceRequest *request;
  TypeList found;
} StructReader;

static void read_structs(Compilation *c, void *data) {
  StructReader *reader = data;
  const Syntax *syntax = read_source(c, reader->request);
  reader->found = check_structs(c, declarations_of(c, syntax, reader->request));
  if (reader->found.count == 0)
    fail(c, syntax->end, "write `struct Name { vec3 position; float mass; };`", "this source has no struct");
}

const Type **compiler_read_structs(const SourceRequest *request, TypeTable *types, Error *error) {
  Compilation c = {.types.outer = types};
  StructReader reader = {.request = request};
  const Type **structs = NULL;
  if (compilation_run(&c, read_structs, &reader, error)) {
    structs = (const Type **)calloc(reader.found.count + 1, sizeof(Type *));
    for (uint32_t i = 0; structs && i < reader.found.count; i++) {
      structs[i] = type_import(types, reader.found.items[i]);
      if (!structs[i]) {
        free((void *)structs);
        structs = NULL;
      }
    }
    if (!structs)
      (void)FAIL_HOST_MEMORY(error);
  }
  compilation_free(&c);
  return structs;
}
