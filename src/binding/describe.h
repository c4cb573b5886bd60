// Signatures and plans, as the tables that lua/enki/explain.lua declares.
#pragma once

#include "binding/binding.h"
#include "runtime/plan.h"

void push_signature(lua_State *L, const Signature *signature);
void push_plan(lua_State *L, const Signature *signature, const Plan *plan);
