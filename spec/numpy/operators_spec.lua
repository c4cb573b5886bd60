local enki = require("enki")
local properties = require("spec.numpy.properties")

local FLOATS, INTEGERS, NUMBERS = properties.FLOATS, properties.INTEGERS, properties.NUMBERS
local BOOL, FLOAT, DOUBLE = { "bool" }, { "float" }, { "double" }

local function function_of(parameters, formula)
  return assert(load(("return function(%s) return %s end"):format(parameters, formula)))()
end

-- Python for a right operand that says something about the operator, from any values `%s`.
local DIVISOR, COUNT = "without_zeros(%s)", "shift_counts(%s)"
local RIGHT_OPERANDS = { ["//"] = DIVISOR, ["%"] = DIVISOR, ["<<"] = COUNT, [">>"] = COUNT }

describe("as in NumPy,", function()
  properties.check(1, function(property)
    -- `left` and `right` are Python.
    local function binary(operator, title, types, left, right)
      property((title:gsub(" op ", { [" op "] = " " .. operator .. " " })), {
        types = types,
        numpy = ("a, b = given(%s, %s); return operated(a, %q, b)"):format(
          left,
          (RIGHT_OPERANDS[operator] or "%s"):gsub("%%s", { ["%s"] = right }),
          operator
        ),
        enki = function_of("a, b", "a " .. operator .. " b"),
      })
    end

    for operator in ("+ - * / // % ^"):gmatch("%S+") do
      binary(operator, "vec op vec", { NUMBERS, NUMBERS }, "data(T)", "data(U)")
      binary(operator, "vec op vec of one type", { FLOATS }, "data(T)", "data(T)")
      binary(operator, "vec op number", { NUMBERS }, "data(T)", "pick(number(T), 2, 7)")
      binary(operator, "number op vec", { NUMBERS }, "number(T)", "data(T)")
    end
    for operator in ("// %"):gmatch("%S+") do
      binary(operator, "vec op vec of integers", { INTEGERS }, "data(T)", "data(T)")
    end
    for operator in ("& | ~ << >>"):gmatch("%S+") do
      binary(operator, "vec op vec", { INTEGERS, INTEGERS }, "data(T)", "data(U)")
      binary(operator, "vec op number", { INTEGERS }, "data(T)", "number(T)")
    end
    binary("<<", "number op vec", { INTEGERS }, "number(T)", "data(T)")
    binary("*", "vec op Lua float", { INTEGERS }, "data(T)", "pick(0.1, -2.0, 1e30)")
    binary("+", "vec op inexact number", { FLOAT }, "data(T)", "pick(0.1, 2**24 + 1, np.inf, np.nan)")
    binary(
      "-",
      "vec op integer that may not fit",
      { INTEGERS },
      "data(T)",
      "pick(-1, 128, 256, 2**15, 2**31, 2**40)"
    )
    binary("^", "vec op small power", { FLOATS }, "data(T)", "pick(0, 1, 2, 3, -1, -2, 0.5, 1.5, -0.5)")
    binary(
      "^",
      "vec op vec of small powers",
      { FLOATS },
      "data(T, UNBOUNDED)",
      "(np.arange(n) % 33 / 4 - 4).astype(T)"
    )
    binary("&", "vec op vec of floats", { INTEGERS, FLOATS }, "data(T)", "data(U)")
    for operator in ("& | ~"):gmatch("%S+") do
      binary(operator, "bools op bools", { BOOL }, "data(T)", "data(T)")
    end
    binary("*", "bools op vec", { BOOL, NUMBERS }, "data(T)", "data(U)")
    binary("+", "bools op number", { BOOL }, "data(T)", "between(-9, 9)")

    binary("-", "vectors op vectors", { NUMBERS, NUMBERS }, "vectors(T, 3)", "vectors(U, 3)")
    binary("/", "vectors op vec", { FLOATS }, "vectors(T, 2)", "data(T)")
    binary("%", "vectors op number", { NUMBERS }, "vectors(T, 4)", "number(T)")
    binary("*", "vectors op table", { NUMBERS }, "vectors(T, 3)", "[number(T) for _ in range(3)]")
    binary(">>", "vectors op vectors", { INTEGERS }, "vectors(T, 2)", "vectors(T, 2)")

    property("-vec", {
      types = { NUMBERS },
      numpy = "return -given(data(T))",
      enki = function_of("v", "-v"),
    })
    for _, types in ipairs({ INTEGERS, BOOL }) do
      property("~vec", { types = { types }, numpy = "return ~given(data(T))", enki = function_of("v", "~v") })
    end

    property("an integer division by zero is an error", {
      types = { INTEGERS },
      numpy = "a, b = given(data(T), data(T)); return operate(a, '//', b), operate(a, '%', b)",
      enki = function(a, b)
        return (a // b):clone(), a % b
      end,
    })
    property("unequal lengths are an error", {
      types = { NUMBERS },
      numpy = "given(data(T), data(T, length=n + pick(1, 2, 1000))); raise Raises('argument')",
      enki = function_of("a, b", "a + b"),
    })

    property("v.x and v.z are components", {
      types = { NUMBERS },
      numpy = "v = given(vectors(T, 3)); return v[:, 0], v[:, 2]",
      enki = function_of("v", "v.x, v.z"),
    })
    local Particle = enki.struct("struct Particle { vec3 pos; uint8_t kind; int64_t id; float mass; };")
    property("v.mass is a field", {
      numpy = [=[
        fields = [("pos", "f4", 3), ("kind", "u1"), ("id", "i8"), ("mass", "f4")]
        v = np.zeros(n, np.dtype(fields, align=True))
        v["pos"], v["kind"], v["id"] = vectors(np.float32, 3, FINITE), data(np.uint8), data(np.int64)
        v["mass"] = data(np.float32, FINITE)
        given(v.view(np.uint64))
        return v["pos"], v["id"], v["pos"][:, 1] * v["mass"] + v["kind"]
      ]=],
      enki = function(words)
        local v = words:view(Particle)
        return v.pos, v.id, v.pos.y * v.mass + v.kind
      end,
    })

    for _, types in ipairs({ FLOAT, DOUBLE }) do
      property("a * b + c rounds twice", {
        types = { types },
        numpy = "a, b, c = given(*(data(T, UNBOUNDED) for _ in range(3))); return a * b + c",
        enki = function_of("a, b, c", "a * b + c"),
      })
    end

    -- Returns a formula in a, b and c, in Lua and in Python.
    local function random_formula(operators, depth)
      if depth == 0 then
        local name = ({ "a", "b", "c" })[math.random(3)]
        return name, name
      end
      local operator = operators[math.random(#operators)]
      local lua, numpy = random_formula(operators, depth - 1)
      local right, right_numpy = random_formula(operators, math.random(0, depth - 1))
      if math.random(4) == 1 then
        right = math.random(9)
        right_numpy = right
      elseif RIGHT_OPERANDS[operator] == DIVISOR then
        right, right_numpy = ("(%s | 1)"):format(right), ("operate(%s, '|', 1)"):format(right_numpy)
      end
      local sign = math.random(6) == 1 and "-" or ""
      return ("%s(%s %s %s)"):format(sign, lua, operator, right),
        ("%soperate(%s, %q, %s)"):format(sign, numpy, operator, right_numpy)
    end

    -- A uint64_t beside a signed integer makes a double, which has no bits to work on.
    local MIXABLE = { table.unpack(INTEGERS, 1, #INTEGERS - 1) }
    for turn = 1, 6 * properties.WIDTH do
      local types = turn % 2 == 0 and MIXABLE or NUMBERS
      local lua, numpy = random_formula(
        types == NUMBERS and { "+", "-", "*", "/" } or { "+", "-", "*", "//", "%", "&", "|", "~", "<<", ">>" },
        4
      )
      property(lua, {
        types = { types, types, types },
        is_random = true,
        numpy = "a, b, c = given(*(data(each, UNBOUNDED) for each in (T, U, V))); return " .. numpy,
        enki = function_of("a, b, c", lua),
      })
    end
  end)
end)
