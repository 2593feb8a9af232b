extends "test_first_defaults.gd"
## The same under the second defaults.

const SETTINGS := {"wsrf/compatibility/defaults": 2}
