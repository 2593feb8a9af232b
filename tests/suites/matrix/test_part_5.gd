extends "fixtures/part.gd"
## One share of the matrix of habits.

const OPTIONAL_MODULES := true
