// printf records its values, and runtime/print.c formats them.
#include "compiler/passes/passes.h"
#include "compiler/support/memory.h"
#include "compiler/support/support.h"
#include "model/records.h"

static Inst *recorded_bits(Builder *b, Inst *value) {
  if (value->type->number == NUMBER_FLOAT)
    value = build_bitcast(b, value, type_integer(NUMBER_UNSIGNED, value->type->grain));
  return build_convert(b, value, TYPE_UINT64);
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  if (inst->kind != OP_PRINT)
    return inst;
  Unit *unit = b->unit;
  if (!inst->fault->site) {
    PUSH(unit->c, unit->sites, ((Site){inst->fault->kind, inst->fault->text}));
    check_limit(unit->c, inst->at, LIMIT_CHECKS, inst->fault->site = unit->sites.count);
  }
  Inst *first = call_common(b, "print", "start_call",
                            INSTS(build_uint(b, inst->fault->site), build_uint(b, inst->count)));
  for (uint32_t i = 0; i < inst->count; i++) {
    Inst *value = inst->operands[i], *bits = recorded_bits(b, value), *components[4];
    uint32_t count = type_components(value->type);
    for (uint32_t component = 0; component < 4; component++)
      components[component] =
          component < count ? build_extract(b, bits, component) : build_zero(b, TYPE_UINT64);
    Inst *scalar = build_uint(b, (uint32_t)((const Type(*)[4])type_component(value->type) - VECTOR_TYPES));
    call_common(b, "print", "put_value",
                INSTS(first, build_uint(b, i), scalar, build_uint(b, count),
                      build_construct(b, TYPE_VECTOR(UINT64, 4), components)));
  }
  return NULL;
}

void write_prints(Unit *unit) {
  if (!unit->prints)
    return;
  uint32_t offset = unit->signature->print_offset;
  bind_variable(unit->bindings, "print_buffer",
                argument_at(unit, offset + offsetof(PrintArguments, buffer), TYPE_UINT64));
  bind_variable(unit->bindings, "printer",
                argument_at(unit, offset + offsetof(PrintArguments, printer), TYPE_UINT));
  rewrite_functions(unit, user_functions(unit), rewrite, NULL);
}
