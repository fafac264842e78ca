//! Network events as a modified client would send them.

use super::plan::Deed;
use super::strategy::Dice;
use crate::{Sim, bots};
use sanuki_core::tables::{Kind, Scalar, Shape, Type};
use sanuki_core::{Callback, Target, Value};

pub(super) fn draw(sim: &Sim, dice: &mut Dice) -> Option<Deed> {
    let scene = &sim.cx.world.template().scene;
    let all = scene.components().flat_map(|component| {
        scene[component].class.callables().map(move |method| Callback { component, method })
    });
    let callback = dice.pick(&all.collect::<Vec<_>>())?;
    let parameters =
        &scene[callback.component].class.method(callback.method).callable.as_ref()?.params;
    let arguments = parameters.iter().map(|ty| argument(sim, ty, dice)).collect::<Option<_>>()?;
    Some(Deed::Forge(
        dice.pick(&[Target::All, Target::Others, Target::Owner])?,
        callback,
        arguments,
    ))
}

fn argument(sim: &Sim, ty: &Type, dice: &mut Dice) -> Option<Value> {
    let length = match ty.shape {
        Shape::One => return item(sim, &ty.kind, dice),
        Shape::List => dice.pick(&[0, 1, 1, 2, 3, 9])?,
        // The tables do not have an array's length.
        Shape::Array => return None,
    };
    (0..length).map(|_| item(sim, &ty.kind, dice)).collect::<Option<_>>().map(Value::List)
}

fn item(sim: &Sim, kind: &Kind, dice: &mut Dice) -> Option<Value> {
    const FLOATS: [f32; 7] = [0.0, 1.0, -1.0, 0.5, f32::MAX, f32::INFINITY, f32::NAN];
    let scalar = match kind {
        Kind::Scalar(scalar) => *scalar,
        Kind::Enum(table) => {
            return Some(Value::Int(dice.below(table.variants.len() as u64).into()));
        }
        _ => return None,
    };
    Some(match scalar {
        _ if let Some(range) = scalar.range() => {
            let (least, most) = range.into_inner();
            // A replay file's numbers are signed.
            let edge = dice.pick(&[least, most.min(i64::MAX.into()), least.max(-1), 100])?;
            Value::Int(if dice.below(3) == 0 { edge } else { dice.below(8).into() })
        }
        Scalar::Bool => Value::Bool(dice.below(2) == 1),
        Scalar::Char => Value::Char(dice.pick(&['a', '\0', '語'])?),
        Scalar::F32 | Scalar::F64 => Value::Float(dice.pick(&FLOATS)?.into()),
        Scalar::String if dice.below(2) == 0 => {
            Value::Text(sim.player_id(dice.pick(&sim.players())?))
        }
        Scalar::String | Scalar::Url => Value::Text(dice.pick(&bots::TEXTS)?.to_owned()),
        _ => Value::Vector([dice.pick(&FLOATS)?; 4]),
    })
}
