#include "compiler/glsl/spelling.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

// Users' names get a number, so that they clash with neither GLSL's reserved words nor each other.
const char *spell_field(Speller *s, const Type *type, uint32_t position) {
  return format(s->unit->c, "%s_%u", type->fields[position].name, position);
}

static const char *spell_struct(Speller *s, const Type *type) {
  Compilation *c = s->unit->c;
  const char **name = (const char **)made_once(s->unit, "struct %p", (const void *)type);
  if (*name)
    return *name;
  Text fields = {0};
  for (uint32_t i = 0; i < type->count; i++)
    text_add(c, &fields, "  %s %s;\n", spell_type(s, type->fields[i].type), spell_field(s, type, i));
  *name = format(c, "%s_%u", type->name, ++s->unit->last_id);
  text_add(c, &s->declarations, "struct %s {\n%s};\n", *name, fields.text);
  return *name;
}

static const char *brackets(const Type *type) {
  return type->name + strcspn(type->name, "[");
}

const char *spell_type(Speller *s, const Type *type) {
  const Type *innermost = type_innermost(type, NULL);
  if (innermost->shape != SHAPE_STRUCT)
    return type->name;
  return format(s->unit->c, "%s%s", spell_struct(s, innermost), brackets(type));
}

// shaderc flushes a subnormal literal, but not a product.
static const char *spell_real(Compilation *c, double value, const char *suffix) {
  if (!isfinite(value))
    return format(c, "(%d.0%s / 0.0%s)", isnan(value) ? 0 : value > 0 ? 1 : -1, suffix, suffix);
  if (value != 0 && fabs(value) < 0x1p100 * DBL_MIN)
    return format(c, "(%s * %s)", spell_real(c, value * 0x1p500, suffix), spell_real(c, 0x1p-500, suffix));
  const char *digits = format(c, "%.*g", *suffix ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG, value);
  return format(c, signbit(value) ? "(%s%s%s)" : "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", suffix);
}

static const char *spell_scalar(Compilation *c, const Type *type, Number number) {
  if (type->number == NUMBER_FLOAT)
    return spell_real(c, number.real, type == TYPE_DOUBLE ? "lf" : type == TYPE_HALF ? "hf" : "");
  if (type == TYPE_BOOL)
    return number.integer ? "true" : "false";
  if (type == TYPE_UINT || type == TYPE_UINT64)
    return format(c, "%" PRIu64 "%s", (uint64_t)number.integer, type->size == 8 ? "ul" : "u");
  if (number.integer <= -INT32_MAX || number.integer > INT32_MAX)
    return format(c, "%s(0x%" PRIx64 "ul)", type->name, (uint64_t)number.integer);
  bool is_bare = type == TYPE_INT && number.integer >= 0;
  return format(c, is_bare ? "%s%d" : "%s(%d)", type == TYPE_INT ? "" : type->name, (int)number.integer);
}

const char *spell_constant(Speller *s, const Constant *constant) {
  Compilation *c = s->unit->c;
  const Type *type = constant->type;
  if (type->shape == SHAPE_SCALAR)
    return spell_scalar(c, type, constant->number);
  Text text = {0};
  text_add(c, &text, "%s(", spell_type(s, type));
  for (uint32_t i = 0; i < type->count; i++)
    text_add(c, &text, "%s%s", i ? ", " : "", spell_constant(s, constant_part(c, constant, i)));
  text_add(c, &text, ")");
  return text.text;
}

const char *spell_variable(Speller *s, Variable *variable) {
  Compilation *c = s->unit->c;
  if (variable->storage == STORAGE_INPUT)
    return variable->name;
  const char *name = format(c, "%s_%u", variable->name, variable->id);
  bool is_local = variable->storage == STORAGE_LOCAL;
  uint32_t mark = is_local ? s->declared_here : s->declared;
  if (variable->mark == mark || (is_local && variable->is_parameter))
    return name;
  variable->mark = mark;
  const char *type = spell_type(s, type_innermost(variable->type, NULL));
  const char *value = variable->value ? spell_constant(s, variable->value) : NULL;
  const char *qualifier = is_local                              ? "  "
                          : variable->storage == STORAGE_TABLE  ? "const "
                          : variable->storage == STORAGE_SHARED ? "shared "
                                                                : "";
  text_add(c, is_local ? &s->locals : &s->declarations, "%s%s %s%s%s%s;\n", qualifier, type, name,
           brackets(variable->type), value ? " = " : "", value ? value : "");
  return name;
}

const char *spell_pointer(Speller *s, const Inst *pointer) {
  static const char *const USES[] = {
      [MEMORY_PLAIN] = "", [MEMORY_READONLY] = "readonly", [MEMORY_COHERENT] = "coherent"};
  Compilation *c = s->unit->c;
  const Type *type = pointer->type;
  const char **name = (const char **)made_once(s->unit, "pointer %s %d", type->name, pointer->use);
  if (!*name) {
    *name = format(c, "At_%s%s", type->name, USES[pointer->use]);
    text_add(c, &s->declarations,
             "layout(buffer_reference, scalar, buffer_reference_align = %u) %s buffer %s { %s value; };\n",
             type->size, USES[pointer->use], *name, type->name);
  }
  return *name;
}
