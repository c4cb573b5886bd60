#include "binding/names.h"

#include "binding/check.h"
#include "binding/raise.h"
#include "binding/resource.h"
#include "binding/settle.h"
#include "binding/value.h"

typedef struct {
  lua_State *L;
  const Interface *interface;
  Supply *supplies;
} Reader;

const char *push_member_names(lua_State *L, const Member *members, uint32_t count) {
  luaL_Buffer names;
  luaL_buffinit(L, &names);
  for (uint32_t i = 0; i < count; i++) {
    luaL_addstring(&names, i > 0 ? ", " : "");
    luaL_addstring(&names, members[i].name);
  }
  luaL_pushresult(&names);
  return lua_tostring(L, -1);
}

static const char *bare_name(const Member *member) {
  const char *dot = strchr(member->name, '.');
  return dot ? dot + 1 : member->name;
}

// The key is below the value on top of the stack.
static _Noreturn void refuse_key(const Reader *r, const InterfaceBlock *block) {
  lua_State *L = r->L;
  const Member *members = r->interface->members + (block ? block->first : 0);
  uint32_t count = block ? block->count : r->interface->member_count;
  int key = lua_gettop(L) - 1;
  const char *shader = r->interface->name, *all = push_member_names(L, members, count);
  if (lua_type(L, key) != LUA_TSTRING)
    raise_new(L, ERROR_ARGUMENT,
              "%s takes its arguments by name, but one has the key %s\nhint: the names are %.600s", shader,
              describe_value(L, key), all);
  Suggestion suggestion;
  suggestion_start(&suggestion, lua_tostring(L, key));
  for (uint32_t i = 0; i < count; i++)
    suggestion_offer(&suggestion, bare_name(&members[i]));
  raise_new(L, ERROR_ARGUMENT, "%s%s%s has nothing named '%.100s'\nhint: %s%s%s%.600s", shader,
            block ? ": the block " : "", block ? block->name : "", lua_tostring(L, key),
            suggestion.best[0] ? "did you mean '" : "", suggestion.best,
            suggestion.best[0] ? "'? The names are "
            : count            ? "the names are "
                               : "it takes no arguments",
            all);
}

static void supply(const Reader *r, const Member *member, Supply given) {
  Supply *own = &r->supplies[member - r->interface->members];
  if (own->kind != SUPPLY_NONE)
    raise_new(r->L, ERROR_ARGUMENT, "%s: '%s' is given twice", r->interface->name, member->name);
  *own = given;
}

static Resource *resource_on_top(lua_State *L) {
  return ANY_RESOURCE >> class_of(L, -1) & 1 ? lua_touserdata(L, -1) : NULL;
}

static void read_member(const Reader *r, const Member *member) {
  lua_State *L = r->L;
  int top = lua_gettop(L);
  Resource *resource = resource_on_top(L);
  if (!resource && !takes_values(member))
    raise_new(L, ERROR_ARGUMENT, "%s: '%s' takes %s, not %s%s", r->interface->name, member->name,
              member_expects(member), describe_value(L, top), table_hint(L, top));
  supply(r, member, (Supply){resource ? SUPPLY_ELEMENTS : SUPPLY_VALUE, resource, top});
}

static void read_table(const Reader *r, int table, const InterfaceBlock *block);

static void read_block(const Reader *r, const InterfaceBlock *block) {
  lua_State *L = r->L;
  int top = lua_gettop(L);
  Resource *bytes = resource_on_top(L);
  if (!bytes && !lua_istable(L, top))
    raise_new(L, ERROR_ARGUMENT,
              "%s: the block '%s' takes a table of its members or a vec of uint8_t, not %s",
              r->interface->name, block->name, describe_value(L, top));
  for (uint32_t i = 0; bytes && i < block->count; i++)
    supply(r, &r->interface->members[block->first + i], (Supply){SUPPLY_BYTES, bytes, top});
  if (!bytes)
    read_table(r, unwrap_table(L, top), block);
}

static Meaning meaning_of_key(const Reader *r, const InterfaceBlock *block) {
  size_t size = 0;
  const char *name = lua_type(r->L, -2) == LUA_TSTRING ? lua_tolstring(r->L, -2, &size) : "";
  const Meaning *found = block ? NULL : table_find(&r->interface->meanings, name, size);
  if (found && found->problem)
    raise_new(r->L, ERROR_ARGUMENT, "%s: '%s' could mean %s\nhint: give it in a table under its block's name",
              r->interface->name, name, found->problem);
  if (found)
    return *found;
  for (uint32_t i = 0; block && i < block->count; i++)
    if (strcmp(name, bare_name(&r->interface->members[block->first + i])) == 0 && strlen(name) == size)
      return (Meaning){.member = &r->interface->members[block->first + i]};
  refuse_key(r, block);
}

// Each value stays on the stack, under a copy of its key.
static void read_table(const Reader *r, int table, const InterfaceBlock *block) {
  lua_State *L = r->L;
  for (lua_pushnil(L); lua_next(L, table);) {
    int key = lua_gettop(L) - 1;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    Meaning meaning = meaning_of_key(r, block);
    if (meaning.block)
      read_block(r, meaning.block);
    else if (meaning.member)
      read_member(r, meaning.member);
    lua_pushvalue(L, key);
  }
}

void read_supplies(lua_State *L, int index, const Interface *interface, Supply *supplies) {
  memset(supplies, 0, interface->member_count * sizeof *supplies);
  if (!lua_isnil(L, index) && !lua_istable(L, index))
    raise_new(L, ERROR_ARGUMENT, "%s takes its arguments in a table, by name, and not as %s", interface->name,
              describe_value(L, index));
  if (!lua_isnil(L, index))
    read_table(&(Reader){L, interface, supplies}, index, NULL);
  for (uint32_t i = 0; i < interface->member_count; i++)
    if (supplies[i].resource)
      settle(L, lua_touserdata(L, supplies[i].value));
}
