--- The built-in algorithms, by the name of their method.
local expression = require("enki.algorithms.expression")
local reduce = require("enki.algorithms.reduce")

return {
  sum = reduce.sum,
  min = reduce.min,
  max = reduce.max,
  argmin = reduce.argmin,
  argmax = reduce.argmax,
  histogram = require("enki.algorithms.histogram"),
  count = expression.count,
  filter = expression.filter,
  map = expression.map,
  scan = require("enki.algorithms.scan"),
  sort = require("enki.algorithms.sort"),
}
