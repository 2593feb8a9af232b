extends Resource

@export var title := "sword"
@export var wear := 0
