// A program keeps only its syntax and its signatures. Each shape is compiled from the syntax, in an arena of
// its own.
#include "compiler/compiler.h"

#include "base/text.h"
#include "compiler/check/check.h"
#include "compiler/front/front.h"
#include "compiler/lower/lower.h"
#include "compiler/pipeline.h"

#include <stdlib.h>

// A kernel of the source, or one arrangement of a shader.
typedef struct {
  const Node *kernel;
  const Arrangement *arrangement;
  Signature signature;
  const char *place;
} Entry;

struct Program {
  uint32_t references;
  Compilation source;
  TypeTable *types;
  const GpuInfo *device;
  SourceRequest options; // with none of the request's pointers
  Declarations *declarations;
  LIST(Entry *) entries;
  const Node *main; // of a shader
  Interface *interface;
};

typedef struct {
  const Program *program;
  const Entry *entry;
  const Shape *shape; // NULL to find the signature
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
                     .interface = program->interface,
                     .arrangement = job->entry->arrangement,
                     .is_exact = !program->options.fast_math};
  lower_kernel(&job->unit, check_kernel(c, program->declarations, job->entry->kernel, job->is_loading));
  job->text = run_passes(&job->unit, job->dump_after);
}

static const char *keep_text(Compilation *c, const char *text) {
  return text ? format(c, "%s", text) : NULL;
}

static void keep_signature(Compilation *c, Program *program, const Job *job, Signature *signature) {
  *signature = *job->unit.signature;
  Parameter *parameters = NEW_ARRAY(c, Parameter, signature->parameter_count);
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    parameters[i] = signature->parameters[i];
    parameters[i].name = keep_text(c, parameters[i].name);
    if (parameters[i].whole)
      parameters[i].whole = parameters + (parameters[i].whole - signature->parameters);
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
  const SourceRequest *request; // of a program that is loading; or else
  const Arrangement *arrangement;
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

static void refuse_no_kernel(Compilation *c, const Syntax *syntax, bool is_shader) {
  const char *hint = is_shader ? NULL : "write `kernel void name(in float x, out float y) { ... }`";
  fail(c,
       syntax->declarations.count ? syntax->declarations.items[syntax->declarations.count - 1]->at
                                  : syntax->end,
       hint, "this source has no %s", is_shader ? "`void main()`" : "kernel");
}

// The kernel as written finds its signature, and whatever the device would refuse in any shape.
static const Signature *add_entry(Compilation *c, Loader *loader, const Node *kernel,
                                  const Arrangement *arrangement) {
  Program *program = loader->program;
  Entry trial = {.kernel = kernel, .arrangement = arrangement};
  Job job = {.program = program, .entry = &trial, .is_loading = loader->request};
  run_inner(c, loader, compile_kernel, &job);
  Entry *entry = memcpy(NEW(c, Entry), &trial, sizeof trial);
  if (arrangement)
    entry->arrangement = memcpy(NEW(c, Arrangement), arrangement, arrangement_size(program->interface));
  entry->place = position_place(c, kernel->at);
  keep_signature(c, program, &job, &entry->signature);
  PUSH(c, program->entries, entry);
  return &entry->signature;
}

static const char *shader_name(Compilation *c, const SourceRequest *request) {
  const char *slash = request->text ? NULL : strrchr(request->path, '/');
  return request->text ? "shader" : format(c, "%.100s", slash ? slash + 1 : request->path);
}

static void load_shader(Compilation *c, Loader *loader, const Node *main) {
  Program *program = loader->program;
  Interface *interface = program->interface =
      check_interface(c, program->declarations, main, loader->request, program->types);
  interface->name = shader_name(c, loader->request);
  program->main = main;
  Arrangement *usual = NEW(c, Arrangement);
  for (uint32_t i = 0; i < interface->member_count; i++)
    usual->members[i] = usual_giving(&interface->members[i]);
  const Signature *signature = add_entry(c, loader, main, usual);
  interface->is_tiled = signature->tiled;
  for (const Parameter *own = signature->parameters; own < signature->parameters + signature->parameter_count;
       own++) {
    Member *member = &interface->members[own->member - interface->members];
    member->is_reached = true;
    member->is_written |= own->is_written;
  }
}

static void load(Compilation *c, void *data) {
  Loader *loader = data;
  Program *program = loader->program;
  const Syntax *syntax = read_source(c, loader->request);
  program->declarations = declarations_of(c, syntax, loader->request);
  NodeList kernels = {0};
  for (uint32_t i = 0; i < syntax->declarations.count; i++) {
    const Node *node = syntax->declarations.items[i];
    if (node->kind == NODE_KERNEL)
      PUSH(c, kernels, node);
    check_limit(c, node->at, LIMIT_KERNELS, kernels.count);
  }
  if (kernels.count == 0)
    refuse_no_kernel(c, syntax, loader->request->is_shader);
  // What a shader never reaches may use what enki lacks, so it is not checked.
  if (loader->request->is_shader) {
    load_shader(c, loader, kernels.items[0]);
    return;
  }
  for (uint32_t i = 0; i < kernels.count; i++)
    add_entry(c, loader, kernels.items[i], NULL);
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
                       .options = {.includes = request->includes,
                                   .as_written = request->as_written,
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

bool program_is_builtin(const Program *program) {
  return program->options.includes == INCLUDE_EMBEDDED;
}

uint32_t program_kernel_count(const Program *program) {
  return program->entries.count;
}

const Signature *program_signature(const Program *program, uint32_t kernel) {
  return &program->entries.items[kernel]->signature;
}

const char *program_place(const Program *program, uint32_t kernel) {
  return program->entries.items[kernel]->place;
}

const Interface *program_interface(const Program *program) {
  return program->interface;
}

static void arrange(Compilation *c, void *data) {
  Loader *loader = data;
  add_entry(c, loader, loader->program->main, loader->arrangement);
}

bool program_arrange(Program *program, const Arrangement *arrangement, uint32_t *kernel, Error *error) {
  size_t size = arrangement_size(program->interface);
  for (*kernel = 0; *kernel < program->entries.count; ++*kernel)
    if (memcmp(program->entries.items[*kernel]->arrangement, arrangement, size) == 0)
      return true;
  Loader loader = {.program = program, .arrangement = arrangement};
  bool is_added = compilation_run(&program->source, arrange, &loader, error);
  compilation_free(&loader.inner);
  return is_added;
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
  text = put_text(text, job->text) + 1;
  for (uint32_t i = 0; i < count; i++) {
    code->sites[i] = (Site){sites[i].kind, text};
    text = put_text(text, sites[i].text) + 1;
  }
  return code;
}

Code *program_generate(const Program *program, uint32_t kernel, const Shape *shape, const char *dump_after,
                       Error *error) {
  Compilation c = {.types.outer = program->types};
  Job job = {
      .program = program, .entry = program->entries.items[kernel], .shape = shape, .dump_after = dump_after};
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
