--- The debug plan: each read and write of a writable array, or of shared memory, also updates its shadow.
---@class enki.Emitter
local Emitter = require("enki.compiler.emit.emitter")
local signature = require("enki.compiler.signature")
local types = require("enki.types")

local SHOW = Emitter.SHOW

---@param place enki.Place
---@return boolean
function Emitter:is_watched(place)
  local node = place.node
  return self.shape.kind == "debug"
      and (node.resource and node.resource.mode == "array_out" or node.variable and node.variable.is_shared)
    or false
end

function Emitter:need_shadows()
  self:once({ "shadows" }, function()
    local has_barriers = self.unit.traits.has_barriers
    local shares_acquires = has_barriers and self.unit.has_spare_shared
    if has_barriers then
      self:barrier()
    end
    if shares_acquires then
      self:in_frame("initialize", "if (enki_lane == 0u) enki_tile_has_acquired = 0u;")
    end
    self:add("race", "shadow", {
      has_barriers = has_barriers,
      shares_acquires = shares_acquires,
      epoch = has_barriers and "enki_epoch" or "0u",
      fence = self:fence("device"),
    })
  end)
end

--- Tells the detector, under run_debug, that the cell has synchronized if `condition` holds.
---@param effects string[]
---@param condition string
function Emitter:watch_acquire(effects, condition)
  if self.shape.kind == "debug" then
    self:need_shadows()
    effects[#effects + 1] = ("enki_acquire(%s)"):format(condition)
  end
end

--- A fence acquires only after the cell has read an atomic.
---@param effects string[]
function Emitter:watch_atomic_read(effects)
  if self.shape.kind == "debug" then
    self:need_shadows()
    effects[#effects + 1] = "enki_has_read_atomic = true"
  end
end

--- The shadows lie in the order that src/runtime/dispatch.c counts them in.
---@param owner enki.Resource|enki.Variable
---@return string
function Emitter:shadow_of(owner)
  local terms = { "packUint2x32(enki_head.shadow)" }
  for _, parameter in ipairs(self.unit.parameters) do
    if parameter == owner then
      return table.concat(terms, " + ")
    elseif parameter.mode == "array_out" then
      terms[#terms + 1] = ("uint64_t(%s) * %du"):format(
        self:length_of(parameter),
        signature.shadow_bytes(parameter.type)
      )
    end
  end
  return ("%s + uint64_t(enki_group) * %du + %du"):format(
    table.concat(terms, " + "),
    self.unit.shared_shadow_bytes,
    owner.shadow_offset
  )
end

--- The calls that record one read or write. The place's guards hold.
---@param place enki.Place
---@param writes boolean
---@return string[]
function Emitter:watch(place, writes)
  if not self:is_watched(place) then
    return {}
  end
  self:need_shadows()
  local node = place.node
  local owner = node.resource or node.variable
  local offset = ("(%s)"):format(table.concat({ "0u", table.unpack(place.offsets) }, " + "))
  local index, first = place.index, self:shadow_of(owner)
  if index then
    first = ("%s + uint64_t(%s) * %du"):format(first, index, signature.shadow_bytes(owner.type))
  else
    index = ("int(%s / %du)"):format(offset, types.innermost(owner.type).size)
  end
  local text = writes and "cell %s writes index %s of '%s', which cell %s also reads or writes"
    or "cell %s reads index %s of '%s', which cell %s writes"
  local hint = node.resource and "make the array atomic, or give each cell its own elements"
    or "put a barrier() between the two, or make it `shared atomic`"
  local site =
    self:fault_site("race", node.at, text:format(SHOW.cell, SHOW.index, owner.name, SHOW.other_cell), hint)

  local part, grain, calls = place.swizzle and types.components(node.type) or node.type, owner.type.grain, {}
  for i, component in ipairs(place.swizzle and place.swizzle.components or { 0 }) do
    local shadow = ("%s + (%s + %du) / %du * %du"):format(
      first,
      offset,
      component * part.size,
      grain,
      signature.SHADOW_BYTES
    )
    calls[i] = ("enki_watch(%s, %du, %s, %s, %s)"):format(shadow, part.size // grain, writes, site, index)
  end
  return calls
end
