--- Counts the runs of 17 bases in short reads of a genome, in a map with 64-bit keys.
local compile = require("bench.lua.compile")
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local inputs = require("bench.lua.inputs")

local K, READ_LENGTH, READ_STARTS = 17, 128, 1 << 18

local COUNT_KMERS = [=[
  kernel void count_kmers(in uint8_t bases[], atomic uint counts[uint64_t]) {
    if (space.index % READ_LENGTH > READ_LENGTH - K) return;
    uint64_t kmer = 0;
    for (int j = 0; j < K; j++) kmer |= uint64_t(bases[space.index + j]) << 2 * j;
    counts[kmer].inc();
  }
]=]

-- Where base `i` of the reads lies in the genome, whose word `w` is `side_word_at(w)` and holds 16 bases.
local LOCUS = ("(scramble(i / %du) %% %du + i %% %du)"):format(READ_LENGTH, READ_STARTS, READ_LENGTH)

---@param expression string GLSL, of `LOCUS`.
---@return string
local function located(expression)
  return (expression:gsub("LOCUS", { LOCUS = LOCUS }))
end

---@type AtomicWork
return {
  trial = function(job)
    local count_kmers = compile(job, COUNT_KMERS, { define = { K = K, READ_LENGTH = READ_LENGTH } })
    local bases =
      device_data.generate(job, "uint8_t", located("side_word_at(LOCUS / 16u) >> LOCUS % 16u * 2u & 3u"))
    local counts = device_data.accumulator(enki.GpuAtomicMap, "uint64_t", "uint", 2 * READ_STARTS)
    return {
      reset = function()
        counts:clear()
      end,
      run = function()
        count_kmers:run(#bases, bases, counts)
      end,
      result = function()
        return inputs.keyed_result(counts:to_table())
      end,
    }
  end,
  -- Any 17 bases lie within two words of the genome.
  oracle = function(job)
    local bits = located(
      "((uint64_t(side_word_at(LOCUS / 16u + 1u)) << 32 | uint64_t(side_word_at(LOCUS / 16u))) >> LOCUS % 16u * 2u)"
    )
    local term = "i %% %du > %du ? uint64_t(0) : position_weight(uint(%s) ^ uint(%s >> 32) & 3u)"
    return { (device_data.tally_input(job, term:format(READ_LENGTH, READ_LENGTH - K, bits, bits))) }
  end,
}
