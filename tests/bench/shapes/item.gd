class_name BenchItem
extends Resource
## A resource with no file of its own. A save can make one only because it has a class name.

@export var amount := 1
@export var tags: Array = []
