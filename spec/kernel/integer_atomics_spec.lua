local checks = require("spec.support.checks")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local FORMATS = { int = "i4", uint = "I4", int64_t = "i8", uint64_t = "I8" }

-- The call on `a[i]` with the operands x and y, and what it leaves behind.
local OPERATIONS = {
  { "fetch_add(x)", "old + x" },
  { "fetch_sub(x)", "old - x" },
  { "fetch_min(x)", "less(x, old) and x or old" },
  { "fetch_max(x)", "less(old, x) and x or old" },
  { "fetch_and(x)", "old & x" },
  { "fetch_or(x)", "old | x" },
  { "fetch_xor(x)", "old ~ x" },
  { "inc()", "old + 1" },
  { "dec()", "old - 1" },
  { "load()", "old" },
  { "exchange(x)", "x" },
  { "compare_exchange(x, ~x)", "old == x and ~x or old" },
}

for name, format in pairs(FORMATS) do
  describe("atomic " .. name .. device.tags(name), function()
    local function wrap(value)
      return (string.unpack("<" .. format, string.pack("<i8", value)))
    end
    local function less(a, b)
      return name == "uint64_t" and math.ult(a, b) or name ~= "uint64_t" and a < b
    end
    local top = 1 << 8 * string.packsize(format) - 1
    local EDGES = { 0, 1, wrap(-1), wrap(top), wrap(top - 1), wrap(0xffffffff), wrap((1 << 53) + 1) }

    it(
      "returns the value from before and leaves the right one, for every operation and pair of edges",
      function()
        local cases, olds, operands, expected = {}, {}, {}, {}
        for number, operation in ipairs(OPERATIONS) do
          local apply = load("local old, x, less = ... return " .. operation[2])
          cases[number] = ("case %d: old = a[i].%s; break;"):format(number - 1, operation[1])
          for _, old in ipairs(EDGES) do
            for _, x in ipairs(EDGES) do
              olds[#olds + 1], operands[#olds + 1], expected[#olds + 1] = old, x, wrap(apply(old, x, less))
            end
          end
        end
        local source =
          "kernel void f(atomic T a[], in T x, out T old) { int i = space.x; switch (i / %d) { %s } }"
        local atomics, returned = enki.GpuAtomicVec.new(name, olds), enki.GpuVec.new(name, #olds)
        local kernel =
          enki.kernel(source:format(#EDGES * #EDGES, table.concat(cases)), { define = { T = name } })
        kernel(atomics, enki.GpuVec.new(name, operands), returned)
        checks.same_entries(olds, returned:to_table())
        checks.same_entries(expected, atomics:to_table())
      end
    )

    it("gives each of many cells its own ticket", function()
      local first, tickets = wrap(0xffffffff - 2000), enki.GpuVec.new(name, 5003)
      local next_ticket = enki.GpuAtomic.new(name, first)
      enki.kernel(
        "kernel void f(atomic T n, out T ticket) { ticket = n.fetch_add(1); }",
        { define = { T = name } }
      )(next_ticket, tickets)
      local expected = support.list(#tickets, function(i)
        return wrap(first + i - 1)
      end)
      checks.same_entries(checks.sorted(expected), checks.sorted(tickets:to_table()))
      assert.equal(wrap(first + #tickets), next_ticket:get())
    end)

    it("lets exactly one cell win a compare_exchange, and keeps a store", function()
      local owner, stored, winners =
        enki.GpuAtomic.new(name), enki.GpuAtomic.new(name), enki.GpuQueue.new(name, 9)
      local kernel = enki.kernel(
        [=[
          kernel void f(atomic T owner, atomic T stored, append T winners) {
            T me = T(space.index + 1);
            if (owner.compare_exchange(0, me) == 0) { winners.push(me); stored.store(me); }
          }
        ]=],
        { define = { T = name } }
      )
      kernel:run(10007, owner, stored, winners)
      assert.same({ owner:get() }, winners:to_table())
      assert.equal(owner:get(), stored:get())
    end)
  end)
end
