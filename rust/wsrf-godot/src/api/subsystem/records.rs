//! Making, dropping and asking about records.

use super::WsrfSubsystem;
use crate::actor::lifecycle::commands::{self, Options};
use crate::actor::lifecycle::{containers, registration};
use crate::api::arguments::{self, Checked, answer, key_of};
use crate::api::capturer::WsrfCapturerProvider;
use crate::api::defaulted::{Defaulted, empty};
use crate::api::expected::Expected;
use crate::api::options::WsrfRegistrationOptions;
use crate::{engine, state::capture, tools::inspect, world};
use godot::global::Error;
use godot::prelude::*;
use wsrf_core::{Presence, Tag, TagKind};

#[godot_api(secondary)]
impl WsrfSubsystem {
    /// Makes a node in the tree an actor, adding a [WsrfStateNode] if it has none, and takes its
    /// baseline now. Returns its Stable ID.
    #[func(gd_self)]
    fn register_actor(
        _this: Gd<Self>,
        actor: Expected<Node>,
        #[opt(default = Expected::null())] options: Expected<WsrfRegistrationOptions>,
    ) -> GString {
        answer("register_actor", || {
            let id = commands::register(&arguments::in_tree(&actor)?, read_options(&options)?)?;
            Ok(GString::from(&id.to_string()))
        })
    }

    /// Drops the actor's record and leaves its node alone. It registers afresh when it is next
    /// loaded. Returns whether there was a record.
    #[func(gd_self)]
    fn unregister_actor(_this: Gd<Self>, stable_id: GString) -> bool {
        answer("unregister_actor", || {
            Ok(key_of(&stable_id.to_string()).map(registration::unregister).is_some())
        })
    }

    /// As [method unregister_actor], for every actor of a level. Returns whether the level was
    /// known.
    #[func(gd_self)]
    fn forget_container(_this: Gd<Self>, container_id: GString) -> bool {
        answer("forget_container", || {
            Ok(container_id.to_string().parse().is_ok_and(commands::forget_container))
        })
    }

    /// Moves baselines by a global [Vector3] or [Vector2], for a game that shifts its origin actor
    /// by actor. No [param stable_ids] means every outermost actor. Moving a whole level needs no
    /// call, since transforms are local.
    #[func(gd_self)]
    fn shift_baselines(
        _this: Gd<Self>,
        offset: Variant,
        #[opt(default = empty())] stable_ids: Defaulted<AnyArray>,
    ) {
        answer("shift_baselines", || {
            let is_finite = offset.try_to().is_ok_and(Vector3::is_finite)
                || offset.try_to().is_ok_and(Vector2::is_finite);
            if !is_finite {
                return Err(format!("its offset is {offset}. Pass a finite Vector3 or Vector2"));
            }
            let ids = engine::texts(&stable_ids.get().to_variant());
            let keys =
                ids.iter().filter(|id| !id.trim().is_empty()).map(|id| arguments::known_key(id));
            let keys: Vec<_> = keys.collect::<Checked<_>>()?;
            commands::shift(&offset, (!stable_ids.get().is_empty()).then_some(keys));
            Ok(())
        });
    }

    /// The Stable ID of [param actor], or an empty string if it is not an actor.
    #[func(gd_self)]
    fn get_stable_id(_this: Gd<Self>, actor: Expected<Node>) -> GString {
        answer("get_stable_id", || {
            let found = arguments::node(&actor)?
                .and_then(|actor| world::with(|world| world.registration(actor.instance_id())));
            Ok(found.map(|found| GString::from(&found.id.to_string())).unwrap_or_default())
        })
    }

    /// The actor's node, or null unless its presence is [constant PRESENCE_LOADED].
    #[func(gd_self)]
    fn find_loaded_actor(_this: Gd<Self>, stable_id: GString) -> Option<Gd<Node>> {
        answer("find_loaded_actor", || {
            let key = key_of(&stable_id.to_string());
            Ok(key.and_then(|key| world::with(|world| inspect::loaded_actor(world, key))))
        })
    }

    /// Where the actor is, as a [enum Presence].
    #[func(gd_self)]
    fn get_actor_presence(_this: Gd<Self>, stable_id: GString) -> i64 {
        answer("get_actor_presence", || {
            let key = key_of(&stable_id.to_string());
            Ok(key
                .map_or(Presence::Unknown, |key| world::with(|world| inspect::presence(world, key)))
                as i64)
        })
    }

    /// The sorted Stable IDs of the records in [param region], loaded or not. An empty region means
    /// all.
    #[func(gd_self)]
    fn get_actor_ids(
        _this: Gd<Self>,
        #[opt(default = "")] region: GString,
        #[opt(default = true)] include_child_regions: bool,
    ) -> PackedStringArray {
        answer("get_actor_ids", || {
            let region = Tag::parse_optional(TagKind::Region, &region.to_string())
                .map_err(|error| error.to_string())?;
            let ids =
                world::with(|world| world.records.ids_in(region.as_ref(), include_child_regions));
            Ok(engine::packed(ids.iter().map(ToString::to_string)))
        })
    }

    /// What is known of the actor, under the keys [code]stable_id[/code], [code]path[/code],
    /// [code]container_id[/code], [code]presence[/code], [code]actor_origin[/code],
    /// [code]regions[/code], [code]persistence_mode[/code], [code]destroyed[/code],
    /// [code]consumed[/code] and [code]pending_restore[/code]. Empty if there is no record.
    #[func(gd_self)]
    fn get_record_info(_this: Gd<Self>, stable_id: GString) -> VarDictionary {
        answer("get_record_info", || {
            let key = key_of(&stable_id.to_string());
            Ok(key
                .map(|key| world::with(|world| inspect::record_info(world, key)))
                .unwrap_or_default())
        })
    }

    /// The id of the loaded scene that [param node] belongs to.
    #[func(gd_self)]
    fn get_container_id(_this: Gd<Self>, node: Expected<Node>) -> GString {
        answer("get_container_id", || {
            let node = arguments::in_tree(&node)?;
            Ok(GString::from(&containers::id_around(&node).to_string()))
        })
    }

    /// Adds a provider's capturers. It is refused once the first baseline has been taken, so call
    /// it from an autoload.
    #[func(gd_self)]
    fn register_capturer_provider(
        _this: Gd<Self>,
        provider: Option<Gd<WsrfCapturerProvider>>,
    ) -> Error {
        let code = answer("register_capturer_provider", || {
            let provider = provider.ok_or("the provider is null. Pass a WsrfCapturerProvider")?;
            Ok(Some(capture::external::register(&provider.upcast())))
        });
        code.unwrap_or(Error::ERR_INVALID_PARAMETER)
    }
}

fn read_options(argument: &Variant) -> Checked<Options> {
    if argument.object_id_unchecked().is_some_and(|id| !id.lookup_validity()) {
        return Err("its options are a freed object. Pass a WsrfRegistrationOptions".into());
    }
    match argument.try_to::<Option<Gd<WsrfRegistrationOptions>>>() {
        Ok(options) => Ok(options.map(|options| options.bind().options()).unwrap_or_default()),
        Err(_) => Err(format!("its options are {argument}. Pass a WsrfRegistrationOptions")),
    }
}
