// enki has its own preprocessor because shaderc's drops string literals, ignores #pragma once, and cannot be
// bounded.
#pragma once

#include "compiler/front/lex.h"
#include "compiler/source.h"

// The last token is a TOKEN_END.
TokenList preprocess(Compilation *c, const SourceRequest *request);
