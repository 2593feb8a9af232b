//! Asking for resets, and about them.

use super::WsrfSubsystem;
use crate::actor::lifecycle::containers;
use crate::api::arguments::{self, Checked, answer};
use crate::api::defaulted::{Defaulted, null};
use crate::api::expected::Expected;
use crate::api::{WsrfResetReport, WsrfResetRequest};
use crate::ops::reset::{Budget, Work, scheduler};
use crate::tools::inspect;
use godot::prelude::*;
use wsrf_core::Report;

const NO_REQUEST: &str = "the request is null. Pass a WsrfResetRequest";

#[godot_api(secondary)]
impl WsrfSubsystem {
    /// Resets the actors of [param region] whose policy has [param reason] among its triggers.
    /// Placed actors are restored or respawned, and spawned ones are removed unless their policy
    /// says otherwise.
    ///
    /// Inside a physics callback or another reset it is queued: see
    /// [method WsrfResetReport.is_pending].
    #[func(gd_self)]
    fn reset_world_region(
        _this: Gd<Self>,
        region: GString,
        reason: GString,
        #[opt(default = null())] initiator: Defaulted<Variant>,
        #[opt(default = true)] include_child_regions: bool,
    ) -> Gd<WsrfResetReport> {
        reset(|| {
            in_region(WsrfResetRequest::of(
                region,
                reason,
                initiator.get().clone(),
                include_child_regions,
            ))
        })
    }

    /// As [method reset_world_region], but only in the container that [param context_node] is in.
    /// Use it to reset one of several copies of a level.
    #[func(gd_self)]
    fn reset_world_region_in_context(
        _this: Gd<Self>,
        region: GString,
        reason: GString,
        context_node: Expected<Node>,
        #[opt(default = null())] initiator: Defaulted<Variant>,
        #[opt(default = true)] include_child_regions: bool,
    ) -> Gd<WsrfResetReport> {
        reset(|| {
            let mut request = WsrfResetRequest::of(
                region,
                reason,
                initiator.get().clone(),
                include_child_regions,
            );
            request.container_context =
                (&containers::id_around(&arguments::in_tree(&context_node)?).to_string()).into();
            in_region(request)
        })
    }

    /// As [method reset_world_region], for every region.
    #[func(gd_self)]
    fn reset_world(
        _this: Gd<Self>,
        reason: GString,
        #[opt(default = null())] initiator: Defaulted<Variant>,
    ) -> Gd<WsrfResetReport> {
        reset(|| {
            Ok(Gd::from_object(WsrfResetRequest::of(
                GString::new(),
                reason,
                initiator.get().clone(),
                true,
            )))
        })
    }

    /// Resets one actor, whatever its regions and triggers are, and even if it is dead or away.
    /// [param actor] is its [Node], its [WsrfStateNode] or its Stable ID.
    ///
    /// The actors that are tied to it go with it. One that no reset may select, such as a
    /// Persistent one, is refused.
    #[func(gd_self)]
    fn reset_actor(
        _this: Gd<Self>,
        actor: Variant,
        #[opt(default = wsrf_core::tag::MANUAL_REASON)] reason: GString,
    ) -> Gd<WsrfResetReport> {
        reset(|| {
            let key = arguments::actor(&actor)?;
            let mut request = WsrfResetRequest::of(GString::new(), reason, Variant::nil(), true);
            request.actor = crate::world::record(key, |record| record.id());
            let checked = request.parse()?;
            let selected = crate::world::with(|world| world.records.would_select(key, &checked));
            selected.map_err(|cause| {
                format!("\"{}\" cannot be reset, since {cause}", crate::world::label(key))
            })?;
            Ok(Gd::from_object(request))
        })
    }

    /// Runs the reset that [param request] describes. The other reset methods are short for this.
    #[func(gd_self)]
    fn request_reset(
        _this: Gd<Self>,
        request: Option<Gd<WsrfResetRequest>>,
    ) -> Gd<WsrfResetReport> {
        reset(|| request.ok_or_else(|| NO_REQUEST.into()))
    }

    /// The [enum Phase] of the reset or import under way, or [constant PHASE_IDLE].
    #[func(gd_self)]
    fn get_reset_operation_state(_this: Gd<Self>) -> i64 {
        answer("get_reset_operation_state", || Ok(scheduler::current_phase() as i64))
    }

    /// Says in a sentence what [param request] would do to the actor, and why. It changes nothing.
    #[func(gd_self)]
    fn explain_reset(
        _this: Gd<Self>,
        stable_id: GString,
        request: Option<Gd<WsrfResetRequest>>,
    ) -> GString {
        answer("explain_reset", || {
            let request = request
                .ok_or_else(|| NO_REQUEST.to_owned())
                .and_then(|request| request.bind().parse());
            let text = match (request, arguments::known_key(&stable_id.to_string())) {
                (Ok(request), Ok(key)) => inspect::explain(key, &request),
                (Err(cause), _) => format!("The request would be refused: {cause}."),
                (_, Err(cause)) => format!("Nothing would happen: {cause}."),
            };
            Ok(GString::from(&text))
        })
    }
}

fn in_region(request: WsrfResetRequest) -> Checked<Gd<WsrfResetRequest>> {
    if request.region.to_string().trim().is_empty() {
        return Err(
            "its region is empty. Name one, or call reset_world() to reset every region".into()
        );
    }
    Ok(Gd::from_object(request))
}

fn reset(request: impl FnOnce() -> Checked<Gd<WsrfResetRequest>>) -> Gd<WsrfResetReport> {
    let parsed = arguments::enter().and_then(|()| request()).and_then(|object| {
        let request = object.bind().parse()?;
        let budget = Budget::from_milliseconds(object.bind().frame_budget_ms);
        Ok((request, budget.map_err(|error| error.to_string())?, object))
    });
    let (request, budget, mut object) = match parsed {
        Ok(parsed) => parsed,
        Err(cause) => return WsrfResetReport::refusal(Report::new("reset"), &cause),
    };
    if budget.is_limited() || scheduler::must_wait(false) || crate::ops::slots::must_wait_for_turn()
    {
        // The caller may change its request meanwhile, to ask for another reset.
        let copy = object.bind().clone();
        object = Gd::from_object(copy);
    }
    let sink = WsrfResetReport::new_gd();
    let turn = crate::ops::slots::Turn::new(Report::new(request.title()), sink.clone(), false);
    turn.take(move |turn| {
        turn.submit(Work::Reset { request, object: object.to_variant() }, budget, None)
    });
    sink
}
