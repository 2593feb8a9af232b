const SLOTS := {"left": 0}
