//! One move of a replay, as it is written.

use crate::explore::plan::{Cue, Deed, Move, player_name};
use crate::explore::{Moment, Scenario};
use sanuki_core::tables::{Kind, Scalar, Shape, Type};
use sanuki_core::{Callback, ObjectId, Target, Value};
use sanuki_engine::input::Action;
use serde::{Deserialize, Serialize};

/// A day.
const LONGEST_WAIT_MS: u64 = 86_400_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    after: Option<After>,
    wait_ms: Option<u64>,
    pub(super) player: String,
    pub(super) does: Verb,
    action: Option<String>,
    object: Option<String>,
    class: Option<String>,
    method: Option<String>,
    to: Option<To>,
    with: Option<toml::Value>,
    luck: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum After {
    Rest,
    #[serde(untagged)]
    Moment(Moment),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verb {
    #[default]
    Join,
    Return,
    Nothing,
    Leave,
    TimeOut,
    Sleep,
    Action,
    Forge,
    Interact,
    Press,
    Slide,
    Type,
    Grab,
    Use,
    Drop,
    Enter,
    Exit,
}

const PLAIN_USES: [(Verb, Action); 7] = [
    (Verb::Interact, Action::Interact),
    (Verb::Press, Action::Press),
    (Verb::Grab, Action::Grab),
    (Verb::Use, Action::Use),
    (Verb::Drop, Action::Drop),
    (Verb::Enter, Action::Enter),
    (Verb::Exit, Action::Exit),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum To {
    All,
    Others,
    Owner,
}

const TARGETS: [(To, Target); 3] =
    [(To::All, Target::All), (To::Others, Target::Others), (To::Owner, Target::Owner)];

impl Entry {
    pub(super) fn of(
        scenario: &Scenario<'_>,
        Move { cue, wait_ms, deed, luck, .. }: &Move,
        player: String,
    ) -> Self {
        let after = match *cue {
            Cue::Now => None,
            Cue::Rest => Some(After::Rest),
            Cue::Moment(moment) => Some(After::Moment(moment)),
        };
        let (entry, world) = (
            Self {
                after,
                wait_ms: Some(*wait_ms).filter(|&ms| ms > 0),
                player,
                luck: Some(*luck).filter(|&luck| luck > 0),
                ..Self::default()
            },
            &scenario.world,
        );
        match deed {
            Deed::Join => entry,
            Deed::Return => Self { does: Verb::Return, ..entry },
            Deed::Nothing => Self { does: Verb::Nothing, ..entry },
            Deed::Leave => Self { does: Verb::Leave, ..entry },
            Deed::TimeOut => Self { does: Verb::TimeOut, ..entry },
            Deed::Sleep { ms } => {
                Self { does: Verb::Sleep, with: Some(ms.cast_signed().into()), ..entry }
            }
            Deed::Act { action, number } => {
                let action = &scenario.actions[*action];
                Self {
                    does: Verb::Action,
                    action: Some(action.name.to_owned()),
                    with: (action.numbers > 1).then(|| (*number).into()),
                    ..entry
                }
            }
            Deed::Use(object, action) => {
                let (does, with) = match action {
                    Action::Slide(value) => (Verb::Slide, Some((*value).into())),
                    Action::Type(text) => (Verb::Type, Some(text.as_str().into())),
                    _ => (
                        PLAIN_USES
                            .iter()
                            .find(|(_, own)| own == action)
                            .map_or(Verb::Interact, |(verb, _)| *verb),
                        None,
                    ),
                };
                // An object that is made while running has no path in the world, so it is counted.
                let objects = &world.wiring().objects;
                let object = objects.get(object.index()).map_or_else(
                    || format!("/{}", object.index() - objects.len()),
                    |object| object.path.clone(),
                );
                Self { does, with, object: Some(object), ..entry }
            }
            Deed::Forge(target, callback, arguments) => {
                let (object, method) = crate::node::describe(world, *callback);
                let class = world.template().scene[callback.component].class.table().name.clone();
                let (to, with) = (
                    TARGETS.iter().find(|(_, own)| own == target).map(|(to, _)| *to),
                    Some(written(&Value::List(arguments.clone()))),
                );
                Self {
                    does: Verb::Forge,
                    object: Some(object),
                    class: Some(class),
                    method: Some(method.to_owned()),
                    to,
                    with,
                    ..entry
                }
            }
        }
    }

    pub(super) fn step(&self, scenario: &Scenario<'_>, joiners: &[&str]) -> Result<Move, String> {
        let who = joiners.iter().position(|name| *name == self.player).ok_or("they never join")?;
        if self.player != player_name(who) {
            return Err(format!(
                "the player who joins in that place is named {}",
                player_name(who)
            ));
        }
        let cue = match self.after {
            None => Cue::Now,
            Some(After::Rest) => Cue::Rest,
            Some(After::Moment(moment)) => Cue::Moment(moment),
        };
        let wait_ms = Some(self.wait_ms.unwrap_or(0))
            .filter(|&ms| ms <= LONGEST_WAIT_MS)
            .ok_or("it waits for over a day")?;
        Ok(Move { cue, wait_ms, who, deed: self.deed(scenario)?, luck: self.luck.unwrap_or(0) })
    }

    fn with<T: serde::de::DeserializeOwned>(&self) -> Result<T, String> {
        self.with
            .clone()
            .ok_or("it lacks `with`")?
            .try_into()
            .map_err(|error| format!("its `with` is wrong: {}", error.message()))
    }

    fn object(&self, scenario: &Scenario<'_>) -> Result<ObjectId, String> {
        let (objects, path) =
            (&scenario.world.wiring().objects, self.object.as_deref().ok_or("it lacks `object`")?);
        let made = path
            .strip_prefix('/')
            .and_then(|count| count.parse::<u16>().ok())
            .map(|count| objects.len() + usize::from(count));
        let position = made.or_else(|| objects.iter().position(|object| object.path == path));
        position
            .map(|position| ObjectId(position as u32))
            .ok_or(format!("the world has no {path:?}"))
    }

    fn deed(&self, scenario: &Scenario<'_>) -> Result<Deed, String> {
        Ok(match self.does {
            Verb::Join => Deed::Join,
            Verb::Return => Deed::Return,
            Verb::Nothing => Deed::Nothing,
            Verb::Leave => Deed::Leave,
            Verb::TimeOut => Deed::TimeOut,
            Verb::Sleep => Deed::Sleep { ms: self.with()? },
            Verb::Action => {
                let (name, number) = (
                    self.action.as_deref().ok_or("it lacks `action`")?,
                    self.with.as_ref().map_or(Ok(0), |_| self.with())?,
                );
                let action = scenario
                    .actions
                    .iter()
                    .position(|action| action.name == name && number < action.numbers);
                let hint = if scenario.actions.is_empty() {
                    " (a test's replay needs that test)"
                } else {
                    ""
                };
                Deed::Act {
                    action: action.ok_or(format!(
                        "the scenario has no action {name:?} that takes {number}{hint}"
                    ))?,
                    number,
                }
            }
            Verb::Forge => self.forgery(scenario)?,
            Verb::Slide => Deed::Use(self.object(scenario)?, Action::Slide(self.with()?)),
            Verb::Type => Deed::Use(self.object(scenario)?, Action::Type(self.with()?)),
            verb => Deed::Use(
                self.object(scenario)?,
                PLAIN_USES
                    .into_iter()
                    .find(|(own, _)| *own == verb)
                    .map_or(Action::Interact, |(_, action)| action),
            ),
        })
    }

    fn forgery(&self, scenario: &Scenario<'_>) -> Result<Deed, String> {
        let (scene, object) = (&scenario.world.template().scene, self.object(scenario)?);
        let components = scene.components().filter(|&id| {
            scene[id].object == object && Some(&scene[id].class.table().name) == self.class.as_ref()
        });
        let mut callables = components.flat_map(|component| {
            scene[component].class.callables().map(move |method| Callback { component, method })
        });
        let table = |callback: &Callback| scene[callback.component].class.method(callback.method);
        let callback = callables
            .find(|callback| Some(&table(callback).name) == self.method.as_ref())
            .ok_or("the object has no such callable")?;
        let (given, types) = (
            self.with::<Vec<toml::Value>>()?,
            table(&callback).callable.iter().flat_map(|callable| &callable.params),
        );
        let arguments = given
            .iter()
            .zip(types.clone())
            .map(|(value, ty)| typed(value, ty))
            .collect::<Option<Vec<_>>>();
        let arguments = arguments
            .filter(|_| given.len() == types.count())
            .ok_or("the callable takes other arguments")?;
        Ok(Deed::Forge(
            TARGETS.iter().find(|(to, _)| Some(*to) == self.to).ok_or("it lacks `to`")?.1,
            callback,
            arguments,
        ))
    }
}

fn written(value: &Value) -> toml::Value {
    match value {
        Value::Bool(value) => (*value).into(),
        Value::Int(value) => (*value as i64).into(),
        Value::Float(value) => (*value).into(),
        Value::Char(value) => value.to_string().into(),
        Value::Text(value) => value.as_str().into(),
        Value::Vector(parts) => parts.to_vec().into(),
        Value::List(items) => items.iter().map(written).collect::<Vec<_>>().into(),
        Value::Link(_) | Value::Callback(_) => unreachable!("the network carries no links"),
    }
}

fn typed(value: &toml::Value, ty: &Type) -> Option<Value> {
    if ty.shape != Shape::One {
        let items = value
            .as_array()
            .filter(|_| ty.shape == Shape::List)?
            .iter()
            .map(|item| typed(item, &Type::one(ty.kind.clone())));
        return items.collect::<Option<_>>().map(Value::List);
    }
    let whole = |range: std::ops::RangeInclusive<i128>| {
        value.as_integer().map(i128::from).filter(|number| range.contains(number)).map(Value::Int)
    };
    match &ty.kind {
        Kind::Enum(table) => whole(0..=table.variants.len() as i128 - 1),
        Kind::Scalar(scalar) if let Some(range) = scalar.range() => whole(range),
        Kind::Scalar(Scalar::Bool) => value.as_bool().map(Value::Bool),
        Kind::Scalar(Scalar::F32 | Scalar::F64) => value.as_float().map(Value::Float),
        Kind::Scalar(Scalar::Char) => value.as_str()?.parse().ok().map(Value::Char),
        Kind::Scalar(Scalar::String | Scalar::Url) => Some(Value::Text(value.as_str()?.to_owned())),
        _ => value.clone().try_into().ok().map(Value::Vector),
    }
}
