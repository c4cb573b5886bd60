--- assert and printf.
---@class enki.Emitter
local Emitter = require("enki.compiler.emit.emitter")
local types = require("enki.types")

--- For each scalar that can be printed, its kind in src/runtime/print.c and its bits. Narrower ones promote.
local PRINTABLE = {
  { "bool", 1, "uint64_t(%s)" },
  { "int", 0, "uint64_t(int64_t(%s))" },
  { "int64_t", 4, "uint64_t(%s)" },
  { "uint", 1, "uint64_t(%s)" },
  { "uint64_t", 1, "%s" },
  { "float", 2, "uint64_t(floatBitsToUint(%s))" },
  { "double", 3, "doubleBitsToUint64(%s)" },
}

---@param node enki.Node
---@return string
function Emitter:assert(node)
  local text = ("%s, in cell %s"):format(
    node.text and node.text:gsub("%c", " "):sub(1, 400) or "an assertion failed",
    Emitter.SHOW.cell
  )
  local holds = self:temporary(types.named.bool)
  return ("(%s = %s, enki_fault_if(!%s, %s, 0u, 0))"):format(
    holds,
    self:expression(node[1]),
    holds,
    self:fault_site("assert", node.at, text)
  )
end

function Emitter:need_printing()
  self:once({ "printing" }, function()
    self:add("print", "record", {})
    for _, printable in ipairs(PRINTABLE) do
      local scalar, kind, bits = table.unpack(printable)
      for count = 1, 4 do
        local components = {}
        for i = 1, count do
          components[i] = ("enki_print_slot(record, 5 * position + %d, %s);"):format(
            i,
            bits:format("value." .. ("xyzw"):sub(i, i))
          )
        end
        self:add("print", "value", {
          T = types.vector(types.named[scalar], count).name,
          kind = kind,
          count = count,
          components = components,
        })
      end
    end
  end)
end

---@param node enki.Node
---@return string
function Emitter:print(node)
  self:need_printing()
  local record, site =
    self:temporary(types.named.int), self:add_site({ kind = "assert", text = node.format }, node.at)
  local effects = { ("%s = enki_print_start(%s, %du)"):format(record, site, #node) }
  for i, value in ipairs(node) do
    effects[i + 1] = ("enki_print(%s, %d, %s)"):format(record, i - 1, self:expression(value))
  end
  return ("(%s)"):format(table.concat(effects, ", "))
end
