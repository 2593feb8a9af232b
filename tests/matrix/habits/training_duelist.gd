extends CharacterBody2D
## A duelist with a named getter, a speed that turns into a float, and a diary in an internal child.

const KIND := "player"
const Kit := preload("parts/kit.gd")
const Diary := preload("parts/diary.gd")

@export var speed = 10

var attack = 3:
	get = with_bonus
var bonus := 2
var stride = 0
var lessons := 0


func _ready():
	var diary := Diary.new()
	diary.name = "Diary"
	add_child(diary, false, INTERNAL_MODE_BACK)


func with_bonus():
	return attack + bonus


func train(lesson):
	attack = lesson * 4
	bonus += 1
	speed *= 1.25
	stride = speed / 4
	$Diary.entries.append(lesson)
	lessons = $Diary.entries.size()


static func build(actor):
	Kit.body(actor)


static func moves():
	return [func(actor, _level): actor.train(1), func(actor, _level): actor.train(2)]
