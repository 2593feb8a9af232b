class_name SaveV1Stats
extends Resource

@export var strength := 1
