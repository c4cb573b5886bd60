#include "compiler/term/term.h"

#include "compiler/check/check.h"
#include "compiler/front/file.h"
#include "compiler/front/parser.h"
#include "compiler/front/preprocess.h"
#include "compiler/term/write.h"

#include <stdlib.h>

// Starting a thread takes several times as long as reading a short expression, which needs little stack.
enum { LONGEST_SHALLOW = 160 };

typedef struct {
  const TermRequest *request;
  const GpuInfo *device;
  ReadTerm *read;
} Job;

// So does defining the preprocessor's own macros.
static TokenList tokens_of(Compilation *c, const SourceRequest *source) {
  const SourceFile *file = file_of_request(c, source);
  bool is_plain = file->size <= LONGEST_SHALLOW && !strchr(file->text, '#') && !strstr(file->text, "__");
  return is_plain ? lex(c, file) : preprocess(c, source);
}

static void read_term(Compilation *c, void *data) {
  Job *job = data;
  const TermRequest *request = job->request;
  const Type **structs = NEW_ARRAY(c, const Type *, request->name_count + 1);
  SourceRequest source = {.text = request->text,
                          .size = request->size,
                          .includes = INCLUDE_NOTHING,
                          .is_expression = true,
                          .structs = structs};
  for (uint32_t i = 0; i <= request->name_count; i++) {
    const Type *type = i < request->name_count ? request->names[i].type : request->type;
    if (type && type->shape == SHAPE_STRUCT)
      structs[source.struct_count++] = type;
  }
  Parser parser = parser_new(c, tokens_of(c, &source));
  const Node *node = parse_expression(&parser);
  accept_token(&parser, ";");
  if (parser.token->kind != TOKEN_END)
    fail_expecting(&parser, "the end of the expression");
  const Expr *expr = check_lone_expression(c, declarations_of(c, &(Syntax){0}, &source), node, request->names,
                                           request->name_count, request->type, request->converts);
  job->read = NEW(c, ReadTerm);
  write_term(c, expr, request, job->device, job->read);
}

ReadTerm *term_read(const TermRequest *request, const TypeTable *types, const GpuInfo *device, Error *error) {
  Compilation c = {.types.outer = types};
  Job job = {.request = request, .device = device};
  ReadTerm *kept = NULL;
  if ((request->size <= LONGEST_SHALLOW ? compilation_run_here : compilation_run)(&c, read_term, &job,
                                                                                  error)) {
    size_t size = strlen(job.read->term.text) + 1;
    kept = malloc(sizeof *kept + size);
    if (kept) {
      *kept = *job.read;
      kept->term.text = memcpy(kept->text, job.read->term.text, size);
    } else {
      (void)FAIL_HOST_MEMORY(error);
    }
  }
  compilation_free(&c);
  return kept;
}
