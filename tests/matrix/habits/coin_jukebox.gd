extends StaticBody2D
## A jukebox that plays a three-second song per coin, and moves on when the song has finished.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var credits := 0
var songs_played := 0


func insert_coin():
	credits += 1
	if not $Sound.playing:
		_play_next()


func _play_next():
	credits -= 1
	$Label.text = "Now playing"
	$Sound.play()


func _on_sound_finished():
	songs_played += 1
	$Label.text = "Insert coin"
	if credits > 0:
		_play_next()


static func build(actor):
	Kit.body(actor)
	Kit.label(actor, "Label", "Insert coin")
	Kit.wire(Kit.sound(actor, "Sound", 3.0).finished, actor._on_sound_finished)


static func moves():
	var pay = func(actor, _level): actor.insert_coin()
	return [pay, pay]
