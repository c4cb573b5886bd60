local checks = require("spec.support.checks")
local enki = require("enki")
local model = require("spec.numbers.model")
local support = require("spec.support")
local terms = require("spec.numbers.terms")

local TYPES, named = model.TYPES, model.named
local a, b, binary, constant, converted = terms.a, terms.b, terms.binary, terms.constant, terms.converted
local list, raises, vec = support.list, support.raises, enki.GpuVec.new

local function operators_of(left, right)
  local operators = {}
  for _, group in ipairs({
    model.ARITHMETIC,
    model.COMPARISONS,
    not (left.float or right.float) and model.INTEGER_ONLY or nil,
  }) do
    table.move(group, 1, #group, #operators + 1, operators)
  end
  return operators
end

local function needs_float64(left, right)
  return model.common_type(left, right) == named.double
end

-- One in every `stride` of all the operations: { operator, left type, right type }.
local function operations(stride)
  local chosen, count = {}, 0
  for _, left in ipairs(TYPES) do
    for _, right in ipairs(TYPES) do
      for _, operator in ipairs(operators_of(left, right)) do
        count = count + 1
        chosen[#chosen + 1] = count % stride == 0 and { operator, left, right } or nil
      end
    end
  end
  return chosen
end

-- `collect(add)` calls `add(term, with_float64)`. Makes a spec of the terms that need float64, and one of the rest.
local function it_holds(title, collect, b_is_uniform)
  local plain, wide = {}, {}
  collect(function(term, with_float64)
    table.insert(with_float64 and wide or plain, term)
  end)
  for _, group in ipairs({ { plain, "" }, { wide, ", in double #float64" } }) do
    if #group[1] > 0 then
      it(title .. group[2], function()
        terms.check(group[1], b_is_uniform)
      end)
    end
  end
end

describe("an operator gives the model's type and value", function()
  for _, left in ipairs(TYPES) do
    it_holds(("for %s with every type"):format(left.name), function(add)
      for _, right in ipairs(TYPES) do
        for _, operator in ipairs(operators_of(left, right)) do
          add(binary(operator, a(left), b(right)), needs_float64(left, right))
        end
      end
    end)
  end

  it_holds("with one operand", function(add)
    for _, type in ipairs(TYPES) do
      local all_ones = constant(type.float and type or named.int, type.float and -1.0 or -1)
      add(binary("*", a(type), all_ones, "-" .. a(type).text), type == named.double)
      add(converted(model.widened(type), a(type), "+" .. a(type).text), type == named.double)
      if not type.float then
        add(binary("^", a(type), all_ones, "~" .. a(type).text))
      end
    end
  end)

  it_holds("with a uniform operand", function(add)
    for _, operation in ipairs(operations(17)) do
      local operator, left, right = table.unpack(operation)
      add(binary(operator, a(left), b(right)), needs_float64(left, right))
    end
  end, true)

  it_holds("on vectors", function(add)
    local FUNCTIONS = {
      ["<"] = "lessThan",
      ["<="] = "lessThanEqual",
      [">"] = "greaterThan",
      [">="] = "greaterThanEqual",
      ["=="] = "equal",
      ["!="] = "notEqual",
    }
    for i, operation in ipairs(operations(19)) do
      local operator, left, right = table.unpack(operation)
      local lefts = ("%s(%s, %s)"):format(left.vector, b(left).text, a(left).text)
      local rights = ("%s(%s, %s)"):format(right.vector, a(right).text, b(right).text)
      local text = FUNCTIONS[operator] and ("%s(%s, %s).y"):format(FUNCTIONS[operator], lefts, rights)
        or ("(%s %s %s).y"):format(lefts, operator, i % 3 == 0 and b(right).text or rights)
      add(binary(operator, a(left), b(right), text), needs_float64(left, right))
    end
  end)

  it_holds("on whole vectors, for == and !=", function(add)
    for i, left in ipairs(TYPES) do
      for step, operator in pairs({ [1] = "==", [3] = "!=", [4] = "==" }) do
        local right = TYPES[(i + step - 1) % #TYPES + 1]
        local text = ("(%s(1, %s) %s %s(1, %s))"):format(
          left.vector,
          a(left).text,
          operator,
          right.vector,
          b(right).text
        )
        add(binary(operator, a(left), b(right), text), needs_float64(left, right))
      end
    end
  end)

  it_holds("with a constant on either side", function(add)
    for i, operation in ipairs(operations(13)) do
      local operator, left, right = table.unpack(operation)
      local edge = i * 5 % #terms.edges[left] + 1
      local divides = operator == "/" or operator == "%"
      if i % 2 == 0 or divides and terms.edges[right][edge] == 0 then
        add(binary(operator, constant(left, terms.edges[left][edge]), b(right)), needs_float64(left, right))
      else
        add(binary(operator, a(left), constant(right, terms.edges[right][edge])), needs_float64(left, right))
      end
    end
  end)

  it_holds("with the constants that a compiler treats apart", function(add)
    for _, type in ipairs({ named.int8_t, named.int, named.uint, named.int64_t, named.uint64_t }) do
      for _, divisor in ipairs({ 1, -1, 4, -4, 7, 1 << (type.bits - 1) }) do
        add(binary("/", a(type), constant(type, model.wrap(type, divisor))))
        add(binary("%", a(type), constant(type, model.wrap(type, divisor))))
      end
      for _, count in ipairs({ -1, model.widened(type).bits - 1, model.widened(type).bits }) do
        add(binary("<<", a(type), constant(named.int, count)))
        add(binary(">>", a(type), constant(named.int, count)))
      end
    end
    for _, type in ipairs({ named.float, named.double }) do
      for _, operator in ipairs(model.ARITHMETIC) do
        add(binary(operator, a(type), constant(type, 0.0)), type == named.double)
        add(binary(operator, a(type), constant(type, 3.0)), type == named.double)
      end
      for _, operator in ipairs({ "-", "/", "==", "!=", "<=" }) do
        add(binary(operator, a(type), a(type)), type == named.double)
      end
    end
  end)

  it_holds("on two constants", function(add)
    for i, operation in ipairs(operations(3)) do
      local operator, left, right = table.unpack(operation)
      local x, y = terms.edges[left][i % 21 + 1], terms.edges[right][(i + i // 21) * 5 % 21 + 1]
      if y ~= 0 or operator ~= "/" and operator ~= "%" then
        add(binary(operator, constant(left, x), constant(right, y)), needs_float64(left, right))
      end
    end
  end)

  it_holds("as a compound assignment, which wraps to a narrow type", function(add)
    for _, operation in ipairs(operations(7)) do
      local operator, left, right = table.unpack(operation)
      local result = binary(operator, a(left), b(right))
      if result.type == model.widened(left) then
        local stored = converted(left, result, "stored")
        stored.setup = ("%s stored = %s; stored %s= %s;"):format(
          left.name,
          a(left).text,
          operator,
          b(right).text
        )
        add(stored, needs_float64(left, right))
      end
    end
  end)

  it_holds("as ++ and --", function(add)
    for _, type in ipairs(TYPES) do
      for _, operator in ipairs({ "+", "-" }) do
        local stepped =
          converted(type, binary(operator, a(type), constant(named.int, 1)), operator:rep(2) .. "stored")
        stepped.setup = ("%s stored = %s;"):format(type.name, a(type).text)
        add(stepped, type == named.double)
      end
    end
  end)
end)

describe("a conversion gives the model's value", function()
  local function each_pair(action)
    for _, source in ipairs(TYPES) do
      for _, target in ipairs({ named.bool, table.unpack(TYPES) }) do
        action(source, target, source == named.double or target == named.double)
      end
    end
  end

  it_holds("between any two types", function(add)
    each_pair(function(source, target, with_float64)
      add(converted(target, a(source)), with_float64)
    end)
    for _, target in ipairs(TYPES) do
      add(converted(target, converted(named.bool, a(named.int))), target == named.double)
    end
  end)

  it_holds("from a vector of floats", function(add)
    each_pair(function(source, target, with_float64)
      if source.float and target.vector then
        local text = ("%s(%s(1, %s)).y"):format(target.vector, source.vector, a(source).text)
        add(converted(target, a(source), text), with_float64)
      end
    end)
  end)

  it_holds("from a constant", function(add)
    local count = 0
    each_pair(function(source, target, with_float64)
      for _, value in ipairs(terms.edges[source]) do
        count = count + 1
        if count % ((source.float or target.float) and 4 or 23) == 0 then
          add(converted(target, constant(source, value)), with_float64)
        end
      end
    end)
  end)

  it("makes NaN a bad index, and the infinities too", function()
    local count =
      enki.kernel("kernel void f(in float x, atomic uint bins[]) { bins[int(x * bins.length())].inc(); }")
    for x, index in pairs({ [math.huge] = "2147483647", [-math.huge] = "-2147483648", nan = "-2147483648" }) do
      local bins = enki.GpuAtomicVec.new("uint", 2)
      count(vec("float", { 0.75, x == "nan" and 0 / 0 or x }), bins)
      raises("bounds", enki.wait, "index " .. index, "cell 1")
      assert.same({ 0, 1 }, bins:to_table())
    end
  end)
end)

describe("dividing an integer by zero", function()
  for _, case in ipairs({
    { "int", "y = x / d;", 1 << 31 },
    { "uint", "y = x % d + x / d;", 0 },
    { "int64_t", "y = x; y /= d;", math.mininteger },
    { "int", "y = (ivec2(x) / ivec2(1, d)).y;", 1 << 31 },
  }) do
    local type, line, least = named[case[1]], case[2], model.wrap(named[case[1]], case[3])
    it(
      ("gives 0 and raises `arithmetic` once, with the line and the cell: %s %s"):format(type.name, line),
      function()
        local divide = enki.kernel(
          ("kernel void divide(in T x, in T d, out T y) {\n%s\n}"):format(line),
          { define = { T = type.name } }
        )
        local xs, ys = vec(type.name, { 12, least, 12, 12 }), vec(type.name, 4)
        divide(xs, vec(type.name, { 4, model.wrap(type, -1), 6, 1 }), ys)
        assert.same({ 3, least, 2, 12 }, ys:to_table())
        divide(xs, vec(type.name, { 4, 1, 0, 1 }), ys)
        raises("arithmetic", enki.wait, checks.here(-1), "divide", "source:2", line, "cell 2")
        assert.same({ 3, least, 0, 12 }, ys:to_table())
      end
    )
  end

  it("is no fault where it is not evaluated", function()
    local ys = vec("int", 2)
    enki.kernel([=[
      kernel void f(in int d, out int y) {
        y = (d != 0 ? 12 / d : 50) + int(d != 0 && 12 % d == 0);
        for (int i = 0; i < d; i++) y += 400 / d;
      }
    ]=])(vec("int", { 0, 4 }), ys)
    assert.same({ 50, 404 }, ys:to_table())
  end)
end)

describe("floats", function()
  local RANDOM_COUNT = 30000

  -- Normal numbers of every exponent. Each fourth has a fraction that is nearly all ones or all zeros.
  local function random_normals(type)
    local fraction_bits, top = 23, 127
    if type == named.double then
      fraction_bits, top = 52, 1023
    end
    return list(RANDOM_COUNT, function(i)
      local fraction = (i % 4 == 0 and math.random(-4, 4) or math.random(0)) & ((1 << fraction_bits) - 1)
      return (1 + fraction * 2.0 ^ -fraction_bits)
        * 2.0 ^ math.random(1 - top, top)
        * (math.random(2) * 2 - 3)
    end)
  end

  for type, tag in pairs({ [named.float] = "", [named.double] = " #float64" }) do
    local function kernel(source)
      return enki.kernel(source, { define = { T = type.name, T2 = type.vector } })
    end

    it("are divided and rooted with correct rounding: " .. type.name .. tag, function()
      local divide = kernel([=[
        kernel void f(in T x, in T y, out T quotient, out T root, out T third, out T inverse_root) {
          quotient = x / y;
          root = sqrt(abs(x));
          third = x / 3.0;
          inverse_root = (1.0 / sqrt(abs(T2(x, y)))).y;
        }
      ]=])
      math.randomseed(type.bits)
      local xs, ys = random_normals(type), random_normals(type)
      local outputs = list(4, function()
        return vec(type.name, RANDOM_COUNT)
      end)
      divide(vec(type.name, xs), vec(type.name, ys), table.unpack(outputs))

      -- A double has over twice a float's digits, so rounding these results again is harmless.
      local function rounded(x)
        return model.convert(type, named.double, x)
      end
      for output, name in ipairs({ "x / y", "sqrt(x)", "x / 3", "1 / sqrt(y)" }) do
        for i, actual in ipairs(outputs[output]:to_table()) do
          local x, y = xs[i], ys[i]
          local exact =
            select(output, x / y, math.sqrt(math.abs(x)), x / 3, 1 / rounded(math.sqrt(math.abs(y))))
          if not model.agrees(type, rounded(exact), actual) then
            error(("%s of %a and %a gave %a, not %a"):format(name, x, y, actual, rounded(exact)))
          end
        end
      end
    end)

    it("have exact quotients and roots inside mod, length and distance: " .. type.name .. tag, function()
      local wrong = enki.GpuAtomic.new("ivec4")
      kernel([=[
        kernel void f(in int whole, in int same, atomic ivec4 wrong) {
          T x = T(whole), y = T(same), k = T(whole % 800);
          wrong.fetch_add(ivec4(floor(x / y) != 1.0, mod(3.0 * x, y) != 0.0, length(T2(3, 4) * k) != 5.0 * k,
                                distance(T2(x, y), T2(x + 3.0 * k, y - 4.0 * k)) != 5.0 * k));
        }
      ]=])(vec("int", list(10000, math.abs)), vec("int", list(10000, math.abs)), wrong)
      assert.same({ 0, 0, 0, 0 }, wrong:get())
    end)

    it("keep the special values of sqrt: " .. type.name .. tag, function()
      local root = kernel("kernel void f(inout T x) { x = sqrt(x); }")
      local xs = vec(type.name, { 0.0, -0.0, math.huge, -1, -math.huge, 0 / 0 })
      root(xs)
      for i, expected in ipairs({ 0.0, -0.0, math.huge, 0 / 0, 0 / 0, 0 / 0 }) do
        assert.is_true(model.agrees(type, expected, xs[i]), ("element %d is %s"):format(i, xs[i]))
      end
    end)

    it("are never reassociated: " .. type.name .. tag, function()
      local regroup = kernel([=[
        kernel void f(in T big, in T one, in T most, out T2 sums, out T2 products) {
          sums = T2((big + one) - big, (one + 1e30) - 1e30);
          products = T2(most * 4.0 * 0.25, most * big / big);
        }
      ]=])
      local sums, products = vec(type.vector, 1), vec(type.vector, 1)
      regroup(
        vec(type.name, { 2 ^ 60 }),
        vec(type.name, { 1 }),
        vec(type.name, { terms.edges[type][1] }),
        sums,
        products
      )
      assert.same({ { 0, 0 }, { math.huge, math.huge } }, { sums:get(1), products:get(1) })
    end)
  end

  it("keep the correction of a compensated sum", function()
    local total = vec("float", 1)
    enki.kernel([=[
      kernel void f(in float xs[], out float total) {
        float sum = 0.0, lost = 0.0;
        for (int i = 0; i < xs.length(); i++) {
          float term = xs[i] - lost, next = sum + term;
          lost = (next - sum) - term;
          sum = next;
        }
        total = sum;
      }
    ]=])(vec("float", 60000):fill(0.1), total)
    assert.equal(6000, total[1])
  end)

  for _, case in ipairs({
    { "y = p * q + r;", may_fuse = true },
    { "precise float sum = p * q + r; y = sum;" },
    { "float product = p * q; precise float sum = product + r; y = sum;" },
    { "y = precise_result(p, q, r);" },
    { "precise_out(p, q, r, y);" },
  }) do
    it((case.may_fuse and "may fuse: " or "do not fuse: ") .. case[1], function()
      local source = [=[
        precise float precise_result(float p, float q, float r) { return p * q + r; }
        void precise_out(float p, float q, float r, precise out float sum) { sum = p * q + r; }
        kernel void f(in float p, in float q, in float r, out float y) { %s }
      ]=]
      -- The product is 1 + 2^-11 + 2^-24, and rounding loses its last term.
      local factor, y = vec("float", { 1 + 2 ^ -12 }), vec("float", { 1 })
      enki.kernel(source:format(case[1]))(factor, factor, vec("float", { -1 - 2 ^ -11 }), y)
      assert.is_true(y[1] == 0 or case.may_fuse and y[1] == 2 ^ -24 or false, tostring(y[1]))
    end)
  end

  it("are close under fast_math", function()
    local ys = vec("float", list(1000, math.abs))
    enki.kernel(
      "kernel void f(inout float x) { x = sqrt(x) / (x + 2.0) + length(vec2(x, 1.0)); }",
      { fast_math = true }
    )(ys)
    for x, y in ipairs(ys:to_table()) do
      assert.near(math.sqrt(x) / (x + 2) + math.sqrt(x * x + 1), y, 1e-5 * y)
    end
  end)

  it("take no operator that is for integers", function()
    for _, operator in ipairs(model.INTEGER_ONLY) do
      raises("compile", function()
        enki.kernel(("kernel void f(inout float x, in int n) { x = x %s n; }"):format(operator))
      end, operator, "float")
    end
  end)
end)
