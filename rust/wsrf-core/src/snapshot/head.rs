//! The head of a save: what a list of slots shows. It can be read without the rest.

use super::Encryption;
use super::envelope::Header;
use super::wire::{self, Bytes};
use super::{ResourceName, SnapshotError, check_resource_path, datum};
use serde::{Deserialize, Serialize};

/// What a save says about itself. A save of format 1 has the default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Head {
    /// The project setting `wsrf/saves/game_version` of the game that wrote the save.
    pub game_version: i64,
    /// In seconds since 1970, or 0 if it is not known.
    pub saved_at: f64,
    /// In seconds.
    pub play_time: f64,
    /// The scene that was current.
    pub scene: Option<ResourceName>,
    /// The game's own dictionary as one [`datum`], or empty.
    pub info: Vec<u8>,
    /// A PNG file, or empty.
    pub thumbnail: Vec<u8>,
}

/// The head, field for field. Changing anything here changes the format.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    game_version: i64,
    saved_at: f64,
    play_time: f64,
    #[serde(borrow)]
    scene: Option<(i64, &'a str)>,
    info: Bytes<'a>,
    thumbnail: Bytes<'a>,
}

impl Head {
    /// Reads and verifies the head of a whole save, and does not look at its body.
    pub fn of(save: &[u8], encryption: &Encryption) -> Result<Self, SnapshotError> {
        Self::decode(
            Header::read(save, save.len() as u64)?.plain_head(save, encryption)?.as_deref(),
        )
    }

    pub(super) fn encode(&self) -> Result<Vec<u8>, SnapshotError> {
        self.check()?;
        let stored = Stored {
            game_version: self.game_version,
            saved_at: self.saved_at,
            play_time: self.play_time,
            scene: self.scene.as_ref().map(|scene| (scene.uid, scene.path.as_str())),
            info: Bytes(&self.info),
            thumbnail: Bytes(&self.thumbnail),
        };
        let mut bytes = Vec::new();
        wire::write(&stored, &mut bytes);
        Ok(bytes)
    }

    pub(super) fn decode(bytes: Option<&[u8]>) -> Result<Self, SnapshotError> {
        let Some(mut rest) = bytes else {
            return Ok(Self::default());
        };
        let stored: Stored = wire::read(&mut rest)?;
        if !rest.is_empty() {
            return Err(SnapshotError::Malformed("there are bytes after its head".into()));
        }
        let head = Self {
            game_version: stored.game_version,
            saved_at: stored.saved_at,
            play_time: stored.play_time,
            scene: stored.scene.map(|(uid, path)| ResourceName { uid, path: path.to_owned() }),
            info: stored.info.0.to_vec(),
            thumbnail: stored.thumbnail.0.to_vec(),
        };
        head.check().map(|()| head)
    }

    fn check(&self) -> Result<(), SnapshotError> {
        if ![self.saved_at, self.play_time].iter().all(|time| time.is_finite() && *time >= 0.0) {
            return Err(SnapshotError::Malformed("a time is negative or not a number".into()));
        }
        if let Some(scene) = &self.scene {
            check_resource_path(&scene.path)?;
        }
        if self.info.is_empty() { Ok(()) } else { datum::check(&self.info, |_, _| {}) }
    }
}
