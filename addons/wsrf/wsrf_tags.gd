@icon("icons/tags.svg")
class_name WsrfTags
extends RefCounted
## The tags that WSRF ships.
##
## Any other tag is valid too, declared or not. Letter case does not matter, and the roots
## [code]WSRF.Reset.[/code] and [code]WSRF.Region.[/code] are optional.

## The player rests, as at a bonfire.
const REST: String = "WSRF.Reset.Rest"
## The player has died.
const PLAYER_DEATH: String = "WSRF.Reset.PlayerDeath"
## The player goes back to a checkpoint.
const CHECKPOINT: String = "WSRF.Reset.Checkpoint"
## A whole region starts afresh.
const REGION: String = "WSRF.Reset.Region"
## A fight or a puzzle is tried again.
const ENCOUNTER_RESTART: String = "WSRF.Reset.EncounterRestart"
## A debug command or a tool asks for the reset.
const MANUAL: String = "WSRF.Reset.Manual"
## The region of every actor that names none.
const DEFAULT_REGION: String = "WSRF.Region.Default"
