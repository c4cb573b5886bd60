-- Comparisons that stay quick, and readable when they fail, on long data.
local assert = require("luassert")

local checks = {}

function checks.same_bytes(expected, actual)
  assert.equal(#expected, #actual)
  for at = 1, expected == actual and 0 or #expected do
    if expected:byte(at) ~= actual:byte(at) then
      assert.equal(expected:byte(at), actual:byte(at), "byte " .. at)
    end
  end
end

-- For flat tables, with any keys.
function checks.same_entries(expected, actual)
  for _, keys in ipairs({ expected, actual }) do
    for key in pairs(keys) do
      if expected[key] ~= actual[key] then
        assert.equal(expected[key], actual[key], "at " .. key)
      end
    end
  end
end

function checks.sorted(list)
  table.sort(list)
  return list
end

-- Random bytes. Long ones repeat with a prime period, so a chunk that lands in the wrong place shows.
function checks.noise(size)
  local bytes = {}
  for i = 1, math.min(size, 10007) do
    bytes[i] = string.char(math.random(0, 255))
  end
  return table.concat(bytes):rep(size // 10007 + 1):sub(1, size)
end

-- "file.lua:12:", for the caller's line plus `offset`.
function checks.here(offset)
  local caller = debug.getinfo(2, "Sl")
  return ("%s:%d:"):format(caller.short_src:match("[^/]*$"), caller.currentline + (offset or 0))
end

return checks
