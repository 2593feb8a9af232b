extends CharacterBody2D
## A stand-in for the player, which the moves put where they need it.

var health := 10
var coins := 0


func take_damage(amount):
	health -= amount
