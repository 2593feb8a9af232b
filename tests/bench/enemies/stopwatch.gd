extends Node
## Times some work in a level that is being played, without the time of the play itself.
##
## The work starts after the frame's last `_process`. The first part of its time ends just before
## the next frame's first `_physics_process`, so it has the deferred calls and the queued frees. The
## second part is what the next frames take beyond as many ordinary ones, so that work cannot leave
## the figure by being put off.

signal processing_ended
signal physics_began

const Clock := preload("../clock.gd")
## Areas report a physics step's overlaps in the frame after it.
const LATER_FRAMES := 2


class Timing:
	var result: Variant
	## These are what `inspect` returned around the work, with no physics frame between them.
	var before: Variant
	var after: Variant
	var usec: float


func _init() -> void:
	process_priority = 1 << 30
	process_physics_priority = -(1 << 30)


func _process(_delta: float) -> void:
	processing_ended.emit()


func _physics_process(_delta: float) -> void:
	physics_began.emit()


func time(work: Callable, inspect: Callable) -> Timing:
	var timing := Timing.new()
	await processing_ended
	timing.before = inspect.call()
	var start := Clock.usec()
	timing.result = work.call()
	await physics_began
	timing.usec = Clock.usec() - start
	timing.after = inspect.call()
	var later := await _time_frames()
	var ordinary := await _time_frames()
	timing.usec += later - ordinary
	return timing


func _time_frames() -> float:
	var start := Clock.usec()
	for frame in LATER_FRAMES:
		await physics_began
	return Clock.usec() - start
