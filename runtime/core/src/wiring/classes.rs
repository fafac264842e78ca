//! Mistakes that lie in the classes, whatever the scene.

use super::members;
use super::pools::pool_fields;
use super::settings::is_required;
use crate::{Diagnostic, Place, tsmp};
use sanuki_schema::limits::MAX_NESTING;
use sanuki_schema::{ClassId, Kind, Schema, Shape, Source, SyncMode};

/// Checks `classes` and all that they extend or wire, for what no macro can see: pools that contain
/// themselves, and types behind aliases.
pub fn check_classes(schema: &Schema, classes: impl Iterator<Item = ClassId>) -> Vec<Diagnostic> {
    let mut checker = Checker {
        schema,
        visits: vec![Visit::Never; schema.classes.len()],
        path: Vec::new(),
        mistakes: Vec::new(),
    };
    for class in classes {
        checker.visit(class);
    }
    checker.mistakes
}

#[derive(Clone, Copy)]
enum Visit {
    Never,
    /// The class is at this position of the path.
    Open(usize),
    /// Pools go this many levels down from the class.
    Done(usize),
}

struct Checker<'a> {
    schema: &'a Schema,
    visits: Vec<Visit>,
    /// `Class.field` for each step from the first class to the current one.
    path: Vec<String>,
    mistakes: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn visit(&mut self, class: ClassId) {
        if !matches!(self.visits[class.0], Visit::Never) {
            return;
        }
        self.visits[class.0] = Visit::Open(self.path.len());
        self.check_sync(class);
        self.check_trans_sync(class);

        let schema = self.schema;
        let mut levels = 0;
        for (member, wired) in pool_fields(schema, class) {
            self.path.push(format!("{}.{}", schema[class].name, member.table.name));
            if self.path.len() <= MAX_NESTING {
                self.visit(wired);
            }
            match self.visits[wired.0] {
                Visit::Open(start) => {
                    let (name, steps) = (&schema[wired].name, self.path[start..].join(" -> "));
                    let mistake = Diagnostic::new(
                        &member.place(),
                        format!("`{name}` wires itself without end: {steps} -> {name}"),
                    );
                    self.report(mistake.help("each `#[wire_pool]` field gets a new behaviour; make one of these a plain `Link`, and set it in `ts_start`"));
                }
                Visit::Done(below) if below < MAX_NESTING => levels = levels.max(below + 1),
                _ => self.report(Diagnostic::new(
                    &member.place(),
                    format!("pools nest over the limit of {MAX_NESTING} levels"),
                )),
            }
            self.check_slot(wired);
            self.path.pop();
        }
        self.visits[class.0] = Visit::Done(levels);
    }

    fn check_slot(&mut self, class: ClassId) {
        for member in members(self.schema, class) {
            if member.table.source == Source::Inspector && is_required(&member.table.ty) {
                let (class, field) = (&self.schema[class].name, &member.table.name);
                let mistake = Diagnostic::new(
                    &member.place(),
                    format!("nothing can set the link `{field}` of a `{class}` in a pool"),
                );
                self.report(
                    mistake.help("make it an `Option`, or let the holder pass it in `ts_start`"),
                );
            }
        }
    }

    fn check_sync(&mut self, class: ClassId) {
        for member in members(self.schema, class).filter(|member| member.table.synced) {
            let (table, place) = (member.table, member.place());
            let smoothable = table.ty.shape == Shape::One
                && matches!(table.ty.kind, Kind::Scalar(scalar) if scalar.interpolates());
            if table.ty.shape != Shape::One
                && self.schema[member.declarer].sync == SyncMode::Continuous
            {
                self.report_field(&place, &table.name, sanuki_schema::LIST_UNDER_CONTINUOUS);
            } else if table.interpolation.is_some() && !smoothable {
                self.report_field(&place, &table.name, sanuki_schema::CANNOT_INTERPOLATE);
            }
        }
    }

    fn check_trans_sync(&mut self, class: ClassId) {
        let schema = self.schema;
        for member in members(schema, class).filter(|member| member.table.trans_sync.is_some()) {
            let (table, place) = (member.table, member.place());
            if tsmp::value_type(&table.ty).is_none() {
                self.report_field(&place, &table.name, sanuki_schema::CANNOT_TRANSMIT);
            } else if !schema.shipped(tsmp::BASE).is_some_and(|base| schema.extends(class, base)) {
                self.report_field(
                    &place,
                    &table.name,
                    "TSMP sends the fields of its own behaviours; add `extends = NetworkBehaviour`",
                );
            }
        }
    }

    fn report_field(&mut self, place: &Place, field: &str, message: &str) {
        self.report(Diagnostic::new(place, format!("`{field}`: {message}")));
    }

    /// A field is reported once, however many classes inherit or wire it.
    fn report(&mut self, mistake: Diagnostic) {
        if self.mistakes.iter().all(|earlier| earlier.place != mistake.place) {
            self.mistakes.push(mistake);
        }
    }
}
