class_name Enemy
extends Node2D
