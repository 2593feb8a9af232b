const SLOTS := {"left": 0, "right": 2}
