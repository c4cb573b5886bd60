-- Writes a random kernel of integer arithmetic, indices, loops and helpers, and its twin in plain Lua.
--
-- A piece of code is a pair, { glsl, lua }. The twin runs one cell, among the functions of kernels.lua.
local random = math.random

local TYPES = { "int", "int", "int", "int", "uint", "uint", "int64_t" }
local LUA_OPERATORS = { ["^"] = "~", ["!="] = "~=", ["&&"] = "and", ["||"] = "or" }

local variables, names_made, helper_count, is_in_helper
local expression, condition, block

local function pick(list)
  return list[random(#list)]
end

local function one_in(count)
  return random(count) == 1
end

-- In both patterns, $1 to $9 stand for the parts, which are pairs or the same text in both languages.
local function twin(glsl, lua, ...)
  local parts = { ... }
  local function fill(pattern, side)
    return (
      pattern:gsub("%$(%d)", function(number)
        local part = parts[tonumber(number)]
        return type(part) == "table" and part[side] or part
      end)
    )
  end
  return { fill(glsl, 1), fill(lua, 2) }
end

local NOTHING = twin("", "")

local function operator(choices)
  local symbol = pick(choices)
  return { symbol, LUA_OPERATORS[symbol] or symbol }
end

local function new_name()
  names_made = names_made + 1
  return "v" .. names_made
end

local function declare(type, is_writable)
  variables[#variables + 1] = { name = new_name(), type = type, is_writable = is_writable }
  return variables[#variables].name
end

local function recent_variable()
  return variables[random(math.max(1, #variables - 2), #variables)]
end

local function convert(type, value)
  return twin("$1($2)", "$1($2)", type, value)
end

local function literal(type, value)
  return twin("$1($2l)", "$1($2)", type, value)
end

local function arithmetic(type, symbol, left, right)
  return twin("($3 $2 $4)", "$1(apply('$2', $3, $4))", type, symbol, left, right)
end

-- Adds a uniform that is 0, since a bad constant would be refused at load.
local function unknown(type, value)
  return twin("($2 + $1(zero))", "$2", type, value)
end

local function index(depth)
  if one_in(2) then
    local type = pick(TYPES)
    return unknown(type, expression(type, depth))
  end
  local near = recent_variable()
  return one_in(2) and near.name
    or arithmetic(near.type, pick({ "+", "+", "-", "*" }), near.name, expression(near.type, 0))
end

local function element(depth)
  local array = not is_in_helper and one_in(3) and "own" or "xs"
  return twin("$1[$2]", "read($1, $2)", array, index(depth))
end

local function leaf(type)
  if one_in(4) then
    return literal(
      type,
      one_in(12) and pick({ -1, 31, 32, 1 << 30, (1 << 31) - 1, -(1 << 31) }) or random(0, 7)
    )
  end
  return convert(type, (one_in(2) and recent_variable() or pick(variables)).name)
end

function expression(type, depth)
  local function inner(inner_type)
    return expression(inner_type or type, depth - 1)
  end
  local kind = depth <= 0 and 1 or random(20)
  if kind <= 4 then
    return leaf(type)
  elseif kind <= 9 then
    return arithmetic(type, pick({ "+", "+", "-", "-", "*", "&", "|", "^" }), inner(), inner())
  elseif kind == 10 then
    return arithmetic(type, pick({ "/", "%" }), inner(), unknown(type, leaf(type)))
  elseif kind == 11 then
    return arithmetic(type, pick({ "/", "%", ">>", "<<" }), inner(), literal(type, random(7)))
  elseif kind == 12 then
    return twin("$1($2, $3)", "math.$1($2, $3)", pick({ "min", "max" }), inner(), inner())
  elseif kind == 13 then
    return twin(
      "clamp($1, $2, $3)",
      "math.min(math.max($1, $2), $3)",
      inner(),
      literal(type, 0),
      literal(type, random(3, 9))
    )
  elseif kind == 14 then
    return twin("($1 ? $2 : $3)", "($1 and $2 or $3)", condition(depth - 1), inner(), inner())
  elseif kind <= 17 then
    return convert(type, element(depth - 1))
  elseif kind == 18 then
    return convert(type, inner(pick(TYPES)))
  elseif kind == 19 then
    return convert(
      type,
      twin(
        "min(ivec2($1, $2) + $3, 7).y",
        "math.min(int($2 + $3), 7)",
        leaf("int"),
        inner("int"),
        leaf("int")
      )
    )
  end
  return convert(type, twin("xs.length()", "#xs"))
end

function condition(depth)
  local kind, type = depth <= 0 and 1 or random(7), pick(TYPES)
  if kind <= 4 then
    local left, right = expression(type, depth - 1), expression(one_in(4) and pick(TYPES) or type, depth - 1)
    return twin("($1 $2 $3)", "($1 $2 $3)", left, operator({ "<", "<", "<=", ">", ">=", "==", "!=" }), right)
  elseif kind == 5 then
    return twin("(!$1)", "(not $1)", condition(depth - 1))
  end
  return twin(
    "($1 $2 $3)",
    "($1 $2 $3)",
    condition(depth - 1),
    operator({ "&&", "||" }),
    condition(depth - 1)
  )
end

local function assign(name, value)
  return twin("$1 = $2;", "$1 = $2;", name, value)
end

-- `labels` are where the twin's `break` and `continue` go.
local function exit(labels)
  local kind = random(5)
  if kind <= 2 and labels.after then
    return twin("break;", "goto $1", labels.after)
  elseif kind <= 4 and labels.again then
    return twin("continue;", "goto $1", labels.again)
  elseif is_in_helper then
    return twin("return $1;", "return $1, changed", expression("int", 1))
  end
  return twin("y = sum; return;", "return")
end

local function call()
  local helper, given, initial = random(helper_count), expression("int", 1), leaf("int")
  return twin(
    "int $4 = $3; int $5 = helper$1(xs, $2, $4, zero);",
    "local $5, $4 = helper$1($2, $3);",
    helper,
    given,
    initial,
    declare("int", true),
    declare("int", true)
  )
end

local function switch(depth, labels)
  local after, selector, cases = new_name(), expression("int", 1), NOTHING
  for _, case in ipairs({ twin("case 0", "at == 0"), twin("case 2", "at == 2"), twin("default", "true") }) do
    cases = twin(
      "$1 $2: { $3 $4 }\n",
      "$1 if falls or $2 then falls = true; $3 $4 end\n",
      cases,
      case,
      block(depth - 1, { after = after, again = labels.again }, 1),
      one_in(2) and twin("break;", "goto $1", after) or NOTHING
    )
  end
  return twin(
    "switch ($1 & 3) {\n$2}",
    "do local at, falls = $1 & 3, false\n$2 ::$3:: end",
    selector,
    cases,
    after
  )
end

-- Of a test $1, a step $2 and a body $3. The twin's `continue` goes to $4, and $5 is another step, for when $6 fails.
local FOR = { "for (; $1; $2) { $3 }", "while $1 do turn() do $3 end ::$4:: $2 end" }
local LOOPS = {
  FOR,
  FOR,
  FOR,
  { "while ($1) { $2; $3 }", "while $1 do turn() $2 do $3 end ::$4:: end" },
  { "do { $2; $3 } while ($1);", "repeat turn() $2 do $3 end ::$4:: until not ($1)" },
  {
    "while ($1) { $3 if ($6) $2; else $5; }",
    "while $1 do turn() do $3 end if $6 then $2 else $5 end ::$4:: end",
  },
}

local function loop(depth)
  local type, rises = pick(TYPES), not one_in(3)
  local start, bound =
    expression(type, random(0, 1)), expression(one_in(5) and pick(TYPES) or type, random(0, 1))
  if one_in(2) then
    start, bound =
      rises and literal(type, random(0, 1)) or start, rises and bound or literal(type, random(0, 1))
  end
  local stride = one_in(6) and leaf(type) or literal(type, one_in(3) and random(3) or 1)
  local counter, sign = declare(type, one_in(4)), rises and "+" or "-"
  local function step(symbol, amount)
    return twin("$1 $2= $3", "$1 = $4;", counter, symbol, amount, arithmetic(type, symbol, counter, amount))
  end
  local usual = one_in(10) and step(pick(rises and { "*", "<<" } or { "/", ">>" }), literal(type, 2))
    or step(sign, stride)
  local comparison = operator(rises and { "<", "<", "<=", "!=" } or { ">", ">", ">=", "!=" })
  local test = twin("$1 $2 $3", "$1 $2 $3", counter, comparison, bound)
  test = one_in(6) and twin("$1 && $2", "$1 and $2", test, condition(1)) or test
  local labels, form = { after = new_name(), again = new_name() }, pick(LOOPS)
  local other, choice = step(sign, literal(type, random(3))), condition(1)
  local whole = twin(form[1], form[2], test, usual, block(depth - 1, labels), labels.again, other, choice)
  if one_in(2) then
    table.remove(variables)
  end
  return twin("$1 $2 = $3;\n$4", "local $2 = $3; do $4 ::$5:: end", type, counter, start, whole, labels.after)
end

local function statement(depth, labels)
  local kind, variable = random(depth <= 0 and 9 or 17), pick(variables)
  if kind == 1 then
    local type = pick(TYPES)
    return twin("$1 $3 = $2;", "local $3 = $2;", type, expression(type, 2), declare(type, true))
  elseif kind == 2 and variable.is_writable then
    return assign(variable.name, expression(variable.type, 2))
  elseif kind <= 6 then
    local term = kind == 6 and expression("uint", 2) or convert("uint", element(1))
    return assign("sum", twin("sum * 31u + $1", "uint(sum * 31 + $1)", term))
  elseif kind == 7 and not is_in_helper then
    return twin(
      "{ int held = $1; own[$2] = held; }",
      "do local held = $1; write(own, $2, held) end",
      expression("int", 1),
      index(1)
    )
  elseif kind <= 9 and not is_in_helper and helper_count > 0 and one_in(2) then
    return call()
  elseif kind <= 9 then
    return twin("if ($1) { $2 }", "if $1 then $2 end", condition(2), exit(labels))
  elseif kind <= 11 then
    local otherwise = one_in(2) and block(depth - 1, labels) or NOTHING
    return twin(
      "if ($1) { $2 } else { $3 }",
      "if $1 then $2 else $3 end",
      condition(2),
      block(depth - 1, labels),
      otherwise
    )
  end
  return kind == 12 and switch(depth, labels) or loop(depth)
end

function block(depth, labels, count)
  local outer, code = #variables, NOTHING
  for _ = 1, count or random(3) do
    code = twin("$1\n$2", "$1\n$2", code, statement(depth, labels))
  end
  variables = table.move(variables, 1, outer, 1, {})
  return code
end

local function helper(number)
  variables = {
    { name = "given", type = "int", is_writable = true },
    { name = "changed", type = "int", is_writable = true },
  }
  return twin(
    "int helper$1(in int xs[], int given, inout int changed, int zero) { $2\nreturn $3; }\n",
    "local function helper$1(given, changed) do $2 end return $3, changed end\n",
    number,
    block(2, {}, 2),
    expression("int", 1)
  )
end

local KERNEL = [=[
$1kernel void f(uniform int a, uniform uint b, uniform int c, uniform int zero, in int x, in int xs[], out uint y) {
int cell = space.index, own[8] = { 1, 2, 3, 4, 5, 6, 7, 8 };$2
y = sum; }]=]

-- Returns the kernel and its twin.
return function()
  names_made, helper_count, is_in_helper = 0, random(0, 2), true
  local helpers = twin("uint sum = 0u;\n", "")
  for number = 1, helper_count do
    helpers = twin("$1$2", "$1$2", helpers, helper(number))
  end
  is_in_helper, variables = false, {}
  -- The host can prove more about a kernel that leaves out `x`, which is data.
  for i, name in ipairs({ "a", "b", "c", "cell", one_in(2) and "x" or nil }) do
    variables[i] = { name = name, type = name == "b" and "uint" or "int" }
  end
  return table.unpack(
    twin(KERNEL, "$1local own = { 1, 2, 3, 4, 5, 6, 7, 8 }; $2", helpers, block(3, {}, random(2, 3)))
  )
end
