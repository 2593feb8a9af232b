use super::arguments::{Checked, answer};
use super::enums::Choice;
use super::policy::WsrfResetPolicy;
use super::request::WsrfResetRequest;
use crate::actor::lifecycle::authored::Settings;
use crate::actor::lifecycle::settings::{self, ActorOrigin};
use crate::actor::lifecycle::state_nodes::{self, Facts, Role};
use crate::actor::lifecycle::{baseline, commands};
use crate::engine;
use crate::state::capture::{Scope, Selection};
use crate::{tools::inspect, world};
use godot::prelude::*;
use wsrf_core::Key;

/// Makes its parent an actor: something that resets, respawns and is saved.
///
/// The actor's state is captured once its first frame's deferred calls have run. That is its
/// baseline, to which [method WsrfSubsystem.reset_world] returns it. The actor's descendants
/// count as its components, down to the next actor.
///
/// For state that only game logic can rebuild, any component's script may define
/// [code]_wsrf_capture_state() -> Dictionary[/code] and
/// [code]_wsrf_restore_state(state: Dictionary)[/code].
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct WsrfStateNode {
    /// The regions that the actor is in, such as [code]"Dungeon.Cellar"[/code], besides those in
    /// the [code]wsrf_regions[/code] metadata of the actor and its ancestors. With none, it is in
    /// [code]Default[/code].
    ///
    /// These are read when the actor registers. In play, use [method set_region_membership].
    #[export]
    #[var(set)]
    regions: PackedStringArray,
    /// Which resets the actor answers, and how. Null means a new [WsrfResetPolicy]. Assigning it in
    /// play takes effect at once, and outlasts a respawn.
    #[export]
    #[var(set)]
    reset_policy: Option<Gd<WsrfResetPolicy>>,
    /// Among actors of the same depth, lower goes first. In a respawn, an actor that another refers
    /// to goes before that one.
    #[export]
    #[var(set)]
    reset_priority: i64,
    /// Whether the actor counts as placed by the level's author, or as spawned in play. It is read
    /// when the actor first enters the tree.
    #[export]
    #[var(get, set)]
    actor_origin: Choice<ActorOrigin>,
    /// How much of each component is captured.
    #[export]
    #[var(get, set)]
    capture_scope: Choice<Scope>,
    /// More to capture, such as a property that scenes do not store: [code]"global_position"[/code]
    /// of the actor, or [code]"Lamp:global_position"[/code] of a component. With
    /// [constant SCOPE_LISTED], only these are captured.
    #[export]
    #[var(set)]
    extra_properties: PackedStringArray,
    /// Properties and variables to leave alone, static ones too, written as in
    /// [member extra_properties]. A bare path, [code]"Hud:"[/code], excludes that subtree.
    #[export]
    #[var(set)]
    excluded_properties: PackedStringArray,
    /// Properties or constants whose [code].tres[/code] files a reset of this actor writes to even
    /// if others hold them too, written as in [member extra_properties]. The baseline of such a
    /// file is what the file has. Any other resource is reset only along with all who hold it.
    #[export]
    #[var(set)]
    owned_resources: PackedStringArray,
    base: Base<Node>,
}

#[godot_api]
impl WsrfStateNode {
    /// The actor has been given a state: by a reset, a load or the return of its level. All actors of
    /// that operation have theirs by then.
    #[signal]
    fn state_restored();

    /// A reset is about to change the actor, or has just respawned it.
    #[signal]
    fn reset_started(request: Gd<WsrfResetRequest>);

    /// The reset has restored all of its actors.
    #[signal]
    fn reset_completed(request: Gd<WsrfResetRequest>);

    /// The actor's Stable ID: a UUID that is the same in every run. It is known from the actor's
    /// [code]_ready[/code] on.
    #[func(gd_self)]
    fn get_stable_id(this: Gd<Self>) -> GString {
        answer("get_stable_id", || {
            let registration = world::with(|world| world.registry.get(this.instance_id()));
            Ok(registration.map(|found| GString::from(&found.id.to_string())).unwrap_or_default())
        })
    }

    /// The node that this one makes an actor: its parent.
    #[func(gd_self)]
    fn get_actor(this: Gd<Self>) -> Option<Gd<Node>> {
        this.get_parent()
    }

    /// Replaces all of the actor's regions, those from metadata too. It outlasts a respawn, and is
    /// saved.
    #[func(gd_self)]
    fn set_region_membership(mut this: Gd<Self>, regions: PackedStringArray) {
        let has_entered =
            godot::init::is_main_thread() && state_nodes::facts(this.instance_id()).has_entered;
        if !has_entered && !this.is_inside_tree() {
            return this.bind_mut().set_regions(regions);
        }
        answer("set_region_membership", || {
            let key = key_of(this.instance_id());
            match key.filter(|&key| !world::is(key, |it| it.is_entering())) {
                Some(key) => settings::set_regions_of_play(key, Some(regions)),
                // Each copy's set-up does this again, so it gives way to what play has set.
                None if key.is_some_and(|key| {
                    world::is(key, |it| {
                        it.data.extra().is_some_and(|it| it.regions_before_play.is_some())
                    })
                }) => {}
                None => {
                    this.bind_mut().set_regions(regions.clone());
                    key.into_iter().for_each(|key| settings::set_regions(key, &regions));
                }
            }
            Ok(())
        });
    }

    /// Makes the actor's present state its baseline.
    #[func(gd_self)]
    fn capture_baseline(this: Gd<Self>) {
        answer("capture_baseline", || required_key(&this).map(baseline::replace));
    }

    /// Uses up a OneShot or UntilDestroyed actor for good. With [param remove_actor] false it stays
    /// in the level, as an opened chest does. In any other persistence mode this is an error.
    #[func(gd_self)]
    fn consume(this: Gd<Self>, #[opt(default = true)] remove_actor: bool) {
        answer("consume", || commands::consume(required_key(&this)?, remove_actor));
    }

    /// Whether this OneShot or UntilDestroyed actor has been used up. It is known from the actor's
    /// [code]_ready[/code] on.
    #[func(gd_self)]
    fn is_consumed(this: Gd<Self>) -> bool {
        answer("is_consumed", || {
            let key = registered_key(&this);
            Ok(key.is_some_and(|key| world::with(|world| inspect::is_consumed(world, key))))
        })
    }

    #[func]
    fn set_regions(&mut self, regions: PackedStringArray) {
        self.regions = regions;
        self.note(|it| it.has_settings = true);
    }

    #[func]
    fn set_extra_properties(&mut self, extra_properties: PackedStringArray) {
        self.extra_properties = extra_properties;
        self.note(|it| it.has_selection = true);
    }

    #[func]
    fn set_excluded_properties(&mut self, excluded_properties: PackedStringArray) {
        self.excluded_properties = excluded_properties;
        self.note(|it| it.has_selection = true);
    }

    #[func]
    fn set_owned_resources(&mut self, owned_resources: PackedStringArray) {
        self.owned_resources = owned_resources;
        self.note(|it| it.has_selection = true);
    }

    #[func]
    fn set_reset_policy(&mut self, value: Option<Gd<WsrfResetPolicy>>) {
        let old = std::mem::replace(&mut self.reset_policy, value.clone());
        self.update_record("set_reset_policy", |key| settings::set_policy(key, value.to_variant()));
        // Its destructor may use this node.
        let _others_may_call_in = self.base_mut();
        drop(old);
    }

    #[func]
    fn set_reset_priority(&mut self, value: i64) {
        self.reset_priority = value;
        self.update_record("set_reset_priority", |key| settings::set_priority(key, value));
    }

    #[func]
    fn get_actor_origin(&self) -> Choice<ActorOrigin> {
        self.actor_origin
    }

    #[func]
    fn set_actor_origin(&mut self, value: Choice<ActorOrigin>) {
        self.actor_origin.set(value, "actor_origin");
        self.note(|it| it.has_settings = true);
    }

    #[func]
    fn get_capture_scope(&self) -> Choice<Scope> {
        self.capture_scope
    }

    #[func]
    fn set_capture_scope(&mut self, value: Choice<Scope>) {
        self.capture_scope.set(value, "capture_scope");
        self.note(|it| it.has_selection = true);
    }
}

#[godot_api]
impl INode for WsrfStateNode {
    #[cfg(feature = "editor")]
    fn get_configuration_warnings(&self) -> PackedStringArray {
        crate::tools::editor::warnings_for(&self.base())
    }
}

impl WsrfStateNode {
    pub fn new_implicit() -> Gd<Node> {
        let mut state = Self::new_alloc();
        state_nodes::change(state.instance_id(), |it| it.role = Role::Implicit);
        state.set_name(engine::name!("WsrfImplicitState"));
        state.upcast()
    }

    pub fn retire(node: &Gd<Node>) {
        state_nodes::change(node.instance_id(), |it| it.role = Role::Retired);
        node.clone().queue_free();
    }

    pub fn settings(node: &Gd<Node>) -> Option<Settings> {
        let state = engine::cast::<Self>(node)?;
        let state = state.bind();
        Some(Settings {
            regions: state.regions.clone(),
            policy: state.reset_policy.to_variant(),
            priority: state.reset_priority,
            origin: ActorOrigin::from_number(state.actor_origin.number())?,
            is_implicit: false,
        })
    }

    pub fn selection(node: &Gd<Node>) -> Option<Selection> {
        let state = engine::cast::<Self>(node)?;
        let state = state.bind();
        let texts = |list: &PackedStringArray| list.as_slice().iter().map(String::from).collect();
        Some(Selection {
            scope: Scope::from_number(state.capture_scope.number())?,
            extra: texts(&state.extra_properties),
            excluded: texts(&state.excluded_properties),
            owned: texts(&state.owned_resources),
            ..Selection::default()
        })
    }

    fn note<T>(&self, change: impl FnOnce(&mut Facts) -> T) -> T {
        state_nodes::change(self.base().instance_id_unchecked(), change)
    }

    fn update_record(&mut self, method: &str, update: impl FnOnce(Key)) {
        let note = |it: &mut Facts| {
            it.has_settings = true;
            it.has_entered
        };
        if self.note(note) {
            let state = self.base_mut();
            answer(method, || Ok(key_of(state.instance_id()).map(update)));
        }
    }
}

fn key_of(state: InstanceId) -> Option<Key> {
    world::with(|world| world.key_of_state(state))
}

/// The record that the node stands or stood for, which a dying node may still ask about.
fn registered_key(state: &Gd<WsrfStateNode>) -> Option<Key> {
    world::with(|world| Some(world.registry.get(state.instance_id())?.key))
}

fn required_key(state: &Gd<WsrfStateNode>) -> Checked<Key> {
    registered_key(state).ok_or_else(|| {
        "this state node has no record. Call it once its actor is in the tree".into()
    })
}
