extends CharacterBody3D
## A stand-in for the player in a 3D level.

var health := 10
var ammo := 0


func take_damage(amount):
	health -= amount
