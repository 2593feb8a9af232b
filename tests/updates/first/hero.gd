extends Node2D

enum Weapon { SWORD, LONG_BOW }

const Charm := preload("charm.gd")

@export var spare := Weapon.SWORD
@export var rack: Array[Weapon] = []

var weapon := Weapon.SWORD
var owned: Array[Weapon] = []
var ammunition: Dictionary[Weapon, Array] = {Weapon.SWORD: [], Weapon.LONG_BOW: []}
var flags := {"met_smith": false, "is_cursed": true, "quests": {"rats": 0}}
var bag: Array[Item] = []
var charms := []
var friends := []
var pouch: Pouch
