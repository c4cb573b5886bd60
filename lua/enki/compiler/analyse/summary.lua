--- One pass over a kernel's control flow, through its calls: how large, deep and long it is, and where its
--- barriers, returns and atomic reads lie.
local loops = require("enki.compiler.analyse.loops")
local source = require("enki.compiler.source")
local spins = require("enki.compiler.analyse.spins")
local types = require("enki.types")

---@class enki.Summary
---@field weight number nodes, with calls inlined
---@field depth integer of nested control flow, as a driver sees it
---@field deepest enki.Token
---@field iterations number of loops, at most; infinite if unknown
---@field local_bytes number
---@field pushes number to all queues, at most; infinite if one is in a loop
---@field updates number atomic operations and pushes, at most; infinite if unknown
---@field barrier? enki.Token the last one
---@field surely_waits? boolean every path through it that does not jump meets a barrier
---@field first_return? enki.Token
---@field returns integer how many of each kind of exit can leave it
---@field breaks integer
---@field continues integer
---@field reads_atomic? boolean

-- How deep the generated code for a node nests, after its operands have been evaluated.
local GUARD_DEPTH = { access = 2, atomic = 4, push = 4, contains = 4, print = 2, assert = 2 }
-- How deep a node puts its children after the first.
local BRANCH_DEPTH = { choice = 1, ["if"] = 1, loop = 2, switch = 3, ["&&"] = 1, ["||"] = 1 }

local summarize

--- A large variable may be zeroed in loops.
---@param total enki.Summary
---@param of enki.Type
local function add_variable(total, of)
  total.local_bytes = total.local_bytes + of.size
  total.iterations = total.iterations
    + (of.size > types.LARGEST_UNROLLED and of.size // of.grain + of.depth or 0)
end

---@param returns enki.Token
local function refuse_return(returns)
  source.fail(
    returns,
    "this `return` comes before a barrier, which every cell of the tile must reach",
    "put the work inside an `if`, and leave the barrier outside it"
  )
end

---@param unit enki.Unit
---@param callee enki.Function
---@return enki.Summary
local function summarize_callee(unit, callee)
  if not callee.summary then
    callee.summary = summarize(unit, callee.body)
    local summary = callee.summary
    for _, parameter in ipairs(callee.parameters) do
      if parameter.variable.type.size > types.LARGEST_UNROLLED then
        add_variable(summary, parameter.variable.type)
      end
    end
    callee.has_return = summary.returns > 0
    summary.first_return, summary.returns, summary.depth = nil, 0, summary.depth + 1
  end
  return callee.summary
end

---@param total enki.Summary
---@param part enki.Summary
---@param depth integer at which the part lies
local function absorb(total, part, depth)
  total.weight, total.iterations = total.weight + part.weight, total.iterations + part.iterations
  total.local_bytes, total.pushes = total.local_bytes + part.local_bytes, total.pushes + part.pushes
  if depth + part.depth > total.depth then
    total.depth, total.deepest = depth + part.depth, part.deepest
  end
  total.barrier, total.first_return = part.barrier or total.barrier, total.first_return or part.first_return
  total.updates, total.surely_waits = total.updates + part.updates, total.surely_waits or part.surely_waits
  total.returns, total.breaks = total.returns + part.returns, total.breaks + part.breaks
  total.continues = total.continues + part.continues
  total.reads_atomic = total.reads_atomic or part.reads_atomic
end

--- Sets the loop's `trips`, `has_barrier`, `waits_each_turn`, `has_exits` and `spins`.
---@param unit enki.Unit
---@param loop enki.Node
---@param total enki.Summary
local function close_loop(unit, loop, total)
  if total.barrier and total.first_return then
    refuse_return(total.first_return)
  end
  local counter = loops.counter(loop)
  loop.trips, loop.has_barrier = counter and loops.trips(loop, counter), total.barrier ~= nil
  loop.waits_each_turn = total.surely_waits and total.continues == 0
  loop.has_exits = total.breaks + total.continues + total.returns > 0
  loop.spins = total.reads_atomic and (not counter or total.breaks + total.returns > 0) and spins(loop)
    or false
  unit.spin = unit.spin or loop.spins and loop.at
  unit.traits.has_open_barrier_loops = unit.traits.has_open_barrier_loops
    or loop.has_barrier and not loop.trips
  -- A driver counts the pass that finds the test false, too.
  total.iterations = loop.trips and (loop.trips + 1.0) * (total.iterations + 1) or math.huge
  total.updates = total.updates > 0 and total.updates * ((loop.trips or math.huge) + 1.0) or 0
  total.pushes = total.pushes > 0 and math.huge or 0
  total.breaks, total.continues, total.returns = 0, 0, math.min(total.returns, 1)
end

---@param unit enki.Unit
---@param node enki.Node
---@param total enki.Summary
local function note_node(unit, node, total)
  local tag, resource = node.tag, node.resource
  total.updates = total.updates + ((tag == "atomic" or tag == "push") and 1 or 0)
  if tag == "return" then
    total.first_return, total.returns = node.at, 1
  elseif tag == "jump" then
    total[node.keyword .. "s"] = 1
  elseif tag == "synchronize" and node.waits == "tile" then
    total.barrier, total.surely_waits = node.at, true
  elseif tag == "synchronize" and node.waits == "subgroup" then
    unit.traits.has_subgroup_barriers = true
  elseif tag == "push" then
    total.pushes = total.pushes + 1
  elseif tag == "declare" and not node.variable.is_const then
    add_variable(total, node.variable.type)
  elseif tag == "atomic" then
    if node.operation == "store" and not node.is_discarded then
      source.fail(node.at, "store gives no value", "exchange stores, and gives the value from before")
    elseif node.operation == "fetch_update" and total.barrier then
      source.fail(node.at, "the function given to fetch_update cannot have a barrier")
    end
    total.reads_atomic = total.reads_atomic or not node.is_discarded
  elseif tag == "access" and resource then
    resource.is_read, resource.is_written =
      resource.is_read or not node.is_only_written, resource.is_written or node.is_written
  end
  -- Probing a map and waiting for a lock are loops too, and each retry of an update runs its function's loops again.
  local is_lock = tag == "atomic" and resource.whole_value and resource.type.size > 8
  local repeats_loops = tag == "atomic" and node.callees and node.callees[1].summary.iterations > 0
  if resource and resource.key_type or is_lock or repeats_loops then
    total.iterations = math.huge
  end
  total.reads_atomic = total.reads_atomic or tag == "contains" and resource.mode == "map_atomic"
end

--- A driver nests all that follows an early exit inside the branch that did not take it. A `break` reaches only
--- to the next `case`.
---@param unit enki.Unit
---@param block enki.Node
---@param total enki.Summary
local function absorb_statements(unit, block, total)
  for _, statement in ipairs(block) do
    local part = summarize(unit, statement)
    if part.barrier and total.first_return then
      refuse_return(total.first_return)
    end
    total.breaks = statement.tag == "case" and 0 or total.breaks
    absorb(total, part, total.returns + total.breaks + total.continues)
  end
end

---@param unit enki.Unit
---@param node enki.Node
---@return enki.Summary
function summarize(unit, node)
  local branches = BRANCH_DEPTH[node.tag] or BRANCH_DEPTH[node.operator]
  local depth = branches or (node.tag ~= "access" or #node > 0) and GUARD_DEPTH[node.tag] or 0
  local total = {
    weight = 1.0,
    depth = depth,
    deepest = node.at,
    iterations = 0.0,
    local_bytes = 0.0,
    pushes = 0,
    updates = 0,
    returns = 0,
    breaks = 0,
    continues = 0,
  }
  if node.tag == "block" then
    absorb_statements(unit, node, total)
  else
    for i, child in ipairs(node) do
      if child then
        total.surely_waits = total.surely_waits and not branches
        absorb(total, summarize(unit, child), i > 1 and branches or 0)
      end
    end
  end
  for _, callee in ipairs(node.callees or {}) do
    absorb(total, summarize_callee(unit, callee), depth)
  end
  note_node(unit, node, total)
  if node.tag == "loop" then
    close_loop(unit, node, total)
  elseif node.tag == "switch" then
    total.breaks = 0
  end
  total.surely_waits = total.surely_waits and not branches and #(node.callees or {}) <= 1
  source.check_limit(node.at, "operations, with calls inlined", total.weight)
  source.check_limit(node.at, "bytes of local variables", total.local_bytes)
  return total
end

---@param unit enki.Unit
---@return enki.Summary
return function(unit)
  local total = summarize(unit, unit.entry.body)
  for _, global in ipairs(unit.globals) do
    if global.initializer and not global.is_const then
      absorb(total, summarize(unit, global.initializer), 0)
    end
    if not global.is_const then
      add_variable(total, global.type)
    end
    source.check_limit(global.at, "bytes of local variables", total.local_bytes)
  end
  return total
end
