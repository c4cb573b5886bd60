local enki = require("enki")
local properties = require("spec.numpy.properties")

local NUMBERS = properties.NUMBERS
local KEYS, VALUES = { "int", "uint", "int64_t", "uint64_t" }, { "int", "uint", "int64_t", "float", "double" }

describe("as in NumPy,", function()
  properties.check(5, function(property)
    property("range", {
      numpy = "return np.arange(given(n), dtype=np.int32)",
      enki = function(length)
        return enki.GpuVec.range(length)
      end,
    })
    property("random fills its range evenly", {
      types = { { "float", "double", table.unpack(properties.INTEGERS, 1, 6) } },
      float64 = false,
      numpy = [=[
        low, high = (0, 1) if is_float(T) else (np.iinfo(T).min, np.iinfo(T).max + 1)
        given(np.zeros(0, T), n, between(0, 2**40), low, high)
        return Near([n / 8] * 8, 6 * (n / 8) ** 0.5 + 2), True
      ]=],
      enki = function(like, length, seed, low, high)
        local values, counts =
          enki.GpuVec.random(like:type(), length, seed), { 0., 0., 0., 0., 0., 0., 0., 0. }
        for _, x in ipairs(values:to_table()) do
          local eighth = math.floor((x - low) / (high - low) * 8) + 1
          counts[eighth] = counts[eighth] + 1
        end
        return counts, values:to_bytes() == enki.GpuVec.random(like:type(), length, seed):to_bytes()
      end,
    })

    property("resize cuts, or adds zeros, and a view follows", {
      types = { NUMBERS },
      float64 = false,
      numpy = [=[
        v, kept, length = given(data(T), between(0, n), n + pick(0, 1, 5000))
        grown = np.append(v[:kept], np.zeros(length - kept, T))
        grown[: kept // 2] = 1
        return grown, grown[:kept]
      ]=],
      enki = function(v, kept, length)
        local grown = v:clone():resize(kept)
        local view = grown:slice(1, kept)
        grown:resize(length):slice(1, kept // 2):fill(1)
        return grown, view
      end,
    })
    property("append takes a vec, a table, bytes, and the vec itself", {
      types = { NUMBERS },
      float64 = false,
      numpy = [=[
        parts = given(*(data(T, length=length) for length in (n, pick(0, 1, n), between(0, 99), between(0, 99))))
        return np.tile(np.concatenate(parts), 2)
      ]=],
      enki = function(a, b, c, d)
        local all = a:clone():append(b):append(c:to_table()):append(d:to_bytes())
        return all:append(all)
      end,
    })

    local double_items, offer = enki.kernel([=[
      kernel void double_items(inout int x) { x *= 2; }
      kernel void offer(in int x, append int found, atomic uint refused) { if (!found.try_push(x)) refused.inc(); }
    ]=])
    property("a queue keeps its items through reserve, and takes inout and try_push", {
      numpy = [=[
        v, room = given(data(np.int32), pick(0, n // 3, n + 5))
        return np.append(v + v, np.full(min(room, n), 7, np.int32)), max(n - room, 0)
      ]=],
      enki = function(v, room)
        local queue, refused = enki.GpuQueue.new("int", #v):write(v), enki.GpuAtomic.new("uint")
        queue:reserve(#v + room)
        double_items(queue)
        -- The queue may have more room than was asked for.
        local spare = queue:capacity() - #v - room
        offer(enki.GpuVec.new("int", #v + spare):fill(7), queue, refused)
        return queue:to_vec():resize(#queue - spare), refused:get()
      end,
    })

    property("a map from keys and values, after reserve and set", {
      types = { KEYS, VALUES },
      float64 = false,
      numpy = [=[
        keys = data(T)
        keys, values, key, value = given(keys, data(U), number(T, pick(keys, ())), number(U))
        keys, values = np.append(keys, T(key))[::-1], np.append(values, U(value))[::-1]
        distinct, latest = np.unique(keys, return_index=True)
        return distinct, values[latest]
      ]=],
      enki = function(keys, values, key, value)
        local map = enki.GpuAtomicMap.from(keys, values)
        map:reserve(2 * #keys + 1)
        map:set(key, value)
        keys, values = map:keys(), map:values()
        return keys:sort(values), values
      end,
    })
    property("a join", {
      types = { KEYS },
      numpy = [=[
        keys = trial.random.permutation(np.unique(data(T)))
        places = indices(np.int32, len(keys) + (n == 0))
        keys, prices, wanted = given(keys, data(np.float32, length=len(keys)), keys[places])
        return prices[places]
      ]=],
      enki = function(keys, prices, wanted)
        local source =
          "kernel void join(in KEY key, in float prices[KEY], out float price) { price = prices[key]; }"
        local joined = enki.GpuVec.new("float", #wanted)
        enki.kernel(source, { define = { KEY = keys:type() } })(
          wanted,
          enki.GpuAtomicMap.from(keys, prices),
          joined
        )
        return joined
      end,
    })
  end)
end)
