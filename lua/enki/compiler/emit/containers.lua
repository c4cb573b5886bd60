--- Queues and maps.
---@class enki.Emitter
local Emitter = require("enki.compiler.emit.emitter")
local types = require("enki.types")

local T, SHOW = types.named, Emitter.SHOW

--- The count of a queue that a parameter reads or appends to.
---@param resource enki.Resource
---@return string lvalue
function Emitter:queue_count(resource)
  return self:scalar_at(T.uint, ("packUint2x32(%s) - 16u"):format(Emitter.start_of(resource)))
end

--- The name of `void f(T item)`.
---@param resource enki.Resource
---@return string
function Emitter:pusher(resource)
  return self:once({ "queue", resource }, function(name)
    local shape, capacity = self:shape_of(resource), self:length_of(resource)
    local values = {
      name = name,
      T = self:type(resource.type),
      size = resource.type.size,
      start = Emitter.start_of(resource),
      count = self:queue_count(resource),
      capacity = capacity,
      store = self:storer(resource.type, "", shape.aligned),
      slots = shape.slots,
    }
    self:add("queue", "direct", values)
    local text = ("the queue '%s' holds %s items, and %s were wanted"):format(
      resource.name,
      SHOW.length,
      SHOW.wanted
    )
    local site = self:fault_site("overflow", resource.uses[1].at, text)
    self:in_frame(
      "report_dropped",
      "if (%s_dropped != 0u) enki_report(%s, 0, %s, %s_dropped);",
      name,
      site,
      capacity,
      name
    )
    if shape.strategy ~= "stage" then
      return name .. "_direct"
    end
    -- Where the stage surely holds a step's pushes, it is flushed in time, and needs no way round it.
    local step_cells = self.shape.threads * self.shape.width * self.shape.unroll
    local step_pushes = step_cells * self.unit.summary.pushes
    values.can_overflow = step_pushes > shape.slots
    local steps = math.max(1, shape.slots // (values.can_overflow and step_cells or step_pushes))
    self.steps_per_flush = math.min(self.steps_per_flush or steps, steps)
    self:add("queue", "stage", values)
    self:in_frame("initialize", "if (enki_lane == 0u) %s_pushed = 0u;", name)
    self:in_frame("reserve", "%s_reserve();", name)
    self:in_frame("flush", "%s_flush();", name)
    return name .. "_staged"
  end)
end

---@param node enki.Node
---@return string
function Emitter:push(node)
  local item = self:temporary(node.resource.type)
  return ("(%s = %s, %s(%s))"):format(item, self:expression(node[1]), self:pusher(node.resource), item)
end

---@param resource enki.Resource
---@param name string
---@return table<string, any>
function Emitter:map_values(resource, name)
  local word, start = types.bits_of(resource.key_type), Emitter.start_of(resource)
  return {
    name = name,
    K = resource.key_type.name,
    W = word.name,
    Key = self:reference(word),
    Flag = self:reference(T.uint),
    opaque = self:opaque(word, ""),
    key_size = word.size,
    size = resource.type.size,
    start = start,
    slots = self:length_of(resource),
    count = self:scalar_at(T.uint, start),
    capacity = self:scalar_at(T.uint, ("packUint2x32(%s) + 4u"):format(start), "readonly"),
    load_key = resource.mode == "map_in" and self:loader(word, "readonly")
      or self:once({ "key", word }, function(loader)
        self:add("atomic", "load", self:atomic_values(resource, word, word, loader))
      end),
  }
end

--- The prefix of a map's functions.
---@param resource enki.Resource
---@return string
function Emitter:map(resource)
  self:once({ "hash" }, function()
    self:add("map", "hash", {})
  end)
  return self:once({ "map", resource }, function(name)
    self:add("map", "find", self:map_values(resource, name))
  end)
end

--- Adds a call of one of the map's functions to the place, and gives the slot that it returns.
---@param place { setup: string[] }
---@param resource enki.Resource
---@param key enki.Node
---@param call string a format for the call, given the key
---@return string
function Emitter:with_key(place, resource, key, call)
  local typed, slot = self:temporary(resource.key_type), self:temporary(T.int)
  table.insert(
    place.setup,
    ("%s = %s, %s = %s"):format(typed, self:expression(key), slot, call:format(typed))
  )
  return slot
end

---@param place { setup: string[] }
---@param resource enki.Resource
---@param key enki.Node
---@return string slot
function Emitter:find_key(place, resource, key)
  return self:with_key(place, resource, key, self:map(resource) .. "_find(%s)")
end

---@param place { setup: string[], guards: string[] }
---@param resource enki.Resource
---@param key enki.Node
---@return string slot
function Emitter:insert_key(place, resource, key)
  local name = self:map(resource)
  self:once({ "insert", resource }, function()
    self:add("map", "insert", self:map_values(resource, name))
  end)
  local text = ("the map '%s' holds %s keys, and key %s was one too many, in cell %s"):format(
    resource.name,
    SHOW.length,
    SHOW.index,
    SHOW.cell
  )
  local slot = self:with_key(
    place,
    resource,
    key,
    ("%s_insert(%%s, %s)"):format(name, self:fault_site("overflow", key.at, text))
  )
  table.insert(place.guards, slot .. " >= 0")
  return slot
end

---@param node enki.Node
---@return string
function Emitter:contains(node)
  local place = { setup = {} }
  local slot = self:find_key(place, node.resource, node[1])
  return Emitter.after(place.setup, ("%s <= %s"):format(slot, self:length_of(node.resource)))
end
