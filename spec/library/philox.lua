-- Philox4x32-10 in plain Lua, and what enki makes of its words.
local philox = {}

function philox.block(a, b, c, d, seed)
  for turn = 0, 9 do
    local first, second = a * 0xD2511F53, c * 0xCD9E8D57
    a = (second >> 32 ~ b ~ seed + turn * 0x9E3779B9) & 0xffffffff
    c = (first >> 32 ~ d ~ (seed >> 32) + turn * 0xBB67AE85) & 0xffffffff
    b, d = second & 0xffffffff, first & 0xffffffff
  end
  return { a, b, c, d }
end

function philox.word(seed, stream, position)
  local block = position >> 2
  return philox.block(block & 0xffffffff, block >> 32, stream & 0xffffffff, stream >> 32, seed)[position % 4 + 1]
end

function philox.long_word(seed, stream, position)
  return philox.word(seed, stream, 2 * position) | philox.word(seed, stream, 2 * position + 1) << 32
end

function philox.float(...)
  return (philox.word(...) >> 8) / 2 ^ 24
end

function philox.double(...)
  return (philox.long_word(...) >> 11) / 2 ^ 53
end

return philox
