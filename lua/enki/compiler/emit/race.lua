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

--- The shadows lie in the order that src/runtime/dispatch.c counts them in: each writable array's, and then each
--- tile's.
---@param array? enki.Resource
---@return string address of that array's, or else of the first tile's
function Emitter:shadows_from(array)
  local terms = { "packUint2x32(enki_head.shadow)" }
  for _, parameter in ipairs(self.unit.parameters) do
    if parameter == array then
      break
    elseif parameter.mode == "array_out" then
      terms[#terms + 1] = ("uint64_t(%s) * %du"):format(
        self:length_of(parameter),
        signature.shadow_bytes(parameter.type)
      )
    end
  end
  return table.concat(terms, " + ")
end

---@return integer
function Emitter:tile_shadow_bytes()
  return self.unit.shared_shadow_bytes + self.unit.cell_shadow_bytes * (self.shape.threads + 1)
end

function Emitter:need_shadows()
  self:once({ "shadows" }, function()
    local unit = self.unit
    local has_barriers, synchronizes = unit.traits.has_barriers, unit.cell_shadow_bytes > 0
    local shares_acquires = synchronizes and has_barriers and unit.has_spare_shared
    if has_barriers then
      self:barrier()
    end
    if shares_acquires then
      self:in_frame("initialize", "if (enki_lane == 0u) enki_tile_reach = 0u;")
    end
    self:add("race", "shadow", {
      synchronizes = synchronizes,
      shares_acquires = shares_acquires,
      epoch = has_barriers and "enki_epoch" or "0u",
      fence = self:fence("device"),
      tile_shadows = self:shadows_from(),
      tile_bytes = self:tile_shadow_bytes(),
      shared_bytes = unit.shared_shadow_bytes,
    })
  end)
end

local REACHES = { subgroup = "1u", tile = "2u", device = "3u" }
local EVENTS = {
  release = "enki_release()",
  acquire = "enki_acquire(%s)",
  atomic_read = "enki_has_read_atomic = true",
  -- A fence acquires only what an atomic read before it has seen.
  fence = "enki_acquire(enki_has_read_atomic ? %s : 0u)",
}

--- Tells the detector, under run_debug, how the cell synchronizes.
---@param effects string[]
---@param event "release"|"acquire"|"atomic_read"|"fence"
---@param among? "subgroup"|"tile"|"device"
function Emitter:watch_event(effects, event, among)
  if self.shape.kind == "debug" and self.unit.cell_shadow_bytes > 0 then
    self:need_shadows()
    effects[#effects + 1] = EVENTS[event]:format(REACHES[among])
  end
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
  local index, first = place.index, self:shadows_from(node.resource)
  if index then
    first = ("%s + uint64_t(%s) * %du"):format(first, index, signature.shadow_bytes(owner.type))
  else
    first = ("%s + uint64_t(enki_group) * %du + %du"):format(
      first,
      self:tile_shadow_bytes(),
      owner.shadow_offset
    )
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
