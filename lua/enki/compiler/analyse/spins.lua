--- Whether what a loop reads from atomics can decide when it ends. Such a loop may be waiting for another cell.
local any = require("enki.compiler.analyse.any")

-- Values pass from variable to variable at least once in each round. A longer chain is assumed to reach the exit.
local MOST_ROUNDS = 8

---@param loop enki.Node whose body or test reads an atomic
---@return boolean
return function(loop)
  local tainted, decides = {}, false
  local has_spread

  -- A function may have put what it read into anything that is not local.
  ---@param node enki.Node
  ---@return any
  local function is_tainted(node)
    local variable = node.variable
    return node.tag == "atomic" and not node.is_discarded
      or node.tag == "contains"
      or node.callees and #node.callees > 0
      or node.tag == "access" and node.resource and node.resource.mode ~= "array_in"
      or variable
        and (tainted[variable] or variable.is_shared or variable.is_global and not variable.is_const)
  end

  ---@param node enki.Node
  local function taint_writes(node)
    local variable = (node.is_written or node.tag == "declare") and node.variable
    if variable and not tainted[variable] then
      tainted[variable], has_spread = true, true
    end
    decides = decides or node.tag == "jump" or node.tag == "return"
  end

  --- A statement, or a branch with all that it controls, taints whatever it writes if what it reads is tainted.
  ---@param node enki.Node
  local function spread(node)
    local is_simple = node.tag == "expression" or node.tag == "declare"
    local read = is_simple and node
      or node.tag == "loop" and node[2]
      or (node.tag == "if" or node.tag == "switch") and node[1]
    if any(read, is_tainted) or node.tag == "loop" and any(node[3], is_tainted) then
      any(node, taint_writes)
    end
  end

  for _ = 1, MOST_ROUNDS do
    has_spread = false
    any(loop[4], spread)
    if any(loop[3], is_tainted) then
      any(loop[3], taint_writes)
    end
    if decides or not has_spread then
      return decides or any(loop[2], is_tainted)
    end
  end
  return true
end
