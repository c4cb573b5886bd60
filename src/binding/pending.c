#include "binding/pending.h"

#include "base/numbers.h"
#include "binding/chain.h"
#include "binding/check.h"
#include "binding/collector.h"
#include "binding/raise.h"
#include "binding/settle.h"
#include "binding/value.h"

// A pending vec is computed anew in each kernel that it joins, so after a few it is settled. After even one,
// no more is built on a long chain: a loop that looks at each of its steps would compile a kernel for each.
enum { MOST_RUNS = 3, MOST_LINKS_RUN_AGAIN = 5 };

typedef struct {
  Operands operands;
  uint32_t linked;   // how many of them are read
  bool ends_kernel;  // where it would otherwise make a longer chain
  bool needs_places; // each cell must be the element of that index, so no filter can be pending
} Joining;

// With a reference to each.
typedef struct {
  Link *links[MAX_TERM_OPERANDS], *guard;
  uint32_t count, cells;
} Joined;

static void release_joined(Context *context, const Joined *joined) {
  for (uint32_t i = 0; i < joined->count; i++)
    link_release(context, joined->links[i]);
  link_release(context, joined->guard);
}

static uint32_t own_links(const Resource *vec) {
  Chain chain = {0};
  chain_add_vec(&chain, vec);
  return chain.count;
}

static bool is_worn(const Resource *vec, bool ends_kernel) {
  uint32_t runs = (uint32_t)larger(vec->value->runs, vec->guard ? vec->guard->runs : 0);
  return runs >= MOST_RUNS || (runs > 0 && !ends_kernel && own_links(vec) > MOST_LINKS_RUN_AGAIN);
}

// One that cannot join as it is; or NULL.
static Resource *find_misfit(const Joining *joining) {
  const Operands *operands = &joining->operands;
  bool guards_differ = joining->needs_places;
  for (uint32_t i = 1; i < operands->count; i++)
    guards_differ |= operands->vecs[i]->guard != operands->vecs[0]->guard;
  for (uint32_t i = 0; i < operands->count; i++) {
    Resource *vec = operands->vecs[i];
    if (vec->value &&
        ((guards_differ && vec->guard) || (i < joining->linked && is_worn(vec, joining->ends_kernel))))
      return vec;
  }
  return NULL;
}

static uint32_t common_length(lua_State *L, const Operands *operands) {
  uint32_t length = operands->count > 0 ? element_count(L, operands->vecs[0]) : operands->length;
  for (uint32_t i = 1; i < operands->count; i++)
    if (element_count(L, operands->vecs[i]) != length)
      raise_new(L, ERROR_ARGUMENT, "the vecs must have one length, but these have %u and %u elements", length,
                element_count(L, operands->vecs[i]));
  return length;
}

static Joined link_operands(lua_State *L, const Joining *joining) {
  const Operands *operands = &joining->operands;
  Joined joined = {.cells = common_length(L, operands)};
  joined.guard = operands->count > 0 ? link_retain(operands->vecs[0]->guard) : NULL;
  for (; joined.count < joining->linked; joined.count++) {
    Resource *vec = operands->vecs[joined.count];
    Error error;
    joined.links[joined.count] = vec->value ? link_retain(vec->value) : link_input(vec, joined.cells, &error);
    if (!joined.links[joined.count]) {
      release_joined(&module_of(L)->context, &joined);
      raise_error(L, &error);
    }
  }
  return joined;
}

// If the chain would be too long, the pending operand with the longest of its own; or else NULL.
static Resource *find_excess(const Joining *joining, const Joined *joined) {
  Chain whole = {0};
  for (uint32_t i = 0; i < joined->count; i++)
    chain_add(&whole, joined->links[i]);
  chain_add(&whole, joined->guard);
  Resource *longest = NULL;
  for (uint32_t i = 0, most = 0; !chain_has_room(&whole) && i < joining->operands.count; i++) {
    Resource *vec = joining->operands.vecs[i];
    uint32_t own = i < joining->linked || vec->guard ? own_links(vec) : 0;
    longest = own > most ? vec : longest;
    most = own > most ? own : most;
  }
  return longest;
}

// Settles what it must. No Lua runs after the last of that.
static Joined join(lua_State *L, const Joining *joining) {
  for (;;) {
    for (uint32_t i = 0; i < joining->operands.count; i++)
      check_not_freed(L, joining->operands.vecs[i]);
    Resource *obstacle = find_misfit(joining);
    if (!obstacle) {
      Joined joined = link_operands(L, joining);
      obstacle = find_excess(joining, &joined);
      if (!obstacle)
        return joined;
      release_joined(&module_of(L)->context, &joined);
    }
    settle(L, obstacle);
  }
}

static Resource *push_unfinished(lua_State *L, const Type *type) {
  collect_if_grown(L, 0);
  Resource *vec = push_resource(L, RESOURCE_VEC);
  vec->type = type;
  watch_pending(L);
  enter(L);
  return vec;
}

// The operand whose shape an elementwise result takes, or NULL if all are flat. A depth of 1 agrees with
// none.
static const Resource *find_shaped(lua_State *L, const Operands *operands) {
  const Resource *shaped = NULL;
  for (uint32_t i = 0; i < operands->count; i++) {
    const Resource *vec = operands->vecs[i];
    if (shaped && vec->dimensions && memcmp(vec->sides, shaped->sides, sizeof vec->sides) != 0)
      raise_new(
          L, ERROR_ARGUMENT, "the vecs must have one shape, but these are %s and %s%s",
          show_sides(shaped->sides, shaped->dimensions).text, show_sides(vec->sides, vec->dimensions).text,
          vec->length == shaped->length ? "\nhint: to pair their elements in order, use v:reshape(#v) on one"
                                        : "");
    if (vec->dimensions > (shaped ? shaped->dimensions : 0))
      shaped = vec;
  }
  return shaped;
}

Resource *push_mapped(lua_State *L, const Term *term, Operands operands) {
  const Resource *shaped = find_shaped(L, &operands);
  Resource *vec = push_unfinished(L, term->type);
  Joined joined = join(L, &(Joining){.operands = operands,
                                     .linked = term->operand_count,
                                     .needs_places = term->knows_index || term->cannot_wait});
  Error error;
  vec->value = link_term(term, joined.links, &error);
  vec->guard = vec->value ? link_retain(joined.guard) : NULL;
  vec->length = joined.cells;
  if (shaped)
    resource_copy_shape(vec, shaped);
  release_joined(&module_of(L)->context, &joined);
  OR_RAISE(L, vec->value != NULL);
  if (term->cannot_wait)
    settle(L, vec);
  return vec;
}

void push_filtered(lua_State *L, Resource *vec, Resource *flags) {
  static const Term BOTH = {
      .type = TYPE_BOOL, .text = "a0 && a1", .operand_count = 2, .operands = {TYPE_BOOL, TYPE_BOOL}};
  Resource *kept = push_unfinished(L, vec->type);
  Joined joined = join(L, &(Joining){.operands = {(Resource *[]){vec, flags}, 2, 0}, .linked = 2});
  Error error;
  kept->guard = joined.guard ? link_term(&BOTH, (Link *[]){joined.guard, joined.links[1]}, &error)
                             : link_retain(joined.links[1]);
  kept->value = kept->guard ? link_retain(joined.links[0]) : NULL;
  kept->length = joined.cells;
  release_joined(&module_of(L)->context, &joined);
  OR_RAISE(L, kept->value != NULL);
  if (may_lack_type(module_of(L)->context.device, kept->type))
    settle(L, kept);
}

static const Type *read_scalar(lua_State *L, int index, Number *value) {
  if (lua_isboolean(L, index) || lua_isinteger(L, index)) {
    value->integer = lua_isboolean(L, index) ? lua_toboolean(L, index) : lua_tointeger(L, index);
    return lua_isboolean(L, index) ? TYPE_BOOL : TYPE_INT64;
  }
  value->real = lua_tonumber(L, index);
  return lua_type(L, index) == LUA_TNUMBER ? TYPE_DOUBLE : NULL;
}

const Type *read_constant(lua_State *L, int index, Number parts[4]) {
  if (!lua_istable(L, index))
    return read_scalar(L, index, parts);
  int top = lua_gettop(L), list = unwrap_table(L, lua_absindex(L, index));
  size_t count = lua_rawlen(L, list);
  const Type *scalars[4], *common = NULL;
  bool is_vector = count >= 2 && count <= 4;
  for (size_t i = 0; is_vector && i < count; i++) {
    lua_rawgeti(L, list, (lua_Integer)i + 1);
    scalars[i] = read_scalar(L, -1, &parts[i]);
    is_vector = scalars[i] && (scalars[i] == TYPE_BOOL) == (scalars[0] == TYPE_BOOL);
    common = common == TYPE_DOUBLE ? common : scalars[i];
  }
  for (size_t i = 0; is_vector && i < count; i++)
    if (scalars[i] != common)
      parts[i].real = (double)parts[i].integer;
  lua_settop(L, top);
  return is_vector ? type_vector(common, (uint32_t)count) : NULL;
}

// Arguments: a vec, perhaps a second, and whether no filter may be pending. Returns what describe_chain
// gives.
static int chain_of(lua_State *L) {
  lua_settop(L, 3);
  Resource *vecs[] = {check_self(L, ANY_OPERAND), lua_touserdata(L, 2)};
  uint32_t count = ANY_OPERAND >> class_of(L, 2) & 1 ? 2 : 1;
  HeldChain *held = push_chain(L);
  enter(L);
  Joined joined = join(L, &(Joining){.operands = {vecs, count, 0},
                                     .linked = count,
                                     .ends_kernel = true,
                                     .needs_places = lua_toboolean(L, 3)});
  memcpy((void *)held->outputs, (void *)joined.links, count * sizeof(Link *));
  held->outputs[OUTPUT_IS_KEPT] = joined.guard;
  return describe_chain(L, held, joined.cells);
}

static int range(lua_State *L) {
  static const Term INDEX = {.type = TYPE_INT, .text = "index", .knows_index = true};
  push_mapped(L, &INDEX, (Operands){.length = check_length(L, 1, "the length")});
  return 1;
}

void open_pending(lua_State *L) {
  static const luaL_Reg CONSTRUCTORS[] = {{"range", range}, {NULL, NULL}};
  static const luaL_Reg INTERNAL[] = {{"chain_of", chain_of}, {NULL, NULL}};
  class_extend(L, (Class)RESOURCE_VEC, CONSTRUCTORS, NULL);
  add_functions(L, INTERNAL);
}
