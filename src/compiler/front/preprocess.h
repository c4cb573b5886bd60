// enki has its own preprocessor because shaderc's drops string literals, ignores #pragma once, and cannot be
// bounded.
#pragma once

#include "compiler/front/lex.h"
#include "compiler/source.h"

// The last token is a TOKEN_END.
TokenList preprocess(Compilation *c, const SourceRequest *request);

// For a shader that is no compute shader.
_Noreturn void refuse_stage(Compilation *c, Position at, const char *stage);
