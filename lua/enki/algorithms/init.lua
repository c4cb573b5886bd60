--- The built-in algorithms, by the name of their method.
local extreme = require("enki.algorithms.extreme")
local groups = require("enki.algorithms.groups")
local index = require("enki.algorithms.index")
local reduce = require("enki.algorithms.reduce")
local sort = require("enki.algorithms.sort")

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
  top = require("enki.algorithms.top"),
  quantile = require("enki.algorithms.quantile"),
  unique = groups.unique,
  group = groups.group,
  scan = require("enki.algorithms.scan"),
  sort = sort.sort,
  argsort = sort.argsort,
}
