extends Node2D
## A level that zeroes the static counters of its coins before they are ready.


func _enter_tree():
	var coin = load("res://matrix/habits/tallied_coin.gd")
	coin.total = 0
	coin.collected = 0
