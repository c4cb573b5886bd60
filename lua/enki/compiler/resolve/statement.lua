--- Statements.
---@class enki.Resolver
local Resolver = require("enki.compiler.resolve.resolver")

---@type table<string, fun(self: enki.Resolver, node: enki.Node): enki.Node>
local BY_TAG = {}

---@param self enki.Resolver
---@param node enki.Node|false
---@return enki.Node|false
local function optional_value(self, node)
  return node and self:value(node)
end

function BY_TAG.block(self, node)
  self:open_scope()
  local block = self:statements(node)
  self:close_scope()
  return block
end

function BY_TAG.declaration(self, node)
  return self:declaration(node)
end

function BY_TAG.expression(self, node)
  return { tag = "expression", at = node.at, Resolver.discard(optional_value(self, node[1])) }
end

BY_TAG["if"] = function(self, node)
  return {
    tag = "if",
    at = node.at,
    self:value(node[1]),
    self:statement(node[2]),
    node[3] and self:statement(node[3]),
  }
end

function BY_TAG.loop(self, node)
  self:open_scope()
  local loop = {
    tag = "loop",
    at = node.at,
    tests_last = node.tests_last,
    node[1] and self:statement(node[1]),
    optional_value(self, node[2]),
    Resolver.discard(optional_value(self, node[3])),
    self:statement(node[4]),
  }
  self:close_scope()
  return loop
end

function BY_TAG.switch(self, node)
  return { tag = "switch", at = node.at, self:value(node[1]), self:statement(node[2]) }
end

function BY_TAG.case(self, node)
  self.in_constant = true
  local label = optional_value(self, node[1])
  self.in_constant = false
  return { tag = "case", at = node.at, label }
end

BY_TAG["return"] = function(self, node)
  return { tag = "return", at = node.at, optional_value(self, node[1]) }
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
