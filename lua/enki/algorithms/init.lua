--- The built-in algorithms, by the name of their method.
local extreme = require("enki.algorithms.extreme")
local index = require("enki.algorithms.index")
local reduce = require("enki.algorithms.reduce")

return {
  sum = reduce.sum,
  mean = reduce.mean,
  std = reduce.std,
  count = reduce.count,
  min = extreme.min,
  max = extreme.max,
  argmin = extreme.argmin,
  argmax = extreme.argmax,
  histogram = require("enki.algorithms.histogram").histogram,
  bincount = index.bincount,
  take = index.take,
  scan = require("enki.algorithms.scan"),
  sort = require("enki.algorithms.sort"),
}
