--- Statements.
---@class enki.Resolver
local Resolver = require("enki.compiler.resolve.resolver")

---@type table<string, fun(resolver: enki.Resolver, node: enki.Node): enki.Node>
local BY_TAG = {}

---@param resolver enki.Resolver
---@param node enki.Node|false
---@return enki.Node|false
local function optional_value(resolver, node)
  return node and resolver:value(node)
end

function BY_TAG.block(resolver, node)
  resolver:open_scope()
  local block = resolver:statements(node)
  resolver:close_scope()
  return block
end

function BY_TAG.declaration(resolver, node)
  return resolver:declaration(node)
end

function BY_TAG.expression(resolver, node)
  return { tag = "expression", at = node.at, Resolver.discard(optional_value(resolver, node[1])) }
end

BY_TAG["if"] = function(resolver, node)
  return {
    tag = "if",
    at = node.at,
    resolver:value(node[1]),
    resolver:statement(node[2]),
    node[3] and resolver:statement(node[3]),
  }
end

function BY_TAG.loop(resolver, node)
  resolver:open_scope()
  local loop = {
    tag = "loop",
    at = node.at,
    tests_last = node.tests_last,
    node[1] and resolver:statement(node[1]),
    optional_value(resolver, node[2]),
    Resolver.discard(optional_value(resolver, node[3])),
    resolver:statement(node[4]),
  }
  resolver:close_scope()
  return loop
end

function BY_TAG.switch(resolver, node)
  return { tag = "switch", at = node.at, resolver:value(node[1]), resolver:statement(node[2]) }
end

function BY_TAG.case(resolver, node)
  resolver.in_constant = true
  local label = optional_value(resolver, node[1])
  resolver.in_constant = false
  return { tag = "case", at = node.at, label }
end

BY_TAG["return"] = function(resolver, node)
  return { tag = "return", at = node.at, optional_value(resolver, node[1]) }
end

function BY_TAG.jump(_, node)
  return { tag = "jump", at = node.at, keyword = node.keyword }
end

---@param node enki.Node
---@return enki.Node
function Resolver:statement(node)
  local resolved = self:descend(BY_TAG[node.tag], node)
  resolved.attribute = node.attribute
  return resolved
end

--- A block, in the current scope.
---@param node enki.Node
---@return enki.Node
function Resolver:statements(node)
  local block = { tag = "block", at = node.at }
  for i, statement in ipairs(node) do
    block[i] = self:statement(statement)
  end
  return block
end
