extends StaticBody2D
## A safe that rolls one number when it is ready and one just after, while its dial rolls a third.

const KIND := "chest"
const Kit := preload("parts/kit.gd")
const Dial := preload("parts/dial.gd")

var combination := []
var entered := []
var is_open := false


func _ready():
	combination.append(randi_range(0, 99))
	_finish_combination.call_deferred()


func _finish_combination():
	combination.append(randi() % 100)
	combination.append($Dial.notch)
	$Label.text = str(combination)


func enter(number):
	entered.append(number)
	if entered == combination:
		is_open = true
		get_node("/root/Game").add_score(50)


static func build(actor):
	Kit.body(actor)
	Kit.label(actor)
	Kit.add(actor, Dial.new(), "Dial")


static func moves():
	var begin = func(actor, _level): actor.enter(actor.combination[0])
	var finish = func(actor, _level):
		for number in actor.combination.slice(1):
			actor.enter(number)
	return [begin, finish]
