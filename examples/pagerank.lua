--- PageRank: the ten pages where a reader who follows links at random spends the most time.
---   pagerank.lua [FILE]
--- FILE is a CSV file with a link in each row, from and to, with the pages numbered from 0. Without it,
--- a graph is generated.
local enki = require("enki")
local input = dofile(arg[0]:gsub("[^/\\]*$", "", 1) .. "lib/input.lua")

local DAMPING, TOLERANCE, MOST_ROUNDS = 0.85, 1e-6, 200

local from, to
if arg[1] then
  from, to = input.columns(arg[1], 2, "int")
else
  -- Squaring sends the most links to the first pages.
  from = enki.GpuVec.random("float", 200000, 1):map("x * 20000", "int")
  to = enki.GpuVec.random("float", #from, 2):map("x * x * 20000", "int")
end
if #from == 0 then
  input.fail("%s has no links", arg[1])
elseif math.min(from:min(), to:min()) < 0 then
  input.fail("%s has a page number below 0", arg[1])
end

local pages = math.max(from:max(), to:max()) + 1
local names = { links = from:bincount(pages) }
local rank, rounds = enki.GpuVec.new("float", pages):fill(1 / pages), 0
repeat
  -- A page shares its rank among its links, or among all pages if it has none.
  local received = to:bincount(pages, rank:map("x / max(links, 1)", names):take(from))
  local stranded = rank:filter("links == 0", names):sum()
  local previous = rank
  rank, rounds = DAMPING * (received + stranded / pages) + (1 - DAMPING) / pages, rounds + 1
until (rank - previous):map("abs(x)"):sum() < TOLERANCE or rounds == MOST_ROUNDS

print(("%d pages and %d links, after %d rounds:"):format(pages, #from, rounds))
local ranks, best = rank:top(10)
for i, page in ipairs(best) do
  print(("%8d  %.7f"):format(page, ranks[i]))
end
