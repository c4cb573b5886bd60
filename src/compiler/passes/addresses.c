// Turns each access to a parameter, to memory or to the arguments into loads and stores of scalars and words
// at their addresses.
#include "compiler/passes/passes.h"
#include "compiler/support/memory.h"

// A larger value is not moved as words.
enum { MOST_IN_WORDS = 128 };

typedef struct {
  const Type *type, *stored; // see stored_type
  MemoryUse use;
  uint32_t alignment; // of its address: a power of 2, up to 16, or 1 if no more is known than its type gives
} Access;

// Cells that order their writes need them to bypass any cache that other cells do not see.
static MemoryUse use_of(const Unit *unit, const Variable *root) {
  if (!root->resource)
    return root->use;
  if (mode_only_reads(root->resource->parameter->mode))
    return MEMORY_READONLY;
  bool is_exchanged = unit->orders_memory || root->resource->is_coherent ||
                      (unit->arrays_cross_barriers && root->resource->is_read);
  return is_exchanged ? MEMORY_COHERENT : MEMORY_PLAIN;
}

static Inst *pointer(Builder *b, const Type *type, Inst *address, uint32_t offset, MemoryUse use) {
  Inst *place = build(b, OP_POINTER, type, INSTS(build_with(b, OPERATOR_ADD, address, offset)));
  place->use = use;
  return place;
}

static uint32_t aligned_after(uint32_t alignment, uint32_t bytes) {
  return (alignment | bytes) & -(alignment | bytes);
}

static uint32_t alignment_of(const Unit *unit, const Inst *place) {
  if (place->kind != OP_PART) {
    const Variable *root = root_of(place);
    const Resource *resource = root->resource;
    return (resource ? !resource->parameter->key_type && shape_of(unit, resource)->aligned : root->is_aligned)
               ? 16
               : 1;
  }
  const Inst *whole = place->operands[0];
  int64_t position;
  bool is_known = whole->type->count > 0 && is_integer_constant(place->operands[1], &position);
  return aligned_after(alignment_of(unit, whole),
                       is_known ? type_part_offset(stored_type(whole), (uint32_t)position)
                                : stored_type(place)->size);
}

static Access part_of(Access access, uint32_t position) {
  return (Access){type_part(access.type, position), type_part(access.stored, position), access.use,
                  aligned_after(access.alignment, type_part_offset(access.stored, position))};
}

// What an aligned value is moved in, if not in its scalars. A CPU driver pays for each component of each
// lane, so there two words move as one 64-bit integer.
static const Type *wide_unit(const Unit *unit, Access access) {
  const Type *type = access.type;
  uint32_t alignment = aligned_after(access.alignment, type->size);
  if (alignment < 8 || type->shape == SHAPE_SCALAR || type->size > MOST_IN_WORDS || access.stored != type)
    return NULL;
  return alignment == 16 && !unit->device->is_cpu ? TYPE_VECTOR(UINT, 4) : TYPE_UINT64;
}

static const Type *memory_scalar(const Type *scalar) {
  return scalar == TYPE_BOOL ? TYPE_UINT : scalar;
}

static Inst *load(Builder *b, Access access, Inst *address, uint32_t offset) {
  const Type *type = access.type, *unit = wide_unit(b->unit, access);
  if (type->shape == SHAPE_SCALAR)
    return build_convert(b, build_load(b, pointer(b, memory_scalar(type), address, offset, access.use)),
                         type);
  Inst **parts = NEW_ARRAY(b->unit->c, Inst *, unit ? type->size / 4 : type->count);
  for (uint32_t at = 0; unit && at < type->size; at += unit->size)
    memcpy((void *)(parts + at / 4),
           (void *)encode_words(b, build_load(b, pointer(b, unit, address, at, access.use))),
           unit->size / 4 * sizeof(Inst *));
  if (unit)
    return decode_words(b, type, 0, parts);
  for (uint32_t i = 0; i < type->count; i++)
    parts[i] = load(b, part_of(access, i), address, offset + type_part_offset(access.stored, i));
  return build_construct(b, type, parts);
}

static void store(Builder *b, Access access, Inst *address, uint32_t offset, Inst *value) {
  const Type *type = access.type, *unit = wide_unit(b->unit, access);
  if (type->shape == SHAPE_SCALAR) {
    Inst *stored = build_convert(b, value, memory_scalar(type));
    build_store(b, pointer(b, stored->type, address, offset, access.use), stored);
  } else if (unit) {
    Inst **words = encode_words(b, value);
    for (uint32_t at = 0; at < type->size; at += unit->size) {
      Inst *piece = decode_words(b, unit, at, words);
      build_store(b, pointer(b, unit, address, at, access.use), piece);
    }
  } else {
    for (uint32_t i = 0; i < type->count; i++)
      store(b, part_of(access, i), address, offset + type_part_offset(access.stored, i),
            build_extract(b, value, i));
  }
}

// Anything but a scalar moves in a function, so that its code stands once.
static Function *mover(Unit *unit, Access access, bool stores) {
  Function **made = (Function **)made_once(unit, "move %p %p %d %u %d", (const void *)access.type,
                                           (const void *)access.stored, access.use, access.alignment, stores);
  if (*made)
    return *made;
  Function *function = *made = new_function(unit, stores ? "store" : "load", stores ? NULL : access.type);
  Builder b = builder_in(unit, function);
  Inst *address = add_parameter(unit, function, TYPE_UINT64);
  if (stores)
    store(&b, access, address, 0, add_parameter(unit, function, access.type));
  else
    build_return(&b, load(&b, access, address, 0));
  return function;
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  Unit *unit = b->unit;
  bool is_access = inst->kind == OP_LOAD || inst->kind == OP_STORE || inst->kind == OP_ATOMIC;
  Inst *place = is_access ? inst->operands[0] : NULL;
  const Variable *root = place ? root_of(place) : NULL;
  if (!root || root->storage < STORAGE_RESOURCE)
    return inst;
  if (root->storage == STORAGE_ARGUMENTS)
    return build_argument(b, place);
  Inst *address = build_address(b, place);
  if (inst->kind == OP_ATOMIC) {
    inst->operands[0] = pointer(b, place->type, address, 0, MEMORY_PLAIN);
    return inst;
  }
  Access access = {place->type, stored_type(place), use_of(unit, root), alignment_of(unit, place)};
  if (place->type->shape != SHAPE_SCALAR)
    return build_call(b, mover(unit, access, inst->kind == OP_STORE), inst->count,
                      (Inst *[]){address, inst->operands[inst->count - 1]});
  if (inst->kind == OP_LOAD)
    return load(b, access, address, 0);
  store(b, access, address, 0, inst->operands[1]);
  return NULL;
}

void write_addresses(Unit *unit) {
  rewrite_functions(unit, all_functions(unit), rewrite, NULL);
}
