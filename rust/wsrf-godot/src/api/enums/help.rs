//! The descriptions of the named enums' constants in the editor's help.

use godot::prelude::*;
use godot::private::{__GODOT_DOCS_REGISTRY, DocsItem, DocsShard, InherentImplDocs};

/// Call before the editor's stage, when gdext hands the help pages over.
pub fn describe<Class: GodotClass>(constants: impl Iterator<Item = (usize, &'static str)>) {
    let entry = |(value, name): (usize, &str)| {
        format!("<constant name=\"{name}\" value=\"{value}\">{}</constant>", description(name))
    };
    let constants_xml = constants.map(entry).collect::<String>().leak();
    let docs = DocsItem::InherentImpl(InherentImplDocs { constants_xml, ..Default::default() });
    if let Ok(mut registry) = __GODOT_DOCS_REGISTRY.lock() {
        registry.push(DocsShard::new::<Class>(docs));
    }
}

/// BBCode that goes into XML as it is, so it holds no `&` or `<`.
fn description(constant: &str) -> &'static str {
    let found = DESCRIPTIONS.iter().find(|(name, _)| *name == constant);
    found.map_or("", |(_, description)| description)
}

#[rustfmt::skip]
const DESCRIPTIONS: &[(&str, &str)] = &[
    ("PHASE_IDLE", "No reset is under way."),
    ("PHASE_PREPARING", "The selected actors are told that their reset begins. Nothing has changed yet."),
    ("PHASE_REMOVING_RUNTIME_ACTORS", "Selected actors that were spawned in play are removed, if their policy says so."),
    ("PHASE_RESPAWNING_MISSING_ACTORS", "Destroyed actors get a new node, and so do those that [member WsrfResetPolicy.recreate] replaces."),
    ("PHASE_RESTORING_AUTOMATIC_STATE", "Actors regain their parents, and each captured property that differs is written back."),
    ("PHASE_RESTORING_ATTACHMENTS", "Sibling order and node references are settled."),
    ("PHASE_RESTORING_CUSTOM_STATE", "Scripts get their [code]_wsrf_restore_state[/code] calls. Every respawned actor exists by now."),
    ("PHASE_FINALIZING", "Each actor is told that its reset is complete."),

    ("PRESENCE_UNKNOWN", "There is no record with that Stable ID."),
    ("PRESENCE_LOADED", "The actor is in the tree."),
    ("PRESENCE_DESTROYED", "The actor is freed or queued for deletion, itself or with an ancestor inside its level."),
    ("PRESENCE_STREAMED_OUT", "The actor's level is away, or has never been loaded."),
    ("PRESENCE_REMOVED", "A reset removed the actor. It is reported so until the next reset starts."),
    ("PRESENCE_DETACHED", "The actor is alive but out of the tree, as in a pool."),

    ("ORIGIN_AUTO",
        "Runtime-spawned if the actor has no [member Node.owner], or came inside a runtime actor. \
        Otherwise placed, as are a container's root, an autoload, a scene tile and a spawner's \
        first wave."),
    ("ORIGIN_PLACED", "Part of its level even if code spawned it, as in a generated dungeon. It respawns as it first entered the tree."),
    ("ORIGIN_RUNTIME_SPAWNED", "Spawned in play. [member WsrfResetPolicy.runtime_actor_behavior] says what a reset does to it."),

    ("SCOPE_STANDARD", "Every stored property and every script variable of every component, and all that those lead to."),
    ("SCOPE_EXPORTED", "As [constant SCOPE_STANDARD], but of script variables only the exported ones."),
    ("SCOPE_LISTED", "Only what [member extra_properties] lists."),

    ("MODE_RESETTABLE",
        "Resets select the actor. A save holds it, unless [code]include_resettable[/code] is off."),
    ("MODE_PERSISTENT", "No reset selects the actor, and every snapshot holds its state, as for a shortcut that stays open."),
    ("MODE_ONE_SHOT", "As [constant MODE_PERSISTENT], and it is used up for good by [method WsrfStateNode.consume] or by being freed, as a unique pickup is."),
    ("MODE_UNTIL_DESTROYED", "Resets select the actor while it lives. Once the game frees it, it is consumed, and every snapshot holds that, as for a boss."),

    ("STRATEGY_AUTOMATIC_THEN_INTERFACE", "A reset writes the captured properties, then calls [code]_wsrf_restore_state[/code]."),
    ("STRATEGY_AUTOMATIC", "A reset only writes the captured properties."),
    ("STRATEGY_INTERFACE_ONLY", "A reset only calls [code]_wsrf_restore_state[/code], and never replaces the living actor."),

    ("RUNTIME_REMOVE_ON_MATCHING_RESET", "A reset that selects the actor removes it, unless that would leave its spawner's count wrong."),
    ("RUNTIME_PRESERVE", "A reset leaves the actor as it is, and counts it as skipped."),
    ("RUNTIME_RESTORE_TO_CAPTURED_STATE", "A reset returns the actor to its baseline."),
    ("RUNTIME_IGNORE", "No reset selects the actor. If it is Resettable, no snapshot holds it and no import removes it."),

    ("RECREATE_IF_INCOMPLETE", "The actor is replaced if it has lost a node that its scene gave it, or if its set-up has to run again, as for a loop of awaits that [code]_ready[/code] began."),
    ("RECREATE_IF_CHANGED",
        "The actor is also replaced if any captured value differs, or an action that play began \
        is under way. Its [code]_ready[/code] then runs again."),
    ("RECREATE_NEVER", "A living actor is always restored in place."),

    ("RETURN_AUTO",
        "The actor comes back at its baseline if [member recreate] is \
        [constant RECREATE_IF_CHANGED], and otherwise as it was left."),
    ("RETURN_AS_LEFT", "The actor comes back with the state that it was left in."),
    ("RETURN_AT_BASELINE", "The actor comes back at its baseline, unless it was destroyed."),
    ("RETURN_WHERE_PLACED", "The actor comes back as it was left, but stands where its level puts it, as a player does who enters by another door."),
];
