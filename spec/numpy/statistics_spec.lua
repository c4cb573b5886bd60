local properties = require("spec.numpy.properties")

local OFTEN_FLOATS, INTEGERS, NUMBERS = properties.OFTEN_FLOATS, properties.INTEGERS, properties.NUMBERS

local function method(name)
  return function(v, ...)
    return v[name](v, ...)
  end
end

describe("as in NumPy,", function()
  properties.check(3, function(property)
    property("sum", {
      types = { OFTEN_FLOATS },
      queues = true,
      numpy = "return total(given(data(T, UNBOUNDED)))",
      enki = method("sum"),
      float64 = false,
    })
    property("sum counts bools", { numpy = "return total(given(data(np.bool_)))", enki = method("sum") })
    property("mean", {
      types = { OFTEN_FLOATS },
      queues = true,
      numpy = "return mean(given(data(T, UNBOUNDED)))",
      enki = method("mean"),
      float64 = false,
    })
    property("std", {
      types = { OFTEN_FLOATS },
      queues = true,
      numpy = "return std(given(data(T, UNBOUNDED)), HAS_FLOAT64)",
      enki = method("std"),
    })
    for _, which in ipairs({ "min", "max" }) do
      property(which, {
        types = { OFTEN_FLOATS },
        queues = true,
        numpy = ("return extreme(%q, given(data(T, ANY_BITS)))"):format(which),
        enki = method(which),
        float64 = false,
      })
      property("arg" .. which, {
        types = { OFTEN_FLOATS },
        queues = true,
        numpy = ("return place_of_extreme(%q, given(data(T, ANY_BITS)))"):format(which),
        enki = method("arg" .. which),
        float64 = false,
      })
    end
    property("sum, mean, min and max of vectors", {
      types = { NUMBERS },
      queues = true,
      numpy = [=[
        v = given(vectors(T, 3, UNBOUNDED))
        return total(v), mean(v), extreme("min", v), extreme("max", v)
      ]=],
      enki = function(v)
        return v:sum(), v:mean(), v:min(), v:max()
      end,
    })

    property("quantile", {
      types = { OFTEN_FLOATS },
      queues = true,
      numpy = [=[
        v = data(T, FINITE)
        if is_float(T) and n > 0 and between(1, 5) == 1:
          v[between(0, n - 1)] = np.nan
        v, q = given(v, pick(0, 1, 0.5, trial.random.random(), [0.99, 0, 0.25, 0.5, 0.25, 1, 1 / 3]))
        require(n > 0)
        low, high = (np.abs(np.quantile(doubles(v), q, method=side)) for side in ("lower", "higher"))
        return Near(np.quantile(doubles(v), q).tolist(), 1e-9 * (low + high))
      ]=],
      enki = method("quantile"),
      float64 = false,
    })

    property("scan", {
      types = { OFTEN_FLOATS },
      queues = true,
      numpy = [=[
        v = given(data(T, UNBOUNDED))
        before = np.append(T(0), v)[:-1]
        if not is_float(T):
          return np.cumsum(before, dtype=v.dtype.kind + str(max(4, v.itemsize)))
        sums = np.cumsum(before, dtype=widest(v)).astype(widened(T))
        return Near(sums, 10 * precision(v) * np.cumsum(np.abs(doubles(before))))
      ]=],
      enki = method("scan"),
    })

    property("histogram over a range, and its edges", {
      types = { OFTEN_FLOATS },
      queues = true,
      numpy = [=[
        low, high = pick((0, 1), (-5, 5), (-0.7, 100.3), (0, 1000), (-3e9, 3e9))
        v, bins, low, high = given(data(T, ANY_BITS), pick(1, 10, 256, 5000), low, high)
        edges = Near(np.linspace(low, high, bins + 1).tolist(), precision(v) * high)
        return histogram(v, bins, low, high), edges
      ]=],
      enki = function(v, ...)
        local counts = v:histogram(...)
        local edges = counts:edges()
        for i, edge in ipairs(edges) do
          edges[i] = edge + 0.0
        end
        return counts, edges
      end,
      float64 = false,
    })
    -- Past 2^53, NumPy rounds the integers and enki does not.
    property("histogram over the data's range", {
      types = { { "float16_t", "float", "double", table.unpack(INTEGERS, 1, 6) } },
      queues = true,
      numpy = [=[
        v, bins = given(np.append(data(T, FINITE), np.array([0, 1], T)), pick(1, 7, 64))
        return histogram(v, bins, v.min(), v.max())
      ]=],
      enki = method("histogram"),
      float64 = false,
    })
    property("histogram with weights", {
      types = { NUMBERS, NUMBERS },
      queues = true,
      numpy = "return histogram(*given(data(T), pick(10, 3000), -5, 120, data(U, UNBOUNDED)))",
      enki = method("histogram"),
      float64 = function(_, weights)
        return weights == "double"
      end,
    })

    property("bincount", {
      types = { INTEGERS },
      queues = true,
      numpy = [=[
        bins = pick(1, 100, 70000)
        v, bins = given(indices(T, bins), bins)
        return np.bincount(v.astype(np.int64), minlength=bins).astype(np.uint32)
      ]=],
      enki = method("bincount"),
    })
    property("bincount with weights", {
      types = { INTEGERS, OFTEN_FLOATS },
      queues = true,
      numpy = [=[
        bins = pick(100, 70000)
        v, bins, weights = given(indices(T, bins), bins, data(U, UNBOUNDED))
        return totals(v.astype(np.int64), bins, weights)
      ]=],
      enki = method("bincount"),
    })
    property("bincount of a value past its bins is an error", {
      types = { INTEGERS },
      numpy = [=[
        stray = pick(100, np.iinfo(T).max, np.iinfo(T).min or 101, 2**32 if T in (np.int64, np.uint64) else 100)
        given(np.insert(indices(T, 100), between(0, n), T(stray)), 100)
        raise Raises("bounds")
      ]=],
      enki = method("bincount"),
    })

    property("unique", {
      types = { OFTEN_FLOATS },
      queues = true,
      numpy = [=[
        values, counts = np.unique(given(data(T, ANY_BITS)), return_counts=True)
        return Near(values), counts.astype(np.uint32)
      ]=],
      enki = method("unique"),
      float64 = false,
    })
    property("group", {
      types = { NUMBERS, OFTEN_FLOATS },
      queues = true,
      numpy = [=[
        keys, values = given(data(T, ANY_BITS), data(U, UNBOUNDED))
        distinct, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
        ordered, starts = values[order(places)], np.cumsum(counts) - counts
        means = np.add.reduceat(doubles(ordered), starts) / counts
        mean_type = widened(U) if is_float(U) else np.float64 if HAS_FLOAT64 else np.float32
        slack = precision(means.astype(mean_type)) * np.add.reduceat(np.abs(doubles(ordered)), starts) / counts
        return (
          Near(distinct),
          counts.astype(np.uint32),
          totals(places, len(distinct), values),
          Near(means.astype(mean_type), slack),
          Near(np.fmin.reduceat(ordered, starts)),
          Near(np.fmax.reduceat(ordered, starts)),
        )
      ]=],
      enki = function(keys, values)
        local groups = keys:group(values)
        return groups.keys, groups.count, groups.sum, groups.mean, groups.min, groups.max
      end,
      float64 = function(_, name)
        return name == "double"
      end,
    })
  end)
end)
