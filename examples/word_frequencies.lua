--- Counts the words of a text file, and lists them with the most frequent first.
---   word_frequencies.lua [FILE]
--- Without FILE it reads itself. A word is a run of the letters A to Z, in either case, so the counts are those of
---   grep -o '[A-Za-z]\+' FILE | tr A-Z a-z | sort | uniq -c
local enki = require("enki")
local input = dofile(arg[0]:gsub("[^/\\]*$", "", 1) .. "lib/input.lua")

local find_words, elect, count = enki.kernel([=[
  // In lower case, or 0 for anything else.
  uint letter(in uint8_t text[], int at) {
    uint lower = at >= 0 && at < text.length() ? uint(text[at]) | 32u : 0u;
    return lower >= 97u && lower <= 122u ? lower : 0u;
  }

  uint hash(in uint8_t text[], int at) {
    uint mixed = 2166136261u;
    for (; letter(text, at) != 0u; at++) mixed = (mixed ^ letter(text, at)) * 16777619u;
    return mixed;
  }

  kernel void find_words(in uint8_t text[], append int starts) {
    if (letter(text, space.x) != 0u && letter(text, space.x - 1) == 0u) starts.push(space.x);
  }

  // The earliest word with each hash stands for it.
  kernel void elect(in int start, in uint8_t text[], atomic int earliest[uint]) {
    earliest[hash(text, start)].fetch_min(start);
  }

  // A word that only shares its hash with that one waits for the next round.
  kernel void count(in int start, in uint8_t text[], in int earliest[uint], atomic uint counts[int], append int others) {
    int first = earliest[hash(text, start)], i = 0;
    while (letter(text, start + i) != 0u && letter(text, start + i) == letter(text, first + i)) i++;
    if (letter(text, start + i) == letter(text, first + i)) counts[first].fetch_add(1);
    else others.push(start);
  }
]=])

local totals = {}
for chunk in input.text(arg[1] or arg[0]) do
  local text, starts = enki.GpuVec.from_bytes("uint8_t", chunk), enki.GpuQueue.new("int", #chunk // 2 + 1)
  find_words:run(#text, text, starts)
  while #starts > 0 do
    local earliest <close> = enki.GpuAtomicMap.new("uint", "int", #starts, #text)
    elect(starts, text, earliest)
    local counts <close> = enki.GpuAtomicMap.new("int", "uint", #earliest)
    local others = enki.GpuQueue.new("int", #starts)
    count(starts, text, earliest, counts, others)
    for first, times in pairs(counts:to_table()) do
      local word = chunk:match("^[A-Za-z]+", first + 1):lower()
      totals[word] = (totals[word] or 0) + times
    end
    starts = others
  end
end

local words = {}
for word in pairs(totals) do
  words[#words + 1] = word
end
table.sort(words, function(a, b)
  return totals[a] > totals[b] or totals[a] == totals[b] and a < b
end)
for _, word in ipairs(words) do
  print(("%7d %s"):format(totals[word], word))
end
