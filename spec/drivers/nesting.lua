-- Kernels that nest deeply. In each, a cell with x < n leaves at level x with y = x. The others reach the
-- innermost expression, which gives n.
local assert = require("luassert")
local enki = require("enki")
local list = require("spec.support").list

local nesting = {}

-- One copy of `text` for each level from `first` to `last`, with @ as the level and # as the next.
local function levels(text, first, last)
  return table.concat(list(last - first + 1, function(i)
    return (text:gsub("@", first + i - 1):gsub("#", first + i))
  end))
end

local function each(text, n)
  return levels(text, 0, n - 1)
end

local function in_fives(before, text, after, n)
  return table.concat(list((n + 4) // 5, function(i)
    return before .. levels(text, 5 * i - 5, math.min(5 * i, n) - 1) .. after
  end))
end

local RETURN, ONCE = "if (x == @) { y = @; return; }\n", "for (int i = 0; i < one; i++)"
local CONTINUE = "if (x == @) { y = @; continue; }\n"

-- Each gives the kernel's body, and any helpers.
nesting.SHAPES = {
  ["else-if chain"] = function(n)
    return each("if (x == @) y = @; else\n", n) .. "y = INNERMOST;"
  end,
  ["nested ifs"] = function(n)
    return each("y = @; if (x > @) {\n", n) .. "y = INNERMOST;" .. ("}"):rep(n)
  end,
  ["early returns"] = function(n)
    return each(RETURN, n) .. "y = INNERMOST;"
  end,
  ["early returns in braces"] = function(n)
    return in_fives("{", RETURN, "}", n) .. "y = INNERMOST;"
  end,
  ["else-if chains that return"] = function(n)
    return in_fives("", RETURN .. "else ", "{}", n) .. "y = INNERMOST;"
  end,
  ["early returns in a loop"] = function(n)
    return ONCE .. "{" .. each(RETURN, n) .. "y = INNERMOST; }"
  end,
  ["loops that return"] = function(n)
    return each(ONCE .. RETURN, n) .. "y = INNERMOST;"
  end,
  ["switch cases that return"] = function(n)
    return "switch (x) {" .. each("case @: y = @; return;\n", n) .. "} y = INNERMOST;"
  end,
  ["switch cases that break"] = function(n)
    return "switch (x) {" .. each("case @: y = @; break;\n", n) .. "default: y = INNERMOST; }"
  end,
  ["switches that return"] = function(n)
    return each("switch (x) { case @: y = @; return; }\n", n) .. "y = INNERMOST;"
  end,
  ["breaks in one switch case"] = function(n)
    return "switch (one) { case 1:" .. each("if (x == @) { y = @; break; }\n", n) .. "y = INNERMOST; }"
  end,
  ["nested switches"] = function(n)
    return each("switch (x) { case @: y = @; break; default:\n", n) .. "y = INNERMOST;" .. ("}"):rep(n)
  end,
  ["continues"] = function(n)
    return ONCE .. "{" .. each(CONTINUE, n) .. "y = INNERMOST; }"
  end,
  ["continues in braces"] = function(n)
    return ONCE .. "{" .. in_fives("{", CONTINUE, "}", n) .. "y = INNERMOST; }"
  end,
  ["breaks"] = function(n)
    return ONCE .. "{" .. each("if (x == @) { y = @; break; }\n", n) .. "y = INNERMOST; }"
  end,
  ["switches with several returns"] = function(n)
    return in_fives("switch (x) {", "case @: y = @; return;\n", "}", n) .. "y = INNERMOST;"
  end,
  ["switches with several continues"] = function(n)
    return ONCE .. "{" .. in_fives("switch (x) {", "case @: y = @; continue;\n", "}", n) .. "y = INNERMOST; }"
  end,
  ["else-if chains that continue"] = function(n)
    return ONCE .. "{" .. in_fives("", CONTINUE .. "else ", "{}", n) .. "y = INNERMOST; }"
  end,
  ["continues under a constant condition"] = function(n)
    return ONCE .. "{" .. in_fives("if (true) {", CONTINUE, "}", n) .. "y = INNERMOST; }"
  end,
  ["a loop that returns, marked to be unrolled"] = function(n)
    return ("[[unroll]] for (int i = 0; i < %d; i++) if (x == i) { y = i; return; } y = INNERMOST;"):format(n)
  end,
  ["a loop short enough for the driver to unroll, after an else-if chain"] = function(n)
    local chain = math.max(0, n - 16)
    local loop = "{ for (int i = %d; i < %d; i++) if (x == i) { y = i; return; } y = INNERMOST; }"
    return each("if (x == @) y = @; else\n", chain) .. loop:format(chain, n)
  end,
  ["ternary chain"] = function(n)
    return "y = " .. each("x == @ ? @ :\n", n) .. "INNERMOST;"
  end,
  ["nested &&"] = function(n)
    return "y = x; bool all = " .. each("x > @ && (\n", n) .. "(y = INNERMOST) > 0" .. (")"):rep(n) .. ";"
  end,
  ["chain of &&"] = function(n)
    return "y = x; bool all = " .. each("(x > @) &&\n", n) .. "(y = INNERMOST) > 0;"
  end,
  ["nested loops"] = function(n)
    return each("y = @; for (int i@ = @; i@ < min(x, @ + one); i@++) {\n", n)
      .. "y = INNERMOST;"
      .. ("}"):rep(n)
  end,
  ["nested calls"] = function(n)
    local helpers = each("int f@(int x, PARAMETERS) { if (x == @) return @; return f#(x, ARGUMENTS); }\n", n)
    return "y = f0(x, ARGUMENTS);", helpers .. levels("int f@(int x, PARAMETERS) { return INNERMOST; }", n, n)
  end,
}

local CELLS, FEW = 32768, 4

local function tally(reached, fold)
  local slots = { 0, 0, 0, 0 }
  for _, x in ipairs(reached) do
    slots[x % FEW + 1] = fold(slots[x % FEW + 1], x)
  end
  return slots
end

local function counts(reached)
  return tally(reached, function(count)
    return count + 1
  end)
end

-- What runs innermost: its parameter, its effect, how to make the argument, and what that must then hold.
nesting.EFFECTS = {
  ["a checked write"] = {
    "inout int r[]",
    "r[space.index] = x",
    make = function()
      return enki.GpuVec.new("int", CELLS)
    end,
    check = function(r, reached)
      local written = {}
      for _, x in ipairs(r:to_table()) do
        written[#written + 1] = x ~= 0 and x or nil
      end
      assert.same(reached, written)
    end,
  },
  ["an integer add"] = { "atomic int r[]", "r[x % 4].fetch_add(1)", type = "int" },
  ["an emulated add"] = { "atomic double r[]", "r[x % 4].fetch_add(1.0)", type = "double" },
  ["a float maximum"] = {
    "atomic float r[]",
    "r[x % 4].fetch_max(float(x))",
    type = "float",
    check = function(r, reached)
      assert.same(tally(reached, math.max), r:to_table())
    end,
  },
  ["a lock"] = {
    "atomic ivec4 r[]",
    "r[x % 4].fetch_update(bump)",
    type = "ivec4",
    check = function(r, reached)
      for i, count in ipairs(counts(reached)) do
        assert.same({ count, count, count, count }, r:get(i))
      end
    end,
  },
  ["a push"] = {
    "append int r",
    "r.push(x)",
    make = function()
      return enki.GpuQueue.new("int", CELLS)
    end,
    check = function(r, reached)
      local pushed, sorted = r:to_table(), table.move(reached, 1, #reached, 1, {})
      table.sort(pushed)
      table.sort(sorted)
      assert.same(sorted, pushed)
    end,
  },
  ["a map"] = {
    "atomic int r[int]",
    "r[x % 4 + 1].fetch_add(1)",
    make = function()
      return enki.GpuAtomicMap.new("int", "int", FEW)
    end,
  },
}

function nesting.compile(shape, effect, n, options)
  local body, helpers = nesting.SHAPES[shape](n)
  local parameter, expression = table.unpack(nesting.EFFECTS[effect])
  return enki.kernel(
    ([[
      #define PARAMETERS %s
      #define ARGUMENTS r
      #define INNERMOST (%s, %d)
      ivec4 bump(ivec4 old) { return old + 1; }
      %s
      kernel void deep(in int x, uniform int one, out int y, PARAMETERS) { %s }
    ]]):format(parameter, expression, n, helpers or "", body),
    options
  )
end

-- The largest n up to `most` that compiles. Only `limit` may refuse the others.
function nesting.deepest(shape, effect, most)
  local accepted, refused, n = 0, most + 1, most
  while refused - accepted > 1 do
    local compiled, message = pcall(nesting.compile, shape, effect, n)
    if compiled then
      accepted = n
    else
      assert.matches("enki[limit]", message, 1, true)
      refused = n
    end
    n = (accepted + refused) // 2
  end
  return accepted
end

-- `method` names a way to run. Cells that leave early lie among those that do not, in every subgroup.
function nesting.check(shape, effect, n, method, options)
  local described, xs, ys, reached = nesting.EFFECTS[effect], {}, {}, {}
  for i = 1, CELLS do
    xs[i] = i % 3 == 0 and n + i % 7 or i % 3 == 1 and math.max(0, n - 1 - i % 4) or i // 3 % n
    ys[i], reached[#reached + 1] = math.min(xs[i], n), xs[i] >= n and xs[i] or nil
  end
  local kernel, y = nesting.compile(shape, effect, n, options), enki.GpuVec.new("int", CELLS)
  local r = described.make and described.make() or enki.GpuAtomicVec.new(described.type, FEW)
  kernel[method](kernel, CELLS, enki.GpuVec.new("int", xs), 1, y, r)
  assert.same(ys, y:to_table())
  if described.check then
    described.check(r, reached)
  else
    assert.same(counts(reached), r:to_table())
  end
end

return nesting
