--- Breadth-first search: how many nodes lie at each distance from the start.
---   breadth_first.lua [FILE [START]]
--- FILE is a CSV file with an undirected edge in each row, as two node numbers; without it, a graph is generated.
--- START defaults to the lowest node.
local enki = require("enki")
local input = dofile(arg[0]:gsub("[^/\\]*$", "", 1) .. "lib/input.lua")

local split, visit = enki.kernel([=[
  // Cuts a node's edges into spans, so that many cells share the work of a hub.
  kernel void split(in int node, in int first_edge[], append ivec2 spans, uniform int level, atomic uint sizes[]) {
    sizes[level].inc();
    int end = first_edge[node + 1];
    for (int edge = first_edge[node]; edge < end; edge += 64) spans.push(ivec2(edge, min(edge + 64, end)));
  }

  // Of all the cells that reach a node, only one finds it unseen.
  kernel void visit(in ivec2 span, in int targets[], atomic uint seen[], append int frontier) {
    for (int edge = span.x; edge < span.y; edge++)
      if (seen[targets[edge]].exchange(1) == 0) frontier.push(targets[edge]);
  }
]=])

-- A file's node numbers can be anything, so the device gets indices from 0.
local index_of, neighbours, lowest = {}, {}, math.maxinteger
---@param node integer
---@return integer
local function index(node)
  if not index_of[node] then
    index_of[node], neighbours[#neighbours + 1], lowest = #neighbours, {}, math.min(lowest, node)
  end
  return index_of[node]
end

---@param a integer
---@param b integer
local function connect(a, b)
  a, b = index(a), index(b)
  table.insert(neighbours[a + 1], b)
  table.insert(neighbours[b + 1], a)
end

if arg[1] then
  local from, to = input.columns(arg[1], 2, "int64_t")
  local targets = to:to_table()
  for edge, source in ipairs(from:to_table()) do
    connect(source, targets[edge])
  end
else
  math.randomseed(1)
  for node = 1, 9999 do
    connect(node, math.random(0, node - 1))
  end
end
local start = tonumber(arg[2] or lowest)
if not index_of[start] then
  input.fail(arg[2] and "%s has no node %s" or "%s has no edges", arg[1], arg[2])
end

local offsets, edges = { 0 }, {}
for i, list in ipairs(neighbours) do
  offsets[i + 1] = #table.move(list, 1, #list, #edges + 1, edges)
end
local first_edge, targets = enki.GpuVec.new("int", offsets), enki.GpuVec.new("int", edges)
local seen, sizes = enki.GpuAtomicVec.new("uint", #neighbours), enki.GpuAtomicVec.new("uint", #neighbours)
local frontier, spans =
  enki.GpuQueue.new("int", #neighbours), enki.GpuQueue.new("ivec2", #neighbours + #edges // 64)
frontier:push(index_of[start])
seen:set(index_of[start] + 1, 1)

-- Each queue sizes the next kernel on the device, and an empty one runs nothing. So Lua records levels ahead,
-- and looks at the frontier only after 16 of them, then 32, 64...
enki.flow(function()
  local level = 0
  repeat
    for _ = 1, math.max(level, 16) do
      split:run(frontier, frontier, first_edge, spans, level, sizes)
      frontier:clear()
      visit:run(spans, spans, targets, seen, frontier)
      spans:clear()
      level = level + 1
    end
  until #frontier == 0
end)

local reached = 0
for level, size in ipairs(sizes:to_table()) do
  if size > 0 then
    print(("level %d: %d"):format(level - 1, size))
    reached = reached + size
  end
end
print(("reached %d of %d nodes from node %d"):format(reached, #neighbours, start))
