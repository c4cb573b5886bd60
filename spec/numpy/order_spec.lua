local properties = require("spec.numpy.properties")

local OFTEN_FLOATS, INTEGERS, NUMBERS = properties.OFTEN_FLOATS, properties.INTEGERS, properties.NUMBERS

describe("as in NumPy,", function()
  properties.check(4, function(property)
    property("sort", {
      types = { OFTEN_FLOATS },
      queues = true,
      in_place = true,
      float64 = false,
      numpy = "v, descending = given(data(T, ANY_BITS), pick(False, True)); return v[order(v, descending)]",
      enki = function(v, descending)
        v:sort(descending and { descending = true } or nil)
        return v
      end,
    })
    property("argsort", {
      types = { OFTEN_FLOATS },
      queues = true,
      float64 = false,
      numpy = "return order(*given(data(T, ANY_BITS), pick(False, True)))",
      enki = function(v, descending)
        return v:argsort({ descending = descending })
      end,
    })
    property("top", {
      types = { OFTEN_FLOATS },
      queues = true,
      float64 = false,
      numpy = [=[
        v, k = given(data(T, ANY_BITS), pick(0, 1, 10, 10, 300, n // 2, n + 3))
        return v[order(v, True)[:k]], order(v, True)[:k]
      ]=],
      enki = function(v, k)
        return v:top(k)
      end,
    })
    property("sort moves every vec given", {
      types = { NUMBERS, NUMBERS, NUMBERS },
      queues = true,
      in_place = true,
      float64 = false,
      numpy = [=[
        keys, a, b, descending = given(data(T, ANY_BITS), data(U, ANY_BITS), vectors(V, 3), pick(False, True))
        return tuple(each[order(keys, descending)] for each in (keys, a, b))
      ]=],
      enki = function(keys, a, b, descending)
        keys:sort(a, b, { descending = descending })
        return keys, a, b
      end,
    })
    property("sort of a pending vec leaves its inputs alone", {
      types = { { "int" } },
      numpy = "return np.sort(-given(data(T)))",
      enki = function(v)
        return (-v):sort()
      end,
    })

    local function take(v, indices)
      return v:take(indices)
    end
    property("take", {
      types = { NUMBERS, INTEGERS },
      queues = true,
      numpy = [=[
        v = data(T, ANY_BITS, pick(1, 100, n + 1))
        v, places = given(v, indices(U, len(v)))
        return v[places]
      ]=],
      enki = take,
      float64 = false,
    })
    property("take of vectors", {
      types = { NUMBERS },
      numpy = "v, places = given(vectors(T, 3), indices(np.int32, n + (n == 0), 2 * n)); return v[places]",
      enki = take,
      float64 = false,
    })
    property("take past either end is an error", {
      types = { INTEGERS },
      numpy = [=[
        stray = pick(100, np.iinfo(T).max, -1 if np.iinfo(T).min else 101, 2**32 if T in (np.int64, np.uint64) else 100)
        given(data(np.float32, length=100), np.insert(indices(T, 100), between(0, n), T(stray)))
        raise Raises("bounds")
      ]=],
      enki = take,
    })
  end)
end)
