class_name Player
extends Node2D
