extends Node3D

signal rested

const Item := preload("item.gd")


class Stats:
	var health := 30
	var leader: Variant


class Stack:
	var count: int

	func _init(how_many: int) -> void:
		count = how_many


@export var banner: Resource
@export var quest: Resource

var stats := Stats.new()
var dice := RandomNumberGenerator.new()
var stacks: Array[Stack] = []
var bag: Array = [Item.new()]
var held: Resource
var friends := {}
var step: Callable = walk
var rests := 0


func walk() -> String:
	return "walk"


func run(speed: int) -> String:
	return "run at %d" % speed


func count_rest(amount: int) -> void:
	rests += amount
