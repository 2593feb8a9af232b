//! A checked request for a reset, and the rule that says whom it selects.

use crate::id::StableId;
use crate::{ContainerId, Mode, Policy, RuntimeBehavior, Tag, TagError, TagKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub reason: Tag,
    /// `None` is every region.
    pub region: Option<Tag>,
    pub include_children: bool,
    pub container: Option<ContainerId>,
    /// The one actor that it is for, whatever that one's triggers are.
    pub actor: Option<StableId>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RequestError {
    #[error("the request has no reason. Pass one, such as WsrfTags.REST")]
    NoReason,
    #[error(transparent)]
    Tag(#[from] TagError),
    #[error(
        "the container_context \"{0}\" is not a container id. Take one from get_container_id()"
    )]
    Container(String),
}

/// Why a request does not select an actor.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotSelected {
    #[error("it is {0:?}, and resets select only Resettable actors")]
    Mode(Mode),
    #[error("it was spawned at run time and its policy is RUNTIME_IGNORE")]
    Ignored,
    #[error("the reason is not one of its triggers")]
    Trigger,
    #[error("none of its regions matches the request's region")]
    Region,
    #[error("it is in another container than the request's")]
    Container,
    #[error("the request is for another actor")]
    Actor,
    #[error("it has no WsrfStateNode, and only saves hold it")]
    Implicit,
    #[error("an earlier reset removed it")]
    Removed,
    #[error("it has been consumed, and its mode is UntilDestroyed")]
    Consumed,
    #[error("the actor that it is tied to listens to it, and the reset does not select that one")]
    Owner,
}

impl Request {
    pub fn parse(
        reason: &str,
        region: &str,
        include_children: bool,
        container: &str,
    ) -> Result<Self, RequestError> {
        let parse_container = || container.parse().map_err(|_| container.to_owned());
        Ok(Self {
            reason: Tag::parse_optional(TagKind::Reason, reason)?.ok_or(RequestError::NoReason)?,
            region: Tag::parse_optional(TagKind::Region, region)?,
            include_children,
            container: (!container.trim().is_empty())
                .then(parse_container)
                .transpose()
                .map_err(RequestError::Container)?,
            actor: None,
        })
    }

    /// What a report calls it.
    pub fn title(&self) -> String {
        // Quoted by Debug, so that a tag with a line break keeps the report on one line.
        let reason = self.reason.written();
        match &self.region {
            None if self.actor.is_some() => format!("reset of one actor for {reason:?}"),
            Some(region) => format!("reset of {:?} for {reason:?}", region.written()),
            None => format!("reset of the world for {reason:?}"),
        }
    }

    /// Whether something in `region` is in the region that the request names.
    pub fn covers_region(&self, region: &Tag) -> bool {
        self.region.as_ref().is_none_or(|asked| {
            region == asked || (self.include_children && region.is_within(asked))
        })
    }

    /// Everything that selection asks except the region.
    pub(crate) fn matches_policy(
        &self,
        policy: &Policy,
        placed: bool,
        container: ContainerId,
    ) -> Result<(), NotSelected> {
        if !policy.mode.answers_resets() {
            Err(NotSelected::Mode(policy.mode))
        } else if policy.is_implicit() {
            Err(NotSelected::Implicit)
        } else if !placed && policy.runtime == RuntimeBehavior::Ignore {
            Err(NotSelected::Ignored)
        } else if self.actor.is_none() && !policy.triggers.contains(&self.reason) {
            Err(NotSelected::Trigger)
        } else if self.container.is_some_and(|asked| asked != container) {
            Err(NotSelected::Container)
        } else {
            Ok(())
        }
    }
}
