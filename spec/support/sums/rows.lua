-- Terms to sum. A row is what one element gets: its `old` value, and three blocks of terms, of which the middle
-- one repeats. Rows come in batches, and the rows of a batch share a dispatch wherever there is room.
local list = require("spec.support").list

local BLOCK = 15
local HUGE, NAN = math.huge, 0 / 0

local sum_rows = { BLOCK = BLOCK }

-- `body` repeats to fill each block. The terms of `first` and `last` take the place of those at the two ends.
local function row(format, name, old, body, first, last)
  local function stored(x)
    return (string.unpack(format.pack, string.pack(format.pack, x)))
  end
  local function block(instead, offset)
    return list(BLOCK, function(i)
      return stored(instead[i - offset] or body[(i - 1) % #body + 1])
    end)
  end
  last = last or {}
  local blocks = { block(first or {}, 0), block({}, 0), block(last, BLOCK - #last) }
  return { name = name, old = stored(old), blocks = blocks }
end

local function greatest(format)
  return (2 - 2.0 ^ (1 - format.digits)) * 2.0 ^ (format.limit - 1)
end

-- Of either sign, with random digits, and below a power of two from 2^low to 2^high.
local function randoms(format, count, low, high)
  return list(count, function()
    local digits = math.random(1 << format.digits - 1, (1 << format.digits) - 1) * 2.0 ^ -format.digits
    return digits * 2.0 ^ math.random(low, high) * (2 * math.random(0, 1) - 1)
  end)
end

-- The terms, and then their opposites.
local function cancelling(terms)
  return list(2 * #terms, function(i)
    return terms[i] or -terms[i - #terms]
  end)
end

local function not_finite(format)
  return {
    row(format, "an infinity", 1, { 0.1 }, { 1, HUGE }),
    row(format, "both infinities", 1, { 0.1 }, { HUGE }, { -HUGE }),
    row(format, "a NaN", 1, { 0.1 }, {}, { NAN, 1 }),
    row(format, "tenths beside what is not finite", 0, { 0.1 }),
    row(format, "an old infinity", -HUGE, { 0.1 }),
    row(format, "an old infinity and its opposite", -HUGE, { 0.1 }, { HUGE }),
    row(format, "an old NaN", NAN, { 0.1 }),
  }
end

local function near_overflow(format)
  local most = greatest(format)
  local wave = cancelling({ most, most, most / 2, most, most, most, most })
  wave[BLOCK] = 1
  return {
    row(format, "partial sums that overflow", 3, wave),
    row(
      format,
      "an overflow that the last terms undo",
      most,
      { 1 },
      { most, most },
      { -most, -most, -most / 2 }
    ),
    row(format, "terms whose overflow the old value undoes", -most, { 0 }, { most }, { most / 2 }),
    row(format, "a total that overflows", 0, { -most / 4 }),
    row(format, "an infinity against an overflow", 0, { -most }, {}, { HUGE }),
  }
end

-- For the accuracy bound. Added one by one, most of the first batch break it.
function sum_rows.bounded(format)
  local batches = {
    {
      row(format, "ones onto 2^24", 2 ^ 24, { 1 }),
      row(format, "tenths", 0, { 0.1 }),
      row(format, "small terms after a large one", 0, { 5.9e-8 }, { 1 }),
      row(format, "large terms that cancel", 0.5, { 3.9 }, { 1e8 }, { -1e8 }),
      row(format, "terms that nearly cancel", -7, { 1000.1, -1000, 0.3 }),
      row(format, "tiny terms", 0, { -1e-30, -3e-31 }),
      row(format, "terms of many sizes", 1, randoms(format, BLOCK, -20, 20), randoms(format, BLOCK, -60, 30)),
    },
    not_finite(format),
  }
  batches[3] = format.name == "float" and near_overflow(format) or nil
  return batches
end

-- For sums that are rounded once.
function sum_rows.exact(format)
  local half, tiny, most = 2.0 ^ -format.digits, 2.0 ^ format.least, greatest(format)
  local normal, last_half = tiny * 2.0 ^ (format.digits - 1), 2.0 ^ (format.limit - 1 - format.digits)
  local noise = cancelling(randoms(format, BLOCK // 2, -40, 40))
  noise[BLOCK] = 0
  -- In the first and last blocks, only these terms.
  local function amid_noise(name, old, first, last)
    local made = row(format, name, old, { 0 }, first, last)
    made.blocks[2] = noise
    return made
  end
  local wide = {}
  for i, range in ipairs({
    { -3, 3 },
    { -30, 30 },
    { format.least, format.limit - 30 },
    { format.least, format.least + 40 },
  }) do
    local function terms(count)
      return randoms(format, count, range[1], range[2])
    end
    wide[i] = row(
      format,
      ("terms from 2^%d to 2^%d"):format(range[1], range[2]),
      terms(1)[1],
      terms(BLOCK),
      terms(BLOCK),
      terms(BLOCK)
    )
  end
  local extreme = near_overflow(format)
  table.insert(extreme, amid_noise("a tie with infinity", most, { last_half }))
  table.insert(extreme, amid_noise("just under a tie with infinity", most, { last_half }, { -tiny }))
  return {
    {
      row(format, "tenths", 0.3, { 0.1 }),
      row(format, "ones", 2.0 ^ format.digits, { 1 }),
      wide[1],
      wide[2],
    },
    {
      amid_noise("a tie that rounds down", 1, { half }),
      amid_noise("a tie that rounds up", -1, { -2 * half }, { -half }),
      amid_noise("just over a tie", 1, { half }, { tiny }),
      amid_noise("just under a tie", 1 + 2 * half, { half }, { -tiny }),
      amid_noise("a tie that the old value breaks", tiny, { 1 }, { half }),
      amid_noise("just under a power of two", 1, { -half / 2 }, { -tiny }),
      amid_noise("all that is left of the greatest terms", -most, { 3 * tiny }, { most }),
      amid_noise("terms that cancel", 0.3),
      amid_noise("terms that cancel the old value", -3, { 1 }, { 2 }),
      amid_noise("a subnormal difference", normal, { -normal - 5 * tiny }),
      row(format, "subnormals", tiny, { 3 * tiny, -tiny, 1001 * tiny }),
      wide[3],
      wide[4],
    },
    extreme,
    not_finite(format),
  }
end

return sum_rows
