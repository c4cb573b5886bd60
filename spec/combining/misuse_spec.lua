-- Mistakes with the fields of atomic structs, and with `merge`.
local enki = require("enki")
local support = require("spec.support")

local SOURCE = [=[
  struct Inner { int low; vec2 at; };
  struct Group { uint n; float top; Inner inner; };
  Group joined(Group a, Group b) { return a.top > b.top ? a : b; }
  uint product(uint a, uint b) { return a * b; }
  uint doubled(uint a) { return 2u * a; }
  uint of_three(uint a, uint b, uint c) { return a + b + c; }
  bool same(uint a, uint b) { return a == b; }
  void nothing(uint a, uint b) {}
  Group counted(Group a, uint b) { a.n += b; return a; }
  void count(atomic Group group) { group.n.inc(); }
  kernel void f(in Group x, out uint y, atomic Group one, atomic Group g[], atomic Group m[int], atomic uint n) {
    %s
  }
]=]

local function load(body)
  return enki.kernel(SOURCE:format(body))
end

-- Each case is a mistake, a word that the first line of its message has, and the nearest right forms.
local function refuses(cases)
  for _, case in ipairs(cases) do
    it(case[1], function()
      for i = 3, #case do
        load(case[i])
      end
      local message = support.raises("compile", function()
        load(case[1])
      end)
      assert.matches(case[2], message:match("enki%[compile%][^\n]*"), 1, true)
    end)
  end
end

describe("one atomic cannot have operations on both a field and the whole:", function()
  local cases = {}
  for i, pair in ipairs({
    { "one.n.inc();", "y = one.load().n;" },
    { "one.inner.at.fetch_add(vec2(1));", "one.store(x);" },
    { "g[0].top.fetch_max(x.top);", "g[1].exchange(x);" },
    { "g[x.n].inner.low.fetch_min(1);", "g[x.n].merge(joined, x);" },
    { "m[1].n.inc();", "m[2].fetch_update(joined, x);" },
    { "count(one);", "one.compare_exchange(x, x);" },
  }) do
    cases[i] = { table.concat(pair, " "), "field", pair[1], pair[2] }
  end
  refuses(cases)
end)

describe("a field takes only the operations of its type:", function()
  refuses({
    { "one.top.inc();", "float", "one.n.inc();" },
    { "g[0].missing.inc();", "missing", "g[0].n.inc();" },
  })
end)

describe("merge has no result:", function()
  refuses({
    { "y = n.merge(product, 3u);", "gives no value", "n.merge(product, 3u);" },
    { "y = g[0].merge(joined, x).n;", "gives no value", "g[0].merge(joined, x);" },
    {
      "if (n.merge(product, 3u) > 0u) y = 1u;",
      "gives no value",
      "if (n.fetch_update(product, 3u) > 0u) y = 1u;",
    },
  })
end)

describe("merge needs a function from two values of its type to a third:", function()
  local RIGHT = "n.merge(product, 3u); one.merge(joined, x);"
  refuses({
    { "n.merge(joined, 3u);", "joined", RIGHT },
    { "n.merge(doubled, 3u);", "doubled", RIGHT },
    { "n.merge(of_three, 3u);", "of_three", RIGHT },
    { "n.merge(same, 3u);", "same", RIGHT },
    { "n.merge(nothing, 3u);", "nothing", RIGHT },
    { "one.merge(counted, x);", "counted", RIGHT },
    { "one.merge(counted, 3u);", "Group", "one.fetch_update(counted, 3u);", RIGHT },
    { "n.merge(product, x);", "Group", RIGHT },
    { "n.merge(product);", "merge", RIGHT },
  })
end)
