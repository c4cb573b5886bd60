--- The kernels that loop or index. Each is one entry in a file of loops/, and one of the same name in cuda/loops/.

---@class LoopKernel
---@field work string
---@field cells { gpu: integer, cpu: integer } By profile; powers of two.
---@field limit? number Against CUDA. A kernel without one has the common limit, and counts in the geometric mean.
---@field tolerance? number
---@field bytes? integer Device memory traffic per cell.
---@field source string
---@field arguments fun(cells: integer): ... Those of `run`. The last is the output.
---@field scalar? string The type of the output's components, if it holds vectors.
---@field components? integer Scalars of output for each cell; 1 by default.
---@field reference fun(cells: integer): fun(i: integer): number The output's scalar `i`, from 0, in plain Lua.

---@type LoopKernel[]
local loop_kernels = {}

for _, entries in ipairs({
  (require("bench.lua.loops.dense")),
  (require("bench.lua.loops.simulation")),
  (require("bench.lua.loops.images")),
  (require("bench.lua.loops.graphs")),
  (require("bench.lua.loops.sparse")),
}) do
  table.move(entries, 1, #entries, #loop_kernels + 1, loop_kernels)
end

return loop_kernels
