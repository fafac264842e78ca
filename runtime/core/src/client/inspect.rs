//! Reads behaviours' fields without knowing their classes.

use super::{Client, ComponentId};
use crate::data::Data;
use crate::{Value, schema};
use sanuki_schema::{ClassId, FieldTable};
use std::any::Any;

/// One field's value.
pub struct Reading {
    /// The class that declares the field.
    pub class: ClassId,
    /// Its name.
    pub name: &'static str,
    /// Its entry in that class's table, if it has an attribute.
    pub table: Option<&'static FieldTable>,
    /// Its value, which is `None` for an `Option` that is.
    pub value: Option<Value>,
}

/// A value of one of the plain types that a field often has.
pub(crate) fn plain(value: &dyn Any) -> Option<Option<Value>> {
    fn by<T: 'static>(value: &dyn Any, convert: fn(&T) -> Value) -> Option<Option<Value>> {
        let list = |items: &Vec<T>| Some(Value::List(items.iter().map(convert).collect()));
        let one = value.downcast_ref().map(|one| Some(convert(one)));
        one.or_else(|| value.downcast_ref::<Option<T>>().map(|option| option.as_ref().map(convert)))
            .or_else(|| value.downcast_ref().map(list))
    }
    fn of<T: Data>(value: &dyn Any) -> Option<Option<Value>> {
        by(value, T::to_value)
    }
    let types = [
        of::<bool>,
        of::<i32>,
        of::<String>,
        of::<f32>,
        of::<f64>,
        of::<char>,
        of::<i8>,
        of::<i16>,
        of::<i64>,
        of::<u8>,
        of::<u16>,
        of::<u32>,
        of::<u64>,
    ];
    types
        .iter()
        .find_map(|of| of(value))
        .or_else(|| by(value, |size: &usize| Value::Int(*size as i128)))
}

impl Client {
    /// The fields of a behaviour that have an attribute, and those that are numbers, `bool`s, `char`s
    /// or text, or an `Option`, a `Vec` or an array of one. A stand-in's are left out.
    pub fn readings(&mut self, id: ComponentId) -> Vec<Reading> {
        let mut readings = Vec::new();
        for (level, class) in self.own_levels(id) {
            for (index, table) in schema()[class].fields.iter().enumerate() {
                let value = Some(self.unnoticed_field(id, level, index).data.load());
                readings.push(Reading { class, name: &table.name, table: Some(table), value });
            }
            self.level(id, level).unmarked_fields(&mut |name, value| {
                readings.extend(plain(value).map(|value| Reading {
                    class,
                    name,
                    table: None,
                    value,
                }))
            });
        }
        readings
    }

    /// The levels of a component that are written in Rust.
    pub(crate) fn own_levels(
        &self,
        id: ComponentId,
    ) -> impl Iterator<Item = (u8, ClassId)> + use<> {
        (0..)
            .zip(schema().lineage(self.scene[id].class.id()))
            .filter(|(_, class)| !schema()[*class].is_external)
    }
}
