extends Node
## Wakes the matrix after every other node's `_process`. The engine changes scene at that point of
## a frame, so a reset, a load and a fresh level all begin at the same point.

signal rang

var _frames_left := 0


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = 1 << 30


func _process(_delta: float) -> void:
	_frames_left -= 1
	if _frames_left == 0:
		rang.emit()


func frames(count: int) -> void:
	if count > 0:
		_frames_left = count
		await rang
