-- Busted's plain output, which also leaves the totals where scripts/test asks for them.
return function(options)
  local handler = require("busted.outputHandlers.plainTerminal")(options)
  require("busted").subscribe({ "suite", "end" }, function()
    local path = os.getenv("ENKI_SPEC_TOTALS")
    if path then
      local totals <close> = assert(io.open(path, "wb"))
      totals:write(handler.successesCount, " ", handler.failuresCount + handler.errorsCount, "\n")
    end
    return nil, true
  end)
  return handler
end
