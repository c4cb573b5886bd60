--- A sales report: joins each sale to its product's price, groups by product, and prints the best ten.
---   sales_report.lua [FOLDER]
--- FOLDER has NumPy files: id.npy and price.npy with a row for each product, and product.npy and quantity.npy with
--- a row for each sale. Without it, a million sales are generated.
local enki = require("enki")
local GpuVec = enki.GpuVec

local join = enki.kernel([=[
  kernel void join(in int64_t product, in float prices[int64_t], out float price) {
    assert(prices.contains(product), "a sale's product has no price");
    price = prices[product];
  }
]=])

local id, price, product, quantity
if arg[1] then
  id, price = GpuVec.load(arg[1] .. "/id.npy", "int64_t"), GpuVec.load(arg[1] .. "/price.npy", "float")
  product = GpuVec.load(arg[1] .. "/product.npy", "int64_t")
  quantity = GpuVec.load(arg[1] .. "/quantity.npy", "int16_t")
else
  id, price = GpuVec.range(5000):map("100000 + 37 * x", "int64_t"), 1 + 99 * GpuVec.random("float", 5000, 1)
  -- Cubing makes a few products sell far more than the rest.
  product = id:take((GpuVec.random("float", 1e6, 2) ^ 3 * #id):map("x", "int"))
  quantity = 1 + GpuVec.random("uint16_t", #product, 3) % 5
end

local unit_price = GpuVec.new("float", #product)
join(product, enki.GpuAtomicMap.from(id, price), unit_price)
local amount = unit_price * quantity
local by_product = product:group(amount)
print(("%d sales of %d products, for %.2f in all"):format(#amount, #by_product.keys, amount:sum()))

local revenue, best = by_product.sum:top(10)
local ids, sales, means = by_product.keys:take(best), by_product.count:take(best), by_product.mean:take(best)
print(("%10s %14s %8s %10s"):format("product", "revenue", "sales", "mean"))
for i = 1, #best do
  print(("%10d %14.0f %8d %10.2f"):format(ids[i], revenue[i], sales[i], means[i]))
end

local SHARES = { 0.5, 0.9, 0.99 }
for i, limit in ipairs(#amount > 0 and amount:quantile(SHARES) or {}) do
  print(("%g%% of the sales are for %.2f or less"):format(100 * SHARES[i], limit))
end
