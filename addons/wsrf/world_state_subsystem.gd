extends WsrfSubsystem
## The autoload that saves, loads and resets your game.
##
## WSRF adds it to the project by itself. It works on [i]actors[/i]: the nodes that have a
## [WsrfStateNode] child. To make one, right-click a node in the scene dock, and choose
## [b]Keep in Saves[/b] or [b]Bring Back at a Reset[/b]. With
## [b]Project > Tools > WSRF > Save the Whole Game[/b], saves hold all the rest too.
## [codeblock]
## # The player rests: the enemies are back.
## await WorldStateSubsystem.reset_world(WsrfTags.REST).wait()
##
## # Save the game, with the actors of every level.
## await WorldStateSubsystem.save_game("user://slot1.save").wait()
##
## # Load that save, and change to its scene.
## await WorldStateSubsystem.continue_game("user://slot1.save").wait()
## [/codeblock]
## [b]To save and load:[/b] [method WsrfSubsystem.save_game], [method WsrfSubsystem.continue_game],
## and [method WsrfSubsystem.clear_session] for a new game. [WsrfSaveMenu] is a menu to drop in.
## [br][br]
## [b]To list saves:[/b] [method WsrfSubsystem.list_saves], [method WsrfSubsystem.read_save_info]
## and [method WsrfSubsystem.delete_save].
## [br][br]
## [b]To reset:[/b] [method WsrfSubsystem.reset_world] and
## [method WsrfSubsystem.reset_world_region], with a reason from [WsrfTags]. An actor's
## [WsrfResetPolicy] says which reasons reset it.
## [br][br]
## [b]To go back to a moment of play:[/b] [method WsrfSubsystem.take_checkpoint] and
## [method WsrfSubsystem.restore_checkpoint]. [WsrfHistory] has undo and redo.
## [br][br]
## [b]To make an autoload an actor:[/b] [method WsrfSubsystem.register_actor].
## [br][br]
## [b]To react:[/b] [signal WsrfSubsystem.world_reset_completed],
## [signal WsrfSubsystem.level_restored] and [signal WsrfSubsystem.save_completed].
## [br][br]
## [b]When something comes back wrong:[/b] [method WsrfSubsystem.explain_reset], the
## [b]World State[/b] tab at the bottom of the editor, and
## [b]Project > Tools > WSRF > Check Saving[/b].
## [br][br]
## [WsrfSubsystem] has every method and signal. [b]Project > Tools > WSRF[/b] opens the guide and
## runs the demo.
