-- scripts/run spec/fuzz/run.lua sources|calls|kernels SEED AMOUNT [FIRST]
-- Runs a fuzzer from the repository's root. AMOUNT is a number of cases, or of seconds as in 600s.
-- A case depends only on the seed and its number, so `SEED 1 N` repeats case N.
local enki = require("enki")

local name, seed, amount, first = ...
assert(amount, "usage: run.lua sources|calls|kernels SEED AMOUNT [FIRST]")
local try_case = require("spec.fuzz." .. name)
local seconds = tonumber(amount:match("^(%d+)s$"))
local deadline = enki.clock() + (seconds or math.huge)
first = math.tointeger(first or 1)

-- What a crash leaves behind.
local progress_path = os.tmpname()
local progress = assert(io.open(progress_path, "w"))
io.stderr:write("the number of the current case is in ", progress_path, "\n")

local counts = { cases = 0, faults = 0 }
local function count(what)
  counts[what] = (counts[what] or 0) + 1
end

for case = first, seconds and math.maxinteger or first + math.tointeger(amount) - 1 do
  if enki.clock() > deadline then
    break
  end
  progress:seek("set")
  progress:write(case, "\n"):flush()
  math.randomseed(math.tointeger(seed), case)
  count("cases")
  local succeeded, problem = pcall(try_case, count, case)
  if not succeeded then
    count("faults")
    io.stderr:write(("FAULT in case %d of seed %s: %s\n"):format(case, seed, problem))
  end
end
progress:close()
os.remove(progress_path)

local totals = {}
for what, total in pairs(counts) do
  totals[#totals + 1] = ("%s=%d"):format(what, total)
end
table.sort(totals)
print("\n" .. table.concat(totals, " "))
os.exit(counts.faults == 0, true)
