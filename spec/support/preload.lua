-- Busted forgets the modules that each file loads. Loaded here, enki and its device serve every file.
require("enki")
