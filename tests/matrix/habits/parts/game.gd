extends Node
## The autoload: an event bus, the score and the story flags.

signal score_changed(score)
@warning_ignore_start("unused_signal")
signal enemy_died(enemy)
signal alarm_raised
signal switch_flipped(channel)
signal night_fell
@warning_ignore_restore("unused_signal")

var score := 0
var keys := 0
var flags := {}
var bosses_alive := 0
var boss_title := ""
var is_festival := true


func add_score(points):
	score += points
	score_changed.emit(score)


func start_over():
	score = 0
	keys = 0
	flags = {}
	bosses_alive = 0
	boss_title = ""
