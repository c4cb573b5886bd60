-- Work that is still running when a spec looks: some seconds of it, and never endless on a real GPU.
local long_work = {}

-- A driver that caps loops gets many cells in place of many turns.
long_work.IS_CAPPED = require("enki.core").target().loop_cap > 0
long_work.CELLS = long_work.IS_CAPPED and 1 << 19 or 512
long_work.TURNS = long_work.IS_CAPPED and 20000 or 1 << 30

-- Source for a kernel that runs `ending` in each cell that has taken all its turns.
function long_work.source(ending)
  return ([[
    kernel void slow(uniform int turns, atomic uint finished) {
      int n = 0;
      for (uint x = uint(space.index); n < turns && x != 77u; n++) x = x * 6u + 2u;
      if (n == turns) { %s }
    }
  ]]):format(ending)
end

return long_work
