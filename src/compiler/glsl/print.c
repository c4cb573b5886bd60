#include "compiler/glsl/print.h"

#include "compiler/glsl/spelling.h"
#include "compiler/ir/walk.h"
#include "compiler/support/memory.h"
#include "model/records.h"

static const char *const EXTENSIONS[] = {
    "EXT_buffer_reference",
    "EXT_control_flow_attributes",
    "EXT_scalar_block_layout",
    "EXT_shader_atomic_float",
    "EXT_shader_atomic_int64",
    "EXT_shader_explicit_arithmetic_types",
    "EXT_shader_subgroup_extended_types_int8",
    "EXT_shader_subgroup_extended_types_int16",
    "EXT_shader_subgroup_extended_types_int64",
    "KHR_memory_scope_semantics",
    "KHR_shader_subgroup_arithmetic",
    "KHR_shader_subgroup_ballot",
    "KHR_shader_subgroup_basic",
    "KHR_shader_subgroup_clustered",
    "KHR_shader_subgroup_quad",
    "KHR_shader_subgroup_shuffle",
    "KHR_shader_subgroup_shuffle_relative",
    "KHR_shader_subgroup_vote",
};

// shaderc recurses once for each term of an expression.
enum { DEEPEST_EXPRESSION = 6, DEEPEST_INDENT = 40 };

typedef struct {
  Speller speller;
  Compilation *c;
  Text code;
  uint32_t folded; // the mark of the instructions that are printed where they are used
} Printer;

static const char *expression(Printer *p, const Inst *inst);

static const char *operand(Printer *p, const Inst *inst) {
  Compilation *c = p->c;
  switch (inst->kind) {
  case OP_CONSTANT:
    return spell_constant(&p->speller, inst->constant);
  case OP_VARIABLE:
    return spell_variable(&p->speller, inst->variable);
  case OP_WORD:
    return format(c, "pushed.words[%u]", inst->position);
  case OP_POINTER:
    return format(c, "%s(%s).value", spell_pointer(&p->speller, inst), operand(p, inst->operands[0]));
  case OP_PART: {
    const Type *whole = inst->operands[0]->type;
    const char *base = operand(p, inst->operands[0]);
    if (whole->fields)
      return format(c, "%s.%s", base,
                    spell_field(&p->speller, whole, (uint32_t)inst->operands[1]->constant->number.integer));
    return format(c, "%s[%s]", base, operand(p, inst->operands[1]));
  }
  default:
    if (inst->mark != p->folded)
      return format(c, "t%u", inst->id);
    bool has_operator = inst->kind == OP_UNARY || inst->kind == OP_BINARY;
    return format(c, has_operator ? "(%s)" : "%s", expression(p, inst));
  }
}

static const char *call(Printer *p, const char *name, const Inst *inst, const char *more) {
  Text text = {0};
  text_add(p->c, &text, "%s(", name);
  for (uint32_t i = 0; i < inst->count; i++)
    text_add(p->c, &text, "%s%s", i ? ", " : "", operand(p, inst->operands[i]));
  text_add(p->c, &text, "%s)", more);
  return text.text;
}

static const char *function_name(Printer *p, const Function *function) {
  return function == p->speller.unit->main ? "main" : format(p->c, "%s_%u", function->name, function->id);
}

static const char *operation(Printer *p, const Inst *inst) {
  const OperatorInfo *info = &OPERATOR_INFO[inst->op];
  if (inst->type->shape == SHAPE_VECTOR && info->per_component)
    return call(p, info->per_component, inst, "");
  const char *first = operand(p, inst->operands[0]);
  return inst->count == 1 ? format(p->c, "%s%s", info->symbol, first)
                          : format(p->c, "%s %s %s", first, info->symbol, operand(p, inst->operands[1]));
}

static const char *synchronization(const Inst *inst) {
#define ORDERS_ALL "gl_StorageSemanticsBuffer | gl_StorageSemanticsShared, gl_SemanticsAcquireRelease)"
  static const char *const FENCES[] = {[AMONG_SUBGROUP] = "subgroupMemoryBarrier()",
                                       [AMONG_TILE] = "memoryBarrier(gl_ScopeWorkgroup, " ORDERS_ALL,
                                       [AMONG_DEVICE] = "memoryBarrier(gl_ScopeDevice, " ORDERS_ALL};
  if (inst->waits == AMONG_TILE)
    return inst->orders_memory ? "controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, " ORDERS_ALL
                               : "barrier()";
  return inst->waits ? "subgroupBarrier()" : FENCES[inst->orders];
}

static const char *expression(Printer *p, const Inst *inst) {
  static const char *const CASTS[][2] = {[2] = {"float16BitsToUint16", "uint16BitsToFloat16"},
                                         [4] = {"floatBitsToUint", "uintBitsToFloat"},
                                         [8] = {"doubleBitsToUint64", "uint64BitsToDouble"}};
  Compilation *c = p->c;
  Inst *const *operands = inst->operands;
  switch (inst->kind) {
  case OP_UNARY:
  case OP_BINARY:
    return operation(p, inst);
  case OP_CONVERT:
  case OP_CONSTRUCT:
    return call(p, spell_type(&p->speller, inst->type), inst, "");
  case OP_BITCAST:
    return call(p, CASTS[inst->type->grain][inst->type->number == NUMBER_FLOAT], inst, "");
  case OP_SELECT: // `?:` may become a branch
    return call(p, "mix", &(Inst){.count = 3, .operands = (Inst *[]){operands[2], operands[1], operands[0]}},
                "");
  case OP_EXTRACT:
    if (operands[0]->type->fields)
      return format(c, "%s.%s", operand(p, operands[0]),
                    spell_field(&p->speller, operands[0]->type, inst->position));
    return format(c, "%s[%u]", operand(p, operands[0]), inst->position);
  case OP_BUILTIN:
    return call(p, inst->builtin->name, inst, "");
  case OP_LOAD:
    return operand(p, operands[0]);
  case OP_STORE: {
    const char *place = operand(p, operands[0]);
    return format(c, "%s = %s", place, operand(p, operands[1]));
  }
  case OP_ATOMIC:
    if (inst->op != ATOMIC_LOAD && inst->op != ATOMIC_STORE)
      return call(p, ATOMIC_INFO[inst->op].glsl, inst, "");
    return call(p, ATOMIC_INFO[inst->op].glsl, inst,
                operands[0]->kind == OP_POINTER ? ", gl_ScopeDevice, 0, 0" : ", gl_ScopeWorkgroup, 0, 0");
  case OP_SYNCHRONIZE:
    return synchronization(inst);
  case OP_CALL:
    return call(p, function_name(p, inst->function), inst, "");
  case OP_WHILE:
    return format(c, "if (!%s) break", operand(p, operands[0]));
  case OP_BREAK:
    return "break";
  case OP_CONTINUE:
    return "continue";
  case OP_RETURN:
    return inst->count ? format(c, "return %s", operand(p, operands[0])) : "return";
  default:
    fail_internally(c, "no pass has removed a %s", OP_INFO[inst->kind].name);
  }
}

static const char *opening(Printer *p, const Inst *inst) {
  static const char *const CONTROLS[] = {"", "[[unroll]] ", "[[dont_unroll]] ", "[[flatten]] ",
                                         "[[dont_flatten]] "};
  Compilation *c = p->c;
  if (inst->kind == OP_CASE)
    return inst->constant ? format(c, "case %s:", spell_constant(&p->speller, inst->constant)) : "default:";
  const char *first = inst->count ? operand(p, inst->operands[0]) : NULL, *control = CONTROLS[inst->control];
  if (inst->kind != OP_LOOP)
    return format(c, "%s%s (%s)", control, inst->kind == OP_IF ? "if" : "switch", first);
  if (!first)
    return format(c, "%sfor (;;)", control);
  return format(c, "%sfor (%s t%u = %s;; t%u %s= %s)", control, inst->type->name, inst->id, first, inst->id,
                OPERATOR_INFO[inst->op].symbol, operand(p, inst->operands[1]));
}

// A value that is used once, before anything has changed, stands where it is used. But not as a part of a
// place or of a loop, which are evaluated again, nor where GLSL would put it under a branch.
static void choose_folded(Printer *p, const Block *block) {
  uint32_t stretch = new_mark(p->speller.unit);
  for (Inst *inst = block->first; inst; inst = inst->next) {
    bool takes_none = is_place(inst) || inst->kind == OP_LOOP || is_binary(inst, OPERATOR_AND) ||
                      is_binary(inst, OPERATOR_OR);
    inst->height = 0;
    for (uint32_t i = 0; !takes_none && i < inst->count; i++) {
      Inst *own = inst->operands[i];
      if (own->mark == stretch && own->uses == 1 && own->height < DEEPEST_EXPRESSION) {
        own->mark = p->folded;
        inst->height = own->height >= inst->height ? own->height + 1 : inst->height;
      }
    }
    if (is_pure(inst) || inst->kind == OP_LOAD)
      inst->mark = stretch;
    else if (!is_place(inst))
      stretch = new_mark(p->speller.unit);
  }
}

static void print_block(Printer *p, const Block *block, int indent) {
  Compilation *c = p->c;
  choose_folded(p, block);
  for (const Inst *inst = block->first; inst; inst = inst->next) {
    if (is_place(inst) || inst->mark == p->folded)
      continue;
    if (!inst->inner[0]) {
      const char *text = expression(p, inst);
      if (inst->type && inst->uses > 0)
        text = format(c, "%s t%u = %s", spell_type(&p->speller, inst->type), inst->id, text);
      text_add(c, &p->code, "%*s%s;\n", indent, "", text);
      continue;
    }
    for (int i = 0; i == 0 || (i == 1 && inst->inner[1] && inst->inner[1]->first); i++) {
      text_add(c, &p->code, "%*s%s {\n", indent, "", i == 0 ? opening(p, inst) : "} else");
      print_block(p, inst->inner[i], indent < DEEPEST_INDENT ? indent + 2 : indent);
    }
    text_add(c, &p->code, "%*s}\n", indent, "");
  }
}

static void print_function(Printer *p, Text *functions, Function *function) {
  Compilation *c = p->c;
  Speller *speller = &p->speller;
  speller->declared_here = new_mark(speller->unit);
  speller->locals = p->code = (Text){0};
  text_add(c, functions, "\n%s %s(", function->returns ? spell_type(speller, function->returns) : "void",
           function_name(p, function));
  for (uint32_t i = 0; i < function->parameters.count; i++) {
    const Inst *parameter = function->parameters.items[i];
    text_add(c, functions, "%s%s%s %s", i ? ", " : "", is_place(parameter) ? "inout " : "",
             spell_type(speller, parameter->type), operand(p, parameter));
  }
  count_uses(function);
  print_block(p, function->body, 2);
  text_add(c, functions, ") {\n%s%s}\n", speller->locals.text ? speller->locals.text : "",
           p->code.text ? p->code.text : "");
}

const char *print_glsl(Unit *unit) {
  Compilation *c = unit->c;
  FunctionList functions = all_functions(unit);
  Printer p = {.speller = {.unit = unit, .declared = new_mark(unit)}, .c = c, .folded = new_mark(unit)};
  Text *text = &p.speller.declarations, bodies = {0};
  text_add(c, text, "#version 460\n%s",
           unit->is_exact ? "// Its arithmetic on floats is to be compiled as `precise`.\n" : "");
  for (size_t i = 0; i < sizeof EXTENSIONS / sizeof *EXTENSIONS; i++)
    text_add(c, text, "#extension GL_%s : require\n", EXTENSIONS[i]);
  // Workgroups are flat whatever the tile, because some drivers form subgroups row by row.
  size_t pushed =
      arguments_spill(unit) ? sizeof(ArgumentHeader) + sizeof(uint64_t) : unit->signature->argument_bytes;
  text_add(
      c, text,
      "\nlayout(local_size_x = %u) in;\nlayout(push_constant) uniform Pushed { uint words[%zu]; } pushed;\n",
      unit->shape->threads, pushed / 4);
  for (uint32_t i = 0; i < functions.count; i++)
    print_function(&p, &bodies, functions.items[i]);
  text_add(c, text, "%s", bodies.text);
  return text->text;
}
