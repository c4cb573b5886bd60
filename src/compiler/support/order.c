#include "compiler/support/order.h"

static Function *bit_cast(Unit *unit, const Type *from, const Type *to) {
  Function *function = new_function(unit, "bits", to);
  Builder b = builder_in(unit, function);
  build_return(&b, build_bitcast(&b, add_parameter(unit, function, from), to));
  return function;
}

void bind_casts(Unit *unit, Support *support, const Type *scalar) {
  const Type *word = type_integer(NUMBER_UNSIGNED, scalar->size);
  bind_function(support, "to_bits", bit_cast(unit, scalar, word));
  bind_function(support, "from_bits", bit_cast(unit, word, scalar));
}

Support *float_order(Unit *unit, const Type *scalar) {
  Support **made = (Support **)made_once(unit, "order %s", scalar->name);
  if (*made)
    return *made;
  Support *support = *made = open_support(unit, "order");
  const Type *word = type_integer(NUMBER_UNSIGNED, scalar->size);
  bind_type(support, "T", scalar);
  bind_type(support, "W", word);
  bind_type(support, "I", type_integer(NUMBER_SIGNED, scalar->size));
  bind_casts(unit, support, scalar);
  bind_constant(support, "INFINITY", constant_integer(unit->c, word, infinity_bits(scalar)));
  return support;
}
