--- A query over an order table: filters by date, groups by status, and totals in 64-bit integers.
local compile = require("bench.lua.compile")
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local from_zero = require("bench.lua.atomics.from_zero")

local STATUSES, LAST_DAY = 6, 2400

local SUMMARISE = [=[
  kernel void summarise(uniform int last_day, in int day, in int status, in int quantity, in int cents,
                        atomic uint64_t orders[], atomic uint64_t units[], atomic uint64_t revenue[]) {
    if (day > last_day) return;
    orders[status].inc();
    units[status].fetch_add(uint64_t(quantity));
    revenue[status].fetch_add(uint64_t(quantity) * uint64_t(cents));
  }
]=]

local DAY, STATUS = "word % 2557u", ("bin_of(word, %du)"):format(STATUSES)
local QUANTITY, CENTS = "(side_word_at(i) % 50u + 1u)", "(side_word_at(i) >> 12)"

---@type AtomicWork
return {
  trial = function(job)
    local summarise, arguments, totals = compile(job, SUMMARISE), { job.elements, LAST_DAY }, {}
    for _, column in ipairs({ DAY, STATUS, QUANTITY, CENTS }) do
      table.insert(arguments, device_data.generate(job, "int", column))
    end
    for i = 1, 3 do
      totals[i] = device_data.own(enki.GpuAtomicVec.new("uint64_t", STATUSES))
      table.insert(arguments, totals[i])
    end
    return from_zero(totals, function()
      summarise:run(table.unpack(arguments))
    end, function()
      local numbers = {}
      for _, total in ipairs(totals) do
        table.move(total:to_table(), 1, STATUSES, #numbers + 1, numbers)
      end
      return numbers
    end)
  end,
  oracle = function(job)
    local updates = [=[
      uint terms[3] = {1u, %s, %s * %s};
      for (uint k = 0u; k < 3u && %s <= %du; k++) sums[k * %du + %s].fetch_add(uint64_t(terms[k]));
    ]=]
    updates = updates:format(QUANTITY, QUANTITY, CENTS, DAY, LAST_DAY, STATUSES, STATUS)
    return device_data.exact_sums(job, "uint64_t", 3 * STATUSES, updates):to_table()
  end,
}
