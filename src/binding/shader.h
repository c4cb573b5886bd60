#pragma once

#include "binding/binding.h"
#include "compiler/compiler.h"

void push_shader(lua_State *L, Program *program);
