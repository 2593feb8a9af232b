//! Makes the head of a save, and shows one to scripts.

use super::storage::{self, SavePath};
use super::thumbnail::{self, Pixels};
use crate::save::info::{self, InfoError};
use crate::save::{self, resources};
use godot::classes::{Image, Time};
use godot::prelude::*;
use wsrf_core::snapshot::Head;

/// What the game says about a save. It is a copy, so the game may change its own meanwhile.
#[derive(Default)]
pub struct Description {
    info: Vec<u8>,
    thumbnail: Option<Pixels>,
}

impl Description {
    /// Refuses an `info` that is not plain data.
    pub fn new(info: &Variant, thumbnail: Option<&Gd<Image>>) -> Result<Self, InfoError> {
        Ok(Self { info: info::write(info)?, thumbnail: thumbnail.and_then(Pixels::of) })
    }

    /// Adds it to a head. This is slow with a thumbnail, so it is left to the worker.
    pub(super) fn complete(self, head: Head) -> Head {
        let thumbnail = self.thumbnail.and_then(Pixels::into_png).unwrap_or_default();
        Head { info: self.info, thumbnail, ..head }
    }
}

/// The head of a save that is taken now in `scene`, without a [`Description`].
pub(super) fn now(scene: &str) -> Head {
    Head {
        game_version: save::game_version(),
        saved_at: Time::singleton().get_unix_time_from_system().max(0.0),
        play_time: super::with(|slots| slots.clock.play_time),
        scene: resources::name_of(scene).ok(),
        ..Head::default()
    }
}

/// What `read_save_info` returns, or `None` if the save is unreadable.
pub fn read_info(path: &SavePath) -> Option<VarDictionary> {
    let head = storage::read_head(path, &super::encryption())?;
    let scene = head.scene.map(|scene| resources::resolve(scene.uid, &scene.path));
    let fields = [
        ("info", info::read(&head.info)?),
        ("thumbnail", thumbnail::decode(&head.thumbnail).to_variant()),
        ("scene", scene.transpose().ok()?.unwrap_or_default().to_variant()),
        ("saved_at", head.saved_at.to_variant()),
        ("play_time", head.play_time.to_variant()),
        ("game_version", head.game_version.to_variant()),
    ];
    let mut shown = VarDictionary::new();
    fields.iter().for_each(|(name, value)| shown.set(*name, value));
    Some(shown)
}
