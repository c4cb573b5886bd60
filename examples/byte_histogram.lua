--- The byte histogram and the entropy of a file of any size.
---   byte_histogram.lua [FILE]
--- Without FILE it reads itself.
local enki = require("enki")
local input = dofile(arg[0]:gsub("[^/\\]*$", "", 1) .. "lib/input.lua")

local count_bytes = enki.kernel([=[
  kernel void count_bytes(in uint8_t byte, atomic uint64_t counts[]) {
    counts[byte].fetch_add(1);
  }
]=])

-- The device counts one chunk while Lua reads the next. The wait keeps chunks from piling up on a slow device.
local counts, total = enki.GpuAtomicVec.new("uint64_t", 256), 0
for chunk in input.chunks(arg[1] or arg[0]) do
  enki.wait()
  local bytes <close> = enki.GpuVec.from_bytes("uint8_t", chunk)
  count_bytes(bytes, counts)
  total = total + #chunk
end

local histogram, entropy = counts:to_table(), 0
local most = math.max(table.unpack(histogram))
for byte = 0, 255 do
  local count = histogram[byte + 1]
  if count > 0 then
    local shown = byte > 32 and byte < 127 and string.char(byte) or " "
    print(("0x%02x %s %12d %s"):format(byte, shown, count, ("#"):rep(math.ceil(50 * count / most))))
    entropy = entropy + count / total * math.log(total / count, 2)
  end
end
print(("%d bytes, entropy %.6f bits a byte"):format(total, entropy))
