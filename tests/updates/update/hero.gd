extends Node2D

enum Weapon { SWORD, SPEAR, LONG_BOW }

const Charm := preload("charms/charm.gd")

@export var spare := Weapon.SWORD
@export var rack: Array[Weapon] = []

var weapon := Weapon.SWORD
var owned: Array[Weapon] = []
var ammunition: Dictionary[Weapon, Array] = {
	Weapon.SWORD: [], Weapon.SPEAR: [], Weapon.LONG_BOW: []
}
var flags := {
	"met_smith": false, "is_cursed": true, "met_witch": false, "quests": {"rats": 0, "wolves": 0}
}
var bag: Array[Treasure] = []
var charms := []
var friends := []
var pouch: Pouch
