class_name Treasure
extends Resource

@export var title := ""
