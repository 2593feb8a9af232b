//! Keeps a texture in step with the image that the game draws it from, as with an explored map.

use godot::prelude::*;

use super::{Contents, ObjectRef};
use crate::engine::IsA;
use crate::engine::{self, name};

/// The textures of the image's actor that show it as it is now, if `target` is about to change it.
pub(super) fn showing(image: &Gd<Object>, target: &Contents) -> Vec<Gd<Object>> {
    let live = image.to_variant();
    let is_due = image.is_a("Image") && !target.matches(&live);
    let Some((table, _)) = is_due.then(|| ObjectRef::find(&live)?.row()).flatten() else {
        return Vec::new();
    };
    let shows_it = |texture: &Gd<Object>| {
        let shown = || engine::call(texture, name!("get_image"), &[]).try_to::<Gd<Object>>().ok();
        let shown = texture.is_a("ImageTexture").then(shown).flatten();
        shown.is_some_and(|it| engine::get(&it, name!("data")) == engine::get(image, name!("data")))
    };
    table.rows().iter().filter_map(|row| row.object.live().try_to().ok()).filter(shows_it).collect()
}
