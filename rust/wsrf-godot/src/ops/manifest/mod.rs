//! The list of placed actors that makes them known before their levels have ever loaded.

mod rows;

use godot::classes::resource_loader::CacheMode;
use godot::classes::{ResourceLoader, ResourceUid};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use wsrf_core::{ContainerId, Profile, StableId};

use crate::engine;

#[cfg(feature = "editor")]
pub use rows::encode;

const LEVELS: &str = "levels";
pub const PATH_SETTING: &str = "wsrf/manifest/path";

/// Lists the placed actors of the project's levels, so that those of a level that has never been loaded are known and counted.
///
/// It is optional. Build it with [b]Project > Tools > WSRF > Rebuild Manifest[/b], which also sets the project setting `wsrf/manifest/path`. From then on it is rebuilt before each run and export.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct WsrfWorldManifest {
    levels: VarDictionary,
}

// For each level's scene file, its actors by Stable ID. Declared this way, the property is stored
// but is no member of the class, whose members are promised to games.
#[godot_api]
impl IResource for WsrfWorldManifest {
    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        vec![PropertyInfo {
            usage: PropertyUsageFlags::STORAGE,
            ..PropertyInfo::new_var::<VarDictionary>(LEVELS)
        }]
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        (property == LEVELS).then(|| self.levels.to_variant())
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        property == LEVELS && value.try_to().map(|levels| self.levels = levels).is_ok()
    }
}

#[cfg(feature = "editor")]
impl WsrfWorldManifest {
    pub fn holding(levels: VarDictionary) -> Gd<Self> {
        Gd::from_object(Self { levels })
    }
}

/// One placed actor.
pub struct Listed {
    pub id: StableId,
    pub container: ContainerId,
    pub profile: Profile,
    pub path: String,
}

/// The manifest's file, if the project uses one.
pub fn path() -> Option<GString> {
    let path = engine::setting(PATH_SETTING).try_to::<String>().ok()?;
    (!path.trim().is_empty()).then(|| ResourceUid::ensure_path(path.trim()))
}

/// The levels of the manifest at `path`, as the file has them now.
pub fn read(path: &GString) -> Option<VarDictionary> {
    let mut loader = ResourceLoader::singleton();
    let resource = loader
        .exists(path)
        .then(|| loader.load_ex(path).cache_mode(CacheMode::IGNORE).done())??;
    let manifest = resource.try_cast::<WsrfWorldManifest>().ok()?;
    Some(manifest.bind().levels.clone())
}

pub fn load() -> Vec<Listed> {
    let Some(path) = path() else {
        return Vec::new();
    };
    let fix = "Use Project > Tools > WSRF > Rebuild Manifest";
    let Some(levels) = read(&path) else {
        godot_warn!("WSRF: there is no manifest at \"{path}\". {fix}, or clear {PATH_SETTING}.");
        return Vec::new();
    };
    let (listed, damaged) = rows::decode(&levels);
    if damaged > 0 {
        godot_warn!("WSRF: the manifest \"{path}\" has damaged entries ({damaged}). {fix}.");
    }
    listed
}
