local enki = require("enki")
local support = require("spec.support")

local list = support.list

local function run_example(arguments)
  return support.shell(("%s examples/%s"):format(support.LUA, arguments))
end

local function distance(a, b)
  local squares = 0
  for axis = 1, #a do
    squares = squares + (a[axis] - b[axis]) ^ 2
  end
  return math.sqrt(squares)
end

local function index_of_nearest(points, target)
  local best = 1
  for i, point in ipairs(points) do
    best = distance(point, target) < distance(points[best], target) and i or best
  end
  return best
end

-- Loads an example afresh, with every dispatch of its kernels checked for races.
local function load_watched(name)
  local methods = {}
  function methods.kernel(...)
    local kernels = { enki.kernel(...) }
    for i, kernel in ipairs(kernels) do
      kernels[i] = setmetatable({
        run = function(_, ...)
          kernel:run_debug(...)
        end,
      }, {
        __call = function(_, first, ...)
          kernel:run_debug(first, first, ...)
        end,
      })
    end
    return table.unpack(kernels)
  end
  local function require_watched()
    return setmetatable(methods, { __index = enki })
  end
  local environment = setmetatable({ require = require_watched }, { __index = _G })
  return assert(loadfile("examples/" .. name .. ".lua", "t", environment))("examples." .. name)
end

local function both_ways(name)
  return { (require("examples." .. name)), load_watched(name) }
end

describe("the argmin example", function()
  it("finds the first of the nearest points", function()
    math.randomseed(6)
    local points = list(20000, function()
      return { math.random(0, 9), math.random(0, 9), math.random(0, 9) }
    end)
    local target = { 2.25, 7.125, 30 }
    local expected = index_of_nearest(points, target)
    for _, nearest in ipairs(both_ways("argmin")) do
      local index, least = nearest(enki.GpuVec.new("vec3", points), target)
      assert.equal(expected, index)
      assert.near(distance(points[expected], target), least, 1e-4)
      assert.is_nil((nearest(enki.GpuVec.new("vec3", 0), target)))
    end
  end)

  it("runs as a program", function()
    math.randomseed(1)
    local points = list(5000, function()
      return { math.random(), math.random(), math.random() }
    end)
    local expected = ("number %d is nearest"):format(index_of_nearest(points, { 0.5, 0.5, 0.5 }))
    local result = run_example("argmin.lua 5000")
    assert.matches(expected, result.out .. result.err, 1, true)
  end)
end)

describe("the k-means example", function()
  it("ends with each point at its nearest centre, and each centre at its points' mean", function()
    math.randomseed(7)
    local points = list(3001, function(i)
      return { i % 3 * 10 + math.random() * 4, math.random() * 4 }
    end)
    for _, kmeans in ipairs(both_ways("kmeans")) do
      local centres = enki.GpuVec.new("vec2", { { 0, 0 }, { 6, 0 }, { 30, 0 }, { 500, 500 } })
      local labels, sizes, rounds = kmeans(enki.GpuVec.new("vec2", points), centres)
      local found = centres:to_table()
      local sums = list(4, function()
        return { 0, 0, size = 0 }
      end)
      for i, label in ipairs(labels:to_table()) do
        assert.equal(index_of_nearest(found, points[i]), label + 1)
        local sum = sums[label + 1]
        sum[1], sum[2], sum.size = sum[1] + points[i][1], sum[2] + points[i][2], sum.size + 1
      end
      for i = 1, 3 do
        assert.near(0, distance(found[i], { sums[i][1] / sums[i].size, sums[i][2] / sums[i].size }), 1e-3)
      end
      assert.same({ 1000, 1001, 1000, 0 }, sizes:to_table())
      assert.same({ 500, 500 }, found[4])
      assert.is_true(rounds > 2 and rounds < 10)
    end
  end)

  it("runs as a program, and finds the blobs that it made", function()
    local found = {}
    for size, x, y in run_example("kmeans.lua 8000").out:gmatch("(%d+) around %((.-), (.-)%)") do
      assert.near(2000, tonumber(size), 30)
      found[#found + 1] = { math.floor(x + 0.5), math.floor(y + 0.5) }
    end
    assert.same({ { -4, -3 }, { 0, 5 }, { 5, -1 }, { 8, 7 } }, found)
  end)
end)

describe("the matrix product example", function()
  local function product(a, b, rows, inner, columns)
    return list(rows * columns, function(i)
      local row, column, sum = (i - 1) // columns, (i - 1) % columns, 0
      for k = 0, inner - 1 do
        sum = sum + a[row * inner + k + 1] * b[k * columns + column + 1]
      end
      return sum
    end)
  end

  it("matches Lua at any size", function()
    math.randomseed(8)
    local function digit()
      return math.random(-9, 9)
    end
    for _, multiply in ipairs(both_ways("matrix_product")) do
      for _, sizes in ipairs({
        { 1, 1, 1 },
        { 16, 32, 16 },
        { 17, 33, 5 },
        { 3, 100, 40 },
        { 4, 0, 2 },
        { 0, 3, 2 },
      }) do
        local rows, inner, columns = table.unpack(sizes)
        local a, b = list(rows * inner, digit), list(inner * columns, digit)
        local c = multiply(
          enki.GpuVec.new("float", a):reshape(inner, rows),
          enki.GpuVec.new("float", b):reshape(columns, inner)
        )
        assert.same(product(a, b, rows, inner, columns), c:to_table())
      end
    end
  end)

  it("runs as a program", function()
    local function cycle(count, period)
      return list(count, function(i)
        return (i - 1) % period
      end)
    end
    local c = product(cycle(20 * 30, 7), cycle(30 * 11, 13), 20, 30, 11)
    local expected = ("starts with %d and ends with %d."):format(c[1], c[#c])
    assert.matches(expected, run_example("matrix_product.lua 20 30 11").out, 1, true)
  end)
end)

describe("these examples", function()
  it("show their usage when given a bad size", function()
    for _, name in ipairs({ "argmin", "kmeans", "matrix_product" }) do
      local result = run_example(name .. ".lua many")
      assert.equal(2, result.status, result.err)
      assert.matches("usage: " .. name, result.err, 1, true)
    end
  end)
end)
