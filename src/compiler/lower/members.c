// A shader's members become parameters, of the kinds that the call's arrangement asks for.
#include "compiler/lower/lowering.h"

static Role role_of(const Symbol *symbol, GivenMember given) {
  if (given.as == GIVEN_AS_VALUE)
    return ROLE_UNIFORM;
  // Others may change what this one only reads.
  return symbol->is_written || symbol->is_volatile || given.is_aliased ? ROLE_INOUT : ROLE_IN;
}

Inst *make_member(Lowering *l, const Symbol *symbol) {
  Unit *unit = l->unit;
  const Member *member = &unit->interface->members[symbol->member];
  GivenMember given = unit->arrangement->members[symbol->member];
  Role role = role_of(symbol, given);
  const Type *type = member->kind == MEMBER_IMAGE
                         ? type_vector(VECTOR_TYPES[given.texel_scalar], given.texel_components)
                     : role == ROLE_UNIFORM ? member->type
                                            : member->element;
  Resource *resource = add_resource(unit, symbol->at,
                                    (Parameter){.name = member->name,
                                                .role = role,
                                                .mode = ROLE_INFO[role].modes[role != ROLE_UNIFORM],
                                                .type = type,
                                                .axes = member->axes,
                                                .member = member,
                                                .is_written = symbol->is_written});
  resource->stored = given.as == GIVEN_AS_BYTES ? member->declared : NULL;
  resource->is_aliased = given.is_aliased;
  resource->is_coherent = symbol->is_coherent || symbol->is_volatile;
  resource->memory->is_volatile = symbol->is_volatile && role != ROLE_UNIFORM;
  return resource->memory->place;
}

Inst *member_place(Lowering *l, const Symbol *symbol, Inst *memory) {
  bool is_element = symbol->type->shape != SHAPE_ARRAY && memory->variable->storage == STORAGE_RESOURCE;
  return is_element ? build_part(&l->scope.b, memory, 0) : memory;
}

const Type *fixed_array_at(const Inst *place) {
  const Resource *resource = place->kind == OP_VARIABLE ? place->variable->resource : NULL;
  const Member *member = resource ? resource->parameter->member : NULL;
  return member && member->kind == MEMBER_FIXED && place->type->count == 0 ? member->type : NULL;
}
