#include "compiler/support/memory.h"

#include "model/records.h"

Variable *memory_view(Unit *unit, const Type *type, MemoryUse use, bool is_aligned) {
  Variable *view = new_variable(unit, STORAGE_MEMORY, "memory", array_of(unit->c, type, 0));
  view->use = use;
  view->is_aligned = is_aligned;
  return view;
}

Variable *argument_at(Unit *unit, uint32_t offset, const Type *type) {
  Variable *argument = new_variable(unit, STORAGE_ARGUMENTS, "argument", type);
  argument->offset = offset;
  return argument;
}

Variable *start_of(Unit *unit, const Resource *resource) {
  return argument_at(unit, resource->parameter->offset, TYPE_UINT64);
}

Variable *length_variable(Unit *unit, Resource *resource) {
  if (!resource->length_variable)
    resource->length_variable =
        shape_of(unit, resource)->on_device
            ? new_variable(unit, STORAGE_PRIVATE, "length", TYPE_INT)
            : argument_at(unit, resource->parameter->offset + sizeof(uint64_t), TYPE_INT);
  return resource->length_variable;
}

Variable *side_variable(Unit *unit, const Resource *grid, uint32_t axis) {
  return argument_at(unit, grid->parameter->offset + sizeof(uint64_t) + (1 + axis) * sizeof(int32_t),
                     TYPE_INT);
}

Variable *ledger_of(Unit *unit, const Resource *resource) {
  const Type *type = or_no_memory(unit->c, record_type(&unit->c->types, "LedgerArguments"));
  return argument_at(unit, resource->parameter->ledger_offset, type);
}

bool arguments_spill(const Unit *unit) {
  return unit->signature->argument_bytes > unit->device->push_bytes;
}

// Not by a choice on whether it fits, which a driver folds away under a branch on the same test.
Inst *build_at_most_last(Builder *b, Inst *index, Inst *length) {
  Inst *last = build_with(b, OPERATOR_SUBTRACT, length, 1);
  last = build_builtin(b, "max", TYPE_INT, INSTS(last, build_zero(b, TYPE_INT)));
  index = build_convert(b, index, TYPE_UINT);
  return build_convert(b, build_builtin(b, "min", TYPE_UINT, INSTS(index, build_convert(b, last, TYPE_UINT))),
                       TYPE_INT);
}

Inst *element_around(Inst *place) {
  while (place->kind == OP_PART && place->operands[0]->type->count > 0)
    place = place->operands[0];
  return place;
}

const Type *stored_type(const Inst *place) {
  const Resource *resource = root_of(place)->resource;
  if (!resource || !resource->stored || place->kind != OP_PART)
    return place->type;
  const Inst *whole = place->operands[0];
  if (whole->kind == OP_VARIABLE)
    return resource->stored;
  return type_part(stored_type(whole),
                   is_field(place) ? (uint32_t)place->operands[1]->constant->number.integer : 0);
}

static Inst *offset_in_element(Builder *b, Inst *place, bool is_stored) {
  if (place == element_around(place))
    return build_uint(b, 0);
  const Type *whole = is_stored ? stored_type(place->operands[0]) : place->operands[0]->type;
  Inst *outer = offset_in_element(b, place->operands[0], is_stored), *index = place->operands[1];
  Inst *own = whole->fields ? build_uint(b, whole->fields[index->constant->number.integer].offset)
                            : build_with(b, OPERATOR_MULTIPLY, build_convert(b, index, TYPE_UINT),
                                         whole->element->size);
  return build_binary(b, OPERATOR_ADD, outer, own);
}

Inst *build_offset(Builder *b, Inst *place) {
  return offset_in_element(b, place, false);
}

Inst *build_pushed(Builder *b, const Type *type, uint32_t offset) {
  uint32_t count = (offset % 4 + type->size + 3) / 4;
  Inst **words = NEW_ARRAY(b->unit->c, Inst *, count);
  for (uint32_t i = 0; i < count; i++) {
    words[i] = new_inst(b->unit, OP_WORD, TYPE_UINT, 0, NULL);
    words[i]->position = offset / 4 + i;
  }
  return decode_words(b, type, offset % 4, words);
}

Inst *add_scaled(Builder *b, Inst *address, Inst *count, uint32_t bytes) {
  Inst *wide = build_convert(b, build_convert(b, count, TYPE_UINT), TYPE_UINT64);
  return build_binary(b, OPERATOR_ADD, address, build_with(b, OPERATOR_MULTIPLY, wide, bytes));
}

static Inst *element_address(Builder *b, Inst *element) {
  const Variable *root = root_of(element);
  if (root->storage == STORAGE_MEMORY)
    return element->operands[1];
  if (root->storage == STORAGE_ARGUMENTS) // their address follows the header, in their place
    return build_with(b, OPERATOR_ADD, build_pushed(b, TYPE_UINT64, sizeof(ArgumentHeader)),
                      root->offset - (uint32_t)sizeof(ArgumentHeader));
  Inst *start = build_argument(b, start_of(b->unit, root->resource)->place);
  if (element->kind == OP_VARIABLE)
    return start;
  Inst *index = build_convert(b, element->operands[1], TYPE_UINT);
  const Resource *resource = root->resource;
  if (!resource->parameter->whole)
    return add_scaled(b, start, index, stored_type(element)->size);
  Inst *address = build_with(b, OPERATOR_ADD, start, resource->first_offset);
  for (const Spacing *own = resource->strides.items + resource->strides.count - 1; own->count > 0; own--) {
    address = add_scaled(b, address, build_with(b, OPERATOR_REMAINDER, index, own->count), own->stride);
    index = build_with(b, OPERATOR_DIVIDE, index, own->count);
  }
  return add_scaled(b, address, index, resource->strides.items[0].stride);
}

Inst *build_address(Builder *b, Inst *place) {
  Inst *element = element_address(b, element_around(place));
  return build_binary(b, OPERATOR_ADD, element,
                      build_convert(b, offset_in_element(b, place, true), TYPE_UINT64));
}

static Inst *build_word_at(Builder *b, Inst *address, uint32_t offset) {
  Inst *pointer = build(b, OP_POINTER, TYPE_UINT, INSTS(build_with(b, OPERATOR_ADD, address, offset)));
  pointer->use = MEMORY_READONLY;
  return build_load(b, pointer);
}

// Arguments are aligned only as words are.
Inst *build_argument(Builder *b, Inst *place) {
  const Type *type = place->type;
  uint32_t offset = root_of(place)->offset;
  if (offset < sizeof(ArgumentHeader) || !arguments_spill(b->unit)) {
    Inst *within = build_offset(b, place);
    if (within->kind == OP_CONSTANT)
      return build_pushed(b, type, offset + (uint32_t)within->constant->number.integer);
    // Vulkan lets only an index that all cells share go into the push constants.
    Inst *whole = build_temporary(b, build_argument(b, place->operands[0]));
    return build_load(b, build(b, OP_PART, type, INSTS(whole, place->operands[1])));
  }
  if (type->grain < 4 && type->shape != SHAPE_SCALAR) {
    Inst **parts = NEW_ARRAY(b->unit->c, Inst *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
      parts[i] = build_argument(b, build_part(b, place, i));
    return build_construct(b, type, parts);
  }
  Inst *address = build_address(b, place);
  if (type->size < 4)
    return build_load(b, build(b, OP_POINTER, type, 1, &address));
  Inst **words = NEW_ARRAY(b->unit->c, Inst *, type->size / 4);
  for (uint32_t i = 0; i < type->size / 4; i++)
    words[i] = build_word_at(b, address, 4 * i);
  return decode_words(b, type, 0, words);
}

static Inst *join_halves(Builder *b, Inst *const *halves) {
  return build_builtin(b, "packUint2x32", TYPE_UINT64,
                       INSTS(build_construct(b, TYPE_VECTOR(UINT, 2), halves)));
}

Inst *decode_words(Builder *b, const Type *type, uint32_t offset, Inst *const *words) {
  if (type->shape != SHAPE_SCALAR) {
    Inst **parts = NEW_ARRAY(b->unit->c, Inst *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
      parts[i] = decode_words(b, type_part(type, i), offset + type_part_offset(type, i), words);
    return build_construct(b, type, parts);
  }
  Inst *word = type->size == 8 ? join_halves(b, words + offset / 4) : words[offset / 4];
  if (type->size < 4)
    word = build_convert(b, build_with(b, OPERATOR_SHIFT_RIGHT, word, offset % 4 * 8),
                         type_integer(NUMBER_UNSIGNED, type->size));
  return type == TYPE_BOOL ? build_convert(b, word, type) : build_bitcast(b, word, type);
}

static void encode_at(Builder *b, Inst *value, uint32_t offset, Inst **words) {
  const Type *type = value->type;
  for (uint32_t i = 0; i < type->count; i++)
    encode_at(b, build_extract(b, value, i), offset + type_part_offset(type, i), words);
  if (type->shape != SHAPE_SCALAR)
    return;
  Inst *bits = build_bitcast(b, value, type_integer(NUMBER_UNSIGNED, type->size)),
       **word = &words[offset / 4];
  if (type->size == 8) {
    Inst *halves = build_builtin(b, "unpackUint2x32", TYPE_VECTOR(UINT, 2), 1, &bits);
    for (uint32_t i = 0; i < 2; i++)
      word[i] = build_extract(b, halves, i);
    return;
  }
  bits = build_with(b, OPERATOR_SHIFT_LEFT, build_convert(b, bits, TYPE_UINT), offset % 4 * 8);
  *word = build_binary(b, OPERATOR_BIT_OR, *word, bits);
}

Inst **encode_words(Builder *b, Inst *value) {
  uint32_t count = (value->type->size + 3) / 4;
  Inst **words = NEW_ARRAY(b->unit->c, Inst *, count);
  for (uint32_t i = 0; i < count; i++)
    words[i] = build_uint(b, 0);
  encode_at(b, value, 0, words);
  return words;
}

Inst *build_to_bits(Builder *b, Inst *value, const Type *bits) {
  if (value->type->shape == SHAPE_SCALAR && bits->shape == SHAPE_SCALAR)
    return build_bitcast(b, value, bits);
  Inst **words = encode_words(b, value);
  return bits == TYPE_UINT64 ? join_halves(b, words) : build_construct(b, bits, words);
}

Inst *build_from_bits(Builder *b, Inst *bits, const Type *type) {
  if (type->shape == SHAPE_SCALAR && bits->type->shape == SHAPE_SCALAR)
    return build_bitcast(b, bits, type);
  return decode_words(b, type, 0, encode_words(b, bits));
}
