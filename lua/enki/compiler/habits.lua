--- Hints for what Lua and C programmers type by habit. They are asked for only once a line has failed to compile.
local source = require("enki.compiler.source")

-- A pattern for the line, and the hint, in which %1 is the pattern's capture. The first that matches wins.
local HABITS = {
  { "^%-%-", "a comment starts with //" },
  { "[%s;]%-%-%s", "a comment starts with //" },
  { "[%w_%]]:([%a_][%w_]*%()", "a method follows a dot: .%1...)" },
  { "%f[%w_]and%f[^%w_]", "write && for `and`" },
  { "%f[%w_]or%f[^%w_]", "write || for `or`" },
  { "%f[%w_]not%s", "write ! for `not`" },
  { "~=", "write != for ~=" },
  { "[^#]#([%a_][%w_]*)", "a length is %1.length()" },
  { "%f[%w_]math%.(%a+%()", "GLSL's functions need no prefix: %1...)" },
  { "%f[%w_]local%s+[%a_]", "a variable is declared with its type: float x = 1.0;" },
  { "%f[%w_]then%f[^%w_]", "write if (condition) { ... }" },
  { "%f[%w_]elseif%f[^%w_]", "write `else if`" },
  { "%((u?int)%)", "a conversion is a call: %1(x)" },
  { "%((float)%)", "a conversion is a call: %1(x)" },
  { "%((double)%)", "a conversion is a call: %1(x)" },
  { "[(,]%s*%a+%s+[%w_]+%s*%*%s*([%a_][%w_]*)", "there are no pointers: a whole vec is %1[]" },
  { "kernel .*[(,]%s*[%w_]+%s*%*%s*([%a_][%w_]*)", "there are no pointers: a whole vec is %1[]" },
}

---@param at enki.Token
---@return string?
return function(at)
  local code = source.line_text(at):gsub('"[^"]*"', '""'):gsub("/[/*].*", "")
  for _, habit in ipairs(HABITS) do
    local found = code:match(habit[1])
    if found then
      return (habit[2]:gsub("%%1", { ["%1"] = found }))
    end
  end
end
