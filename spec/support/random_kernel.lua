-- Random kernels. Each piece is made twice: as kernel source, and as a Lua function that does the same.
local list = require("spec.support").list
local values = require("spec.support.random.values")

local random, MASK, ELEMENTS = math.random, values.MASK, values.ELEMENTS
local pick, expression, varying, value_of = values.pick, values.expression, values.varying, values.value_of

local PATTERNS = {}
for _, module in ipairs({ "families", "functions", "results" }) do
  for name, pattern in pairs(require("spec.support.random." .. module)) do
    PATTERNS[name] = pattern
  end
end

-- Each makes a statement that uses the parameter. A statement's function returns true for `return`.
local USES = {}

function USES.out(kernel, cell)
  local text, value = value_of(kernel, cell.type)
  if random(3) > 1 then
    return ("%s = %s;"):format(cell.name, text),
      function(state)
        state[cell][state.index] = value(state)
      end
  end
  local part, part_text, part_value = random(#cell.type.paths), expression(kernel, 2)
  local scalar = cell.type.scalars[part]
  return ("%s%s = %s;"):format(cell.name, cell.type.paths[part], scalar.text:format(part_text)),
    function(state)
      state[cell][state.index][part] = scalar.from(part_value(state))
    end
end
USES.inout = USES.out

function USES.append(kernel, queue)
  local text, value = value_of(kernel, queue.type)
  return ("%s.push(%s);"):format(queue.name, text),
    function(state)
      table.insert(state[queue], value(state))
    end
end

function USES.atomic(kernel, atomic, log)
  return atomic.use(kernel, log)
end

local function sequence(statements)
  local texts = list(#statements, function(i)
    return statements[i][1]
  end)
  return table.concat(texts, "\n"),
    function(state)
      for _, statement in ipairs(statements) do
        if statement[2](state) then
          return true
        end
      end
    end
end

local function side_step(kernel)
  local choice, text, value = random(5), varying(kernel)
  if choice == 1 then
    return ("if (%s %% 9u == 0u) return;"):format(text),
      function(state)
        return value(state) % 9 == 0
      end
  elseif choice == 2 then
    return ("remember(%s);"):format(text),
      function(state)
        state.global = state.global * 3 + value(state) & MASK
      end
  end
  local name = pick({ "t0", "t1" })
  return ("%s += %s;"):format(name, text),
    function(state)
      state[name] = state[name] + value(state) & MASK
    end
end

-- A use of the parameter: plain, in a branch, in both branches, or in a loop that runs up to three times.
local function statement_for(kernel, parameter, log)
  local choice = random(parameter.is_looped and 7 or 1, parameter.is_loopless and 6 or 8)
  local test_text, test = varying(kernel)
  local text, run = USES[parameter.role](kernel, parameter, log)
  if choice <= 2 then
    return text, run
  elseif choice <= 4 then
    return ("if (%s %% 3u == 0u) %s"):format(test_text, text),
      function(state)
        return test(state) % 3 == 0 and run(state)
      end
  elseif choice <= 6 then
    local other_text, other
    if choice == 5 then
      other_text, other = USES[parameter.role](kernel, parameter, log)
    else
      other_text, other = side_step(kernel)
    end
    return ("if (%s %% 2u == 0u) { %s } else %s"):format(test_text, other_text, text),
      function(state)
        return (test(state) % 2 == 0 and other or run)(state)
      end
  end
  local body_text, body = sequence({ { text, run }, { side_step(kernel) } })
  local header = choice == 7 and "for (int i = 0; i < 2; i++)"
    or ("for (uint i = %s %% 4u; i > 0u; i--)"):format(test_text)
  return ("%s {\n%s\n}"):format(header, body_text),
    function(state)
      for _ = 1, choice == 7 and 2 or test(state) % 4 do
        if body(state) then
          return true
        end
      end
    end
end

local function declaration(parameter, role)
  local index = parameter.key and ("[%s]"):format(parameter.key.name) or parameter.length and "[]" or ""
  return ("%s %s %s%s"):format(role or parameter.role, parameter.type.name, parameter.name, index)
end

-- The same in a helper, after a side step. A `return` there ends only the helper.
local function helper_for(kernel, parameter, log)
  local text, run = sequence({ { side_step(kernel) }, { statement_for(kernel, parameter, log) } })
  local declarations, names = { "uint salt, inout uint t0, inout uint t1" }, { "salt, t0, t1" }
  local function pass(passed, role)
    table.insert(declarations, declaration(passed, role))
    table.insert(names, passed.name)
  end
  for _, cell in ipairs(kernel.readable) do
    pass(cell, "in")
  end
  for _, passed in ipairs({ parameter, log }) do
    pass(passed)
  end
  local name = "helper" .. #kernel.definitions
  table.insert(
    kernel.definitions,
    ("void %s(%s) {\n%s\n}"):format(name, table.concat(declarations, ", "), text)
  )
  return ("%s(%s);"):format(name, table.concat(names, ", ")), function(state)
    run(state)
  end
end

local function add_parameter(kernel, role, of)
  local parameter = { role = role, type = of, name = "p" .. #kernel.parameters + 1 }
  table.insert(kernel.parameters, parameter)
  return parameter
end

local function add_parameters(kernel, recipe)
  for i = 1, random(recipe.others or 2) do
    local cell =
      add_parameter(kernel, i == 1 and "in" or pick({ "in", "out", "out", "inout" }), pick(ELEMENTS))
    if cell.role ~= "out" then
      table.insert(kernel.readable, cell)
    end
  end
  for _, name in ipairs(recipe) do
    PATTERNS[name](kernel, add_parameter(kernel, "atomic"))
  end
  for _ = 1, recipe.queues or random(-2, 1) do
    -- Any but the last, whose padding would make equal items differ as bytes.
    add_parameter(kernel, "append", ELEMENTS[random(#ELEMENTS - 1)])
  end
end

local function add_statements(kernel, parameter, statements)
  local is_by_name = parameter.role == "atomic" or parameter.role == "append"
  for _ = 1, parameter.statements or 1 do
    local log = parameter.log_type and add_parameter(kernel, "inout", parameter.log_type)
    if log then
      log.is_log = true
      table.insert(kernel.definitions, ("uint %s_count = 0u;"):format(log.name))
    end
    local make = is_by_name and random(4) == 1 and helper_for or statement_for
    table.insert(statements, random(#statements + 1), { make(kernel, parameter, log) })
  end
end

local TEMPLATE = [=[
%s
uint global = 7u;
void remember(uint x) { global = global * 3u + x; }
uint mixed(uint x) { return (x + uint(space.index)) * 2654435761u >> 7; }
uint hashed(uint slot, uint64_t x) {
  uint h = (uint(x) + slot * 40503u) * 2654435761u + uint(x >> 32);
  return (h ^ h >> 15) * 2246822519u;
}
%s
kernel void generated(uniform uint salt, %s) {
uint t0 = 1u, t1 = salt;
%s
}]=]

local random_kernel = { MOST_PUSHES = 3 }

-- `recipe` lists the pattern of each atomic. It may fix the number of `queues`, and the most `others`, which
-- are per-cell parameters. The result has:
-- - `source`, its `structs`, and its `parameters`. One that `is_log` receives the results of atomics.
-- - `run(state, cells, salt)`, which changes state[parameter], a list of values: from 1 for a queue, and from 0
--   for the rest. It takes each result from state.observed[log], and notes its update in state.histories.
-- - `depends_on_order`, if a result reaches more than its log, and `is_contended`, if many cells would retry
--   or wait at one element as written.
function random_kernel.new(recipe)
  local kernel = { parameters = {}, readable = {}, definitions = {}, structs = values.STRUCTS }
  add_parameters(kernel, recipe)
  local statements = {}
  for _, parameter in ipairs({ table.unpack(kernel.parameters) }) do
    if USES[parameter.role] then
      add_statements(kernel, parameter, statements)
    end
  end
  for _ = 1, random(0, 3) do
    table.insert(statements, random(#statements), { side_step(kernel) })
  end
  local text, body = sequence(statements)
  local declarations = list(#kernel.parameters, function(i)
    return declaration(kernel.parameters[i])
  end)
  kernel.source = TEMPLATE:format(
    kernel.structs,
    table.concat(kernel.definitions, "\n"),
    table.concat(declarations, ", "),
    text
  )
  function kernel.run(state, cells, salt)
    for index = 0, cells - 1 do
      state.index, state.salt, state.t0, state.t1, state.global = index, salt, 1, salt, 7
      state.logged = {}
      body(state)
    end
  end
  return kernel
end

return random_kernel
