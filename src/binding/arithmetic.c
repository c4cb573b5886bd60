// The operators of vecs.
#include "runtime/arithmetic.h"

#include "binding/check.h"
#include "binding/pending.h"
#include "binding/raise.h"

// The second upvalue is the operation.
static int operate(lua_State *L) {
  Arithmetic operation = (Arithmetic)lua_tointeger(L, lua_upvalueindex(2));
  const ArithmeticInfo *info = &ARITHMETIC_INFO[operation];
  Resource *vecs[2];
  Operands operands = {.vecs = vecs};
  Number parts[2][4];
  Side sides[2];
  for (int i = 0; i < (int)info->sides; i++) {
    if (ANY_OPERAND >> class_of(L, i + 1) & 1) {
      vecs[operands.count] = lua_touserdata(L, i + 1);
      sides[i] = (Side){vecs[operands.count++]->type, NULL};
      continue;
    }
    sides[i] = (Side){read_constant(L, i + 1, parts[i]), parts[i]};
    if (!sides[i].type || sides[i].type->number == NUMBER_BOOL)
      raise_new(L, ERROR_ARGUMENT, "'%s' takes vecs, numbers and vectors such as {1, 2, 3}, not %s%s",
                info->symbol, describe_value(L, i + 1),
                class_of(L, i + 1) == (Class)RESOURCE_ATOMIC ? "\nhint: take its value with :get()"
                                                             : table_hint(L, i + 1));
  }
  if (operands.count == 0)
    check_self(L, ANY_OPERAND);
  Term term;
  char text[ARITHMETIC_TEXT_SIZE];
  Error error;
  OR_RAISE(L, arithmetic_term(operation, sides, enter(L)->device, &term, text, &error));
  push_mapped(L, &term, operands);
  return 1;
}

void open_arithmetic(lua_State *L) {
  for (ResourceKind kind = 0; kind < RESOURCE_KINDS; kind++) {
    lua_getiuservalue(L, MODULE_INDEX, VALUE_METATABLES + (int)kind);
    for (int operation = 0; ANY_OPERAND >> kind & 1 && operation < ARITHMETIC_COUNT; operation++) {
      lua_pushvalue(L, MODULE_INDEX);
      lua_pushinteger(L, operation);
      lua_pushcclosure(L, operate, 2);
      lua_setfield(L, -2, ARITHMETIC_INFO[operation].event);
    }
    lua_pop(L, 1);
  }
}
