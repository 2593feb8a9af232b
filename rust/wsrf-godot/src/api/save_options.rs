use crate::ops::slots::storage::SavePath;
use crate::ops::slots::{Description, SaveError, SaveRequest};
use godot::classes::Image;
use godot::prelude::*;

/// Settings for [method WsrfSubsystem.save_game].
///
/// They are copied when that method is called, so one object can be changed and used again.
#[derive(GodotClass)]
#[class(init)]
pub struct WsrfSaveOptions {
    /// Saves the Resettable actors too, such as the player and the enemies. Turn it off for a game
    /// in which they start afresh after each load.
    #[var]
    #[init(val = true)]
    include_resettable: bool,
    /// What a list of slots shows, such as the name of the place. It may hold only plain data, up
    /// to 1 MiB. [method WsrfSubsystem.read_save_info] gives it back.
    #[var(set)]
    #[init(val = Info(VarDictionary::new().upcast_any_dictionary()))]
    info: Info,
    /// A picture for a list of slots, stored as PNG. One with a side over 2,048 pixels is scaled
    /// down.
    #[var(set)]
    thumbnail: Option<Gd<Image>>,
    /// The most seconds to wait for a moment at which no actor is busy. After that, their short
    /// actions are finished at once. A save does not wait while the tree is paused.
    #[var]
    #[init(val = 1.0)]
    max_wait: f64,
}

/// Lets the property take a typed dictionary too, which gdext's `VarDictionary` refuses.
#[derive(Clone, Debug, GodotConvert)]
#[godot(transparent)]
pub struct Info(AnyDictionary);

impl godot::register::property::SimpleVar for Info {}

#[godot_api]
impl WsrfSaveOptions {
    /// Sets [member info].
    #[func]
    fn set_info(&mut self, info: Info) {
        super::arguments::replace(&mut self.info, info);
    }

    /// Sets [member thumbnail].
    #[func]
    fn set_thumbnail(&mut self, thumbnail: Option<Gd<Image>>) {
        super::arguments::replace(&mut self.thumbnail, thumbnail);
    }
}

impl WsrfSaveOptions {
    pub(super) fn request(&self, path: SavePath) -> Result<SaveRequest, SaveError> {
        if self.max_wait.is_nan() || self.max_wait < 0.0 {
            return Err(SaveError::BadWait(self.max_wait));
        }
        let encryption = crate::ops::slots::encryption();
        path.check_for_writing(&encryption)?;
        Ok(SaveRequest {
            path,
            encryption,
            include_resettable: self.include_resettable,
            description: Description::new(&self.info.0.to_variant(), self.thumbnail.as_ref())?,
            max_wait: self.max_wait,
        })
    }
}
