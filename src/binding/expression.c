// The calls that take a GLSL expression and a table of names.
#include "binding/expression.h"

#include "binding/check.h"
#include "binding/pending.h"
#include "binding/raise.h"
#include "binding/type.h"
#include "compiler/term/term.h"
#include "runtime/link.h"

#include <stdlib.h>

typedef struct {
  TermRequest request;
  FreeName names[MAX_TERM_NAMES];
  Resource *vecs[MAX_TERM_NAMES]; // NULL for a constant
  ReadTerm *read;
} Expression;

static void start(Expression *expression, const char *text, size_t size) {
  expression->request = (TermRequest){.text = text, .size = size, .names = expression->names};
}

static void add_vec(Expression *expression, const char *name, Resource *vec) {
  if (vec->dimensions)
    expression->request.sides = vec->sides;
  expression->vecs[expression->request.name_count] = vec;
  expression->names[expression->request.name_count++] = (FreeName){.name = name, .type = vec->type};
}

// The key and its value are on top of the stack.
static void add_name(lua_State *L, Expression *expression) {
  uint32_t next = expression->request.name_count;
  int value = lua_gettop(L);
  if (lua_type(L, -2) != LUA_TSTRING)
    raise_new(L, ERROR_ARGUMENT, "a table of names has strings as keys, not %s\nhint: write {limit = 10}",
              describe_value(L, value - 1));
  if (next == MAX_TERM_NAMES)
    raise_new(L, ERROR_LIMIT, "an expression can be given %d names at most", MAX_TERM_NAMES);
  const char *name = lua_tostring(L, -2);
  if (ANY_OPERAND >> class_of(L, -1) & 1) {
    add_vec(expression, name, lua_touserdata(L, -1));
    return;
  }
  FreeName *constant = &expression->names[next];
  *constant = (FreeName){.name = name, .is_constant = true};
  constant->type = read_constant(L, -1, constant->parts);
  if (!constant->type)
    raise_new(L, ERROR_ARGUMENT, "the name '%.100s' must be a number, a boolean, a vector or a vec, not %s%s",
              name, describe_value(L, value), table_hint(L, value));
  expression->vecs[expression->request.name_count++] = NULL;
}

// Leaves each name and value on the stack, where they live even if a finalizer changes the table.
static void add_names(lua_State *L, int table, Expression *expression) {
  if (lua_isnil(L, table))
    return;
  if (!lua_istable(L, table))
    raise_new(L, ERROR_ARGUMENT, "the names must be a table, as in {limit = 10}, not %s",
              describe_value(L, table));
  bool has_x = expression->request.name_count > 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pushvalue(L, -2)) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    add_name(L, expression);
    if (has_x && strcmp(lua_tostring(L, -2), "x") == 0)
      raise_new(L, ERROR_ARGUMENT,
                "'x' is the vec's own element\nhint: choose another name, or use enki.map");
  }
}

// The type in which an element is seen, if the result has 64-bit scalars or wider floats.
static const Type *widened(const Type *element, const Type *result) {
  const Type *scalar = type_component(element), *target = type_scalar(result);
  if (scalar->shape != SHAPE_SCALAR || target->shape != SHAPE_SCALAR)
    return element;
  if (type_has_integers(scalar) && scalar->size < 8 && target->size == 8) {
    bool is_unsigned = scalar->number == NUMBER_UNSIGNED && target == TYPE_UINT64;
    return type_with_scalar(element, is_unsigned ? TYPE_UINT64 : TYPE_INT64);
  }
  bool are_floats = scalar->number == NUMBER_FLOAT && target->number == NUMBER_FLOAT;
  return are_floats && scalar->size < target->size ? type_with_scalar(element, target) : element;
}

// Returns whether that changed any.
static bool set_types(Expression *expression, bool widens) {
  bool has_changed = false;
  for (uint32_t i = 0; i < expression->request.name_count; i++) {
    const Resource *vec = expression->vecs[i];
    if (!vec)
      continue;
    const Type *type = widens ? widened(vec->type, expression->request.type) : vec->type;
    has_changed |= type != expression->names[i].type;
    expression->names[i].type = type;
  }
  return has_changed;
}

static int give_values(lua_State *L) {
  Expression *expression = lua_touserdata(L, 1);
  const ReadTerm *read = expression->read;
  Resource *vecs[MAX_TERM_NAMES];
  uint32_t count = 0;
  for (; count < read->term.operand_count; count++) {
    vecs[count] = expression->vecs[read->names[count]];
    expression->vecs[read->names[count]] = NULL;
  }
  for (uint32_t i = 0; i < expression->request.name_count; i++)
    if (expression->vecs[i])
      vecs[count++] = expression->vecs[i];
  if (count == 0)
    raise_new(L, ERROR_ARGUMENT, "enki.map needs a vec among its names, to give the result a length");
  push_mapped(L, &read->term, (Operands){.vecs = vecs, .count = count});
  return 1;
}

static void release_term(void *expression) {
  free(((Expression *)expression)->read);
}

// Pushes the vec of the expression's values. The wide types are dropped if it cannot take them.
static int push_values(lua_State *L, Expression *expression) {
  push_function(L, give_values);
  const GpuInfo *device = enter(L)->device;
  Error error;
  set_types(expression, expression->request.converts);
  do
    expression->read = term_read(&expression->request, types_of(L), device, &error);
  while (!expression->read && error.kind == ERROR_COMPILE && set_types(expression, false));
  OR_RAISE(L, expression->read != NULL);
  return call_then_release(L, expression, release_term);
}

static void start_from_text(lua_State *L, int index, const char *example, Expression *expression) {
  size_t size = 0;
  const char *text = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &size) : "";
  if (strspn(text, " \t\r\n") == size)
    raise_new(L, ERROR_ARGUMENT, "this call takes a GLSL expression%s, not %s\nhint: as in %s",
              index > 1 ? " in x" : "",
              lua_type(L, index) == LUA_TSTRING ? "an empty string" : describe_value(L, index), example);
  start(expression, text, size);
}

// A type and a table of names, in either order, follow `index`.
static int push_map(lua_State *L, int index, Expression *expression) {
  bool starts_with_names = lua_istable(L, index + 1) ? !to_type(L, index + 1) : to_type(L, index + 2) != NULL;
  int type = index + 1 + starts_with_names;
  expression->request.converts = !lua_isnil(L, type);
  if (expression->request.converts)
    expression->request.type = check_type(L, type);
  add_names(L, index + 2 - starts_with_names, expression);
  return push_values(L, expression);
}

static int vec_map(lua_State *L) {
  lua_settop(L, 4);
  Resource *vec = check_self(L, ANY_OPERAND);
  Expression expression;
  start_from_text(L, 2, "v:map \"x * 2\"", &expression);
  add_vec(&expression, "x", vec);
  expression.request.type = vec->type;
  return push_map(L, 2, &expression);
}

static int map_names(lua_State *L) {
  lua_settop(L, 3);
  Expression expression;
  start_from_text(L, 1, "enki.map(\"a + b\", {a = first, b = second})", &expression);
  return push_map(L, 1, &expression);
}

// Arguments: a vec, a test, and names. Returns the vec of its outcomes.
static int test_each(lua_State *L) {
  lua_settop(L, 3);
  Resource *vec = check_self(L, ANY_OPERAND);
  Expression expression;
  start_from_text(L, 2, "v:filter \"x > 10\", or v:filter(\"flag\", {flag = flags})", &expression);
  add_vec(&expression, "x", vec);
  expression.request.type = TYPE_BOOL;
  add_names(L, 3, &expression);
  return push_values(L, &expression);
}

static int vec_filter(lua_State *L) {
  test_each(L);
  Resource *flags = lua_touserdata(L, -1);
  push_filtered(L, lua_touserdata(L, 1), flags);
  pending_free(&module_of(L)->context, flags);
  return 1;
}

static bool has_field(const Type *type, const char *name, size_t size) {
  for (uint32_t i = 0; type->fields && i < type->count; i++)
    if (strcmp(type->fields[i].name, name) == 0)
      return true;
  char axes[] = "xyzw", colours[] = "rgba";
  if (type->shape != SHAPE_VECTOR || size == 0 || size > 4)
    return false;
  axes[type->count] = colours[type->count] = '\0';
  return strspn(name, axes) == size || strspn(name, colours) == size;
}

static _Noreturn void refuse_member(lua_State *L, const Resource *vec, const char *name, int methods) {
  const Type *type = vec->type;
  Suggestion suggestion;
  suggestion_start(&suggestion, name);
  luaL_Buffer fields;
  luaL_buffinit(L, &fields);
  for (uint32_t i = 0; i < type->count; i++) {
    const char axis[] = {"xyzw"[i % 4], '\0'}, *field = type->fields ? type->fields[i].name : axis;
    suggestion_offer(&suggestion, field);
    luaL_addstring(&fields, i > 0 ? ", " : "its elements have ");
    luaL_addstring(&fields, field);
  }
  luaL_pushresult(&fields);
  offer_keys(L, methods, &suggestion);
  raise_new(L, ERROR_ARGUMENT, "a %s of %s has no method or field '%.100s'\nhint: %s",
            RESOURCE_NAMES[vec->kind], type->name, name,
            suggestion.best[0] ? lua_pushfstring(L, "did you mean '%s'?", suggestion.best)
                               : lua_tostring(L, -1));
}

int push_member(lua_State *L) {
  Resource *vec = lua_touserdata(L, 1);
  lua_getmetatable(L, 1);
  lua_rawgeti(L, -1, METHODS_KEY);
  int methods = lua_gettop(L);
  lua_pushvalue(L, 2);
  if (lua_rawget(L, methods) != LUA_TNIL)
    return 1;
  size_t size;
  const char *name = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &size) : NULL;
  bool has_fields =
      name && vec->type && types_of(L) && (vec->type->fields || vec->type->shape == SHAPE_VECTOR);
  if (has_fields && has_field(vec->type, name, size)) {
    const char *text = lua_pushfstring(L, "x.%s", name);
    Expression expression;
    start(&expression, text, strlen(text));
    add_vec(&expression, "x", vec);
    return push_values(L, &expression);
  }
  if (has_fields && name[0] != '_')
    refuse_member(L, vec, name, methods);
  lua_pushvalue(L, 2);
  lua_gettable(L, methods);
  return 1;
}

void open_expression(lua_State *L) {
  static const luaL_Reg METHODS[] = {{"map", vec_map}, {"filter", vec_filter}, {NULL, NULL}};
  static const luaL_Reg INTERNAL[] = {{"map", map_names}, {"test_each", test_each}, {NULL, NULL}};
  for (ResourceKind kind = 0; kind < RESOURCE_KINDS; kind++)
    if (ANY_OPERAND >> kind & 1)
      class_extend(L, (Class)kind, NULL, METHODS);
  add_functions(L, INTERNAL);
}
