extends "test_clear_spawned.gd"
## The same under the second defaults.

const SETTINGS := {"wsrf/compatibility/defaults": 2}
