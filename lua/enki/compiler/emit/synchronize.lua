--- Fences, barriers, and the tests that let a faulty cell leave its loops.
---@class enki.Emitter
local Emitter = require("enki.compiler.emit.emitter")
local source = require("enki.compiler.source")

local SCOPES = { device = "gl_ScopeDevice", tile = "gl_ScopeWorkgroup" }

--- The name of a fence function.
---@param among "device"|"tile"|"subgroup"
---@return string
function Emitter:fence(among)
  if not self.device.fences then
    source.raise(
      "limit",
      self.unit.at,
      ("%s needs fences, which %s lacks"):format(self.unit.name, self.device.name),
      "orderings, memoryBarrier and whole-value atomics of over 8 bytes use them; barrier() does not"
    )
  end
  among = self.device.fences_are_barriers and "subgroup" or among
  return self:once({ "fence", among }, function(name)
    self:add("barrier", "fence", { name = name, subgroup = among == "subgroup", scope = SCOPES[among] })
  end)
end

--- Where fences are only the compiler's, an atomic load or store that orders anything is a read-modify-write,
--- which the processor does order, and which no optimizer lifts out of a loop.
---@return boolean
function Emitter:needs_rmw_loads()
  local unit = self.unit
  return self.device.fences_are_barriers and (unit.spin or unit.traits.orders_memory) and true or false
end

---@return boolean
function Emitter:halts_by_tile()
  return self.unit.traits.has_open_barrier_loops and self.unit.has_spare_shared
end

--- The name of the barrier function.
---@return string
function Emitter:barrier()
  return self:once({ "barrier" }, function()
    local orders_buffers = false
    for _, parameter in ipairs(self.unit.parameters) do
      orders_buffers = orders_buffers
        or parameter.mode == "array_out"
        or parameter.uses[1] and parameter.mode ~= "append" and not parameter.family
    end
    if self:halts_by_tile() then
      self:in_frame("initialize", "if (enki_lane == 0u) enki_first_faulty_epoch = 0u;")
    end
    self:add("barrier", "barrier", { halts = self:halts_by_tile(), orders_buffers = orders_buffers })
    return "enki_barrier"
  end)
end

---@param node enki.Node
---@return string
function Emitter:synchronize(node)
  local effects = {}
  if node.orders or node.waits == "subgroup" then
    self:watch_event(effects, "release")
  end
  local fence = node.orders and self:fence(node.orders) .. "()"
  effects[#effects + 1] = fence
  if node.orders then
    self:watch_event(effects, "fence", node.orders)
  end
  if node.waits == "tile" then
    effects[#effects + 1] = self:barrier() .. "()"
    effects[#effects + 1] = fence
  elseif node.waits == "subgroup" then
    -- The lanes of a CPU's subgroup never part, so there a fence is enough.
    effects[#effects + 1] = self.device.fences_are_barriers and self:fence("subgroup") .. "()"
      or "subgroupBarrier()"
    self:watch_event(effects, "acquire", "subgroup")
  end
  local last = table.remove(effects) or "true"
  return Emitter.after(effects, last)
end

--- What must also hold for the loop to go on, unless it is known to end. It may add a line for before the loop.
---@param loop enki.Node
---@return string?
function Emitter:loop_guard(loop)
  if loop.trips then
    return nil
  elseif loop.has_barrier and self:halts_by_tile() then
    self:barrier()
    -- A test that differs between lanes slows a GPU's whole loop, so it is left out where it can be.
    if loop.waits_each_turn then
      return "enki_tile_may_loop()"
    end
    local last = self:new_name("last")
    self:line(("uvec2 %s = uvec2(0u);"):format(last))
    return ("enki_tile_may_loop() && enki_may_loop_alone(%s)"):format(last)
  elseif not loop.spins then
    return "enki_may_loop()"
  end
  return self:once({ "spin" }, function()
    self:add("fault", "may_spin", { rmw_loads = self:needs_rmw_loads() })
    return "enki_may_spin()"
  end)
end
