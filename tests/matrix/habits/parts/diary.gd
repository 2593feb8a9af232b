extends Node
## A helper node that remembers what it is told.

var entries := []
