tool
extends EditorPlugin


func _enter_tree() -> void:
	add_autoload_singleton("Townsfolk", "res://addons/townsfolk/townsfolk.gd")


func _exit_tree() -> void:
	remove_autoload_singleton("Townsfolk")
