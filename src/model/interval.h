// What an integer can be. For 64-bit types, the ends of int64_t stand for "no bound".
#pragma once

#include "model/operator.h"
#include "model/type.h"

typedef struct {
  int64_t low, high;
} Interval;

// All the values of an integer or a bool.
Interval interval_of_type(const Type *scalar);

bool interval_fits(Interval interval, const Type *scalar);

// As a value of the type: itself, unless it could wrap.
Interval interval_as(Interval interval, const Type *scalar);

// As if nothing wrapped.
Interval interval_binary(Operator op, Interval a, Interval b);

Interval interval_min(Interval a, Interval b);
Interval interval_max(Interval a, Interval b);
Interval interval_clamp(Interval a, Interval bottom, Interval top);
Interval interval_either(Interval a, Interval b);

// What is left of `a` where the comparison `a op b` holds; or all of it, if that is nowhere.
Interval interval_given(Interval a, Operator op, Interval b);

// A counter to which each turn does `op step`, while `counter test bound` holds.
Interval interval_counted(const Type *scalar, Interval start, Operator op, Interval step, Operator test,
                          Interval bound);
