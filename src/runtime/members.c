#include "runtime/members.h"

#include "base/numbers.h"

#include <stdio.h>

static const char *name_of(const InterfaceBlock *block) {
  return block->instance ? block->instance : block->name;
}

static bool check_image(const char *shader, const Member *image, const Resource *vec, Error *error) {
  if (image->axes && !call_check_axes(shader, image->name, image->axes, vec, error))
    return false;
  if (holds_texels(image, vec->type))
    return true;
  const Type *wide = type_with_scalar(image->element, type_component(image->type));
  return FAIL(error, ERROR_ARGUMENT,
              "%s: the image '%s'%s%s takes texels of type %s%s%s, but this %s holds %s", shader, image->name,
              image->format ? " of format " : "", image->format ? image->format : "", image->element->name,
              wide == image->element ? "" : " or ", wide == image->element ? "" : wide->name,
              RESOURCE_NAMES[vec->kind], vec->type->name);
}

static bool takes_kind(const Member *member, ResourceKind kind) {
  return kind == RESOURCE_VEC || kind == RESOURCE_ATOMIC_VEC ||
         (kind == RESOURCE_ATOMIC && member->kind == MEMBER_ONE) ||
         (kind == RESOURCE_QUEUE && member->kind == MEMBER_OPEN && !member->is_written &&
          member->element->shape != SHAPE_ARRAY);
}

static bool refuse_type(const char *shader, const Member *member, const Type *wanted, const Resource *given,
                        Error *error) {
  const char *hint = given->type == TYPE_VECTOR(UINT8, 1) ? "\nhint: give bytes to its block, "
                     : wanted->fields
                         ? "\nhint: enki.struct makes that type; or give a vec of bytes to the block, "
                         : NULL;
  return FAIL(error, ERROR_ARGUMENT, "%s: '%s' takes elements of type %s, but this %s holds %s%s%s%s", shader,
              member->name, wanted->name, RESOURCE_NAMES[given->kind], given->type->name,
              strcmp(given->type->name, wanted->name) ? "" : " with other fields", hint ? hint : "",
              hint ? name_of(member->block) : "");
}

// An array of arrays takes a flat vec.
static bool check_elements(const char *shader, const Member *member, const Resource *given, Error *error) {
  const char *kind = RESOURCE_NAMES[given->kind];
  if (!takes_kind(member, given->kind))
    return FAIL(error, ERROR_ARGUMENT, "%s: '%s' takes %s, not a %s", shader, member->name,
                member_expects(member), kind);
  if (member->kind == MEMBER_IMAGE)
    return check_image(shader, member, given, error);
  uint32_t each;
  const Type *wanted = type_innermost(member->element, &each);
  if (given->type != wanted)
    return refuse_type(shader, member, wanted, given, error);
  if (member->count && given->length != (uint64_t)member->count * each)
    return FAIL(error, ERROR_ARGUMENT, "%s: '%s' is of type %s, and takes %u element%s, but this %s has %u",
                shader, member->name, member->type->name, member->count * each,
                member->count * each == 1 ? "" : "s", kind, given->length);
  if (given->length % each != 0)
    return FAIL(error, ERROR_ARGUMENT, "%s: '%s' is of type %s, and %u elements are no multiple of %u",
                shader, member->name, member->type->name, given->length, each);
  return true;
}

// Whether they end with a whole element of an open array.
static bool fill_array(const Interface *interface, const InterfaceBlock *block, uint64_t bytes) {
  const Member *last = &interface->members[block->first + block->count - 1];
  return last->kind == MEMBER_OPEN && bytes >= last->offset &&
         (bytes - last->offset) % last->declared->size == 0;
}

static bool fill_an_alias(const Interface *interface, const InterfaceBlock *block, uint64_t bytes) {
  for (uint32_t i = 0; i < interface->block_count; i++)
    if (interface->blocks[i].binding == block->binding && fill_array(interface, &interface->blocks[i], bytes))
      return true;
  return false;
}

static bool check_bytes(const Interface *interface, const InterfaceBlock *block, const Supply *supply,
                        Error *error) {
  const char *shader = interface->name, *name = name_of(block);
  const Resource *vec = supply->resource;
  const Member *first = &interface->members[block->first], *last = first + block->count - 1;
  bool is_own = supply->kind == SUPPLY_BYTES;
  if (is_own && (!resource_is_vec(vec) || vec->type != TYPE_VECTOR(UINT8, 1)))
    return FAIL(error, ERROR_ARGUMENT,
                "%s: the block '%s' takes a table of its members or a vec of uint8_t, not a %s of %s\n"
                "hint: give it to a member, such as '%s'; or for its bytes, write v:view \"uint8_t\"",
                shader, name, RESOURCE_NAMES[vec->kind], vec->type->name, last->name);
  unsigned long long bytes = resource_bytes(vec);
  for (const Member *member = first; member <= last; member++)
    if (vec->offset % member->element->alignment != 0)
      return FAIL(error, ERROR_ARGUMENT,
                  "%s: the slice for '%s' does not start at a multiple of %u bytes\nhint: give its :clone()",
                  shader, name, member->element->alignment);
  if (last->kind == MEMBER_OPEN) {
    if (bytes >= last->offset && (!is_own || fill_an_alias(interface, block, bytes)))
      return true;
    return FAIL(error, ERROR_ARGUMENT,
                "%s: the block '%s' takes %u bytes for each element of '%s', from offset %u, but got %llu",
                shader, name, last->declared->size, last->name, last->offset, bytes);
  }
  if (bytes >= block->size && (!is_own || bytes <= round_up(block->padded_size, 16)))
    return true;
  return FAIL(error, ERROR_ARGUMENT, "%s: the block '%s' takes %u bytes, but got %llu", shader, name,
              block->size, bytes);
}

static bool is_reached(const Interface *interface, const InterfaceBlock *block) {
  for (uint32_t i = block->first; i < block->first + block->count; i++)
    if (interface->members[i].is_reached)
      return true;
  return false;
}

static bool is_supplied(const InterfaceBlock *block, const Supply *supplies) {
  for (uint32_t i = block->first; i < block->first + block->count; i++)
    if (supplies[i].kind != SUPPLY_NONE && supplies[i].kind != SUPPLY_ALIAS)
      return true;
  return false;
}

// Whether what a block was given is all of its bytes, as they are declared.
static bool gives_bytes(const Interface *interface, const InterfaceBlock *block, const Supply *supply) {
  const Member *only = &interface->members[block->first];
  return supply->kind == SUPPLY_BYTES ||
         (supply->kind == SUPPLY_ELEMENTS && supply->resource->kind != RESOURCE_QUEUE && block->count == 1 &&
          only->offset == 0 && only->declared == only->element);
}

// A block that the call does not name takes the bytes of the one with its binding that the call does.
static bool find_alias(const Interface *interface, const InterfaceBlock *block, Supply *supplies,
                       Error *error) {
  const InterfaceBlock *found = NULL;
  for (const InterfaceBlock *other = interface->blocks; other < interface->blocks + interface->block_count;
       other++) {
    if (other->binding != block->binding || !is_supplied(other, supplies))
      continue;
    if (!gives_bytes(interface, other, &supplies[other->first]))
      return FAIL(error, ERROR_ARGUMENT,
                  "%s: '%s' shares its binding with '%s', which was not given in its declared layout\n"
                  "hint: give '%s' a uint8_t vec of the bytes",
                  interface->name, name_of(block), name_of(other), name_of(other));
    const Resource *earlier = found ? supplies[found->first].resource : NULL,
                   *own = supplies[other->first].resource;
    if (earlier && (earlier->storage != own->storage || earlier->offset != own->offset))
      return FAIL(error, ERROR_ARGUMENT,
                  "%s: '%s' shares its binding with '%s' and '%s', which were given different vecs\nhint: "
                  "name it too",
                  interface->name, name_of(block), name_of(found), name_of(other));
    found = found ? found : other;
  }
  for (uint32_t i = block->first; found && i < block->first + block->count; i++)
    supplies[i] = (Supply){SUPPLY_ALIAS, supplies[found->first].resource, 0};
  return true;
}

// Its type is the layout of one element, so that its range is right.
static Resource view_for(const Member *member, const Supply *supply) {
  Resource view = *supply->resource;
  if (member->kind == MEMBER_IMAGE)
    return view;
  uint64_t bytes = resource_bytes(&view);
  bool is_declared = supply->kind != SUPPLY_ELEMENTS;
  view.kind = view.kind == RESOURCE_QUEUE ? view.kind : RESOURCE_VEC;
  view.type = is_declared ? member->declared : member->element;
  view.offset += is_declared ? member->offset : 0;
  bytes -= is_declared ? member->offset : 0;
  view.length = member->count ? member->count : (uint32_t)smaller(bytes / view.type->size, MAX_LENGTH);
  return view;
}

static bool overlap(const Interface *interface, const Supply *supplies, uint32_t i, uint32_t j) {
  const Member *a = &interface->members[i], *b = &interface->members[j];
  if (i == j || !b->is_reached || !supplies[j].resource ||
      supplies[i].resource->storage != supplies[j].resource->storage)
    return false;
  if (a->block == b->block && supplies[i].kind != SUPPLY_ELEMENTS)
    return false;
  Resource x = view_for(a, &supplies[i]), y = view_for(b, &supplies[j]);
  return ranges_overlap(resource_range(&x), resource_range(&y));
}

static bool check_supply(const Interface *interface, uint32_t i, const Supply *supply, Error *error) {
  const Member *member = &interface->members[i];
  if (supply->kind == SUPPLY_ELEMENTS)
    return check_elements(interface->name, member, supply->resource, error);
  return !supply->resource || i != member->block->first ||
         check_bytes(interface, member->block, supply, error);
}

static GivenMember giving_of(const Member *member, const Supply *supply) {
  if (supply->kind == SUPPLY_NONE || !member->is_reached)
    return usual_giving(member);
  if (member->kind == MEMBER_IMAGE)
    return given_as_texels(supply->resource->type);
  bool is_spread = supply->kind != SUPPLY_ELEMENTS && member->declared != member->element;
  return (GivenMember){.as = supply->kind == SUPPLY_VALUE ? GIVEN_AS_VALUE
                             : is_spread                  ? GIVEN_AS_BYTES
                                                          : GIVEN_AS_ELEMENTS};
}

bool members_arrange(const Interface *interface, Supply *supplies, const Space *space,
                     Arrangement *arrangement, Error *error) {
  for (const InterfaceBlock *block = interface->blocks; block < interface->blocks + interface->block_count;
       block++)
    if (!is_supplied(block, supplies) && is_reached(interface, block) &&
        !find_alias(interface, block, supplies, error))
      return false;
  for (uint32_t i = 0; i < interface->member_count; i++) {
    if (!check_supply(interface, i, &supplies[i], error))
      return false;
    arrangement->members[i] = giving_of(&interface->members[i], &supplies[i]);
  }
  for (uint32_t i = 0; i < interface->member_count; i++)
    for (uint32_t j = 0;
         interface->members[i].is_written && supplies[i].resource && j < interface->member_count; j++)
      if (overlap(interface, supplies, i, j))
        arrangement->members[i].is_aliased = arrangement->members[j].is_aliased = true;
  arrangement->is_linear = !interface->is_tiled && space->dimensions == 1;
  return true;
}

static bool refuse_missing(const Interface *interface, const Supply *supplies, const Signature *signature,
                           Error *error) {
  char names[ERROR_MESSAGE_SIZE * 3 / 4];
  size_t length = 0;
  bool is_needed[MAX_MEMBERS] = {0};
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    is_needed[signature->parameters[i].member - interface->members] |= !signature->parameters[i].is_idle;
  for (uint32_t i = 0; i < interface->member_count && length < sizeof names; i++)
    if (is_needed[i] && supplies[i].kind == SUPPLY_NONE)
      length += (size_t)snprintf(names + length, sizeof names - length, "%s'%s'", length ? ", " : "",
                                 interface->members[i].name);
  return FAIL(error, ERROR_ARGUMENT, "%s: no argument was given for %s", interface->name, names);
}

bool members_bind(const Interface *interface, const Supply *supplies, Resource *views, Call *call,
                  Error *error) {
  const Signature *signature = call->signature;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    const Supply *supply = &supplies[parameter->member - interface->members];
    if (supply->kind == SUPPLY_NONE && !parameter->is_idle)
      return refuse_missing(interface, supplies, signature, error);
    call->arguments[i] = parameter->is_idle || !supply->resource ? NULL : &views[i];
    if (!call->arguments[i])
      continue;
    views[i] = view_for(parameter->member, supply);
    if (!parameter->whole)
      continue;
    if ((uint64_t)views[i].length * parameter->scalars_each > MAX_LENGTH)
      return FAIL(error, ERROR_LIMIT, "%s: '%s' has more than 2^31 - 1 atomics", interface->name,
                  parameter->name);
    views[i].type = parameter->type;
    views[i].length *= parameter->scalars_each;
  }
  return true;
}
