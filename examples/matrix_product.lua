-- Multiplies matrices of any size. Each tile stages square blocks of both factors in shared memory, so it reads
-- each of their elements once rather than 16 times.
--   lua5.4 examples/matrix_product.lua [ROWS [INNER [COLUMNS]]]
local enki = require("enki")

local product = enki.kernel([=[
  const int SIDE = 16;
  shared float a_block[SIDE][SIDE], b_block[SIDE][SIDE];

  kernel tile(SIDE, SIDE) void product(in float a[,], in float b[,], out float c) {
    int x = space.cell.x, y = space.cell.y, inner = a.size.x;
    float sum = 0.0;
    for (int start = 0; start < inner; start += SIDE) {
      // Cells past the edge of the product still fetch for their tile.
      a_block[y][x] = space.in_bounds_y() && start + x < inner ? a[start + x, space.y] : 0.0;
      b_block[y][x] = space.in_bounds_x() && start + y < inner ? b[space.x, start + y] : 0.0;
      barrier();
      for (int i = 0; i < SIDE; i++) sum += a_block[y][i] * b_block[i][x];
      barrier();
    }
    c = sum;
  }
]=])

--- All three matrices are grids of float, so a shape gives the columns first.
---@param a enki.GpuVec
---@param b enki.GpuVec with a row for each column of `a`
---@return enki.GpuVec
local function multiply(a, b)
  local columns, rows = b:shape(), select(2, a:shape())
  local c = enki.GpuVec.new("float", columns * rows):reshape(columns, rows)
  product:run(c, a, b, c)
  return c
end

if ... == "examples.matrix_product" then
  return multiply
end

local sizes = {}
for i, default in ipairs({ 200, 150, 100 }) do
  sizes[i] = math.tointeger(tonumber(arg[i] or default))
  if not sizes[i] or sizes[i] < 1 then
    io.stderr:write("usage: matrix_product.lua [ROWS [INNER [COLUMNS]]]\n")
    os.exit(2)
  end
end
local rows, inner, columns = table.unpack(sizes)

local a = enki.GpuVec.range(rows * inner):map("x % 7", "float"):reshape(inner, rows)
local b = enki.GpuVec.range(inner * columns):map("x % 13", "float"):reshape(columns, inner)
local c = multiply(a, b)
print(
  ("(%d x %d) times (%d x %d) starts with %g and ends with %g."):format(
    rows,
    inner,
    inner,
    columns,
    c[1],
    c[#c]
  )
)
