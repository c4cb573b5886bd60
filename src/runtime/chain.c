#include "runtime/chain.h"

#include "base/numbers.h"

enum { MOST_TERMS = 32, MOST_INPUTS = 8, MOST_TEXT = 2048 };

static bool are_one(const Link *a, const Link *b) {
  return a == b || (!a->term && !b->term && a->input.storage == b->input.storage &&
                    a->input.offset == b->input.offset && a->type == b->type);
}

// The count, if it is not there.
static uint32_t place_of(const Chain *chain, const Link *link) {
  uint32_t place = 0;
  while (place < chain->count && !are_one(chain->links[place], link))
    place++;
  return place;
}

void chain_add(Chain *chain, Link *link) {
  if (!link || chain->overflows || place_of(chain, link) < chain->count)
    return;
  for (uint32_t i = 0; link->term && i < link->term->operand_count; i++)
    chain_add(chain, link->operands[i]);
  chain->overflows |= chain->count == MOST_CHAIN_LINKS;
  if (!chain->overflows)
    chain->links[chain->count++] = link;
}

bool chain_has_room(const Chain *chain) {
  size_t terms = 0, numbers = 0, text = 0;
  for (uint32_t i = 0; i < chain->count; i++) {
    const Link *link = chain->links[i];
    if (link->term) {
      terms++;
      numbers += link->term->number_count;
      text += strlen(link->term->text);
    }
  }
  return !chain->overflows && terms < MOST_TERMS && chain->count - terms <= MOST_INPUTS &&
         numbers <= MAX_TERM_NUMBERS && text <= MOST_TEXT;
}

// The source is written for every call, to find its kernel, and printf would take longer than the dispatch.
typedef struct {
  char *text;
  size_t size, room;
} Source;

static void put(Source *source, const char *text) {
  size_t size = strlen(text);
  if (source->size + size <= source->room)
    memcpy(source->text + source->size, text, size);
  source->size += size;
}

static void put_name(Source *source, const char *start, uint64_t number) {
  char digits[24] = {0}, *first = digits + sizeof digits - 1;
  do
    *--first = (char)('0' + number % 10);
  while ((number /= 10) > 0);
  put(source, start);
  put(source, first);
}

static void put_type(Source *source, const Type *type) {
  if (type->shape == SHAPE_STRUCT)
    put_name(source, STRUCT_ALIAS, (uintptr_t)type);
  else
    put(source, type->name);
}

static void put_declaration(Source *source, const Type *type, const char *start, uint32_t number) {
  put_type(source, type);
  put_name(source, start, number);
}

// Link i is v<i>, and its numbers are n<i>_0 and so on.
static void put_number_name(Source *source, uint32_t link, uint32_t number) {
  put_name(source, "n", link);
  put_name(source, "_", number);
}

static void put_parameters(Source *source, const Chain *chain) {
  put(source, "#define PARAMETERS(INPUT, NUMBER)");
  for (uint32_t i = 0; i < chain->count; i++) {
    const Term *term = chain->links[i]->term;
    if (!term) {
      put(source, " INPUT(");
      put_declaration(source, chain->links[i]->type, ", v", i);
      put(source, ")");
    }
    for (uint32_t k = 0; term && k < term->number_count; k++) {
      put(source, " NUMBER(");
      put(source, term->numbers[k].type->name);
      put(source, ", ");
      put_number_name(source, i, k);
      put(source, ")");
    }
  }
}

static void put_helper(Source *source, const Term *term, uint32_t link) {
  put(source, "\n");
  put_declaration(source, term->type, " term", link);
  put(source, "(");
  for (uint32_t i = 0; i < term->operand_count; i++) {
    put_declaration(source, term->operands[i], " a", i);
    put(source, ", ");
  }
  for (uint32_t k = 0; k < term->number_count; k++) {
    put_declaration(source, term->numbers[k].type, " k", k);
    put(source, ", ");
  }
  put(source, "int index) { return ");
  put(source, term->text);
  put(source, "; }");
}

static void put_call(Source *source, const Chain *chain, uint32_t place) {
  const Link *link = chain->links[place];
  put(source, " ");
  put_declaration(source, link->type, " v", place);
  put_name(source, " = term", place);
  put(source, "(");
  for (uint32_t i = 0; i < link->term->operand_count; i++) {
    put_name(source, "v", place_of(chain, link->operands[i]));
    put(source, ", ");
  }
  for (uint32_t k = 0; k < link->term->number_count; k++) {
    put_number_name(source, place, k);
    put(source, ", ");
  }
  put(source, "index);");
}

size_t chain_source(const Chain *chain, Link *const outputs[OUTPUT_COUNT], char *text, size_t room) {
  static const char *const NAMES[OUTPUT_COUNT] = {"X", "Y", "KEPT"};
  Source source = {.text = text, .room = room};
  put_parameters(&source, chain);
  put(&source, "\n#define TERMS");
  for (uint32_t i = 0; i < chain->count; i++)
    if (chain->links[i]->term)
      put_call(&source, chain, i);
  for (Output output = 0; output < OUTPUT_COUNT; output++) {
    if (!outputs[output])
      continue;
    put(&source, "\n#define ");
    put(&source, NAMES[output]);
    put_name(&source, outputs[output]->term ? "_TERM v" : "_INPUT v", place_of(chain, outputs[output]));
    put(&source, "\n#define ");
    put(&source, NAMES[output]);
    put(&source, "_TYPE ");
    put_type(&source, outputs[output]->type);
  }
  for (uint32_t i = 0; i < chain->count; i++)
    if (chain->links[i]->term)
      put_helper(&source, chain->links[i]->term, i);
  return source.size;
}

uint32_t chain_parameter_count(const Chain *chain) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < chain->count; i++)
    count += chain->links[i]->term ? chain->links[i]->term->number_count : 1;
  return count;
}

void chain_bind(const Chain *chain, Call *call) {
  uint32_t next = 0;
  for (uint32_t i = 0; i < chain->count; i++) {
    const Term *term = chain->links[i]->term;
    if (!term)
      call->arguments[next++] = &chain->links[i]->input;
    for (uint32_t k = 0; term && k < term->number_count; k++, next++) {
      call->arguments[next] = NULL;
      number_store(term->numbers[k].type, term->numbers[k].value,
                   call->block + call->signature->parameters[next].offset);
    }
  }
}
