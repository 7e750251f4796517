package script

import _ "time/tzdata" // Windows has no database of zones for the option timeZone.
