local python = require("spec.support.python")
local support = require("spec.support")

local function run(name, argument)
  return support.shell(("%s examples/%s.lua %s"):format(support.LUA, name, argument or ""))
end

local function output(...)
  local result = run(...)
  assert.same({ 0, "" }, { result.status, result.err })
  return result.out
end

local function numbers(text)
  local found = {}
  for number in text:gmatch("%-?%d[%d.e-]*") do
    found[#found + 1] = tonumber(number)
  end
  return found
end

-- Integers must be equal, and floats near: within 1e-5 of their size, and the printed digits' `rounding`.
local function assert_same_numbers(expected_text, text, rounding)
  local expected, found = numbers(expected_text), numbers(text)
  assert.equal(#expected, #found, text)
  for i, number in ipairs(expected) do
    local slack = math.type(number) == "float" and rounding + 1e-5 * math.abs(number) or 0
    assert.near(number, found[i], slack, text)
  end
end

describe("sales_report.lua", function()
  local SAVE = [[
for name in ("id", "price", "product", "quantity"):
    np.save(name, globals()[name])
]]

  it("prints what Python's dictionaries give, with returns among the sales", function()
    local folder <close> = support.folder()
    local expected = python.run(folder, [[
random = np.random.default_rng(3)
id, price = random.permutation(700) * 10**7 + 5, random.integers(50, 20000, 700) / 100
product, quantity = id[random.zipf(1.2, 30001) % 600], random.integers(-1, 9, 30001)
prices, amounts, by_product = dict(zip(id, price)), [], {}
for key, count in zip(product, quantity):
    amounts.append(prices[key] * count)
    by_product.setdefault(key, []).append(amounts[-1])
print(len(amounts), len(by_product), sum(amounts))
for key, sales in sorted(by_product.items(), key=lambda entry: -sum(entry[1]))[:10]:
    print(key, sum(sales), len(sales), sum(sales) / len(sales))
for percent in (50, 90, 99):
    print(percent, np.percentile(amounts, percent))
]] .. SAVE)
    assert_same_numbers(expected, output("sales_report", folder.path), 0.005)
  end)

  it("reports on no sales, and stops at a product with no price", function()
    local folder <close> = support.folder()
    python.run(
      folder,
      "id, price, product, quantity = [1], [2.5], np.zeros(0, int), np.zeros(0, int)\n" .. SAVE
    )
    assert.matches("^0 sales of 0 products, for 0.00 in all", output("sales_report", folder.path))
    python.run(folder, "id, price, product, quantity = [1], [2.5], [1, 2], [1, 1]\n" .. SAVE)
    local result = run("sales_report", folder.path)
    assert.same({ 1, "" }, { result.status, result.out })
    assert.matches("a sale's product has no price", result.err, 1, true)
  end)

  it("generates sales, of which the first product has the share that cubing gives it", function()
    local out = output("sales_report")
    assert.matches("^1000000 sales of 5000 products", out)
    assert.near(1e6 * 5000 ^ (-1 / 3), tonumber(out:match("\n +100000 +%S+ +(%d+)")), 1500)
  end)
end)

describe("pagerank.lua", function()
  it("finds the solution of the linear system, with dead ends, loops and repeated links", function()
    local folder <close> = support.folder()
    local expected = python.run(
      folder,
      [[
random = np.random.default_rng(4)
links = np.stack([random.integers(0, 350, 3000), random.zipf(1.1, 3000) * 7 % 400], axis=1)
np.savetxt("links.txt", links, "%d", header="from to")
pages = links.max() + 1
moves = np.zeros((pages, pages))
np.add.at(moves, (links[:, 1], links[:, 0]), 1)
moves[:, moves.sum(axis=0) == 0] = 1
rank = np.linalg.solve(np.eye(pages) - 0.85 * moves / moves.sum(axis=0), np.full(pages, 0.15 / pages))
print(pages, len(links))
for page in np.argsort(-rank)[:10]:
    print(page, rank[page])
]]
    )
    local out = output("pagerank", folder.path .. "/links.txt")
    assert_same_numbers(expected, out:gsub("after %d+ rounds", ""), 1e-6)
  end)

  it("puts page 0 first in its own graph", function()
    assert.matches("^20000 pages and 200000 links, after %d%d? rounds:\n +0 ", output("pagerank"))
  end)

  it("names what it cannot use", function()
    local folder <close> = support.folder()
    for contents, problem in pairs({
      ["0 1\n2\n"] = "links: line 2: it has 1 cell",
      ["from,to"] = "has no links",
      ["0 -1"] = "below 0",
    }) do
      local result = run("pagerank", support.write_file(folder.path .. "/links", contents))
      assert.same({ 1, "" }, { result.status, result.out })
      assert.matches(problem, result.err, 1, true)
    end
  end)
end)
