//! Waits for the navigation maps of a scene that has just entered.
//!
//! The engine builds them on other threads, and until then each agent stands still. So a loaded wave
//! would fall behind, by as many frames as the machine takes.

use super::name;
use godot::classes::Engine;
use godot::prelude::*;
use std::time::{Duration, Instant};

/// Past this, the maps are left to the engine.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub fn complete_maps() {
    let deadline = Instant::now() + LONGEST_WAIT;
    for name in [name!("NavigationServer2D"), name!("NavigationServer3D")] {
        // A build of the engine may lack a server, or its deprecated methods.
        let engine = Engine::singleton();
        let server = engine.has_singleton(name).then(|| engine.get_singleton(name)).flatten();
        if let Some(server) = server.filter(|it| it.has_method(name!("map_force_update"))) {
            for map in rids(super::call(&server, name!("get_maps"), &[])) {
                complete(&server, map, deadline);
            }
        }
    }
}

fn rids(list: Variant) -> impl Iterator<Item = Variant> {
    let list: Array<Rid> = list.try_to().unwrap_or_default();
    (0..list.len()).map(move |at| list.at(at).to_variant())
}

fn complete(server: &Gd<Object>, map: Variant, deadline: Instant) {
    let ask = |method, of: &Variant| super::call(server, method, std::slice::from_ref(of));
    let set_threaded = |it: Variant| {
        super::call(server, name!("map_set_use_async_iterations"), &[map.clone(), it]);
    };
    let was_threaded = ask(name!("map_get_use_async_iterations"), &map);
    // The map is then built within the call in which its last region is ready.
    set_threaded(false.to_variant());
    ask(name!("map_force_update"), &map);
    let mut regions = Vec::from_iter(rids(ask(name!("map_get_regions"), &map)));
    loop {
        regions.retain(|it| !ask(name!("region_get_iteration_id"), it).booleanize());
        if regions.is_empty() || Instant::now() > deadline {
            break;
        }
        std::thread::yield_now();
        ask(name!("map_force_update"), &map);
    }
    set_threaded(was_threaded);
}
