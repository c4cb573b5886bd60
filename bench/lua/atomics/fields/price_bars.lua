--- Turns trades, in order of time, into a bar for each minute and symbol. A few symbols have most of the trades.
local compile = require("bench.lua.compile")
local device_data = require("bench.lua.device_data")
local enki = require("enki")

local SYMBOLS, TRADES_A_MINUTE = 500, 1 << 17
local NO_LOW = 0xffffffff

local ADD_TRADE = [=[
  kernel void add_trade(uniform int symbols, in int second, in int symbol, in uint price, in uint shares,
                        atomic Bar bars[]) {
    int at = second / 60 * symbols + symbol;
    bars[at].low.fetch_min(price);
    bars[at].high.fetch_max(price);
    bars[at].volume.fetch_add(shares);
    bars[at].trades.inc();
  }
]=]

local SECOND = ("i * 60u / %du"):format(TRADES_A_MINUTE)
local SYMBOL = ("bin_of(word_at(i, 2), %du)"):format(SYMBOLS)
local PRICE, SHARES = "10000u + (side_word_at(i) >> 20)", "side_word_at(i) % 1000u + 1u"

---@param job Job
---@return integer
local function bar_count(job)
  return job.elements // TRADES_A_MINUTE * SYMBOLS
end

---@type AtomicWork
return {
  trial = function(job)
    local Bar = enki.struct("struct Bar { uint low; uint high; uint volume; uint trades; };")
    local add_trade = compile(job, ADD_TRADE, { use = { Bar } })
    local seconds, symbols =
      device_data.generate(job, "int", SECOND), device_data.generate(job, "int", SYMBOL)
    local prices, shares = device_data.generate(job, "uint", PRICE), device_data.generate(job, "uint", SHARES)
    local bars = device_data.accumulator(enki.GpuAtomicVec, Bar, bar_count(job))
    return {
      reset = function()
        bars:fill({ low = NO_LOW, high = 0, volume = 0, trades = 0 })
      end,
      run = function()
        add_trade:run(#prices, SYMBOLS, seconds, symbols, prices, shares, bars)
      end,
      result = function()
        return { device_data.ordered_digest(bars) }
      end,
    }
  end,
  -- These words start at zero, so a low is kept as the greatest complement.
  oracle = function(job)
    local updates = [=[
      uint at = 4u * (i / %du * %du + %s), price = %s;
      sums[at].fetch_max(~price);
      sums[at + 1u].fetch_max(price);
      sums[at + 2u].fetch_add(%s);
      sums[at + 3u].inc();
    ]=]
    updates = updates:format(TRADES_A_MINUTE, SYMBOLS, SYMBOL, PRICE, SHARES)
    local words = device_data.exact_sums(job, "uint", 4 * bar_count(job), updates)
    local term = "uint64_t(i % 4u == 0u ? ~words[i] : words[i]) * position_weight(i)"
    return { (device_data.tally(#words, term, "in uint words[]", words)) }
  end,
}
