local checks = require("spec.support.checks")
local support = require("spec.support")

-- Runs an example. `contents`, if given, is saved as a file, which becomes the first argument.
local function attempt(name, contents, arguments)
  local folder <close> = support.folder()
  local path = contents and support.write_file(folder.path .. "/input.txt", contents) or ""
  return support.shell(("%s examples/%s.lua %s %s"):format(support.LUA, name, path, arguments or ""))
end

local function output(...)
  local result = attempt(...)
  assert.same({ 0, "" }, { result.status, result.err })
  return result.out
end

local function assert_refused(text, ...)
  local result = attempt(...)
  assert.same({ 1, "" }, { result.status, result.out })
  assert.matches(text, result.err, 1, true)
  assert.is_nil(result.err:find("traceback"))
end

local function numbers(text, pattern)
  local found = {}
  for number in text:gmatch(pattern) do
    found[#found + 1] = tonumber(number)
  end
  return found
end

describe("fast_particles.lua", function()
  it("finds two", function()
    assert.equal("2 of 5 particles are faster than 10\n", output("fast_particles"))
  end)
end)

describe("sensor_alerts.lua #float64", function()
  local function buckets(...)
    return numbers(output("sensor_alerts", ...), "(%d+)  in")
  end

  it("sorts 1,000 generated readings", function()
    local expected = { 0, 0, 0, 0 }
    math.randomseed(1)
    for _ = 1, 1000 do
      local level = math.floor(math.random() * 20 / 5) + 1
      expected[level] = expected[level] + 1
    end
    assert.same(expected, buckets())
  end)

  it("puts a bound in the bucket above, in a file as an editor may save it", function()
    local FILE = "\u{feff}-3\r\n4.9999999999\r\n\r\n 5 \r\n# a comment\r\n1e1\t\r\n+14.5\r\n15\r\n99"
    assert.same({ 2, 1, 2, 2 }, buckets(FILE))
    assert.same({ 0, 1, 5, 1 }, buckets(FILE, "-3 0.1 99"))
    assert.same({ 0, 0, 0, 0 }, buckets("celsius\n"))
  end)

  it("takes a header and decimal commas, and leaves out what is missing", function()
    assert.same({ 1, 0, 0, 1 }, buckets('Logger 7\n\ncelsius\n"4,5"\n#N/A\n"15,25" \n'))
    assert.matches("^2 readings, and 1 missing", output("sensor_alerts", "1 # the first\nNA\n2\n"))
  end)

  it("names what it cannot read", function()
    assert_refused("must have 1 column, not 2", "sensor_alerts", "1,5\n2,5\n")
    for _, line in ipairs({ "#DIV/0!", "#NAME?", "1.#INF", "1 234", "1.234,5", "1,5" }) do
      assert_refused("input.txt: line ", "sensor_alerts", "#readings\n1 # the first\n" .. line)
    end
    assert_refused("it has no rows", "sensor_alerts", "")
    assert_refused("UTF-16", "sensor_alerts", "\255\2541\0\n\0")
    assert_refused("cannot read no-such-file", "sensor_alerts", nil, "no-such-file")
    assert_refused("rising", "sensor_alerts", nil, "3 2 1")
  end)
end)

describe("byte_histogram.lua", function()
  it("counts a file of several chunks as plain Lua does", function()
    math.randomseed(2)
    local block, REPEATS = checks.noise(1001) .. ("\0e"):rep(500), 9000
    local expected, counted, entropy = {}, {}, 0
    for _, byte in ipairs({ block:byte(1, -1) }) do
      expected[byte] = (expected[byte] or 0) + REPEATS
    end
    for _, count in pairs(expected) do
      local share = count / (#block * REPEATS)
      entropy = entropy - share * math.log(share, 2)
    end
    local out = output("byte_histogram", block:rep(REPEATS))
    for byte, count in out:gmatch("(0x%x%x) . +(%d+)") do
      counted[tonumber(byte)] = tonumber(count)
    end
    assert.same(expected, counted)
    assert.near(entropy, tonumber(out:match(#block * REPEATS .. " bytes, entropy (%S+)")), 1e-6)
  end)

  it("takes an empty file", function()
    assert.equal("0 bytes, entropy 0.000000 bits a byte\n", output("byte_histogram", ""))
  end)
end)

describe("breadth_first.lua", function()
  local function levels(...)
    return numbers(output("breadth_first", ...), "level %d+: (%d+)")
  end

  it("finds the levels that plain Lua does, in a graph with a hub, a long tail and an island", function()
    math.randomseed(4)
    local lines, neighbours = { "# from to", "900000000000\t900000000001" }, {}
    local function connect(a, b)
      lines[#lines + 1] = ("%d\t%d"):format(a, b)
      neighbours[a], neighbours[b] = neighbours[a] or {}, neighbours[b] or {}
      neighbours[a][b], neighbours[b][a] = true, true
    end
    for i = 1, 70000 do
      connect(7, 10000 + i)
    end
    for _ = 1, 4000 do
      connect(math.random(0, 2000), math.random(0, 2000))
    end
    for i = 1, 150 do
      connect(2000 + i, 1999 + i)
    end
    local order, distance, expected = { 2150 }, { [2150] = 1 }, {}
    for _, node in ipairs(order) do
      expected[distance[node]] = (expected[distance[node]] or 0) + 1
      for other in pairs(neighbours[node]) do
        if not distance[other] then
          distance[other], order[#order + 1] = distance[node] + 1, other
        end
      end
    end
    assert.is_true(#order > 70000)
    assert.same(expected, levels(table.concat(lines, "\n"), "2150"))
  end)

  it("starts from the lowest node, and reaches all of its own graph", function()
    assert.same({ 1, 1, 2 }, levels("5,4\n3, 4\n4 ,6\n6,6\n"))
    assert.matches("reached 10000 of 10000 nodes from node 0", output("breadth_first"))
  end)

  it("names what it cannot use", function()
    assert_refused("input.txt: line 2: it has 1 cell", "breadth_first", "1 2\n3\n")
    for _, line in ipairs({ "1,234", "1,234;5", "1 234;5", "1;;2", "#N/A;2", "1;2#3" }) do
      assert_refused("input.txt: line 3", "breadth_first", "7;1234\n8;9\n" .. line)
    end
    assert_refused("has no node 9", "breadth_first", "1 2\n", "9")
    assert_refused("has no edges", "breadth_first", "from,to\n")
  end)
end)

describe("word_frequencies.lua", function()
  it("agrees with sort | uniq -c, on words whose hashes collide too", function()
    -- Each pair has one 32-bit FNV-1a hash.
    local text = "costarring liquid Liquid declinate macallums MACALLUMS altarage zinke a@b[c`d{e caf\u{e9} it's "
      .. support.read_file("LICENSE")
      .. "zinke"
    local folder <close> = support.folder()
    local PIPELINE =
      "export LC_ALL=C; grep -ao '[A-Za-z]\\+' %s | tr A-Z a-z | sort | uniq -c | sort -k1,1nr -k2"
    local expected = support.shell(PIPELINE:format(support.write_file(folder.path .. "/text", text))).out
    assert.matches("2 liquid", expected)
    assert.equal(expected, output("word_frequencies", text))
  end)

  it("prints nothing for a file with no words", function()
    assert.equal("", output("word_frequencies", "1, 2, 3\n"))
  end)
end)

describe("neighbours.lua", function()
  it("finds the pairs that a test of every pair does", function()
    local COUNT = 1500
    math.randomseed(1)
    local points = support.list(COUNT, function()
      return support.list(3, function()
        return (math.random() - 0.5) * COUNT ^ (1 / 3)
      end)
    end)
    local neighbours, found, alone, most, closest_call = {}, 0, 0, 0, math.huge
    for i, a in ipairs(points) do
      for j = i + 1, COUNT do
        local b = points[j]
        local squared = (a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2
        if squared < 1.1 then
          closest_call = math.min(closest_call, math.abs(squared - 1))
        end
        if squared < 1 then
          neighbours[i], neighbours[j], found = (neighbours[i] or 0) + 1, (neighbours[j] or 0) + 1, found + 1
        end
      end
      alone, most = alone + (neighbours[i] and 0 or 1), math.max(most, neighbours[i] or 0)
    end
    assert.is_true(closest_call > 1e-5, "a pair is so nearly 1 apart that a float's rounding could decide it")
    local out = output("neighbours", nil, tostring(COUNT))
    assert.same({ found, alone, most }, numbers(out:match("\n.*"), "%d+"))
  end)
end)
