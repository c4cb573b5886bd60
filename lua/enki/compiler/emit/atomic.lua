--- Atomic operations as written: native where the device has them, and otherwise emulated with the same results.
---@class enki.Emitter
local Emitter = require("enki.compiler.emit.emitter")
local builtins = require("enki.compiler.builtins")
local types = require("enki.types")

local T = types.named

local NATIVE = {
  add = "atomicAdd",
  min = "atomicMin",
  max = "atomicMax",
  ["and"] = "atomicAnd",
  ["or"] = "atomicOr",
  xor = "atomicXor",
  exchange = "atomicExchange",
}

--- The whole-value operations, as the next value under a lock.
local LOCKED_RESULTS =
  { load = "old", store = "a1", exchange = "a1", compare_exchange = "%s(old) == %s(a1) ? a2 : old" }

--- The type of the words that hold a value. Shared memory has only this one; a buffer can be viewed as any.
---@param resource enki.Resource
---@param of enki.Type
---@return enki.Type
function Emitter.word_type(resource, of)
  local scalar = types.components(of)
  if resource.needs_locks then
    return T.uint
  elseif resource.whole_value then
    return types.bits_of(of)
  end
  local keeps_floats = resource.is_shared and resource.has_native_add and not resource.needs_bits
  return (types.is_integer(scalar) or keeps_floats) and scalar or types.bits_of(scalar)
end

--- How far `at` moves for one word: in bytes in a buffer, and in words in shared memory.
---@param resource enki.Resource
---@param word enki.Type
---@return integer
local function word_stride(resource, word)
  return resource.is_shared and 1 or word.size
end

---@param resource enki.Resource
---@param word enki.Type
---@param at string
---@return string lvalue
function Emitter:word_at(resource, word, at)
  return resource.is_shared and ("%s[%s]"):format(resource.glsl, at) or self:scalar_at(word, at)
end

--- Wraps the function `inner`, whose result is the operand of an integer atomic on a buffer, so that the driver
--- cannot see a float behind it.
---@param word enki.Type
---@param inner string may be empty
---@param of? enki.Type what `inner` takes
---@return string
function Emitter:opaque(word, inner, of)
  if not (self.device.mistypes_atomic_operands and types.is_integer(word)) then
    return inner
  end
  return self:once({ "opaque", word, inner }, function(name)
    self:add("atomic", "opaque", { name = name, W = word.name, T = self:type(of or word), inner = inner })
  end)
end

--- What every template of shaders/atomic.glsl takes.
---@param resource enki.Resource
---@param of enki.Type
---@param word enki.Type
---@param name string
---@return table<string, any>
function Emitter:atomic_values(resource, of, word, name)
  local device = self.device
  local to, from = self:bit_casts(of, word)
  return {
    name = name,
    T = self:type(of),
    W = self:type(word),
    At = resource.is_shared and "int" or "uint64_t",
    at_words = resource.is_shared and "at" or "unpackUint2x32(at)",
    scope = resource.is_shared and "gl_ScopeWorkgroup" or "gl_ScopeDevice",
    word = word.shape == "scalar" and self:word_at(resource, word, "at"),
    to = resource.is_shared and to or self:opaque(word, to, of),
    from = from,
    rmw_loads = self:needs_rmw_loads() and word.number ~= "float",
    cooperates = device.reconverges and not resource.is_slots,
  }
end

--- Adds enki_key, enki_unkey, enki_min and enki_max for a float type, and gives the values that describe it.
---@param scalar enki.Type
---@return table<string, any>
function Emitter:float_order(scalar)
  return self:once({ "order", scalar }, function()
    local bits, is_wide = types.bits_of(scalar), scalar.size == 8
    local to, from = self:bit_casts(scalar, bits)
    local values = {
      T = scalar.name,
      W = bits.name,
      I = is_wide and "int64_t" or "int",
      to = to,
      from = from,
      top_bit = 8 * scalar.size - 1,
      infinity = is_wide and "0x7ff0000000000000ul" or "0x7f800000u",
    }
    self:add("atomic", "float_order", values)
    return values
  end)
end

--- Adds a function that stores `result`, an expression in `old` and the operands `a1`, `a2` and so on.
---@param name string
---@param resource enki.Resource
---@param of enki.Type
---@param operands enki.Type[]
---@param result string
function Emitter:add_update(name, resource, of, operands, result)
  local word = resource.needs_locks and types.array(T.uint, of.size // 4) or Emitter.word_type(resource, of)
  local values = self:atomic_values(resource, of, word, name .. "_step")
  values.parameters, values.arguments, values.result = "", "", result
  for i, operand in ipairs(operands) do
    values.parameters = ("%s, %s a%d"):format(values.parameters, self:type(operand), i)
    values.arguments = ("%s, a%d"):format(values.arguments, i)
  end
  self:add("atomic", "step", values)
  values.step, values.name = values.name, name
  if not resource.needs_locks then
    self:add("atomic", "swap_loop", values)
    return
  end
  values.word_count, values.word =
    word.count, self:word_at(resource, T.uint, ("at + i * %d"):format(word_stride(resource, T.uint)))
  values.lock = resource.is_shared and resource.glsl .. "_locks[lock]"
    or self:scalar_at(T.uint, "enki_at(enki_args.locks, lock, 4u)")
  -- There are 2^5 locks in shared memory, and 2^16 in src/runtime/dispatch.c.
  values.at_shift, values.lock_shift = resource.is_shared and 0 or 2, resource.is_shared and 32 - 5 or 32 - 16
  values.fence = self:fence(resource.is_shared and "tile" or "device")
  values.backs_off = self.device.loop_cap > 0 and not resource.is_shared
  values.site = self:fault_site(
    "limit",
    resource.at,
    ("cell %s gave up waiting for the lock on an element of '%s'"):format(Emitter.SHOW.cell, resource.name),
    "values of 8 bytes or fewer need no lock"
  )
  self:add("atomic_lock", "locked", values)
end

---@param name string
---@param resource enki.Resource
---@param scalar enki.Type
---@param family string
function Emitter:add_float_operation(name, resource, scalar, family)
  if
    family == "add"
    and resource.has_native_add
    and (not resource.is_shared or Emitter.word_type(resource, scalar) == scalar)
  then
    local values = self:atomic_values(resource, scalar, scalar, name)
    values["function"] = NATIVE.add
    self:add("atomic", "native", values)
  elseif family == "add" then
    self:add_update(name, resource, scalar, { scalar }, "old + a1")
  elseif resource.is_shared then
    self:float_order(scalar)
    self:add_update(name, resource, scalar, { scalar }, ("enki_%s(old, a1)"):format(family))
  else
    local order = self:float_order(scalar)
    local values =
      setmetatable(self:atomic_values(resource, scalar, types.bits_of(scalar), name), { __index = order })
    values["function"], values.reversed = NATIVE[family], NATIVE[family == "min" and "max" or "min"]
    values.signed_word, values.is_min = self:scalar_at(T[order.I], "at"), tostring(family == "min")
    self:add("atomic", "float_extreme", values)
  end
end

---@param name string
---@param resource enki.Resource
---@param of enki.Type
---@param operation string
function Emitter:add_per_component(name, resource, of, operation)
  local each, calls = self:atomic_function(resource, of.element, operation), {}
  for i = 0, of.count - 1 do
    local operand = operation == "load" and "" or (", value[%d]"):format(i)
    calls[i + 1] = ("%s(at + %d%s)"):format(each, i * word_stride(resource, of.element), operand)
  end
  local values = {
    name = name,
    T = of.name,
    At = resource.is_shared and "int" or "uint64_t",
    parameters = operation == "load" and "" or (", %s value"):format(of.name),
    components = table.concat(calls, ", "),
  }
  self:add("atomic", "per_component", values)
end

--- The name of `T f(at, operands...)`, which gives the value from before.
---@param resource enki.Resource
---@param of enki.Type the resource's type, or its scalar
---@param operation string a family, or a whole-value operation
---@return string
function Emitter:atomic_function(resource, of, operation)
  return self:once({ operation, resource, of }, function(name)
    local is_whole = LOCKED_RESULTS[operation]
    if resource.needs_locks then
      local to = self:bit_casts(of, types.array(T.uint, of.size // 4))
      self:add_update(
        name,
        resource,
        of,
        { table.unpack({ of, of }, 1, builtins.ATOMICS[operation].operands) },
        is_whole:format(to, to)
      )
    elseif of.shape == "vector" and not resource.whole_value then
      self:add_per_component(name, resource, of, operation)
    elseif not is_whole and of.number == "float" then
      self:add_float_operation(name, resource, of, operation)
    else
      local values = self:atomic_values(resource, of, Emitter.word_type(resource, of), name)
      values["function"] = NATIVE[operation]
      self:add("atomic", NATIVE[operation] and "native" or operation, values)
    end
  end)
end

--- Evaluates and checks the indices of an atomic in shared memory. Gives the index of its first word.
---@param node enki.Node
---@param place { setup: string[], guards: string[] }
---@return string
function Emitter:shared_atomic_at(node, place)
  local resource = node.resource
  local word = Emitter.word_type(resource, resource.type)
  local words = resource.type.size // word.size
  self:once({ "shared", resource }, function()
    self:add_shared(resource.glsl, types.array(word, resource.count * words))
    if resource.needs_locks then
      self:add_shared(resource.glsl .. "_locks", types.array(T.uint, resource.lock_count))
    end
  end)
  local at = "0"
  for i, length in ipairs(resource.dimensions) do
    at = ("(%s * %d + %s)"):format(at, length, self:check_index(place, node[i], length, resource.name))
  end
  return ("%s * %d"):format(at, words)
end

--- Evaluates and checks the indices. Gives the `at` of a direct operation, and the index of a combined one.
---@param node enki.Node
---@param place { setup: string[], guards: string[] }
---@return string at, string? index
function Emitter:atomic_at(node, place)
  local resource = node.resource
  if resource.is_shared then
    return self:shared_atomic_at(node, place)
  elseif resource.key_type then
    local slot = node.operation == "load" and self:find_key(place, resource, node[1])
      or self:insert_key(place, resource, node[1])
    return ("%s_value(%s)"):format(self:map(resource), slot)
  end
  local index = node.index_count > 0
      and self:check_index(place, node[1], self:length_of(resource), resource.name)
    or "0"
  return Emitter.element_address(resource, index), index
end

---@param node enki.Node
---@return string
function Emitter:update_function(node)
  local name, arguments = self:new_name("update"), { "old" }
  for i in ipairs(node.operand_types) do
    arguments[i + 1] = "a" .. i
  end
  local result = ("%s%s(%s)"):format(self:mark(node.at), node.glsl, table.concat(arguments, ", "))
  self:add_update(name, node.resource, node.resource.type, node.operand_types, result)
  return name
end

---@param node enki.Node
---@return string
function Emitter:atomic(node)
  local resource, of, operation = node.resource, node.resource.type, builtins.ATOMICS[node.operation]
  local place = { setup = {}, guards = {} }
  local setup, at, index = place.setup, self:atomic_at(node, place)
  local arguments = {}
  for i, operand in ipairs(node.operand_types) do
    arguments[i] = self:temporary(operand)
    setup[#setup + 1] = ("%s = %s"):format(arguments[i], self:expression(node[node.index_count + i]))
  end
  if operation.family then
    arguments[1] = (operation.negates and "-" or "") .. (arguments[1] or of.name .. "(1)")
  end
  local shape = self:shape_of(resource)
  local is_combined = shape.strategy ~= "direct"
  -- A bad index goes to a spare slot that is never merged, which is quicker than a branch around the operation.
  if shape.strategy == "bins" then
    index = ("%s ? %s : %d"):format(table.remove(place.guards), index, shape.slots)
  end
  local callee = is_combined and self:combiner(resource)
    or node.glsl and self:update_function(node)
    or self:atomic_function(resource, of, operation.family or node.operation)
  local call = ("%s(%s)"):format(
    callee,
    table.concat({ is_combined and index or at, table.unpack(arguments) }, ", ")
  )
  if #place.guards > 0 then
    call = ("(%s ? %s : %s)"):format(table.concat(place.guards, " && "), call, self:zero(of))
  end

  local among = resource.is_shared and "tile" or "device"
  if not node.is_discarded then
    self:watch_event(setup, "atomic_read")
  end
  if node.ordering.releases then
    self:watch_event(setup, "release")
    setup[#setup + 1] = self:fence(among) .. "()"
  end
  if node.ordering.acquires then
    local old = self:temporary(of)
    setup[#setup + 1], call = ("%s = %s, %s()"):format(old, call, self:fence(among)), old
    self:watch_event(setup, "acquire", among)
  end
  return Emitter.after(setup, call)
end
