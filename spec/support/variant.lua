-- A small number that differs between the devices of CI. A spec with more cases than one run has time for
-- chooses by it, so that the runs together cover more.
local device = require("spec.support.device")
local enki = require("enki")

local BY_POSE = { intel = 1, apple = 2, amd = 3, nvidia = 4 }
local BY_SUBGROUP_SIZE = { [4] = 5, [16] = 6 }

return BY_POSE[device.POSE] or BY_SUBGROUP_SIZE[enki.device().subgroup_size] or 0
