use super::arguments::{self, Checked};
use godot::prelude::*;
use wsrf_core::Request;

/// Describes a reset, for [method WsrfSubsystem.request_reset].
///
/// The reset's signals and callbacks receive it too.
#[derive(Clone, GodotClass)]
#[class(init)]
pub struct WsrfResetRequest {
    /// Why the world resets, such as [constant WsrfTags.REST]. Only actors with this among their
    /// policy's triggers are selected.
    #[var]
    pub(super) reason: GString,
    /// The region to reset, such as [code]"Dungeon.Cellar"[/code]. Empty means every region.
    #[var]
    pub(super) region: GString,
    /// Whoever asked for the reset. WSRF only passes it on.
    #[var(set)]
    pub(super) initiator: Variant,
    /// A free label. WSRF only passes it on.
    #[var]
    pub(super) context: GString,
    /// Whether the regions below [member region] are reset too.
    #[var]
    #[init(val = true)]
    pub(super) include_child_regions: bool,
    /// Limits the reset to one container: see [method WsrfSubsystem.get_container_id]. Empty means
    /// all.
    #[var]
    pub(super) container_context: GString,
    /// Spreads the reset over frames, with about this many milliseconds of work in each. 0 does it
    /// all at once. The report is pending meanwhile, and an actor that has been changed is paused
    /// until the last phase.
    #[var]
    pub(super) frame_budget_ms: f64,
    /// The one actor that it is for.
    pub(super) actor: Option<wsrf_core::StableId>,
}

#[godot_api]
impl WsrfResetRequest {
    /// Sets [member initiator].
    #[func]
    fn set_initiator(&mut self, initiator: Variant) {
        arguments::replace(&mut self.initiator, initiator);
    }
}

impl WsrfResetRequest {
    pub(super) fn of(
        region: GString,
        reason: GString,
        initiator: Variant,
        include_child_regions: bool,
    ) -> Self {
        let (context, container_context, frame_budget_ms) = Default::default();
        Self {
            reason,
            region,
            initiator,
            context,
            include_child_regions,
            container_context,
            frame_budget_ms,
            actor: None,
        }
    }

    pub(super) fn parse(&self) -> Checked<Request> {
        let [reason, region, container] =
            [&self.reason, &self.region, &self.container_context].map(GString::to_string);
        Request::parse(&reason, &region, self.include_child_regions, &container)
            .map(|request| Request { actor: self.actor, ..request })
            .map_err(|error| error.to_string())
    }
}
