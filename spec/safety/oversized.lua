-- Sources that are far past a limit, by the limit's name. Each function may write files to `folder`.
local oversized = {}

-- The text `count` times, with `$` as 1, 2, ... and `@` as one less.
local function series(count, text)
  local parts = {}
  for i = 1, count do
    parts[i] = text:gsub("[$@]", { ["$"] = i, ["@"] = i - 1 })
  end
  return table.concat(parts)
end

local function kernel(body, before)
  return ("%s\nkernel void f(inout int y, in int xs[]) { %s }"):format(before or "", body)
end

local function nested(open, inside, close, depth)
  return open:rep(depth or 20000) .. inside .. close:rep(depth or 20000)
end

local function write(path, text)
  local file <close> = assert(io.open(path, "w"))
  file:write(text)
  return ('#include "%s"\n'):format(path)
end

-- stylua: ignore start
oversized["bytes of source, includes too"] = {
  function() return kernel((" "):rep(4 << 20)) end,
  function() return '#include "/dev/zero"' end,
  function(folder) return write(folder .. "/part", "//" .. ("."):rep(1000)):rep(5000) end,
  function(folder)
    local include, lines = write(folder .. "/once", "//" .. ("."):rep(400000)), {}
    for i = 1, 300 do
      lines[i] = include:gsub("/once", ("/"):rep(i) .. "once")
    end
    return table.concat(lines)
  end,
}
oversized["levels of #include"] = {
  function(folder) return write(folder .. "/self", '#include "self"\n#include "self"\n') end,
}
oversized["tokens from macros"] = {
  function() return kernel("M60", "#define M0 y++;\n" .. series(60, "#define M$ M@ M@\n")) end,
  function() return kernel(nested("M(", "y", ")", 60), "#define M(x) x + x\n") end,
}
oversized["levels of nesting"] = {
  function() return kernel("y = " .. nested("(", "y", ")") .. ";") end,
  function() return kernel("y = " .. nested("xs[", "y", "]") .. ";") end,
  function() return kernel("y = " .. nested("- ", "y", "") .. ";") end,
  function() return kernel(nested("y = ", "y", "") .. ";") end,
  function() return kernel(nested("{", "", "}")) end,
  function() return kernel(nested("if (y > 0) y++; else ", ";", "", 5000)) end,
  function() return kernel("int a" .. nested("[1]", ";", "")) end,
  function() return kernel("int a[1] = " .. nested("{", "1", "}") .. ";") end,
  function() return "#if " .. nested("(", "1", ")") .. "\n#endif" end,
  function() return kernel("S1000 s;", "struct S0 { int a; };" .. series(1000, "struct S$ { S@ a; };")) end,
}
oversized["levels of nesting, through calls and definitions"] = {
  function() return kernel("y = C5000;", "const int C0 = 1;" .. series(5000, "const int C$ = C@ + 1;")) end,
  function() return kernel("y = g60(y);", "int g0(int x) { return x; }" .. series(60, "int g$(int x) { return g@(x)" .. ("+1"):rep(900) .. "; }")) end,
}
oversized["operators in a chain"] = {
  function() return kernel("y = y" .. (" + y"):rep(20000) .. ";") end,
  function() return kernel("y = y" .. (".x"):rep(20000) .. ";") end,
  function() return kernel("y" .. (", y"):rep(20000) .. ";") end,
}
oversized["characters in a name or number"] = {
  function() return kernel("int " .. ("a"):rep(100000) .. ";") end,
  function() return kernel(nested("TWICE(", "a", ")", 40), "#define JOIN(x) x ## x\n#define TWICE(x) JOIN(x)\n") end,
}
oversized["parameters"] = {
  function() return "kernel void f(" .. series(1000, "uniform int a$, ") .. "out int y) {}" end,
}
oversized["members in a shader's blocks"] = {
  function() return "buffer B {" .. series(10000, "int a$;") .. "}; void main() {}" end,
  function() return series(10000, "buffer B$ { int a$; };") .. "void main() {}" end,
}
oversized["kernels in a source"] = {
  function() return series(2000, "kernel void f$() {}") end,
}
oversized["bytes of arguments"] = {
  function() return "kernel void f(uniform int a[16000]) {}" end,
}
oversized["bytes in a type"] = {
  function() return kernel("int a[2147483647][2147483647];") end,
  function() return kernel("S60 s;", "struct S0 { int a; };" .. series(60, "struct S$ { S@ a, b; };")) end,
}
oversized["bytes of local variables"] = {
  function() return kernel(series(100, "int a$[4000];")) end,
}
oversized["levels of calls"] = {
  function() return kernel("g1000();", "void g0() {}" .. series(1000, "void g$() { g@(); }")) end,
}
oversized["overloads of one name"] = {
  function() return kernel("", series(1000, "void g(int a[$]) {}")) end,
}
oversized["operations, with calls inlined"] = {
  function() return kernel("g60(y);", "void g0(inout int x) { x++; }" .. series(60, "void g$(inout int x) { g@(x); g@(x); }")) end,
}
oversized["operations in all the kernels of a source"] = {
  function() return "void g() {" .. (";"):rep(20000) .. "}" .. series(200, "kernel void f$() { g(); }") end,
}
oversized["checks in a kernel"] = {
  function() return kernel(("y=" .. nested("xs[", "y", "]", 100) .. ";"):rep(700)) end,
}
-- stylua: ignore end

return oversized
