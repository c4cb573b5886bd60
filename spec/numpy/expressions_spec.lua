local enki = require("enki")
local properties = require("spec.numpy.properties")

local FLOATS, INTEGERS, NUMBERS = properties.FLOATS, properties.INTEGERS, properties.NUMBERS
local FLOAT, WORDS = { "float" }, { "int", "uint", "int64_t", "uint64_t", "float", "double" }

describe("as in NumPy,", function()
  properties.check(2, function(property)
    property("count and filter, with a number by name", {
      types = { NUMBERS },
      queues = true,
      numpy = [=[
        v = data(T)
        v, limit = given(v, number(T, v))
        return int((v >= T(limit)).sum()), v[v >= T(limit)]
      ]=],
      enki = function(v, limit)
        return v:count("x >= limit", { limit = limit }), v:filter("x >= limit", { limit = limit })
      end,
    })
    property("count, with a number in the text", {
      types = { NUMBERS },
      numpy = [=[
        v = data(T)
        v, limit = given(v, number(T, v))
        return int((v < T(limit)).sum())
      ]=],
      enki = function(v, limit)
        return v:count((math.type(limit) == "float" and "x < %.17e" or "x < %d"):format(limit))
      end,
    })
    property("filter, by another vec", {
      types = { NUMBERS, NUMBERS },
      queues = true,
      numpy = [=[
        lon = data(U)
        lat, lon, west = given(data(T, ANY_BITS), lon, number(U, lon))
        return lat[lon > U(west)]
      ]=],
      enki = function(lat, lon, west)
        return lat:filter("lon > west", { lon = lon, west = west })
      end,
    })
    property("filter of vectors, by a vec of bools", {
      types = { NUMBERS },
      numpy = "v, keep = given(vectors(T, 3), data(np.bool_)); return v[keep]",
      enki = function(v, keep)
        return v:filter("keep", { keep = keep })
      end,
    })
    property("map, with a vec and a number by name", {
      types = { INTEGERS },
      queues = true,
      numpy = "v, y, gain = given(data(T), data(T), between(0, 100)); return v * T(gain) + y",
      enki = function(v, y, gain)
        return v:map("x * gain + y", { gain = gain, y = y })
      end,
    })
    property("map to a wider type", {
      types = { { "int8_t", "uint8_t", "int16_t", "uint16_t", "int", "uint" } },
      numpy = "v = given(data(T)).astype(np.int64); return v * v",
      enki = function(v)
        return v:map("x * x", "int64_t")
      end,
    })
    property("map to a type, with names", {
      types = { FLOATS },
      numpy = "v, low = given(data(T), number(T)); return (v > T(low)).astype(np.uint8)",
      enki = function(v, low)
        return v:map("x > low ? 1 : 0", "uint8_t", { low = low })
      end,
    })
    property("enki.map infers its type", {
      types = { WORDS },
      numpy = "a, b = given(data(T, UNBOUNDED), data(T, UNBOUNDED)); return np.where(a < b, a - b, a * b), a == b",
      enki = function(a, b)
        return enki.map("a < b ? a - b : a * b", { a = a, b = b }), enki.map("a == b", { a = a, b = b })
      end,
    })
    property("enki.map takes a type", {
      types = { INTEGERS },
      numpy = "return given(data(T)).astype(np.float32)",
      enki = function(v)
        return enki.map("v", { v = v }, "float")
      end,
    })
    property("enki.map, with a vector by name", {
      types = { FLOAT },
      numpy = [=[
        points, axis = given(vectors(T, 3, FINITE), [number(T) for _ in range(3)])
        terms = doubles(points) * axis
        return Near(terms.sum(axis=1).astype(T), 1e-6 * np.abs(terms).sum(axis=1))
      ]=],
      enki = function(points, axis)
        return enki.map("dot(point, axis)", { point = points, axis = axis })
      end,
    })
    property("a name of another length is an error", {
      types = { FLOAT },
      numpy = "given(data(T), data(T, length=n + 1)); raise Raises('argument')",
      enki = function(v, y)
        return v:filter("x > y", { y = y })
      end,
    })
    property("an unknown name is an error", {
      types = { FLOAT },
      numpy = "given(data(T)); raise Raises('argument')",
      enki = function(v)
        return v:map("x + gian", { gain = 2 })
      end,
    })

    property("map, filter, map and sum", {
      types = { WORDS },
      numpy = [=[
        v, limit = given(data(T, UNBOUNDED), between(0, 9))
        v = v * T(3)
        return total(v[v > T(limit)] - T(1))
      ]=],
      enki = function(v, limit)
        return v:map("x * 3"):filter("x > limit", { limit = limit }):map("x - 1"):sum()
      end,
    })
    property("two filters, then their length, max and mean", {
      types = { NUMBERS },
      numpy = [=[
        v = given(data(T, FINITE))
        v = v[(v > 0) & (v != 2)]
        return len(v), extreme("max", v), mean(v)
      ]=],
      enki = function(v)
        local function kept()
          return v:filter("x > 0"):filter("x != 2")
        end
        return #kept(), kept():max(), kept():mean()
      end,
    })
    property("the argmin of a filter is a place in the filter", {
      types = { NUMBERS },
      numpy = "v = given(data(T)); return place_of_extreme('min', v[v > 1])",
      enki = function(v)
        return v:filter("x > 1"):argmin()
      end,
    })
    property("what a filter drops is not computed with", {
      types = { INTEGERS },
      numpy = "v = given(data(T)); shares = T(100) // v[v != 0]; return total(shares), shares",
      enki = function(v)
        return (100 // v:filter("x != 0")):sum(), 100 // v:filter("x != 0")
      end,
    })
    property("filters of one length combine, whatever they keep", {
      types = { NUMBERS },
      numpy = [=[
        keep = data(np.bool_)
        v, here, there = given(data(T, UNBOUNDED), keep, np.roll(keep, 1))
        return v[here] - v[there]
      ]=],
      enki = function(v, here, there)
        return v:filter("keep", { keep = here }) - v:filter("keep", { keep = there })
      end,
    })
    property("operators, then a filter and a histogram", {
      types = { NUMBERS },
      numpy = [=[
        a, b = given(data(T, UNBOUNDED), data(T, UNBOUNDED))
        return histogram((a * b)[a > b], 16, -20, 108)
      ]=],
      enki = function(a, b)
        return (a * b):filter("a > b", { a = a, b = b }):histogram(16, -20, 108)
      end,
    })
    property("(v - v:mean()) / v:std()", {
      types = { NUMBERS },
      numpy = [=[
        v = given(np.append(data(T, FINITE), np.array([0, 100], T)))
        dtype, exact = T if is_float(T) else np.float64, doubles(v)
        scores = (exact - exact.mean()) / exact.std()
        slack = max(20 * precision(v), 2 * np.finfo(dtype).eps) * (1 + np.abs(scores)) * (1 + np.abs(exact).mean() / exact.std())
        return Near(scores.astype(dtype), slack)
      ]=],
      enki = function(v)
        return (v - v:mean()) / v:std()
      end,
    })
    property("a chain of 300 steps", {
      types = { { "int", "uint", "uint64_t" } },
      numpy = [=[
        v = total = given(data(T))
        for step in range(1, 101):
          total = (total * T(3) + T(step)) ^ v
        return total
      ]=],
      enki = function(v)
        local total = v
        for step = 1, 100 do
          total = total * 3 + step ~ v
        end
        return total
      end,
    })
    property("a chain that uses each step twice", {
      types = { FLOAT },
      numpy = [=[
        v = given(data(T, UNBOUNDED))
        for _ in range(40):
          v = v + v * T(0.25)
        return v
      ]=],
      enki = function(v)
        for _ = 1, 40 do
          v = v + v * 0.25
        end
        return v
      end,
    })
  end)
end)
